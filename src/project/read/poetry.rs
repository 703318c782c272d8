//! Poetry's tables in a pyproject.toml.

use std::collections::HashMap;

use super::pyproject::location;
use super::toml::Node;
use crate::base::error::{Error, Result};
use crate::base::requirement::{LONGEST_RANGE, Requirement, specifiers};
use crate::base::text::package_key;
use crate::base::url::excerpt;
use crate::base::version::{AnyOf, PackageVersion, VersionSpecifiers};
use crate::project::model::{Dependency, IndexRole, PinTarget, Project, Role, SourcePin};

pub(super) fn read(project: &mut Project, poetry: &Node) -> Result<()> {
    project.indexes.clear();
    for source in poetry.items("source") {
        let role = match source.text_of("priority") {
            Some("explicit") => IndexRole::Explicit,
            Some("supplemental") => IndexRole::Supplemental,
            Some("secondary") => IndexRole::Extra,
            _ if source.is_set("secondary") => IndexRole::Extra,
            _ => IndexRole::Main,
        };
        // Only PyPI is declared without a URL.
        project.indexes.push(source.index(role));
    }
    let dev = Role::Optional("dev".to_owned());
    let mut tables = vec![
        (poetry.entries("dependencies"), Role::Required),
        (poetry.entries("dev-dependencies"), dev),
    ];
    for (name, group) in poetry.entries("group") {
        let is_default = name != "dev" && !group.is_set("optional");
        let role = if is_default {
            Role::Required
        } else {
            Role::Optional(package_key(name))
        };
        project.groups.entry(package_key(name)).or_default();
        tables.push((group.entries("dependencies"), role));
    }
    let mut extras: HashMap<String, Vec<Role>> = HashMap::new();
    for (extra, members) in poetry.entries("extras") {
        project.groups.entry(package_key(extra)).or_default();
        for package in members.one_or_many().iter().filter_map(Node::text) {
            let roles = extras.entry(package_key(package)).or_default();
            roles.push(Role::Optional(package_key(extra)));
        }
    }
    if poetry.get("dev-dependencies").is_some() {
        project.groups.entry("dev".to_owned()).or_default();
    }
    let standard = project.dependencies.len();
    for (entries, role) in tables {
        for (name, declarations) in entries {
            let nodes = declarations.one_or_many();
            project.check_sources(nodes.len(), declarations.place)?;
            for node in nodes {
                let roles = if node.is_set("optional") {
                    extras.get(&package_key(name)).cloned().unwrap_or_default()
                } else {
                    vec![role.clone()]
                };
                let added = add(project, standard, name, &node, roles);
                project.at(node.place, added)?;
                project.check_limits(node.place)?;
            }
        }
    }
    Ok(())
}

/// The first `standard` dependencies are those of `[project]`, to which Poetry's add only a source.
fn add(
    project: &mut Project,
    standard: usize,
    name: &str,
    node: &Node,
    roles: Vec<Role>,
) -> Result<()> {
    let versions = constraint(node.text().or(node.text_of("version")).unwrap_or("*"))?;
    if name.eq_ignore_ascii_case("python") {
        project.python.get_or_insert(versions);
        return Ok(());
    }
    let requirement = requirement(name, versions, node)?;
    let pin = node.text_of("source").map(|source| SourcePin {
        to: PinTarget::Index(source.to_owned()),
        marker: requirement.marker.clone(),
        group: None,
        slot: node.slot.clone(),
        place: node.place,
    });
    let declared = project.dependencies.iter_mut().take(standard);
    let mut declared = declared
        .filter(|line| line.name() == requirement.name)
        .peekable();
    if declared.peek().is_some() {
        declared.for_each(|line| line.pins.extend(pin.clone()));
        return Ok(());
    }
    for role in roles {
        project.dependencies.push(Dependency {
            slot: node.slot.clone(),
            pins: pin.iter().cloned().collect(),
            editable: node.is_set("develop"),
            ..Dependency::new(requirement.clone(), role, node.place)
        });
    }
    Ok(())
}

fn requirement(name: &str, versions: AnyOf, node: &Node) -> Result<Requirement> {
    let mut requirement: Requirement = name.parse()?;
    requirement.extras = node
        .items("extras")
        .iter()
        .filter_map(Node::text)
        .map(package_key)
        .collect();
    requirement.url = location(node);
    let mut conditions = Vec::from_iter(node.text_of("markers").map(String::from));
    let platform = node.text_of("platform");
    conditions.extend(platform.map(|name| format!("sys_platform == '{name}'")));
    if let Some(python) = node.text_of("python") {
        conditions.extend(python_marker(&constraint(python)?));
    }
    requirement.marker = match conditions.as_slice() {
        [] => None,
        [only] => Some(only.parse()?),
        several => Some(format!("({})", several.join(") and (")).parse()?),
    };
    let head = requirement.head();
    requirement.text = match (&requirement.url, versions.single()) {
        (Some(url), _) if url.contains("://") => format!("{head} @ {url}"),
        (Some(path), _) => path.clone(),
        (None, Some(_)) => format!("{head}{versions}"),
        (None, None) => head,
    };
    requirement.versions = versions;
    Ok(requirement)
}

fn python_marker(versions: &AnyOf) -> Option<String> {
    let all_of = |range: &VersionSpecifiers| {
        let clauses = range.iter().map(|clause| {
            let (operator, version) = (clause.operator(), clause.version());
            let full = if version.release().len() > 2 {
                "full_"
            } else {
                ""
            };
            let star = if operator.is_star() { ".*" } else { "" };
            format!("python_{full}version {operator} '{version}{star}'")
        });
        Some(clauses.collect::<Vec<_>>().join(" and ")).filter(|text| !text.is_empty())
    };
    let alternatives: Option<Vec<String>> = versions.0.iter().map(all_of).collect();
    Some(alternatives?.join(" or "))
}

/// `^2.1`, `~2.1`, `2.1.*`, `>=2 <3`, and alternatives joined by `||`.
fn constraint(text: &str) -> Result<AnyOf> {
    let range = |alternative: &str| {
        let mut clauses: Vec<String> = Vec::new();
        for word in alternative
            .split([',', ' '])
            .filter(|word| !word.is_empty())
        {
            match clauses.last_mut() {
                Some(last) if last.ends_with(['<', '>', '=', '^', '~']) => last.push_str(word),
                _ => clauses.push(word.to_owned()),
            }
        }
        let clauses: Option<Vec<String>> = clauses.iter().map(|clause| as_pep440(clause)).collect();
        specifiers(&clauses?.join(","))
    };
    let ranges: Option<Vec<_>> = text.replace("||", "|").split('|').map(range).collect();
    ranges
        .filter(|_| text.len() <= LONGEST_RANGE)
        .map(AnyOf)
        .ok_or_else(|| {
            Error::new(format!("`{}` is not a version constraint", excerpt(text)))
                .with_hint("write it as 2.5.1, ^2.5 or >=2.4,<2.8")
        })
}

fn as_pep440(clause: &str) -> Option<String> {
    if clause.starts_with(['<', '>', '!']) || clause.starts_with("~=") {
        return Some(clause.to_owned());
    }
    let Some(text) = clause.strip_prefix(['^', '~']) else {
        let version = clause.trim_start_matches('=').replace(".x", ".*");
        return Some(format!("=={version}"));
    };
    let lowest = text
        .trim_end_matches(".*")
        .parse::<PackageVersion>()
        .ok()?
        .without_local();
    let release = lowest.release();
    let last = release.len().checked_sub(1)?;
    let moving = if clause.starts_with('~') {
        last.min(1)
    } else {
        release.iter().position(|&part| part != 0).unwrap_or(last)
    };
    let mut limit = release.get(..=moving)?.to_vec();
    let part = limit.last_mut()?;
    *part = part.checked_add(1)?;
    Some(format!(">={lowest},<{}", PackageVersion::new(limit)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constraints_become_pep_440() {
        for (text, range) in [
            ("^2.1.0", ">=2.1.0,<3"),
            ("^0.15.2", ">=0.15.2,<0.16"),
            ("^2.0.1+cu118", ">=2.0.1,<3"),
            ("~1.12", ">=1.12,<1.13"),
            ("2.0.1+cu118", "==2.0.1+cu118"),
            (">= 2.0 < 2.3", ">=2.0,<2.3"),
            ("1.13.* || ^2", "==1.13.* or >=2,<3"),
            ("*", ""),
        ] {
            assert_eq!(constraint(text).unwrap().to_string(), range);
        }
        assert!(constraint("^two").is_err());
    }
}
