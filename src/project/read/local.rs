//! The packages that a project installs from its own folders, as far as their files tell.

use std::path::{Path, PathBuf};

use super::{Load, read_file};
use crate::base::text::package_key;
use crate::project::model::{Dependency, Format, LocalPackage, PinTarget, Project, Role};

const MOST_FOLDERS: usize = 20;

pub(super) fn read(project: &mut Project, load: Load) {
    let is_package = matches!(project.format, Format::Setup | Format::Pyproject);
    project.needs_torch_to_build = is_package && imports_torch(project.folder(0), load);
    let lines = project.dependencies.iter().enumerate();
    let folders = lines.filter_map(|(number, line)| Some((number, project.folder_of(line)?)));
    for (number, (folder, extras)) in folders.take(MOST_FOLDERS).collect::<Vec<_>>() {
        let own = (["pyproject.toml", "setup.py", "setup.cfg"].into_iter())
            .find_map(|name| read_file(&folder.join(name), load).ok());
        let Some(line) = project.dependencies.get_mut(number) else {
            continue;
        };
        line.local = Some(LocalPackage {
            is_read: own.is_some(),
            needs_torch: imports_torch(&folder, load),
        });
        let line = line.clone();
        if let Some(own) = own {
            adopt(project, own, &line, extras);
        }
    }
}

/// Whether the folder's setup.py imports torch, which an isolated build does not have.
fn imports_torch(folder: &Path, load: Load) -> bool {
    let script = load.text(&folder.join("setup.py")).unwrap_or_default();
    script.lines().any(|line| {
        let mut words = line
            .split([' ', '\t', '.', ','])
            .filter(|word| !word.is_empty());
        matches!(
            (words.next(), words.next()),
            (Some("import" | "from"), Some("torch"))
        )
    })
}

/// Adds the requirements of the package on `line`.
fn adopt(project: &mut Project, own: Project, line: &Dependency, extras: Vec<String>) {
    let (first, extras) = (project.documents.len(), own.with_implied(extras));
    let is_wanted = |need: &&Dependency| match &need.role {
        Role::Required => need.is_in_file(),
        Role::Optional(extra) => extras.contains(extra),
        Role::Constraint => false,
    };
    for need in own.dependencies.iter().filter(is_wanted) {
        let mut need = Dependency {
            is_of_package: true,
            ..Dependency::new(need.requirement.clone(), line.role.clone(), need.place)
        };
        need.place.document += first;
        need.requirement.marker = need.requirement.marker.or(line.requirement.marker.clone());
        project.dependencies.push(need);
    }
    for mut place in own.unread {
        place.document += first;
        project.unread.push(place);
    }
    project.documents.extend(own.documents);
}

impl Project {
    /// The folder that the line installs, from the current one, and the extras that it asks for.
    fn folder_of(&self, line: &Dependency) -> Option<(PathBuf, Vec<String>)> {
        let pinned = line.pins.iter().find_map(|pin| match &pin.to {
            PinTarget::Url(url) => Some(url),
            _ => None,
        });
        let url = pinned.or(line.requirement.url.as_ref());
        let (path, extras) = url.map(|url| url.split_once('[').unwrap_or((url, "")))?;
        let is_archive = [".whl", ".zip", ".gz"]
            .iter()
            .any(|end| path.ends_with(end));
        let extras = extras
            .trim_end_matches(']')
            .split(',')
            .map(|extra| package_key(extra.trim()));
        let extras = extras.chain(line.requirement.extras.iter().cloned());
        // pip takes a path from the current folder; conda, uv and Poetry take it from the file's.
        let folder = match self.format {
            Format::Requirements => PathBuf::from(path),
            _ => self.folder(0).join(path),
        };
        (!path.contains("://") && !is_archive)
            .then(|| (folder.components().collect(), extras.collect()))
    }
}
