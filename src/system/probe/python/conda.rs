//! What conda, mamba and micromamba record in `conda-meta`.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::paths::{name, under};
use crate::base::text::package_key;
use crate::base::url::channel_name;
use crate::base::version::{PackageVersion, PythonVersion};
use crate::machine::Installer;
use crate::machine::python::CondaOrigin;
use crate::system::probe::system::{entries, read_small};

/// One installed package, as its file's name tells it.
pub(super) struct Record {
    /// As pip would name it: conda's `pytorch` is `torch`.
    pub name: String,
    pub version: PackageVersion,
    pub build: String,
    path: PathBuf,
}

pub(super) fn records(prefix: &Path) -> Vec<Record> {
    let record = |path: PathBuf| {
        let (rest, build) = name(&path).strip_suffix(".json")?.rsplit_once('-')?;
        let (package, version) = rest.rsplit_once('-')?;
        Some(Record {
            name: match package {
                "pytorch" => "torch".to_owned(),
                "torchtriton" => "triton".to_owned(),
                other => package_key(other),
            },
            version: version.parse().ok()?,
            build: build.to_owned(),
            path: path.clone(),
        })
    };
    entries(&prefix.join("conda-meta"))
        .into_iter()
        .filter_map(record)
        .collect()
}

impl Record {
    pub(super) fn origin(&self) -> CondaOrigin {
        let json = read_small(&self.path).unwrap_or_default();
        let place = ["channel", "url", "schannel"]
            .iter()
            .find_map(|key| string_member(&json, key));
        let named = place.as_deref().and_then(channel_name);
        CondaOrigin {
            channel: named.unwrap_or_else(|| self.channel_by_build()).to_owned(),
            build: self.build.clone(),
        }
    }

    /// `name=version=build`, as conda spells them.
    pub(super) fn spec(&self) -> String {
        let stem = name(&self.path).trim_end_matches(".json");
        let mut parts: Vec<&str> = stem.rsplitn(3, '-').collect();
        parts.reverse();
        parts.join("=")
    }

    /// Only the pytorch channel writes `py3.9_cuda11.3_cudnn8_0` and `py39_cu113`.
    fn channel_by_build(&self) -> &'static str {
        let variant = self.build.split('_').nth(1).unwrap_or_default();
        let has_variant = variant == "cpu" || variant.starts_with("cu");
        if self.name.starts_with("torch") && self.build.starts_with("py3") && has_variant {
            "pytorch"
        } else {
            "unknown"
        }
    }

    /// Whether it put a module into site-packages, which pip may since have removed.
    pub(super) fn installed_a_module(&self) -> bool {
        let marker = format!("site-packages/{}/__init__.py", self.name);
        read_small(&self.path).is_some_and(|json| json.contains(&marker))
    }
}

/// torch's record lists every file, in megabytes, so it is searched and not parsed.
fn string_member(json: &str, key: &str) -> Option<String> {
    let (_, rest) = json.split_once(&format!("\"{key}\""))?;
    let value = rest.trim_start().strip_prefix(':')?;
    String::deserialize(&mut serde_json::Deserializer::from_str(value)).ok()
}

pub(super) fn python_version(prefix: &Path) -> Option<PythonVersion> {
    let python = records(prefix)
        .into_iter()
        .find(|record| record.name == "python")?;
    let mut version: PythonVersion = python.version.to_string().parse().ok()?;
    version.free_threaded = python.build.contains("_cp") && python.build.ends_with('t');
    Some(version)
}

/// From the first command in the environment's history.
pub(super) fn made_by(prefix: &Path) -> Installer {
    let history = read_small(&under(prefix, "conda-meta/history")).unwrap_or_default();
    let command = history.lines().find_map(|line| line.strip_prefix("# cmd:"));
    let words = command.unwrap_or_default().split_whitespace();
    let mut programs = words.take_while(|word| !word.starts_with('-'));
    programs.find_map(tool_named).unwrap_or(Installer::Conda)
}

/// Reads `/opt/bin/micromamba` and `C:\conda\Scripts\conda-script.py`.
pub(super) fn tool_named(program: &str) -> Option<Installer> {
    let file = program.rsplit(['/', '\\']).next()?;
    match file.split(['-', '.']).next()? {
        "conda" => Some(Installer::Conda),
        "mamba" => Some(Installer::Mamba),
        "micromamba" => Some(Installer::Micromamba),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_channel_is_named_the_same_through_any_mirror() {
        for (place, channel) in [
            ("pytorch", "pytorch"),
            ("conda-forge/linux-64", "conda-forge"),
            (
                "https://mirror.example/cloud/pytorch/win-64/pytorch-1.10.2-0.tar.bz2",
                "pytorch",
            ),
            (
                "https://me:secret@mirror.example/t/secret/conda-forge/",
                "conda-forge",
            ),
            (
                "https://mirror.example/nvidia/label/cuda-12.1.0/linux-64",
                "nvidia",
            ),
            ("https://mirror.example/pkgs/main/linux-64", "defaults"),
            ("https://me:secret@mirror.example", "unknown"),
            ("https://mirror.example/t/secret/noarch", "unknown"),
        ] {
            assert_eq!(channel_name(place).unwrap_or("unknown"), channel, "{place}");
        }
    }
}
