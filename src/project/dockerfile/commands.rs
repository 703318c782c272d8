//! What the commands of a `RUN` do to Python, its packages and the CUDA toolkit.

use super::shell::{Script, Then, UNKNOWN, Variables, assignment};
use super::stage::{Compilation, Stage};
use crate::base::text::package_key;
use crate::base::version::PythonVersion;
use crate::project::family::names;
use crate::project::model::Tool;

const MOST_INSTALLS: usize = 200;
const DEEPEST_SHELL: usize = 4;
const PYTORCH_INDEX: &str = "https://download.pytorch.org/whl";

/// Words that only lead to the real command.
const PREFIXES: [&str; 9] = [
    "sudo", "env", "time", "exec", "command", "export", "do", "{", "!",
];
/// The options of pip, uv and conda that take a value and have no bearing on torch.
const IGNORED_WITH_VALUE: &str = "--target -t --prefix -p --root --src --cache-dir --timeout \
    --default-timeout --retries --resume-retries --proxy --cert --log --trusted-host --no-binary \
    --only-binary --config-settings --config-setting -C --global-option --install-option \
    --use-feature --use-deprecated --progress-bar --root-user-action --upgrade-strategy --platform \
    --python --link-mode --prerelease --exclude-newer --override --no-build-isolation-package \
    --reinstall-package --upgrade-package --allow-insecure-host --index-strategy --group \
    --resolution --name -n --root-prefix --solver";
/// Each option that a requirements file has too, by the names that pip and uv give it.
const INDEX_OPTIONS: [(&str, &str); 3] = [
    (
        "--index-url",
        "-i --index-url --default-index PIP_INDEX_URL UV_INDEX_URL UV_DEFAULT_INDEX",
    ),
    (
        "--extra-index-url",
        "--extra-index-url --index PIP_EXTRA_INDEX_URL UV_EXTRA_INDEX_URL UV_INDEX",
    ),
    (
        "--find-links",
        "-f --find-links PIP_FIND_LINKS UV_FIND_LINKS",
    ),
];

/// With one of these set, a build from source compiles CUDA code or fails.
const FORCES_CUDA: [(&str, &str); 4] = [
    ("FORCE_CUDA", "1"),
    ("DS_BUILD_OPS", "1"),
    ("APEX_CUDA_EXT", "1"),
    ("CMAKE_ARGS", "ggml_cuda=on"),
];

/// One command that installs Python packages.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Install {
    pub line: usize,
    pub what: What,
    /// Whether it runs depends on something that only a build would know.
    pub is_doubtful: bool,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum What {
    Pip {
        tool: Tool,
        items: Vec<Item>,
        /// It replaces an installed package even if that satisfies it.
        upgrades: bool,
    },
    Conda {
        channels: Vec<String>,
        specs: Vec<String>,
    },
    /// A pyproject.toml, setup.py or environment.yml: the first of `sources` that exists.
    File {
        sources: Vec<String>,
        tool: Option<Tool>,
        extras: Vec<String>,
    },
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Item {
    /// A line of a requirements file.
    Line(String),
    /// `-r` or `-c`, and where in the build's context the file may be.
    File(&'static str, Vec<String>),
}

fn is_in(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|listed| listed == word)
}

/// Each argument as an option with its value, or as a value alone.
fn options<'a>(words: &'a [&str], with_value: &str) -> Vec<(&'a str, &'a str)> {
    let takes_value = |flag| {
        is_in(with_value, flag)
            || is_in(IGNORED_WITH_VALUE, flag)
            || INDEX_OPTIONS.iter().any(|(_, names)| is_in(names, flag))
    };
    let mut words = words.iter().copied();
    let next = || {
        let word = words.next()?;
        Some(match word.split_once('=') {
            _ if !word.starts_with('-') => ("", word),
            Some(pair) if word.starts_with("--") => pair,
            _ if takes_value(word) => (word, words.next().unwrap_or_default()),
            _ => (word, ""),
        })
    };
    std::iter::from_fn(next).collect()
}

fn values(options: &[(&str, &str)], flags: &str) -> Vec<String> {
    let named = options.iter().filter(|(flag, _)| is_in(flags, flag));
    named.map(|(_, value)| (*value).to_owned()).collect()
}

/// Reads `python3.11` and `/usr/bin/pip3.11`.
fn python_named(word: &str) -> Option<PythonVersion> {
    let name = word.rsplit('/').next()?;
    let number = name.strip_prefix("python").or(name.strip_prefix("pip"))?;
    number.parse().ok().filter(|_| number.contains('.'))
}

/// The outcome of `[ A = B ]` and its like, where the words are known.
fn test(words: &[&str]) -> Option<bool> {
    (!words.iter().any(|word| word.contains([UNKNOWN, '*']))).then_some(())?;
    match words {
        ["[" | "[[" | "test", a, "=" | "==", b] | ["[" | "[[", a, "=" | "==", b, _] => Some(a == b),
        ["[" | "[[", a, "!=", b, _] => Some(a != b),
        ["[" | "[[", "-z", a, _] => Some(a.is_empty()),
        ["[" | "[[", "-n", a, _] => Some(!a.is_empty()),
        _ => None,
    }
}

/// One open `if` or `case`. None is "cannot be told".
struct Branch {
    runs: Option<bool>,
    earlier_ran: Option<bool>,
}

impl Branch {
    /// Moves to the next branch, which has this condition.
    fn advance(&mut self, holds: Option<bool>) {
        self.earlier_ran = match (self.earlier_ran, self.runs) {
            (Some(true), _) | (_, Some(true)) => Some(true),
            (Some(false), own) => own,
            _ => None,
        };
        self.runs = match (self.earlier_ran, holds) {
            (Some(true), _) | (_, Some(false)) => Some(false),
            (Some(false), _) => holds,
            _ => None,
        };
    }
}

impl Stage {
    pub(super) fn run_script(&mut self, text: &str, depth: usize) {
        let mut script = Script::new(text);
        let mut branches: Vec<Branch> = Vec::new();
        let (mut is_fallback, mut follows_test, mut in_condition) = (false, false, false);
        while let Some((words, then)) = script.command(&self.variables) {
            let plain: Vec<&str> = words.iter().map(String::as_str).collect();
            let Some((&first, rest)) = plain.split_first() else {
                continue;
            };
            match (first, branches.last_mut()) {
                ("if" | "case", _) => branches.push(Branch {
                    runs: test(rest),
                    earlier_ran: Some(false),
                }),
                ("elif", Some(branch)) => branch.advance(test(rest)),
                ("else", Some(branch)) => branch.advance(Some(true)),
                ("fi" | "esac", _) => drop(branches.pop()),
                ("then", _) => {}
                // A condition of several commands.
                (_, Some(branch)) if in_condition => branch.runs = None,
                _ => {}
            }
            in_condition = matches!(first, "if" | "elif") || (in_condition && first != "then");
            let is_test = matches!(first, "[" | "[[" | "test");
            let words = if matches!(first, "then" | "else") {
                rest
            } else {
                &plain
            };
            let is_skipped = branches.iter().any(|it| it.runs == Some(false));
            if !is_skipped && (!is_fallback || follows_test) {
                let is_doubtful = follows_test || branches.iter().any(|it| it.runs.is_none());
                let before = is_doubtful.then(|| self.variables.clone());
                let (installs, compilations) = (self.installs.len(), self.compilations.len());
                self.run_command(words, depth);
                if let Some(variables) = before {
                    self.doubt_since(installs, compilations, &variables);
                }
            }
            (is_fallback, follows_test) = (then == Then::OnFailure, is_test && !in_condition);
        }
    }

    fn doubt_since(&mut self, installs: usize, compilations: usize, old: &Variables) {
        (self.installs.iter_mut().skip(installs)).for_each(|it| it.is_doubtful = true);
        self.compilations.truncate(compilations);
        for (name, value) in &mut self.variables {
            if old.get(name) != Some(value) {
                *value = UNKNOWN.into();
            }
        }
    }

    pub(super) fn run_command(&mut self, words: &[&str], depth: usize) {
        let is_prefix = |word: &&&str| PREFIXES.contains(word) || assignment(word).is_some();
        let (prefixes, words) = words.split_at(words.iter().take_while(is_prefix).count());
        let outer = (!words.is_empty() && !prefixes.is_empty()).then(|| self.variables.clone());
        for (name, value) in prefixes.iter().filter_map(|word| assignment(word)) {
            self.variables.insert(name.into(), value.into());
        }
        let mut words = words.to_vec();
        if let Some(program) = words.first_mut() {
            self.python = python_named(program).or(self.python);
            let is_script = program.ends_with(".sh");
            let name = program.rsplit('/').next().unwrap_or_default();
            *program =
                name.trim_end_matches(|c: char| !is_script && (c.is_ascii_digit() || c == '.'));
        }
        if depth < DEEPEST_SHELL && self.installs.len() < MOST_INSTALLS {
            self.dispatch(&words, depth);
        }
        self.variables = outer.unwrap_or_else(|| std::mem::take(&mut self.variables));
    }

    fn dispatch(&mut self, words: &[&str], depth: usize) {
        let after = |word| {
            words
                .iter()
                .position(|it| *it == word)
                .map(|at| &words[at + 1..])
        };
        match words {
            ["cd" | "pushd", folder, ..] => self.folder = self.absolute(folder),
            ["bash" | "sh", .., "-c" | "-lc" | "-ec", script] => self.run_script(script, depth + 1),
            ["conda" | "mamba" | "micromamba", "run", rest @ ..] => {
                let is_value = |at: usize| at > 0 && is_in(IGNORED_WITH_VALUE, rest[at - 1]);
                let start = (0..rest.len()).find(|&at| !rest[at].starts_with('-') && !is_value(at));
                self.run_command(&rest[start.unwrap_or(rest.len())..], depth + 1);
            }
            ["conda" | "mamba" | "micromamba", rest @ ..] => self.conda(rest),
            ["pip", ..] | ["python", "-m", "pip", ..] => {
                if let Some(rest) = after("install") {
                    self.pip(Tool::Pip, rest);
                } else if let Some(rest) = after("wheel") {
                    self.note_compilations(rest);
                }
            }
            ["uv", ..] | ["python", "-m", "uv", ..] => self.uv(after("uv").unwrap_or_default()),
            ["poetry", "install" | "sync", rest @ ..] => {
                let extras = values(&options(rest, "-E --extras --with"), "-E --extras --with");
                self.folder_install(".", Some(Tool::Poetry), extras);
            }
            ["python", "setup.py", "install" | "develop", ..] => {
                self.note_compilations(&["."]);
                self.folder_install(".", Some(Tool::Pip), Vec::new());
            }
            ["apt" | "apt-get" | "dnf" | "yum" | "microdnf", ..] => {
                self.note_toolkit(after("install").unwrap_or_default());
            }
            ["ln" | "update-alternatives", rest @ ..] => {
                self.python = rest.iter().find_map(|it| python_named(it)).or(self.python);
            }
            ["nvcc", ..] => self.compiles("nvcc", false),
            _ => self.other_program(words),
        }
    }

    fn other_program(&mut self, words: &[&str]) {
        let is_shell = matches!(words.first(), Some(&("bash" | "sh" | "source" | "")));
        let mut named = words.iter().take(if is_shell { 3 } else { 1 });
        let script = named.find(|word| word.ends_with(".sh") || word.ends_with(".run"));
        match script.map(|script| script.to_lowercase()) {
            Some(script) if script.contains("profile.d") => {}
            // Its Python is the newest of the day.
            Some(script) if script.contains("conda") || script.contains("forge") => {
                self.python = None
            }
            Some(_) => {
                self.scripts.push(self.line);
                self.has_nvcc = self.has_nvcc.filter(|&has| has);
            }
            None if matches!(words, ["pdm" | "pipenv" | "pixi", "install" | "sync", ..]) => {
                self.scripts.push(self.line);
            }
            None => {}
        }
    }

    fn install(&mut self, what: What) {
        self.installs.push(Install {
            line: self.line,
            what,
            is_doubtful: false,
        });
    }

    fn install_file(&mut self, sources: Vec<String>, tool: Option<Tool>, extras: Vec<String>) {
        self.install(What::File {
            sources,
            tool,
            extras,
        });
    }

    fn uv(&mut self, words: &[&str]) {
        let given = options(words, "--extra");
        let asked = values(&given, "--python -p").pop();
        let asked = asked.or(self.variables.get("UV_PYTHON").cloned());
        let asked = asked.and_then(|it| it.parse().ok().or(python_named(&it)));
        self.python = asked.map(PythonVersion::series).or(self.python);
        match words {
            ["pip", "install", rest @ ..] => self.pip(Tool::Uv, rest),
            ["pip", "sync", files @ ..] => {
                let files = files.iter().filter(|word| word.ends_with(".txt"));
                self.pip(Tool::Uv, &Vec::from_iter(files.flat_map(|it| ["-r", it])));
            }
            ["sync", ..] => {
                self.folder_install(".", Some(Tool::Uv), values(&given, "--extra --group"));
            }
            _ => {}
        }
    }

    fn folder_install(&mut self, folder: &str, tool: Option<Tool>, extras: Vec<String>) {
        let files = ["pyproject.toml", "setup.py"].iter();
        let sources = files.flat_map(|file| self.sources_of(&format!("{folder}/{file}")));
        self.install_file(sources.collect(), tool, extras);
    }

    fn pip(&mut self, tool: Tool, words: &[&str]) {
        let given = options(
            words,
            "-r --requirement --requirements -c --constraint -e --editable --torch-backend --extra",
        );
        let prefix = if tool == Tool::Uv { "UV_" } else { "PIP_" };
        let variables = self.variables.clone();
        let set = variables
            .iter()
            .filter(|(name, _)| name.starts_with(prefix));
        let set =
            set.flat_map(|(name, all)| all.split_whitespace().map(move |it| (name.as_str(), it)));
        let (mut items, mut folders) = (Vec::new(), Vec::new());
        for (flag, value) in set.chain(given.iter().copied()) {
            let index = INDEX_OPTIONS.iter().find(|(_, names)| is_in(names, flag));
            let path = value.split('[').next().unwrap_or_default();
            let is_editable = matches!(flag, "-e" | "--editable");
            let is_local = (path.starts_with('.') || path.contains('/') || is_editable)
                && !value.contains(':')
                && !path.ends_with(".whl");
            items.push(match (flag, index) {
                (_, Some((option, _))) => Item::Line(format!("{option} {value}")),
                ("--no-index", _) => Item::Line(flag.into()),
                // A build sees no GPU, so `auto` takes the CPU build.
                ("--torch-backend" | "UV_TORCH_BACKEND", _) => {
                    let variant = value.replace("auto", "cpu");
                    Item::Line(format!("--extra-index-url {PYTORCH_INDEX}/{variant}"))
                }
                ("-r" | "--requirement" | "--requirements", _) => {
                    Item::File("-r", self.sources_of(value))
                }
                ("-c" | "--constraint", _) => Item::File("-c", self.sources_of(value)),
                _ if !flag.is_empty() && !is_editable => continue,
                _ if is_local => {
                    let extras = value
                        .split(['[', ']'])
                        .nth(1)
                        .into_iter()
                        .flat_map(|it| it.split(','));
                    folders.push((path, extras.map(package_key).collect()));
                    continue;
                }
                _ => Item::Line(value.into()),
            });
        }
        let replacing = "-U --upgrade --force-reinstall --reinstall -I --ignore-installed";
        let upgrades = given.iter().any(|(flag, _)| is_in(replacing, flag));
        self.install(What::Pip {
            tool,
            items,
            upgrades,
        });
        if !words.contains(&"--no-deps") {
            for (folder, extras) in folders {
                self.folder_install(folder, Some(tool), extras);
            }
        }
        self.note_compilations(words);
    }

    fn conda(&mut self, words: &[&str]) {
        let given = options(words, "-c --channel --file");
        let plain = given.iter().filter(|(flag, _)| flag.is_empty());
        let mut plain = plain
            .map(|(_, word)| *word)
            .skip_while(|word| *word == "env");
        if !matches!(plain.next(), Some("install" | "create" | "update")) {
            return;
        }
        let specs: Vec<&str> = plain.collect();
        self.note_toolkit(&specs);
        let python = specs.iter().find_map(|spec| {
            let version = spec.strip_prefix("python=")?.trim_matches(['=', '*', '.']);
            version.parse().ok()
        });
        self.python = python.map(PythonVersion::series).or(self.python);
        for file in values(&given, "-f --file") {
            // The file decides both.
            (self.python, self.has_nvcc) = (None, self.has_nvcc.filter(|&has| has));
            self.install_file(self.sources_of(&file), None, Vec::new());
        }
        let channels = values(&given, "-c --channel");
        let specs = specs.iter().map(|spec| spec.to_string()).collect();
        self.install(What::Conda { channels, specs });
    }

    /// Takes note of a package of the system's or of conda's that may bring nvcc.
    fn note_toolkit(&mut self, packages: &[&str]) {
        let may_bring_nvcc = |package: &&str| {
            let name = package.rsplit("::").next().unwrap_or_default();
            let parts = ["nvcc", "toolkit", "compiler", "minimal-build", "cuda="];
            name.contains("cuda")
                && (parts.iter().any(|part| name.contains(part))
                    || !name.replace("cuda", "").contains(char::is_alphabetic))
        };
        if packages.iter().any(may_bring_nvcc) {
            (self.has_nvcc, self.nvcc) = (None, None);
        }
    }

    fn note_compilations(&mut self, words: &[&str]) {
        let given = options(words, "-r --requirement -c --constraint -w --wheel-dir");
        // A page of wheels may have a ready build.
        if !values(&given, "-f --find-links --extra-index-url").is_empty() {
            return;
        }
        let is_set = |(name, value): &&(&str, &str)| {
            (self.variables.get(*name)).is_some_and(|own| own.to_lowercase().contains(value))
        };
        let forced = FORCES_CUDA.iter().find(is_set).map(|(name, _)| *name);
        let is_skipped = (self.variables.keys()).any(|name| name.ends_with("SKIP_CUDA_BUILD"));
        for (_, target) in given.iter().filter(|(flag, _)| flag.is_empty()) {
            let target = if *target == "." {
                self.folder.clone()
            } else {
                target.to_string()
            };
            let mut parts = target.split(['/', '=', '<', '>', '@', '#', '[', ' ']);
            let key = |part: &str| package_key(part.trim_end_matches(".git"));
            let known =
                parts.find_map(|part| Some(key(part)).filter(|it| names().need_nvcc.contains(it)));
            let name = key(target
                .split(['=', '<', '>', '['])
                .next()
                .unwrap_or_default());
            let is_forced = match forced {
                Some("CMAKE_ARGS") => name == "llama-cpp-python",
                Some("DS_BUILD_OPS") => name == "deepspeed",
                Some(_) => {
                    names().optional_cuda.iter().any(|it| name.contains(it))
                        && target.contains(['/', '_'])
                }
                None => false,
            };
            if target.contains(".whl") || is_skipped {
            } else if let Some(known) = known {
                self.compiles(&known, true);
            } else if is_forced {
                self.compiles(&target, forced != Some("CMAKE_ARGS"));
            }
        }
    }

    fn compiles(&mut self, what: &str, is_for_torch: bool) {
        if self.compilations.len() < MOST_INSTALLS {
            self.compilations.push(Compilation {
                line: self.line,
                what: what.to_owned(),
                has_nvcc: self.has_nvcc,
                nvcc: self.nvcc,
                is_for_torch,
            });
        }
    }
}
