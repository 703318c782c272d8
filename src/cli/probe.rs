//! `envcheck probe`.

use std::io::IsTerminal;
use std::path::PathBuf;

use super::target::{Depth, TargetArgs};
use super::{Verdict, output};
use crate::base::error::Result;
use crate::matrix::Matrix;

#[derive(clap::Args)]
pub(super) struct Args {
    /// An interpreter or an environment's folder; or a version, which means a new, empty environment
    /// [default: the active environment, then .venv, then PATH]
    #[arg(long, value_name = "PATH|VERSION")]
    python: Option<PathBuf>,
    /// A name for this machine among others. It is written as given, even if it is the host's
    #[arg(long, value_name = "NAME")]
    label: Option<String>,
    #[command(flatten)]
    to: output::Destination,
}

pub(super) fn run(args: &Args) -> Result<Verdict> {
    let target = TargetArgs::of_python(args.python.clone());
    let mut machine = target.one_machine(&Matrix::embedded(), Depth::Everything)?;
    machine.label.clone_from(&args.label);
    let json = if args.to.output.is_none() && std::io::stdout().is_terminal() {
        machine.to_pretty_json()
    } else {
        machine.to_json()
    };
    let text = crate::base::text::escape_non_ascii(&json) + "\n";
    args.to.write(&text)?;
    Ok(Verdict::Fine)
}
