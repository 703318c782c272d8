//! Reads what the script says into steps and their outcomes.

use serde::{Deserialize, Serialize};

use super::Framework;
use crate::base::text::printable;
use crate::system::process::Ending;

const MARKER: &str = "@envcheck ";

/// One step of the work, and how it went.
#[derive(Debug, Clone, Serialize)]
pub(crate) struct Trial {
    pub framework: Framework,
    #[serde(skip)]
    pub stage: Stage,
    pub name: String,
    /// `GPU 0` or `CPU`. None for a step that precedes every device.
    pub device: Option<String>,
    pub device_name: Option<String>,
    pub outcome: TrialResult,
    /// One line: a version, the size of the error, or the exception.
    pub detail: Option<String>,
    pub seconds: Option<f64>,
    /// For a failure: the process's warnings, then the traceback.
    #[serde(skip)]
    pub log: String,
    /// The traceback alone. Empty where Python ended without one.
    #[serde(skip)]
    pub exception: String,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Stage {
    Import,
    /// Starting CUDA and counting the GPUs.
    Start,
    /// Work on the CPU, to compare with.
    Reference,
    Work,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum TrialResult {
    Passed,
    Skipped,
    /// It raised an exception.
    Failed,
    Wrong,
    Nan,
    /// Python ended during the step.
    Crashed,
    TimedOut,
}

#[derive(Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Event {
    Start {
        stage: Stage,
        name: String,
        device: Option<String>,
        device_name: Option<String>,
    },
    End {
        outcome: TrialResult,
        detail: Option<String>,
        seconds: Option<f64>,
    },
    Done,
}

pub(super) struct Transcript {
    framework: Framework,
    ended: Vec<Trial>,
    running: Option<Trial>,
    done: bool,
}

impl Trial {
    /// A step that has started. It counts as a crash until it is heard to end.
    pub(super) fn new(framework: Framework, stage: Stage, name: &str) -> Self {
        Self {
            framework,
            stage,
            name: printable(name),
            device: None,
            device_name: None,
            outcome: TrialResult::Crashed,
            detail: None,
            seconds: None,
            log: String::new(),
            exception: String::new(),
        }
    }

    pub(crate) fn is_failure(&self) -> bool {
        !matches!(self.outcome, TrialResult::Passed | TrialResult::Skipped)
    }

    /// `GPU 0 (NVIDIA L4)`.
    pub(crate) fn place(&self) -> Option<String> {
        let device = self.device.as_ref()?;
        Some(match &self.device_name {
            Some(name) => format!("{device} ({name})"),
            None => device.clone(),
        })
    }

    /// `"convolution, FP16" on GPU 0 (NVIDIA L4)`.
    pub(super) fn title(&self) -> String {
        match self.place() {
            Some(place) if place == "CPU" => format!("\"{}\" on the CPU", self.name),
            Some(place) => format!("\"{}\" on {place}", self.name),
            None => format!("\"{}\"", self.name),
        }
    }
}

impl Transcript {
    pub(super) fn new(framework: Framework) -> Self {
        Self {
            framework,
            ended: Vec::new(),
            running: None,
            done: false,
        }
    }

    /// Takes one line of the script's output, and gives the step that it ends, if any.
    pub(super) fn read(&mut self, line: &str) -> Option<&Trial> {
        match serde_json::from_str(line.strip_prefix(MARKER)?).ok()? {
            Event::Start {
                stage,
                name,
                device,
                device_name,
            } => {
                self.running = Some(Trial {
                    device: device.as_deref().map(printable),
                    device_name: device_name.as_deref().map(printable),
                    ..Trial::new(self.framework, stage, &name)
                });
                None
            }
            Event::End {
                outcome,
                detail,
                seconds,
            } => {
                let trial = Trial {
                    outcome,
                    detail: detail.as_deref().and_then(exception_line),
                    seconds,
                    exception: detail.unwrap_or_default(),
                    ..self.running.take()?
                };
                Some(self.ended.push_mut(trial))
            }
            Event::Done => {
                self.done = true;
                None
            }
        }
    }

    /// Takes the way Python ended, and gives the step that this cut short, if any.
    pub(super) fn end(&mut self, ending: Ending) -> Option<&Trial> {
        // A library that crashes as Python exits has still done the work.
        if self.done && !self.ended.is_empty() {
            return None;
        }
        let mut trial = self.running.take().unwrap_or_else(|| {
            let name = match self.ended.last() {
                Some(last) => format!("go on after {}", last.name),
                None => "start Python".to_owned(),
            };
            Trial::new(self.framework, Stage::Import, &name)
        });
        if ending == Ending::TimedOut {
            trial.outcome = TrialResult::TimedOut;
        }
        trial.detail = Some(format!("Python {ending}"));
        Some(self.ended.push_mut(trial))
    }

    pub(super) fn into_trials(mut self, stderr: &str) -> Vec<Trial> {
        for trial in self.ended.iter_mut().filter(|trial| trial.is_failure()) {
            trial.log = format!("{stderr}\n{}", trial.exception);
        }
        self.ended
    }
}

/// The first line of the last exception's message. Text that is no traceback gives its first line.
fn exception_line(text: &str) -> Option<String> {
    const MOST_CHARACTERS: usize = 400;
    let last = text.rsplit("Traceback (most recent call last):").next()?;
    let line = last
        .lines()
        .find(|line| !line.is_empty() && !line.starts_with(' '))?;
    Some(printable(line).chars().take(MOST_CHARACTERS).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    const START: &str =
        r#"@envcheck {"event":"start","stage":"work","name":"a\u001b","device":"GPU 1"}"#;
    const PASS: &str = r#"@envcheck {"event":"end","outcome":"passed"}"#;
    const DONE: &str = r#"@envcheck {"event":"done"}"#;

    fn trials(lines: &[&str], ending: Ending) -> Vec<(String, TrialResult)> {
        let mut transcript = Transcript::new(Framework::TORCH);
        for line in lines {
            transcript.read(line);
        }
        transcript.end(ending);
        let trials = transcript.into_trials("");
        trials.iter().map(|t| (t.title(), t.outcome)).collect()
    }

    #[test]
    fn a_crash_or_a_hang_names_the_step_and_keeps_the_earlier_ones() {
        let title = "\"a\u{fffd}\" on GPU 1".to_owned();
        for (ending, outcome) in [
            (Ending::Signalled(11), TrialResult::Crashed),
            (Ending::TimedOut, TrialResult::TimedOut),
        ] {
            assert_eq!(
                trials(&[START, "noise", PASS, START], ending),
                [
                    (title.clone(), TrialResult::Passed),
                    (title.clone(), outcome)
                ]
            );
        }
    }

    #[test]
    fn a_clean_exit_is_no_pass_until_the_script_says_that_it_is_done() {
        for lines in [&[][..], &[DONE], &[START, PASS], &["@envcheck {", PASS]] {
            let last = trials(lines, Ending::Exited(0)).pop().unwrap();
            assert_eq!(last.1, TrialResult::Crashed, "{lines:?}");
        }
        assert_eq!(trials(&[START, PASS, DONE], Ending::Signalled(6)).len(), 1);
    }

    #[test]
    fn no_output_panics() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..500 {
            let mut garble = |line: &str| line.chars().filter(|_| random.u8(..60) != 0).collect();
            let lines: [String; 4] = [START, PASS, START, DONE].map(&mut garble);
            assert!(!trials(&lines.each_ref().map(String::as_str), Ending::Exited(0)).is_empty());
        }
    }

    #[test]
    fn the_exception_is_picked_from_a_chain_and_its_advice_left_out() {
        let text = "Traceback (most recent call last):\n  File \"a\"\nOSError: first\n\n\
                    Traceback (most recent call last):\n  File \"b\"\n    f()\n\
                    RuntimeError: CUDA error: unknown\nFor debugging consider...\n";
        assert_eq!(
            exception_line(text).unwrap(),
            "RuntimeError: CUDA error: unknown"
        );
    }
}
