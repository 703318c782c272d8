//! Gathers the clues that belong to one failure, and orders them by how likely each is its root.

use std::collections::BTreeMap;

use super::lines::Line;
use super::marks::Marked;
use super::sequel::Sequel;
use super::traceback::Link;
use super::{Clue, Failure, Message, Role, Stage};
use crate::base::text::package_key;

/// Clues that are further apart than this many lines are not of one failure, unless it is open.
const NEAR: u64 = 60;
const MOST_CLUES_OF_A_ROLE: usize = 8;
const MOST_REQUIREMENTS: usize = 2000;

#[derive(Default)]
pub(super) struct Episodes<'a> {
    clues: Vec<Clue>,
    /// The line of the latest clue that is no hint.
    latest: u64,
    /// The package that the current failure names.
    blamed: Option<String>,
    /// The package that the installer last turned to.
    current: Option<String>,
    requirements: BTreeMap<String, String>,
    previous_line: Option<Line<'a>>,
    sequel: Sequel,
}

impl<'a> Episodes<'a> {
    pub(super) fn add_ordinary(&mut self, line: &Line<'a>) {
        self.previous_line = Some(*line);
        if !self.is_of_a_tool()
            && self.has(|role| role != Role::Hint)
            && line.at.line > self.latest + NEAR
        {
            self.close(false);
        }
        self.sequel.add_ordinary(line);
    }

    pub(super) fn add_marked(&mut self, marked: Marked, link: Option<Link>) {
        let (mark, message, package) = (marked.mark, marked.message, marked.package);
        let is_fetch = marked.requirement.is_some();
        if let Some((package, requirement)) = package.as_ref().zip(marked.requirement)
            && self.requirements.len() < MOST_REQUIREMENTS
        {
            self.requirements.insert(package_key(package), requirement);
        }
        let last_words = self.previous_line.take().filter(|_| mark.follows_output);
        match mark.role {
            Role::Names => {
                // Within a failed build's output, only an installer that it runs names packages.
                if self.is_complete() {
                    self.close(false);
                }
                self.sequel.add_install(is_fetch);
                self.current = package;
            }
            Role::Success => {
                self.close(false);
                self.current = None;
                self.sequel.add_success(&message.text);
            }
            Role::Progress => {
                self.close(false);
                self.sequel.add_progress(mark.closes);
            }
            Role::Afterword => self.sequel.add_afterword(),
            role => {
                let clue = |role, message| Clue {
                    role,
                    stage: mark.stage.unwrap_or(Stage::Run),
                    message,
                    link,
                    is_caught: mark.may_go_on,
                    is_indented: true,
                };
                self.add(clue(role, message));
                if let Some(line) = last_words {
                    self.add(clue(Role::LastWords, Message::on(&line, 0)));
                }
                self.blamed = self.blamed.take().or(package);
                if mark.closes {
                    self.close(true);
                }
            }
        }
    }

    pub(super) fn add(&mut self, clue: Clue) {
        let line = clue.message.at.line;
        let is_established = self.has(|role| role != Role::Hint);
        if clue.role != Role::Hint {
            if !is_established {
                self.clues
                    .retain(|hint| hint.message.at.line + NEAR / 2 > line);
            } else if !self.takes(&clue) {
                self.close(false);
            }
            self.latest = self.latest.max(line);
            self.sequel.add_clue();
        }
        let alike = || (0..self.clues.len()).filter(|&index| self.clues[index].role == clue.role);
        if alike().count() == MOST_CLUES_OF_A_ROLE {
            // The first errors matter, and the latest.
            let dropped = if is_established {
                alike().nth(MOST_CLUES_OF_A_ROLE / 2)
            } else {
                alike().next()
            };
            dropped.map(|index| self.clues.remove(index));
        }
        self.clues.push(clue);
    }

    pub(super) fn finish(mut self) -> Vec<Failure> {
        self.close(false);
        self.sequel.finish()
    }

    fn has(&self, wanted: impl Fn(Role) -> bool) -> bool {
        self.clues.iter().any(|clue| wanted(clue.role))
    }

    fn is_of_a_tool(&self) -> bool {
        self.clues.iter().any(|clue| clue.stage.is_of_a_tool())
    }

    /// An installer announces a failure before the output that explains it, which can be long.
    fn is_complete(&self) -> bool {
        self.has(|role| role < Role::Hint) && self.has(|role| role == Role::Ending)
    }

    /// Whether a clue belongs to the failure that is being gathered.
    fn takes(&self, clue: &Clue) -> bool {
        let is_near = clue.message.at.line <= self.latest + NEAR;

        match clue.role {
            _ if clue.link.is_some() => true,
            Role::LastWords => true,
            Role::Exception if !clue.stage.is_of_a_tool() => {
                self.is_of_a_tool() && clue.is_indented
            }
            Role::Ending if !self.is_of_a_tool() => is_near || clue.stage == Stage::Start,
            Role::Ending => is_near || !self.is_complete() || clue.stage.is_of_a_tool(),
            _ => self.is_of_a_tool() && (is_near || !self.is_complete()),
        }
    }

    /// `is_final`: the installer has given up on the package.
    fn close(&mut self, is_final: bool) {
        let (clues, blamed) = (std::mem::take(&mut self.clues), self.blamed.take());
        let mut telling = clues.iter().filter(|clue| clue.role != Role::Hint);
        let Some(first) = telling.clone().next() else {
            return;
        };
        let end = telling.clone().map(|clue| clue.message.end).max();
        let span = first.message.at.offset..end.unwrap_or_default();
        let is_silent = telling.clone().all(|clue| clue.role >= Role::LastWords);
        let is_caught = telling.next_back().is_some_and(|last| last.is_caught);
        let is_refused = is_final || clues.iter().any(|clue| clue.role == Role::Refusal);
        let lines = first.message.at.line..self.latest;

        let roots = roots(clues, blamed.as_deref());
        let stage = roots.first().map_or(Stage::Run, |(stage, _)| *stage);

        let package = blamed.or_else(|| self.current.clone().filter(|_| stage.is_of_a_tool()));
        let known = |name: &String| self.requirements.get(&package_key(name)).cloned();
        let failure = Failure {
            stage,
            span,
            requirement: package.as_ref().and_then(known),
            package,
            roots,
            is_silent,
            survived: false,
        };
        self.sequel
            .add_failure(failure, lines, is_caught, is_refused);
    }
}

fn roots(mut clues: Vec<Clue>, package: Option<&str>) -> Vec<(Stage, Message)> {
    let endings = || clues.iter().filter(|clue| clue.role == Role::Ending);
    let around = [Stage::Build, Stage::Install, Stage::Start]
        .into_iter()
        .find(|stage| endings().any(|ending| ending.stage == *stage));

    // A compiler's later errors follow from its first, and the exceptions only report it.
    if let Some(index) = clues.iter().position(|clue| clue.role == Role::Fault) {
        clues = vec![clues.swap_remove(index)];
    }
    if !around.is_some_and(Stage::is_of_a_tool) {
        clues.retain(|clue| clue.role != Role::Hint);
    }
    let (exceptions, mut ordered): (Vec<Clue>, Vec<Clue>) = clues
        .into_iter()
        .partition(|clue| clue.role == Role::Exception);
    ordered.extend(by_likelihood(exceptions));
    let names_package = |clue: &Clue| package.is_some_and(|name| clue.message.text.ends_with(name));
    ordered.sort_by_key(|clue| (clue.role, clue.role == Role::Ending && !names_package(clue)));
    let staged = |clue: Clue| match (clue.stage, around) {
        (Stage::Import, Some(Stage::Build)) => (Stage::Build, clue.message),
        (Stage::Run, Some(around)) => (around, clue.message),
        (own, _) => (own, clue.message),
    };
    ordered.into_iter().map(staged).collect()
}

/// The last exception stopped the program, and its direct causes say more than it does.
fn by_likelihood(mut chain: Vec<Clue>) -> Vec<Clue> {
    // IPython can itself fail while it prints a traceback.
    let is_printers = |clue: &mut Clue| {
        let first = clue.message.frames.first();
        clue.link.is_some() && first.is_some_and(|frame| frame.function == "showtraceback")
    };
    while chain.pop_if(is_printers).is_some() {}
    let is_caused = |clue: &&Clue| clue.link == Some(Link::Cause);
    let first_cause = chain
        .len()
        .saturating_sub(chain.iter().rev().take_while(is_caused).count() + 1);
    let mut likeliest = chain.split_off(first_cause);
    // What a program handled matters only if it then gave up for that same reason.
    let gave_up = likeliest
        .iter()
        .map(|clue| clue.stage)
        .find(|stage| *stage != Stage::Run);
    if let Some(stage) = gave_up {
        likeliest.extend(chain.into_iter().rev());
        let unplaced = likeliest.iter_mut().filter(|clue| clue.stage == Stage::Run);
        unplaced.for_each(|clue| clue.stage = stage);
    }
    likeliest
}
