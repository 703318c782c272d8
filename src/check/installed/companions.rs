use super::names_series;
use crate::base::version::VersionSpecifiers;
use crate::check::prelude::*;
use crate::check::repair;
use crate::compat::installed::channel;
use crate::matrix::{COMPANIONS, Channel, Matrix};

pub(super) const RULE: Rule = Rule {
    id: id::COMPANION_VERSION_MISMATCH,
    title: "torchvision or torchaudio is of another release or CUDA variant than torch",
    explanation: "Their compiled parts are made for one release of torch, and beside another most often fail with \
        \"operator torchvision::nms does not exist\" or an undefined symbol. Both also compare their CUDA \
        with torch's when imported. A difference in the last number alone usually works, and is a warning. \
        Replace the companion; torch can stay.",
    sources: &[
        "https://github.com/pytorch/vision#installation",
        "https://docs.pytorch.org/audio/stable/installation.html",
    ],
    check,
    ..Rule::USUAL
};

fn check(context: &Context<'_>) -> Vec<Finding> {
    let Some((env, torch)) = context.env_with_torch() else {
        return Vec::new();
    };
    let judge = |name: &&str| {
        let companion = env.package(name)?;
        let faults = [
            other_release(context.matrix, torch, companion),
            other_variant(context.matrix, torch, companion),
        ];
        let faults = faults.into_iter().flatten();
        let finding = faults.min_by_key(|finding| finding.severity)?.about(name);

        let known = context.matrix.releases_for(name, &torch.release());
        let wanted = match &known[..] {
            [only] => format!("{name} {only}"),
            _ => format!("the {name} that goes with it"),
        };
        let advice = format!("Keep torch, and install {wanted} from the same index or channel.");
        Some(repair::by_plan_or(context, finding, &advice, []))
    };
    COMPANIONS.iter().filter_map(judge).collect()
}

fn other_release(matrix: &Matrix, torch: &Package, companion: &Package) -> Option<Finding> {
    // Other channels rebuild a companion for later releases of torch, and their solver keeps count.
    if is_from_conda(torch)
        && is_from_conda(companion)
        && channel(companion) != Some(Channel::CondaPytorch)
    {
        return None;
    }
    let accepts = accepted_torch(matrix, companion)?;
    if accepts.contains(&torch.release()) {
        return None;
    }
    let (name, torch_name) = (describe(companion), describe(torch));
    let summary = format!("{name} needs torch{accepts}, and this is {torch_name}.");
    Some(match names_series(&accepts, torch) {
        true => RULE.warning(format!(
            "{summary} Builds so close often work together, but need not."
        )),
        false => RULE.error(format!(
            "{summary} It is likely to fail at import, or in its compiled operators."
        )),
    })
}

/// By its own metadata, or else by the matrix, which knows nothing of a build from source.
fn accepted_torch(matrix: &Matrix, companion: &Package) -> Option<VersionSpecifiers> {
    let is_published = !companion.version.is_local()
        || companion.cuda.known().is_some()
        || companion.cuda.is_absent();
    companion.requirement_on("torch").or_else(|| {
        let release = matrix.tie(&companion.name, &companion.version)?;
        is_published.then(|| release.accepts.clone())
    })
}

fn other_variant(matrix: &Matrix, torch: &Package, companion: &Package) -> Option<Finding> {
    let release = matrix.release(&companion.name, &companion.version);
    if release.is_some_and(|release| release.is_universal()) {
        return None;
    }
    let rule = matrix.cuda_rule(&companion.name, &companion.release());
    let (name, torch_name) = (describe(companion), describe(torch));
    match (companion.cuda.get(), torch.cuda.get()) {
        (Some(own), Some(cuda)) if !rule.allows(Some(own), Some(cuda)) => Some(RULE.error(format!(
            "{name} was built for CUDA {own}, and {torch_name} for CUDA {cuda}. It will not import."
        ))),
        (Some(own), None) if torch.cuda.is_absent() => Some(RULE.error(format!(
            "{name} was built for CUDA {own}, and {torch_name} has no CUDA. Its compiled operators will not load."
        ))),
        (None, Some(_)) if companion.cuda.is_absent() => {
            let summary = format!("{name} has no CUDA, unlike {torch_name}. Its own operators fail on GPU tensors.");
            // Detection models need torchvision's on the GPU; few programs need torchaudio's.
            Some(match companion.name.as_str() {
                "torchvision" => RULE.error(summary),
                _ => RULE.warning(summary),
            })
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::check::installed::trial::Trial;
    use crate::report::Severity::{self, Error, Warning};

    fn beside(torch: &str, name: &str, version: &str, requires: &[&str]) -> Trial {
        let trial = Trial::venv();
        trial.env.torch(torch, &[]);
        trial.env.wheel(name, version, requires);
        trial
    }

    #[test]
    fn a_companion_is_judged_by_its_release_and_its_cuda() {
        let cases: [(_, _, _, &[&str], Option<Severity>); 13] = [
            ("2.5.1+cu124", "torchvision", "0.20.1+cu124", &[], None),
            (
                "2.5.1+cu124",
                "torchvision",
                "0.19.1+cu124",
                &[],
                Some(Error),
            ),
            (
                "2.5.1+cu124",
                "torchvision",
                "0.20.0+cu124",
                &[],
                Some(Warning),
            ),
            ("2.5.1+cu124", "torchvision", "0.20.1+cu121", &[], None),
            (
                "2.5.1+cu124",
                "torchvision",
                "0.20.1+cu118",
                &[],
                Some(Error),
            ),
            ("2.5.1+cu124", "torchvision", "0.20.1+cpu", &[], Some(Error)),
            ("2.5.1+cu124", "torchaudio", "2.5.1+cu121", &[], Some(Error)),
            (
                "2.5.1+cu124",
                "torchvision",
                "0.19.1+abc123",
                &["torch"],
                None,
            ),
            (
                "2.16.0+cu132",
                "torchvision",
                "0.29.2",
                &["torch (>=2.14.0)"],
                None,
            ),
            ("2.16.0+cu132", "torchaudio", "2.11.1+cu130", &[], None),
            (
                "2.16.0+cu132",
                "torchaudio",
                "2.11.0+cu130",
                &[],
                Some(Error),
            ),
            (
                "2.40.0+cu130",
                "torchvision",
                "0.55.0",
                &["torch==2.40.0+cu130"],
                None,
            ),
            (
                "2.40.0+cu130",
                "torchvision",
                "0.54.0",
                &["torch==2.39.0"],
                Some(Error),
            ),
        ];
        for (torch, name, version, requires, severity) in cases {
            let findings = beside(torch, name, version, requires).report().findings;
            let found = findings.iter().find(|finding| finding.id == super::RULE.id);
            assert_eq!(
                found.map(|found| found.severity),
                severity,
                "{name} {version} beside {torch}"
            );
        }
    }

    #[test]
    fn the_repair_keeps_torch() {
        let trial = beside("2.5.1+cu121", "torchvision", "0.19.1+cu121", &[]);
        let command = trial.commands().concat();
        assert!(
            command.contains("torch==2.5.1+cu121 torchvision==0.20.1+cu121"),
            "{command}"
        );
    }

    #[test]
    fn a_nightly_is_not_replaced_for_its_companions_sake() {
        let trial = beside(
            "2.17.0.dev20261201+cu130",
            "torchvision",
            "0.20.1+cu124",
            &[],
        );
        trial.finds(super::RULE.id.as_str(), Error);
        assert!(trial.report().plan.is_none());
    }

    #[test]
    fn conda_forge_pairs_them_its_own_way() {
        let trial = Trial::conda();
        trial
            .env
            .conda_record("pytorch-2.5.1-cuda126_mkl_py311h0_303", "conda-forge");
        trial
            .env
            .conda_record("torchvision-0.19.1-cuda126py311h0_3", "conda-forge");
        trial.is_silent();
    }
}
