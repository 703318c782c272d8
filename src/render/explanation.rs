//! An explanation of a log, as text.

use super::findings::finding;
use super::plan::plan;
use super::style::wrap;
use super::style::{heading, paragraphs, prose};
use crate::base::id;
use crate::explain::{Explanation, LogFacts};
use crate::plan::shell::Shell;
use crate::report::{Class, Finding};

const NOTHING_KNOWN: &str = "envcheck recognises no failure in this log. That does not show that \
    the machine or the run is fine: `envcheck` checks the machine, and errors go to stderr, which a log may lack.";

pub(crate) fn explanation(explanation: &Explanation, shell: Shell) -> String {
    let mut parts = Vec::new();
    match explanation.report.findings.split_first() {
        None => parts.push(prose(NOTHING_KNOWN)),
        Some((root, rest)) => {
            let (rivals, others) = rest.split_at(explanation.rivals.min(rest.len()));
            parts.push(headline(root));
            parts.push(finding(root, shell));
            parts.push(rival_list(rivals));
            let test = explanation.test.iter();
            parts.extend(test.map(|test| heading("To tell them apart:") + &wrap("  ", 2, test)));
            parts.extend(others.iter().map(|other| finding(other, shell)));
        }
    }
    parts.extend(explanation.report.plan.iter().map(|one| plan(one, shell)));
    parts.extend(explanation.notes.iter().map(|note| prose(note)));
    parts.push(facts(&explanation.facts));
    paragraphs(parts)
}

/// Answers "is this my environment or my code?" before anything else.
fn headline(root: &Finding) -> String {
    if root.id == id::PROGRAM_FAILED {
        return heading(
            "The log shows an exception. envcheck can say where it was raised, but not why.",
        );
    }
    if !root.is_error() {
        return heading("No GPU fault is certain from this log, but note:");
    }
    let place = match root.class {
        Class::Environment => "the environment",
        Class::Hardware => "the GPU itself",
        Class::Workload => "the size of the job",
        Class::Code => "the code or its data",
    };
    let reinstalling = match root.reinstall_helps {
        Some(true) => "Installing the right software would fix it.",
        Some(false) => "",
        None => "Whether reinstalling helps depends on the steps below.",
    };
    heading(format!("The log points to {place}. {reinstalling}").trim_end())
}

fn rival_list(rivals: &[Finding]) -> String {
    if rivals.is_empty() {
        return String::new();
    }
    let entry = |rival: &Finding| wrap("  - ", 4, &format!("{}: {}", rival.id, rival.summary));
    heading("Other causes that fit, likeliest first:")
        + &rivals.iter().map(entry).collect::<String>()
}

fn facts(facts: &LogFacts) -> String {
    let title = |os| if os == "linux" { "Linux" } else { "Windows" };
    let labelled = [
        ("", facts.gpu()),
        ("driver ", facts.driver()),
        ("torch ", facts.torch()),
        ("Python ", facts.python()),
        ("", facts.os().map(title)),
    ];
    let shown = |(label, value): (&str, Option<&str>)| Some(format!("{label}{}", value?));
    let known: Vec<String> = labelled.into_iter().filter_map(shown).collect();
    if known.is_empty() {
        return String::new();
    }
    wrap("Read from the log: ", 2, &known.join(", "))
}
