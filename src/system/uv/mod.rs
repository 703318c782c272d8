//! Asks the uv program to resolve requirements.
//!
//! uv runs in a folder of its own, reads no configuration file, and takes only wheels. So it runs no
//! code of the project or of any package, and asks no index but the one that it is given.

mod failure;
mod solution;

use std::cell::OnceCell;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use crate::base::error::{Error, Result};
use crate::base::platform::{Arch, Os};
use crate::base::url::excerpt;
use crate::project::{Access, Question, Reply, Resolver, Scope};
use crate::system::probe::System;
use crate::system::process::{Ending, Output, Run};

/// Higher than any real version.
const STAND_IN_VERSION: &str = "99999";
const LARGEST_OUTPUT: usize = 16 << 20;
/// The minor versions of glibc that uv has a platform for.
const GLIBC_MINORS: [u32; 12] = [17, 28, 31, 32, 33, 34, 35, 36, 37, 38, 39, 40];
/// The starts of uv's variables that say how to reach an index, and not what to take from it.
const HEEDED: [&str; 10] = [
    "UV_CACHE_DIR",
    "UV_NO_CACHE",
    "UV_OFFLINE",
    "UV_HTTP_",
    "UV_NATIVE_TLS",
    "UV_SYSTEM_CERTS",
    "UV_INSECURE_HOST",
    "UV_KEYRING_PROVIDER",
    "UV_EXCLUDE_NEWER",
    "UV_PYTHON_INSTALL_DIR",
];

pub(crate) struct Uv {
    system: System,
    access: Access,
    limit: Duration,
    started: OnceCell<Instant>,
    /// uv needs some Python, and finding one can take longer than resolving.
    python: OnceCell<Option<String>>,
}

impl Uv {
    /// `limit` is for all questions together.
    pub(crate) fn new(access: Access, limit: Duration) -> Self {
        Self {
            system: System::real(),
            access,
            limit,
            started: OnceCell::new(),
            python: OnceCell::new(),
        }
    }

    /// On PATH, or where the wheel's `solve` extra puts it: beside envcheck.
    pub(crate) fn program(&self) -> Option<PathBuf> {
        let name = format!("uv{}", std::env::consts::EXE_SUFFIX);
        let beside = std::env::current_exe()
            .ok()
            .map(|own| own.with_file_name(name));
        (beside.filter(|path| path.is_file())).or_else(|| self.system.which("uv"))
    }

    fn command(&self, folder: &Path) -> Result<Command> {
        let program = self.program().ok_or_else(|| {
            Error::new("uv is not installed").with_hint("`pip install uv` installs it")
        })?;
        let mut command = self.system.command(program);
        let is_login = |name: &str| name.ends_with("_USERNAME") || name.ends_with("_PASSWORD");
        for (name, _) in self.system.vars() {
            let is_heeded = is_login(name) || HEEDED.iter().any(|own| name.starts_with(own));
            if name.starts_with("UV_") && !is_heeded {
                command.env_remove(name);
            }
        }
        for (name, patience) in [("UV_HTTP_RETRIES", "2"), ("UV_HTTP_TIMEOUT", "30")] {
            command.env(name, self.system.var_os(name).unwrap_or(patience.as_ref()));
        }
        // Every user of a computer can read a process's arguments, and a URL may hold a password.
        command.envs(self.access.variables.iter().cloned());
        command.envs([("UV_PYTHON_DOWNLOADS", "never"), ("UV_NO_WRAP", "1")]);
        command.current_dir(folder);
        command.args(["--no-config", "--color", "never", "--no-progress"]);
        Ok(command)
    }

    fn run(&self, command: Command) -> Result<Output> {
        let left = (self.limit).saturating_sub(self.started.get_or_init(Instant::now).elapsed());
        let output = Run::new(command, left)
            .output_limit(LARGEST_OUTPUT)
            .output();
        let output = output.map_err(|cause| Error::new(format!("uv does not start: {cause}")))?;
        if output.ending == Ending::TimedOut {
            let error = Error::new(format!(
                "uv had no answer within {} s",
                self.limit.as_secs()
            ));
            let hint = "what it has fetched is kept, so try again, or raise --solve-timeout";
            return Err(error.with_hint(hint));
        }
        Ok(output)
    }

    fn python(&self, folder: &Path) -> Option<&String> {
        let find = || {
            let mut command = self.command(folder).ok()?;
            command.args(["python", "find", "--no-project", "--system"]);
            let path = String::from_utf8(self.run(command).ok()?.stdout).ok()?;
            Some(path.trim().to_owned()).filter(|path| !path.is_empty())
        };
        self.python.get_or_init(find).as_ref()
    }
}

impl Resolver for Uv {
    fn ask(&self, question: &Question) -> Result<Reply> {
        let unwritable = |cause| Error::new(format!("uv's input cannot be written: {cause}"));
        let folder = tempfile::tempdir().map_err(unwritable)?;
        let mut command = self.command(folder.path())?;
        command.args(["pip", "compile", "--only-binary", ":all:", "--no-header"]);
        write_inputs(question, folder.path()).map_err(unwritable)?;
        command.args([
            "wanted.txt",
            "--constraint=limits.txt",
            "--override=overrides.txt",
        ]);
        command.args((!question.stand_ins.is_empty()).then_some("--find-links=."));
        command.args(target(question));
        command.args(match question.scope {
            Scope::Whole => ["--annotation-style=line", "--output-file=pins.txt"],
            _ => ["--no-deps", "--format=pylock.toml"],
        });
        command.args((question.scope == Scope::Oldest).then_some("--resolution=lowest"));
        command.args(
            self.python(folder.path())
                .map(|path| format!("--python={path}")),
        );
        command.args(question.allows_prereleases.then_some("--prerelease=allow"));
        let output = self.run(command)?;
        let [said, complaint] =
            [&output.stdout, &output.stderr].map(|text| String::from_utf8_lossy(text));
        match output.ending {
            Ending::Exited(0) if question.scope == Scope::Whole => {
                Ok(Reply::Solved(solution::of_pins(&said)))
            }
            Ending::Exited(0) => Ok(Reply::Solved(solution::of_lock(&said))),
            _ => failure::read(&complaint)
                .map(Reply::Unsolvable)
                .ok_or_else(|| trouble(&complaint)),
        }
    }
}

/// A failure that says nothing about the requirements.
fn trouble(complaint: &str) -> Error {
    let mut lines = complaint
        .lines()
        .filter(|line| !line.starts_with("warning"));
    let named = |line: &&str| line.contains("Failed to") || line.contains("40");
    let line = (lines.clone().find(named)).or(lines.find(|line| !line.trim().is_empty()));
    let line = line.unwrap_or("it ended without a message").trim();
    let line = line
        .trim_start_matches("error: ")
        .trim_start_matches("cause: ");
    let error = Error::new(format!("uv failed: {}", excerpt(line)));
    if complaint.contains("unexpected argument") || complaint.contains("invalid value") {
        error.with_hint("a newer uv may help")
    } else if complaint.contains("Failed to fetch") {
        error.with_hint("check the network, or name a mirror of PyPI in UV_DEFAULT_INDEX")
    } else {
        error
    }
}

fn target(question: &Question) -> [String; 2] {
    let arch = match question.platform.arch {
        Arch::Aarch64 => "aarch64",
        _ => "x86_64",
    };
    let minor = GLIBC_MINORS
        .into_iter()
        .rfind(|minor| *minor <= question.glibc.minor);
    let system = match question.platform.os {
        Os::Windows => "pc-windows-msvc".to_owned(),
        _ => format!("manylinux_2_{}", minor.unwrap_or(GLIBC_MINORS[0])),
    };
    let python = question.python;
    let (patch, place) = match question.scope {
        Scope::Anywhere => (None, "--universal".to_owned()),
        _ => (python.patch, format!("--python-platform={arch}-{system}")),
    };
    // Where only the series is known, its latest fix is assumed.
    let version = format!("{}.{}.{}", python.major, python.minor, patch.unwrap_or(99));
    [format!("--python-version={version}"), place]
}

fn write_inputs(question: &Question, folder: &Path) -> std::io::Result<()> {
    let write = |file, lines: &[String]| std::fs::write(folder.join(file), lines.join("\n"));
    let mut overrides = question.overrides.clone();
    for (name, requires) in &question.stand_ins {
        write_stand_in(name, requires, folder)?;
        overrides.push(format!("{name}=={STAND_IN_VERSION}"));
    }
    write("wanted.txt", &question.requirements)?;
    write("limits.txt", &question.constraints)?;
    write("overrides.txt", &overrides)?;
    // uv prefers the versions in the file that it is to write.
    write("pins.txt", &question.preferences)
}

/// A wheel that has only metadata.
fn write_stand_in(name: &str, requires: &[String], folder: &Path) -> std::io::Result<()> {
    let stem = format!("{}-{STAND_IN_VERSION}", name.replace('-', "_"));
    let file = std::fs::File::create(folder.join(format!("{stem}-py3-none-any.whl")))?;
    let mut wheel = zip::ZipWriter::new(file);
    let options = zip::write::SimpleFileOptions::default();
    wheel.start_file(format!("{stem}.dist-info/METADATA"), options)?;
    writeln!(
        wheel,
        "Metadata-Version: 2.1\nName: {name}\nVersion: {STAND_IN_VERSION}"
    )?;
    for requirement in requires {
        writeln!(wheel, "Requires-Dist: {requirement}")?;
    }
    wheel.finish()?;
    Ok(())
}
