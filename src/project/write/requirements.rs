//! requirements.txt.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::text::printable;
use crate::project::model::{Format, Index, IndexRole, LineSpan, Role};
use crate::project::read::{is_blank, logical_lines, split_comment};
use crate::project::revision::Revision;

pub(super) fn file(revision: &Revision) -> String {
    let lines = if revision.project().format == Format::Requirements {
        edited(revision)
    } else {
        converted(revision)
    };
    lines.into_iter().map(|line| line + "\n").collect()
}

fn converted(revision: &Revision) -> Vec<String> {
    let lines = revision.pip_lines().into_iter().map(|(line, _)| line);
    let (requirements, left_out) = revision.conda_specs_for_pip();
    let left_out = (left_out.iter()).map(|spec| format!("# only for conda: {spec}"));
    let lines = lines.chain(requirements).chain(left_out);
    lines.map(|line| printable(&line)).collect()
}

/// The project's own lines, with only those changed that must be.
fn edited(revision: &Revision) -> Vec<String> {
    let edits = PipEdits::of(revision);
    let mut lines = Vec::new();
    edits.copy(0, &mut lines);
    // pip forgets the extra indexes that come before --index-url.
    let is_main = |line: &String| {
        ["-i", "--index"]
            .iter()
            .any(|flag| line.trim_start().starts_with(flag))
    };
    let first_line = lines.iter().position(|line| !is_blank(line));
    let after_main = lines.iter().rposition(is_main).map(|main| {
        let continued = lines.iter().skip(main);
        main + 1 + continued.take_while(|line| line.ends_with('\\')).count()
    });
    let at = after_main.or(first_line).unwrap_or(lines.len());
    let at = at.min(lines.len());
    lines.splice(at..at, revision.new_index_lines());
    let last_lines = edits.last_lines();
    if !last_lines.is_empty() {
        close(&mut lines);
    }
    lines.extend(last_lines);
    lines
}

/// A backslash at the end of a file would join its last line to the next.
fn close(lines: &mut [String]) {
    if let Some(last) = lines.last_mut().filter(|last| last.ends_with('\\')) {
        last.truncate(last.trim_end_matches(['\\', ' ']).len());
    }
}

/// What takes the place of some lines of a file.
enum Edit {
    Lines(Vec<String>),
    /// An included file that must change, and is therefore written out.
    Document(usize),
}

/// The changes to the lines that pip reads.
pub(super) struct PipEdits<'a> {
    revision: &'a Revision<'a>,
    /// By document and first line: the last line, and the edit.
    edits: BTreeMap<(usize, usize), (usize, Edit)>,
}

impl<'a> PipEdits<'a> {
    pub(super) fn of(revision: &'a Revision<'a>) -> Self {
        let edits = BTreeMap::new();
        let mut edits = Self { revision, edits };
        edits.revise();
        edits.write_out_includes();
        edits
    }

    pub(super) fn is_empty(&self) -> bool {
        self.edits.is_empty()
    }

    /// The lines that are added at the end.
    pub(super) fn last_lines(&self) -> Vec<String> {
        let revision = self.revision;
        let inlined = revision
            .lines()
            .filter(|(line, _)| line.role == Role::Constraint && revision.is_inlined(line));
        let inlined = inlined.filter_map(|(line, edit)| revision.pip_line(line, edit));
        inlined.chain(revision.new_requirements()).collect()
    }

    /// What replaces this line of the named file, without comments. None if it stays.
    pub(super) fn in_place_of(&self, line: usize) -> Option<Vec<String>> {
        Some(match &self.edits.get(&(0, line))?.1 {
            Edit::Lines(lines) => lines.clone(),
            Edit::Document(included) => {
                let mut lines = Vec::new();
                self.copy(*included, &mut lines);
                let lines = logical_lines(&lines.join("\n"), 0).into_iter();
                let lines = lines.map(|(_, line)| split_comment(&line).0.trim().to_owned());
                lines.filter(|line| !line.is_empty()).collect()
            }
        })
    }

    fn put(&mut self, place: LineSpan, edit: Edit) {
        let key = (place.document, place.line);
        self.edits.insert(key, (place.last_line, edit));
    }

    fn put_lines(&mut self, place: LineSpan, lines: impl IntoIterator<Item = String>) {
        let lines = lines.into_iter().map(|line| printable(&line));
        self.put(place, Edit::Lines(lines.collect()));
    }

    fn touches(&self, document: usize) -> bool {
        let mut own = self.edits.range((document, 0)..(document + 1, 0));
        own.next().is_some()
    }

    /// Writes these lines of index options again, with the options that remain.
    fn rewrite_options(&mut self, places: &BTreeSet<LineSpan>) {
        let (revision, project) = (self.revision, self.revision.project());
        for &place in places {
            let own = project.indexes.iter().filter(|index| index.place == place);
            let kept = own.filter(|index| revision.keeps(index));
            self.put_lines(place, kept.filter_map(|index| revision.index_line(index)));
        }
    }

    fn places_of(&self, is_meant: impl Fn(&Index) -> bool) -> BTreeSet<LineSpan> {
        let indexes = self.revision.project().indexes.iter();
        (indexes
            .filter(|index| is_meant(index))
            .map(|index| index.place))
        .collect()
    }

    fn revise(&mut self) {
        let (revision, project) = (self.revision, self.revision.project());
        let dropped = self.places_of(|index| !revision.keeps(index));
        self.rewrite_options(&dropped);
        if let Some(place) = project.no_index.filter(|_| !revision.keeps_torch()) {
            self.put_lines(place, []);
        }
        for (line, edit) in revision.lines() {
            if edit.is_edit() || revision.drops_hashes() || dropped.contains(&line.place) {
                self.put_lines(line.place, revision.pip_line(line, edit));
            }
        }
        let constraints = project.includes.iter().filter(|include| include.constrains);
        for include in constraints.filter(|_| revision.constraints_change) {
            self.put_lines(include.place, []);
        }
    }

    /// An included file stays a file of its own unless it changes. Once it is written out, its
    /// relative paths must lead from the named file's folder.
    fn write_out_includes(&mut self) {
        let (revision, project) = (self.revision, self.revision.project());
        let required = || project.includes.iter().filter(|own| !own.constrains);
        if required().any(|include| self.touches(include.document)) {
            for &place in &project.repeated_includes {
                self.put_lines(place, []);
            }
        }
        for include in required().rev() {
            if self.touches(include.document) {
                self.put(include.place, Edit::Document(include.document));
            }
        }
        let moves = |edits: &Self, place: LineSpan| {
            edits.touches(place.document) && project.folder(place.document) != project.folder(0)
        };
        for include in &project.includes {
            let place = include.place;
            if moves(self, place) && !self.edits.contains_key(&(place.document, place.line)) {
                self.put_lines(place, [revision.include_line(include)]);
            }
        }
        let is_local = |index: &Index| index.role == IndexRole::Links && index.folder.is_some();
        let links = self.places_of(|index| is_local(index) && moves(self, index.place));
        self.rewrite_options(&links);
    }

    fn copy(&self, document: usize, out: &mut Vec<String>) {
        let mut replaced_until = 0;
        for (line, number) in self.revision.project().text(document).lines().zip(1..) {
            match self.edits.get(&(document, number)) {
                Some((last_line, Edit::Lines(new))) => {
                    replaced_until = *last_line;
                    let (own, comment) = split_comment(line);
                    let indent = &own[..own.len() - own.trim_start().len()];
                    out.extend(new.iter().map(|new| format!("{indent}{new}{comment}")));
                }
                Some((last_line, Edit::Document(included))) => {
                    replaced_until = *last_line;
                    out.push(format!("# {}", line.trim_end_matches('\\').trim()));
                    self.copy(*included, out);
                    close(out);
                }
                None if number <= replaced_until => {}
                None if line.trim() == "--require-hashes" && self.revision.drops_hashes() => {}
                None => out.push(line.to_owned()),
            }
        }
    }
}
