use super::family;
use crate::check::prelude::*;
use crate::check::repair;

pub(super) const RULE: Rule = Rule {
    id: id::PIP_OVER_CONDA,
    title: "pip has installed torch over conda's",
    explanation: "The two write to the same folder, and conda does not notice. It still lists its own \
        package, may have left files of it behind, and puts them back or deletes pip's when it next changes \
        that package. Remove both, then install one.",
    sources: &[
        "https://docs.conda.io/projects/conda/en/latest/user-guide/tasks/manage-environments.html#using-pip-in-an-environment",
    ],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let env = context.machine.python.known()?;
    let doubled = |package: &Package| {
        let (name, version) = (&package.name, package.overwrote_conda.as_ref()?);
        let of_conda = format!("{} {version}", repair::conda_name(name));
        Some((describe(package), of_conda))
    };
    let (pips, condas): (Vec<_>, Vec<_>) = family(env).filter_map(doubled).unzip();
    pips.first()?;
    let (pips, condas) = (list(pips, "and"), list(condas, "and"));
    let finding = RULE.warning(format!(
        "pip installed {pips} over conda's {condas}. conda does not know, and its next change can mix their files."
    ));
    let advice = "Remove both, conda's with `conda remove --force`, and then have pip install its own again.";
    Some(repair::by_plan_or(context, finding, advice, []))
}

#[cfg(test)]
mod tests {
    use crate::check::installed::trial::Trial;
    use crate::report::Severity;

    #[test]
    fn both_are_removed_before_pips_comes_back() {
        let trial = Trial::conda();
        trial.env.torch("2.5.1+cu121", &[]);
        trial.is_silent();

        trial
            .env
            .conda_record("pytorch-2.5.1-py3.11_cpu_0", "pytorch");
        trial.finds("pip-over-conda", Severity::Warning);
        let commands = trial.commands();
        assert_eq!(
            commands[0],
            "conda remove --yes --force --prefix ENV pytorch"
        );
        assert_eq!(commands[1], "PYTHON -m pip uninstall --yes torch");
        assert!(commands[2].contains("install torch==2.5.1+cu121"));
    }

    #[test]
    fn a_conda_package_that_was_built_with_pip_is_condas() {
        let trial = Trial::conda();
        trial.env.wheel("torch", "2.5.1.post303", &[]);
        trial.env.torch_module("2.5.1.post303", Some("12.6"));
        trial
            .env
            .conda_record("pytorch-2.5.1-cuda126_mkl_py311h0_303", "conda-forge");
        trial.is_silent();
    }
}
