//! Reads a log once, in constant memory, and notes which signatures it shows.

use std::cmp::Reverse;
use std::io::Read;
use std::ops::Range;
use std::sync::LazyLock;

use super::catalog::{Catalog, Signature, Strength};
use super::excerpt::{Excerpt, FailingBlocks, Passage, Position};
use super::folded::Folded;
use super::input::{self, Input};
use super::line::{self, Voice};
use super::phrases::Phrases;
use super::places::Places;
use super::tidy::tidy;
use super::values::Values;
use super::{notebook, pasted};
use crate::base::error::Result;
use crate::machine::Machine;
use crate::report::Evidence;

/// Repeats are counted up to here, which bounds the work on a log that is nothing else. As many
/// near misses leave a signature to the reading of the excerpt.
pub(super) const MOST_REPEATS: u32 = 20_000;
/// Shorter phrases would slow the search of the whole log, and are looked for in its excerpt.
const SHORTEST_STREAMED: usize = 10;
/// How much folded text `before` and `after` see.
const CONTEXT: usize = 300;
const MOST_OFFSETS: usize = 256;
/// The text on either side of a block that is searched with it.
const MARGIN: usize = 2 * line::REACH;
/// Little is left of a block of progress bars. It waits for more, or the margins would be most of
/// the work.
const LEAST_BLOCK: usize = 8 * MARGIN;

/// The first place where a log shows a signature.
pub(super) struct Sighting {
    pub signature: &'static Signature,
    pub at: Position,
    pub quote: String,
    pub voice: Voice,
    /// On how many lines it appears.
    pub repeats: u32,
    last_line_end: u64,
    /// The offsets of its first repeats in the excerpt, and of the last.
    again: Vec<u64>,
    /// Further lines of the message.
    pub more: Vec<Evidence>,
    pub values: Values,
    /// The failure whose root it is, if it was found by shape and not by its words.
    pub failure: Option<usize>,
}

pub(super) struct Scan {
    /// In the order of the log.
    pub sightings: Vec<Sighting>,
    /// Tidied, and without the report that `pasted` was read from.
    pub passages: Vec<Passage>,
    pub pasted: Option<Result<Machine>>,
    pub is_notebook: bool,
    pub places: Places,
}

static LONG_PHRASES: LazyLock<Phrases<usize>> =
    LazyLock::new(|| phrases(|length| length >= SHORTEST_STREAMED));
static SHORT_PHRASES: LazyLock<Phrases<usize>> =
    LazyLock::new(|| phrases(|length| length < SHORTEST_STREAMED));

/// Skims the whole log, then reads its excerpt closely. Within the excerpt, that has the last word.
pub(super) fn scan(mut log: impl Read) -> Result<Scan> {
    let start = input::first_bytes(&mut log)?;
    let is_notebook = notebook::starts_one(&start);
    // A terminal says only once that its input has ended.
    let rest = if start.len() < input::BLOCK {
        0
    } else {
        u64::MAX
    };
    let log = start.as_slice().chain(log.take(rest));
    let ((skimmed, mut passages), places) = if is_notebook {
        let mut outputs = notebook::Outputs::new(log);
        (skim(&mut outputs)?, outputs.into_places())
    } else {
        (skim(log)?, Places::default())
    };
    let spans: Vec<Range<u64>> = passages.iter().map(Passage::span).collect();
    let mut search = Search::new();
    let mut pasted = None;
    for Passage { start, text } in &mut passages {
        *text = tidy(text);
        pasted = pasted.or_else(|| pasted::take(text));
        for phrases in [&LONG_PHRASES, &SHORT_PHRASES] {
            search.run(phrases, text, 0..text.len(), *start);
        }
    }
    let is_whole = spans.len() == 1;
    let merge = |(skimmed, close): (Option<Sighting>, Option<Sighting>)| {
        let repeats = skimmed
            .as_ref()
            .filter(|_| !is_whole)
            .map(|one| one.repeats);
        let is_kept = |one: &Sighting| spans.iter().any(|span| span.contains(&one.at.offset));
        let both = close.into_iter().chain(skimmed.filter(|one| !is_kept(one)));
        let mut first = both.min_by_key(|one| (Reverse(one.voice), one.at))?;
        first.repeats = first.repeats.max(repeats.unwrap_or_default());
        Some(first)
    };
    let pairs = skimmed.into_iter().zip(search.sightings);
    let mut sightings: Vec<Sighting> = pairs.filter_map(merge).collect();
    sightings.sort_by_key(|sighting| sighting.at);
    Ok(Scan {
        sightings,
        passages,
        pasted,
        is_notebook,
        places,
    })
}

fn skim(log: impl Read) -> Result<(Vec<Option<Sighting>>, Vec<Passage>)> {
    let mut input = Input::new(log);
    let mut search = Search::new();
    let mut phrases = LONG_PHRASES.clone();
    let mut excerpt = Excerpt::default();
    let mut failing = FailingBlocks::default();
    let mut text = Vec::new();
    // The text before `searched` is the margin left over from the last block.
    let (mut searched, mut position) = (0, Position::START);
    loop {
        let more = input.read_into(&mut text)?;
        let (margin, least) = if more { (MARGIN, LEAST_BLOCK) } else { (0, 0) };
        let end = text.len().saturating_sub(margin);
        if end > searched + least {
            let news = search.run(&phrases, &text, searched..end, position);
            search.retire_from(&mut phrases);
            let block = &text[searched..end];
            excerpt.add(position, block, news || failing.stands_out(position, block));
            position = position.after(block);
            searched = end.min(MARGIN);
            text.drain(..end - searched);
        }
        if !more {
            return Ok((search.sightings, excerpt.finish()));
        }
    }
}

/// The folded phrases of a wanted length, each with the index of its signature.
fn phrases(wanted: fn(usize) -> bool) -> Phrases<usize> {
    let mut all = Vec::new();
    let catalog = Catalog::get();
    for (index, signature) in catalog.signatures.iter().enumerate() {
        for phrase in catalog.phrases_of(signature) {
            all.push((Folded::of(phrase.as_bytes()).bytes, index));
            if !phrase.is_ascii() {
                all.push((Folded::of(&encoding_rs::GBK.encode(&phrase).0).bytes, index));
            }
        }
    }
    all.retain(|(phrase, _)| wanted(phrase.len()));
    Phrases::new(all)
}

struct Search {
    /// One place for each of the catalog's signatures.
    sightings: Vec<Option<Sighting>>,
    /// How often each was tried in vain.
    near_misses: Vec<u32>,
    retired: usize,
    folded: Folded,
}

impl Search {
    fn new() -> Self {
        let signatures = &Catalog::get().signatures;
        Self {
            sightings: signatures.iter().map(|_| None).collect(),
            near_misses: vec![0; signatures.len()],
            retired: 0,
            folded: Folded::default(),
        }
    }

    /// Stops looking for the signatures that more of the log would only slow down.
    fn retire_from(&mut self, phrases: &mut Phrases<usize>) {
        let is_done = |index: usize| {
            let sighting = self.sightings[index].as_ref();
            sighting.is_some_and(Sighting::is_complete) || self.near_misses[index] >= MOST_REPEATS
        };
        let done = (0..self.sightings.len())
            .filter(|&index| is_done(index))
            .count();
        if done > self.retired {
            phrases.retain(|index| !is_done(index));
            self.retired = done;
        }
    }

    /// Searches the `block` of `text` that starts at `start`. Says whether it showed anything new.
    fn run(
        &mut self,
        phrases: &Phrases<usize>,
        text: &[u8],
        block: Range<usize>,
        start: Position,
    ) -> bool {
        let signatures = &Catalog::get().signatures;
        self.folded.refill(text);
        let folded = &self.folded;
        let starts = folded.length_of(text, block.start)..folded.length_of(text, block.end);
        let offset_of = |index: usize| start.offset + index.saturating_sub(block.start) as u64;
        let mut news = false;
        phrases.find(&folded.bytes, starts, |index, hit| {
            let (signature, slot) = (&signatures[index], &mut self.sightings[index]);
            if slot.as_ref().is_some_and(Sighting::is_complete) {
                return;
            }
            let Some((found, line, voice)) = examine(signature, text, folded, &hit) else {
                self.near_misses[index] += 1;
                return;
            };
            let offset = offset_of(found.start);
            match slot {
                Some(seen) if seen.voice > voice => self.near_misses[index] += 1,
                Some(seen) if seen.voice == voice && seen.at.offset <= offset => {
                    seen.repeats += u32::from(offset >= seen.last_line_end);
                    seen.again.truncate(MOST_OFFSETS);
                    seen.again.push(offset);
                    seen.last_line_end = seen.last_line_end.max(offset_of(line.end));
                }
                _ => {
                    news = true;
                    let at = start.after(text.get(block.start..found.start).unwrap_or_default());
                    let whole = &text[line.clone()];
                    let groups = signature.line.as_ref().and_then(|one| one.groups(whole));
                    *slot = Some(Sighting {
                        last_line_end: offset_of(line.end),
                        values: Values::new(
                            groups.unwrap_or_default(),
                            &String::from_utf8_lossy(whole),
                        ),
                        ..Sighting::new(signature, at, line::quote(text, &found), voice)
                    });
                }
            }
        });
        news
    }
}

impl Sighting {
    pub(super) fn new(
        signature: &'static Signature,
        at: Position,
        quote: String,
        voice: Voice,
    ) -> Self {
        Self {
            signature,
            at,
            quote,
            voice,
            repeats: 1,
            last_line_end: at.offset,
            again: Vec::new(),
            more: Vec::new(),
            values: Values::default(),
            failure: None,
        }
    }

    pub(super) fn first_line(&self) -> Evidence {
        Evidence::new(Some(self.at.line), self.quote.clone())
    }

    pub(super) fn is_within(&self, span: &Range<u64>) -> bool {
        span.contains(&self.at.offset) || self.again.iter().any(|at| span.contains(at))
    }

    fn is_complete(&self) -> bool {
        self.signature.strength == Strength::Circumstance || self.repeats >= MOST_REPEATS
    }
}

/// Where in `text` a phrase and its line are, and in what voice, if it does show the signature.
fn examine(
    signature: &Signature,
    text: &[u8],
    folded: &Folded,
    hit: &Range<usize>,
) -> Option<(Range<usize>, Range<usize>, Voice)> {
    let found = fits_context(signature, &folded.bytes, hit).then(|| folded.source(text, hit))?;
    let line = line::around(text, &found);
    if splits_number(text, found.end) || !fits_line(signature, &text[line.clone()]) {
        return None;
    }
    let voice = line::voice(&text[line.start..found.start]);
    (voice != Voice::Listed).then_some((found, line, voice))
}

fn fits_context(signature: &Signature, folded: &[u8], hit: &Range<usize>) -> bool {
    let before = &folded[hit.start.saturating_sub(CONTEXT)..hit.start];
    let after = &folded[hit.end..folded.len().min(hit.end + CONTEXT)];
    signature.before.iter().all(|pattern| pattern.ends(before))
        && signature.after.iter().all(|pattern| pattern.starts(after))
        && !(signature.not_before.iter()).any(|pattern| pattern.ends(before))
}

/// Error 126 is not error 1260.
fn splits_number(text: &[u8], end: usize) -> bool {
    let pair = text.get(end.saturating_sub(1)..=end);
    pair.is_some_and(|pair| pair.iter().all(u8::is_ascii_digit))
}

fn fits_line(signature: &Signature, line: &[u8]) -> bool {
    signature.line.iter().all(|pattern| pattern.is_in(line))
        && !signature.unless.iter().any(|pattern| pattern.is_in(line))
}
