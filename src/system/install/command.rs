//! Turns a step into a process: finds its program, and hands it the mirror's credentials.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::machine::Installer;
use crate::matrix::{COMPANIONS, Mirror};
use crate::plan::{Action, WheelSource};
use crate::report::Step;
use crate::system::probe::System;
use crate::system::probe::python::paths::{path_after, shell_function};

pub(super) fn program_of(step: &Step) -> &str {
    step.argv.first().map_or("", String::as_str)
}

/// The full path.
pub(super) fn find(program: &str) -> Option<PathBuf> {
    if program.contains(['/', '\\']) {
        return std::path::absolute(program)
            .ok()
            .filter(|path| path.is_file());
    }
    let system = System::real();
    let function = shell_function(&system, program).filter(|path| path.is_file());
    function
        .map(Path::to_owned)
        .or_else(|| system.which(program))
}

/// Credentials go into variables, because every user of a computer can read a process's arguments.
pub(super) fn command(step: &Step, mirror: &Mirror) -> io::Result<Command> {
    let mut private: Vec<(WheelSource, String)> = Vec::new();
    let step = step.changed(|action| {
        if let Action::Install(install) = action {
            install.sources.retain(|source| {
                let url = source.url().and_then(|url| with_credentials(url, mirror));
                private.extend(url.clone().map(|url| (source.clone(), url)));
                url.is_none()
            });
        }
    });
    let mut command = Command::new(find(program_of(&step)).ok_or(io::ErrorKind::NotFound)?);
    command.args(step.argv.iter().skip(1));
    for (name, value) in step.env() {
        match value {
            "" => command.env_remove(name),
            _ => command.env(name, value),
        };
    }
    if let Some(first) = &step.first_on_path {
        command.envs(path_after([first.into()]).map(|path| ("PATH", path)));
    }
    for (source, url) in private {
        // Some of the variables are lists, to which the user's own entries still belong.
        let (variable, separator) = match (source, step.installer() == Some(Installer::Uv)) {
            (WheelSource::Index(_), false) => ("PIP_INDEX_URL", None),
            (WheelSource::Index(_), true) => ("UV_DEFAULT_INDEX", None),
            (WheelSource::ExtraIndex(_), false) => ("PIP_EXTRA_INDEX_URL", Some(' ')),
            (WheelSource::ExtraIndex(_), true) => ("UV_EXTRA_INDEX_URL", Some(' ')),
            (_, false) => ("PIP_FIND_LINKS", Some(' ')),
            (_, true) => ("UV_FIND_LINKS", Some(',')),
        };
        let earlier = command.get_envs().find(|(name, _)| *name == variable);
        let earlier = earlier.and_then(|(_, value)| Some(value?.to_str()?.to_owned()));
        let others = earlier.or_else(|| std::env::var(variable).ok());
        match separator.zip(others.filter(|own| !own.is_empty())) {
            Some((separator, own)) => command.env(variable, format!("{url}{separator}{own}")),
            None => command.env(variable, url),
        };
        // Refused, pip would ask for other credentials, and find no terminal.
        command.env("PIP_NO_INPUT", "1");
    }
    Ok(command)
}

fn with_credentials(url: &str, mirror: &Mirror) -> Option<String> {
    // A project's last step names the pages of torch's companions.
    let mut pages = COMPANIONS
        .iter()
        .filter_map(|name| url.strip_suffix(&format!("/{name}/")));
    let (url, page) = url.split_at(pages.next().unwrap_or(url).len());
    let variant = url.trim_end_matches('/').rsplit('/').next()?;
    let private = mirror
        .url_with_credentials(variant)
        .filter(|_| mirror.url(variant) == url)?;
    // uv splits some variables at commas.
    Some((private + page).replace(',', "%2C"))
}
