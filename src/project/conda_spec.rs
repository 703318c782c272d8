//! conda's match specs: `pytorch::pytorch=1.12=*cuda*`, `numpy >=1.20`, `x[build=y]`, a file's URL.

use std::str::FromStr;

use super::family::{PYTORCH, is_conda_selector};
use super::model::LineSpan;
use crate::base::error::{Error, Result};
use crate::base::requirement::{LONGEST_RANGE, is_name_character, specifiers};
use crate::base::url::excerpt;
use crate::base::version::AnyOf;
use crate::matrix::{COMPANIONS, TORCH};

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct CondaSpec {
    /// In lower case.
    pub name: String,
    pub channel: Option<String>,
    pub versions: AnyOf,
    /// A pattern with `*`, unless it allows every build.
    pub build: Option<String>,
    pub text: String,
    /// Where a project has it.
    pub place: LineSpan,
}

impl CondaSpec {
    /// The name for pip, if it is, or stands for, torch or a companion.
    pub(super) fn package(&self) -> Option<&'static str> {
        match self.name.trim_end_matches("-gpu").trim_end_matches("-cpu") {
            PYTORCH => Some(TORCH),
            name => COMPANIONS.into_iter().find(|companion| *companion == name),
        }
    }

    /// Whether it is torch, or only says which torch and for which Python.
    pub(super) fn is_about_torch(&self) -> bool {
        let name = self.name.as_str();
        self.package().is_some() || is_conda_selector(name) || ["python", "pip"].contains(&name)
    }

    /// As in an `@EXPLICIT` list: `CHANNEL/linux-64/NAME-VERSION-BUILD.conda`.
    fn of_file(url: &str) -> Option<Self> {
        let path = url.split('#').next()?;
        let stem = path
            .strip_suffix(".conda")
            .or_else(|| path.strip_suffix(".tar.bz2"))?;
        let mut folders = stem.rsplit('/');
        let mut parts = folders.next()?.rsplitn(3, '-');
        let (build, version, name) = (parts.next()?, parts.next()?, parts.next()?);
        Some(Self {
            name: name.to_ascii_lowercase(),
            channel: folders.nth(1).map(channel_name),
            versions: versions(version, false)?,
            build: Some(build.to_owned()),
            text: url.to_owned(),
            place: LineSpan::default(),
        })
    }

    /// For the URL of a package's file: its channel's URL, and `name=version=build`.
    pub(super) fn as_channel_and_words(&self) -> Option<(String, String)> {
        let build = Self::of_file(&self.text)?.build?;
        let mut folders = self.text.split('#').next()?.rsplitn(3, '/');
        let version = folders.next()?.rsplit('-').nth(1)?;
        let channel = folders.nth(1).filter(|_| self.text.contains("://"))?;
        Some((channel.into(), format!("{}={version}={build}", self.name)))
    }

    fn of_words(text: &str) -> Option<Self> {
        let (channel, rest) = text
            .rsplit_once("::")
            .map_or((None, text), |(channel, rest)| (Some(channel), rest));
        let (rest, brackets) = match rest.split_once('[') {
            Some((before, inside)) => (before, inside.strip_suffix(']')?),
            None => (rest, ""),
        };
        let (name, rest) =
            rest.split_at(rest.find(|c| !is_name_character(c)).unwrap_or(rest.len()));
        if name.is_empty() {
            return None;
        }
        let (version, build) = version_and_build(rest)?;
        // `=1.12` is any 1.12.x, but with a build after it the version is exact.
        let fuzzy = build.is_none() && !version.starts_with("==");
        let build = bracket(brackets, "build").map(String::from).or(build);
        Some(Self {
            name: name.to_ascii_lowercase(),
            channel: bracket(brackets, "channel").or(channel).map(channel_name),
            versions: versions(bracket(brackets, "version").unwrap_or(&version), fuzzy)?,
            build: build
                .filter(|build| build != "*")
                .map(|build| build.to_ascii_lowercase()),
            text: text.to_owned(),
            place: LineSpan::default(),
        })
    }
}

/// `conda-forge` of its URL, of `conda-forge/linux-64` and of `conda-forge/label/x`.
pub(super) fn channel_name(channel: &str) -> String {
    let lower = channel.trim().to_ascii_lowercase();
    match crate::base::url::channel_name(&lower) {
        Some("main" | "anaconda" | "free") => "defaults".to_owned(),
        name => name.unwrap_or_default().to_owned(),
    }
}

fn bracket<'a>(brackets: &'a str, key: &str) -> Option<&'a str> {
    let value = brackets
        .split_once(key)?
        .1
        .trim_start()
        .strip_prefix('=')?
        .trim_start();
    match value.strip_prefix(['\'', '"']) {
        Some(quoted) => quoted.split(['\'', '"']).next(),
        None => value.split([',', ' ']).next(),
    }
}

fn version_and_build(text: &str) -> Option<(String, Option<String>)> {
    // Blanks beside an operator, a comma or a bar separate nothing.
    let mut joined = String::new();
    for word in text.split_whitespace() {
        let continues =
            joined.ends_with(['<', '>', '=', ',', '|']) || word.starts_with([',', '|', '=']);
        if !joined.is_empty() && !continues {
            joined.push('=');
        }
        joined += word;
    }
    let starts_build = |&(at, _): &(usize, &str)| {
        let (before, after) = joined.split_at(at);
        before.ends_with(|c: char| !"<>=!~,|".contains(c)) && !after.starts_with("==")
    };
    let Some((at, _)) = joined.match_indices('=').find(starts_build) else {
        return Some((joined, None));
    };
    let (version, build) = (&joined[..at], &joined[at + 1..]);
    let is_build = !build.is_empty()
        && build
            .chars()
            .all(|c| is_name_character(c) || "*+".contains(c));
    is_build.then(|| (version.to_owned(), Some(build.to_owned())))
}

fn versions(text: &str, fuzzy: bool) -> Option<AnyOf> {
    let clause = |clause: &str| {
        let clause = clause.trim().trim_matches(['(', ')']);
        let bare = clause.trim_start_matches('=');
        let release = bare.trim_end_matches(['*', '.']);
        if release.is_empty() {
            String::new()
        } else if clause.starts_with(['<', '>', '!', '~']) {
            clause.to_owned()
        } else if bare.ends_with('*') || (fuzzy && !clause.starts_with("==")) {
            format!("=={release}.*")
        } else {
            format!("=={release}")
        }
    };
    // conda's versions are freer than Python's (`9e`, `v1`); no judged package has such a one.
    let is_plain = |c: char| is_name_character(c) || "<>=!~*+,|() ".contains(c);
    let range = |alternative: &str| {
        let clauses: Vec<String> = alternative.split(',').map(clause).collect();
        specifiers(&clauses.join(",")).unwrap_or_default()
    };
    let is_whole = text.len() <= LONGEST_RANGE
        && text.chars().all(is_plain)
        && !text.ends_with(['=', '<', '>']);
    is_whole.then(|| AnyOf(text.split('|').map(range).collect()))
}

impl FromStr for CondaSpec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let text = text.trim();
        let spec = Self::of_file(text).or_else(|| Self::of_words(text));
        spec.filter(|_| !text.starts_with('-')).ok_or_else(|| {
            Error::new(format!("`{}` is not a conda package spec", excerpt(text)))
                .with_hint("write it as numpy, numpy=1.26 or pytorch=2.5.1=*cuda*")
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_spec_is_read() {
        for (text, channel, versions, build) in [
            ("PyTorch", None, "", None),
            ("pytorch=1.12", None, "==1.12.*", None),
            ("pytorch = 1.12", None, "==1.12.*", None),
            ("pytorch==1.12", None, "==1.12", None),
            ("pytorch 2.1.* *cuda*", None, "==2.1.*", Some("*cuda*")),
            ("pytorch >= 1.10, <2", None, ">=1.10,<2", None),
            ("pytorch>=2=cuda*", None, ">=2", Some("cuda*")),
            ("pytorch=1.11|1.12", None, "==1.11.* or ==1.12.*", None),
            (
                "pytorch::pytorch=1.10.2=py3.7_cpu_0",
                Some("pytorch"),
                "==1.10.2",
                Some("py3.7_cpu_0"),
            ),
            (
                "conda-forge/linux-64::pytorch=*=cuda*",
                Some("conda-forge"),
                "",
                Some("cuda*"),
            ),
            (
                "pytorch[version='>=2,<3', build=cuda*]",
                None,
                ">=2,<3",
                Some("cuda*"),
            ),
            (
                "https://a.example/pytorch/linux-64/pytorch-1.9.0-py3.8_cpu_0.tar.bz2#00",
                Some("pytorch"),
                "==1.9.0",
                Some("py3.8_cpu_0"),
            ),
        ] {
            let spec: CondaSpec = text.parse().unwrap();
            assert_eq!(
                (
                    &*spec.name,
                    spec.channel.as_deref(),
                    &*spec.versions.to_string(),
                    spec.build.as_deref()
                ),
                ("pytorch", channel, versions, build),
                "{text}"
            );
        }
    }

    #[test]
    fn free_form_versions_pass_and_nonsense_does_not() {
        for text in [
            "jpeg=9e=h5eee18b_1",
            "x264=1!164.3095",
            "_libgcc_mutex=0.1=main",
            "tzdata=2023c",
        ] {
            assert!(text.parse::<CondaSpec>().is_ok(), "{text}");
        }
        for text in ["", "=1", "--yes", "numpy=", "numpy=1=a=b", "numpy; rm"] {
            assert!(text.parse::<CondaSpec>().is_err(), "{text}");
        }
    }
}
