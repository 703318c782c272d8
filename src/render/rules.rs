//! The documentation of the findings: for the terminal, as JSON, and as the reference page.

use serde::Serialize;

use super::style::{HEADING, paint, wrap};
use super::style::{heading, paragraphs};
use crate::report::Class;

#[derive(Serialize)]
pub(crate) struct Listing<'a> {
    pub schema: u32,
    pub rules: &'a [Entry],
}

/// All that is said of one id.
#[derive(Serialize)]
pub(crate) struct Entry {
    pub id: String,
    pub class: Class,
    pub title: String,
    pub parts: Vec<Part>,
    pub sources: Vec<String>,
}

/// One way in which a finding comes about.
#[derive(Serialize)]
pub(crate) struct Part {
    seen: Seen,
    pub title: String,
    explanation: String,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Seen {
    Machine,
    Log,
    Project,
    Install,
    Verify,
}

impl Part {
    pub(crate) fn new(seen: Seen, title: &str, explanation: &str) -> Self {
        Self {
            seen,
            title: title.trim_end_matches('.').to_owned(),
            explanation: explanation.to_owned(),
        }
    }

    fn label(&self) -> &'static str {
        match self.seen {
            Seen::Machine => "On a machine",
            Seen::Log => "In a log",
            Seen::Project => "In a project",
            Seen::Install => "While installing",
            Seen::Verify => "While verifying",
        }
    }

    /// Its own title opens the first, unless the entry has shown that already.
    fn paragraphs(&self, entry: &Entry) -> Vec<String> {
        let text = match self.title == entry.title {
            true => self.explanation.clone(),
            false => format!("{}. {}", self.title, self.explanation),
        };
        let paragraphs = text.split("\n\n").map(str::trim);
        paragraphs
            .filter(|text| !text.is_empty())
            .map(String::from)
            .collect()
    }
}

/// Its name, and where such a fault lies.
fn class(class: Class) -> (&'static str, &'static str) {
    match class {
        Class::Environment => ("environment", "the driver, the libraries or the packages"),
        Class::Hardware => ("hardware", "the card itself"),
        Class::Workload => ("workload", "the size of the job"),
        Class::Code => ("code", "the program or its data"),
    }
}

/// Each class's heading, with its entries.
fn by_class(entries: &[Entry]) -> impl Iterator<Item = (String, &[Entry])> {
    entries
        .chunk_by(|a, b| a.class == b.class)
        .filter_map(|same| {
            let (name, place) = class(same.first()?.class);
            Some((format!("Class {name}: {place}"), same))
        })
}

pub(crate) fn list(entries: &[Entry]) -> String {
    let width = entries.iter().map(|it| it.id.len()).max().unwrap_or(0);
    let mut out = String::new();
    for (title, same) in by_class(entries) {
        out += &heading(&title);
        for entry in same {
            out += &wrap(&format!("  {:width$}  ", entry.id), width + 4, &entry.title);
        }
        out += "\n";
    }
    out + "`envcheck rules ID` says how one is detected and what to do.\n"
}

pub(crate) fn page(entry: &Entry) -> String {
    let lead = format!("{} ({}): ", paint(HEADING, &entry.id), class(entry.class).0);
    let mut out = wrap(&lead, 2, &entry.title);
    for part in &entry.parts {
        let texts = part.paragraphs(entry).into_iter();
        let text = paragraphs(texts.map(|text| wrap("  ", 2, &text)));
        out += &format!("\n{}{text}", heading(part.label()));
    }
    if !entry.sources.is_empty() {
        out += &format!("\n{}\n", paint(HEADING, "Sources"));
        out.extend(entry.sources.iter().map(|source| format!("  {source}\n")));
    }
    out
}

pub(crate) fn markdown(entries: &[Entry]) -> String {
    let mut out = "# Findings\n\n\
        Every finding has a stable id. `envcheck rules ID` prints the same text as this page, which\n\
        `envcheck rules --markdown` generates; do not edit it by hand.\n"
        .to_owned();
    for (heading, same) in by_class(entries) {
        out += &format!("\n## {heading}\n\n| Id | Meaning |\n|---|---|\n");
        for Entry { id, title, .. } in same {
            out += &format!("| [`{id}`](#{id}) | {} |\n", escaped(title));
        }
        out.extend(same.iter().map(section));
    }
    out
}

fn section(entry: &Entry) -> String {
    let mut out = format!("\n### {}\n\n{}.\n", entry.id, escaped(&entry.title));
    for part in &entry.parts {
        let text = escaped(&part.paragraphs(entry).join("\n\n"));
        out += &format!("\n**{}.** {text}\n", part.label());
    }
    let source = |source: &String| match source.starts_with("https://") && !source.contains(' ') {
        true => format!("<{source}>"),
        false => escaped(source),
    };
    if !entry.sources.is_empty() {
        let sources: Vec<String> = entry.sources.iter().map(source).collect();
        out += &format!("\nSources: {}\n", sources.join("; "));
    }
    out
}

/// Outside its code spans, `__init__.py` and `<stdin>` must not be taken for markup.
fn escaped(text: &str) -> String {
    let plain = |text: &str| {
        text.replace('\\', r"\\")
            .replace('<', r"\<")
            .replace('*', r"\*")
            .replace('|', r"\|")
            .replace("__", r"\_\_")
    };
    let pieces = text.split('`').enumerate();
    let pieces = pieces.map(|(index, piece)| match index % 2 {
        0 => plain(piece),
        _ => piece.to_owned(),
    });
    pieces.collect::<Vec<_>>().join("`")
}
