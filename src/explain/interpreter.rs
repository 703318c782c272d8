//! Finds the Python that wrote a log, and addresses the commands to it.

use super::Explanation;
use super::catalog::Field;
use super::circumstances::Circumstances;
use super::statements::Statements;
use crate::machine::Machine;
use crate::report::Step;

const PORTABLE: &str = r".\python_embeded\python.exe";
const PORTABLE_FOLDER: &str = "This program has a Python of its own. To install a package there, \
    work in the folder that holds python_embeded, and write .\\python_embeded\\python.exe for python.";

/// The path that the log states, or else the one beside the packages of its traceback.
pub(super) fn in_log(log: &Statements) -> Option<String> {
    let usable = |path: &str| is_usable(path).then(|| path.to_owned());
    let of_packages = || log.first(Field::SitePackages, |path| beside(&usable(path)?));
    let (path, _) = log.first(Field::Interpreter, usable).or_else(of_packages)?;
    Some(path.replace(r"\\", r"\"))
}

/// A build's own environment is gone afterwards, and a reporter may have masked a part of the path.
fn is_usable(path: &str) -> bool {
    let unusable = [
        "pip-build-env",
        "builds-v",
        "archive-v",
        "/tmp/",
        r"\temp\",
        "...",
        "xxx",
        "windowsapps",
    ];
    let lower = path.to_lowercase().replace(r"\\", r"\");
    !unusable.iter().any(|part| lower.contains(part))
}

/// The interpreter of the environment at `prefix`, where the layout leaves no doubt.
fn beside(prefix: &str) -> Option<String> {
    if prefix.ends_with("ComfyUI_windows_portable") {
        return Some(format!(r"{prefix}\python_embeded\python.exe"));
    }
    if prefix.starts_with('/') {
        let is_shared = [
            "/usr",
            "/usr/local",
            "/home/linuxbrew/.linuxbrew",
            "/opt/homebrew",
        ]
        .contains(&prefix)
            || prefix.ends_with("/.local")
            || prefix.contains("/Library/")
            || prefix.starts_with("/nix/");
        return (!is_shared).then(|| format!("{prefix}/bin/python"));
    }
    let lower = prefix.to_lowercase();
    let mut folders = lower.rsplit('\\').filter(|folder| !folder.is_empty());
    let (folder, parent) = (folders.next()?, folders.next()?);
    if parent == "envs"
        || folder.starts_with("python")
        || folder.contains("conda")
        || folder.contains("forge")
    {
        Some(format!(r"{prefix}\python.exe"))
    } else if folder.contains("venv") {
        Some(format!(r"{prefix}\Scripts\python.exe"))
    } else {
        None
    }
}

/// Advice is written for `python -m pip`. This puts in the reporter's Python, and uv where it is used.
pub(super) fn address(explanation: &mut Explanation, machine: &Machine, known: &Circumstances) {
    let python = machine
        .python
        .known()
        .and_then(|python| python.executable.as_deref());
    let is_portable = python.is_none() && known.has("portable-python");
    let python = python.or(is_portable.then_some(PORTABLE));
    let findings = &mut explanation.report.findings;
    let advice = findings.iter_mut().flat_map(|finding| &mut finding.advice);
    for step in advice.flat_map(|advice| &mut advice.steps) {
        address_step(step, python, known.has("uses-uv"));
    }
    if is_portable
        && findings
            .first()
            .is_some_and(|root| root.reinstall_helps == Some(true))
    {
        explanation.notes.push(PORTABLE_FOLDER.to_owned());
    }
}

fn address_step(step: &mut Step, python: Option<&str>, uses_uv: bool) {
    let words: Vec<&str> = step.argv.iter().map(String::as_str).collect();
    let chosen = python.map_or(vec![], |path| vec!["--python", path]);
    let addressed: Vec<&str> = match words.as_slice() {
        // An environment that uv made has no pip.
        ["python", "-m", "pip", verb, rest @ ..] if uses_uv => {
            let rest = rest.iter().copied().filter(|word| *word != "-y");
            ["uv", "pip", verb]
                .into_iter()
                .chain(chosen)
                .chain(rest)
                .collect()
        }
        ["python", rest @ ..] => [&[python.unwrap_or("python")], rest].concat(),
        ["envcheck", "resolve" | "install", ..] if !words.contains(&"--python") => {
            [words.as_slice(), &chosen].concat()
        }
        _ => return,
    };
    step.argv = addressed.into_iter().map(str::to_owned).collect();
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interpreter_is_named_only_where_the_layout_is_known() {
        for (prefix, expected) in [
            ("/srv/.venv", Some("/srv/.venv/bin/python")),
            ("/home/sam/.local", None),
            (r"D:\app\venv", Some(r"D:\app\venv\Scripts\python.exe")),
            (
                r"C:\conda\envs\venv",
                Some(r"C:\conda\envs\venv\python.exe"),
            ),
            (r"D:\app\env", None),
        ] {
            assert_eq!(beside(prefix).as_deref(), expected);
        }
    }
}
