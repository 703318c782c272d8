//! `envcheck matrix show`.

use clap::ValueEnum;
use serde::Serialize;
use serde_json::json;

use super::builds::Selection;
use super::releases;
use crate::base::error::{Error, Result};
use crate::base::version::CudaVersion;
use crate::cli::output;
use crate::cli::target::{Depth, TargetArgs, load_matrix};
use crate::compat::{Target, driver_fault, driver_fit};
use crate::matrix::{Channel, Matrix, Mirror};
use crate::render::matrix::{self as render, DriverRow};
use crate::resolve::Description;

/// Stands for the driver where none is described, so that it rules out no build.
const ANY_CUDA: CudaVersion = CudaVersion::new(99, 0);

#[derive(clap::Args)]
#[command(after_help = "Examples:
  envcheck matrix show --here                          what runs on this computer
  envcheck matrix show --driver 535 --gpu \"RTX 3060\"   what runs there
  envcheck matrix show torch==2.5.1 --os windows       what that release needs
  envcheck matrix show jax --driver 550                the same for another framework
  envcheck matrix show drivers                         which driver has which CUDA")]
pub(super) struct Args {
    /// Requirements on torch, torchvision or torchaudio, or on another package such as vllm or
    /// jax; or a table: drivers, gpus, architectures, cudnn, hazards, mirrors
    #[arg(value_name = "SPEC|TABLE")]
    what: Vec<String>,
    /// For this computer's driver, GPUs and Python
    #[arg(long, conflicts_with_all = ["driver", "cuda", "gpu", "os", "arch", "glibc"])]
    here: bool,
    /// For this driver; a bare branch (535) is its newest driver
    #[arg(long, value_name = "VERSION")]
    driver: Option<String>,
    /// For a driver that reports this CUDA version
    #[arg(long, value_name = "VERSION")]
    cuda: Option<String>,
    /// For this GPU: "RTX 3060", a100, 8.6 or sm_86; repeatable
    #[arg(long, value_name = "NAME|CAPABILITY")]
    gpu: Vec<String>,
    /// linux or windows [default: this system]
    #[arg(long)]
    os: Option<String>,
    /// x86_64 or aarch64 [default: x86_64]
    #[arg(long)]
    arch: Option<String>,
    /// For a Linux with this glibc
    #[arg(long, value_name = "VERSION")]
    glibc: Option<String>,
    /// For this Python, such as 3.12
    #[arg(long, value_name = "VERSION")]
    python: Option<String>,
    /// Show a conda channel's builds in place of the wheels
    #[arg(long)]
    channel: Option<CondaChannel>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum CondaChannel {
    CondaForge,
    Pytorch,
}

#[derive(Clone, Copy, ValueEnum)]
enum Table {
    Drivers,
    Gpus,
    Architectures,
    Cudnn,
    Hazards,
    Mirrors,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let matrix = load_matrix();
    let target = args.target(&matrix)?;
    let mut tables = args.what.iter().flat_map(|it| Table::from_str(it, true));
    match tables.next() {
        None => show_builds(args, &target, &matrix),
        Some(one) if args.what.len() == 1 => show_table(one, args, &target, &matrix),
        Some(_) => Err(Error::new(
            "a table cannot be shown together with anything else",
        )),
    }
}

fn show_builds(args: &Args, target: &Target, matrix: &Matrix) -> Result<()> {
    let channel = match args.channel {
        None => Channel::Wheel,
        Some(CondaChannel::CondaForge) => Channel::CondaForge,
        Some(CondaChannel::Pytorch) => Channel::CondaPytorch,
    };
    if let Some(rows) = releases::rows(&args.what, channel, target, matrix)? {
        let text = || render::releases(&rows, target, matrix);
        return args.print(matrix, "builds", &rows, text);
    }
    let rows = Selection::new(&args.what, channel, matrix)?.rows(target);
    let fault = driver_fault(target, matrix);
    let text = || render::builds(&rows, target, channel, !args.what.is_empty(), fault, matrix);
    args.print(matrix, "builds", &rows, text)
}

fn show_table(table: Table, args: &Args, target: &Target, matrix: &Matrix) -> Result<()> {
    let is_wanted = |capability| {
        target.gpus.is_empty() || target.gpus.iter().any(|gpu| gpu.capability == capability)
    };
    match table {
        Table::Drivers => {
            let releases = matrix.cuda_releases().iter();
            let fitting = releases
                .filter(|release| driver_fit(release.version, &target.driver, matrix).is_some());
            let rows: Vec<DriverRow> = fitting.map(DriverRow::of).collect();
            args.print(matrix, "drivers", &rows, || render::drivers(&rows))
        }
        Table::Gpus => {
            let mut gpus = matrix.gpus();
            gpus.retain(|gpu| is_wanted(gpu.capability));
            gpus.sort_by(|a, b| (a.capability, &a.name).cmp(&(b.capability, &b.name)));
            gpus.dedup_by(|a, b| (&a.name, &a.chip) == (&b.name, &b.chip));
            args.print(matrix, "gpus", &gpus, || render::gpus(&gpus, matrix))
        }
        Table::Architectures => {
            let mut rows = Vec::from_iter(matrix.architectures());
            rows.retain(|known| is_wanted(known.capability));
            args.print(matrix, "architectures", &rows, || {
                render::architectures(&rows)
            })
        }
        Table::Cudnn => {
            let mut rows = Vec::from_iter(matrix.cudnn_ranges());
            rows.retain(|range| target.gpus.iter().all(|gpu| gpu.capability >= range.lowest));
            args.print(matrix, "cudnn", &rows, || render::cudnn(&rows))
        }
        Table::Hazards => {
            let rows = matrix.hazards();
            args.print(matrix, "hazards", &rows, || render::hazards(rows))
        }
        Table::Mirrors => {
            let rows = Mirror::known();
            args.print(matrix, "mirrors", &rows, || render::mirrors(rows))
        }
    }
}

impl Args {
    fn print(
        &self,
        matrix: &Matrix,
        key: &str,
        rows: &impl Serialize,
        text: impl FnOnce() -> String,
    ) -> Result<()> {
        match self.json {
            true => output::json(&json!({"schema": 1, "date": matrix.date(), key: rows})),
            false => output::stdout(&text()),
        }
    }

    /// Only `--here` probes the computer.
    fn target(&self, matrix: &Matrix) -> Result<Target> {
        let machine = if self.here {
            let python = self.python.as_ref().map(Into::into);
            TargetArgs::of_python(python).one_machine(matrix, Depth::Planning)?
        } else {
            self.description().machine(matrix)?
        };
        let mut target = Target::of(&machine, matrix);
        if target.driver.assumed {
            target.driver.cuda = ANY_CUDA;
            if self.here {
                output::note(
                    "No NVIDIA driver answers here, so no build is left out for its driver.",
                );
            }
        }
        Ok(target)
    }

    fn description(&self) -> Description {
        let on_windows = cfg!(windows) && self.glibc.is_none() && self.arch.is_none();
        Description {
            driver: self.driver.clone(),
            cuda: self.cuda.clone(),
            gpus: self.gpu.clone(),
            os: self
                .os
                .clone()
                .or_else(|| on_windows.then(|| "windows".to_owned())),
            arch: self.arch.clone(),
            glibc: self.glibc.clone(),
            python: self.python.clone(),
            jetpack: None,
        }
    }
}
