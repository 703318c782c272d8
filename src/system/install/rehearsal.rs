//! Downloads everything before the first step that would break the installed torch.
//!
//! pip, uv and conda each finish their downloads before they remove anything, so a plan of one
//! step needs none of this. A plan of several could lose the network between them.

use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::runner::{Runner, Stop};
use super::{Installation, Progress};
use crate::base::text::package_key;
use crate::machine::Installer;
use crate::plan::{Action, WheelSource};
use crate::report::{Effect, Plan, Step};
use crate::system::probe::python::paths::{name, text};
use crate::system::probe::system::entries;

pub(super) struct Rehearsal {
    /// Where pip keeps the wheels, or where uv installs them for the sake of filling its cache.
    folder: TempDir,
}

pub(super) fn is_needed(plan: &Plan) -> bool {
    let changes = |step: &&Step| matches!(step.effect, Effect::Remove | Effect::Install);
    !plan.replaces.is_empty() && plan.steps.iter().filter(changes).count() > 1
}

impl Rehearsal {
    /// Gives the downloaded wheels, where pip can install from them alone.
    pub(super) fn hold(
        installation: &Installation<'_>,
        runner: &mut Runner<'_>,
    ) -> Result<Option<Self>, Stop> {
        let plan = installation.plan;
        if !is_needed(plan) {
            return Ok(None);
        }
        let prefix = installation
            .existing()
            .and_then(|python| python.prefix.as_ref());
        let folder = scratch_folder(prefix.map(Path::new)).map_err(|cause| {
            Stop::Failed(format!(
                "no folder could be made for the downloads: {cause}"
            ))
        })?;
        let rehearsal = Self { folder };
        (runner.tell)(Progress::Fetching);
        for step in plan
            .steps
            .iter()
            .filter(|step| step.effect == Effect::Install)
        {
            runner.run(&rehearsal.download(step))?;
        }
        // Building a source package would need the index again.
        let files = entries(rehearsal.folder.path());
        let only_wheels =
            !files.is_empty() && files.iter().all(|file| name(file).ends_with(".whl"));
        Ok(only_wheels.then_some(rehearsal))
    }

    /// The step, taking its wheels from the downloads.
    pub(super) fn offline(&self, step: &Step) -> Option<Step> {
        let is_pips = step.installer() == Some(Installer::Pip) && step.effect == Effect::Install;
        is_pips.then(|| {
            step.changed(|action| {
                if let Action::Install(install) = action {
                    install.sources = vec![
                        WheelSource::NoIndex,
                        WheelSource::Links(text(self.folder.path())),
                    ];
                }
            })
        })
    }

    /// The step, changed so that it leaves the environment alone.
    fn download(&self, step: &Step) -> Step {
        step.changed(|action| match action {
            Action::Install(install) => {
                install.download_to = Some(text(self.folder.path()));
                let is_pips = step.installer() == Some(Installer::Pip);
                for requirement in install.requirements.iter_mut().filter(|_| is_pips) {
                    if let Some(file) = self.downloaded(requirement) {
                        *requirement = file;
                    }
                }
            }
            Action::Conda(install) => install.only_downloads = true,
            _ => {}
        })
    }

    /// The wheel that an earlier step fetched for a pin. Asking an index again could give another
    /// build, with other dependencies.
    fn downloaded(&self, requirement: &str) -> Option<String> {
        let (package, _) = requirement.split_once("==")?;
        let is_its = |file: &&PathBuf| {
            let own = name(file).split('-').next();
            own.is_some_and(|own| package_key(own) == package)
        };
        Some(text(entries(self.folder.path()).iter().find(is_its)?))
    }
}

/// In the environment where possible: the temporary folder is often small, and uv can link files
/// only within one disk.
fn scratch_folder(prefix: Option<&Path>) -> std::io::Result<TempDir> {
    let mut builder = tempfile::Builder::new();
    builder.prefix("envcheck-downloads-");
    let inside = prefix.and_then(|prefix| builder.tempdir_in(prefix).ok());
    inside.map_or_else(|| builder.tempdir(), Ok)
}
