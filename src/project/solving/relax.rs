//! The smallest change to a project's own lines that gets past a failure.

use super::asker::{Asker, Wheels};
use super::lines::{Kind, Line, Lines};
use super::question::{Failure, Reply, Scope};
use crate::base::error::Result;
use crate::base::requirement::{Requirement, specifiers};
use crate::base::version::{AnyOf, PythonVersion, first_parts};
use crate::project::family::is_family;

/// Of one failure. uv names few, unless a whole family of pins is involved.
const MOST_SUSPECTS: usize = 6;

/// The new range of one of the project's dependencies. None if it must go.
pub(super) type Move = (usize, Option<AnyOf>);

/// Why lines do not solve.
#[derive(Debug, Clone)]
pub(super) enum Unsolvable {
    /// The release has no wheel for this Python; it has them for these.
    Python {
        wanted: Requirement,
        pythons: Vec<PythonVersion>,
        has_source: bool,
    },
    /// The release has no file for this system.
    Platform(Requirement),
    /// The index does not have it.
    Missing(Requirement),
    Clash,
}

impl Asker<'_> {
    pub(super) fn obstacle(&self, failure: &Failure, python: PythonVersion) -> Result<Unsolvable> {
        let unbuilt = failure.unbuilt.iter().map(|name| (name, true));
        let for_others = failure.for_others.iter().map(|own| (&own.name, false));
        for (name, has_source) in unbuilt.chain(for_others) {
            let Some(wanted) = failure.wanted(name).cloned() else {
                continue;
            };
            match self.wheels(&wanted, python)? {
                Wheels::Fitting => {}
                Wheels::None => return Ok(Unsolvable::Platform(wanted)),
                Wheels::For(pythons) => {
                    return Ok(Unsolvable::Python {
                        wanted,
                        pythons,
                        has_source,
                    });
                }
            }
        }
        let mut missing = failure
            .missing
            .iter()
            .filter(|own| failure.wanted(&own.name).is_some());
        Ok(missing
            .next_back()
            .cloned()
            .map_or(Unsolvable::Clash, Unsolvable::Missing))
    }

    /// Each step is proved by solving: the lines then solve, or fail for another reason.
    pub(super) fn relax(
        &self,
        lines: &Lines,
        failure: &Failure,
        obstacle: &Unsolvable,
    ) -> Result<Option<(Vec<Move>, Reply)>> {
        let is_movable = |line: &&Line| {
            line.own.is_some()
                && line.kind != Kind::Elsewhere
                && !is_family(line.name())
                && !lines.planned.contains_key(line.name())
        };
        let movable = || lines.all.iter().filter(is_movable);
        let mut suspects: Vec<&Line> =
            (movable().filter(|line| !line.is_open() && failure.mentions(line.name()))).collect();
        // A library's pin is more likely an accident of its time than the pin of what needs it.
        let needs_others = |line: &Line| failure.needs.iter().any(|(by, _)| by.name == line.name());
        suspects.sort_by_key(|line| (!failure.requires(line.name()), needs_others(line)));
        suspects.truncate(MOST_SUSPECTS);
        let is_past = |reply: &Reply, moved: &[&Line]| match reply {
            Reply::Solved(_) => true,
            Reply::Unsolvable(next) => {
                let is_same = |own: &Requirement| next.requires(&own.name);
                let are_clear = moved.iter().all(|line| !next.requires(line.name()));
                // With its range freed, a line's first failure is gone if its partners are.
                are_clear && (failure.required.is_empty() || !failure.required.iter().all(is_same))
            }
        };
        let mut tried: Vec<(Vec<&Line>, Vec<Move>)> = Vec::new();
        let ladders: Vec<Vec<AnyOf>> = (suspects
            .iter()
            .map(|line| self.ladder(line, obstacle, lines.python)))
        .collect::<Result<_>>()?;
        for rung in 0..ladders.iter().map(Vec::len).max().unwrap_or(0) {
            for (line, ladder) in suspects.iter().zip(&ladders) {
                if let Some((own, range)) = line.own.zip(ladder.get(rung)) {
                    tried.push((vec![*line], vec![(own, Some(range.clone()))]));
                }
            }
        }
        let freed = suspects
            .iter()
            .filter_map(|line| Some((line.own?, Some(AnyOf::everything()))));
        let all_freed: Vec<Move> = freed.collect();
        let mut last = None;
        tried.extend((suspects.len() > 1).then(|| (suspects.clone(), all_freed.clone())));
        for (moved, moves) in tried {
            let reply = self.solve(&lines.moved(&moves))?;
            if is_past(&reply, &moved) {
                return Ok(Some((moves, reply)));
            }
            last = Some(reply);
        }
        if let Unsolvable::Platform(wanted) = obstacle {
            let gone = movable().filter(|line| line.name() == wanted.name);
            let moves: Vec<Move> = gone.filter_map(|line| Some((line.own?, None))).collect();
            let anywhere = self.wheels(&wanted.name.parse()?, lines.python)?;
            if !moves.is_empty() && anywhere == Wheels::None {
                let reply = self.solve(&lines.moved(&moves))?;
                return Ok(Some((moves, reply)));
            }
        }
        // Freed, they run into further pins, which the next round can move.
        let has_more = |reply: &Reply| match reply {
            Reply::Unsolvable(next) => movable().any(|line| {
                !line.is_open()
                    && next.requires(line.name())
                    && all_freed.iter().all(|(own, _)| Some(*own) != line.own)
            }),
            Reply::Solved(_) => true,
        };
        Ok(last.filter(has_more).map(|reply| (all_freed, reply)))
    }

    /// Ever wider ranges around the line's own version.
    fn ladder(
        &self,
        line: &Line,
        obstacle: &Unsolvable,
        python: PythonVersion,
    ) -> Result<Vec<AnyOf>> {
        let mut ranges = Vec::new();
        let clauses = line.requirement.versions.clauses();
        let own = clauses
            .map(|clause| clause.version().clone().without_local())
            .max();
        if let Some(mut near) = own {
            if !matches!(obstacle, Unsolvable::Clash) {
                // The release lacks a wheel, so the search starts at the next that has one.
                let later = vec![format!("{}>{near}", line.name())];
                let next = self.releases(Scope::Oldest, later, python)?;
                near = next.version(line.name()).cloned().unwrap_or(near);
            }
            ranges.extend([2, 1].map(|parts| format!("=={}.*", first_parts(&near, parts))));
        }
        ranges.push(String::new());
        let ranges = ranges.iter().filter_map(|range| specifiers(range));
        Ok(ranges.map(|range| AnyOf(vec![range])).collect())
    }
}

impl Lines {
    pub(super) fn moved(&self, moves: &[Move]) -> Self {
        let mut lines = self.clone();
        for (own, range) in moves {
            let is_it = |line: &Line| line.own == Some(*own);
            match (range, lines.all.iter_mut().find(|line| is_it(line))) {
                (Some(range), Some(line)) => line.requirement.versions = range.clone(),
                _ => lines.all.retain(|line| !is_it(line)),
            }
        }
        lines
    }
}
