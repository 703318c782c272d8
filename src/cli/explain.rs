//! `envcheck explain`.

use std::fs::File;
use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};

use super::commands::CommandArgs;
use super::target::{self, Depth, TargetArgs};
use super::{Verdict, output};
use crate::base::error::{Error, Result};
use crate::base::platform::Os;
use crate::explain::explain_with;
use crate::machine::Machine;
use crate::matrix::Matrix;
use crate::render::explanation::explanation;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  envcheck explain train.log
  python train.py 2>&1 | tee train.log | envcheck explain --here

Exit status: 0 no fault was found; 1 a cause was named; 2 the log could not be read.")]
pub(super) struct Args {
    /// The log. Without it, or with `-`, standard input
    file: Option<PathBuf>,
    /// The log comes from this machine: probe it to settle what the log leaves open
    #[arg(long)]
    here: bool,
    /// As --here, with this interpreter or environment folder
    #[arg(long, value_name = "PATH")]
    python: Option<PathBuf>,
    /// The log comes from the machine in this snapshot, which `envcheck probe` wrote
    #[arg(long, value_name = "FILE", conflicts_with_all = ["here", "python"])]
    machine: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    commands: CommandArgs,
}

pub(super) fn run(args: &Args) -> Result<Verdict> {
    let repair = args.commands.request(None)?;
    let matrix = target::load_matrix();
    let file = args.file.as_deref().filter(|path| *path != Path::new("-"));
    let mut log = open(file)?;
    let given = given_machine(args, &matrix)?;
    let answer = explain_with(&mut log, given.as_ref(), &matrix, &repair);
    let answer = answer.map_err(|error| match file {
        Some(path) => error.at(path.display()),
        None => error,
    })?;
    let this_os = if cfg!(windows) {
        Os::Windows
    } else {
        Os::Linux
    };
    let shell = args.commands.shell_on(answer.os.unwrap_or(this_os));
    output::report(args.json, &answer, || explanation(&answer, shell))?;
    Ok(Verdict::problems_if(answer.report.has_errors()))
}

fn open(file: Option<&Path>) -> Result<Box<dyn Read>> {
    let Some(path) = file else {
        if std::io::stdin().is_terminal() {
            let end = if cfg!(windows) {
                "Ctrl-Z and Enter"
            } else {
                "Ctrl-D"
            };
            output::note(&format!("paste the log, then press {end} on an empty line"));
        }
        return Ok(Box::new(std::io::stdin().lock()));
    };
    let file = File::open(path).map_err(|cause| Error::io("read", path, &cause))?;
    Ok(Box::new(file))
}

fn given_machine(args: &Args, matrix: &Matrix) -> Result<Option<Machine>> {
    let is_given = args.here || args.python.is_some() || args.machine.is_some();
    let mut target = TargetArgs::of_python(args.python.clone());
    target.machine.extend(args.machine.clone());
    let machine = || target.one_machine(matrix, Depth::Everything);
    is_given.then(machine).transpose()
}
