//! Finds the failures in a log by their shape, whatever their messages say.
//!
//! `traceback` reads Python's exceptions, and the catalog's marks tell the lines of installers and
//! compilers. `episode` gathers these clues into failures, and `sequel` sees which of those the
//! program got past.

mod episode;
mod frame;
mod lines;
mod marks;
mod sequel;
mod traceback;

use std::ops::Range;

use serde::Deserialize;

pub(super) use frame::{Frame, package_of};
pub(super) use marks::Mark;

use super::excerpt::{Passage, Position};
use crate::report::Evidence;
use episode::Episodes;
use lines::Lines;
use traceback::{Link, Step, Tracebacks};

/// What was being done when it failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Stage {
    /// Finding, fetching or unpacking packages.
    Install,
    /// Making a package or an extension from its source.
    Build,
    Import,
    /// A server says that it could not start.
    Start,
    Run,
}

impl Stage {
    /// An installer or a compiler was at work, and not the program.
    pub(super) fn is_of_a_tool(self) -> bool {
        matches!(self, Self::Install | Self::Build)
    }
}

/// The part that a line plays. Those that can be a root come first, the most telling first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Role {
    /// An error of a compiler, a linker or a build system.
    Fault,
    /// An installer says why it stops.
    Refusal,
    #[serde(skip_deserializing)]
    Exception,
    /// It reads like an error, and counts only within a failure.
    Hint,
    /// The last line that a failed command printed.
    #[serde(skip_deserializing)]
    LastWords,
    /// It says only that something failed.
    Ending,
    /// An installer turns to a package.
    Names,
    /// An installer lists what it installed.
    Success,
    /// The program is at its real work.
    Progress,
    /// What follows is not the program's output: a report or an epilogue.
    Afterword,
}

impl Role {
    /// Whether a line of this role shows by itself that something failed.
    fn is_verdict(self) -> bool {
        matches!(self, Self::Fault | Self::Refusal | Self::Ending)
    }
}

/// One message, which may take several lines.
#[derive(Clone)]
pub(super) struct Message {
    pub at: Position,
    /// The offset at which its traceback starts, or else it does.
    pub start: u64,
    /// The offsets at which it ends, and at which its last quoted line does.
    pub end: u64,
    pub quoted_end: u64,
    pub text: String,
    /// Its first line, then the others that are worth showing.
    pub quotes: Vec<Evidence>,
    /// Of an exception's traceback, the innermost last.
    pub frames: Vec<Frame>,
}

struct Clue {
    role: Role,
    stage: Stage,
    message: Message,
    /// How an exception hangs on the one before it.
    link: Option<Link>,
    /// The program caught this exception and printed it, so it may have gone on.
    is_caught: bool,
    is_indented: bool,
}

pub(super) struct Failure {
    pub stage: Stage,
    /// The offsets of its first and last clues.
    pub span: Range<u64>,
    /// What was being built or fetched.
    pub package: Option<String>,
    /// How that was asked for, if it comes from an index.
    pub requirement: Option<String>,
    /// The messages that may be its root, the likeliest first, each with its own stage.
    pub roots: Vec<(Stage, Message)>,
    /// Whether the log has no error of its own for it, only lines that say that it failed.
    pub is_silent: bool,
    /// Whether the log shows the program, or the installer, getting past it.
    pub survived: bool,
}

/// In the order of the log.
pub(super) fn failures(passages: &[Passage]) -> Vec<Failure> {
    let mut episodes = Episodes::default();
    for passage in passages {
        let mut tracebacks = Tracebacks::default();
        let mut lines = Lines::new(passage);
        while let Some(line) = lines.next() {
            let step = tracebacks.take(&line, &lines);
            let marked = match step {
                Step::Within => None,
                _ => marks::find(&line, &lines),
            };
            match (marked, step) {
                (Some(marked), Step::Exception(exception)) if marked.mark.role.is_verdict() => {
                    episodes.add_marked(marked, exception.link);
                }
                (_, Step::Exception(exception)) => episodes.add(exception),
                (Some(marked), _) => episodes.add_marked(marked, None),
                (None, Step::Outside) => episodes.add_ordinary(&line),
                (None, _) => {}
            }
        }
    }
    episodes.finish()
}
