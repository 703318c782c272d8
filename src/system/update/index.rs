//! Finds an index's variants, and lists the wheels of torch and its companions in each.

use std::collections::BTreeSet;

use reqwest::Url;

use super::http::{self, Client};
use super::listing::{self, WheelFile};
use crate::base::error::{Error, Result};
use crate::base::version::{CudaVersion, PackageVersion};
use crate::matrix::{COMPANIONS, Matrix, Mirror, TORCH};

/// A flat list of one variant's files is a few megabytes.
const PAGE_LIMIT_MIB: u64 = 32;
const MOST_VARIANTS: usize = 100;
/// After this many, the other variants' listings are not asked for.
const MOST_FAILED_LISTINGS: usize = 3;

/// The wheels in one variant's folder, or on PyPI.
#[derive(Default)]
pub(super) struct VariantWheels {
    /// Empty for PyPI.
    pub variant: String,
    pub wheels: Vec<WheelFile>,
    /// Some page failed or had no end, so a wheel that is not here may still exist.
    pub partial: bool,
}

impl VariantWheels {
    /// Adds the wheels on a page, and says whether there was one.
    fn stock(&mut self, client: &Client, url: &Url) -> Result<bool> {
        let Some(page) = client.page(url, PAGE_LIMIT_MIB)? else {
            return Ok(false);
        };
        self.partial |= !listing::is_complete(&page);
        let is_ours = |wheel: &WheelFile| {
            wheel.package == TORCH || COMPANIONS.contains(&wheel.package.as_str())
        };
        let links = listing::links(&page).into_iter();
        self.wheels
            .extend(links.filter_map(WheelFile::at).filter(is_ours));
        Ok(true)
    }

    /// Reads `FOLDER/torch/` and, if it is there, the companions' pages.
    fn stock_packages(&mut self, client: &Client, folder: &Url) -> Result<()> {
        if self.stock(client, &subfolder(folder, TORCH))? {
            for package in COMPANIONS {
                self.stock(client, &subfolder(folder, package))?;
            }
        }
        Ok(())
    }

    pub(super) fn newest_torch(&self) -> Option<&PackageVersion> {
        let torch = self.wheels.iter().filter(|wheel| wheel.package == TORCH);
        torch.map(|wheel| &wheel.version).max()
    }
}

/// The variants that have torch, and why some listings could not be read.
pub(super) fn read(
    client: &Client,
    mirror: &Mirror,
    matrix: &Matrix,
) -> Result<(Vec<VariantWheels>, Vec<Error>)> {
    let root = http::parse_url(
        &mirror
            .url_with_credentials("")
            .unwrap_or_else(|| mirror.url("")),
    )?;
    let root = subfolder(&root, "");
    (client.progress)(&format!("Reading the listings of {}", mirror.base()));
    let (mut shelves, mut failures) = (Vec::new(), Vec::new());
    for variant in variants(client, &root, matrix)? {
        if client.has_given_up() || failures.len() >= MOST_FAILED_LISTINGS {
            break;
        }
        let folder = subfolder(&root, &variant);
        let mut shelf = VariantWheels {
            variant,
            ..VariantWheels::default()
        };
        let stocked = if mirror.is_flat() {
            shelf.stock(client, &folder).map(drop)
        } else {
            shelf.stock_packages(client, &folder)
        };
        shelf.partial |= stocked.is_err();
        failures.extend(stocked.err());
        if shelf.newest_torch().is_some() {
            let count = shelf.wheels.len();
            let plural = if count == 1 { "" } else { "s" };
            (client.progress)(&format!("  {}: {count} wheel{plural}", shelf.variant));
            shelves.push(shelf);
        }
    }
    if shelves.is_empty() {
        return Err(failures.into_iter().next().unwrap_or_else(|| {
            Error::new(format!("found no wheel of torch at {}", mirror.base())).with_hint(
                "URL/cu126/torch/ or its like should list wheels, for a user who may read it. If \
                 URL/cu126/ is a plain list of files, write flat+URL",
            )
        }));
    }
    Ok((shelves, failures))
}

pub(super) fn read_pypi(client: &Client, url: &Url) -> Result<VariantWheels> {
    (client.progress)(&format!("Reading the listings of {}", http::shown(url)));
    let mut shelf = VariantWheels::default();
    shelf.stock_packages(client, url)?;
    if shelf.newest_torch().is_none() {
        return Err(
            Error::new(format!("found no wheel of torch at {}", http::shown(url)))
                .with_hint("give the URL that pip's --index-url takes; it usually ends in /simple"),
        );
    }
    Ok(shelf)
}

/// Those that the matrix knows, those that the index's top pages name, and, since those pages can
/// be missing or stale, the CUDA versions that could come next.
fn variants(client: &Client, root: &Url, matrix: &Matrix) -> Result<Vec<String>> {
    let mut listed = BTreeSet::new();
    for url in [root.clone(), subfolder(root, TORCH)] {
        let page = client.optional_page(&url, PAGE_LIMIT_MIB)?;
        for link in page.iter().flat_map(listing::links) {
            listed.extend(link.path().split('/').filter_map(CudaVersion::from_variant));
        }
    }
    let known: BTreeSet<CudaVersion> = matrix
        .builds(TORCH)
        .iter()
        .filter_map(|build| build.cuda)
        .collect();
    let newest = known.last().map_or(0, |cuda| cuda.major);
    let majors = if listed.is_empty() {
        newest.saturating_sub(1)..=newest + 2
    } else {
        newest..=newest + 1
    };
    listed
        .extend(majors.flat_map(|major| (0..=9).map(move |minor| CudaVersion::new(major, minor))));
    let all: Vec<_> = known
        .union(&listed)
        .filter(|cuda| Some(*cuda) >= known.first())
        .collect();
    if all.len() > MOST_VARIANTS {
        return Err(
            Error::new(format!("it lists more than {MOST_VARIANTS} CUDA variants"))
                .at(http::shown(root)),
        );
    }
    Ok(["cpu".to_owned()]
        .into_iter()
        .chain(all.into_iter().map(|cuda| cuda.variant()))
        .collect())
}

/// With a final slash.
fn subfolder(folder: &Url, name: &str) -> Url {
    let path = format!("{}/{name}", folder.path().trim_end_matches('/'));
    let mut url = folder.clone();
    url.set_path(&format!("{}/", path.trim_end_matches('/')));
    url
}
