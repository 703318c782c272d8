//! Tells the part that a line plays, by the marks of compat-matrix/logs/marks.yaml.

use std::sync::LazyLock;

use serde::Deserialize;

use super::lines::{Line, Lines};
use super::{Message, Role, Stage};
use crate::explain::catalog::Catalog;
use crate::explain::line::{self, Voice};
use crate::explain::pattern::{Cues, Pattern};

/// How far the rest of a message is looked for, and how much of it is quoted.
const LINES_AHEAD: usize = 24;
const MOST_QUOTES: usize = 5;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(in crate::explain) struct Mark {
    pub(super) role: Role,
    pub(super) stage: Option<Stage>,
    /// The line has one of these, in this case.
    cues: Vec<String>,
    /// Its groups `package` and `requirement` say what the line is about.
    pattern: Option<Pattern>,
    unless: Option<Pattern>,
    /// Which of the following lines belong to the message.
    more: Option<Pattern>,
    /// Nothing after it belongs to the same failure. Of progress: it is never printed late.
    #[serde(default)]
    pub(super) closes: bool,
    /// The line before it is the last that the failed command printed.
    #[serde(default)]
    pub(super) follows_output: bool,
    /// A script's next command runs all the same, and may not need this one.
    #[serde(default)]
    pub(super) may_go_on: bool,
    #[cfg_attr(not(test), expect(dead_code, reason = "for the tests"))]
    samples: Vec<String>,
}

pub(super) struct Marked {
    pub mark: &'static Mark,
    pub message: Message,
    pub package: Option<String>,
    pub requirement: Option<String>,
}

/// The first mark that fits the line.
pub(super) fn find(line: &Line, following: &Lines) -> Option<Marked> {
    let mut marked = alone(line)?;
    let Some(more) = &marked.mark.more else {
        return Some(marked);
    };
    let is_new = |next: &Line| alone(next).is_some_and(|other| other.mark.role != Role::Hint);
    let ahead = following.clone().take(LINES_AHEAD);
    for next in ahead.take_while(|next| !is_new(next)) {
        if more.is_in(next.text) {
            let is_quoted = marked.message.quotes.len() < MOST_QUOTES;
            marked.message.go_on(&next, is_quoted);
        }
    }
    Some(marked)
}

fn alone(line: &Line) -> Option<Marked> {
    static CUES: LazyLock<Cues> =
        LazyLock::new(|| Cues::new(&Catalog::get().marks, |mark| &mark.cues, false));
    let cues = CUES.find(line.text).map(|(index, cue)| (index, cue.start));
    let mut cued = Vec::from_iter(cues);
    cued.sort_unstable();
    cued.dedup_by_key(|(index, _)| *index);
    let apply = |(index, cue): (usize, _)| Catalog::get().marks[index].apply(line, cue);
    cued.into_iter().find_map(apply)
}

impl Mark {
    fn apply(&'static self, line: &Line, cue: usize) -> Option<Marked> {
        let mut values = match &self.pattern {
            Some(pattern) => pattern.groups(line.text)?,
            None => Default::default(),
        };
        let before = &line.text[cue.saturating_sub(line::REACH)..cue];
        if self.unless.iter().any(|unless| unless.is_in(line.text))
            || (self.role <= Role::Ending && line::voice(before) != Voice::Printed)
        {
            return None;
        }
        let mut message = Message::on(line, cue.saturating_sub(line::REACH / 2));
        message.quotes = vec![line.quote(cue)];
        Some(Marked {
            mark: self,
            message,
            package: values.remove("package"),
            requirement: values.remove("requirement"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::explain::excerpt::Position;

    #[test]
    fn each_sample_gets_its_own_mark() {
        let mut faults = Vec::new();
        for mark in &Catalog::get().marks {
            assert!(!mark.samples.is_empty());
            assert_eq!(mark.stage.is_some(), mark.role.is_verdict());
            mark.more.iter().for_each(|more| _ = more.is_in(b""));
            for sample in &mark.samples {
                let line = Line {
                    at: Position::START,
                    text: sample.as_bytes(),
                    follows_blank: false,
                };
                if !alone(&line).is_some_and(|found| std::ptr::eq(found.mark, mark)) {
                    faults.push(sample);
                }
            }
        }
        assert!(faults.is_empty(), "{faults:#?}");
    }
}
