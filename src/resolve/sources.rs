//! What `--build` names, and why it may not be compiled here.

use std::path::Path;

use super::job::Job;
use crate::base::error::{Error, Result};
use crate::base::files::read_bytes;
use crate::base::id;
use crate::base::requirement::Requirement;
use crate::base::spec::Spec;
use crate::base::text::{decode, package_key};
use crate::base::url::without_secrets;
use crate::matrix::TORCH;
use crate::plan::{Hindrance, SourceCode};
use crate::report::Finding;

/// A URL, a folder, or else a requirement. A folder is read, and nothing in it is run.
pub(super) fn named(text: &str) -> Result<SourceCode> {
    let is_path = text.starts_with('.') || text.contains(['/', '\\']);
    if text.contains("://") {
        return at_url(text);
    }
    if is_path || Path::new(text).join("setup.py").is_file() {
        return in_folder(text);
    }
    let spec: Spec = text.parse()?;
    Ok(SourceCode {
        requirement: spec.to_string(),
        name: Some(spec.name.to_string()),
        ..SourceCode::default()
    })
}

fn at_url(text: &str) -> Result<SourceCode> {
    if without_secrets(text) != text || text.starts_with('-') {
        let error = Error::new("a URL to build must not hold a password or a token");
        return Err(error.with_hint("clone the repository, and give its folder"));
    }
    let is_archive = [".tar.gz", ".zip"].iter().any(|end| text.ends_with(end));
    let is_page = text.starts_with("http") && !is_archive;
    let last = text
        .split(['#', '?'])
        .next()
        .and_then(|url| url.trim_end_matches('/').rsplit('/').next());
    let repository = last
        .and_then(|last| last.split(['@', '.']).next())
        .map(package_key);
    let stated = text
        .parse::<Requirement>()
        .ok()
        .map(|line| line.name)
        .filter(|name| !name.is_empty());
    Ok(SourceCode {
        requirement: if is_page {
            format!("git+{text}")
        } else {
            text.to_owned()
        },
        name: stated.or(repository),
        ..SourceCode::default()
    })
}

fn in_folder(text: &str) -> Result<SourceCode> {
    let folder = Path::new(text);
    let (setup, project) = (folder.join("setup.py"), folder.join("pyproject.toml"));
    if !setup.is_file() && !project.is_file() {
        let error = Error::new(format!("{text} has no setup.py or pyproject.toml"));
        return Err(
            error.with_hint("give --build the package's folder, its name on PyPI, or its git URL")
        );
    }
    let bytes = project
        .is_file()
        .then(|| read_bytes(&project, 16))
        .transpose()?;
    let document = bytes
        .and_then(|bytes| decode(&bytes).parse::<toml_edit::DocumentMut>().ok())
        .unwrap_or_default();
    let field = |table: &str, key: &str| document.get(table)?.get(key);
    let requires = field("build-system", "requires").and_then(|item| item.as_array());
    let is_wanted = |line: &&str| {
        line.parse::<Requirement>()
            .is_ok_and(|own| own.name != TORCH && own.url.is_none())
    };
    let name = field("project", "name")
        .and_then(|item| item.as_str())
        .or(folder.file_name().and_then(|name| name.to_str()));
    Ok(SourceCode {
        requirement: if text.starts_with('.') || folder.is_absolute() {
            text.to_owned()
        } else {
            format!("./{text}")
        },
        name: name.map(package_key),
        is_folder: true,
        has_old_build: setup.is_file() && folder.join("build").is_dir(),
        build_requires: requires
            .into_iter()
            .flatten()
            .filter_map(|item| item.as_str())
            .filter(is_wanted)
            .map(String::from)
            .collect(),
        ..SourceCode::default()
    })
}

/// A package that its makers do not support on one of the GPUs, however it is built.
pub(super) fn unsupported(job: &Job<'_>) -> Option<Finding> {
    let (matrix, gpus) = (job.problem.matrix, job.problem.gpus());
    let mut families = job
        .request
        .sources
        .iter()
        .filter_map(|source| matrix.family(source.name.as_ref()?));
    families.find_map(|family| {
        let lowest = family.lowest.as_ref()?.capability;
        let gpu = gpus.iter().find(|gpu| gpu.capability < lowest)?;
        let summary = format!("{family} needs a GPU of capability {lowest} or later, so compiling it does not help {gpu}.");
        let finding = id::GPU_TOO_OLD_FOR_BUILD.error(summary).with_reinstall_helps(false);
        Some(family.instead.iter().fold(finding, Finding::with_advice))
    })
}

pub(crate) fn hindered(hindrance: &Hindrance) -> Finding {
    match hindrance {
        Hindrance::NoNvcc(cuda) => id::TOOLKIT_MISSING.error(format!("The plan's torch is for CUDA {cuda}, whose nvcc has no package that installs without root."))
            .with_advice(format!("Install the CUDA {cuda} toolkit from https://developer.nvidia.com/cuda-toolkit-archive, without its driver. Set CUDA_HOME to it, and plan again."))
            .with_advice("Or use a torch for CUDA 12, which needs driver 525 or later."),
        Hindrance::Compiler(found, wanted) => match found {
            Some(own) => id::HOST_COMPILER_UNSUPPORTED.error(format!("The nvcc for this torch does not accept {own}.")),
            None => id::HOST_COMPILER_MISSING.error("No C++ compiler was found."),
        }
        .with_advice(format!("Install {wanted}, and plan again.")),
    }
}
