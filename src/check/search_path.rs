//! Commands that edit a list such as `LD_LIBRARY_PATH`. There is none where a snapshot has lost a
//! part of the list.

use crate::check::prelude::*;
use crate::machine::Host;
use crate::machine::snapshot::is_redacted;

/// None also where the list does not have `entry`.
pub(super) fn without(host: &Host, variable: &str, entry: &str) -> Option<Step> {
    let (taken, rest): (Vec<_>, Vec<_>) =
        entries(host, variable).partition(|one| one.trim_end_matches('/') == entry);
    taken.first().and(setting(variable, &rest))
}

pub(super) fn with_first(host: &Host, variable: &str, entry: &str) -> Option<Step> {
    let all: Vec<&str> = std::iter::once(entry)
        .chain(entries(host, variable))
        .collect();
    setting(variable, &all)
}

fn entries<'a>(host: &'a Host, variable: &str) -> impl Iterator<Item = &'a str> + use<'a> {
    let list = host.variable(variable).unwrap_or_default();
    list.split(':').filter(|entry| !entry.is_empty())
}

fn setting(variable: &str, entries: &[&str]) -> Option<Step> {
    match entries {
        [] => Some(Step::new(["unset", variable])),
        _ if entries.iter().copied().any(is_redacted) => None,
        _ => Some(Step::new::<&str>([]).with_env(variable, entries.join(":"))),
    }
}
