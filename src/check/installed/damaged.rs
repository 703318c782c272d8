use super::family;
use crate::check::prelude::*;
use crate::check::repair;
use crate::machine::python::Damage;

pub(super) const RULE: Rule = Rule {
    id: id::PACKAGE_DAMAGED,
    title: "A package's files are gone or cut short",
    explanation: "A full disk, a lost connection or an interrupted uninstall leaves this behind. The import fails, \
        while the installer says that the requirement is already satisfied. envcheck holds the modules and libraries \
        of the GPU packages, and of what they require, against the installer's list. It is an error where an import \
        or the loader needs the file, and otherwise a warning or a note. Headers, tests and files that you have \
        edited do not count. Install the same release again, by force.",
    sources: &[
        "https://packaging.python.org/en/latest/specifications/recording-installed-packages/",
    ],
    check,
    ..Rule::USUAL
};

fn check(context: &Context<'_>) -> Vec<Finding> {
    let Some(env) = context.machine.python.known() else {
        return Vec::new();
    };
    let finding = |package: &Package| {
        let Package { name, version, .. } = package;
        let finding = RULE.error(format!(
            "{name} {version} is recorded as installed, but its files are gone."
        ));
        let finding = finding.about(name);
        let advice = "A plain install would do nothing, so the record has to be replaced too.";
        // Only PyPI's versions, which have no `+` part, can be had without knowing an index.
        let step = (!version.is_local()).then(|| repair::reinstall(env, package));
        repair::by_plan_or(context, finding, advice, step)
    };
    let gone = family(env).filter(|package| package.damage == Some(Damage::FilesGone));
    let incomplete = crate::check::health::damaged::findings(&RULE, context);
    gone.map(finding).chain(incomplete).collect()
}

#[cfg(test)]
mod tests {
    use crate::check::installed::trial::Trial;
    use crate::report::Severity;
    use crate::system::probe::python::standin::put;

    #[test]
    fn a_record_without_its_files_is_removed_first() {
        let trial = Trial::venv();
        let record = trial.env.wheel("torch", "2.5.1", &[]);
        trial.is_silent();

        put(&record, "RECORD", "torch/__init__.py,sha256=x,9\n");
        trial.finds("package-damaged", Severity::Error);
        assert_eq!(trial.commands()[0], "PYTHON -m pip uninstall --yes torch");
    }

    #[test]
    fn conda_is_told_that_pip_removed_its_torch() {
        let trial = Trial::conda();
        let files = r#"{"files": ["lib/python3.11/site-packages/torch/__init__.py"]}"#;
        put(
            &trial.env.prefix,
            "conda-meta/pytorch-2.5.1-py3.11_cuda12.4_cudnn9.1.0_0.json",
            files,
        );
        trial.finds("package-damaged", Severity::Error);
        assert_eq!(
            trial.commands()[0],
            "conda remove --yes --force --prefix ENV pytorch"
        );

        put(&trial.env.site, "torch/__init__.py", "");
        trial.is_silent();
    }
}
