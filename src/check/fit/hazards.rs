//! The known bad combinations. Their conditions are data, in compat-matrix/hazards.yaml.

use crate::base::platform::Os;
use crate::base::version::PackageVersion;
use crate::check::prelude::*;
use crate::compat::TargetGpu;
use crate::compat::installed::channel;
use crate::matrix::{Channel, Hazard, HazardSubject, Matrix};

pub(super) const FP16_NAN: Rule = Rule {
    id: id::FP16_NAN_ON_TU11X,
    class: Class::Hardware,
    title: "Half precision gives NaN on Turing chips without tensor cores",
    explanation: "On the TU116 and TU117 chips (GTX 16 series, MX450, T400 to T2000), half-precision convolutions \
        can give NaN with builds for CUDA 11 and later. No report shows a modern build that avoids it reliably, \
        so reinstalling does not help. Turn mixed precision off and run in FP32. `envcheck verify` tests for it.",
    sources: &[
        "https://github.com/pytorch/pytorch/issues/69449",
        "https://github.com/pytorch/pytorch/issues/77955",
    ],
    check: every_hazard,
    ..Rule::USUAL
};

pub(super) const EXECUTABLE_STACK: Rule = Rule {
    id: id::EXECUTABLE_STACK,
    title: "An old torch asks for an executable stack, which a new glibc refuses",
    explanation: "libtorch_cpu.so of torch 1.12.1 and older asks for an executable stack. From 2.41 on, glibc refuses \
        that when a library is loaded, and the import fails with \"cannot enable executable stack\". Use torch \
        1.13.1 or later, or clear the flag with `patchelf --clear-execstack`.",
    sources: &["https://github.com/conda-forge/pytorch-cpu-feedstock/issues/350"],
    ..Rule::USUAL
};

/// One pass gives the findings of every hazard, so that a new one needs only data.
fn every_hazard(context: &Context<'_>) -> Vec<Finding> {
    let Some(torch) = context.machine.package("torch") else {
        return Vec::new();
    };
    let release = torch.release();
    let subject = context.hazard_subject(
        torch,
        &release,
        channel(torch).unwrap_or(Channel::CondaForge),
    );
    let mut findings = hazard_findings(subject, &context.gpus, context.matrix);
    // The library's own flag outranks the matrix, as after patchelf.
    findings
        .retain(|found| found.id != EXECUTABLE_STACK.id || torch.executable_stack != Some(false));
    findings
}

/// A warning for each hazard that holds for the package alone, or on one of the GPUs.
pub(crate) fn hazard_findings(
    subject: HazardSubject<'_>,
    gpus: &[TargetGpu],
    matrix: &Matrix,
) -> Vec<Finding> {
    let warn = |hazard: &Hazard| {
        let warning = hazard.warns.as_ref()?;
        let finding = |class| {
            Finding::new(warning.finding, Severity::Warning, class, &warning.summary)
                .with_advice(&warning.remedy)
        };
        if hazard.applies(&subject) {
            return Some(finding(Class::Environment).with_reinstall_helps(true));
        }
        let affected = |gpu: &&TargetGpu| {
            hazard.applies(&HazardSubject {
                chip: gpu.chip.as_deref(),
                ..subject
            })
        };
        let affected = list(gpus.iter().filter(affected), "and");
        (!affected.is_empty()).then(|| {
            finding(Class::Hardware)
                .with_evidence(format!("This concerns {affected}."))
                .with_reinstall_helps(false)
        })
    };
    matrix.hazards().iter().filter_map(warn).collect()
}

impl Context<'_> {
    pub(crate) fn hazard_subject<'p>(
        &self,
        torch: &'p Package,
        release: &'p PackageVersion,
        channel: Channel,
    ) -> HazardSubject<'p> {
        HazardSubject {
            package: &torch.name,
            version: release,
            cuda: torch.cuda.get(),
            os: self.machine.host.os.get().unwrap_or(Os::Other),
            channel,
            chip: None,
            glibc: self.machine.host.glibc.get(),
        }
    }
}
