use super::{Tied, each_extension};
use crate::base::spec::Spec;
use crate::base::version::{compact, same_series};
use crate::check::installed::names_series;
use crate::check::prelude::*;
use crate::check::repair;
use crate::machine::Library;
use crate::machine::{LibraryName, Linkage};
use crate::matrix::TORCH;
use crate::plan::Install;

pub(super) const RULE: Rule = Rule {
    id: id::EXTENSION_ABI_MISMATCH,
    title: "An extension was built for another torch or CUDA",
    explanation: "xformers, flash-attn and vLLM are compiled against one release of torch and one major version of \
        CUDA, bitsandbytes has a library for each CUDA, and torch.compile needs the triton that torch pins. After \
        torch changes they fail with \"undefined symbol\" or a missing library, or quietly switch their kernels off. \
        It is an error where the binaries show that it cannot load, or the metadata names another release and the \
        binaries cannot be compared; otherwise a warning. Reinstall the extension for this torch, or put back the \
        torch that it was built for.",
    sources: &[
        "https://github.com/facebookresearch/xformers#installing-xformers",
        "https://github.com/Dao-AILab/flash-attention#installation-and-features",
    ],
    check: |context| each_extension(context, check),
    ..Rule::USUAL
};

fn check(context: &Context<'_>, tied: &Tied<'_>) -> Option<Finding> {
    if tied.extension.pinned_by_torch {
        return other_triton(context, tied);
    }
    let linkage = tied.package.linkage.clone().unwrap_or_default();
    let finding = missing_symbols(tied, &linkage)
        .or_else(|| no_library_for_cuda(context, tied, &linkage))
        .or_else(|| other_cuda(context, tied, &linkage))
        .or_else(|| other_torch(tied, &linkage))?;
    let by_hand = |finding| without_plan(finding, tied);
    let finding = repair::by_plan_for(context, tied.package, finding, by_hand);
    Some(match wanted_torch(tied, &linkage) {
        Some(wanted) => finding.with_advice(format!(
            "To keep this {}, change torch: `envcheck install \"{wanted}\"`.",
            tied.package.name
        )),
        None => finding,
    })
}

fn missing_symbols(tied: &Tied<'_>, linkage: &Linkage) -> Option<Finding> {
    let symbol = linkage.missing_symbols.as_ref()?.first()?;
    let (name, torch) = (tied.name(), describe(tied.torch));
    let built_for = match wanted_torch(tied, linkage) {
        Some(wanted) => format!("for {wanted}"),
        None if linkage.other_cxx_abi => {
            "for a torch with the other C++ ABI (_GLIBCXX_USE_CXX11_ABI)".to_owned()
        }
        None => "for another torch".to_owned(),
    };
    let file = linkage.file.as_deref().unwrap_or("It");
    let summary = format!("{name} was built {built_for}, and cannot be loaded with {torch}.");
    let evidence = format!("{file} needs a symbol that this torch lacks: {symbol}");
    Some(RULE.error(summary).with_evidence(evidence))
}

fn no_library_for_cuda(
    context: &Context<'_>,
    tied: &Tied<'_>,
    linkage: &Linkage,
) -> Option<Finding> {
    let per_cuda = tied.extension.files.per_cuda.as_ref()?;
    let builds = &linkage.cuda_builds;
    let choice = context.machine.host.variable(&per_cuda.variable);
    let is_overridden = choice.is_some_and(|value| !value.is_empty());
    let is_served = per_cuda.pick(tied.package, builds, tied.cuda).is_some();
    if builds.is_empty() || is_overridden || is_served {
        return None;
    }
    let (name, torch, cuda) = (tied.name(), describe(tied.torch), tied.cuda);
    let summary = format!("{name} has no library for CUDA {cuda}, which {torch} uses.");
    let evidence = format!("It has libraries for CUDA {}.", list(builds, "and"));
    Some(RULE.error(summary).with_evidence(evidence))
}

fn other_cuda(context: &Context<'_>, tied: &Tied<'_>, linkage: &Linkage) -> Option<Finding> {
    let (name, torch, cuda) = (tied.name(), describe(tied.torch), tied.cuda);
    let major = linkage.cuda_major.filter(|major| *major != cuda.major)?;
    let summary = format!("{name} was built for CUDA {major}, and {torch} uses CUDA {cuda}.");
    let is_its = |copy: &&Library| copy.version.iter().any(|it| it.0.major == u64::from(major));
    Some(match context.copies(LibraryName::Cudart).find(is_its) {
        Some(copy) => RULE
            .warning(summary)
            .with_evidence(format!("It loads only if it finds {}.", copy.path)),
        None => RULE.error(summary).with_evidence(format!(
            "It needs the runtime library of CUDA {major}, which was not found."
        )),
    })
}

/// The torch that it asks for or records, where that is not the one installed.
fn wanted_torch(tied: &Tied<'_>, linkage: &Linkage) -> Option<Spec> {
    let installed = tied.torch.release();
    let required = tied.package.requirement_on(TORCH);
    let recorded = || {
        // A build against the stable interface runs on later releases.
        let is_bound = linkage.uses_torch_cxx != Some(false);
        let built_for = linkage
            .built_for(tied.package)
            .filter(|own| is_bound && !same_series(own, &installed))?;
        let series = if built_for.release().len() < 3 {
            ".*"
        } else {
            ""
        };
        format!("=={}{series}", built_for.without_local())
            .parse()
            .ok()
    };
    // A nightly of 2.6 counts as 2.6.
    let numbers = installed.only_release();
    let versions = required
        .filter(|bound| !bound.contains(&installed) && !bound.contains(&numbers))
        .or_else(recorded)?;
    Some(Spec {
        versions,
        ..Spec::any(TORCH)
    })
}

fn other_torch(tied: &Tied<'_>, linkage: &Linkage) -> Option<Finding> {
    let wanted = wanted_torch(tied, linkage)?;
    let (name, torch) = (tied.name(), describe(tied.torch));
    let summary = format!("{name} is for {wanted}, and this is {torch}.");
    let is_near = names_series(&wanted.versions, tied.torch);
    Some(if linkage.missing_symbols.is_some() {
        RULE.warning(summary)
            .with_evidence("It finds every symbol that it needs, so it loads, but may fail in use.")
    } else if is_near || linkage.file.is_none() && tied.extension.files.per_cuda.is_some() {
        RULE.warning(summary)
    } else {
        RULE.error(summary)
    })
}

/// triton-windows follows the triton that torch pins on Linux.
fn other_triton(context: &Context<'_>, tied: &Tied<'_>) -> Option<Finding> {
    let of_release = || {
        let builds = context.matrix.builds(TORCH).iter();
        let builds = builds.filter(|build| build.version == tied.torch.release());
        let mut specs = builds.flat_map(|build| build.requires.iter());
        Some(specs.find(|spec| spec.name == "triton")?.versions.clone())
    };
    (!is_from_conda(tied.package)).then_some(())?;
    let own = tied.torch.requirements().find(|line| line.name == "triton");
    let pinned = own.map(|line| line.spec().versions).or_else(of_release)?;
    let first = pinned.first()?.version();
    if pinned.contains(&tied.package.release()) || same_series(first, &tied.package.version) {
        return None;
    }
    let requirement = match (tied.package.name.as_str(), first.release()) {
        ("triton", _) => format!("triton{}", compact(&pinned)),
        (name, [major, minor, ..]) => format!("{name}=={major}.{minor}.*"),
        _ => return None,
    };
    let summary = format!(
        "{} goes with {requirement}, and this is {}. torch.compile can fail.",
        describe(tied.torch),
        tied.name()
    );
    let step = repair::install(tied.env, Install::of([requirement]));
    let advice = "Install the triton that goes with it:";
    Some(RULE.warning(summary).with_repair(advice, [step]))
}

/// Beside conda's torch, or one that the matrix does not list.
fn without_plan(finding: Finding, tied: &Tied<'_>) -> Finding {
    let (package, torch, env) = (tied.package, tied.torch, tied.env);
    let name = package.name.as_str();
    let finding = finding.with_reinstall_helps(true);
    if is_from_conda(package) {
        finding.with_advice(format!("conda keeps {name} in step only with its own pytorch. Install both with conda, or both with pip."))
    } else if tied.extension.is_only_source() {
        let step = repair::compile_again(env, name, name.to_owned());
        finding.with_commands("Compile it again for this torch, which needs nvcc:", [step])
    } else {
        let fitting = Install {
            keeps_torch: Some(torch.version.clone()),
            only_wheels: vec![name.to_owned()],
            ..Install::of([name])
        };
        let steps = [repair::uninstall(env, name), repair::install(env, fitting)];
        finding.with_commands("Let the installer pick a release for this torch:", steps)
    }
}

#[cfg(test)]
mod tests;
