use crate::check::prelude::*;

pub(super) const RULE: Rule = Rule {
    id: id::INSTALLER_LEFTOVERS,
    title: "An interrupted pip left folders behind",
    explanation: "Before pip replaces a package, it renames the old folders so that they start with `~`. If pip is \
        killed or the disk fills up, they stay. Python never imports them, so this is only a note. They take disk \
        space, and pip warns of an \"invalid distribution\". Delete them.",
    sources: &["https://github.com/pypa/pip/blob/main/src/pip/_internal/utils/temp_dir.py"],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    const MOST_SHOWN: usize = 6;
    let (_, health) = context.health()?;
    // A damaged package's finding names them as its cause.
    (!health.leftovers.is_empty() && health.damaged.is_empty() && health.unfinished.is_empty())
        .then_some(())?;
    let names = list(health.leftovers.iter().take(MOST_SHOWN), "and");
    let summary =
        format!("An interrupted pip left {names} in site-packages. Python does not import them.");
    let advice = "Delete what starts with ~ there, to get the space back.";
    Some(RULE.info(summary).with_advice(advice))
}
