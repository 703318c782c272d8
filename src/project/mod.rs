//! A project's files: what they would install, and the smallest change that makes it run.
//!
//! `read` turns the files into a [`Project`]. `forecast` works out which build the installer would
//! take, and `judge` what is wrong with that. `remedy` finds the nearest build that runs,
//! `revision` the lines that must change for it, and `commands` and `write` give the result.

mod bounds;
mod commands;
mod companions;
mod conda_spec;
mod dockerfile;
mod draft;
mod extensions;
mod family;
mod forecast;
mod frameworks;
mod judge;
mod last;
mod lists;
mod locked;
mod model;
mod ranges;
mod read;
mod remedy;
mod review;
mod revision;
mod rules;
mod selection;
mod settings;
mod situation;
mod solving;
#[cfg(test)]
mod tests;
mod tied;
mod url;
mod write;

pub(crate) use draft::review;
pub(crate) use lists::{LIST_HEADER, ListFile, Lists};
pub(crate) use model::{Format, Project};
pub(crate) use read::{Surroundings, read};
pub(crate) use review::{Answer, Options, Summary};
pub(crate) use revision::Change;
pub(crate) use rules::{CONFLICT, RULES};
pub(crate) use settings::{Access, Settings};
pub(crate) use solving::{Failure, Question, Release, Releases, Reply, Resolver, Scope};
