use crate::check::prelude::*;

pub(in crate::check) const RULE: Rule = Rule {
    id: id::PACKAGE_UNREADABLE,
    title: "You may not read some files of the environment",
    explanation: "The packages could not be examined. A Python that you start cannot read these files either, so \
        its import is likely to fail. This happens after an install by root or by another user with a strict umask. \
        Their owner can give everyone the right to read them, with `chmod -R a+rX`.",
    sources: &["https://man7.org/linux/man-pages/man2/umask.2.html"],
    hides: &[
        id::PACKAGE_DAMAGED,
        id::TORCH_MISSING,
        id::CUDA_LIBRARY_MISSING,
    ],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    const MOST_SHOWN: usize = 3;
    let (_, health) = context
        .health()
        .filter(|(_, health)| !health.unread.is_empty())?;
    let finding = RULE
        .warning("The packages could not be examined, and Python cannot read these files either.");
    let finding = finding.with_all_evidence(health.unread.iter().take(MOST_SHOWN));
    let advice = "Ask their owner to make them readable, or make an environment of your own: `envcheck install --python 3.12`.";
    Some(finding.with_advice(advice).with_reinstall_helps(false))
}
