//! What the resolver found, in words.

use super::asker::Asker;
use super::question::Failure;
use super::relax::Unsolvable;
use crate::base::requirement::Requirement;
use crate::base::text::list;
use crate::base::version::PythonVersion;
use crate::project::forecast::NO_WHEEL;
use crate::project::model::LineSpan;
use crate::project::rules::{CONFLICT, OFF_THE_INDEX};
use crate::report::Finding;

const MOST_QUOTED: usize = 4;

impl Asker<'_> {
    pub(super) fn finding(
        &self,
        failure: &Failure,
        obstacle: &Unsolvable,
        python: PythonVersion,
    ) -> Finding {
        let (python, platform) = (python.series(), self.platform);
        let found = match obstacle {
            Unsolvable::Python {
                wanted,
                pythons,
                has_source,
            } => {
                let outcome = match has_source {
                    true => "It would be compiled from source, which is likely to fail",
                    false => "The installation would fail",
                };
                let (wanted, others) = (subject(failure, wanted), list(pythons, "and"));
                let summary = format!(
                    "{wanted} has no wheel for Python {python}, only for {others}. {outcome}."
                );
                NO_WHEEL.error_if(!has_source, summary)
            }
            Unsolvable::Platform(wanted) => NO_WHEEL.error(format!(
                "{} has no release for {platform}, so the installation would fail.",
                subject(failure, wanted)
            )),
            Unsolvable::Missing(wanted) => OFF_THE_INDEX.error(format!(
                "{} is not on the package index, so the installation would fail.",
                subject(failure, wanted)
            )),
            Unsolvable::Clash => CONFLICT.error(clash(failure)),
        };
        let lines = self.project.dependencies.iter();
        let lines = lines.filter(|line| line.is_in_file() && failure.requires(line.name()));
        let mut places: Vec<LineSpan> = lines.map(|line| line.place).collect();
        places.dedup();
        places.truncate(MOST_QUOTED);
        found.quoting(self.project, places).fixed_by_plan()
    }
}

/// `tokenizers<0.13, which transformers==4.19.2 needs,`.
fn subject(failure: &Failure, wanted: &Requirement) -> String {
    let mut needs = failure.needs.iter();
    match needs.rfind(|(_, need)| need.name == wanted.name && need.versions == wanted.versions) {
        Some((by, _)) => format!("{}, which {} needs,", wanted.text, by.text),
        None => wanted.text.clone(),
    }
}

fn clash(failure: &Failure) -> String {
    let mut required: Vec<&Requirement> = Vec::new();
    for own in failure.required.iter().rev() {
        let is_new = |known: &&Requirement| known.name != own.name;
        required.extend(required.iter().all(is_new).then_some(own));
    }
    let names = list(
        required.iter().take(MOST_QUOTED).map(|own| &own.text),
        "and",
    );
    match required.len() {
        0 => format!("The requirements cannot be installed: {}.", reason(failure)),
        1 => format!("{names} cannot be installed: {}.", reason(failure)),
        _ => format!("{names} cannot be installed together: {}.", reason(failure)),
    }
}

/// The needs that meet: those of a required package, or else the last two of one package.
pub(super) fn reason(failure: &Failure) -> String {
    let needs = || {
        failure
            .needs
            .iter()
            .rev()
            .filter(|(_, need)| !need.versions.to_string().is_empty())
    };
    let of_required = needs().find(|(_, need)| failure.requires(&need.name));
    let rival = |(by, need): &(Requirement, Requirement)| {
        needs().find(|(other, own)| own.name == need.name && other.name != by.name)
    };
    let rivals = needs().find_map(|one| Some([one, rival(one)?]));
    let meeting = match (of_required, rivals) {
        (Some(one), _) => vec![one],
        (None, Some(two)) => two.to_vec(),
        (None, None) => return failure.lead.clone(),
    };
    let words =
        |(by, need): &(Requirement, Requirement)| format!("{} needs {}", by.text, need.text);
    list(meeting.into_iter().map(words), "and")
}
