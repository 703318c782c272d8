//! The lock file beside a pyproject.toml, whose versions uv and Poetry install in place of the newest.

use std::collections::{HashMap, HashSet};

use super::Load;
use crate::base::requirement::Requirement;
use crate::base::text::package_key;
use crate::project::family::is_family;
use crate::project::model::{
    Dependency, Document, LineSpan, Locked, Origin, Project, Tool, reachable,
};

pub(super) fn read(project: &mut Project, load: Load) {
    let mut kinds = [(Tool::Uv, "uv.lock"), (Tool::Poetry, "poetry.lock")];
    kinds.sort_by_key(|(tool, _)| Some(*tool) != project.tool);
    let found = kinds.into_iter().find_map(|(tool, file)| {
        // uv cannot install what only Poetry's tables list.
        let suits =
            tool == Tool::Poetry || project.dependencies.iter().all(|line| !line.is_poetrys());
        let lock = Document::load(&project.folder(0).join(file), load).ok();
        Some((tool, lock.filter(|_| suits)?))
    });
    let Some((tool, lock)) = found else {
        return;
    };
    let (locked, needs) = packages(&lock.text, project.documents.len());
    project.locked = locked;
    project.documents.push(lock);
    project.tool = Some(tool);
    add_brought(project, &needs);
}

/// The packages, and by name those that each requires on every platform. Both tools write one key a
/// line, which is much quicker to scan than megabytes of TOML are to parse.
fn packages(text: &str, document: usize) -> (Vec<Locked>, HashMap<String, Vec<String>>) {
    let (mut locked, mut needs) = (Vec::<Locked>::new(), HashMap::<_, Vec<_>>::new());
    let mut need = |name: &str, other| {
        let own = needs.entry(name.to_owned()).or_default();
        own.push(package_key(other));
    };
    let (mut name, mut list) = (String::new(), "");
    for (line, number) in text.lines().zip(1..) {
        let quoted = line.split('"').nth(1).unwrap_or_default();
        let key = line.split(" = ").next().unwrap_or_default();
        let is_always = !line.contains("marker") && !line.contains("optional = true");
        match (list, key.trim()) {
            (_, header) if line.starts_with('[') => list = header,
            ("[[package]]", "name") => name = package_key(quoted),
            ("[[package]]", "version") => {
                locked.extend(quoted.parse().ok().map(|version| Locked {
                    name: name.clone(),
                    version,
                    place: LineSpan::new(document, number),
                    has_wheels: false,
                }))
            }
            ("[[package]]", "dependencies") => list = "dependencies",
            ("dependencies", "]") => list = "[[package]]",
            ("dependencies", _) => need(&name, quoted),
            ("[package.dependencies]", key) if is_always && !line.starts_with(' ') => {
                need(&name, key.trim_matches('"'));
            }
            ("[[package]]", _) if line.contains(".whl\"") => {
                (locked.last_mut().into_iter())
                    .for_each(|last| last.has_wheels |= last.name == name);
            }
            _ => {}
        }
    }
    (locked, needs)
}

/// Gives torch and its companions a line where they come only through another package.
fn add_brought(project: &mut Project, needs: &HashMap<String, Vec<String>>) {
    let mut bringers = HashSet::new();
    let mut brought = Vec::new();
    for line in project
        .dependencies
        .iter()
        .filter(|line| !is_family(line.name()))
        .take(500)
    {
        let own = needs.get(line.name()).map_or(&[][..], Vec::as_slice);
        let mut family = reachable(own, |name| needs.get(name));
        family.retain(|name| is_family(name));
        family.sort_unstable();
        for name in family {
            let is_named = project.dependencies.iter().any(|own| own.name() == name);
            if let (Ok(mut requirement), false) = (name.parse::<Requirement>(), is_named)
                && bringers.insert((name, format!("{:?}", line.role)))
            {
                requirement.marker.clone_from(&line.requirement.marker);
                brought.push(Dependency {
                    origin: Origin::Learned,
                    ..Dependency::new(requirement, line.role.clone(), line.place)
                });
            }
        }
    }
    project.dependencies.extend(brought);
}
