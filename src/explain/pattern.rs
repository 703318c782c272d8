//! Regular expressions over bytes, and the cues that say where one is worth trying.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;

use aho_corasick::AhoCorasick;
use regex::bytes::{Match, Regex, RegexBuilder};
use serde::Deserialize;

use crate::base::text::{decode, printable};

/// A regular expression, compiled when a log first needs it.
#[derive(Deserialize)]
#[serde(transparent)]
pub(super) struct Pattern {
    text: Cow<'static, str>,
    #[serde(skip)]
    compiled: OnceLock<Option<Regex>>,
}

impl Pattern {
    pub(super) const fn new(text: &'static str) -> Self {
        Self::built(Cow::Borrowed(text))
    }

    pub(super) const fn built(text: Cow<'static, str>) -> Self {
        let compiled = OnceLock::new();
        Self { text, compiled }
    }

    /// The named groups of the first match. `name_2` is another place for `name`.
    pub(super) fn groups(&self, line: &[u8]) -> Option<BTreeMap<String, String>> {
        const LONGEST_VALUE: usize = 400;
        let regex = self.regex()?;
        let found = regex.captures(line)?;
        let value = |name: &str| {
            let bytes = found.name(name)?.as_bytes();
            let name = name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '_');
            (bytes.len() <= LONGEST_VALUE).then(|| (name.to_owned(), printable(&decode(bytes))))
        };
        Some(regex.capture_names().flatten().filter_map(value).collect())
    }

    pub(super) fn regex(&self) -> Option<&Regex> {
        self.compiled_between("", "")
    }

    pub(super) fn is_in(&self, line: &[u8]) -> bool {
        self.regex().is_some_and(|regex| regex.is_match(line))
    }

    pub(super) fn find<'t>(&self, text: &'t [u8]) -> Option<Match<'t>> {
        self.regex()?.find(text)
    }

    /// Folded text has no blanks, so this and [`Self::ends`] ignore those in the pattern.
    pub(super) fn starts(&self, folded: &[u8]) -> bool {
        let regex = self.compiled_between("(?x)^(?:", ")");
        regex.is_some_and(|regex| regex.is_match(folded))
    }

    pub(super) fn ends(&self, folded: &[u8]) -> bool {
        self.compiled_between("(?x)(?:", ")$")
            .is_some_and(|regex| regex.is_match(folded))
    }

    /// A pattern that does not compile matches nothing in a release, and fails the tests.
    fn compiled_between(&self, start: &str, end: &str) -> Option<&Regex> {
        let compile = || {
            let whole = format!("{start}{}{end}", self.text);
            let regex = RegexBuilder::new(&whole).unicode(false).build();
            debug_assert!(regex.is_ok(), "{regex:?}");
            regex.ok()
        };
        self.compiled.get_or_init(compile).as_ref()
    }
}

/// Words that each belong to one row of a table.
pub(super) struct Cues {
    finder: Option<AhoCorasick>,
    rows: Vec<usize>,
}

impl Cues {
    pub(super) fn new<T>(table: &[T], of_row: fn(&T) -> &[String], in_any_case: bool) -> Self {
        let numbered = |(index, row)| of_row(row).iter().map(move |cue| (cue, index));
        let (cues, rows): (Vec<_>, _) = table.iter().enumerate().flat_map(numbered).unzip();
        let mut builder = AhoCorasick::builder();
        let finder = builder.ascii_case_insensitive(in_any_case).build(cues).ok();
        Self { finder, rows }
    }

    /// The row and the place of each occurrence.
    pub(super) fn find(&self, text: &[u8]) -> impl Iterator<Item = (usize, Range<usize>)> {
        let finder = self.finder.iter();
        let found = finder.flat_map(move |finder| finder.find_overlapping_iter(text));
        found.map(|cue| (self.rows[cue.pattern()], cue.range()))
    }
}
