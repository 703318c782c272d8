//! Learns new builds from a wheel index: its listings say what exists, and a few members of each
//! unknown wheel say what it is.

mod http;
mod index;
mod learn;
mod listing;
mod offer;
mod remote_file;
mod wheel;

use std::time::Duration;

use crate::base::error::{Error, Result};
use crate::base::version::PackageVersion;
use crate::matrix::{Date, Matrix, Mirror, Overlay, TORCH};

use http::Client;
use index::VariantWheels;
use learn::Learner;

/// Where to learn from.
pub(crate) struct Update<'a> {
    /// PyTorch's index, or a mirror of it.
    pub index: Option<Mirror>,
    /// The URL of a simple index of PyPI's packages.
    pub pypi: Option<&'a str>,
    /// A release of torch to read as if it were unknown.
    pub recheck: Option<PackageVersion>,
    /// How long a server may stay silent.
    pub patience: Duration,
}

pub(crate) struct UpdateResult {
    /// Valid, though incomplete where there are `failures`.
    pub learned: Overlay,
    pub failures: Vec<Error>,
    pub bytes_downloaded: u64,
}

impl Update<'_> {
    /// Calls `progress` with a line before each step. Stores nothing.
    pub(crate) fn run(
        &self,
        matrix: &Matrix,
        today: Date,
        progress: &dyn Fn(&str),
    ) -> Result<UpdateResult> {
        let pypi = self.pypi.map(http::parse_url).transpose()?;
        let client = Client::new(self.patience, progress)?;
        let mut learner = Learner::new(matrix, &client, self.recheck.as_ref(), today);
        let mut is_current = false;
        if let Some(mirror) = &self.index {
            let (shelves, failures) = index::read(&client, mirror, matrix)?;
            learner.failures.extend(failures);
            learner.learn_from_index(&shelves);
            let theirs = shelves.iter().filter_map(VariantWheels::newest_torch).max();
            let ours = matrix.builds(TORCH).last().map(|build| &build.version);
            is_current = theirs >= ours;
            if let Some((theirs, ours)) = theirs.zip(ours).filter(|_| !is_current) {
                progress(&format!(
                    "This index ends at torch {theirs}; the matrix has {ours}"
                ));
            }
        }
        if let Some(url) = &pypi {
            match index::read_pypi(&client, url) {
                Ok(shelf) => learner.learn_from_pypi(&shelf),
                Err(error) => learner.failures.push(error),
            }
        }
        if let Some(version) = self
            .recheck
            .as_ref()
            .filter(|_| learner.failures.is_empty())
            && !learner
                .records
                .iter()
                .any(|record| record.version == *version)
        {
            return Err(Error::new(format!(
                "found no wheel of torch {version} to read again"
            )));
        }
        let mut learned = Overlay::default();
        learned.checked = (is_current && learner.failures.is_empty()).then_some(today);
        learned.add(learner.records);
        Ok(UpdateResult {
            learned,
            failures: learner.failures,
            bytes_downloaded: client.bytes_downloaded(),
        })
    }
}

/// Fetches what `matrix export` wrote.
pub(crate) fn fetch_export(
    url: &str,
    patience: Duration,
    progress: &dyn Fn(&str),
) -> Result<Overlay> {
    let url = http::parse_url(url)?;
    let page = Client::new(patience, progress)?.page(&url, Overlay::LIMIT_MIB)?;
    let page = page.ok_or_else(|| Error::new("no such file").at(http::shown(&url)))?;
    Overlay::parse(&page.text).map_err(|error| error.at(http::shown(&url)))
}

#[cfg(fuzzing)]
pub(crate) fn read_listing(text: String) {
    let Ok(url) = http::parse_url("http://localhost/cu126/torch/") else {
        return;
    };
    let page = http::Page { url, text };
    listing::is_complete(&page);
    listing::links(&page)
        .into_iter()
        .filter_map(listing::WheelFile::at)
        .count();
}
