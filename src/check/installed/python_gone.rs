use crate::check::prelude::*;

pub(super) const RULE: Rule = Rule {
    id: id::PYTHON_GONE,
    title: "The Python that this environment was made from is gone",
    explanation: "A venv's interpreter is a link to the Python that made it. Once that is removed, as by an \
        upgrade of the system or a copy to another machine, nothing in the environment runs. Put the same \
        Python back, or make the environment again.",
    sources: &["https://docs.python.org/3/library/venv.html"],
    hides: &[id::TORCH_MISSING],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let target = context.machine.python.known()?.lost_interpreter.as_ref()?;
    let summary =
        format!("This environment's interpreter is a link to {target}, which does not exist.");
    let advice = "Install that Python again to keep the packages, or make a new environment.";
    Some(RULE.error(summary).with_repair(advice, []))
}

#[cfg(all(test, unix))]
mod tests {
    use crate::check::installed::trial::Trial;
    use crate::report::Severity;

    #[test]
    fn a_link_is_a_fault_only_while_it_leads_nowhere() {
        let trial = Trial::venv();
        trial.env.torch("2.5.1+cu124", &[]);
        std::fs::remove_file(&trial.env.python).unwrap();
        std::os::unix::fs::symlink(trial.system.path("/opt/python3.11"), &trial.env.python)
            .unwrap();
        let finding = trial.finds("python-gone", Severity::Error);
        assert!(finding.summary.contains("/opt/python3.11"));

        trial.system.write("/opt/python3.11", "");
        trial.is_silent();
    }
}
