//! environment.yml: the project's own, edited in place, or else written anew.

mod in_place;

use crate::base::text::printable;
use crate::plan::files::{override_comment, yaml_scalar};
use crate::project::model::{Format, LineSpan};
use crate::project::read::is_blank;
use crate::project::read::split_comment;
use crate::project::revision::Revision;

/// The file, and whether it keeps the layout of the project's.
pub(super) fn file(revision: &Revision) -> (String, bool) {
    let is_own = revision.project().format == Format::Environment;
    match is_own.then(|| in_place::file(revision)).flatten() {
        Some(text) => (text, true),
        None => (anew(revision), false),
    }
}

fn anew(revision: &Revision) -> String {
    let project = revision.project();
    let own = Some(project.text(0)).filter(|_| project.format == Format::Environment);
    let own = own.unwrap_or_default();
    let mut out = Writer {
        text: String::new(),
        original: own.lines().map(Some).collect(),
    };
    let recipe = revision.plan.recipe.conda.as_ref();
    let comment = recipe.and_then(override_comment);
    out.text
        .extend(comment.filter(|new| !own.contains(new.trim_end())));
    let header = own.lines().take_while(|line| is_blank(line)).count();
    out.comments(0..header, "");
    let name = project
        .conda
        .name
        .clone()
        .unwrap_or_else(|| revision.environment_name());
    out.text += &format!("name: {}\n", yaml_scalar(&name));
    if !revision.channels.is_empty() {
        out.text += "channels:\n";
    }
    for channel in &revision.channels {
        let own = project
            .conda
            .channels
            .iter()
            .find(|(own, _)| own == channel);
        out.item("  ", channel, own.map(|(_, place)| *place));
    }
    out.text += "dependencies:\n";
    for (spec, place) in revision.conda_specs() {
        out.item("  ", spec, place);
    }
    let pip_lines = revision.pip_lines();
    if !pip_lines.is_empty() {
        if revision.lacks_pip() {
            out.item("  ", "pip", None);
        }
        out.text += "  - pip:\n";
    }
    for (line, place) in pip_lines {
        out.item("      ", &line, place);
    }
    if !project.conda.variables.is_empty() {
        out.text += "variables:\n";
    }
    for (name, value) in &project.conda.variables {
        out.text += &format!("  {}: {}\n", yaml_scalar(name), yaml_scalar(value));
    }
    out.text
}

struct Writer<'a> {
    text: String,
    /// The lines of the project's own environment.yml whose comments have not been carried over yet.
    original: Vec<Option<&'a str>>,
}

impl Writer<'_> {
    /// With the comments that stood above and beside it.
    fn item(&mut self, indent: &str, value: &str, place: Option<LineSpan>) {
        let at = place
            .filter(|place| place.document == 0)
            .map(|place| place.line.saturating_sub(1));
        let mut beside = "";
        if let Some(at) = at.filter(|at| *at < self.original.len()) {
            let before = self.original.iter().take(at).rev();
            let above = before.take_while(|line| line.is_some_and(is_blank)).count();
            self.comments(at - above..at, indent);
            let own = self.original.get_mut(at).and_then(Option::take);
            // In a quoted value, # starts no comment.
            beside = own
                .filter(|_| !value.contains(" #"))
                .map_or("", |line| split_comment(line).1);
        }
        self.text += &format!("{indent}- {}{}\n", yaml_scalar(value), printable(beside));
    }

    fn comments(&mut self, lines: std::ops::Range<usize>, indent: &str) {
        let lines = self
            .original
            .get_mut(lines)
            .into_iter()
            .flatten()
            .filter_map(Option::take);
        for comment in lines.map(str::trim).filter(|line| !line.is_empty()) {
            self.text += &format!("{indent}{}\n", printable(comment));
        }
    }
}
