//! Learns which releases of torchvision and torchaudio an index has, and the torch that each needs.

use super::Learner;
use crate::base::error::{Error, Result};
use crate::base::variant::Variant;
use crate::base::version::{AnyOf, Pythons};
use crate::matrix::{Pairing, PlatformName, Record, TORCH};
use crate::system::update::index::VariantWheels;
use crate::system::update::offer::Offer;
use crate::system::update::wheel::Contents;

impl Learner<'_> {
    /// The first record of a new release says which torch it goes with, which takes its `contents`.
    pub(super) fn paired(
        &mut self,
        record: Record,
        offer: &Offer,
        contents: Option<Contents>,
    ) -> Result<Option<Record>> {
        if self.is_paired(offer) {
            return Ok(Some(record));
        }
        let contents = contents.map_or_else(|| self.read(offer), Ok)?;
        Ok(self.pairing(offer, &contents)?.map(|pairing| Record {
            pairing: Some(pairing),
            ..record
        }))
    }

    /// A companion is taken to be absent only where the index has the torch that it was built
    /// beside, and some other release of it: a mirror may be behind, or carry torch alone.
    pub(super) fn learn_absences(
        &mut self,
        shelf: &VariantWheels,
        variant: Variant,
        package: &str,
    ) {
        if shelf.partial || shelf.wheels.iter().all(|wheel| wheel.package != package) {
            return;
        }
        let expected =
            self.matrix.builds(package).iter().filter(|build| {
                build.variant == variant && !build.yanked && !build.pythons.is_empty()
            });
        for build in expected {
            if let Some(release) = self.matrix.tie(package, &build.version)
                && let Some(platform) = PlatformName::of(build.platform)
                && release
                    .built_with
                    .iter()
                    .any(|torch| shelf.has(TORCH, torch, platform))
                && !shelf.has(package, &build.version, platform)
            {
                let record = Record::new(package, &build.version, variant, platform, self.today);
                self.records.push(Record {
                    python: Some(Pythons::NONE),
                    ..record
                });
            }
        }
    }

    pub(super) fn companion_pythons(&self, offer: &Offer) -> Pythons {
        if offer.is_for_any_python() {
            Pythons::ANY
        } else {
            offer.pythons(self.current_pythons)
        }
    }

    fn is_paired(&self, offer: &Offer) -> bool {
        let (package, version) = (&offer.wheel.package, &offer.wheel.version);
        let pairs_it = |record: &Record| {
            record.pairing.is_some() && record.package == *package && record.version == *version
        };
        self.matrix.tie(package, version).is_some() || self.records.iter().any(pairs_it)
    }

    /// `None` where it goes with no torch that is known. One that names no torch, as torchaudio
    /// 2.11.0, accepts what the release before it did, if that was not pinned.
    fn pairing(&self, offer: &Offer, contents: &Contents) -> Result<Option<Pairing>> {
        let package = &offer.wheel.package;
        let inherited = || {
            let mut builds = self.matrix.builds(package).iter();
            let before = builds.rfind(|build| build.version < offer.wheel.version)?;
            let accepts = self.matrix.tie(package, &before.version)?.accepts.clone();
            (!AnyOf(vec![accepts.clone()]).is_exact()).then_some(accepts)
        };
        let accepts = contents
            .accepted_torch()
            .or_else(inherited)
            .ok_or_else(|| Error::new("it does not say which torch it needs"))?;
        let known = self.matrix.builds(TORCH).iter().map(|build| &build.version);
        let learned = self.records.iter().filter(|it| it.package == TORCH);
        let releases = known.chain(learned.map(|record| &record.version));
        let built_with = releases.filter(|it| accepts.contains(it)).max().cloned();
        Ok(built_with.map(|built_with| Pairing {
            built_with,
            accepts,
            requires_python: contents.requires_python.clone(),
        }))
    }
}
