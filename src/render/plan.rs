//! A plan as text.

use super::findings::commands;
use super::style::{DOUBTFUL, is_verbose};
use super::style::{HEADING, paint, table, wrap};
use crate::base::text::{list, printable};
use crate::plan::shell::Shell;
use crate::plan::{PlannedPackage, Weight};
use crate::report::{Plan, Step};
use crate::resolve::Rejection;

/// The heading, the notes, then the commands: the order of every command that shows a plan.
pub(crate) fn plan(plan: &Plan, shell: Shell) -> String {
    reasons(plan, shell, true) + &commands(&plan.steps, shell, 2)
}

/// What the commands change.
fn heading(plan: &Plan) -> String {
    let new = plan.packages.iter().filter(|package| !package.is_installed);
    let (new, replaces) = (names(plan, new), list(&plan.replaces, "and"));
    let all = packages(plan);
    if plan.satisfied {
        return wrap(&paint(HEADING, "Already installed: "), 2, &all);
    }
    let text = match (new.is_empty(), replaces.is_empty()) {
        (false, true) => format!("install {new}"),
        (false, false) => format!("replace {replaces} with {new}"),
        (true, false) => format!("keep {all}, and change {replaces}"),
        (true, true) => format!("keep {all}, and install what is missing"),
    };
    wrap(&paint(HEADING, "Plan: "), 2, &text)
}

/// `torch 2.5.1+cu118 and torchvision 0.20.1+cu118`.
pub(crate) fn packages(plan: &Plan) -> String {
    names(plan, plan.packages.iter())
}

fn names<'a>(plan: &Plan, packages: impl Iterator<Item = &'a PlannedPackage>) -> String {
    let compiled = plan.compiles.iter().map(|it| format!("{it} (compiled)"));
    let labels = packages.map(|package| package.label.clone());
    printable(&list(labels.chain(compiled), "and"))
}

/// What comes before the commands or the file. A file is free of any environment, so what the
/// commands would do to one is said only `with_commands`.
pub(crate) fn reasons(plan: &Plan, shell: Shell, with_commands: bool) -> String {
    let of_weight = |weight| {
        plan.notes
            .iter()
            .filter(move |it| plan.weight(it) == weight)
    };
    let important = format!("  - {} ", paint(DOUBTFUL, "Important:"));
    let decisive = of_weight(Weight::Decisive).map(|note| wrap(&important, 4, note));
    let background = of_weight(Weight::Background).filter(|_| is_verbose());
    let notes = String::from_iter(decisive) + &bullets(of_weight(Weight::Usual).chain(background));
    if !with_commands {
        return wrap(&paint(HEADING, "Plan: "), 2, &packages(plan)) + &notes + "\n";
    }
    let needs_powershell = |step: &Step| step.command(shell).starts_with(['&', '$']);
    let about_commands = [
        (shell == Shell::PowerShell && plan.steps.iter().any(needs_powershell)).then(|| {
            "These are for PowerShell. For cmd or the Anaconda Prompt, add `--shell cmd`.".into()
        }),
        plan.site
            .activation()
            .map(|command| format!("Afterwards, enter the environment with `{command}`.")),
    ];
    heading(plan) + &notes + &bullets(about_commands.iter().flatten()) + "\n"
}

pub(crate) fn bullets<'a>(notes: impl IntoIterator<Item = &'a String>) -> String {
    notes.into_iter().map(|it| wrap("  - ", 4, it)).collect()
}

pub(crate) fn rejections(rejections: &[Rejection]) -> String {
    if rejections.is_empty() {
        return String::new();
    }
    let row = |it: &Rejection| vec![format!("  {}", printable(&it.build)), printable(&it.reason)];
    let rows: Vec<Vec<String>> = rejections.iter().map(row).collect();
    format!("{}\n{}\n", paint(HEADING, "Not chosen:"), table(&rows))
}
