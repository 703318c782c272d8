//! The steps that compile packages against a plan's torch.

use super::toolkit::{Choice, Hindrance, Toolkit};
use super::{Action, Install, Plan, Weight};
use crate::base::text::list;
use crate::base::url::without_secrets;
use crate::base::version::{Capability, CudaVersion};
use crate::compat::{TargetGpu, cuda_knows};
use crate::machine::Machine;
use crate::matrix::{Build, Matrix, SourceBuild};

/// Where the memory is not known. An ordinary laptop bears two.
const USUAL_JOBS: u64 = 2;

/// One package to compile.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct SourceCode {
    /// As pip takes it: a requirement, a folder or a URL.
    pub requirement: String,
    /// Where it is known.
    pub name: Option<String>,
    pub is_folder: bool,
    pub is_editable: bool,
    /// Its own requirements are installed by an earlier step.
    pub has_dependencies: bool,
    /// setuptools would reuse the binaries in its `build` folder, whatever torch they are for.
    pub has_old_build: bool,
    /// What its pyproject.toml says that the build needs, but for torch.
    pub build_requires: Vec<String>,
}

pub(crate) struct Compilation<'a> {
    pub sources: &'a [SourceCode],
    pub machine: &'a Machine,
    pub gpus: &'a [TargetGpu],
    pub matrix: &'a Matrix,
    /// The current folder, since a build runs in another.
    pub here: Option<&'a str>,
    /// A package of the environment that brings an nvcc for its torch.
    pub own_nvcc: Option<String>,
}

impl Compilation<'_> {
    pub(crate) fn add_to(&self, plan: &mut Plan) -> Result<(), Hindrance> {
        self.add_steps(plan)?;
        plan.note_missing_tools(self.machine);
        Ok(())
    }

    fn add_steps(&self, plan: &mut Plan) -> Result<(), Hindrance> {
        let Some(torch) = plan.torch.clone().filter(|_| !self.sources.is_empty()) else {
            return Ok(());
        };
        let first_cuda =
            |gpu: &TargetGpu| Some(self.matrix.architecture(gpu.capability)?.first_cuda);
        let choice = Choice {
            machine: self.machine,
            matrix: self.matrix,
            torch: &torch,
            site: &plan.site,
            python: plan.python,
            own_nvcc: self.own_nvcc.as_deref(),
            oldest: self
                .gpus
                .iter()
                .filter_map(first_cuda)
                .max()
                .unwrap_or(CudaVersion::new(0, 0)),
        };
        let toolkit = choice.toolkit()?;
        let targets = toolkit
            .cuda
            .map(|cuda| self.targets(&torch, cuda))
            .unwrap_or_default();
        let mut actions = vec![Action::Install(self.tools(plan, &toolkit))];
        actions.extend(toolkit.actions.iter().cloned());
        for source in self.sources {
            actions.extend(
                self.installs(source, plan, &toolkit, &targets)
                    .into_iter()
                    .map(Action::Install),
            );
        }
        // The next step repeats the pins.
        plan.steps
            .retain(|step| !(plan.satisfied && step.effect == super::Effect::Install));
        plan.steps
            .extend(actions.into_iter().map(|action| plan.site.step(action)));
        plan.compiles.extend(
            self.sources
                .iter()
                .map(|source| without_secrets(&source.requirement)),
        );
        plan.satisfied = false;
        let weight = if toolkit.is_assumed {
            Weight::Decisive
        } else {
            Weight::Usual
        };
        plan.note(weight, &toolkit.note);
        if self.gpus.is_empty() && !targets.is_empty() {
            let text = format!(
                "No GPU is known, so this compiles for {}, which is slow.",
                list(&targets, "and")
            );
            plan.note(Weight::Usual, &text);
        }
        Ok(())
    }

    fn recipe(&self, source: &SourceCode) -> SourceBuild {
        let family = source
            .name
            .as_ref()
            .and_then(|name| self.matrix.family(name));
        family
            .map(|family| family.source.clone())
            .unwrap_or_default()
    }

    /// The plan's own pins come along, so that nothing replaces its builds.
    fn held(plan: &Plan) -> Vec<String> {
        let chosen = plan
            .recipe
            .wheels
            .iter()
            .filter(|wheel| !wheel.requirement.contains(" @ "));
        chosen.map(|wheel| wheel.requirement.clone()).collect()
    }

    fn tools(&self, plan: &Plan, toolkit: &Toolkit) -> Install {
        let own = self.sources.iter().flat_map(|source| {
            [self.recipe(source).requires, source.build_requires.clone()].concat()
        });
        let mut requirements: Vec<String> = own
            .chain(toolkit.wheels.clone())
            .chain(Self::held(plan))
            .collect();
        let is_named = |tool: &&String| {
            requirements
                .iter()
                .filter_map(|line| line.parse::<crate::base::requirement::Requirement>().ok())
                .any(|line| line.name == **tool)
        };
        let tools: Vec<String> = self
            .matrix
            .compiling()
            .tools
            .iter()
            .filter(|tool| !is_named(tool))
            .cloned()
            .collect();
        requirements.splice(..0, tools);
        Install {
            requirements,
            completes: true,
            ..Install::default()
        }
    }

    /// As TORCH_CUDA_ARCH_LIST has them. A GPU that is newer than nvcc gets PTX.
    fn targets(&self, torch: &Build, cuda: CudaVersion) -> Vec<String> {
        let known = self
            .matrix
            .cuda_release(cuda)
            .map_or(&[][..], |release| &release.capabilities);
        let of_torch = torch
            .code
            .iter()
            .filter(|_| self.gpus.is_empty())
            .flat_map(|code| &code.sass);
        let mut all: Vec<Capability> = self
            .gpus
            .iter()
            .map(|gpu| gpu.capability)
            .chain(of_torch.map(|code| code.capability))
            .collect();
        all.sort();
        let mut targets: Vec<String> = all
            .into_iter()
            .map(|own| {
                match known
                    .iter()
                    .rfind(|known| **known < own)
                    .filter(|_| !cuda_knows(cuda, own, self.matrix))
                {
                    Some(nearest) => format!("{nearest}+PTX"),
                    None => own.to_string(),
                }
            })
            .collect();
        targets.dedup();
        targets
    }

    fn installs(
        &self,
        source: &SourceCode,
        plan: &Plan,
        toolkit: &Toolkit,
        targets: &[String],
    ) -> Vec<Install> {
        let recipe = self.recipe(source);
        let mut families: Vec<String> = targets
            .iter()
            .filter_map(|own| Some(format!("{}0", own.split_once('.')?.0)))
            .collect();
        families.dedup();
        let mut variables = vec![("MAX_JOBS".to_owned(), self.jobs(&recipe).to_string())];
        if !targets.is_empty() {
            // Without a GPU in sight, many a setup.py builds for the CPU unless it is forced.
            variables.extend([
                ("FORCE_CUDA".into(), "1".into()),
                ("TORCH_CUDA_ARCH_LIST".into(), targets.join(";")),
            ]);
            variables.extend(
                recipe
                    .variables
                    .into_iter()
                    .map(|(name, value)| (name, value.replace("{families}", &families.join(";")))),
            );
        }
        let editable = source.is_editable.then(|| "-e".to_owned());
        let usual = Install {
            arguments: editable
                .into_iter()
                .chain([source.requirement.clone()])
                .collect(),
            variables,
            compiles: Some(Box::new(Compile {
                paths: toolkit.paths.clone(),
                here: self.here.map(String::from),
                name: source.name.clone().filter(|_| !source.is_folder),
                is_forced: source.has_old_build,
            })),
            completes: true,
            ..Install::default()
        };
        let alone = Install {
            without_dependencies: true,
            reinstall: vec![source.requirement.clone()],
            ..usual.clone()
        };
        let with_dependencies = Install {
            requirements: Self::held(plan),
            ..usual
        };
        match (source.has_dependencies, source.is_folder) {
            (true, _) => vec![alone],
            // An installer builds a folder whatever is installed.
            (false, true) => vec![with_dependencies],
            // A release that is installed already would pass, and forcing would fetch every dependency again.
            (false, false) if source.requirement.contains("://") => vec![alone, with_dependencies],
            (false, false) => vec![
                alone,
                Install {
                    variables: Vec::new(),
                    compiles: None,
                    ..with_dependencies
                },
            ],
        }
    }

    fn jobs(&self, recipe: &SourceBuild) -> u64 {
        let means = self.machine.host.means.clone().unwrap_or_default();
        let each = recipe
            .gib_per_job
            .unwrap_or(self.matrix.compiling().gib_per_job);
        let by_memory = means.memory_gib.and_then(|memory| memory.checked_div(each));
        by_memory
            .unwrap_or(USUAL_JOBS)
            .min(means.processors.unwrap_or(u64::MAX))
            .max(1)
    }
}

/// How an install compiles: with the environment's own torch, and past every cache.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct Compile {
    /// Variables whose values are paths, which may be relative to `here`.
    pub(super) paths: Vec<(&'static str, String)>,
    pub(super) here: Option<String>,
    /// The package for which no wheel may be taken.
    pub(super) name: Option<String>,
    pub(super) is_forced: bool,
}
