use crate::check::prelude::*;

pub(super) const RULE: Rule = Rule {
    id: id::TORCH_MISSING,
    title: "torch is not installed in this Python",
    explanation: "The Python environment that was judged has no torch, and no other framework. The \
        report names the environment and why it was chosen; if torch is in another one, pass that with `--python`, or list them all with \
        `--all-envs`. Otherwise run the plan that follows the findings.",
    sources: &["https://pytorch.org/get-started/locally/"],
    check,
    ..Rule::USUAL
};

fn check(context: &Context<'_>) -> Vec<Finding> {
    if !context.frameworks().is_empty() {
        return Vec::new();
    }
    let summary = match &context.machine.python {
        Fact::Known { value: env, .. }
            if env.packages_complete && env.package("torch").is_none() =>
        {
            "torch is not installed in this Python."
        }
        Fact::Absent { .. } => "No Python was found, and so no torch.",
        _ => return Vec::new(),
    };
    vec![RULE.warning(summary).fixed_by_plan()]
}
