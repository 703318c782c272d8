//! How to make torch load its own copy of a library again.

use super::wheels::Wheel;
use crate::check::prelude::*;
use crate::check::repair;
use crate::check::search_path;
use crate::machine::loading::{Loaded, Route};
use crate::plan::Install;

/// For a copy from outside the environment, takes away what leads the loader to it.
pub(super) fn step_aside(context: &Context<'_>, finding: Finding, copy: &Loaded) -> Finding {
    let mut finding = finding.with_evidence(format!("The loader takes {}.", copy.path));
    if let Some(own) = &copy.displaces {
        finding = finding.with_evidence(format!("The environment's own copy is {own}."));
    }
    let Some(variable) = copy.route.variable().filter(|_| copy.displaces.is_some()) else {
        let advice = "Give the environment a copy of its own, or replace that one with the release that torch was built for.";
        return finding.with_advice(advice).with_reinstall_helps(true);
    };
    let entry = match copy.route {
        Route::LdPreload => &copy.path,
        _ => copy.folder(),
    };
    let step = search_path::without(&context.machine.host, variable, entry);
    let step = step.filter(|_| copy.route != Route::Path);
    let advice = format!(
        "Take {entry} out of {variable}, here and in the file that sets it. torch brings its own copy."
    );
    finding
        .with_commands(advice, step)
        .with_reinstall_helps(false)
}

/// Puts back the wheels that torch asks for.
pub(super) fn restore(
    context: &Context<'_>,
    env: &PythonEnv,
    finding: Finding,
    wheels: &[&Wheel<'_>],
) -> Finding {
    // An installer would take these for satisfied.
    let recorded = wheels.iter().filter_map(|wheel| {
        wheel
            .installed
            .filter(|installed| wheel.wanted.versions.contains(&installed.version))
    });
    let mut steps: Vec<Step> = recorded
        .map(|package| repair::reinstall(env, package))
        .collect();
    let needs_force = !steps.is_empty();
    let others = wheels
        .iter()
        .filter(|wheel| wheel.installed.is_none() || wheel.falls_short());
    let others: Vec<String> = others.map(|wheel| wheel.requirement()).collect();
    if !others.is_empty() {
        steps.push(repair::install(env, Install::of(others)));
    }
    let names = list(wheels.iter().map(|wheel| &wheel.wanted.name), "and");
    let advice = format!("Install {names} again, as torch requires. torch can stay.");
    if needs_force || wheels.is_empty() {
        finding.with_repair(&advice, steps)
    } else {
        repair::by_plan_or(context, finding, &advice, steps)
    }
}
