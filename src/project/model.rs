//! What a project's files say, whatever their format.

use std::collections::{BTreeMap, HashSet, VecDeque};
use std::fmt;
use std::path::{Path, PathBuf};

use super::conda_spec::CondaSpec;
use super::family::{is_family, meant_by};
use super::url::Holds;
use crate::base::error::{Error, Result};
use crate::base::marker::Marker;
use crate::base::requirement::Requirement;
use crate::base::url::excerpt;
use crate::base::version::{AnyOf, PackageVersion};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Format {
    #[default]
    Requirements,
    Environment,
    /// What `conda list --export` or `--explicit` writes, often saved as requirements.txt.
    CondaList,
    Pyproject,
    /// setup.py and setup.cfg.
    Setup,
}

/// The program whose rules decide which wheel is taken.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Tool {
    Pip,
    Uv,
    Poetry,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Project {
    pub format: Format,
    /// The file that was named, then those that it includes, and its lock file.
    pub documents: Vec<Document>,
    pub includes: Vec<Include>,
    /// The lines that name a file which an earlier line has included.
    pub repeated_includes: Vec<LineSpan>,
    pub dependencies: Vec<Dependency>,
    /// The extras and dependency groups, each with those that it includes.
    pub groups: BTreeMap<String, Vec<String>>,
    /// Those of them that are no extras.
    pub dependency_groups: Vec<String>,
    /// It is a package whose setup.py imports torch.
    pub needs_torch_to_build: bool,
    pub indexes: Vec<Index>,
    /// `--no-index`: only `--find-links` is searched.
    pub no_index: Option<LineSpan>,
    /// Options that every pip command for this project needs, such as `--trusted-host`.
    pub pip_options: Vec<String>,
    pub has_hashes: bool,
    pub conda: Conda,
    pub python: Option<AnyOf>,
    /// The tool that a pyproject.toml has settings for.
    pub tool: Option<Tool>,
    /// uv's `index-strategy` makes it compare all indexes, as pip does.
    pub merges_indexes: bool,
    /// The indexes that the user's settings give each tool.
    pub set_indexes: Vec<(Tool, Index)>,
    /// Where the user's settings make `uv pip` take torch from.
    pub torch_backend: Option<Index>,
    pub locked: Vec<Locked>,
    /// The Dockerfile that installs all this.
    pub image: Option<Box<super::dockerfile::Image>>,
    /// What could not be taken into account.
    pub caveats: Vec<String>,
    /// The lines that add requirements which cannot be read: a remote file, or code.
    pub unread: Vec<LineSpan>,
}

#[derive(Debug, Clone)]
pub(crate) struct Document {
    pub path: PathBuf,
    pub text: String,
}

/// Some lines of one of [`Project::documents`], counted from 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LineSpan {
    pub document: usize,
    pub line: usize,
    pub last_line: usize,
}

#[derive(Debug, Clone)]
pub(crate) struct Include {
    pub place: LineSpan,
    pub document: usize,
    pub constrains: bool,
}

/// A package that pip, uv or Poetry installs.
#[derive(Debug, Clone)]
pub(crate) struct Dependency {
    pub requirement: Requirement,
    pub role: Role,
    pub place: LineSpan,
    pub editable: bool,
    /// The way to it from the root of a pyproject.toml.
    pub slot: Vec<Key>,
    /// Where a pyproject.toml says that it comes from. The first that applies counts.
    pub pins: Vec<SourcePin>,
    /// It outranks what any package requires: uv's `override-dependencies`.
    pub overrides: bool,
    pub origin: Origin,
    /// Where it is a folder.
    pub local: Option<LocalPackage>,
    /// It is a requirement of such a folder's package.
    pub is_of_package: bool,
}

#[derive(Debug, Clone)]
pub(crate) struct LocalPackage {
    /// Its requirements are among the project's.
    pub is_read: bool,
    /// Its setup.py imports torch.
    pub needs_torch: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Origin {
    Written,
    /// It has another range than this, which the file has.
    Moved(String),
    /// The file has it, and it cannot be installed.
    Removed,
    /// A lock file or a resolver shows that the package on its line brings it.
    Learned,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Role {
    Required,
    /// Limits the version, if something else requires the package.
    Constraint,
    /// Installed only with this extra or dependency group.
    Optional(String),
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Key {
    Name(String),
    Position(usize),
}

#[derive(Debug, Clone)]
pub(crate) struct SourcePin {
    pub to: PinTarget,
    pub marker: Option<Marker>,
    /// The extra or dependency group that it is limited to.
    pub group: Option<String>,
    pub slot: Vec<Key>,
    pub place: LineSpan,
}

#[derive(Debug, Clone)]
pub(crate) enum PinTarget {
    /// One of [`Project::indexes`], by its name.
    Index(String),
    /// A file, a folder or a repository, as pip would be given it.
    Url(String),
    /// Another package of the same uv workspace.
    Workspace,
}

#[derive(Debug, Clone)]
pub(crate) struct Index {
    /// As written, so possibly with credentials.
    pub url: String,
    pub holds: Holds,
    pub name: Option<String>,
    pub role: IndexRole,
    /// For `--find-links` to a folder beside its file, the way there from the current folder.
    pub folder: Option<PathBuf>,
    pub place: LineSpan,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum IndexRole {
    /// Takes PyPI's place.
    Main,
    Extra,
    /// `--find-links`.
    Links,
    /// Only for the packages that name it.
    Explicit,
    /// Poetry looks here when no other source has a version that fits.
    Supplemental,
    /// On a requirement's own line, where pip takes no notice of it.
    Ignored,
}

/// The settings for indexes that pip and uv have in common, in the order in which uv asks them.
pub(super) const INDEX_OPTIONS: [(&str, IndexRole); 3] = [
    ("extra-index-url", IndexRole::Extra),
    ("index-url", IndexRole::Main),
    ("find-links", IndexRole::Links),
];

#[derive(Debug, Clone, Default)]
pub(crate) struct Conda {
    pub name: Option<String>,
    pub channels: Vec<(String, LineSpan)>,
    /// Those of the user's settings, which come after the file's.
    pub set_channels: Vec<String>,
    pub specs: Vec<CondaSpec>,
    pub variables: Vec<(String, String)>,
}

/// A version that the lock file beside a pyproject.toml holds.
#[derive(Debug, Clone)]
pub(crate) struct Locked {
    pub name: String,
    pub version: PackageVersion,
    pub place: LineSpan,
    pub has_wheels: bool,
}

impl Project {
    /// The file that was named.
    pub(crate) fn name(&self) -> String {
        self.document_name(0)
    }

    pub(super) fn document_name(&self, document: usize) -> String {
        let document = self.documents.get(document);
        document.map_or_else(String::new, |found| found.path.display().to_string())
    }

    /// Empty for the current folder.
    pub(super) fn folder(&self, document: usize) -> &Path {
        let document = self.documents.get(document);
        (document.and_then(|found| found.path.parent())).unwrap_or(Path::new(""))
    }

    pub(super) fn text(&self, document: usize) -> &str {
        self.documents.get(document).map_or("", |found| &found.text)
    }

    pub(crate) fn is_conda(&self) -> bool {
        matches!(self.format, Format::Environment | Format::CondaList)
    }

    pub(super) fn is_pyproject(&self) -> bool {
        self.format == Format::Pyproject
    }

    pub(super) fn index_named(&self, name: &str) -> Option<&Index> {
        self.indexes.iter().find(|index| index.is_named(name))
    }

    /// `requirements.txt, line 3`.
    pub(super) fn locate(&self, place: LineSpan) -> String {
        let name = self.document_name(place.document);
        let image = self.image.as_ref().filter(|_| place.document == 0);
        match image.map_or(place.line, |image| image.line_of(place.line)) {
            // A setting of the user's.
            0 => name,
            line => format!("{name}, line {line}"),
        }
    }

    /// The place and what stands there, without credentials.
    pub(super) fn quote(&self, place: LineSpan) -> String {
        let mut lines = self.text(place.document).lines();
        let line = lines.nth(place.line.saturating_sub(1)).unwrap_or_default();
        let line = excerpt(line.trim_end_matches(['\\', ' ']));
        format!("{}: {line}", self.locate(place))
    }

    pub(super) fn error(&self, place: LineSpan, message: impl AsRef<str>) -> Error {
        Error::new(message).at(self.locate(place))
    }

    /// Says where the error of a result arose.
    pub(super) fn at<T>(&self, place: LineSpan, result: Result<T>) -> Result<T> {
        result.map_err(|error| error.at(self.locate(place)))
    }

    /// The lock file's entries for a package.
    pub(super) fn locks(&self, name: &str) -> impl Iterator<Item = &Locked> {
        self.locked.iter().filter(move |own| own.name == name)
    }
}

impl Conda {
    pub(super) fn spec(&self, name: &str) -> Option<&CondaSpec> {
        self.specs.iter().find(|spec| spec.name == name)
    }

    /// Those that are, or stand for, torch or a companion.
    pub(super) fn family(&self) -> impl Iterator<Item = &CondaSpec> {
        self.specs.iter().filter(|spec| spec.package().is_some())
    }

    /// Of those, the ones for this package of pip's.
    pub(super) fn about(&self, package: &str) -> impl Iterator<Item = &CondaSpec> {
        self.specs
            .iter()
            .filter(move |spec| spec.package() == Some(package))
    }

    pub(super) fn has_torch(&self) -> bool {
        self.family().next().is_some()
    }

    pub(super) fn listed_channels(&self) -> impl Iterator<Item = &String> {
        self.channels.iter().map(|(channel, _)| channel)
    }
}

impl LineSpan {
    /// For what concerns the named file as a whole.
    pub(super) const START: Self = Self::new(0, 1);

    pub(super) const fn new(document: usize, line: usize) -> Self {
        Self {
            document,
            line,
            last_line: line,
        }
    }
}

impl Dependency {
    pub(super) fn new(requirement: Requirement, role: Role, place: LineSpan) -> Self {
        Self {
            requirement,
            role,
            place,
            editable: false,
            slot: Vec::new(),
            pins: Vec::new(),
            overrides: false,
            origin: Origin::Written,
            local: None,
            is_of_package: false,
        }
    }

    /// Whether a file of the project has a line for it.
    pub(super) fn is_in_file(&self) -> bool {
        self.origin != Origin::Learned
    }

    /// A folder whose requirements stand for it.
    pub(super) fn is_read_folder(&self) -> bool {
        self.local.as_ref().is_some_and(|local| local.is_read)
    }

    pub(super) fn has_moved(&self) -> bool {
        matches!(self.origin, Origin::Moved(_) | Origin::Removed)
    }

    /// What the file has.
    pub(super) fn written(&self) -> &String {
        match &self.origin {
            Origin::Moved(written) => written,
            _ => &self.requirement.text,
        }
    }

    /// Whether it stands in one of Poetry's own tables.
    pub(super) fn is_poetrys(&self) -> bool {
        matches!(&self.slot[..], [_, Key::Name(tool), ..] if tool == "poetry")
    }

    /// Normalised. Empty for a path or URL that does not tell.
    pub(super) fn name(&self) -> &str {
        &self.requirement.name
    }

    /// The package that is meant: `pytorch` is torch.
    pub(super) fn package(&self) -> &str {
        meant_by(self.name())
    }

    /// Whether it is pinned with a `+` part.
    pub(super) fn names_build(&self) -> bool {
        self.requirement.local().is_some()
    }
}

impl Index {
    pub(super) fn new(url: &str, role: IndexRole, place: LineSpan) -> Self {
        Self {
            url: url.to_owned(),
            holds: Holds::of(url),
            name: None,
            role,
            folder: None,
            place,
        }
    }

    pub(super) fn is_named(&self, name: &str) -> bool {
        self.name
            .as_ref()
            .is_some_and(|own| own.eq_ignore_ascii_case(name))
    }

    /// Whether it is a mirror of PyPI, in PyPI's place.
    pub(super) fn is_own_pypi(&self) -> bool {
        self.role == IndexRole::Main && self.holds == Holds::Pypi
    }

    pub(super) fn is_at(&self, url: &str) -> bool {
        self.url.trim_end_matches('/') == url.trim_end_matches('/')
    }

    /// The one package that it lists, if it is a page such as `whl/cu126/torch/`.
    pub(super) fn page_of(&self) -> Option<&str> {
        let last = self.url.trim_end_matches('/').rsplit('/').next();
        last.filter(|last| self.role == IndexRole::Links && is_family(last))
    }

    /// pip's option for it.
    pub(super) fn flag(&self) -> Option<&'static str> {
        match self.role {
            // Poetry has several primary sources, and pip only one.
            IndexRole::Main if self.name.is_none() || self.holds == Holds::Pypi => {
                Some("--index-url")
            }
            IndexRole::Links => Some("--find-links"),
            IndexRole::Ignored => None,
            _ => Some("--extra-index-url"),
        }
    }

    /// Its line in a requirements file.
    pub(super) fn option(&self) -> Option<String> {
        Some(format!("{} {}", self.flag()?, one_word(&self.url)))
    }
}

/// An option's value that a requirements file reads as one word.
pub(super) fn one_word(text: &str) -> String {
    let text = text.replace('\\', "/").replace('"', "%22");
    if text.contains(|c: char| c.is_whitespace() || c == '\'') {
        format!("\"{text}\"")
    } else {
        text
    }
}

impl Format {
    /// Its name for `--format`.
    pub(crate) fn flag(self) -> &'static str {
        match self {
            Self::Requirements | Self::Setup => "requirements",
            Self::Environment | Self::CondaList => "environment-yml",
            Self::Pyproject => "pyproject",
        }
    }
}

impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pip => "pip",
            Self::Uv => "uv",
            Self::Poetry => "Poetry",
        })
    }
}

/// `start`, and all that `next` leads to from there, the nearest first.
pub(super) fn reachable<'a>(
    start: &'a [String],
    next: impl Fn(&str) -> Option<&'a Vec<String>>,
) -> Vec<&'a str> {
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    let mut open = VecDeque::from_iter(start);
    while let Some(name) = open.pop_front() {
        if seen.insert(name) {
            found.push(name.as_str());
            open.extend(next(name).into_iter().flatten());
        }
    }
    found
}

/// A path that pip does not take for a package's name.
pub(super) fn as_path(path: &str) -> String {
    match path.starts_with(['.', '/']) || path.get(1..2) == Some(":") {
        true => path.to_owned(),
        false => format!("./{path}"),
    }
}
