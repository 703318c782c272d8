//! What a solution installs, apart from any environment. Commands and files are both written from it.

use super::{Brief, WheelSource, conda};
use crate::base::spec::Spec;
use crate::base::variant::Variant;
use crate::base::version::{CudaVersion, HIGHER_THAN_ANY, PackageVersion, PythonVersion, exactly};
use crate::matrix::{Channel, Libraries, Source};
use crate::solve::{Candidate, Standing};

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Recipe {
    pub conda: Option<CondaRecipe>,
    /// Installed by pip or uv; after the conda packages, where there are both.
    pub wheels: Vec<Wheel>,
    /// PyTorch's index, when a wheel comes from it.
    pub index: Option<Index>,
    /// The folders under `nvidia` in which some package does not look by itself.
    pub on_path: Vec<String>,
    /// A package that loads the system's CUDA.
    pub needs_system_cuda: Option<String>,
    /// A package that compiles kernels as it runs.
    pub needs_compiler: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Wheel {
    pub name: String,
    /// The pip requirement: `torch==2.5.1+cu118`, `numpy<2`, `flash-attn @ URL`.
    pub requirement: String,
    /// Whether it comes from the recipe's index.
    pub from_index: bool,
    /// The package's own page of wheels, where it comes from there.
    pub page: Option<String>,
    /// An installer that found no wheel would compile it.
    pub may_compile: bool,
    /// It is a build that the plan chose, and not a mere bound on some package.
    pub is_chosen: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Index {
    pub variant: Variant,
    /// Without credentials.
    pub url: String,
    /// A flat list of files (`--find-links`), and not a package index.
    pub flat: bool,
    /// Some file has no `+cu` suffix, so only leaving PyPI out tells it from PyPI's own.
    pub exclusive: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct CondaRecipe {
    pub channels: Vec<&'static str>,
    /// Without Python's own.
    pub specs: Vec<String>,
    /// The value for `CONDA_OVERRIDE_CUDA`, when the solver would see no driver.
    pub override_cuda: Option<CudaVersion>,
}

impl CondaRecipe {
    /// For an environment in which conda supplies only Python.
    pub(crate) fn python_only() -> Self {
        Self {
            channels: vec!["conda-forge"],
            specs: Vec::new(),
            override_cuda: None,
        }
    }

    pub(crate) fn python_specs(python: PythonVersion) -> Vec<String> {
        let mut specs = vec![format!("python={}.{}", python.major, python.minor)];
        specs.extend(python.free_threaded.then(|| "python-freethreading".into()));
        specs
    }
}

impl Index {
    /// Beside PyPI, or alone.
    pub(crate) fn sources(&self) -> Vec<WheelSource> {
        let url = self.url.clone();
        match (self.flat, self.exclusive) {
            (false, false) => vec![WheelSource::ExtraIndex(url)],
            (false, true) => vec![WheelSource::Index(url)],
            (true, false) => vec![WheelSource::Links(url)],
            (true, true) => vec![WheelSource::NoIndex, WheelSource::Links(url)],
        }
    }
}

impl Wheel {
    fn bound(spec: &Spec) -> Self {
        Self {
            name: spec.name.to_string(),
            requirement: spec.to_string(),
            ..Self::default()
        }
    }

    /// The pages of these wheels, each once.
    pub(crate) fn pages<'w>(wheels: impl IntoIterator<Item = &'w Self>) -> Vec<WheelSource> {
        let mut pages: Vec<&String> = wheels
            .into_iter()
            .filter_map(|wheel| wheel.page.as_ref())
            .collect();
        pages.sort();
        pages.dedup();
        pages.into_iter().cloned().map(WheelSource::Links).collect()
    }

    pub(crate) fn that_may_compile<'w>(wheels: impl IntoIterator<Item = &'w Self>) -> Vec<String> {
        wheels
            .into_iter()
            .filter(|wheel| wheel.may_compile)
            .map(|wheel| wheel.name.clone())
            .collect()
    }
}

impl Brief<'_, '_> {
    /// `leaving` are the installed packages that go first.
    pub(super) fn recipe(&self, leaving: &[String]) -> Recipe {
        let torch = self.solution.torch();
        if let Some(torch) = torch.filter(|torch| torch.build.channel != Channel::Wheel) {
            let mut conda = conda::recipe(self, torch);
            conda
                .specs
                .extend(self.bounds().iter().map(|(bound, _)| bound.to_string()));
            return Recipe {
                conda: Some(conda),
                ..Recipe::default()
            };
        }
        let mut wheels: Vec<Wheel> = self.solution.picks().map(|pick| self.wheel(pick)).collect();
        let mut from_index = self
            .solution
            .picks()
            .filter(|pick| self.is_from_index(pick))
            .peekable();
        let index = from_index
            .peek()
            .map(|pick| (pick.build.variant, pick.build.details.index.clone()))
            .map(|(variant, own)| Index {
                variant,
                flat: own.is_none() && self.mirror.is_flat(),
                url: own.unwrap_or_else(|| self.mirror.url(&variant.to_string())),
                exclusive: from_index.any(|pick| pick.build.bare_on_index),
            });
        let is_unpinned = |spec: &&Spec| {
            self.solution
                .picks()
                .all(|pick| pick.build.package != spec.name)
        };
        wheels.extend(
            self.further(leaving)
                .iter()
                .filter(is_unpinned)
                .map(Wheel::bound),
        );
        let with = |libraries| {
            self.solution.picks().filter(move |pick| {
                pick.build.cuda.is_some() && pick.build.details.libraries == libraries
            })
        };
        let mut on_path: Vec<String> = with(Libraries::OnPath)
            .flat_map(|pick| pick.build.details.adds.iter())
            .filter_map(|spec| folder_of(&spec.name))
            .collect();
        on_path.sort();
        on_path.dedup();
        Recipe {
            conda: self.libraries_from_conda(),
            wheels,
            index,
            on_path,
            needs_system_cuda: with(Libraries::System)
                .find(|pick| self.solution.torch_with_libraries_for(pick).is_none())
                .map(|pick| pick.build.package.to_string()),
            needs_compiler: self
                .solution
                .picks()
                .find(|pick| pick.family.is_some_and(|family| family.needs_compiler))
                .map(|pick| pick.build.package.to_string()),
        }
    }

    /// Once one file needs PyTorch's index, it gives all that it surely has. A file from there is
    /// pinned with its `+variant`, which no other file can satisfy.
    fn is_from_index(&self, pick: &Candidate<'_>) -> bool {
        let is_there = |pick: &Candidate| {
            pick.build.details.source == Source::Pytorch
                && pick.build.pythons.contains(self.solution.python)
        };
        let is_needed = self.insists_on_index
            || self
                .solution
                .picks()
                .any(|pick| !pick.from_pypi && is_there(pick));
        let build = &pick.build;
        // A companion with no suffix that PyPI has too is the same file.
        let is_better = build.is_torch() || (build.known_to_exist && !build.bare_on_index);
        let is_own_variant = self
            .solution
            .torch()
            .is_some_and(|torch| torch.build.variant == build.variant);
        is_there(pick) && (!pick.from_pypi || (is_needed && is_better && is_own_variant))
    }

    fn wheel(&self, pick: &Candidate<'_>) -> Wheel {
        let (build, from_index) = (&pick.build, self.is_from_index(pick));
        let torch = self.solution.torch().map(|torch| &*torch.build);
        let fill = |template: &str| build.fill(template, torch, self.solution.python);
        let want = self.problem.want_for(pick);
        let uses_extra = build.details.plugin.is_some()
            || matches!(
                self.libraries(pick),
                Libraries::Extra | Libraries::ExtraWhenAlone
            );
        let extras = uses_extra.then(|| build.details.extra.clone()).into_iter();
        let spec = Spec {
            extras: extras
                .chain(want.into_iter().flat_map(|want| want.extras.clone()))
                .collect(),
            ..Spec::any(&build.package)
        };
        let local = match &build.details.local {
            Some(template) => Some(fill(template)),
            None => (from_index && !build.bare_on_index).then(|| build.variant.to_string()),
        };
        let requirement = match (&build.details.source, want.filter(|_| pick.floats)) {
            (_, Some(want)) => Spec {
                versions: want.versions.clone(),
                ..spec
            }
            .to_string(),
            (Source::File(url), _) => format!("{spec} @ {}", fill(url)),
            _ => {
                let pin = Spec {
                    versions: exactly(&build.version),
                    ..spec
                };
                local.map_or_else(|| pin.to_string(), |local| format!("{pin}+{local}"))
            }
        };
        let page = match &build.details.source {
            Source::Page(url) => Some(fill(url)),
            _ => None,
        };
        let is_file = matches!(build.details.source, Source::File(_));
        Wheel {
            name: build.package.to_string(),
            requirement,
            from_index,
            page,
            may_compile: !is_file && pick.family.is_some_and(|family| family.compiles),
            is_chosen: true,
        }
    }

    /// How the pick gets its CUDA in this company.
    fn libraries(&self, pick: &Candidate<'_>) -> Libraries {
        let has_company = self
            .solution
            .working_builds()
            .filter(|build| build.brings_libraries())
            .count()
            > 1;
        match pick.build.details.libraries {
            _ if self.solution.torch_with_libraries_for(pick).is_some() => Libraries::System,
            Libraries::ExtraWhenAlone if has_company => Libraries::Listed,
            other => other,
        }
    }

    /// The libraries and bounds that no metadata gives, one for each package, which old pips insist on.
    fn further(&self, leaving: &[String]) -> Vec<Spec> {
        let mut specs: Vec<Spec> = Vec::new();
        for pick in self.solution.picks() {
            let (build, libraries) = (&pick.build, self.libraries(pick));
            let listed = build
                .requires
                .iter()
                .filter(|spec| libraries == Libraries::Listed && spec.name.is_nvidia());
            let adds = build
                .details
                .adds
                .iter()
                .filter(|spec| libraries != Libraries::System || !spec.name.is_nvidia());
            specs.extend(listed.chain(adds).cloned());
        }
        // Installers do not hold to the requirements of what they are not asked for.
        let others = self
            .solution
            .picks()
            .filter(|pick| pick.family.is_some_and(|family| !family.is_torch_family()));
        let is_at_risk = |spec: &&Spec| {
            let is_shared = others
                .clone()
                .flat_map(|pick| pick.build.all_requirements())
                .any(|own| own.name == spec.name);
            let has_ceiling = !spec
                .versions
                .contains(&PackageVersion::new([HIGHER_THAN_ANY]));
            leaving.iter().any(|name| spec.name == *name)
                || (is_shared && !spec.name.is_nvidia() && has_ceiling)
        };
        let staying = self
            .solution
            .members
            .iter()
            .filter(|member| member.standing == Standing::Stays);
        specs.extend(
            staying
                .flat_map(|member| member.build.all_requirements())
                .filter(is_at_risk)
                .cloned(),
        );
        specs.extend(self.bounds().into_iter().map(|(bound, _)| bound));
        let mut merged: Vec<Spec> = Vec::new();
        for spec in specs {
            let Some(earlier) = merged.iter_mut().find(|earlier| earlier.name == spec.name) else {
                merged.push(spec);
                continue;
            };
            let new = spec
                .versions
                .iter()
                .filter(|clause| !earlier.versions.iter().any(|own| own == *clause));
            earlier.versions = earlier.versions.iter().chain(new).cloned().collect();
        }
        merged
    }

    /// CUDA and cuDNN for a framework that brings none, and has the environment to itself.
    pub(crate) fn libraries_from_conda(&self) -> Option<CondaRecipe> {
        let build = &self.solution.picks().next()?.build;
        let is_alone = self
            .solution
            .working_builds()
            .filter(|one| one.cuda.is_some())
            .count()
            == 1;
        let is_wanted =
            self.destination.installer.is_conda() && is_alone && !build.brings_libraries();
        (is_wanted && !build.details.conda.is_empty()).then(|| CondaRecipe {
            specs: build.details.conda.clone(),
            ..CondaRecipe::python_only()
        })
    }
}

/// Where one of NVIDIA's wheels puts its files. Those for CUDA 13 share a folder, and have no suffix.
fn folder_of(wheel: &str) -> Option<String> {
    let library = wheel.strip_prefix("nvidia-")?;
    Some(
        library
            .rsplit_once("-cu1")
            .map_or_else(|| "cu13".to_owned(), |(name, _)| name.replace('-', "_")),
    )
}
