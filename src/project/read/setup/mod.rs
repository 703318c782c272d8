//! setup.py, by its literals, and setup.cfg. setuptools takes from both, so either brings the other.

mod tokens;
mod values;

use super::limits::LARGEST_TREE_BYTES;
use super::requirements::Reader;
use super::{Load, ini};
use crate::base::error::Result;
use crate::base::requirement::{Requirement, specifiers};
use crate::base::text::package_key;
use crate::base::version::AnyOf;
use crate::project::model::{Dependency, Document, LineSpan, Project, Role};
use values::{Item, Value};

const REQUIRED: &str = "install_requires";

/// What one of the two files declares.
#[derive(Default)]
struct Declared {
    required: Option<Value>,
    extras: Value,
    python: Value,
}

pub(super) fn read(project: &mut Project, load: Load) -> Result<()> {
    let is_script = |project: &Project, document| project.document_name(document).ends_with(".py");
    let other = match is_script(project, 0) {
        true => "setup.cfg",
        false => "setup.py",
    };
    let other = Document::load(&project.folder(0).join(other), load);
    project.documents.extend(other);
    let mut declares_any = false;
    for document in 0..project.documents.len() {
        let declared = match is_script(project, document) {
            true => of_script(project, document)?,
            false => of_settings(project.text(document)),
        };
        declares_any |= declared.required.is_some() || !declared.extras.entries.is_empty();
        add(project, document, declared, load)?;
    }
    if declares_any && (!project.dependencies.is_empty() || project.unread.is_empty()) {
        return Ok(());
    }
    let (place, problem) = match project.unread.first() {
        Some(place) => (*place, "only running it would tell its install_requires"),
        None => (LineSpan::START, "it has no install_requires"),
    };
    let hint = "give the requirements file or the pyproject.toml that lists the dependencies";
    Err(project.error(place, problem).with_hint(hint))
}

fn of_script(project: &Project, document: usize) -> Result<Declared> {
    let error = |line, text| project.error(LineSpan::new(document, line), text);
    if project.text(document).len() > LARGEST_TREE_BYTES {
        return Err(error(1, "a setup.py may have at most 1 MiB"));
    }
    let statements = tokens::statements(project.text(document))
        .map_err(|line| error(line, "brackets are nested more than 32 deep"))?;
    let mut arguments = values::arguments(&statements).unwrap_or_default();
    Ok(Declared {
        required: arguments.remove(REQUIRED),
        extras: arguments.remove("extras_require").unwrap_or_default(),
        python: arguments.remove("python_requires").unwrap_or_default(),
    })
}

fn of_settings(text: &str) -> Declared {
    let mut declared = Declared::default();
    for entry in ini::entries(text) {
        let item = |(text, line): &(&str, usize)| match text.strip_prefix("file:") {
            Some(files) => (files.split(','))
                .map(|file| Item::File(file.trim().to_owned(), *line))
                .collect(),
            None if text.starts_with("%(") => vec![Item::Computed(*line)],
            None => vec![Item::Text((*text).to_owned(), *line)],
        };
        let items = entry.lines.iter().flat_map(item).collect();
        match (entry.section, entry.key.replace('-', "_").as_str()) {
            ("options", REQUIRED) => declared.required.get_or_insert_default().items = items,
            ("options", "python_requires") => declared.python.items = items,
            ("options.extras_require", _) => {
                declared.extras.entries.insert(entry.key.to_owned(), items);
            }
            _ => {}
        }
    }
    declared
}

fn add(project: &mut Project, document: usize, declared: Declared, load: Load) -> Result<()> {
    if let [Item::Text(range, _)] = &declared.python.items[..] {
        project.python = specifiers(range).map(|range| AnyOf(vec![range]));
    }
    let required = (String::new(), declared.required.unwrap_or_default().items);
    for (key, items) in [required].into_iter().chain(declared.extras.entries) {
        // A key may carry a marker: `"gpu:sys_platform == 'linux'"`.
        let (extra, marker) = key.split_once(':').unwrap_or((&key, ""));
        let role = match extra {
            "" => Role::Required,
            _ => {
                project.groups.entry(package_key(extra)).or_default();
                Role::Optional(package_key(extra))
            }
        };
        for item in items {
            let (Item::Text(_, line) | Item::File(_, line) | Item::Computed(line)) = item;
            let place = LineSpan::new(document, line);
            let is_read = match item {
                Item::Text(text, _) => add_lines(project, &text, marker, &role, place),
                Item::File(name, _) if load.exists(&project.folder(document).join(&name)) => {
                    Reader::new(project, load).file(&name, role.clone(), place)?;
                    true
                }
                Item::File(..) | Item::Computed(_) => false,
            };
            if !is_read && role == Role::Required && !project.unread.contains(&place) {
                project.unread.push(place);
            }
            project.check_limits(place)?;
        }
    }
    Ok(())
}

/// False if a line is no requirement, as with an f-string.
fn add_lines(
    project: &mut Project,
    text: &str,
    marker: &str,
    role: &Role,
    place: LineSpan,
) -> bool {
    let lines = text.lines().map(|line| super::split_comment(line).0.trim());
    lines.filter(|line| !line.is_empty()).all(|line| {
        let Ok(mut requirement) = line.parse::<Requirement>() else {
            return false;
        };
        requirement.marker = requirement.marker.or(marker.parse().ok());
        let line = Dependency::new(requirement, role.clone(), place);
        project.dependencies.push(line);
        true
    })
}
