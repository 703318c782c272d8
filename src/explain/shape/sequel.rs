//! Follows a log past each failure, to see whether the program or the installer got over it.

use std::ops::Range;

use super::lines::Line;
use super::{Failure, Stage};
use crate::base::text::package_key;

/// This much plain output after an exception that was caught means that the program went on.
const LINES_OF_GOING_ON: usize = 15;
/// How many lines after a failure its echoes may come. A launcher first waits for its workers.
const ECHO_REACH: u64 = 300;
const MOST_FAILURES: usize = 64;

#[derive(Default)]
pub(super) struct Sequel {
    followed: Vec<Followed>,
    /// Plain lines since the last clue.
    plain_lines: usize,
    is_in_afterword: bool,
}

struct Followed {
    failure: Failure,
    last_line: u64,
    is_caught: bool,
    /// An installer gave up, so only a later install of the same package repairs it.
    is_refused: bool,
    /// Whether the program was seen at work afterwards, and not only assumed to be.
    is_past: bool,
    /// An install of other packages began afterwards, whose success is not this one's.
    is_left: bool,
}

impl Sequel {
    pub(super) fn add_failure(
        &mut self,
        failure: Failure,
        lines: Range<u64>,
        is_caught: bool,
        is_refused: bool,
    ) {
        if failure.is_silent && self.absorb_echo(&failure, &lines, is_refused) {
            return;
        }
        if self.followed.len() == MOST_FAILURES {
            let survived = self.followed.iter().rposition(|one| one.failure.survived);
            self.followed.remove(survived.unwrap_or(MOST_FAILURES / 2));
        }
        if failure.stage == Stage::Run {
            // The program ran, so it did not need the command that failed before it.
            let commands = self.followed.iter_mut();
            let commands = commands.filter(|one| one.is_caught && one.is_refused);
            commands.for_each(|one| one.failure.survived = true);
        }
        self.followed.push(Followed {
            failure,
            last_line: lines.end,
            is_caught,
            is_refused,
            is_past: false,
            is_left: false,
        });
        self.judge_plain_lines();
    }

    /// Takes a failure that says nothing of its own for the end of the one before it, if it can be.
    fn absorb_echo(&mut self, echo: &Failure, lines: &Range<u64>, is_refused: bool) -> bool {
        let is_near =
            |one: &&mut Followed| !one.is_past && lines.start <= one.last_line + ECHO_REACH;
        let Some(last) = self.followed.last_mut().filter(is_near) else {
            return false;
        };

        if echo.stage.is_of_a_tool() && !last.failure.stage.is_of_a_tool() && !last.is_refused {
            return false;
        }
        (last.last_line, last.failure.span.end) = (lines.end, echo.span.end);
        (last.failure.survived, last.is_caught) = (false, false);
        last.is_refused |= is_refused;
        if last.failure.package.is_none() && last.failure.stage.is_of_a_tool() {
            last.failure.package.clone_from(&echo.package);
            last.failure.requirement.clone_from(&echo.requirement);
        }
        if (echo.stage, last.failure.stage) == (Stage::Start, Stage::Run) {
            last.failure.stage = Stage::Start;
            let roots = last.failure.roots.iter_mut();
            roots.for_each(|(stage, _)| *stage = Stage::Start);
        }
        true
    }

    pub(super) fn add_clue(&mut self) {
        (self.plain_lines, self.is_in_afterword) = (0, false);
    }

    pub(super) fn add_afterword(&mut self) {
        self.is_in_afterword = true;
    }

    pub(super) fn add_ordinary(&mut self, line: &Line) {
        // An indented line is most likely the rest of the exception's message.
        if !self.is_in_afterword && line.indent() == 0 {
            self.plain_lines += 1;
            if self.plain_lines == LINES_OF_GOING_ON {
                self.judge_plain_lines();
            }
        }
    }

    fn judge_plain_lines(&mut self) {
        if self.plain_lines >= LINES_OF_GOING_ON {
            let caught = self.followed.iter_mut().filter(|one| one.is_caught);
            caught.for_each(|one| one.failure.survived = true);
        }
    }

    pub(super) fn add_progress(&mut self, is_in_order: bool) {
        for one in &mut self.followed {
            // What a job printed before it died can reach the log after the traceback.
            let may_be_late = !is_in_order && one.failure.stage == Stage::Run && !one.is_caught;
            // A job at work shows only that this job does not need the package.
            let is_uninstalled = !is_in_order && one.is_refused && one.failure.package.is_some();
            one.failure.survived |= !may_be_late && !is_uninstalled;
            one.is_past = true;
        }
    }

    /// `is_fetch`: the installer turns to a package of an index, and not to a build.
    pub(super) fn add_install(&mut self, is_fetch: bool) {
        let all = self.followed.iter_mut();
        all.for_each(|one| one.is_left = is_fetch);
    }

    /// `listing` names what was installed, as `name-1.0` or `name==1.0`.
    pub(super) fn add_success(&mut self, listing: &str) {
        let name_of = |word: &str| {
            let (name, _) = word.split_once("==").or_else(|| word.rsplit_once('-'))?;
            Some(package_key(name))
        };
        let installed: Vec<String> = listing.split_whitespace().filter_map(name_of).collect();
        let is_installed = |name: &str| installed.contains(&package_key(name));
        for one in &mut self.followed {
            let is_repaired = match one.failure.stage.is_of_a_tool() {
                true if !one.is_refused && !one.is_left => true,
                true => one.failure.package.as_deref().is_some_and(is_installed),
                false => one.failure.missing_module().is_some_and(is_installed),
            };
            one.failure.survived |= is_repaired;
            one.is_past |= is_repaired;
        }
    }

    pub(super) fn finish(self) -> Vec<Failure> {
        self.followed.into_iter().map(|one| one.failure).collect()
    }
}

impl Failure {
    fn missing_module(&self) -> Option<&str> {
        let (_, root) = self.roots.first()?;
        let (_, rest) = root.text.split_once("No module named '")?;
        rest.split(['\'', '.']).next()
    }
}
