//! `envcheck verify`.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::{Verdict, output, target};
use crate::base::error::Result;
use crate::base::text::{list, printable};
use crate::machine::Machine;
use crate::matrix::Matrix;
use crate::plan::shell::Shell;
use crate::render::style::{DOUBTFUL, FINE, HEADING, WRONG, paint};
use crate::render::style::{paragraphs, prose};
use crate::render::{findings, plan};
use crate::report::Report;
use crate::system::install::interrupt;
use crate::system::verify::{
    DEFAULT_TIMEOUT, Framework, Reach, Trial, TrialResult, Verification, Verify,
};

#[derive(clap::Args)]
pub(super) struct Args {
    /// torch, jax, xformers or another package that envcheck plans [default: torch and its extensions, or else the frameworks that are installed]
    #[arg(value_name = "FRAMEWORK")]
    frameworks: Vec<Framework>,
    /// An interpreter or an environment's folder [default: the active environment, then PATH. A
    /// .venv that is not active must be named]
    #[arg(long, value_name = "PATH")]
    python: Option<PathBuf>,
    /// Run the same work on the CPU
    #[arg(long)]
    cpu: bool,
    #[command(flatten)]
    deadline: Deadline,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(clap::Args)]
pub(super) struct Deadline {
    /// How long the verification of each framework may take
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TIMEOUT.as_secs())]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=86_400))]
    timeout: u64,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    report: &'a Report,
    passed: bool,
    checks: &'a [Trial],
}

impl Deadline {
    pub(super) fn verify(&self, frameworks: Vec<Framework>, reach: Reach) -> Verify {
        Verify {
            frameworks,
            reach,
            timeout: Duration::from_secs(self.timeout),
            cancel: Some(interrupt::catch()),
        }
    }
}

pub(super) fn run(args: &Args) -> Result<Verdict> {
    let matrix = target::load_matrix();
    let machine = target::probe_of(args.python.as_deref()).run()?;
    let reach = if args.cpu { Reach::Cpu } else { Reach::Gpus };
    let verify = args.deadline.verify(args.frameworks.clone(), reach);
    if !args.json {
        return show(&verify, &machine, &matrix);
    }
    let Verification { trials, report } = verify.watch(&machine, &matrix, |_| {})?;
    output::json(&Json {
        report: &report,
        passed: !report.has_errors(),
        checks: &trials,
    })?;
    Ok(Verdict::problems_if(report.has_errors()))
}

/// Verifies, printing each step as it ends and then the conclusion.
pub(super) fn show(verify: &Verify, machine: &Machine, matrix: &Matrix) -> Result<Verdict> {
    if let Some(python) = machine.python.known() {
        let executable = printable(python.executable.as_deref().unwrap_or("Python"));
        output::stdout(&format!("{} {executable}\n", paint(HEADING, "Verifying")))?;
    }
    let mut place = None;
    let Verification { trials, report } = verify.watch(machine, matrix, |trial| {
        let mut text = String::new();
        if std::mem::replace(&mut place, trial.place()) != place {
            let heading = place.as_deref().unwrap_or(trial.framework.module());
            text += &format!("{}\n", paint(HEADING, heading));
        }
        // An output that fails here fails again below, where it can be reported.
        let _ = output::stdout(&(text + &row(trial)));
    })?;

    let shell = Shell::usual_on(machine.host.platform().os);
    let mut parts = vec![findings::findings(&report.findings, shell)];
    parts.extend(report.plan.iter().map(|fix| plan::plan(fix, shell)));
    if !report.has_errors() {
        parts.push(prose(&success(&trials, verify.reach, machine)));
    }
    output::stdout(&format!("\n{}", paragraphs(parts)))?;
    Ok(Verdict::problems_if(report.has_errors()))
}

fn row(trial: &Trial) -> String {
    let (style, word) = match trial.outcome {
        TrialResult::Passed => (FINE, "ok"),
        TrialResult::Skipped => (DOUBTFUL, "skipped"),
        _ => (WRONG, "FAILED"),
    };
    // A failure's detail is quoted in its finding.
    let detail = trial.detail.as_deref().filter(|_| !trial.is_failure());
    let line = format!("{:22} {}", trial.name, detail.unwrap_or_default());
    let word = paint(style, &format!("{word:7}"));
    format!("  {word} {}\n", line.trim_end())
}

fn success(trials: &[Trial], reach: Reach, machine: &Machine) -> String {
    if reach == Reach::Import {
        return "The import works. The plan was for a described GPU, so no work was run: run \
                `envcheck verify` where the GPU is, or `envcheck verify --cpu` here."
            .to_owned();
    }
    let worked = || {
        let passed = trials.iter().filter(|t| t.outcome == TrialResult::Passed);
        passed.filter(|trial| trial.device.is_some())
    };
    let mut frameworks: Vec<&str> = worked().map(|trial| trial.framework.module()).collect();
    frameworks.dedup();
    let subject = match frameworks.as_slice() {
        [] => return "Only the import could be tried, and it works.".to_owned(),
        [only] => format!("{only} works"),
        several => format!("{} work", list(several, "and")),
    };
    if reach == Reach::Cpu {
        return format!("{subject} on the CPU. No GPU was tried.");
    }
    let mut gpus: Vec<_> = worked().map(|trial| &trial.device).collect();
    gpus.sort();
    gpus.dedup();
    match (gpus.len(), machine.all_gpus().len()) {
        (tried, all) if tried < all => {
            format!("{subject} on {tried} of this machine's {all} GPUs. The rest were not tried.")
        }
        (1, _) => format!("{subject} on the GPU."),
        (tried, _) => format!("{subject} on each of the {tried} GPUs."),
    }
}
