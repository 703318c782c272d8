//! The build that conda's solver would pick. It prefers a newer release to a GPU build, and takes
//! a CPU build without a word unless the build string forbids it.

use super::{COMPANION_MISMATCH, CPU_ONLY, Forecast, NO_WHEEL, TorchTaken};
use crate::base::text::list;
use crate::base::variant::Variant;
use crate::base::version::{CudaVersion, PackageVersion};
use crate::matrix::{Build, Channel, TORCH};
use crate::project::conda_spec::{CondaSpec, channel_name};
use crate::project::model::Conda;
use crate::project::ranges::Wanted;
use crate::project::situation::Situation;
use crate::report::Finding;

pub(super) fn forecast(situation: &Situation) -> Forecast {
    let (project, conda) = (situation.project, &situation.project.conda);
    let selector = |packages: &[&str], builds: &[&str]| {
        conda
            .specs
            .iter()
            .find(|spec| match (&*spec.name, &spec.build) {
                ("pytorch" | "libtorch" | "pytorch-mutex", Some(own)) => {
                    builds.iter().any(|word| own.contains(word))
                }
                (name, _) => packages.contains(&name),
            })
    };
    let of_torch = || conda.about(TORCH);
    let solver = Solver {
        situation,
        conda,
        wanted: Wanted(of_torch().map(|spec| &spec.versions).collect()),
        build_string: of_torch()
            .find_map(|spec| spec.build.as_deref())
            .unwrap_or("*"),
        wants_cpu: selector(&["cpuonly", "pytorch-cpu"], &["cpu"])
            .map(|spec| format!("This asks for the CPU build: {}", project.quote(spec.place))),
        is_forced: selector(&["pytorch-gpu"], &["cuda", "gpu"]).is_some(),
    };
    let mut found = solver.solve();
    if found.faults.is_empty() && !solver.is_forced && solver.wants_cpu.is_none() {
        found.faults.extend(solver.doubt(&found.torch));
    }
    found
}

struct Solver<'a> {
    situation: &'a Situation<'a>,
    conda: &'a Conda,
    wanted: Wanted<'a>,
    build_string: &'a str,
    /// A sentence with the line that asks for a CPU build.
    wants_cpu: Option<String>,
    /// Some spec forbids a CPU build.
    is_forced: bool,
}

impl<'a> Solver<'a> {
    /// Where torch is looked for, in order.
    fn channels(&self) -> Vec<String> {
        let conda = self.conda;
        if let Some(own) = conda.about(TORCH).find_map(|spec| spec.channel.clone()) {
            return vec![own];
        }
        let mut channels = Vec::from_iter(conda.listed_channels().map(|own| channel_name(own)));
        if !channels.iter().any(|channel| channel == "nodefaults") {
            channels.extend(conda.set_channels.iter().map(|own| channel_name(own)));
        }
        // An export names no channel, but its build strings tell.
        if channels.is_empty() && self.build_string.starts_with("py3.") {
            channels.push("pytorch".to_owned());
        } else if channels.is_empty() && self.build_string.starts_with("cuda") {
            channels.push("conda-forge".to_owned());
        }
        channels
    }

    fn lists(&self, wanted: &str) -> bool {
        let (mut listed, mut specs) = (self.conda.listed_channels(), self.conda.specs.iter());
        listed.any(|channel| channel_name(channel) == wanted)
            || specs.any(|spec| spec.channel.as_deref() == Some(wanted))
    }

    /// The channels that the matrix knows, and whose build strings have the form that is asked for.
    fn known_channels(&self) -> Vec<Channel> {
        let build = self.build_string;
        let is_metapackage = self.conda.spec("pytorch-gpu").is_some();
        let known = |name: String| match name.as_str() {
            "pytorch" if build.starts_with(['*', 'p']) && !is_metapackage => {
                Some(Channel::CondaPytorch)
            }
            "conda-forge"
                if !build.starts_with("py")
                    && !build.starts_with("gpu")
                    && !build.contains('.') =>
            {
                Some(Channel::CondaForge)
            }
            _ => None,
        };
        self.channels().into_iter().filter_map(known).collect()
    }

    fn builds(&self, channel: Channel) -> impl DoubleEndedIterator<Item = &'a Build> {
        let platform = self.situation.target.platform;
        let all = self.situation.matrix.conda_builds().iter();
        all.filter(move |build| build.channel == channel && build.platform == platform)
    }

    /// The package whose version limits the CUDA of this build, if the project has one.
    fn cuda_pin(&self, build: &Build) -> Option<&'a CondaSpec> {
        let spec = |name| self.conda.spec(name);
        match build.channel {
            _ if needs_pytorch_cuda(build) => spec("pytorch-cuda"),
            Channel::CondaPytorch => spec("cudatoolkit"),
            _ => spec("cuda-version").or(spec("cudatoolkit")),
        }
    }

    fn cuda_fits(&self, build: &Build) -> bool {
        let Some(cuda) = build.cuda else {
            return false;
        };
        let is_forge = build.channel == Channel::CondaForge;
        // conda-forge's builds from CUDA 11.2 on accept any later CUDA of the same major.
        let latest_minor = if is_forge && cuda >= CudaVersion::new(11, 2) {
            9
        } else {
            cuda.minor
        };
        let fits_pin = self.cuda_pin(build).is_none_or(|pin| {
            (cuda.minor..=latest_minor.max(cuda.minor))
                .any(|minor| pin.versions.allows_series(cuda.major, minor))
        });
        let driver = &self.situation.target.driver;
        let fits_driver = !is_forge || driver.assumed || cuda.major <= driver.cuda.major;
        fits_pin
            && fits_driver
            && cuda_of_build_string(self.build_string).is_none_or(|named| named == cuda)
    }

    /// The companion whose pin no release that goes with this torch fits.
    fn unpaired(&self, torch: &PackageVersion) -> Option<&'a CondaSpec> {
        let matrix = self.situation.matrix;
        self.conda.specs.iter().find(|spec| {
            let Some(name) = spec.package().filter(|name| *name != TORCH) else {
                return false;
            };
            // The channels have releases that PyPI lacks or has yanked, so only the series is compared.
            let fits = |version: &PackageVersion| match *version.release() {
                [major, minor, ..] => spec.versions.allows_series(major, minor),
                _ => true,
            };
            let is_known = matrix.builds(name).iter().any(|build| fits(&build.version));
            is_known && !matrix.releases_for(name, torch).iter().any(fits)
        })
    }

    fn solve(&self) -> Forecast {
        let python = self.situation.python;
        let channels = self.known_channels().into_iter();
        let all: Vec<&Build> = channels.flat_map(|own| self.builds(own).rev()).collect();
        let in_range = || all.iter().filter(|own| self.wanted.allows(&own.version));
        let has_python = |build: &Build| build.pythons.contains(python);
        let is_possible = |build: &&&Build| {
            self.unpaired(&build.version).is_none() && (!self.is_forced || self.cuda_fits(build))
        };
        let possible = || in_range().filter(is_possible);
        let first = possible().find(|build| has_python(build));
        let Some(first) = first.or_else(|| possible().chain(in_range()).next()) else {
            return self.nothing_fits(&all);
        };
        let is_twin = |own: &&&Build| own.channel == first.channel && own.version == first.version;
        let release: Vec<&Build> = in_range().filter(is_twin).copied().collect();
        let mut found = self.choose_build(first, &release);
        if !has_python(first) {
            found =
                found.without_python(&format!("pytorch {}", first.version), python, first.pythons);
        }
        match self.unpaired(&first.version) {
            Some(spec) => found.with_fault(
                COMPANION_MISMATCH,
                format!(
                    "{} does not go with pytorch {}, so conda would find no solution.",
                    spec.text, first.version
                ),
            ),
            None => found,
        }
    }

    /// Which of the builds of one release is taken.
    fn choose_build(&self, any: &Build, release: &[&Build]) -> Forecast {
        let version = &any.version;
        let cpu = |reason: String| self.cpu(version, any.channel, reason);
        if let Some(reason) = &self.wants_cpu {
            return cpu(reason.clone());
        }
        let is_free = !self.is_forced;
        let is_forge = any.channel == Channel::CondaForge;
        if is_free
            && needs_pytorch_cuda(any)
            && self.cuda_pin(any).is_none()
            && !self.lists("nvidia")
            && !self.lists("conda-forge")
        {
            return cpu(format!(
                "The CUDA builds of pytorch {version} need pytorch-cuda and the nvidia channel, and the file has neither; cudatoolkit selects nothing after 1.12."
            ));
        }
        if is_free && is_forge && self.situation.machine.driver.cuda.is_absent() {
            return cpu("conda sees no NVIDIA driver here, and then takes conda-forge's CPU build. CONDA_OVERRIDE_CUDA tells it of one.".to_owned());
        }
        let fitting = release.iter().filter(|build| self.cuda_fits(build));
        let Some(best) = fitting.max_by_key(|build| build.cuda) else {
            let built = list(release.iter().rev().filter_map(|build| build.cuda), "and");
            let asked = self.cuda_pin(any).map(|pin| pin.text.clone());
            let asked = asked
                .or(cuda_of_build_string(self.build_string).map(|cuda| format!("CUDA {cuda}")));
            let clash = format!(
                "pytorch {version} was built for CUDA {built}, which does not fit {}",
                asked.as_deref().unwrap_or("this driver")
            );
            return match release.iter().min_by_key(|build| build.cuda) {
                _ if is_free => cpu(format!(
                    "{clash}. conda then takes the CPU build without a word."
                )),
                // The driver is what stands in the way, and judging the build says so.
                Some(least) if asked.is_none() => Forecast::of(TorchTaken::Build((*least).clone())),
                _ => Forecast::of(TorchTaken::Nothing(Some(version.clone()))).with_fault(
                    NO_WHEEL,
                    format!("{clash}, so conda would find no solution."),
                ),
            };
        };
        let newest = self.situation.matrix.builds(TORCH).last();
        let is_open =
            newest.is_some_and(|own| own.version > *version && self.wanted.allows(&own.version));
        let last_known = self.builds(any.channel).next_back();
        let is_last_known = last_known.is_some_and(|last| last.version == *version);
        let is_held_back = release.iter().any(|build| build.cuda > best.cuda);
        if let Some(pin) = self.cuda_pin(any)
            && is_free
            && is_open
            && is_last_known
            && is_held_back
            && is_forge
        {
            return cpu(format!(
                "conda prefers a newer release to a GPU build, and {} forces nothing. No release after {version} is known to have a build for it, so a CPU build is the likely result.",
                pin.text
            ));
        }
        let mut found = Forecast::of(TorchTaken::Build((*best).clone()));
        if needs_pytorch_cuda(any) && !self.lists("nvidia") && !self.conda.channels.is_empty() {
            found.reasons.push("pytorch-cuda takes its libraries from the nvidia channel, which the file does not list.".to_owned());
        }
        found
    }

    fn cpu(&self, version: &PackageVersion, channel: Channel, reason: String) -> Forecast {
        let platform = self.situation.target.platform;
        let build = Build::blank(TORCH, version, Variant::Cpu, channel, platform);
        Forecast {
            reasons: vec![reason],
            ..Forecast::of(TorchTaken::Build(build))
        }
    }

    fn nothing_fits(&self, known: &[&Build]) -> Forecast {
        let version = self.wanted.named();
        let all = self.situation.matrix.conda_builds().iter();
        if let Some(reason) = &self.wants_cpu
            && let Some(version) = version.as_ref().or(all.map(|build| &build.version).max())
        {
            return self.cpu(version, Channel::CondaPytorch, reason.clone());
        }
        let channels = self.channels();
        let only_pytorch = channels
            .iter()
            .all(|name| ["pytorch", "nvidia", "nodefaults"].contains(&name.as_str()));
        let last = known.iter().map(|build| &build.version).max();
        if let Some(last) = last.filter(|last| only_pytorch && version.as_ref() > Some(last)) {
            let summary = format!(
                "The pytorch channel ends at {last}, so conda would not find this release there."
            );
            return Forecast::of(TorchTaken::Nothing(version)).with_fault(NO_WHEEL, summary);
        }
        let pin = self.conda.spec("cudatoolkit");
        let pinned = pin.and_then(|pin| pin.versions.named()?.to_string().parse().ok());
        let cuda = cuda_of_build_string(self.build_string).or(pinned);
        let named = match channels.is_empty() {
            true => "conda's own settings".to_owned(),
            false => list(&channels, "or"),
        };
        let why = format!("the matrix has no such build of pytorch from {named}");
        Forecast::outside(known, &self.wanted, cuda, self.situation.python)
            .unwrap_or_else(|| Forecast::unknown(why))
    }

    /// Where the outcome rests on the solver's whim, or on a channel that the matrix does not know.
    fn doubt(&self, outcome: &TorchTaken) -> Option<Finding> {
        let channels = self.channels();
        let defaults_first = channels
            .iter()
            .find(|name| ["defaults", "pytorch", "conda-forge"].contains(&name.as_str()))
            .is_none_or(|name| name == "defaults");
        let why = match outcome {
            TorchTaken::Build(build) if build.cuda.is_none() => return None,
            _ if defaults_first => {
                "Anaconda's defaults channel comes first, and has CPU builds of pytorch"
            }
            TorchTaken::Build(build)
                if build.channel == Channel::CondaPytorch && self.cuda_pin(build).is_some() =>
            {
                return None;
            }
            TorchTaken::Older { .. } => return None,
            _ => {
                "conda takes a CPU build without a word when that is newer, or when it sees no driver"
            }
        };
        let file = self.situation.project.name();
        let summary = format!("Nothing in {file} forces a CUDA build: {why}.");
        Some(CPU_ONLY.warning(summary).fixed_by_plan())
    }
}

/// From 1.13 on, the `pytorch` channel chooses CUDA by `pytorch-cuda`, and not by `cudatoolkit`.
fn needs_pytorch_cuda(build: &Build) -> bool {
    build.channel == Channel::CondaPytorch && build.version >= PackageVersion::new([1, 13])
}

/// 11.3 of `py3.8_cuda11.3_cudnn8_0`, and 11.8 of `cuda118*`.
fn cuda_of_build_string(build: &str) -> Option<CudaVersion> {
    let after = build.split_once("cuda")?.1;
    let number = after
        .split(|c: char| !c.is_ascii_digit() && c != '.')
        .next()?
        .trim_end_matches('.');
    if number.contains('.') {
        return number.parse().ok();
    }
    // `cuda12*` names a major, and not CUDA 1.2.
    CudaVersion::from_variant(&format!("cu{number}")).filter(|cuda| cuda.major >= 8)
}
