//! Says what state an install has left behind, and how to finish it or go back.

use std::collections::BTreeMap;

use super::inventory::{Difference, Record, Source};
use super::rules::{INCOMPLETE, WRONG_BUILD};
use super::runner::Stop;
use super::{Installation, new_environment};
use crate::base::text::list;
use crate::compat::installed;
use crate::machine::PythonEnv;
use crate::matrix::Mirror;
use crate::plan::{Action, CondaInstall, Install, WheelSource};
use crate::report::{Finding, Step};

pub(super) struct Aftermath<'a> {
    pub installation: &'a Installation<'a>,
    /// None where the environment is not there, or cannot be read.
    pub after: Option<&'a PythonEnv>,
    /// Empty for a new environment.
    pub changes: Difference,
}

impl Aftermath<'_> {
    pub(super) fn of_stop(&self, stop: &Stop, done: usize) -> Finding {
        let what = match stop {
            Stop::Failed(why) => format!("The install failed: {why}."),
            Stop::Interrupted => "The install was interrupted.".to_owned(),
        };
        let failure = |state: &str| INCOMPLETE.error(format!("{what} {state}"));
        if self.installation.existing().is_none() {
            return self.with_retry(failure(&self.abandon_new_environment()), stop);
        }
        let torch = self.after.and_then(|python| python.package("torch"));
        let torch = torch.map_or_else(|| "no torch".to_owned(), installed::describe);
        if self.changes.is_empty() {
            let state = format!("Nothing was changed: the environment still has {torch}.");
            return self.with_retry(failure(&state), stop);
        }
        let state = format!("The environment is partly changed, and now has {torch}.");
        // Both pip and uv would take a half-written package for installed.
        let broken = self.changes.added.iter().filter(|it| it.is_half_written());
        let mut finish = self.wheel_installs(broken);
        finish.extend(self.installation.plan.steps.iter().skip(done).cloned());
        self.with_way_back(failure(&state).with_commands("To finish:", finish))
    }

    pub(super) fn of_mismatches(&self, mismatches: &[String]) -> Finding {
        let summary = "The installer reported success, but the planned build is not in place.";
        let finding = WRONG_BUILD.error(summary);
        let finding = match self.after {
            Some(_) => finding.with_all_evidence(mismatches),
            None => finding.with_evidence("The environment cannot be found."),
        };
        let finding = finding.with_advice(
            "See whether the installer's configuration names another index or folder, and whether \
             the mirror serves the right files. `envcheck check` names a copy that comes first.",
        );
        self.with_way_back(finding)
    }

    /// A half-filled venv would be taken for the project's own. conda's is found again by its name.
    fn abandon_new_environment(&self) -> String {
        let plan = self.installation.plan;
        let Some(folder) = new_environment::location(plan) else {
            return "No environment was made.".to_owned();
        };
        let shown = folder.display();
        if !plan.installer.is_conda() && std::fs::remove_dir_all(&folder).is_ok() {
            format!("The unfinished environment {shown} was removed, and nothing else was changed.")
        } else {
            format!("The new environment {shown} is unfinished. To go back, delete that folder.")
        }
    }

    fn with_retry(&self, finding: Finding, stop: &Stop) -> Finding {
        let Installation { plan, mirror, .. } = self.installation;
        let finding = finding.with_advice(match stop {
            Stop::Failed(_) => "To finish, fix what the installer reports above, and run the same `envcheck install` again.",
            Stop::Interrupted => "To finish, run the same `envcheck install` again.",
        });
        if matches!(stop, Stop::Failed(_))
            && plan.recipe.index.is_some()
            && **mirror == Mirror::default()
        {
            let names = Mirror::known().iter().skip(1).map(|known| &known.name);
            return finding.with_advice(format!(
                "If PyTorch's index is slow or out of reach, add `--mirror` with a URL, or with {}.",
                list(names, "or")
            ));
        }
        finding
    }

    /// Lists the changes too.
    fn with_way_back(&self, mut finding: Finding) -> Finding {
        let Difference { removed, added } = &self.changes;
        let (broken, whole) = added.iter().partition(|one| one.is_half_written());
        for (title, records) in [
            ("Removed", Vec::from_iter(removed)),
            ("Added", whole),
            ("Half written", broken),
        ] {
            if !records.is_empty() {
                finding = finding.with_evidence(format!("{title}: {}", list(records, "and")));
            }
        }
        let steps = self.way_back();
        if !steps.is_empty() {
            finding = finding.with_commands("To go back:", steps);
        }
        let direct = Vec::from_iter(removed.iter().filter(|one| one.source == Source::Direct));
        if !direct.is_empty() {
            finding = finding.with_advice(format!(
                "To go back, install {} again from the file or repository that you had it from.",
                list(direct, "and")
            ));
        }
        if self.installation.mirror.has_credentials() && !self.changes.is_empty() {
            finding =
                finding.with_advice("Add the mirror's credentials to its URL in these commands.");
        }
        finding
    }

    fn way_back(&self) -> Vec<Step> {
        let removed = &self.changes.removed;
        let specs = removed.iter().filter_map(|old| match &old.source {
            Source::Conda { build } => Some(format!("{}={}={build}", old.name, old.version)),
            _ => None,
        });
        let install = CondaInstall {
            channels: self.installation.existing().map_or_else(Vec::new, channels),
            specs: specs.collect(),
            ..CondaInstall::default()
        };
        let actions = [
            self.changes.newcomers(false).map(Action::Uninstall),
            self.changes
                .newcomers(true)
                .map(|names| Action::CondaRemove {
                    names,
                    only_selectors: false,
                }),
            (!install.specs.is_empty()).then_some(Action::Conda(install)),
        ];
        let site = &self.installation.plan.site;
        let steps = actions.into_iter().flatten().map(|it| site.step(it));
        let wheels = removed.iter().filter(|old| old.source == Source::Index);
        steps.chain(self.wheel_installs(wheels)).collect()
    }

    /// One command for each index that the versions' `+` parts point to.
    fn wheel_installs<'r>(&self, records: impl Iterator<Item = &'r Record>) -> Vec<Step> {
        let mirror = self.installation.mirror;
        let mut by_variant: BTreeMap<Option<&str>, Vec<&Record>> = BTreeMap::new();
        for record in records {
            let variant = record.version.split_once('+').map(|(_, variant)| variant);
            by_variant.entry(variant).or_default().push(record);
        }
        let install = |(variant, records): (Option<&str>, Vec<&Record>)| {
            let has_no_list = |record: &Record| {
                let mut added = self.changes.added.iter();
                added.any(|now| now.name == record.name && now.lacks_file_list())
            };
            let site = &self.installation.plan.site;
            let source = if mirror.is_flat() {
                WheelSource::Links
            } else {
                WheelSource::ExtraIndex
            };
            let names = records.iter().map(|one| one.name.clone());
            site.step(Action::Install(Install {
                requirements: records.iter().map(|one| one.pin()).collect(),
                sources: Vec::from_iter(variant.map(|variant| source(mirror.url(variant)))),
                without_dependencies: true,
                reinstall: names.collect(),
                lacks_file_list: records.iter().any(|record| has_no_list(record)),
                ..Install::default()
            }))
        };
        by_variant.into_iter().map(install).collect()
    }
}

/// Those that the environment's GPU packages had come from, torch's first.
fn channels(python: &PythonEnv) -> Vec<String> {
    let packages = python.package("torch").into_iter().chain(&python.packages);
    let mut channels = Vec::new();
    for conda in packages.filter_map(|package| package.conda.as_ref()) {
        if !channels.contains(&conda.channel) {
            channels.push(conda.channel.clone());
        }
    }
    channels
}
