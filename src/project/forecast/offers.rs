//! Which wheels of a package an installer sees, given the project's indexes.

use std::borrow::Cow;

use super::is_labelled;
use crate::base::platform::{Arch, Os};
use crate::base::variant::Variant;
use crate::base::version::{PackageVersion, Pythons};
use crate::matrix::{Build, Channel, TORCH};
use crate::project::model::{Index, IndexRole, PinTarget, Tool};
use crate::project::situation::Situation;
use crate::project::url::Holds;

/// `torch_stable.html` was given up before this release (pytorch/pytorch#136939).
const FIRST_OFF_STABLE_PAGE: [u64; 2] = [2, 4];

#[derive(Debug, Clone, Copy)]
pub(super) enum Source<'a> {
    Installed,
    /// PyPI, or the index that is taken to mirror it.
    Pypi(Option<&'a Index>),
    Pytorch(&'a Index),
    /// The wheel's own URL or path.
    File,
    /// The folder of PyTorch's index that a `+` pin needs, and that the file does not name.
    Unnamed,
}

#[derive(Debug, Clone)]
pub(super) struct Offer<'a> {
    pub build: Cow<'a, Build>,
    /// As the installer compares it, with any `+` part.
    pub version: PackageVersion,
    pub source: Source<'a>,
}

impl<'a> Offer<'a> {
    pub(super) fn from_index(build: Cow<'a, Build>, source: Source<'a>) -> Self {
        let local = format!("{}+{}", build.version, build.variant).parse().ok();
        let version = local
            .filter(|_| !build.bare_on_index)
            .unwrap_or_else(|| build.version.clone());
        Self {
            build,
            version,
            source,
        }
    }

    pub(super) fn pythons(&self) -> Pythons {
        match self.source {
            Source::Pypi(_) => self.build.pypi_pythons,
            _ => self.build.pythons,
        }
    }

    /// Installers keep what is installed, and then take the highest version.
    pub(super) fn rank(&self) -> impl Ord + use<> {
        let is_installed = matches!(self.source, Source::Installed);
        let is_pypis = matches!(self.source, Source::Pypi(_));
        (is_installed, self.version.clone(), is_pypis)
    }
}

/// The sources that are searched for a package, in groups whose offers are compared with each
/// other. Poetry goes on to the next group when one has no version that fits.
pub(super) fn sources<'a>(situation: &Situation<'a>, package: &str) -> Vec<Vec<Source<'a>>> {
    let project = situation.project;
    let pin = situation
        .about(package)
        .find_map(|line| situation.pin(line));
    if let Some(PinTarget::Index(name)) = pin.map(|pin| &pin.to) {
        let index = project.index_named(name);
        return vec![vec![index.map_or(Source::Pypi(None), as_only_source)]];
    }
    if let Some(index) = situation.torch_backend() {
        return vec![vec![Source::Pytorch(index)]];
    }
    let indexes = situation.indexes();
    let with = |role| {
        indexes
            .iter()
            .copied()
            .filter(move |index| index.role == role)
    };
    let known = |role| {
        with(role)
            .filter(|index| index.holds != Holds::Unknown)
            .map(as_only_source)
    };
    let links = with(IndexRole::Links)
        .filter(|index| {
            index.holds.is_pytorch() && index.page_of().is_none_or(|own| own == package)
        })
        .map(Source::Pytorch);
    if project.no_index.is_some() {
        return vec![links.collect()];
    }
    let main = with(IndexRole::Main)
        .next_back()
        .map_or(Source::Pypi(None), as_only_source);
    let mut extra = known(IndexRole::Extra);
    match situation.tool {
        Tool::Poetry => {
            let primary = known(IndexRole::Main).chain([main]).chain(extra);
            vec![primary.collect(), known(IndexRole::Supplemental).collect()]
        }
        Tool::Uv if !project.merges_indexes => {
            let first = extra.next().unwrap_or(main);
            vec![links.chain([first]).collect()]
        }
        Tool::Uv | Tool::Pip => vec![links.chain([main]).chain(extra).collect()],
    }
}

/// An index that is not PyTorch's, and has to supply torch, is taken to mirror PyPI.
fn as_only_source(index: &Index) -> Source<'_> {
    if index.holds.is_pytorch() {
        Source::Pytorch(index)
    } else {
        Source::Pypi(Some(index))
    }
}

impl<'a> Situation<'a> {
    /// `uv sync` takes no notice of it.
    pub(in crate::project) fn torch_backend(&self) -> Option<&'a Index> {
        let applies = self.tool == Tool::Uv && self.project.tool.is_none();
        self.project.torch_backend.as_ref().filter(|_| applies)
    }

    /// The file's indexes and the user's: the extra ones in the order in which they are asked, and
    /// the main one that counts last.
    pub(in crate::project) fn indexes(&self) -> Vec<&'a Index> {
        let own = self.heeded();
        let set = self.project.set_indexes.iter();
        let set = set
            .filter(|(tool, _)| *tool == self.tool)
            .map(|(_, index)| index);
        let (mains, others): (Vec<_>, Vec<_>) =
            set.partition(|index| index.role == IndexRole::Main);
        let main = mains.first().copied();
        let has_own_main = own.clone().any(|index| index.role == IndexRole::Main);
        // uv's variables outrank a file. For pip, a file's --index-url replaces all that is set.
        let is_variable = |index: &&Index| {
            self.project
                .document_name(index.place.document)
                .starts_with("UV_")
        };
        let main = main.filter(|main| !has_own_main || is_variable(main));
        let is_kept = |index: &&Index| {
            self.tool != Tool::Pip || !has_own_main || index.role == IndexRole::Links
        };
        let (before, after): (Vec<_>, Vec<_>) =
            others.into_iter().filter(is_kept).partition(is_variable);
        before
            .into_iter()
            .chain(own)
            .chain(after)
            .chain(main)
            .collect()
    }

    /// The file's indexes of which the tool takes notice.
    pub(in crate::project) fn heeded(&self) -> impl DoubleEndedIterator<Item = &'a Index> + Clone {
        let all = self.project.indexes.iter();
        all.filter(|index| self.heeds(index))
    }

    /// pip knows no index of a pyproject.toml, and at `--index-url` forgets those before it.
    pub(in crate::project) fn heeds(&self, index: &Index) -> bool {
        let indexes = &self.project.indexes;
        let later = indexes
            .iter()
            .skip_while(|other| !std::ptr::eq(*other, index));
        let mut later = later.filter(|other| other.place != index.place);
        let is_forgotten =
            index.role == IndexRole::Extra && later.any(|other| other.role == IndexRole::Main);
        let is_in_pyproject = self.project.tool.is_some();
        index.role != IndexRole::Ignored
            && !(self.tool == Tool::Pip && (is_forgotten || is_in_pyproject))
    }
}

/// The package's wheels for the platform that this source has, whatever their Python.
pub(super) fn offers<'a>(
    source: Source<'a>,
    package: &str,
    situation: &Situation<'a>,
) -> Vec<Offer<'a>> {
    let (platform, builds) = (situation.target.platform, situation.builds(package));
    let index = match source {
        Source::Pytorch(index) => index,
        Source::Pypi(_) => {
            let offer = |build: &'a Build| Offer {
                build: Cow::Borrowed(build),
                version: build.version.clone(),
                source,
            };
            return builds
                .filter(|build| !build.pypi_pythons.is_empty())
                .map(offer)
                .collect();
        }
        Source::Installed => return installed(package, situation).into_iter().collect(),
        Source::File | Source::Unnamed => return Vec::new(),
    };
    let is_listed = |build: &&Build| match &index.holds {
        Holds::Variant(variant) => is_labelled(build, variant),
        Holds::StablePage => {
            build.package != TORCH || build.version < PackageVersion::new(FIRST_OFF_STABLE_PAGE)
        }
        _ => true,
    };
    let mut found = Vec::new();
    for build in builds
        .filter(|build| !build.pythons.is_empty())
        .filter(is_listed)
    {
        found.push(Offer::from_index(Cow::Borrowed(build), source));
        // A list of all variants has a ROCm wheel of each release too (pytorch/pytorch#52571).
        let has_rocm =
            package == TORCH && (platform.os, platform.arch) == (Os::Linux, Arch::X86_64);
        if has_rocm && build.cuda.is_none() && !matches!(index.holds, Holds::Variant(_)) {
            let rocm = Build {
                variant: Variant::Rocm,
                bare_on_index: false,
                ..build.clone()
            };
            found.push(Offer::from_index(Cow::Owned(rocm), source));
        }
    }
    found
}

fn installed<'a>(package: &str, situation: &Situation) -> Option<Offer<'a>> {
    let found = situation.machine.package(package)?;
    let cpu = found.cuda.is_absent().then_some(Variant::Cpu);
    let variant = found.cuda.get().map(Variant::Cuda).or(cpu)?;
    let platform = situation.target.platform;
    let bare = Build::blank(package, &found.version, variant, Channel::Wheel, platform);
    let mut records = situation.builds(package).filter(|_| found.conda.is_none());
    let recorded = records.find(|build| build.is_same_as(&bare));
    let recorded = recorded.and_then(|build| build.code.as_ref());
    let build = Build {
        pythons: Pythons::only(situation.python),
        code: found.code.known().or(recorded).cloned(),
        cudnn: found.cudnn.clone(),
        ..bare
    };
    Some(Offer {
        build: Cow::Owned(build),
        version: found.version.clone(),
        source: Source::Installed,
    })
}
