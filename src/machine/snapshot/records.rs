//! Splits a file into snapshots, so that a broken one loses no other.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::labelled::{Senders, split_label};

use super::{HOW_TO_MAKE_ONE, Snapshot, check_schema, not_a_snapshot};
use crate::base::error::{Error, Result};
use crate::machine::Machine;

const LONGEST_QUOTE: usize = 60;
/// Each fault takes as much memory as a machine, and a text with so many is something else.
const MOST_FAULTS: usize = 20_000;

/// Every snapshot in a file's text, with the line on which it starts. A text without any gives
/// one error.
pub(crate) fn read_all(text: &str) -> Vec<(usize, Result<Machine>)> {
    let mut reader = Reader::default();
    let mut rest = text.trim_start_matches('\u{feff}');
    let mut line = 1;
    let mut senders = Senders::default();

    while !rest.is_empty() && reader.faults < MOST_FAULTS {
        let first = rest.split_inclusive('\n').next().unwrap_or(rest);
        let mut length = first.len();
        if !senders.take(first, line) {
            length = block_length(rest);
            reader.read_once(&rest[..length], line);
        }
        line += line_breaks(&rest[..length]);
        rest = &rest[length..];
    }
    for message in senders.messages() {
        reader.read_block(&message.text, message.label, message.line);
    }
    let mut found = reader.found;
    if reader.faults >= MOST_FAULTS {
        let why = format!("{MOST_FAULTS} of its lines are something else");
        return vec![(1, Err(not_a_snapshot(&why)))];
    }
    found.sort_by_key(|(line, _)| *line);
    if found.is_empty() {
        found.push((1, Err(not_a_snapshot("it is empty"))));
    }
    found
}

/// A line, and those after it that go on with the same object. Damage stays within a block.
fn block_length(text: &str) -> usize {
    let mut lines = text.split_inclusive('\n');
    let first = lines.next().unwrap_or_default();
    let indent = |line: &str| line.len() - line.trim_start().len();
    let goes_on = |line: &&str| {
        line.trim().is_empty()
            || line.trim_start().starts_with(['"', '}', ']'])
            || (indent(line) > indent(first) && split_label(line).is_none())
    };
    if first.contains('{') {
        first.len() + lines.take_while(goes_on).map(str::len).sum::<usize>()
    } else {
        first.len()
    }
}

#[derive(Default)]
struct Reader<'a> {
    found: Vec<(usize, Result<Machine>)>,
    faults: usize,
    /// For the text of each machine, its place in `found`.
    seen: HashMap<&'a str, usize>,
}

impl<'a> Reader<'a> {
    /// A cluster's nodes mostly differ only in their labels, so each kind of snapshot is parsed once.
    fn read_once(&mut self, block: &'a str, line: usize) {
        let Some((label, body)) = label_and_body(block) else {
            return self.read_block(block, "", line);
        };
        if let Some((_, Ok(earlier))) = self.seen.get(body).map(|&place| &self.found[place]) {
            let machine = Machine {
                label,
                ..earlier.clone()
            };
            return self.found.push((line, Ok(machine)));
        }
        let place = self.found.len();
        self.read_block(block, "", line);
        if matches!(&self.found[place..], [(_, Ok(machine))] if machine.label == label) {
            self.seen.insert(body, place);
        }
    }

    fn read_block(&mut self, mut rest: &str, label: &str, mut line: usize) {
        while self.faults < MOST_FAULTS {
            // An array's own punctuation is passed over, which leaves its elements.
            let record = rest.trim_start_matches(|c: char| c.is_whitespace() || "[],".contains(c));
            if record.is_empty() {
                return;
            }
            line += line_breaks(&rest[..rest.len() - record.len()]);
            let (mut read, length) = read_record(record);
            if let Ok(machine) = &mut read
                && !label.is_empty()
            {
                machine.label.get_or_insert_with(|| label.to_owned());
            }
            self.faults += usize::from(read.is_err());
            self.found.push((line, read));
            let (used, after) = record.split_at_checked(length).unwrap_or((record, ""));
            line += line_breaks(used);
            rest = after;
        }
    }
}

/// Of a snapshot as `envcheck probe` writes it.
fn label_and_body(block: &str) -> Option<(Option<String>, &str)> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Head {
        schema: Option<u64>,
        #[serde(rename = "envcheck")]
        _release: Option<String>,
        label: Option<String>,
    }
    // No JSON string can hold this.
    let (head, body) = block.split_once(",\"host\":")?;
    let head: Head = serde_json::from_str(&format!("{head}}}")).ok()?;
    check_schema(head.schema).ok()?;
    Some((head.label, body))
}

/// The snapshot at the start of `text`, and how many bytes to pass over.
fn read_record(text: &str) -> (Result<Machine>, usize) {
    #[derive(Deserialize)]
    struct Header {
        schema: Option<u64>,
    }

    if !text.starts_with('{') {
        let quote: String = text
            .lines()
            .take(1)
            .flat_map(str::chars)
            .take(LONGEST_QUOTE)
            .collect();
        return (Err(not_a_snapshot(&format!("`{quote}`"))), text.len());
    }
    let fault = match first_value::<Snapshot>(text) {
        Ok((snapshot, length)) => return (snapshot.into_machine(), length),
        Err(fault) => fault,
    };
    let length = first_value::<IgnoredAny>(text).map_or(text.len(), |(_, length)| length);
    // Another schema, or another program's JSON, explains any other fault.
    let header = first_value::<Header>(text).ok();
    let foreign = header.and_then(|(header, _)| check_schema(header.schema).err());
    (Err(foreign.unwrap_or_else(|| damaged(&fault))), length)
}

fn first_value<T: DeserializeOwned>(text: &str) -> serde_json::Result<(T, usize)> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    let nothing = || Err(serde::de::Error::custom("no value"));
    let value = values.next().unwrap_or_else(nothing)?;
    Ok((value, values.byte_offset()))
}

fn damaged(fault: &serde_json::Error) -> Error {
    let message = if fault.is_eof() {
        "the snapshot is cut short".to_owned()
    } else {
        // serde_json's position is within the record, and would pass for one in the file.
        let fault = fault.to_string();
        let what = fault
            .rsplit_once(" at line ")
            .map_or(&*fault, |(what, _)| what);
        let what: String = what.chars().take(LONGEST_QUOTE * 3).collect();
        format!("the snapshot is damaged: {what}")
    };
    Error::new(message).with_hint(HOW_TO_MAKE_ONE)
}

fn line_breaks(text: &str) -> usize {
    memchr::memchr_iter(b'\n', text.as_bytes()).count()
}
