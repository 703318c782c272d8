use super::{each_fault, is_torch_damaged, remedy};
use crate::check::prelude::*;
use crate::machine::health::{BrokenImport, Harm};

pub(super) const RULE: Rule = Rule {
    id: id::PACKAGE_IMPORT_FAILS,
    title: "A package imports a name that another package does not have",
    explanation: "The metadata of both allows the pair, but one was written for an older or a newer release of the \
        other. basicsr imports a module that torchvision 0.17 removed, and a new torchao calls functions that an old \
        torch lacks. envcheck finds this in their source, and reports only a statement that always runs on import. \
        Take another release of one of them.",
    sources: &["https://docs.python.org/3/reference/import.html"],
    check: |context| each_fault(context, |health| &health.broken_imports, check),
    ..Rule::USUAL
};

fn check(context: &Context<'_>, env: &PythonEnv, import: &BrokenImport) -> Option<Finding> {
    (!is_torch_damaged(env)).then_some(())?;
    let (package, module) = (&import.package, &import.failure.stops);
    let other = match &import.provider {
        Some(provider) => provider.to_string(),
        None => "an environment without pkg_resources".into(),
    };
    let summary = format!("{package} does not work with {other}. `import {module}` fails.");
    let finding = RULE.about(package, Harm::Stops, summary);
    let finding = finding.with_evidence(import.failure.to_string());
    if import.provider.is_some() {
        return Some(remedy::replace(context, env, package, finding));
    }
    let step = remedy::satisfy(env, package, &["setuptools<81"]);
    Some(finding.with_repair("Install a setuptools that has it:", [step]))
}
