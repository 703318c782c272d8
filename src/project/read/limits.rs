//! Limits that are far above any real project, and keep the work on a made-up one short.

use crate::base::error::Result;
use crate::project::model::{Dependency, LineSpan, Project};

/// Of an environment.yml or a pyproject.toml, whose parsers keep the whole tree.
pub(super) const LARGEST_TREE_BYTES: usize = 1 << 20;
const MOST_REQUIREMENTS: usize = 5000;
const MOST_INDEXES: usize = 100;
const MOST_SOURCES: usize = 64;

impl Project {
    pub(super) fn add(&mut self, line: Dependency) -> Result<()> {
        let place = line.place;
        self.dependencies.push(line);
        self.check_limits(place)
    }

    /// `place` is the line that was read last.
    pub(super) fn check_limits(&self, place: LineSpan) -> Result<()> {
        let requirements =
            self.dependencies.len() + self.conda.specs.len() + self.repeated_includes.len();
        let indexes =
            self.indexes.len() + self.conda.channels.len() + self.caveats.len() + self.unread.len();
        self.at_most(requirements, MOST_REQUIREMENTS, "requirements", place)?;
        let what = "indexes, channels and remote files";
        self.at_most(indexes, MOST_INDEXES, what, place)
    }

    pub(super) fn check_sources(&self, count: usize, place: LineSpan) -> Result<()> {
        self.at_most(count, MOST_SOURCES, "sources of one package", place)
    }

    fn at_most(&self, count: usize, most: usize, what: &str, place: LineSpan) -> Result<()> {
        if count <= most {
            return Ok(());
        }
        Err(self.error(place, format!("there are more than {most} {what}")))
    }
}
