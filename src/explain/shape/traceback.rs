//! Reads Python's tracebacks, a line at a time.

use std::sync::LazyLock;

use super::lines::{Line, Lines};
use super::{Clue, Frame, Message, Role, Stage};
use crate::explain::pattern::Pattern;

const MOST_FRAMES: usize = 80;
/// With this many lines after a frame and no exception, the traceback was cut off.
const LONGEST_SOURCE: usize = 40;
const MOST_MESSAGE_LINES: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Link {
    /// `raise ... from`.
    Cause,
    /// It was raised while the other was handled.
    Context,
}

pub(super) enum Step {
    Outside,
    Within,
    /// Between a traceback's frames: most likely source code, but perhaps other output.
    Between,
    Exception(Clue),
}

#[derive(Default)]
pub(super) struct Tracebacks {
    has_header: bool,
    /// The offset of the first frame.
    start: Option<u64>,
    frames: Vec<Frame>,
    frame_indent: usize,
    lines_since_frame: usize,
    link: Option<Link>,
}

impl Tracebacks {
    pub(super) fn take(&mut self, line: &Line, following: &Lines) -> Step {
        if line.has("Traceback (most recent call last)") {
            self.frames.clear();
            self.start = None;
            (self.has_header, self.lines_since_frame) = (true, 0);
        } else if line.has("was the direct cause of the following exception") {
            self.link = Some(Link::Cause);
        } else if line.has("During handling of the above exception") {
            self.link = Some(Link::Context);
        } else if let Some(frame) = Frame::read(line) {
            if self.frames.len() == MOST_FRAMES {
                self.frames.remove(MOST_FRAMES / 2);
            }
            self.frames.push(frame);
            self.start.get_or_insert(line.at.offset);
            (self.frame_indent, self.lines_since_frame) = (line.indent(), 0);
        } else if let Some(start) = self.exception_start(line) {
            let traceback = std::mem::take(self);
            return Step::Exception(traceback.into_clue(line, start, following));
        } else if self.is_open() && self.lines_since_frame < LONGEST_SOURCE {
            self.lines_since_frame += 1;
            return Step::Between;
        } else {
            *self = Self::default();
            return Step::Outside;
        }
        Step::Within
    }

    fn is_open(&self) -> bool {
        self.has_header || !self.frames.is_empty()
    }

    fn exception_start(&self, line: &Line) -> Option<usize> {
        const NAME: &str = r"([a-z_]\w*\.)*([A-Z]\w*)?(Error|Exception)";
        static ALONE: LazyLock<Pattern> = LazyLock::new(|| {
            Pattern::built(
                format!(r"^(E |stderr:|\*\*|[\s\x80-\xff|`])*(?<start>{NAME})(: \S|:$)").into(),
            )
        });
        // A logger's prefix may stand before it, but no statement.
        static AFTER_FRAMES: LazyLock<Pattern> = LazyLock::new(|| {
            Pattern::built(
                format!(r#"^([^(=#"']{{0,60}}[\]:|.\d] +)?(?<start>{NAME})(: |:?$)"#).into(),
            )
        });
        static ANY_CLASS: Pattern =
            Pattern::new(r"^\s*(?<start>([a-z_]\w*\.)+\w+: |[A-Z][a-z]+([A-Z][a-z]*)+(: |$))");
        let start =
            |pattern: &Pattern| Some(pattern.regex()?.captures(line.text)?.name("start")?.start());
        let is_named = line.has("Error") || line.has("Exception");
        let usual = is_named.then(|| start(&ALONE)).flatten();
        if self.frames.is_empty() || usual.is_some() {
            return usual;
        }
        let is_source = line.indent() >= self.frame_indent.max(1);
        let unusual = || start(&ANY_CLASS).filter(|_| !line.has("Warning"));
        let found = start(&AFTER_FRAMES).or_else(unusual);
        found.filter(|_| !is_source)
    }

    fn into_clue(self, line: &Line, start: usize, following: &Lines) -> Clue {
        let mut message = Message::on(line, start);
        let mut is_empty = !message.text.contains(": ") && message.text.ends_with(':');
        for next in following.clone().take(MOST_MESSAGE_LINES) {
            let is_over = (next.follows_blank && !is_empty)
                || Self::default().exception_start(&next).is_some()
                || next.has("Traceback (")
                || next.has("[end of output]");
            if is_over {
                break;
            }
            let has_words = next.text.iter().any(u8::is_ascii_alphabetic);
            message.go_on(&next, is_empty && has_words);
            is_empty &= !has_words;
        }
        let is_caught = match self.frames.first() {
            Some(first) => self.has_header && !first.is_outermost(),
            None => !self.has_header,
        };
        let stage = self.stage(&message.text);
        message.start = self.start.unwrap_or(message.start);
        message.frames = self.frames;
        Clue {
            role: Role::Exception,
            stage,
            message,
            link: self.link,
            is_caught,
            is_indented: line.indent() > 0,
        }
    }

    fn stage(&self, message: &str) -> Stage {
        let within = |parts: &[&str]| {
            let mut running = self.frames.iter().filter(|frame| !frame.is_module());
            running.any(|frame| parts.iter().any(|part| frame.path.contains(part)))
        };
        let script = self
            .frames
            .iter()
            .find(|frame| !frame.path.starts_with('<'));
        let is_import_error =
            message.starts_with("ImportError") || message.starts_with("ModuleNotFoundError");
        let builders = [
            "/build_meta.py",
            "/_in_process.py",
            "/utils/cpp_extension.py",
            "distutils/core.py",
        ];
        let installers = [
            "/pip/_internal/",
            "/pip/_vendor/",
            "/conda/cli/",
            "/conda/exception",
        ];
        if script.is_some_and(|frame| frame.file() == "setup.py") || within(&builders) {
            Stage::Build
        } else if within(&installers) {
            Stage::Install
        } else if self.is_importing() || is_import_error {
            Stage::Import
        } else if self.frames.iter().any(Frame::starts_a_server) {
            Stage::Start
        } else {
            Stage::Run
        }
    }

    /// Whether an installed package was being imported. The script that was started does not count.
    fn is_importing(&self) -> bool {
        self.frames.iter().enumerate().any(|(index, frame)| {
            let is_script = match index.checked_sub(1) {
                Some(before) => self.frames[before].function.starts_with("_run_"),
                None => self.has_header || self.frames.len() > 1,
            };
            frame.is_module() && frame.package().is_some() && !is_script
        })
    }
}
