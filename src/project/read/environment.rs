//! conda's environment.yml, and its plain lists of packages.

use super::requirements::Reader;
use super::yaml::{self, Node, Value};
use super::{Load, split_comment};
use crate::base::error::Result;
use crate::base::url::excerpt;
use crate::project::conda_spec::CondaSpec;
use crate::project::model::{Dependency, LineSpan, Project, Role};

pub(super) fn read(project: &mut Project, load: Load) -> Result<()> {
    let text = project.text(0).to_owned();
    let root = yaml::parse(&text)
        .map_err(|(line, error)| error.at(project.locate(LineSpan::new(0, line))))?;
    let mut walker = Walker { project, load };
    let mut has_dependencies = false;
    for (key, node, value) in root.entries() {
        let place = place_of(node);
        match key.to_ascii_lowercase().as_str() {
            "name" => walker.project.conda.name = value.text().map(String::from),
            "variables" => {
                for (name, _, value) in value.entries() {
                    let own = value.text().map(|text| (name.to_owned(), text.to_owned()));
                    walker.project.conda.variables.extend(own);
                }
            }
            "channels" => walker.channels(value, place)?,
            "dependencies" => {
                has_dependencies = true;
                walker.dependencies(value, place)?;
            }
            _ => {}
        }
    }
    if has_dependencies {
        return Ok(());
    }
    let error = project.error(LineSpan::START, "there is no `dependencies:` list");
    Err(error.with_hint("a conda environment file has name, channels and dependencies"))
}

fn place_of(node: &Node) -> LineSpan {
    LineSpan::new(0, node.line)
}

struct Walker<'a> {
    project: &'a mut Project,
    load: Load<'a>,
}

impl Walker<'_> {
    fn list<'n>(&self, node: &'n Node, key: &str, place: LineSpan) -> Result<&'n [Node]> {
        match &node.value {
            Value::List(items) => Ok(items),
            Value::Nothing => Ok(&[]),
            _ => {
                let error = self
                    .project
                    .error(place, format!("`{key}:` must be a list"));
                Err(error.with_hint("start each item with a dash and a space"))
            }
        }
    }

    fn channels(&mut self, node: &Node, place: LineSpan) -> Result<()> {
        for item in self.list(node, "channels", place)? {
            if let Value::Text(channel) = &item.value {
                let place = place_of(item);
                if channel.starts_with('-') {
                    let message = format!("`{}` is not a channel", excerpt(channel));
                    return Err(self.project.error(place, message));
                }
                self.project.conda.channels.push((channel.clone(), place));
                self.project.check_limits(place)?;
            }
        }
        Ok(())
    }

    fn dependencies(&mut self, node: &Node, place: LineSpan) -> Result<()> {
        let mut items = self.list(node, "dependencies", place)?.iter().peekable();
        while let Some(item) = items.next() {
            let is_bare = (item.get("pip")).is_some_and(|own| matches!(own.value, Value::Nothing));
            if is_bare && items.peek().is_some_and(|next| next.text().is_some()) {
                let message = "`pip:` has no items, so conda takes those below for its own";
                let hint = "indent pip's items further than the dash of `- pip:`";
                return Err(self.project.error(place_of(item), message).with_hint(hint));
            }
            match &item.value {
                Value::Text(spec) => add_spec(self.project, spec, place_of(item))?,
                Value::List(_) => self.dependencies(item, place)?,
                _ => (item.entries())
                    .try_for_each(|(key, node, value)| self.section(key, value, place_of(node)))?,
            }
        }
        Ok(())
    }

    fn section(&mut self, key: &str, value: &Node, place: LineSpan) -> Result<()> {
        if key.starts_with("sel(") {
            let quote = self.project.quote(place);
            let caveat = format!("{quote} was left out: only mamba knows such selectors.");
            self.project.caveats.push(caveat);
            return self.project.check_limits(place);
        }
        if !key.eq_ignore_ascii_case("pip") {
            let message = format!("`{}:` is not a section of the dependencies", excerpt(key));
            let hint = "only `pip:` is; write a package's version as numpy=1.26";
            return Err(self.project.error(place, message).with_hint(hint));
        }
        for item in self.list(value, "pip", place)? {
            match &item.value {
                Value::Text(line) => {
                    Reader::new(self.project, self.load).line(line, place_of(item))?
                }
                Value::Nothing => {}
                _ => {
                    let message = "each item under `pip:` must be one line of text";
                    return Err(self.project.error(place, message));
                }
            }
        }
        Ok(())
    }
}

fn add_spec(project: &mut Project, text: &str, place: LineSpan) -> Result<()> {
    let mut spec: CondaSpec = project.at(place, text.parse())?;
    spec.place = place;
    // conda cannot solve for some packages while it is given the files of others.
    if let Some((channel, words)) = spec.as_channel_and_words() {
        if !project.conda.listed_channels().any(|own| *own == channel) {
            project.conda.channels.push((channel, place));
        }
        spec.text = words;
    }
    if spec.name == "python" {
        project.python = Some(spec.versions.clone());
    }
    project.conda.specs.push(spec);
    project.check_limits(place)
}

/// One spec a line. The build `pypi_0` marks what pip had installed.
pub(super) fn read_list(project: &mut Project) -> Result<()> {
    let text = project.text(0).to_owned();
    for (line, number) in text.lines().zip(1..) {
        let (line, place) = (split_comment(line).0.trim(), LineSpan::new(0, number));
        if let Some(pinned) = line.strip_suffix("=pypi_0") {
            let requirement = project.at(place, pinned.replacen('=', "==", 1).parse())?;
            project.add(Dependency::new(requirement, Role::Required, place))?;
        } else if !line.is_empty() && line != "@EXPLICIT" {
            add_spec(project, line, place)?;
        }
    }
    if !project.dependencies.is_empty() {
        let caveat = "conda cannot install the lines that end in pypi_0; they were judged as pip's requirements.";
        project.caveats.push(caveat.to_owned());
    }
    Ok(())
}
