//! The findings of `package-damaged` for files that differ from the installer's list.

use super::remedy;
use crate::check::libraries::not_found;
use crate::check::prelude::*;
use crate::machine::health::{Damaged, Harm, Health};

pub(in crate::check) fn findings(rule: &Rule, context: &Context<'_>) -> Vec<Finding> {
    let Some((env, health)) = context.health() else {
        return Vec::new();
    };
    let damaged = health.damaged.iter().filter(|one| !has_own_rule(env, one));
    let damaged = damaged.map(|one| {
        let finding = described(rule, one, health);
        let name = &one.package.name;
        match remedy::reinstall(context, env, one) {
            _ if one.harm == Harm::None => finding,
            Some(step) => finding.with_commands("Write its files again:", [step]),
            None => finding.with_advice(format!("Install {name} again, from where you had it.")),
        }
        .with_reinstall_helps(true)
    });
    let unfinished = health.unfinished.iter().map(|name| {
        let summary = format!("{name} is half written: its folder has no version, and no installer has a record of it.");
        let finding = with_leftovers(rule.error(summary), health).about(name);
        finding.with_advice(format!("Install {name} again: `envcheck install {name}`.")).fixed_by_plan()
    });
    damaged.chain(unfinished).collect()
}

fn has_own_rule(env: &PythonEnv, damaged: &Damaged) -> bool {
    let is_not_found = |path: &String| not_found(env).iter().any(|it| path.ends_with(&it.file));
    let is_known = env.package(&damaged.package.name).is_some_and(|package| {
        package.damage.is_some()
            || package
                .linkage
                .as_ref()
                .is_some_and(|it| it.overwritten == Some(true))
    });
    let is_of_nvidia = damaged.package.name.starts_with("nvidia-");
    is_known || (is_of_nvidia && damaged.cut == 0 && damaged.files.iter().any(is_not_found))
}

fn described(rule: &Rule, damaged: &Damaged, health: &Health) -> Finding {
    let Damaged { package, harm, .. } = damaged;
    let count = |count: usize, state: &str| match count {
        0 => None,
        1 => Some(format!("1 file is {state}")),
        _ => Some(format!("{count} files are {state}")),
    };
    let faults = [
        count(damaged.gone, "gone"),
        count(damaged.cut, "cut short"),
        damaged
            .lacks_record
            .then(|| "its record (.dist-info) is gone or incomplete".to_owned()),
    ];
    let effect = match (&damaged.stops, harm) {
        (Some(module), _) => format!("`import {module}` fails."),
        _ if damaged.files.is_empty() => {
            "Installers and other packages take it for not installed.".to_owned()
        }
        (_, Harm::Stops) => "It cannot be loaded.".to_owned(),
        (_, Harm::Some) => "Some of its parts will fail.".to_owned(),
        (_, Harm::None) => "Nothing is known to need them.".to_owned(),
    };
    let faults = list(faults.into_iter().flatten(), "and");
    let summary = format!("{package} is incomplete: {faults}. {effect}");
    let finding = rule.about(package, *harm, summary);
    with_leftovers(finding.with_all_evidence(&damaged.files), health)
}

fn with_leftovers(finding: Finding, health: &Health) -> Finding {
    let left = |first| format!("An install was interrupted here, and left {first}.");
    finding.with_all_evidence(health.leftovers.first().map(left))
}
