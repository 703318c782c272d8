//! Packages that the plan's torch drags far back in time.
//!
//! A resolver takes an old release, without a word, when the newer ones do not allow that torch.

use super::findings::reason;
use super::lines::{Kind, Line, Lines};
use super::question::{Release, Releases, Reply, Scope};
use super::search::Search;
use crate::base::error::Result;
use crate::matrix::TORCH;
use crate::project::family::is_family;
use crate::project::rules::HELD_BACK;

const FAR_IN_MONTHS: u32 = 6;
const MOST_EXAMINED: usize = 3;

impl Search<'_, '_> {
    /// Moves torch if that frees such a package, and says whether it has. Else it warns.
    pub(super) fn lift_held_back(&mut self, lines: &Lines, solution: &Releases) -> Result<bool> {
        let above = solution.above(TORCH);
        let is_free = |line: &&Line| {
            let name = line.name();
            line.kind == Kind::Required
                && line
                    .own
                    .is_some_and(|own| self.draft.moves.iter().all(|(moved, _)| *moved != own))
                && above.contains(&name)
                && !is_family(name)
                && !line.requirement.versions.is_exact()
                && !self.asker.has_stand_in(name)
        };
        let free: Vec<&Line> = lines.all.iter().filter(is_free).collect();
        // A lock's versions are old on purpose.
        if free.is_empty() || !self.draft.project.locked.is_empty() {
            return Ok(false);
        }
        let texts = free.iter().map(|line| line.text()).collect();
        let mut newest = self.asker.releases(Scope::Newest, texts, lines.python)?;
        newest
            .0
            .retain(|own| solution.version(&own.name) < Some(&own.version));
        if newest.0.is_empty() {
            return Ok(false);
        }
        let pin = |own: &Release| Some(format!("{}=={}", own.name, solution.version(&own.name)?));
        let pins = newest.0.iter().filter_map(pin).collect();
        let taken = self.asker.releases(Scope::Newest, pins, lines.python)?;
        let mut warnings = Vec::new();
        let gaps = newest.0.iter().filter_map(|new| {
            let old = taken.get(&new.name)?;
            // An index that gives no dates leaves only the versions to go by.
            let months = new
                .month
                .zip(old.month)
                .map(|(new, old)| new.saturating_sub(old));
            let is_other_series = new.version.release().get(..2) != old.version.release().get(..2);
            (months.map_or(is_other_series, |months| months >= FAR_IN_MONTHS))
                .then_some((new, old, months))
        });
        for (new, old, months) in gaps.take(MOST_EXAMINED) {
            let (name, wish) = (&new.name, format!("{}>={}", new.name, new.version));
            let lifted = lines.with(&wish, Kind::Constraint);
            let Reply::Unsolvable(failure) = self.asker.solve(&lifted)? else {
                continue;
            };
            if !failure.required.iter().any(|own| is_family(&own.name)) {
                continue;
            }
            if self.adopt(self.freed(&lifted, TORCH)?, TORCH, &failure)? {
                return Ok(true);
            }
            let age = months
                .map(|months| format!("{months} months "))
                .unwrap_or_default();
            let found = HELD_BACK.warning(format!(
                "With the plan's torch, {name} stays at {}, which is {age}older than {}: {}.",
                old.version,
                new.version,
                reason(&failure)
            ));
            let project = self.draft.project;
            let line = lines
                .own(name)
                .and_then(|own| project.dependencies.get(own));
            warnings.push(found.quoting(project, line.map(|line| line.place)));
        }
        self.draft.findings.extend(warnings);
        Ok(false)
    }
}
