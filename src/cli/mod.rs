//! The command: arguments, files and the terminal. Not part of the library's interface.

mod all_envs;
mod check;
mod commands;
mod explain;
mod generate;
mod install;
mod lists;
mod machines;
mod matrix;
mod output;
mod probe;
mod project;
mod project_files;
mod repair;
mod resolve;
mod rules;
mod target;
mod verify;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::base::error::Result;

/// Finds the PyTorch build that runs on your NVIDIA GPU, and the root cause when it does not.
///
/// With no command, runs `check`.
#[derive(Parser)]
#[command(
    name = "envcheck",
    bin_name = "envcheck",
    version,
    args_conflicts_with_subcommands = true
)]
#[command(max_term_width = 100)]
#[command(
    after_help = "Exit status: 0 nothing is wrong, or a plan was given; 1 an error was found, \
                        or no plan is possible; 2 envcheck could not do its job."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    check: check::Args,
    /// Show every note and assumption
    #[arg(short, long, global = true, help_heading = "Output")]
    verbose: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Report on this machine and its Python environment, and say what to do
    Check(check::Args),
    /// Print the commands that install a build which runs here
    Resolve(resolve::Args),
    /// Show that plan, ask, run it and verify the result
    Install(install::Args),
    /// Run real work on each GPU in the target Python
    Verify(verify::Args),
    /// Name the root cause in an error log
    Explain(explain::Args),
    /// Write this machine's snapshot as JSON, without user and host names
    Probe(probe::Args),
    /// Browse, refresh or export the compatibility matrix
    Matrix(matrix::Args),
    /// List the findings, or document one
    Rules(rules::Args),
    /// Write shell completions or the man page
    Generate(generate::Args),
}

/// What a command that did its job concluded.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Fine,
    Problems,
}

impl Verdict {
    fn problems_if(found: bool) -> Self {
        if found { Self::Problems } else { Self::Fine }
    }
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    crate::render::style::set_verbose(cli.verbose);
    match run(cli.command.unwrap_or(Command::Check(cli.check))) {
        Ok(Verdict::Fine) => ExitCode::SUCCESS,
        Ok(Verdict::Problems) => ExitCode::from(1),
        Err(error) => {
            output::error(&error);
            ExitCode::from(2)
        }
    }
}

fn run(command: Command) -> Result<Verdict> {
    match command {
        Command::Check(args) => check::run(&args),
        Command::Resolve(args) => resolve::run(&args),
        Command::Install(args) => install::run(&args),
        Command::Verify(args) => verify::run(&args),
        Command::Explain(args) => explain::run(&args),
        Command::Probe(args) => probe::run(&args),
        Command::Matrix(args) => matrix::run(&args),
        Command::Rules(args) => rules::run(&args),
        Command::Generate(args) => generate::run(&args),
    }
}
