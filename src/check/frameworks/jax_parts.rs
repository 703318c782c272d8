use super::{each_framework, fault};
use crate::base::version::compact;
use crate::check::prelude::*;
use crate::compat::Installed;

pub(super) const RULE: Rule = Rule {
    id: id::COMPANION_VERSION_MISMATCH,
    title: "jax, jaxlib and the CUDA plugin are of different releases",
    explanation: "JAX is four packages, and a plain `pip install -U jax` moves only two of them. It then passes \
        over the old plugin and runs on the CPU, or fails in it. Install jax with its CUDA extra, as the plan does.",
    sources: &["https://docs.jax.dev/en/latest/installation.html"],
    check: |context| each_framework(context, check),
    ..Rule::USUAL
};

fn check(_: &Context<'_>, installed: &Installed<'_>) -> Option<Finding> {
    if installed.framework.name != "jax" || installed.cuda().is_none() {
        return None;
    }
    let jaxlib = installed.env.package("jaxlib")?;
    let bound = installed.package.requirement_on("jaxlib");
    let summary = if let Some(bound) = bound.filter(|bound| !bound.contains(&jaxlib.release())) {
        let bound = compact(&bound);
        format!(
            "{} needs jaxlib{bound}, and this is jaxlib {}.",
            installed.name(),
            jaxlib.version
        )
    } else {
        let plugin = installed.core.name.strip_suffix("plugin")?;
        let mut parts = installed
            .parts
            .iter()
            .filter(|part| part.name.starts_with(plugin));
        let odd = parts.find(|part| part.version.release() != jaxlib.version.release())?;
        format!(
            "{} {} does not go with jaxlib {}.",
            odd.name, odd.version, jaxlib.version
        )
    };
    Some(fault(&RULE, installed, summary))
}

#[cfg(test)]
mod tests {
    use super::super::sample::{CUDA_12, faults, jax, planned, venv};

    #[test]
    fn a_plugin_that_an_upgrade_left_behind_is_found() {
        let behind = "jax==0.8.1 jaxlib==0.8.1 jax-cuda12-plugin==0.8.0 jax-cuda12-pjrt==0.8.0";
        let report = venv(behind).with(CUDA_12).on("A100", "570");
        assert_eq!(faults(&report), ["Error companion-version-mismatch"]);
        assert_eq!(planned(&report), ["install jax[cuda12]==0.8.1"]);
        venv(&jax("0.8.1", 12)).with(CUDA_12).is_silent();
    }

    #[test]
    fn jax_itself_says_which_jaxlib_will_do() {
        let with_bound = |bound: &str| {
            let trial = venv(CUDA_12).with("jaxlib==0.5.1 jax-cuda12-plugin==0.5.1");
            trial.env.wheel("jax", "0.5.2", &[bound]);
            faults(&trial.report())
        };
        assert_eq!(with_bound("jaxlib<=0.5.2,>=0.5.1"), [""; 0]);
        assert_eq!(
            with_bound("jaxlib==0.5.2"),
            ["Error companion-version-mismatch"]
        );
    }
}
