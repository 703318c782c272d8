use std::collections::BTreeMap;

use pep440_rs::Operator;

use super::remedy;
use crate::base::spec::Spec;
use crate::base::version::series_of;
use crate::check::prelude::*;
use crate::machine::health::{Harm, Owner, Unmet};

pub(super) const RULE: Rule = Rule {
    id: id::REQUIREMENT_UNMET,
    title: "A GPU package requires something that is missing, or has another version",
    explanation: "These are what `pip check` reports, for the GPU packages. It is an error where the package's \
        own source shows that its import fails: it imports the missing module, or a name that the installed version \
        lacks. A package that is missing or too old, with no such proof, is a warning. Any other version is only a \
        note, since most such pins harm nothing. Install what is required; torch can stay.",
    sources: &["https://pip.pypa.io/en/stable/cli/pip_check/"],
    check,
    ..Rule::USUAL
};

const MOST_SHOWN: usize = 5;

fn check(context: &Context<'_>) -> Vec<Finding> {
    let Some((env, health)) = context.health() else {
        return Vec::new();
    };
    let of_harm = |wanted| {
        let is_told = move |one: &&Unmet| harm(one) == wanted && !has_own_rule(env, one);
        health.unmet.iter().filter(is_told)
    };

    let mut by_package: BTreeMap<&str, Vec<&Unmet>> = BTreeMap::new();
    for one in of_harm(Harm::Stops).chain(of_harm(Harm::Some)) {
        by_package.entry(&one.package.name).or_default().push(one);
    }
    let stale: Vec<&Unmet> = of_harm(Harm::None).collect();
    let note = (!stale.is_empty()).then(|| {
        let note = RULE.info(
            "Some versions are outside the range that a package asks for. No harm was found.",
        );
        let lines = stale.iter().take(MOST_SHOWN).map(|one| statement(one));
        note.with_all_evidence(lines)
    });
    let of_package = |own: Vec<&Unmet>| finding(context, env, &own);
    let grave = by_package.into_values().filter_map(of_package);
    grave.chain(note).collect()
}

fn has_own_rule(env: &PythonEnv, unmet: &Unmet) -> bool {
    let wanted = unmet
        .requirement
        .parse::<Spec>()
        .map(|spec| spec.name)
        .unwrap_or_default();
    let is_judged = |name| env.package(name).is_some_and(|it| it.linkage.is_some());
    let of_family = ["torchvision", "torchaudio"].contains(&unmet.package.name.as_str());
    match wanted.as_str() {
        "torch" => unmet.installed.is_none() || of_family || is_judged(&unmet.package.name),
        name if name.contains("triton") && unmet.package.name == "torch" => {
            unmet.installed.is_some()
        }
        name => {
            name.starts_with("jax")
                && unmet.package.name.starts_with("jax")
                && unmet.failure.is_none()
        }
    }
}

fn harm(unmet: &Unmet) -> Harm {
    let is_too_old = |installed: &Owner| {
        let range = unmet.requirement.parse::<Spec>().map(|spec| spec.versions);
        range
            .iter()
            .flat_map(|range| range.iter())
            .any(|clause| match clause.operator() {
                // An earlier fix of the same series lacks no feature.
                Operator::GreaterThan | Operator::GreaterThanEqual => {
                    !clause.contains(&installed.version)
                        && !series_of(clause.version()).contains(&installed.version)
                }
                Operator::Equal | Operator::EqualStar | Operator::TildeEqual => {
                    installed.version.release().first() < clause.version().release().first()
                }
                _ => false,
            })
    };
    match &unmet.installed {
        _ if unmet.failure.is_some() => Harm::Stops,
        Some(installed) if !is_too_old(installed) => Harm::None,
        _ => Harm::Some,
    }
}

fn statement(unmet: &Unmet) -> String {
    let state = match &unmet.installed {
        Some(installed) => format!("and {} is installed", installed.version),
        None => "which is not installed".to_owned(),
    };
    format!("{} requires {}, {state}.", unmet.package, unmet.requirement)
}

/// For the requirements of one package, the gravest first.
fn finding(context: &Context<'_>, env: &PythonEnv, all: &[&Unmet]) -> Option<Finding> {
    let (first, others) = all.split_first()?;
    let effect = match &first.failure {
        Some(failure) => format!("`import {}` fails.", failure.stops),
        None => "Some of its parts may fail.".to_owned(),
    };
    let summary = format!("{} {effect}", statement(first));
    let finding = RULE.about(&first.package, harm(first), summary);
    let proof = first.failure.iter().map(ToString::to_string);
    let others = others.iter().take(MOST_SHOWN).map(|one| statement(one));
    let finding = finding.with_all_evidence(proof.chain(others));
    let is_on_torch = |one: &&&Unmet| one.installed.as_ref().is_some_and(|it| it.name == "torch");
    if let Some(on_torch) = all.iter().find(is_on_torch) {
        let advice = format!(
            "Or change torch: `envcheck install \"{}\"`.",
            on_torch.requirement
        );
        return Some(remedy::replace(context, env, &first.package, finding).with_advice(advice));
    }
    let concerned = first.installed.as_ref().unwrap_or(&first.package);
    let requirements: Vec<&str> = all.iter().map(|one| one.requirement.as_str()).collect();
    let step = remedy::satisfy(env, concerned, &requirements);
    Some(finding.with_repair("Install what it requires:", [step]))
}
