//! Rules about whether the installed torch fits the GPUs and the driver.

mod cpu_only_build;
mod driver_too_old;
mod gpu_too_new;
mod gpu_too_old;
mod hazards;
mod ptx_too_new;
mod torch_missing;
mod unplannable;

use crate::check::prelude::*;
use crate::compat::installed::published;
pub(crate) use hazards::hazard_findings;

use crate::base::version::{CudaVersion, GpuCode};
use crate::compat::{Contents, Fit, Obstacle};

pub(super) const RULES: &[Rule] = &[
    torch_missing::RULE,
    cpu_only_build::RULE,
    gpu_too_new::RULE,
    gpu_too_old::RULE,
    driver_too_old::RULE,
    ptx_too_new::RULE,
    hazards::FP16_NAN,
    hazards::EXECUTABLE_STACK,
    unplannable::NO_WHEEL_FOR_PYTHON,
    unplannable::GLIBC_TOO_OLD,
    unplannable::NO_BUILD_FOR_ALL_GPUS,
    unplannable::NO_MATCHING_BUILD,
    unplannable::GPU_UNKNOWN,
];

/// The installed CUDA build of torch, judged against the machine.
pub(super) struct Judged<'a> {
    pub name: String,
    pub cuda: CudaVersion,
    /// Its architectures, and where they were read.
    pub code: Option<(&'a GpuCode, &'a str)>,

    pub fit: Fit,
    pub obstacles: Vec<Obstacle>,
}

impl<'a> Judged<'a> {
    /// Its own files outrank the matrix, which only fills in what they did not show.
    pub(super) fn of(context: &Context<'a>) -> Option<Self> {
        let (machine, matrix) = (context.machine, context.matrix);
        let torch = machine.package("torch")?;
        let cuda = torch.cuda.get()?;
        let record = published(torch, machine.host.platform(), matrix);
        let own = torch.code.known().map(|code| (code, "its own files"));
        let code = own.or_else(|| Some((record?.code.as_ref()?, "the matrix")));
        let contents = Contents {
            cuda,
            code: code.map(|(code, _)| code),
            cudnn: torch.cudnn.as_ref().or_else(|| record?.cudnn.as_ref()),
        };

        let (fit, obstacles) = contents.examine_on(machine, matrix);
        Some(Self {
            name: describe(torch),
            cuda,
            code,
            fit,
            obstacles,
        })
    }

    /// The first obstacle that `rule` reports.
    fn obstacle(&self, rule: &Rule) -> Option<&Obstacle> {
        let mut all = self.obstacles.iter();
        all.find(|obstacle| obstacle.finding_id() == rule.id)
    }

    /// Says which code it has, and leaves the fix to the plan.
    fn lacks_code(&self, finding: Finding) -> Finding {
        finding.fixed_by_plan().with_evidence(match &self.code {
            Some((code, source)) => format!("By {source}, it has code for {code}."),
            None => "Its architectures could not be read.".to_owned(),
        })
    }
}
