//! Reading `--machine` files, and the JSON for many machines.

use std::io::Read;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::output;
use crate::base::error::{Error, Result};
use crate::base::text::{decode, decode_owned, printable};
use crate::cluster::{Group, Survey};
use crate::machine::{Machine, snapshot};
use crate::project::Summary;
use crate::render::style;
use crate::report::{Finding, Plan, Report, Severity};

const LIMIT_MIB: u64 = 512;
const HEAD_MIB: u64 = 2;
const MOST_LINES_REPORTED: usize = 20;

/// The machines that a command is about.
#[derive(Default)]
pub(super) struct Fleet {
    /// Never none. Where there are several, each has a label.
    pub machines: Vec<Machine>,
    pub unreadable: Vec<Unreadable>,
}

/// A line that was to be a snapshot.
#[derive(Serialize)]
pub(super) struct Unreadable {
    file: String,
    line: usize,
    reason: String,
}

impl Fleet {
    /// Lines that cannot be read are reported, and are an error only where no other can.
    pub(super) fn read(paths: &[PathBuf]) -> Result<Self> {
        let mut fleet = Self::default();
        let mut places = Vec::new();
        let mut first_error = None;
        for path in paths {
            let file = match path == Path::new("-") {
                true => "stdin".to_owned(),
                false => printable(&path.display().to_string()),
            };
            let records = snapshot::read_all(&text_of(path)?);
            let is_alone = records.len() == 1;
            for (line, record) in records {
                match record {
                    Ok(machine) => {
                        places.push(match is_alone {
                            true => file.clone(),
                            false => format!("{file}:{line}"),
                        });
                        fleet.machines.push(machine);
                    }
                    Err(error) => {
                        let (file, reason) = (file.clone(), error.to_string());
                        first_error.get_or_insert_with(|| error.at(format!("{file}, line {line}")));
                        fleet.unreadable.push(Unreadable { file, line, reason });
                    }
                }
            }
        }
        if fleet.machines.is_empty() {
            return Err(first_error.unwrap_or_else(|| Error::new("--machine gave no snapshot")));
        }
        if fleet.only().is_none() {
            for (machine, place) in fleet.machines.iter_mut().zip(places) {
                machine.label.take_if(|label| label.trim().is_empty());
                machine.label.get_or_insert(place);
            }
        }
        fleet.report_unreadable();
        Ok(fleet)
    }

    /// The machine, if no other was given or lost.
    pub(super) fn only(&self) -> Option<&Machine> {
        match self.machines.as_slice() {
            [machine] if self.unreadable.is_empty() => Some(machine),
            _ => None,
        }
    }

    fn report_unreadable(&self) {
        let warning = style::severity(Severity::Warning);
        for Unreadable { file, line, reason } in self.unreadable.iter().take(MOST_LINES_REPORTED) {
            output::stderr(&format!(
                "{warning}: {file}, line {line} is left out: {reason}\n"
            ));
        }
        if self.unreadable.len() > MOST_LINES_REPORTED {
            output::note(&format!(
                "{} lines are left out in all. --json lists them.",
                self.unreadable.len()
            ));
        }
    }

    /// Prints the survey as JSON, with each group's project.
    pub(super) fn print_json(
        &self,
        survey: &Survey,
        project_of: &dyn Fn(&Group) -> Option<Summary>,
        text: impl FnOnce() -> String,
    ) -> Result<()> {
        let groups = survey.groups.iter().map(|group| GroupJson {
            machines: labels(&group.members),
            findings: &group.report.findings,
            plan: group.report.plan(),
            project: project_of(group),
        });
        let json = SurveyJson {
            report: &survey.report,
            groups: groups.collect(),
            held_back_by: labels(&survey.holders),
            unreadable: &self.unreadable,
        };
        output::report_json(&json, text)
    }
}

/// Looks at the start first, so that a log or a model given by mistake is never read whole.
fn text_of(path: &Path) -> Result<String> {
    let is_stdin = path == Path::new("-");
    let name = if is_stdin { Path::new("stdin") } else { path };
    let failed = |cause| Error::io("read", name, &cause);
    let too_big = || Error::new(format!("{} is larger than {LIMIT_MIB} MiB", name.display()));
    let input: Box<dyn Read> = if is_stdin {
        Box::new(std::io::stdin())
    } else {
        let file = std::fs::File::open(path).map_err(failed)?;
        if file.metadata().map_err(failed)?.len() > LIMIT_MIB << 20 {
            return Err(too_big());
        }
        Box::new(file)
    };
    let mut input = input.take((LIMIT_MIB << 20) + 1);
    let mut bytes = Vec::new();
    let mut head = input.by_ref().take(HEAD_MIB << 20);
    head.read_to_end(&mut bytes).map_err(failed)?;
    if head.limit() == 0 && !decode(&bytes).contains("\"schema\"") {
        let refusal = format!("not a snapshot: there is none in its first {HEAD_MIB} MiB");
        let refusal = Error::new(refusal).at(name.display());
        return Err(refusal.with_hint(
            "`envcheck probe -o FILE` writes a snapshot, and `envcheck explain FILE` reads a log",
        ));
    }
    input.read_to_end(&mut bytes).map_err(failed)?;
    if input.limit() == 0 {
        return Err(too_big());
    }
    Ok(decode_owned(bytes))
}

fn labels<'a>(machines: &[&'a Machine]) -> Vec<&'a str> {
    machines.iter().filter_map(|it| it.label()).collect()
}

#[derive(Serialize)]
struct SurveyJson<'a> {
    #[serde(flatten)]
    report: &'a Report,
    groups: Vec<GroupJson<'a>>,
    held_back_by: Vec<&'a str>,
    unreadable: &'a [Unreadable],
}

#[derive(Serialize)]
struct GroupJson<'a> {
    machines: Vec<&'a str>,
    findings: &'a [Finding],
    plan: Option<&'a Plan>,
    #[serde(skip_serializing_if = "Option::is_none")]
    project: Option<Summary>,
}
