//! Makes one project of an image's installs, which run one after another.

use std::path::{Path, PathBuf};

use super::Image;
use super::commands::{Install, Item, What};
use super::shell::UNKNOWN;
use super::stage::Stage;
use crate::base::error::Result;
use crate::base::requirement::Requirement;
use crate::project::family::{is_family, is_on_pytorch_index};
use crate::project::model::{Dependency, Document, Format, LineSpan, Project, Role, Tool};
use crate::project::read::{self, Load, Surroundings};

/// The build's context is the Dockerfile's folder, or one of this many above it.
const FOLDERS_UP: usize = 3;

/// One install, read alone.
struct Step<'a> {
    install: &'a Install,
    /// For pip, its arguments as the lines of a requirements file.
    lines: Vec<String>,
    project: Project,
}

/// The files of the build's context, with the image's variables in place of this computer's.
struct Context<'a> {
    dockerfile: &'a Path,
    load: Load<'a>,
    stage: &'a Stage,
}

impl Surroundings for Context<'_> {
    fn text(&self, path: &Path) -> Result<String> {
        self.load.text(path)
    }

    fn exists(&self, path: &Path) -> bool {
        self.load.exists(path)
    }

    fn variable(&self, name: &str) -> Option<String> {
        self.stage.variables.get(name).cloned()
    }
}

pub(super) fn read(stage: Stage, dockerfile: &Path, load: Load) -> Result<Project> {
    let context = Context {
        dockerfile,
        load,
        stage: &stage,
    };
    let (mut unread, mut unread_folders) = (Vec::new(), Vec::new());
    let mut steps: Vec<Step> = Vec::new();
    for install in &stage.installs {
        let (step, is_whole) = context.step(install);
        let is_doubtful = |step: &Step| install.is_doubtful && step.names_torch();
        let step = step.filter(|step| !is_doubtful(step));
        match &install.what {
            What::File { tool, .. } if step.is_none() && tool.is_some() => {
                unread_folders.push(install.line);
            }
            _ if step.is_none() || !is_whole => unread.push(install.line),
            _ => {}
        }
        steps.extend(step.filter(|_| !install.is_doubtful));
    }
    let decider = decider(&steps);
    let has_own_command = decider.is_some_and(|at| {
        let mut own = steps[at].project.dependencies.iter();
        own.all(|line| is_on_pytorch_index(line.name()))
    });
    let is_file = |step: &Step| matches!(step.install.what, What::File { .. });
    let alone = decider.or(steps
        .iter()
        .rposition(is_file)
        .filter(|_| stage.base.torch.is_none()));
    let (mut project, lines, extras) = match alone.map(|at| (at, &steps[at].install.what)) {
        Some((at, What::File { extras, .. })) => {
            (steps.swap_remove(at).project, Vec::new(), extras.clone())
        }
        Some((at, What::Conda { .. })) => {
            let step = steps.swap_remove(at);
            let lines = vec![step.install.line; step.project.text(0).lines().count()];
            (step.project, lines, Vec::new())
        }
        _ => {
            let (project, lines) = context.merged(&steps, decider)?;
            (project, lines, Vec::new())
        }
    };
    // A package in a folder seldom replaces a torch that is there, but may be what brings one.
    if decider.is_none() && stage.base.torch.is_none() {
        unread.append(&mut unread_folders);
    }
    project.caveats.extend(unread_folders.iter().map(|line| {
        format!(
            "Line {line} installs a folder that could not be read, which is taken to keep torch."
        )
    }));
    unread.sort_unstable();
    unread.dedup();
    project.image = Some(Box::new(Image {
        name: dockerfile.display().to_string(),
        stage: stage.clone(),
        lines,
        extras,
        unread,
        has_own_command,
    }));
    Ok(project)
}

/// The install that torch comes from: the first that names it, unless a later one replaces it.
fn decider(steps: &[Step]) -> Option<usize> {
    let naming = (0..steps.len()).filter(|&at| steps[at].names_torch());
    naming.reduce(|earlier, later| {
        if steps[later].replaces(&steps[earlier]) {
            later
        } else {
            earlier
        }
    })
}

impl Step<'_> {
    fn torch_lines(&self) -> impl Iterator<Item = &Dependency> {
        let all = self.project.dependencies.iter();
        all.filter(|line| is_family(line.name()) && line.role != Role::Constraint)
    }

    fn names_torch(&self) -> bool {
        self.torch_lines().next().is_some() || self.project.conda.has_torch()
    }

    fn replaces(&self, earlier: &Self) -> bool {
        let always = match &self.install.what {
            What::Pip { upgrades, .. } => *upgrades,
            What::File { tool, .. } => *tool != Some(Tool::Pip),
            What::Conda { .. } => true,
        };
        always
            || self.torch_lines().any(|line| {
                let own = earlier.torch_lines().find(|it| it.name() == line.name());
                match own {
                    Some(own) => rules_out(&line.requirement, &own.requirement),
                    None => {
                        line.name() == "torch"
                            && earlier.torch_lines().next().is_some()
                            && !line.requirement.versions.is_open_above()
                    }
                }
            })
    }
}

/// Whether `later` makes the installer replace what `earlier` installed.
fn rules_out(later: &Requirement, earlier: &Requirement) -> bool {
    later.url.is_some()
        || match earlier.pin() {
            Some(version) => {
                let same_release = later.pin().map(|pin| pin.clone().without_local());
                let only_adds_variant = later.local().is_some()
                    && !version.is_local()
                    && same_release.as_ref() == Some(version);
                !later.versions.contains(version) && !only_adds_variant
            }
            None => !later.versions.is_open_above(),
        }
}

impl Context<'_> {
    fn folder(&self) -> &Path {
        self.dockerfile.parent().unwrap_or(Path::new(""))
    }

    /// The first of the sources that exists, as seen from the Dockerfile's folder.
    fn find(&self, sources: &[String]) -> Vec<PathBuf> {
        let mut ways = (0..=FOLDERS_UP).map(|up| {
            let paths = sources
                .iter()
                .map(|source| PathBuf::from("../".repeat(up) + source));
            Vec::from_iter(paths.filter(|path| self.exists(&self.folder().join(path))))
        });
        ways.find(|found| !found.is_empty()).unwrap_or_default()
    }

    fn made_up(&self, format: Format, text: String) -> Result<Project> {
        let path = self.dockerfile.to_owned();
        read::read_as(format, Document { path, text }, self)
    }

    /// Also says whether all of it could be read.
    fn step<'a>(&self, install: &'a Install) -> (Option<Step<'a>>, bool) {
        let (mut lines, mut is_whole) = (Vec::new(), true);
        let project = match &install.what {
            What::Pip { tool, items, .. } => {
                for item in items {
                    let line = self.line_of(item);
                    is_whole &= line.is_some() || !may_decide_torch(item);
                    lines.extend(line);
                }
                // In a file, but not in a command, it would cancel the extra indexes before it.
                lines.sort_by_key(|line| !line.starts_with("--index-url"));
                let read = self.made_up(Format::Requirements, lines.join("\n"));
                read.ok().map(|project| Project {
                    tool: Some(*tool).filter(|tool| *tool != Tool::Pip),
                    ..project
                })
            }
            What::Conda { channels, specs } => {
                let known = specs.iter().filter(|spec| !spec.contains(UNKNOWN));
                is_whole = !specs
                    .iter()
                    .any(|it| it.contains(UNKNOWN) && it.contains("torch"));
                let list = |item: &String| format!("  - {}\n", serde_json::Value::from(&**item));
                let channels: String = channels
                    .iter()
                    .chain([&"defaults".into()])
                    .map(list)
                    .collect();
                let python = self.stage.python.map(|it| format!("python={it}"));
                let specs: String = known.chain(&python).map(list).collect();
                let text = format!("channels:\n{channels}dependencies:\n{specs}");
                self.made_up(Format::Environment, text).ok()
            }
            What::File { sources, tool, .. } => {
                let paths = self.find(sources).into_iter();
                let read = paths.filter_map(|path| {
                    let document = Document::load(&self.folder().join(path), self).ok()?;
                    read::read_as(read::format_of(&document).ok()?, document, self).ok()
                });
                // A pyproject.toml beside a setup.py often holds only settings.
                let mut project = read.rev().max_by_key(|it| !it.dependencies.is_empty());
                if let Some(project) = &mut project {
                    project.tool = tool.or(project.tool);
                }
                project
            }
        };
        let step = project.map(|project| Step {
            install,
            lines,
            project,
        });
        (step, is_whole)
    }

    fn line_of(&self, item: &Item) -> Option<String> {
        match item {
            Item::File(flag, sources) => {
                let path = self.find(sources).into_iter().next()?;
                Some(format!("{flag} \"{}\"", path.to_str()?))
            }
            Item::Line(line) => {
                let is_read = line.starts_with('-') || line.parse::<Requirement>().is_ok();
                (is_read && !line.contains([UNKNOWN, '\n']) && !line.contains("*.whl"))
                    .then(|| line.clone())
            }
        }
    }

    /// pip's installs as one file, and the Dockerfile's line for each of its lines.
    fn merged(&self, steps: &[Step], decider: Option<usize>) -> Result<(Project, Vec<usize>)> {
        let each = steps.iter().enumerate();
        let each =
            each.flat_map(|(at, step)| step.lines.iter().map(move |line| (at, line.as_str())));
        let (owners, mut text): (Vec<usize>, Vec<&str>) = each.unzip();
        let mut lines: Vec<usize> = owners.iter().map(|&at| steps[at].install.line).collect();
        if decider.is_none() && self.stage.base.torch.is_some() {
            text.push("torch");
            lines.push(self.stage.base.line);
        }
        let mut project = self.made_up(Format::Requirements, text.join("\n"))?;
        let main = decider.or(owners.last().copied());
        project.tool = main.and_then(|at| steps[at].project.tool);

        let includes = &project.includes;
        let owner = |place: LineSpan| {
            let outward = |place: &LineSpan| {
                Some(
                    includes
                        .iter()
                        .find(|it| it.document == place.document)?
                        .place,
                )
            };
            let root = std::iter::successors(Some(place), outward)
                .take(32)
                .last()?;
            owners.get(root.line.checked_sub(1)?).copied()
        };
        project.indexes.retain(|index| {
            owner(index.place) == main
                || (!index.holds.is_pytorch() && index.flag() != Some("--index-url"))
        });
        project.no_index = project.no_index.filter(|place| owner(*place) == main);
        let all: Vec<_> = (project.dependencies.iter())
            .map(|line| (owner(line.place), line.requirement.clone()))
            .collect();
        project.dependencies.retain(|line| {
            let own = owner(line.place);
            if is_family(line.name()) && own != decider {
                // The decider's own line for a package stands for the later ones that it satisfies.
                let is_settled =
                    |(at, it): &(_, Requirement)| *at == decider && it.name == line.name();
                return own > decider && !all.iter().any(is_settled) || own.is_none();
            }
            let replaces = |(at, later): &(_, Requirement)| {
                *at > own && later.name == line.name() && rules_out(later, &line.requirement)
            };
            is_family(line.name()) || line.name().is_empty() || !all.iter().any(replaces)
        });
        Ok((project, lines))
    }
}

fn may_decide_torch(item: &Item) -> bool {
    match item {
        Item::File(..) => true,
        Item::Line(line) => {
            line.contains("torch") || line.starts_with([UNKNOWN, '-', '/', '*', '.'])
        }
    }
}
