//! Runs the catalog's readers over a log, and holds the facts that they find, still as text.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::LazyLock;

use serde::Deserialize;
use serde::de::value::{Error as NameError, StrDeserializer};

use super::catalog::{Catalog, Field, Reader};
use super::excerpt::Passage;
use super::line;
use super::pattern::Cues;
use crate::base::text::{decode, printable};

const MOST_PER_READER: usize = 32;
const MOST_WORDS: usize = 50;

/// What one reader found on one line.
pub(super) struct Statement {
    pub line: u64,
    pub quote: String,
    pub fields: BTreeMap<Field, String>,
}

impl Statement {
    pub(super) fn get(&self, field: Field) -> Option<&str> {
        self.fields.get(&field).map(String::as_str)
    }

    pub(super) fn source(&self) -> String {
        format!("line {} of the log", self.line)
    }
}

/// The most trusted reader's first, and each reader's in the order of the log.
pub(super) struct Statements(Vec<Statement>);

impl Statements {
    pub(super) fn read(passages: &[Passage]) -> Self {
        static CUES: LazyLock<Cues> =
            LazyLock::new(|| Cues::new(&Catalog::get().readers, |reader| &reader.cues, true));
        let readers = &Catalog::get().readers;
        let mut found: Vec<Vec<Statement>> = readers.iter().map(|_| Vec::new()).collect();
        for Passage { start, text } in passages {
            let mut read_up_to = vec![0; readers.len()];
            let (mut counted, mut position) = (0, *start);
            for (index, cue) in CUES.find(text) {
                if cue.end <= read_up_to[index] {
                    continue;
                }
                let line = line::around(text, &cue);
                read_up_to[index] = line.end;
                let Some((fields, at)) = apply(&readers[index], text, line) else {
                    continue;
                };
                position = position.after(&text[counted..cue.end]);
                counted = cue.end;
                let statements = &mut found[index];
                statements.retain(|earlier| {
                    earlier.fields != fields || !fields.contains_key(&Field::Exception)
                });
                if statements.iter().all(|earlier| earlier.fields != fields) {
                    // The latest is always kept: a log's last exception matters most.
                    statements.truncate(MOST_PER_READER - 1);
                    statements.push(Statement {
                        line: position.after(&text[counted..at.max(counted)]).line,
                        quote: line::quote(text, &(at..at)),
                        fields,
                    });
                }
            }
        }
        Self(found.into_iter().flatten().collect())
    }

    /// The most trusted value.
    pub(super) fn get(&self, field: Field) -> Option<&str> {
        self.0.iter().find_map(|statement| statement.get(field))
    }

    pub(super) fn with(&self, field: Field) -> impl DoubleEndedIterator<Item = (&str, &Statement)> {
        let all = self.0.iter();
        all.filter_map(move |statement| Some((statement.get(field)?, statement)))
    }

    /// The most trusted value that `parse` accepts.
    pub(super) fn first<T>(
        &self,
        field: Field,
        parse: impl Fn(&str) -> Option<T>,
    ) -> Option<(T, &Statement)> {
        self.with(field)
            .find_map(|(text, statement)| Some((parse(text)?, statement)))
    }
}

/// The facts that a reader finds on a line, and where in `text` the last of them starts.
pub(super) fn apply(
    reader: &Reader,
    text: &[u8],
    mut lines: Range<usize>,
) -> Option<(BTreeMap<Field, String>, usize)> {
    let first_line = lines.len();
    for _ in 1..reader.lines.unwrap_or(1) {
        let blanks = text[lines.end..].iter().take(line::REACH);
        let next = lines.end + blanks.take_while(|byte| byte.is_ascii_whitespace()).count();
        lines.end = line::around(text, &(next..next)).end;
    }
    let (start, lines) = (lines.start, &text[lines]);
    let regex = reader.pattern.regex()?;
    let groups = regex.captures(lines)?;
    if groups.get(0)?.start() > first_line
        || reader.unless.iter().any(|pattern| pattern.is_in(lines))
    {
        return None;
    }
    let (mut fields, mut at) = (reader.implies.clone(), start);
    for name in regex.capture_names().flatten() {
        let field = Field::deserialize(StrDeserializer::<NameError>::new(name)).ok()?;
        if let Some(group) = groups.name(name) {
            at = start + group.start();
            let text = decode(group.as_bytes());
            let words: Vec<&str> = text.split_whitespace().take(MOST_WORDS).collect();
            fields.insert(field, printable(&words.join(" ")));
        }
    }
    Some((fields, at))
}
