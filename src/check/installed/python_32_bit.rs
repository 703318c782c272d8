use crate::check::prelude::*;

pub(super) const RULE: Rule = Rule {
    id: id::PYTHON_32_BIT,
    title: "This Python is 32-bit",
    explanation: "torch and CUDA exist only for 64-bit Pythons, so pip answers \"No matching distribution \
        found\" for every version. Install a 64-bit Python, which can stand beside this one, and make a new \
        environment with it.",
    sources: &["https://docs.pytorch.org/docs/stable/notes/windows.html"],
    hides: &[id::TORCH_MISSING],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    context.machine.python.known().filter(|env| env.is_32_bit)?;
    let finding = RULE.error("This Python is 32-bit, and torch exists only for 64-bit Pythons.");
    let advice = "Install a 64-bit Python, and make a new environment with it.";
    Some(finding.with_advice(advice).fixed_by_plan())
}

#[cfg(test)]
mod tests {
    use crate::binary::sample::Pe;
    use crate::check::installed::trial::Trial;
    use crate::report::Severity;

    #[test]
    fn only_a_32_bit_python_is_replaced() {
        let trial = Trial::windows();
        let python = |is_32_bit| {
            Pe {
                is_32_bit,
                ..Pe::default()
            }
            .bytes()
        };
        std::fs::write(&trial.env.python, python(true)).unwrap();
        trial.finds("python-32-bit", Severity::Error);
        assert_eq!(trial.report().findings.len(), 1);
        assert!(trial.commands()[0].ends_with("-m venv .venv"));
        assert!(!trial.commands().concat().contains("PYTHON"));

        std::fs::write(&trial.env.python, python(false)).unwrap();
        trial.finds("torch-missing", Severity::Warning);
    }
}
