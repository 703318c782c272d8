//! Turns a project's files into a [`Project`]. Other files are reached only through a callback.

mod environment;
pub(super) mod ini;
mod limits;
mod local;
mod lock;
mod poetry;
mod pyproject;
mod requirements;
mod setup;
pub(super) mod toml;
pub(super) mod yaml;

use std::path::Path;

pub(super) use requirements::logical_lines;

use super::model::{Document, Format, LineSpan, Project};
use crate::base::error::{Error, Result};

/// What a project can refer to outside its own file.
pub(crate) trait Surroundings {
    /// The decoded text of a file.
    fn text(&self, path: &Path) -> Result<String>;

    fn exists(&self, path: &Path) -> bool {
        self.text(path).is_ok()
    }

    fn variable(&self, _name: &str) -> Option<String> {
        None
    }
}

/// Only files.
impl<F: Fn(&Path) -> Result<String>> Surroundings for F {
    fn text(&self, path: &Path) -> Result<String> {
        self(path)
    }
}

pub(crate) type Load<'a> = &'a dyn Surroundings;

/// Reads the file at `path`, with those that it includes.
pub(crate) fn read(path: &Path, load: Load) -> Result<Project> {
    let mut project = read_file(path, load)?;
    local::read(&mut project, load);
    if project.is_pyproject() {
        lock::read(&mut project, load);
    }
    project.check_limits(LineSpan::START)?;
    Ok(project)
}

fn read_file(path: &Path, load: Load) -> Result<Project> {
    let root = Document::load(path, load)?;
    if super::dockerfile::is_dockerfile(&root) {
        return super::dockerfile::read(&root, load);
    }
    read_as(format_of(&root)?, root, load)
}

pub(super) fn read_as(format: Format, root: Document, load: Load) -> Result<Project> {
    let mut project = Project {
        format,
        documents: vec![root],
        ..Project::default()
    };
    match format {
        Format::Requirements => requirements::Reader::new(&mut project, load).document(0)?,
        Format::Environment => environment::read(&mut project, load)?,
        Format::CondaList => environment::read_list(&mut project)?,
        Format::Setup => setup::read(&mut project, load)?,
        Format::Pyproject => pyproject::read(&mut project)?,
    }
    Ok(project)
}

impl Document {
    pub(super) fn load(path: &Path, load: Load) -> Result<Self> {
        Ok(Self {
            path: path.to_owned(),
            text: visible(&load.text(path)?),
        })
    }
}

/// Evens out what editors and web pages leave in a file, and nobody sees.
pub(super) fn visible(text: &str) -> String {
    let evened = |c| match c {
        '\u{feff}' | '\u{200b}' | '\u{1a}' => None,
        '\u{a0}' | '\u{202f}' | '\u{3000}' => Some(' '),
        _ => Some(c),
    };
    text.chars().filter_map(evened).collect()
}

/// For a kind of file that is known and not read: what it is, and what to give in its place.
fn refusal(name: &str) -> Option<(&'static str, &'static str)> {
    const USUAL: &str =
        "give a requirements.txt, an environment.yml, a pyproject.toml or a setup.py";
    const BESIDE: &str = "give the pyproject.toml beside it, which is read together with its lock";
    let extension = name.rsplit_once('.').map_or("", |(_, extension)| extension);
    Some(match (name, extension) {
        ("uv.lock" | "poetry.lock", _) => ("a lock file", BESIDE),
        ("pipfile" | "pipfile.lock", _) => {
            ("Pipenv's file", "give the output of `pipenv requirements`")
        }
        ("pixi.toml" | "pixi.lock", _) => (
            "Pixi's file",
            "give the output of `pixi workspace export conda-environment`",
        ),
        ("pdm.lock", _) => ("PDM's lock file", "give the output of `pdm export`"),
        (_, "toml") if name.starts_with("pylock.") => ("a pylock.toml", USUAL),
        ("conda-lock.yml", _) => (
            "conda-lock's file",
            "give the output of `conda-lock render`",
        ),
        ("meta.yaml" | "recipe.yaml", _) => ("a conda recipe", USUAL),
        ("tox.ini", _) => ("tox's file", USUAL),
        ("makefile", _) | (_, "sh" | "bat" | "ps1") => ("a script", USUAL),
        (_, "py") if !name.contains("setup") => ("a Python program", USUAL),
        (_, "ipynb") => ("a notebook", USUAL),
        (_, "md" | "rst") => ("a document", USUAL),
        _ => return None,
    })
}

/// The contents outrank the name: conda's exports are often saved as requirements.txt.
pub(super) fn format_of(document: &Document) -> Result<Format> {
    let name = document.path.file_name().unwrap_or_default();
    let name = name.to_string_lossy().to_ascii_lowercase();
    if let Some((kind, hint)) = refusal(&name) {
        let path = document.path.display();
        let error = Error::new(format!("cannot read {path}: {kind} is not supported"));
        return Err(error.with_hint(hint));
    }
    if name.ends_with(".py") || name.ends_with(".cfg") {
        return Ok(Format::Setup);
    }
    let lines = || document.text.lines().map(str::trim);
    let has_key = |line: &str| {
        line.split_once(':')
            .is_some_and(|(key, _)| key.trim().eq_ignore_ascii_case("dependencies"))
    };
    let has_table = |line: &str| line.starts_with("[project]") || line.starts_with("[tool.");
    let is_conda_export = |line: &str| {
        line == "@EXPLICIT"
            || (line.starts_with('#') && line.contains("conda create --name <env> --file"))
    };
    // People keep the header and turn the lines into pip's, or drop it and keep conda's.
    let is_conda_line = |line: &str| {
        let parts: Vec<&str> = line.split('=').collect();
        parts.len() == 3
            && parts
                .iter()
                .all(|part| !part.is_empty() && !part.contains(['<', '>', ' ', '#', '/', ';']))
    };
    let is_pips = |line: &str| !line.starts_with('#') && line.contains("==");
    Ok(if name.ends_with(".toml") {
        Format::Pyproject
    } else if name.ends_with(".yml") || name.ends_with(".yaml") || lines().any(has_key) {
        Format::Environment
    } else if lines().any(has_table) {
        Format::Pyproject
    } else if lines().any(|line| is_conda_export(line) || is_conda_line(line))
        && !lines().any(is_pips)
    {
        Format::CondaList
    } else {
        Format::Requirements
    })
}

/// The line without its comment, and the comment with the blanks before it.
pub(super) fn split_comment(line: &str) -> (&str, &str) {
    split_before(line, '#')
}

/// Splits before the first word that starts with `sign`, and the blanks before it.
fn split_before(line: &str, sign: char) -> (&str, &str) {
    let starts_word = |at: &usize| *at == 0 || line[..*at].ends_with(char::is_whitespace);
    let mut signs = line.match_indices(sign).map(|(at, _)| at);
    let at = signs.find(starts_word).unwrap_or(line.len());
    line.split_at(line[..at].trim_end().len())
}

/// Whether the line has nothing but a comment, if that.
pub(super) fn is_blank(line: &str) -> bool {
    split_comment(line).0.is_empty()
}
