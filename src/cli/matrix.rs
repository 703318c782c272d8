//! `envcheck matrix`.

mod builds;
mod releases;
mod row;
mod show;
mod update;

use super::{Verdict, output};
use crate::base::error::Result;
use crate::matrix::Overlay;

#[derive(clap::Args)]
pub(super) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the builds that run on a driver or GPU, or what a release needs
    Show(show::Args),
    /// Learn new builds from PyTorch's index, or install what `export` wrote elsewhere
    Update(update::Args),
    /// Write what updates have added, for `update --from` on a machine without a network
    Export(output::Destination),
}

pub(super) fn run(args: &Args) -> Result<Verdict> {
    match &args.command {
        Command::Show(args) => show::run(args)?,
        Command::Update(args) => update::run(args)?,
        Command::Export(args) => export(args)?,
    }
    Ok(Verdict::Fine)
}

fn export(to: &output::Destination) -> Result<()> {
    let stored = Overlay::stored()
        .map_err(|error| error.with_hint("`envcheck matrix update` replaces it"))?;
    if stored.records().is_empty() {
        output::note("No update has added a build on this machine, so the export holds none.");
    }
    to.write(&stored.to_json())
}
