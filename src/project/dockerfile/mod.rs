//! A Dockerfile: its base image, and the packages that its commands install.
//!
//! `stage` follows the instructions, and `commands` the shell in them. `packages` makes one
//! [`Project`] of the installs, which is judged as any other is, on a machine that has the image's
//! Python and the host's driver. `judge` adds what is wrong with the image itself.

mod base;
mod commands;
mod judge;
mod packages;

mod shell;
mod stage;
mod start;

use super::model::{Document, Project};
use super::read::Load;
use crate::base::error::Result;

/// The Dockerfile that a [`Project`] came from.
#[derive(Debug, Clone)]
pub(crate) struct Image {
    name: String,
    stage: stage::Stage,
    /// Where the project's first document was made of commands, the Dockerfile's line for each of
    /// its lines.
    lines: Vec<usize>,
    extras: Vec<String>,
    /// The lines that install something which could not be read, and may decide torch.
    unread: Vec<usize>,
    /// torch has a command to itself, so its `--index-url` does not hold for the other packages.
    pub(super) has_own_command: bool,
}

impl Image {
    pub(super) fn line_of(&self, line: usize) -> usize {
        let own = line.checked_sub(1).and_then(|index| self.lines.get(index));
        own.copied().unwrap_or(line)
    }
}

/// By its name, or else by its first instruction.
pub(super) fn is_dockerfile(document: &Document) -> bool {
    let name = document.path.file_name().unwrap_or_default();
    let name = name.to_string_lossy().to_ascii_lowercase();
    let mut lines = document.text.lines().map(str::trim);
    let first = lines.find(|line| !line.is_empty() && !line.starts_with('#'));
    let is_named = |part| ["dockerfile", "containerfile"].contains(&part);
    name.split(['.', '-', '_']).any(is_named) && !name.ends_with(".txt")
        || first.is_some_and(|line| line.starts_with("FROM ") || line.starts_with("ARG "))
}

pub(super) fn read(document: &Document, load: Load) -> Result<Project> {
    let name = document.path.display();
    let stage = stage::last_stage(&document.text).map_err(|error| error.at(name))?;
    packages::read(stage, &document.path, load)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use crate::base::error::Error;
    use crate::project::tests::damaged;
    use crate::project::{Options, read, review};
    use crate::{Description, Matrix, Request};

    const SAMPLE: &str = "ARG V=12.4.1\nFROM nvidia/cuda:${V}-devel-ubuntu22.04 AS a\nARG V\n\
        ENV A=\"é $V\" NVIDIA_REQUIRE_X=cuda>=12,brand=tesla\nCOPY . /w\nRUN <<E\ncd /w\nE\n\
        RUN if [ $V = 1 ]; then conda run -n x pip install torch; else \\\n\
        pip install 'torch==2.5.1' -i https://a.example/whl/cu${V%.*} -r /w/r.txt -e .[a]; fi\n\
        FROM pytorch/pytorch:2.5.1-cuda12.4-cudnn9-runtime\nCOPY --from=a /venv /venv\n";

    #[test]
    fn damaged_dockerfiles_cause_no_panic() {
        let matrix = Matrix::embedded();
        let machine = Description::new().gpu("a100").driver("535");
        let machine = machine.machine(&matrix).unwrap();
        let options = Options {
            is_check: true,
            ..Options::default()
        };
        let mut random = fastrand::Rng::with_seed(1);
        let mut reviewed = 0;
        for _ in 0..150 {
            let text = damaged(SAMPLE, &mut random);
            let load = |path: &Path| match path.to_str() {
                Some("Dockerfile") => Ok(text.clone()),
                Some("r.txt") => Ok("numpy<2".to_owned()),
                _ => Err(Error::new("no such file")),
            };
            let Ok(project) = read(Path::new("Dockerfile"), &load) else {
                continue;
            };
            let judge = |machines: &[&_], options: &_| {
                review(&project, machines, &matrix, &Request::new(), options, None)
            };
            let image = project.image.as_ref().unwrap();
            let answer = image.review(&project, &[&machine], &matrix, &options, &judge);
            reviewed += usize::from(answer.is_ok());
        }
        assert!(reviewed > 75, "{reviewed}");
    }
}
