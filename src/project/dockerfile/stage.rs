//! Follows a Dockerfile's instructions, to what its last stage holds.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use parse_dockerfile::{Command, Flag, Instruction, RunInstruction, Source};
use regex::Regex;

use super::base::{Base, Kind};
use super::commands::Install;
use super::shell::{UNKNOWN, Variables, arguments, assignment};
use crate::base::error::{Error, Result};
use crate::base::version::{CudaVersion, PythonVersion};

const MOST_INSTRUCTIONS: usize = 2000;
/// A copy of such a path from another stage brings that stage's packages.
const ENVIRONMENT_WORDS: [&str; 8] = [
    "env",
    "conda",
    "mamba",
    "-packages",
    ".local",
    "python",
    "install",
    "miniforge",
];

#[derive(Debug, Clone, Default)]
pub(super) struct Stage {
    pub base: Base,
    /// The bases of the other stages that this one needs.
    pub helpers: Vec<Base>,
    pub variables: Variables,
    /// What `ENV` has set, which later stages and containers keep.
    pub environment: Variables,
    pub folder: String,
    /// Each path in the image, with the path in the build's context that it was copied from.
    pub copies: Vec<(String, String)>,
    pub python: Option<PythonVersion>,
    pub has_nvcc: Option<bool>,
    /// The CUDA of that nvcc, where it is known.
    pub nvcc: Option<CudaVersion>,
    pub installs: Vec<Install>,
    pub compilations: Vec<Compilation>,
    /// The lines that run a script, which may install anything.
    pub scripts: Vec<usize>,
    /// Of the `RUN` that is being followed.
    pub line: usize,
}

/// A command that compiles CUDA code.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Compilation {
    pub line: usize,
    pub what: String,
    pub has_nvcc: Option<bool>,
    pub nvcc: Option<CudaVersion>,
    /// It is an extension, which torch builds only with an nvcc of its own major version.
    pub is_for_torch: bool,
}

pub(super) fn last_stage(text: &str) -> Result<Stage> {
    let (text, here_documents) = without_here_documents(text);
    let text = text.as_str();
    let file = parse_dockerfile::parse(text).map_err(|error| Error::new(error.to_string()))?;
    if file.instructions.len() > MOST_INSTRUCTIONS {
        let message = format!("there are more than {MOST_INSTRUCTIONS} instructions");
        return Err(Error::new(message));
    }
    let breaks: Vec<usize> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
    let mut reader = Reader {
        text,
        breaks,
        here_documents,
        escape: (file.parser_directives.escape.as_ref()).map_or('\\', |it| it.value.value),
        globals: Variables::new(),
        stages: BTreeMap::new(),
    };
    for arg in file.global_args() {
        let declared = reader.declared(&arg.arguments.span, &reader.globals);
        reader.globals.extend(declared);
    }
    let mut last = Stage::default();
    for (number, written) in file.stages().enumerate() {
        let image = arguments(&written.from.image.value, &reader.globals).join(" ");
        let line = reader.line(written.from.from.span.start);
        last = match reader.stage_named(&image) {
            Some(earlier) => Stage {
                variables: earlier.environment.clone(),
                ..earlier.clone()
            },
            None => Stage::on(Base::named(&image, line)),
        };
        for instruction in written.instructions {
            reader.follow(instruction, &mut last);
        }
        let name = written.from.as_.as_ref();
        let name = name.map(|(_, name)| name.value.to_lowercase());
        for name in name.into_iter().chain([number.to_string()]) {
            reader.stages.insert(name, last.clone());
        }
    }
    Ok(last)
}

/// The text with each here-document of a `RUN` blanked, and those by the line of their `RUN`. The
/// parser takes one only at the start of the command, and Docker takes one anywhere.
fn without_here_documents(text: &str) -> (String, BTreeMap<usize, String>) {
    static MARKER: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r#"(?:^|\s)<<-?["']?([A-Za-z_][\w.-]*)["']?"#).ok());
    let mut lines: Vec<String> = text.lines().map(str::to_owned).collect();
    let mut documents = BTreeMap::<usize, String>::new();
    let (mut start, mut ends) = (None, Vec::new());
    let markers = MARKER.as_ref().filter(|_| text.contains("<<"));
    for (index, line) in lines.iter_mut().enumerate().filter(|_| markers.is_some()) {
        let own = line.trim();
        match start {
            Some((first, false)) if !ends.is_empty() => {
                if ends.first().is_some_and(|end| end == own) {
                    ends.remove(0);
                } else {
                    *documents.entry(first).or_default() += &format!("{line}\n");
                }
                line.clear();
                continue;
            }
            _ if own.is_empty() || own.starts_with('#') => continue,
            Some((_, true)) => {}
            _ if own
                .get(..4)
                .is_some_and(|it| it.eq_ignore_ascii_case("RUN ")) =>
            {
                start = Some((index + 1, false));
            }
            _ => start = None,
        }
        if let (Some((_, continues)), Some(markers)) = (&mut start, markers) {
            *continues = own.ends_with('\\');
            ends.extend(markers.captures_iter(own).map(|found| found[1].to_owned()));
            *line = markers.replace_all(own, " :").into_owned();
        }
    }
    // One that never ends was quoted text, and the parser judges the file as it is.
    if !ends.is_empty() {
        return (text.to_owned(), BTreeMap::new());
    }
    (lines.join("\n"), documents)
}

struct Reader<'a> {
    text: &'a str,
    breaks: Vec<usize>,
    here_documents: BTreeMap<usize, String>,
    escape: char,
    /// The `ARG`s before the first `FROM`.
    globals: Variables,
    stages: BTreeMap<String, Stage>,
}

impl Reader<'_> {
    fn line(&self, offset: usize) -> usize {
        self.breaks.partition_point(|&end| end < offset) + 1
    }

    fn stage_named(&self, name: &str) -> Option<&Stage> {
        self.stages.get(&name.to_lowercase())
    }

    /// The text of a span, with its continued lines joined and the comments among them gone.
    fn joined(&self, span: &parse_dockerfile::Span) -> String {
        let lines = self.text.get(span.clone()).unwrap_or_default().lines();
        let lines = lines.filter(|line| !line.trim_start().starts_with('#'));
        lines
            .map(|line| line.trim_end().strip_suffix(self.escape).unwrap_or(line))
            .collect()
    }

    /// An `ARG` without a default is empty, unless Docker itself gives it.
    fn declared(&self, span: &parse_dockerfile::Span, known: &Variables) -> Variables {
        let declare = |word: &String| {
            let is_dockers = word.starts_with("TARGET") || word.starts_with("BUILD");
            match (assignment(word), self.globals.get(word)) {
                (Some((name, value)), _) => (name.to_owned(), value.to_owned()),
                (None, None) if is_dockers => (word.clone(), UNKNOWN.into()),
                (None, global) => (word.clone(), global.cloned().unwrap_or_default()),
            }
        };
        let words = arguments(&self.joined(span), known);
        words.iter().map(declare).collect()
    }

    fn follow(&self, instruction: &Instruction<'_>, stage: &mut Stage) {
        match instruction {
            Instruction::Arg(arg) => {
                let mut declared = self.declared(&arg.arguments.span, &stage.variables);
                declared.retain(|name, _| !stage.environment.contains_key(name));
                stage.variables.extend(declared);
            }
            Instruction::Env(env) => {
                let words = arguments(&self.joined(&env.arguments.span), &stage.variables);
                match words.split_first() {
                    Some((name, value)) if !name.contains('=') => stage.set(name, &value.join(" ")),
                    _ => (words.iter().filter_map(|word| assignment(word)))
                        .for_each(|(name, value)| stage.set(name, value)),
                }
            }
            Instruction::Workdir(workdir) => {
                stage.folder = stage.absolute(&stage.expanded(&workdir.arguments.value));
            }
            Instruction::Copy(copy) => self.copy(&copy.options, &copy.src, &copy.dest.value, stage),
            Instruction::Add(add) => self.copy(&add.options, &add.src, &add.dest.value, stage),
            Instruction::Run(run) => self.run(run, stage),
            _ => {}
        }
    }

    fn copy(&self, options: &[Flag<'_>], sources: &[Source<'_>], to: &str, stage: &mut Stage) {
        let from = flags(options, "from").next().map(|it| stage.expanded(it));
        let to = stage.absolute(&stage.expanded(to));
        for source in sources {
            let Source::Path(path) = source else { continue };
            let path = stage.expanded(&path.value);
            match from.as_ref().map(|name| self.stage_named(name)) {
                None => stage.copy_in(&path, &to),
                Some(Some(other)) => stage.take_from(other, &path),
                Some(None) if path.contains("cuda") => stage.has_nvcc = None,
                Some(None) => {}
            }
        }
    }

    fn run(&self, run: &RunInstruction<'_>, stage: &mut Stage) {
        for mount in flags(&run.options, "mount") {
            let mount = stage.expanded(mount);
            let field = |names: &[&str]| {
                let mut fields = mount.split(',').filter_map(|field| field.split_once('='));
                fields.find(|(name, _)| names.contains(name)).map(|it| it.1)
            };
            match (field(&["from"]), field(&["target", "dst", "destination"])) {
                _ if field(&["type"]).is_some_and(|kind| kind != "bind") => {}
                (Some(name), _) => (self.stage_named(name).iter()).for_each(|it| stage.need(it)),
                (None, Some(to)) => {
                    let source = field(&["source", "src"]).unwrap_or(".");
                    stage.copy_in(source, &stage.absolute(to));
                }
                _ => {}
            }
        }
        stage.line = self.line(run.run.span.start);
        // A shell's own variables and folder end with the instruction.
        let (variables, folder) = (stage.variables.clone(), stage.folder.clone());
        match &run.arguments {
            Command::Shell(script) => {
                let script = self.joined(&script.span);
                stage.run_script(&script, 0);
                let is_for_shell =
                    |word: &str| word == ":" || word.ends_with("sh") || word.starts_with('-');
                if let Some(document) = self.here_documents.get(&stage.line)
                    && script.split_whitespace().all(is_for_shell)
                {
                    stage.run_script(document, 0);
                }
            }
            Command::Exec(words) => {
                let words: Vec<&str> = words.value.iter().map(|it| &*it.value).collect();
                stage.run_command(&words, 0);
            }
            _ => {}
        }
        (stage.variables, stage.folder) = (variables, folder);
    }
}

fn flags<'a>(options: &'a [Flag<'_>], name: &'a str) -> impl Iterator<Item = &'a str> {
    let named = options.iter().filter(move |flag| flag.name.value == name);
    named.filter_map(|flag| Some(&*flag.value.as_ref()?.value))
}

impl Stage {
    fn on(base: Base) -> Self {
        let mut stage = Self {
            folder: match base.kind {
                Kind::Pytorch | Kind::Ngc => "/workspace".into(),
                _ => "/".into(),
            },
            python: base.python,
            has_nvcc: base.has_nvcc,
            nvcc: base.cuda.filter(|_| base.has_nvcc == Some(true)),
            ..Self::default()
        };
        stage.set("HOME", "/root");
        if base.kind == Kind::Cuda {
            let version = base.tag().split('-').next().unwrap_or_default();
            stage.set("CUDA_VERSION", version);
        }
        Self { base, ..stage }
    }

    fn set(&mut self, name: &str, value: &str) {
        self.variables.insert(name.into(), value.into());
        self.environment.insert(name.into(), value.into());
    }

    fn expanded(&self, text: &str) -> String {
        arguments(text, &self.variables).join(" ")
    }

    /// Without `.`, `..` and a final slash. The root is empty.
    pub(super) fn absolute(&self, path: &str) -> String {
        let start = if path.starts_with('/') {
            ""
        } else {
            &self.folder
        };
        normal(&format!("{start}/{path}"))
    }

    /// Only the disk tells a file from a folder, so both readings are kept.
    fn copy_in(&mut self, source: &str, to: &str) {
        const MOST_COPIES: usize = 500;
        let source = normal(source);
        let (folder, name) = source.rsplit_once('/').unwrap_or_default();
        if self.copies.len() > MOST_COPIES {
        } else if name.contains(['*', '?', '[']) {
            self.copies.push((to.to_owned(), folder.to_owned()));
        } else {
            self.copies.push((to.to_owned(), source.clone()));
            self.copies.push((format!("{to}/{name}"), source.clone()));
        }
    }

    /// The paths in the build's context that a path in the image may have come from, likeliest first.
    pub(super) fn sources_of(&self, path: &str) -> Vec<String> {
        let path = self.absolute(path);
        let sources = self.copies.iter().rev().filter_map(|(to, from)| {
            let rest = path.strip_prefix(to.as_str())?;
            let source = format!("{from}{rest}");
            (rest.is_empty() || rest.starts_with('/')).then(|| source.trim_matches('/').to_owned())
        });
        sources.take(8).collect()
    }

    fn need(&mut self, other: &Self) {
        for base in other.helpers.iter().chain([&other.base]) {
            if self.base.line != base.line && self.helpers.iter().all(|it| it.line != base.line) {
                self.helpers.push(base.clone());
            }
        }
        add_new(&mut self.compilations, &other.compilations);
    }

    fn take_from(&mut self, other: &Self, path: &str) {
        self.need(other);
        let path = normal(path);
        if path.contains("/cuda") && other.has_nvcc != Some(false) {
            self.has_nvcc = None;
        }
        let is_environment = ENVIRONMENT_WORDS.iter().any(|word| path.contains(word))
            || ["", "/usr", "/usr/local", "/opt", &other.folder].contains(&path.as_str());
        if is_environment && !other.installs.is_empty() {
            add_new(&mut self.installs, &other.installs);
            add_new(&mut self.scripts, &other.scripts);
            self.python = other.python;
        }
    }
}

fn add_new<T: Clone + PartialEq>(own: &mut Vec<T>, others: &[T]) {
    let new: Vec<T> = others
        .iter()
        .filter(|it| !own.contains(it))
        .cloned()
        .collect();
    own.extend(new);
}

/// Never above the root, so that no path leads out of the build's context.
fn normal(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.iter().map(|part| format!("/{part}")).collect()
}
