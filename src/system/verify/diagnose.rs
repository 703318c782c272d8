//! Turns failed steps into causes, from what they printed and what `check` sees on the machine.

use super::rules::{FAILED, TIMED_OUT, WRONG_RESULT};
use super::transcript::{Stage, Trial, TrialResult};
use super::{Framework, Reach, Verify};
use crate::base::id::{self, FindingId};
use crate::explain::explain_failure;
use crate::machine::{Fact, Gpu, Machine};
use crate::matrix::Matrix;
use crate::report::{Confidence, Finding, Report, Severity, Step};

const FP16_NAN: FindingId = id::FP16_NAN_ON_TU11X;

struct Diagnosis<'a> {
    trials: &'a [Trial],
    options: &'a Verify,
    machine: &'a Machine,
    matrix: &'a Matrix,
    checked: &'a [Finding],
}

pub(super) fn diagnose(
    trials: &[Trial],
    options: &Verify,
    machine: &Machine,
    matrix: &Matrix,
) -> Report {
    let checked = crate::resolve::repair::check(machine, matrix);
    let diagnosis = Diagnosis {
        trials,
        options,
        machine,
        matrix,
        checked: &checked.findings,
    };
    let mut findings: Vec<Finding> = Vec::new();
    let failures = trials.iter().filter(|trial| trial.is_failure());
    for found in failures.flat_map(|trial| diagnosis.causes(trial)) {
        add(&mut findings, found);
    }
    // Whether these cards give NaN depends on the shapes, so a pass does not clear them.
    if let Some(hazard) = diagnosis.checked(FP16_NAN).filter(|_| diagnosis.on_gpu()) {
        add(&mut findings, hazard);
    }
    let plan = checked
        .plan
        .filter(|_| findings.iter().any(|finding| finding.wants_plan));
    Report { findings, plan }
}

/// Several GPUs that fail alike give one finding, with the evidence of each.
fn add(findings: &mut Vec<Finding>, mut found: Finding) {
    match findings.iter_mut().find(|earlier| earlier.id == found.id) {
        Some(earlier) => {
            found.evidence.retain(|new| !earlier.evidence.contains(new));
            earlier.evidence.extend(found.evidence);
        }
        None => findings.push(found),
    }
}

/// What failed in front of us is an error, whatever it would be as a mere risk.
fn observed(mut finding: Finding, trial: &Trial) -> Finding {
    finding.severity = Severity::Error;
    let detail = trial.detail.as_deref().unwrap_or("no message");
    // The user never sees the log, so its line numbers mean nothing.
    finding.evidence.retain(|quote| quote.line.is_none());
    finding.with_evidence(format!("{}: {detail}", trial.title()))
}

/// This work needs little memory, so no smaller batch would help.
fn for_small_work(mut finding: Finding) -> Finding {
    if finding.id != id::GPU_OUT_OF_MEMORY {
        return finding;
    }
    finding.summary =
        "The GPU has no free memory even for this small test, so another process has filled it."
            .into();
    finding.advice.clear();
    let advice = "See which process that is. End it, wait for it, or choose another GPU with CUDA_VISIBLE_DEVICES.";
    finding.with_commands(advice, [Step::new(["nvidia-smi"])])
}

impl Diagnosis<'_> {
    fn on_gpu(&self) -> bool {
        self.options.reach == Reach::Gpus
    }

    fn checked(&self, id: FindingId) -> Option<Finding> {
        self.checked.iter().find(|found| found.id == id).cloned()
    }

    /// Root cause first, and never none.
    fn causes(&self, trial: &Trial) -> Vec<Finding> {
        if matches!(trial.outcome, TrialResult::Wrong | TrialResult::Nan) {
            return vec![observed(self.wrong_result(trial), trial)];
        }
        let named = self.named_causes(trial);
        // `check` knows the versions and the paths, so its account of a cause is the better one.
        let confirmed = named.iter().find_map(|cause| self.checked(cause.id));
        if let Some(cause) = confirmed.or_else(|| self.missing_part(trial, &named)) {
            return vec![observed(cause, trial)];
        }

        let needs_gpu = self.on_gpu() && matches!(trial.stage, Stage::Start | Stage::Work);
        let errors = self.checked.iter().filter(|found| found.is_error());
        let mut causes: Vec<Finding> = errors.cloned().collect();
        match named.into_iter().next() {
            Some(cause) if !needs_gpu => return vec![observed(cause, trial)],
            // What is wrong with the machine outranks a guess from the message.
            Some(cause) if cause.confidence != Some(Confidence::Certain) => {
                causes.push(observed(cause, trial));
            }
            Some(cause) => causes.insert(0, observed(cause, trial)),
            None if needs_gpu => causes.push(self.unrecognised(trial)),
            None if !self.on_gpu() => return vec![self.unrecognised(trial)],
            None => causes.insert(0, self.unrecognised(trial)),
        }
        causes
    }

    /// The exception outranks the warnings. Only a failure to start CUDA is told by a warning alone.
    fn named_causes(&self, trial: &Trial) -> Vec<Finding> {
        let errors_in = |text: &str| {
            let findings = explain_failure(text, self.machine, self.matrix)
                .findings
                .into_iter();
            let errors = findings.filter(|finding| finding.is_error());
            errors.map(for_small_work).collect::<Vec<_>>()
        };
        let (own, mut all) = (errors_in(&trial.exception), errors_in(&trial.log));
        let is_certain = own
            .first()
            .is_some_and(|it| it.confidence == Some(Confidence::Certain));
        if trial.exception.is_empty() || (trial.stage == Stage::Start && !is_certain) {
            return all;
        }
        // A warning may still tell which of the exception's causes it is.
        all.retain(|cause| !is_certain && own.iter().any(|it| it.id == cause.id));
        if all.is_empty() { own } else { all }
    }

    /// No torch, or no card: only warnings to `check`, and beyond what a message can tell.
    fn missing_part(&self, trial: &Trial, named: &[Finding]) -> Option<Finding> {
        let about_absence = |cause: &Finding| {
            [id::DRIVER_MISSING, id::GPU_HIDDEN, id::CPU_ONLY_BUILD].contains(&cause.id)
        };
        match trial.stage {
            Stage::Import if trial.framework == Framework::TORCH => self.checked(id::TORCH_MISSING),
            Stage::Start if named.iter().all(about_absence) => {
                let advice = "To try the installation without a GPU, run `envcheck verify --cpu`.";
                Some(self.checked(id::NO_NVIDIA_GPU)?.with_advice(advice))
            }
            _ => None,
        }
    }

    fn unrecognised(&self, trial: &Trial) -> Finding {
        const QUOTED_LINES: usize = 12;
        let framework = trial.framework.module();
        if trial.outcome == TrialResult::TimedOut {
            let seconds = self.options.timeout.as_secs();
            let summary = format!("{framework} did not finish the work within {seconds} s.");
            let advice = match trial.stage {
                Stage::Import | Stage::Reference => "The disk or the processor may just be busy.",
                _ if !self.on_gpu() => "The processor may just be busy.",
                _ => {
                    "The driver may be compiling PTX for this GPU, or be hung: see whether \
                      nvidia-smi answers."
                }
            };
            return observed(TIMED_OUT.error(summary), trial)
                .with_advice(format!("{advice} Allow more time with --timeout."));
        }
        let summary = format!("{framework} failed, and envcheck does not recognise the cause.");
        let mut finding = observed(FAILED.error(summary), trial);
        // Messages stand at the margin, and a traceback's frames are indented.
        let is_message = |line: &&str| {
            let is_frame = line.starts_with(' ') || line.starts_with("Traceback (");
            let is_dump = ["Current thread 0x", "Thread 0x", "Extension modules:"]
                .iter()
                .any(|start| line.starts_with(start));
            !(line.is_empty() || is_frame || is_dump || Some(*line) == trial.detail.as_deref())
        };
        let messages: Vec<&str> = trial.log.lines().filter(is_message).collect();
        for line in messages.iter().rev().take(QUOTED_LINES).rev() {
            finding = finding.with_evidence(line.chars().take(400).collect::<String>());
        }
        let advice = match trial.stage {
            Stage::Start | Stage::Work if self.on_gpu() => {
                "Run `envcheck verify --cpu`. If that passes, the fault is in the GPU, its driver \
                 or the CUDA libraries."
            }
            _ => "This step needs no GPU, so the driver is not at fault. Look at the installation.",
        };
        finding.with_advice(advice)
    }

    fn wrong_result(&self, trial: &Trial) -> Finding {
        let in_fp16 = |trial: &Trial| trial.name.ends_with("FP16");
        let only_fp16 = self
            .trials
            .iter()
            .all(|other| other.device != trial.device || !other.is_failure() || in_fp16(other));
        if let Some(known) = self.fp16_hazard(trial).filter(|_| only_fp16) {
            return known;
        }
        let framework = trial.framework.module();
        let finding = WRONG_RESULT.error(format!(
            "{framework} ran the work without an error, and its result is wrong."
        ));
        let finding = if only_fp16 {
            finding.with_advice("Only FP16 is affected: run in FP32 (no autocast, no .half()).")
        } else {
            finding
        };
        finding.with_advice(
            "Undo any overclocking, then try another release or CUDA variant, which brings other \
             kernels. If its results are wrong too, suspect the hardware.",
        )
    }

    /// Asks about this GPU alone, as another in the machine may be the one with the known fault.
    fn fp16_hazard(&self, trial: &Trial) -> Option<Finding> {
        let name = trial.device_name.clone()?;
        let mut probed = self.machine.all_gpus().iter();
        let gpu = probed.find(|gpu| gpu.name.as_ref() == Some(&name));
        let gpu = gpu.cloned().unwrap_or_else(|| Gpu {
            name: Some(name),
            ..Gpu::default()
        });
        let alone = Machine {
            gpus: Fact::found(vec![gpu], trial.framework.module()),
            ..self.machine.clone()
        };
        let findings = crate::check::findings(&alone, self.matrix);
        findings.into_iter().find(|found| found.id == FP16_NAN)
    }
}
