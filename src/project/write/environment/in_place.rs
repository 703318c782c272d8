//! The project's own environment.yml, with only those items changed that must be.

use std::ops::Range;

use crate::plan::files::yaml_scalar;
use crate::project::read::yaml::{self, Node, Value};
use crate::project::revision::Revision;
use crate::project::write::requirements::PipEdits;

/// An item of a revised list, and the position of the old one that it stands for.
type Item = (String, Option<usize>);

struct Editor<'a> {
    text: &'a str,
    splices: Vec<(Range<usize>, String)>,
}

/// None where the file's layout, with aliases or nested lists, allows no such edit.
pub(super) fn file(revision: &Revision) -> Option<String> {
    let text = revision.project().text(0);
    let text = &format!("{text}{}", if text.ends_with('\n') { "" } else { "\n" });
    let root = yaml::parse(text).ok()?;
    let [channels, specs, pip] = lists(&root);
    let new_channels = matched(revision.channels.iter().cloned(), channels);
    let new_pip = pip_items(revision, pip);
    let mut new_specs = spec_items(revision, specs);
    if pip.is_none() && !new_pip.is_empty() && revision.lacks_pip() {
        new_specs.push(("pip".to_owned(), None));
    }
    let mut editor = Editor {
        text,
        splices: Vec::new(),
    };
    let block = |indent: &str, items: &[Item]| -> String {
        let line = |(item, _): &Item| format!("{indent}- {}\n", yaml_scalar(item));
        items.iter().map(line).collect()
    };
    let first = specs?.items().first()?;
    match channels {
        Some(list) => editor.revise(list, &new_channels)?,
        None if new_channels.is_empty() => {}
        None => {
            let (_, key, _) = root.entries().find(|(key, ..)| *key == "dependencies")?;
            let lines = format!("channels:\n{}", block("  ", &new_channels));
            editor.insert(editor.line_of(key).start, lines);
        }
    }
    editor.revise(specs?, &new_specs)?;
    match pip {
        Some(list) if !new_pip.is_empty() => editor.revise(list, &new_pip)?,
        Some(list) => {
            // conda fails on a `pip:` section without items.
            let mut sections = specs?.items().iter();
            let section = sections.find(|item| item.get("pip").is_some())?;
            let end = editor.line_of(list.items().last().unwrap_or(list)).end;
            (editor.splices).push((editor.line_of(section).start..end, String::new()));
        }
        None if new_pip.is_empty() => {}
        None => {
            let indent = editor.lead(first)?.split('-').next()?;
            let items = block(&format!("{indent}    "), &new_pip);
            let end = editor.line_of(specs?.items().last()?).end;
            editor.insert(end, format!("{indent}- pip:\n{items}"));
        }
    }
    // Reading it back is the proof that no edit has changed the file's structure.
    let edited = editor.finish()?;
    let again = yaml::parse(&edited).ok()?;
    let mut pairs = (lists(&again).into_iter()).zip([&new_channels, &new_specs, &new_pip]);
    pairs.all(|(list, new)| holds(list, new)).then_some(edited)
}

/// The channels, conda's packages and pip's.
fn lists(root: &Node) -> [Option<&Node>; 3] {
    let specs = root.get("dependencies");
    let pip = specs.and_then(|specs| specs.items().iter().find_map(|item| item.get("pip")));
    [root.get("channels"), specs, pip]
}

/// The items that are text, each with its position.
fn texts(list: Option<&Node>) -> impl Iterator<Item = (usize, &str)> {
    let items = list.into_iter().flat_map(Node::items).enumerate();
    items.filter_map(|(position, item)| Some((position, item.text()?)))
}

fn holds(list: Option<&Node>, items: &[Item]) -> bool {
    (texts(list).map(|(_, text)| text)).eq(items.iter().map(|(text, _)| text))
}

fn matched(new: impl Iterator<Item = String>, old: Option<&Node>) -> Vec<Item> {
    let pair = |text: String| {
        let own = texts(old).find(|(_, own)| *own == text);
        (text, own.map(|(position, _)| position))
    };
    new.map(pair).collect()
}

fn spec_items(revision: &Revision, list: Option<&Node>) -> Vec<Item> {
    let own = texts(list).zip(&revision.specs);
    let own = own.filter_map(|((at, text), edit)| Some((edit.applied_to(text)?.into(), Some(at))));
    let new = revision.new_specs.iter().map(|spec| (spec.clone(), None));
    own.chain(new).collect()
}

fn pip_items(revision: &Revision, list: Option<&Node>) -> Vec<Item> {
    let edits = PipEdits::of(revision);
    let items = list.map_or(&[][..], Node::items);
    let shares_lines = items.windows(2).any(|pair| pair[0].line == pair[1].line);
    if shares_lines && !edits.is_empty() {
        return matched(revision.pip_lines().into_iter().map(|(line, _)| line), list);
    }
    let mut new: Vec<Item> = Vec::new();
    for (position, text) in texts(list) {
        let line = items.get(position).map_or(0, |item| item.line);
        let lines = edits
            .in_place_of(line)
            .unwrap_or_else(|| vec![text.to_owned()]);
        let positions = [Some(position)].into_iter().chain(std::iter::repeat(None));
        new.extend(lines.into_iter().zip(positions));
    }
    let unplaced = |lines: Vec<String>| lines.into_iter().map(|line| (line, None));
    new.splice(..0, unplaced(revision.new_index_lines()));
    new.extend(unplaced(edits.last_lines()));
    new
}

impl<'a> Editor<'a> {
    /// The line on which the node starts, with its line end.
    fn line_of(&self, node: &Node) -> Range<usize> {
        let (before, after) = (self.text.split_at_checked(node.span.start)).unwrap_or_default();
        let end = before.len() + after.find('\n').map_or(after.len(), |at| at + 1);
        before.rfind('\n').map_or(0, |at| at + 1)..end
    }

    /// The indent and the dash before an item of a list that has one item a line.
    fn lead(&self, item: &Node) -> Option<&'a str> {
        let lead = self.text.get(self.line_of(item).start..item.span.start)?;
        (lead.trim() == "-").then_some(lead)
    }

    fn insert(&mut self, at: usize, text: String) {
        self.splices.push((at..at, text));
    }

    fn revise(&mut self, list: &Node, new: &[Item]) -> Option<()> {
        let old = list.items();
        if holds(Some(list), new) {
            return Some(());
        }
        if self.text.get(list.span.start..)?.starts_with('[') {
            let is_flat = old.iter().all(|item| matches!(item.value, Value::Text(_)));
            let spelt = |(text, position): &Item| {
                let own = position.and_then(|position| old.get(position));
                let own = own.filter(|own| own.text() == Some(text));
                match own.and_then(|own| self.text.get(own.span.clone())) {
                    Some(own) => own.to_owned(),
                    None if text.contains([',', '[', ']']) => format!("{text:?}"),
                    None => yaml_scalar(text),
                }
            };
            let items = new.iter().map(spelt).collect::<Vec<_>>().join(", ");
            self.splices.push((list.span.clone(), format!("[{items}]")));
            return is_flat.then_some(());
        }
        let lead = self.lead(old.first()?)?;
        let (mut at, mut kept) = (self.line_of(old.first()?).start, Vec::new());
        for (text, position) in new {
            // An item that moves up is written anew.
            match position.filter(|position| kept.last().is_none_or(|last| position > last)) {
                Some(position) => {
                    let own = old.get(position)?;
                    if own.text() != Some(text) {
                        self.splices.push((own.span.clone(), yaml_scalar(text)));
                    }
                    at = self.line_of(own).end;
                    kept.push(position);
                }
                None => self.insert(at, format!("{lead}{}\n", yaml_scalar(text))),
            }
        }
        for (position, _) in texts(Some(list)).filter(|(own, _)| kept.binary_search(own).is_err()) {
            let line = self.line_of(old.get(position)?);
            self.splices.push((line, String::new()));
        }
        Some(())
    }

    fn finish(mut self) -> Option<String> {
        self.splices.sort_by_key(|(span, _)| (span.start, span.end));
        let (mut edited, mut done) = (String::new(), 0);
        for (span, text) in &self.splices {
            edited += self.text.get(done..span.start)?;
            edited += text;
            done = span.end;
        }
        Some(edited + self.text.get(done..)?)
    }
}
