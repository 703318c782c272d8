//! A project's packages that are built for one release of torch.

use super::family::{is_family, is_tied_to_torch, pins_torch};
use super::forecast::{Forecast, label};
use super::model::LineSpan;
use super::revision::{LineChange, Revision};
use super::rules::UNJUDGED;
use super::situation::Situation;
use crate::base::id;
use crate::base::text::list;
use crate::base::version::AnyOf;
use crate::report::Finding;

const MOST_QUOTED: usize = 8;

/// Where the project leaves torch's release to a pin that the matrix lacks, such as an old vLLM, no other can be planned.
pub(super) fn deciding_torch(situation: &Situation, forecast: &Forecast) -> Option<Finding> {
    let mut family = situation.applying().filter(|line| is_family(line.name()));
    let is_pinned = family
        .any(|line| !line.requirement.versions.is_open_above() || situation.url(line).is_some());
    let is_known = is_pinned
        || forecast.by_conda
        || forecast.is_held
        || forecast.needs_no_index
        || !situation.project.locked.is_empty();
    let mut deciding = situation
        .installed()
        .filter(|line| pins_torch(line.name()) && line.requirement.versions.is_exact());
    let line = deciding.find(|line| !is_known && !situation.has_offer(line))?;
    let pin = &line.requirement.text;
    let summary = format!(
        "{} leaves the release of torch to {pin}, and the matrix does not record which one that needs.",
        situation.project.name()
    );
    let warning = UNJUDGED
        .warning(summary)
        .with_evidence(situation.project.quote(line.place));
    Some(warning.with_advice("`--solve` finds it. Or add torch==VERSION to `envcheck resolve`."))
}

/// The packages that were chosen for the build which the plan replaces.
pub(super) fn left_behind(revision: &Revision) -> Option<Finding> {
    let (project, build) = (revision.project(), revision.plan.torch.as_ref()?);
    let taken = revision.forecast.torch.version();
    let release_changes = taken.is_some_and(|version| *version != build.version);
    let is_left = |name: &str, text: &str, is_pinned: bool| {
        let names_other_cuda = text.contains("cu1") && !text.contains(&build.variant.to_string());
        is_tied_to_torch(name) && ((is_pinned && release_changes) || names_other_cuda)
    };
    let mut left: Vec<(&str, LineSpan)> = Vec::new();
    for (line, edit) in revision.others() {
        let own = &line.requirement;
        let is_pinned = !own.versions.is_open_above() || own.text.contains(".whl");
        if *edit == LineChange::Keep && is_left(&own.name, &own.text, is_pinned) {
            left.push((&own.name, line.place));
        }
    }
    for spec in &project.conda.specs {
        if is_left(&spec.name, &spec.text, spec.versions != AnyOf::everything()) {
            left.push((&spec.name, spec.place));
        }
    }
    left.truncate(MOST_QUOTED);

    let mut names: Vec<&str> = left.iter().map(|(name, _)| *name).collect();
    names.dedup();
    let summary = format!(
        "The project's version of {} was chosen for its own torch, and the plan does not change it. Choose one that is built for {}.",
        list(names, "and"),
        label(build)
    );
    let places = left.iter().map(|(_, place)| *place);
    (!left.is_empty()).then(|| mismatch(summary).quoting(project, places))
}

/// The packages whose pins the plan takes off, since they allow only the project's own torch.
pub(super) fn unpinned(revision: &Revision) -> Option<Finding> {
    let build = revision.plan.torch.as_ref()?;
    let lines = revision
        .others()
        .filter(|(line, edit)| pins_torch(line.name()) && matches!(edit, LineChange::Replace(_)));
    let lines: Vec<_> = lines.map(|(line, _)| line).take(MOST_QUOTED).collect();
    let summary = format!(
        "The pinned release of {} is for the project's own torch, so the plan lets the installer look for one that takes {}. Its API may differ, and there may be none.",
        list(lines.iter().map(|line| line.name()), "and"),
        label(build)
    );
    let places = lines.iter().map(|line| line.place);
    (!lines.is_empty()).then(|| mismatch(summary).quoting(revision.project(), places))
}

fn mismatch(summary: String) -> Finding {
    id::EXTENSION_ABI_MISMATCH
        .warning(summary)
        .with_reinstall_helps(true)
}
