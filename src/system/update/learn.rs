//! Compares an index with the matrix, and makes a record of each difference.

mod companions;

use super::http::Client;
use super::index::VariantWheels;
use super::offer::Offer;
use super::wheel::Contents;
use crate::base::error::{Error, Result};
use crate::base::variant::Variant;
use crate::base::version::{PackageVersion, Pythons};
use crate::matrix::{Build, COMPANIONS, Date, Matrix, PlatformName, Record, TORCH};

/// More than a few years of releases. Another update goes on from there.
const MOST_WHEELS: usize = 400;

pub(super) struct Learner<'a> {
    matrix: &'a Matrix,
    client: &'a Client<'a>,
    recheck: Option<&'a PackageVersion>,
    today: Date,
    /// Those of the newest torch that the matrix has.
    current_pythons: Pythons,
    wheels_read: usize,
    pub records: Vec<Record>,
    pub failures: Vec<Error>,
}

impl<'a> Learner<'a> {
    pub(super) fn new(
        matrix: &'a Matrix,
        client: &'a Client<'a>,
        recheck: Option<&'a PackageVersion>,
        today: Date,
    ) -> Self {
        let newest = matrix.builds(TORCH).last();
        Self {
            matrix,
            client,
            recheck,
            today,
            current_pythons: newest.map(Build::all_pythons).unwrap_or_default(),
            wheels_read: 0,
            records: Vec::new(),
            failures: Vec::new(),
        }
    }

    /// torch comes first, since a new companion is paired with the releases that are known.
    pub(super) fn learn_from_index(&mut self, shelves: &[VariantWheels]) {
        for package in [TORCH].into_iter().chain(COMPANIONS) {
            for shelf in shelves.iter().rev() {
                let Some(variant) = Variant::from_label(&shelf.variant) else {
                    continue;
                };
                self.learn_each(shelf, package, |learner, offer| {
                    learner.index_build(offer, variant)
                });
                if package != TORCH {
                    self.learn_absences(shelf, variant, package);
                }
            }
        }
    }

    pub(super) fn learn_from_pypi(&mut self, shelf: &VariantWheels) {
        for package in [TORCH].into_iter().chain(COMPANIONS) {
            self.learn_each(shelf, package, Self::pypi_build);
        }
    }

    fn learn_each(
        &mut self,
        shelf: &VariantWheels,
        package: &str,
        learn: impl Fn(&mut Self, &Offer) -> Result<Option<Record>>,
    ) {
        let Some(oldest) = self.matrix.builds(package).first() else {
            return;
        };
        for offer in shelf.offers(package, &oldest.version).iter().rev() {
            if self.client.has_given_up() || self.wheels_read > MOST_WHEELS {
                return;
            }
            let release = self.matrix.release(package, &offer.wheel.version);
            if release.is_some_and(|release| release.yanked) {
                continue;
            }
            let valid = |record: Option<Record>| record.map(Record::validated).transpose();
            match learn(self, offer).and_then(valid) {
                Ok(record) => self.records.extend(record),
                Err(error) => self.failures.push(error.at(offer)),
            }
        }
    }

    fn index_build(&mut self, offer: &Offer, variant: Variant) -> Result<Option<Record>> {
        let known = self.known(offer).find(|build| build.variant == variant);
        if offer.wheel.package != TORCH {
            let listed = self.listed(offer, variant, known);
            return listed.map_or(Ok(None), |record| self.paired(record, offer, None));
        }
        if known.is_some_and(|build| {
            build.known_to_exist && (build.cuda.is_none() || build.code.is_some())
        }) {
            return Ok(self.listed(offer, variant, known));
        }
        let contents = self.read(offer)?;
        match contents.variant {
            Some(own) if own == variant => {}
            _ if offer.is_bare() => return Ok(None),
            own => {
                let own = own.unwrap_or(Variant::Plain);
                return Err(Error::new(format!("it is really a {own} build")));
            }
        }
        Ok(Some(Record {
            python: Some(self.torch_pythons(offer, &contents)),
            bare: Some(offer.is_bare()),
            ..self.torch_record(offer, variant, contents)
        }))
    }

    /// PyPI's file names do not say the variant, so each platform's wheel is read.
    fn pypi_build(&mut self, offer: &Offer) -> Result<Option<Record>> {
        if self
            .known(offer)
            .any(|build| !build.pypi_pythons.is_empty())
        {
            return Ok(None);
        }
        let contents = self.read(offer)?;
        let Some(variant) = contents.variant else {
            return Ok(None);
        };
        if offer.wheel.package == TORCH {
            return Ok(Some(Record {
                pypi_python: Some(self.torch_pythons(offer, &contents)),
                ..self.torch_record(offer, variant, contents)
            }));
        }
        let record = Record {
            pypi_python: Some(self.companion_pythons(offer)),
            ..self.record(offer, variant)
        };
        self.paired(record, offer, Some(contents))
    }

    /// What the listing alone adds. A mirror may lack some Pythons, so none that was seen is lost.
    fn listed(&self, offer: &Offer, variant: Variant, known: Option<&Build>) -> Option<Record> {
        let seen = known.filter(|build| build.known_to_exist && !build.pythons.is_empty());
        let pythons = offer.pythons(self.current_pythons);
        let python = match seen {
            Some(build) if offer.is_for_any_python() || pythons & build.pythons == pythons => {
                // A pin without a suffix also finds a file with one, but not the other way round.
                if build.bare_on_index || !offer.is_bare() {
                    return None;
                }
                build.pythons
            }
            Some(build) => pythons | build.pythons,
            None if offer.wheel.package == TORCH => pythons,
            None => self.companion_pythons(offer),
        };
        Some(Record {
            python: Some(python),
            bare: Some(offer.is_bare()),
            ..self.record(offer, variant)
        })
    }

    /// The matrix's builds of this release and platform, unless it is to be read again.
    fn known(&self, offer: &Offer) -> impl Iterator<Item = &'a Build> {
        let (package, version) = (&offer.wheel.package, &offer.wheel.version);
        let rechecks = package == TORCH && self.recheck == Some(version);
        let builds = self
            .matrix
            .builds(package)
            .iter()
            .filter(move |_| !rechecks);
        builds.filter(move |build| {
            build.version == *version && build.platform == offer.platform.platform()
        })
    }

    fn read(&mut self, offer: &Offer) -> Result<Contents> {
        self.wheels_read += 1;
        if self.wheels_read > MOST_WHEELS {
            return Err(Error::new(format!(
                "one update reads at most {MOST_WHEELS} wheels"
            )));
        }
        (self.client.progress)(&format!("Reading {offer}"));
        Contents::fetch(self.client, offer.wheel)
    }

    fn record(&self, offer: &Offer, variant: Variant) -> Record {
        let (package, version) = (&offer.wheel.package, &offer.wheel.version);
        Record::new(package, version, variant, offer.platform, self.today)
    }

    fn torch_record(&self, offer: &Offer, variant: Variant, contents: Contents) -> Record {
        let has_cuda = contents.code.is_some();
        let on_linux = offer.platform != PlatformName::Windows;
        Record {
            glibc: offer.glibc,
            cudnn: contents.cudnn().filter(|_| has_cuda),
            requires: Some(contents.gpu_requirements(on_linux))
                .filter(|requires| has_cuda && !requires.is_empty()),
            code: contents.code,
            ..self.record(offer, variant)
        }
    }

    fn torch_pythons(&self, offer: &Offer, contents: &Contents) -> Pythons {
        offer.pythons(self.current_pythons) & Pythons::allowed_by(contents.requires_python.as_ref())
    }
}
