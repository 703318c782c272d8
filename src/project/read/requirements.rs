//! pip's requirements format, which is also that of an environment.yml's `pip:` section.

use std::path::{Component, Path, PathBuf};

use super::{Load, split_before, split_comment};
use crate::base::error::{Error, Result};
use crate::base::text::nearest;
use crate::base::url::excerpt;
use crate::project::model::IndexRole::{Extra, Links, Main};
use crate::project::model::{
    Dependency, Document, Include, Index, IndexRole, LineSpan, Project, Role,
};
use crate::project::url::Holds;

const DEEPEST_INCLUDE: usize = 16;
const MOST_FILES: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Meaning {
    Index(IndexRole),
    NoIndex,
    Include,
    Constrain,
    Editable,
    Hash,
    /// Has no bearing on torch, but the project's other packages may need it.
    Passed,
    Dropped,
}

/// The long name, the short one, whether it takes a value, and what it means.
const OPTIONS: [(&str, Option<char>, bool, Meaning); 21] = [
    ("--index-url", Some('i'), true, Meaning::Index(Main)),
    ("--extra-index-url", None, true, Meaning::Index(Extra)),
    ("--find-links", Some('f'), true, Meaning::Index(Links)),
    ("--no-index", None, false, Meaning::NoIndex),
    ("--requirement", Some('r'), true, Meaning::Include),
    ("--constraint", Some('c'), true, Meaning::Constrain),
    ("--editable", Some('e'), true, Meaning::Editable),
    ("--hash", None, true, Meaning::Hash),
    ("--require-hashes", None, false, Meaning::Hash),
    ("--trusted-host", None, true, Meaning::Passed),
    ("--no-binary", None, true, Meaning::Passed),
    ("--only-binary", None, true, Meaning::Passed),
    ("--pre", None, false, Meaning::Passed),
    ("--prefer-binary", None, false, Meaning::Dropped),
    ("--all-releases", None, true, Meaning::Dropped),
    ("--only-final", None, true, Meaning::Dropped),
    ("--use-feature", None, true, Meaning::Dropped),
    ("--config-settings", Some('C'), true, Meaning::Dropped),
    ("--global-option", None, true, Meaning::Dropped),
    ("--install-option", None, true, Meaning::Dropped),
    ("--always-unzip", Some('Z'), false, Meaning::Dropped),
];

pub(super) struct Reader<'a> {
    project: &'a mut Project,
    load: Load<'a>,
    /// The includes that are being read, outermost first.
    open: Vec<usize>,
    role: Role,
}

impl<'a> Reader<'a> {
    pub(super) fn new(project: &'a mut Project, load: Load<'a>) -> Self {
        Self {
            project,
            load,
            open: vec![0],
            role: Role::Required,
        }
    }

    pub(super) fn document(&mut self, document: usize) -> Result<()> {
        for (place, line) in logical_lines(self.project.text(document), document) {
            self.line(&line, place)?;
        }
        Ok(())
    }

    /// A requirements file that a file of another format names.
    pub(super) fn file(&mut self, name: &str, role: Role, place: LineSpan) -> Result<()> {
        self.role = role;
        self.include(name, false, place)
    }

    /// With the `${VARIABLES}` that are set filled in, as pip and uv do.
    fn expanded(&self, text: &str) -> String {
        let mut pieces = text.split("${");
        let first = pieces.next().unwrap_or_default().to_owned();
        pieces.fold(first, |done, piece| {
            let value = (piece.split_once('}'))
                .and_then(|(name, rest)| Some(self.load.variable(name)? + rest));
            done + &value.unwrap_or_else(|| format!("${{{piece}"))
        })
    }

    /// The same for a requirement or a file's name. A URL stays as it is written.
    fn expanded_unless_url(&self, text: &str) -> String {
        let expanded = Some(self.expanded(text)).filter(|own| !own.contains("://"));
        expanded.unwrap_or_else(|| text.to_owned())
    }

    /// The URL stays as it is written, since a variable may hold a password.
    fn index(&self, url: &str, role: IndexRole, place: LineSpan) -> Index {
        let expanded = self.expanded(url);
        let address = expanded.rsplit('@').next().unwrap_or_default();
        let folder = self.project.folder(place.document).join(url);
        Index {
            holds: match address.contains("${") {
                true => Holds::Undefined,
                false => Holds::of(&expanded),
            },
            folder: (role == Links && !url.contains(':') && self.load.exists(&folder))
                .then_some(folder),
            ..Index::new(url, role, place)
        }
    }

    pub(super) fn line(&mut self, line: &str, place: LineSpan) -> Result<()> {
        // The options start at the first word that starts with a dash.
        let (requirement, options) = split_before(split_comment(line).0.trim(), '-');
        let options = self.project.at(place, parse_options(options))?;
        if !requirement.is_empty() {
            self.add(requirement, false, place)?;
        }
        for (name, meaning, value) in options {
            match meaning {
                Meaning::Hash => self.project.has_hashes = true,
                Meaning::Index(role) => {
                    let role = Some(role).filter(|_| requirement.is_empty());
                    let index = self.index(&value, role.unwrap_or(IndexRole::Ignored), place);
                    self.project.indexes.push(index);
                }
                _ if !requirement.is_empty() => {}
                Meaning::NoIndex => self.project.no_index = Some(place),
                Meaning::Include => self.include(&value, false, place)?,
                Meaning::Constrain => self.include(&value, true, place)?,
                Meaning::Editable => self.add(&value, true, place)?,
                Meaning::Passed if value.is_empty() => {
                    self.project.pip_options.push(name.to_owned())
                }
                Meaning::Passed => self.project.pip_options.push(format!("{name}={value}")),
                Meaning::Dropped => {}
            }
        }
        self.project.check_limits(place)
    }

    fn add(&mut self, text: &str, editable: bool, place: LineSpan) -> Result<()> {
        let text = self.expanded_unless_url(text);
        let requirement = self.project.at(place, text.parse())?;
        let line = Dependency::new(requirement, self.role.clone(), place);
        self.project.add(Dependency { editable, ..line })
    }

    fn include(&mut self, name: &str, constrains: bool, place: LineSpan) -> Result<()> {
        let name = &self.expanded_unless_url(name);
        let name = name
            .strip_prefix("file://")
            .or(name.strip_prefix("file:"))
            .unwrap_or(name);
        if name.contains("://") || name.contains("${") {
            self.project.unread.push(place);
            let option = if constrains {
                "--constraint"
            } else {
                "--requirement"
            };
            self.project.pip_options.push(format!("{option}={name}"));
            return Ok(());
        }
        let path = (self.project.folder(place.document)).join(name.replace('\\', "/"));
        let opened = self.open_once(&path, constrains);
        let Some(document) = self.project.at(place, opened)? else {
            self.project.repeated_includes.push(place);
            return Ok(());
        };
        self.project.includes.push(Include {
            place,
            document,
            constrains,
        });
        let outer_role = self.role.clone();
        if constrains {
            self.role = Role::Constraint;
        }
        self.open.push(document);
        self.document(document)?;
        self.open.pop();
        self.role = outer_role;
        Ok(())
    }

    /// The number of the new document. None for one that was read before, in the same role.
    fn open_once(&mut self, path: &Path, constrains: bool) -> Result<Option<usize>> {
        let (documents, includes) = (&mut self.project.documents, &self.project.includes);
        let refusal = |why: String| Err(Error::new(why));
        let identity = without_dots(path);
        let is_it = |number: usize| {
            documents
                .get(number)
                .is_some_and(|found| without_dots(&found.path) == identity)
        };
        if self.open.iter().any(|&number| is_it(number)) {
            return refusal(format!("{} ends up including itself", path.display()));
        }
        // Each extra of a setup.py has its own lines.
        if !matches!(self.role, Role::Optional(_))
            && includes
                .iter()
                .any(|include| include.constrains == constrains && is_it(include.document))
        {
            return Ok(None);
        }
        if self.open.len() > DEEPEST_INCLUDE {
            return refusal(format!(
                "includes are nested more than {DEEPEST_INCLUDE} deep"
            ));
        }
        if documents.len() >= MOST_FILES {
            return refusal(format!("more than {MOST_FILES} files are included"));
        }
        documents.push(Document::load(path, self.load)?);
        Ok(Some(documents.len() - 1))
    }
}

fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => drop(plain.pop()),
            _ => plain.push(part),
        }
    }
    plain
}

/// The lines, with those that end in a backslash joined to the next.
pub(in crate::project) fn logical_lines(text: &str, document: usize) -> Vec<(LineSpan, String)> {
    let mut lines: Vec<(LineSpan, String)> = Vec::new();
    let mut continues = false;
    for (line, number) in text.lines().zip(1..) {
        let is_comment = line.trim_start().starts_with('#');
        let head = line.trim_end().strip_suffix('\\').filter(|_| !is_comment);
        let piece = if is_comment { "" } else { head.unwrap_or(line) };
        match lines.last_mut() {
            Some((place, joined)) if continues => {
                place.last_line = number;
                joined.push_str(piece);
            }
            _ => lines.push((LineSpan::new(document, number), piece.to_owned())),
        }
        continues = head.is_some();
    }
    lines
}

fn parse_options(text: &str) -> Result<Vec<(&'static str, Meaning, String)>> {
    let mut found: Vec<(_, _, String)> = Vec::new();
    let mut words = words(text).into_iter();
    while let Some(word) = words.next() {
        if !word.starts_with('-') && !found.is_empty() {
            // pip passes over stray words, such as the marker in `-e . ; os_name == "nt"`.
            continue;
        }
        let (flag, attached) = match word.split_once('=') {
            Some((flag, value)) if word.starts_with("--") => (flag, value),
            _ if word.starts_with("--") => (word.as_str(), ""),
            _ => word.split_at_checked(2).unwrap_or((&word, "")),
        };
        let (name, _, takes_value, meaning) = option_named(flag)?;
        let value = match attached {
            "" if takes_value => words
                .next()
                .ok_or_else(|| Error::new(format!("{name} needs a value")))?,
            _ => attached.to_owned(),
        };
        found.push((name, meaning, value));
    }
    Ok(found)
}

/// pip takes any abbreviation that fits only one option.
fn option_named(flag: &str) -> Result<(&'static str, Option<char>, bool, Meaning)> {
    let lower = flag.to_ascii_lowercase();
    let exact = OPTIONS.iter().find(|(long, short, ..)| {
        *long == lower || short.is_some_and(|short| flag == format!("-{short}"))
    });
    let longer: Vec<_> = OPTIONS
        .iter()
        .filter(|(long, ..)| long.starts_with(&lower))
        .collect();
    if let (Some(option), _) | (None, &[option]) = (exact, longer.as_slice()) {
        return Ok(*option);
    }
    let shown = excerpt(flag);
    let error = Error::new(format!("`{shown}` is not an option of a requirements file"));
    match nearest(flag, OPTIONS.map(|(long, ..)| long), 1).first() {
        Some(near) if strsim::levenshtein(near, &lower) <= 3 => {
            Err(error.with_hint(format!("did you mean {near}?")))
        }
        _ => Err(error),
    }
}

/// Splits at blanks outside quotes. A backslash is part of a Windows path, and no escape.
fn words(text: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut quote = None;
    for c in text.chars() {
        match (quote, c) {
            (None, '"' | '\'') => quote = Some(c),
            (Some(open), _) if c == open => quote = None,
            (None, _) if c.is_whitespace() => words.push(String::new()),
            _ => words.last_mut().into_iter().for_each(|word| word.push(c)),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}
