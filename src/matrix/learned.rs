//! Lays the records that updates learned over the embedded tables.

use super::{Build, Channel, Family, Record, Tie};
use crate::base::version::Pythons;

/// A record, and whether the embedded tables are newer than it.
#[derive(Debug)]
pub(super) struct Learned {
    pub record: Record,
    pub outdated: bool,
}

/// A newer table wins over a record, except where the table only guesses.
pub(super) fn lay_over(builds: &mut Vec<Build>, family: &Family, learned: &[Learned]) {
    let is_own = |one: &&Learned| one.record.package == family.name;
    let own: Vec<&Learned> = learned.iter().filter(is_own).collect();
    for Learned { record, outdated } in &own {
        // One record of a companion's release has its pairing, and not always the first.
        let of_release = |other: &&&Learned| other.record.version == record.version;
        let pairing = own
            .iter()
            .filter(of_release)
            .find_map(|other| other.record.pairing.as_ref());
        let range = pairing.and_then(|pairing| pairing.requires_python.as_ref());
        let allowed = Pythons::allowed_by(range);
        let named = Build::blank(
            &record.package,
            &record.version,
            record.variant,
            Channel::Wheel,
            record.platform.platform(),
        );
        if let Some(build) = builds.iter_mut().find(|build| build.is_same_as(&named)) {
            if !(*outdated && build.is_certain()) {
                record.update(build, allowed);
            }
            continue;
        }
        let sibling = builds.iter().find(|build| build.version == record.version);
        let tie = sibling
            .and_then(|sibling| sibling.tie.clone())
            .or(pairing.map(|pairing| Tie {
                accepts: pairing.accepts.clone(),
                cuda: family.cuda_rule(&record.version),
                cxx11: None,
                built_with: Some(pairing.built_with.clone()),
            }));
        let mut build = match tie {
            Some(tie) => named.beside(tie, range.cloned()),
            None if named.is_torch() && (named.cuda.is_none() || record.code.is_some()) => named,
            None => continue,
        };

        record.update(&mut build, allowed);
        builds.push(build);
    }
    if !own.is_empty() {
        builds.sort_by(|a, b| (&a.version, a.cuda).cmp(&(&b.version, b.cuda)));
    }
}

impl Record {
    fn update(&self, build: &mut Build, allowed: Pythons) {
        build.known_to_exist |=
            build.is_torch() || self.python.is_some() || build.pythons.is_empty();
        let listed = |pythons: Option<Pythons>| Some(pythons? & allowed);
        build.pythons = listed(self.python).unwrap_or(build.pythons);
        build.pypi_pythons = listed(self.pypi_python).unwrap_or(build.pypi_pythons);
        build.bare_on_index = self.bare.unwrap_or(build.bare_on_index);
        build.glibc = self.glibc.or(build.glibc);
        build.code = self.code.clone().or(build.code.take());
        build.code_confirmed |= self.code.is_some();
        build.cudnn = self.cudnn.clone().or(build.cudnn.take());
        if let Some(requires) = &self.requires {
            build.requires = requires.iter().collect();
        }
    }
}
