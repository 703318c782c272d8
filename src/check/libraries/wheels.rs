//! The wheels of NVIDIA's that torch asks for, against those that are installed.

use crate::base::marker::Setting;
use crate::base::platform::{Arch, Os, Platform};
use crate::base::requirement::Requirement;
use crate::base::version::PythonVersion;
use crate::check::prelude::*;
use crate::machine::loading::{component, wheel_component};
use crate::machine::python::Damage;

pub(super) struct Wheel<'a> {
    pub wanted: Requirement,
    pub installed: Option<&'a Package>,
}

/// With those that torch names through the extras of `cuda-toolkit`. Only a Linux wheel has any:
/// the metadata of the others lists them too, under a marker.
pub(super) fn wanted<'a>(context: &Context<'a>) -> Vec<Wheel<'a>> {
    let host = &context.machine.host;
    let Some((env, torch)) = context.env_with_torch().filter(|(env, torch)| {
        let is_windows = host.is_windows()
            || env
                .executable
                .as_ref()
                .is_some_and(|path| path.ends_with(".exe"));
        torch.cuda.known().is_some() && !is_from_conda(torch) && !is_windows
    }) else {
        return Vec::new();
    };
    let platform = Platform {
        os: Os::Linux,
        arch: host.arch.get().unwrap_or(Arch::X86_64),
    };
    let python = env.version.unwrap_or(PythonVersion::new(3, 12));
    let holds = |requirement: &Requirement, groups: &[String]| {
        requirement.applies(&Setting {
            platform,
            python,
            groups,
        })
    };
    let mut all: Vec<Requirement> = torch.requirements().filter(|one| holds(one, &[])).collect();
    let toolkit = all.iter().find(|one| one.name == "cuda-toolkit");
    if let Some((wanted, toolkit)) = toolkit.zip(env.package("cuda-toolkit"))
        && wanted.versions.contains(&toolkit.version)
    {
        let extras = wanted.extras.clone();
        all.extend(toolkit.requirements().filter(|one| holds(one, &extras)));
    }
    all.retain(|one| one.name.starts_with("nvidia-"));
    all.sort_by(|a, b| a.name.cmp(&b.name));
    all.dedup_by(|a, b| a.name == b.name);
    let wheel = |wanted: Requirement| Wheel {
        installed: env.package(&wanted.name),
        wanted,
    };
    all.into_iter().map(wheel).collect()
}

impl Wheel<'_> {
    pub(super) fn is(&self, component: &str) -> bool {
        wheel_component(&self.wanted.name) == Some(component)
    }

    pub(super) fn brings(&self, file: &str) -> bool {
        component(file).is_some_and(|component| self.is(component))
    }

    pub(super) fn requirement(&self) -> String {
        format!("{}{}", self.wanted.name, self.wanted.versions).replace(' ', "")
    }

    /// Whether it lacks interfaces that torch may use. NVIDIA adds them with a minor version, and
    /// takes them away only with a major one.
    pub(super) fn falls_short(&self) -> bool {
        let series = |release: &[u64]| (release.first().copied(), release.get(1).copied());
        let lowest = self
            .wanted
            .spec()
            .versions
            .iter()
            .map(|clause| series(clause.version().release()))
            .min();
        self.installed
            .zip(lowest)
            .is_some_and(|(installed, lowest)| {
                let own = series(installed.version.release());
                !self.wanted.versions.contains(&installed.version)
                    && (own < lowest || own.0 != lowest.0)
            })
    }

    /// What is amiss with a wheel that is installed, if anything.
    pub(super) fn fault(&self) -> Option<String> {
        let (name, installed) = (&self.wanted.name, self.installed?);
        if self.falls_short() {
            let (wanted, own) = (self.requirement(), &installed.version);
            return Some(format!("torch requires {wanted}, and {own} is installed."));
        }
        (installed.damage == Some(Damage::Overwritten))
            .then(|| format!("The wheel for another CUDA has written over the files of {name}."))
    }
}
