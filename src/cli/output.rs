//! Writing to the terminal: data on stdout, everything else on stderr.

use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use serde::Serialize;

use crate::base::error::{Error, Result};
use crate::base::files::write_atomically;
use crate::base::text::escape_non_ascii;
use crate::render::style::{HEADING, WRONG, paint, wrap};

/// A reader that has gone away is no error, so the verdict's exit status stands.
pub(super) fn stdout(text: &str) -> Result<()> {
    let mut stream = anstream::stdout().lock();
    match stream
        .write_all(text.as_bytes())
        .and_then(|()| stream.flush())
    {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(Error::new(format!("cannot write the output: {cause}")))
        }
        _ => Ok(()),
    }
}

pub(super) fn stderr(text: &str) {
    // There is nowhere left to report a failure of stderr.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

pub(super) fn json(value: &impl Serialize) -> Result<()> {
    let text = serde_json::to_string_pretty(value)
        .map_err(|cause| Error::new(format!("cannot write JSON: {cause}")))?;
    stdout(&(escape_non_ascii(&text) + "\n"))
}

/// A report's JSON. The Python module sets `ENVCHECK_JSON_TEXT` to get the readable form from the
/// same run.
pub(super) fn report_json(report: &impl Serialize, text: impl FnOnce() -> String) -> Result<()> {
    #[derive(Serialize)]
    struct WithText<'a, T> {
        #[serde(flatten)]
        report: &'a T,
        #[serde(skip_serializing_if = "Option::is_none")]
        text: Option<String>,
    }
    let plain = |_| anstream::adapter::strip_str(&text()).to_string();
    let text = std::env::var_os("ENVCHECK_JSON_TEXT").map(plain);
    json(&WithText { report, text })
}

pub(super) fn report(
    as_json: bool,
    report: &impl Serialize,
    text: impl FnOnce() -> String,
) -> Result<()> {
    match as_json {
        true => report_json(report, text),
        false => stdout(&text()),
    }
}

pub(super) fn note(text: &str) {
    stderr(&wrap(&format!("{}: ", paint(HEADING, "note")), 2, text));
}

pub(super) fn error(error: &Error) {
    stderr(&format!("{}: {error}\n", paint(WRONG, "error")));
    if let Some(hint) = error.hint() {
        stderr(&wrap(&format!("{}: ", paint(HEADING, "hint")), 2, hint));
    }
}

/// The flags of a command whose data can go to a file.
#[derive(clap::Args)]
pub(super) struct Destination {
    /// Write to this file in place of stdout
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long, requires = "output")]
    force: bool,
}

impl Destination {
    pub(super) fn write(&self, text: &str) -> Result<()> {
        match &self.output {
            Some(path) => write_atomically(path, text.as_bytes(), self.force),
            None => stdout(text),
        }
    }
}
