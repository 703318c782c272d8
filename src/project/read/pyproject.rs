//! pyproject.toml: the standard tables, and uv's.

use super::limits::LARGEST_TREE_BYTES;
use super::poetry;
use super::toml::{Node, line_breaks, place_of};
use crate::base::error::{Error, Result};
use crate::base::requirement::specifiers;
use crate::base::text::package_key;
use crate::base::url::excerpt;
use crate::base::version::AnyOf;
use crate::project::model::as_path;
use crate::project::model::{Dependency, LineSpan, PinTarget, Project, Role, SourcePin, Tool};

pub(super) fn read(project: &mut Project) -> Result<()> {
    let text = project.text(0).to_owned();
    if text.len() > LARGEST_TREE_BYTES {
        return Err(project.error(LineSpan::START, "a pyproject.toml may have at most 1 MiB"));
    }
    let breaks = line_breaks(&text);
    let document = toml_edit::Document::parse(text).map_err(|cause| {
        let place = place_of(cause.span().map_or(0, |span| span.start), &breaks);
        let reason = excerpt(cause.message());
        project.error(place, format!("not valid TOML: {reason}"))
    })?;
    let root = Node::root(document.as_item(), &breaks);
    let tables = ["project", "tool.poetry", "dependency-groups"];
    if tables.iter().all(|table| root.get(table).is_none()) {
        let message = "there is neither a [project] nor a [tool.poetry] table";
        let hint = "give the requirements file or the setup.py that lists the dependencies";
        return Err(project.error(LineSpan::START, message).with_hint(hint));
    }
    read_standard(project, &root)?;
    if let Some(uv) = root.get("tool.uv") {
        project.tool = Some(Tool::Uv);
        read_uv(project, &uv)?;
    }
    // With settings for both, [project] is uv's, and Poetry's tables repeat it.
    let uv_rules = root.get("tool.uv.sources").is_some() && !project.dependencies.is_empty();
    if let Some(poetry) = root.get("tool.poetry").filter(|_| !uv_rules) {
        project.tool = Some(Tool::Poetry);
        poetry::read(project, &poetry)?;
    }
    project.check_limits(LineSpan::START)?;
    check_index_names(project)
}

fn read_standard(project: &mut Project, root: &Node) -> Result<()> {
    if let Some(node) = root.get("project.requires-python") {
        let message = "requires-python must be a range such as \">=3.10\"";
        let range = node.text().and_then(specifiers);
        let range = range.ok_or_else(|| project.error(node.place, message))?;
        project.python = Some(AnyOf(vec![range]));
    }
    if let Some(list) = root.get("project.dependencies") {
        add_all(project, &list, &Role::Required)?;
    }
    let both = |first, second| [root.entries(first), root.entries(second)].concat();
    let groups = both("project.optional-dependencies", "dependency-groups");
    let names = both("dependency-groups", "tool.poetry.group").into_iter();
    project.dependency_groups = names.map(|(name, _)| package_key(name)).collect();
    let own_name = root
        .get("project.name")
        .and_then(|name| name.text())
        .map(package_key);
    for (group, list) in groups {
        let first = project.dependencies.len();
        add_all(project, &list, &Role::Optional(package_key(group)))?;
        let items = list.one_or_many();
        let mut included: Vec<String> = items
            .iter()
            .filter_map(|item| item.text_of("include-group"))
            .map(package_key)
            .collect();
        // An extra includes others by requiring the project itself.
        let own = project
            .dependencies
            .extract_if(first.., |line| Some(line.name()) == own_name.as_deref());
        included.extend(own.flat_map(|line| line.requirement.extras));
        project
            .groups
            .entry(package_key(group))
            .or_default()
            .extend(included);
    }
    let dynamic = root.items("project.dynamic");
    if let Some(node) = dynamic
        .iter()
        .find(|item| item.text() == Some("dependencies"))
        && root.get("tool.poetry.dependencies").is_none()
    {
        let message = "the dependencies are dynamic: the build reads them from elsewhere";
        let error = project.error(node.place, message);
        let files = root.items("tool.setuptools.dynamic.dependencies.file");
        let file = files
            .first()
            .and_then(Node::text)
            .unwrap_or("with the setup.py or the requirements file that lists them");
        return Err(error.with_hint(format!("give -r {file}")));
    }
    Ok(())
}

fn add_all(project: &mut Project, list: &Node, role: &Role) -> Result<()> {
    if !list.is_array() {
        let error = project.error(list.place, "dependencies must be an array of strings");
        return Err(error.with_hint("write it as [\"torch>=2.4\", \"numpy\"]"));
    }
    // A table here is `{ include-group = ... }`, and that group is read in its own right.
    for item in list
        .one_or_many()
        .into_iter()
        .filter(|item| !item.is_table())
    {
        let text = item
            .text()
            .ok_or_else(|| Error::new("a dependency must be a string"));
        let requirement = project.at(item.place, text.and_then(str::parse))?;
        let mut line = Dependency::new(requirement, role.clone(), item.place);
        line.slot = item.slot;
        project.add(line)?;
    }
    Ok(())
}

fn read_uv(project: &mut Project, uv: &Node) -> Result<()> {
    if let Some(list) = uv.get("constraint-dependencies") {
        add_all(project, &list, &Role::Constraint)?;
    }
    if let Some(list) = uv.get("override-dependencies") {
        let first = project.dependencies.len();
        add_all(project, &list, &Role::Constraint)?;
        let (declared, overrides) = project.dependencies.split_at_mut(first);
        overrides.iter_mut().for_each(|line| line.overrides = true);
        for line in declared {
            let mut own = overrides.iter().filter(|own| own.name() == line.name());
            if own.any(|own| own.requirement.marker.is_none()) {
                line.requirement.versions = AnyOf::everything();
            }
        }
    }
    project.merges_indexes = uv
        .text_of("index-strategy")
        .is_some_and(|strategy| strategy.starts_with("unsafe"));
    let indexes = uv.items("index");
    if let Some(node) = indexes.iter().find(|own| own.text_of("url").is_none()) {
        return Err(project.error(node.place, "this index has no url"));
    }
    project.indexes.extend(uv.indexes_of_uv());
    for (name, sources) in uv.entries("sources") {
        let mut pins = Vec::new();
        for source in sources.one_or_many() {
            pins.extend(project.at(source.place, source_pin(&source))?);
        }
        project.check_sources(pins.len(), sources.place)?;
        let name = package_key(name);
        let lines = project.dependencies.iter_mut();
        for line in lines.filter(|line| line.name() == name) {
            line.pins.clone_from(&pins);
        }
    }
    Ok(())
}

fn source_pin(source: &Node) -> Result<Option<SourcePin>> {
    let index = source
        .text_of("index")
        .map(|name| PinTarget::Index(name.to_owned()));
    let member = source.is_set("workspace").then_some(PinTarget::Workspace);
    let Some(to) = index
        .or(member)
        .or_else(|| location(source).map(PinTarget::Url))
    else {
        return Ok(None);
    };
    Ok(Some(SourcePin {
        to,
        marker: source.text_of("marker").map(str::parse).transpose()?,
        group: source
            .text_of("extra")
            .or(source.text_of("group"))
            .map(package_key),
        slot: source.slot.clone(),
        place: source.place,
    }))
}

/// The `git`, `url` or `path` of a source, which uv and Poetry spell alike, as pip spells it.
pub(super) fn location(source: &Node) -> Option<String> {
    if let Some(repository) = source.text_of("git") {
        let repository = repository.trim_start_matches("git+");
        // pip does not take scp's `git@host:path`.
        let mut url = match repository.split_once(':') {
            Some((host, path)) if !path.starts_with("//") => format!("git+ssh://{host}/{path}"),
            _ => format!("git+{repository}"),
        };
        let revision = ["rev", "tag", "branch"]
            .into_iter()
            .find_map(|key| source.text_of(key));
        url.extend(revision.map(|revision| format!("@{revision}")));
        let folder = source.text_of("subdirectory");
        url.extend(folder.map(|folder| format!("#subdirectory={folder}")));
        return Some(url);
    }

    source
        .text_of("url")
        .filter(|url| !url.starts_with('-'))
        .map(String::from)
        .or(source.text_of("path").map(as_path))
}

fn check_index_names(project: &Project) -> Result<()> {
    for pin in project.dependencies.iter().flat_map(|line| &line.pins) {
        if let PinTarget::Index(name) = &pin.to
            && !name.eq_ignore_ascii_case("pypi")
            && project.index_named(name).is_none()
        {
            return Err(project.error(pin.place, format!("no index is named `{}`", excerpt(name))));
        }
    }
    Ok(())
}
