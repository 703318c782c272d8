//! Examines the GPU packages by general means: their files, their requirements, what their modules
//! import, and what the loader would do with their binaries. Nothing is imported or loaded.

mod binaries;
mod catalog;
mod files;
mod imports;
mod numpy;
mod requirements;

use super::location::Location;
use super::paths::name;
use super::torch::{self, FAMILY};
use crate::machine::PythonEnv;
use crate::machine::health::{Examined, Health};
use crate::system::probe::system::entries;
use crate::system::probe::{System, start};
pub(super) use catalog::installed;
use catalog::{Catalog, Entry};
use imports::{Depth, Walk};

pub(super) fn examine(
    system: &System,
    location: &Location,
    env: &PythonEnv,
    installed: Vec<Entry>,
) -> Health {
    let catalog = Catalog::new(location, env, installed);
    let mut unmet = requirements::unmet(&catalog);
    let first = if unmet.is_empty() {
        Depth::Sure
    } else {
        Depth::All
    };
    // Most environments have lost no file, so the walk need not wait for the audit.
    let ((audits, tried), mut walk) = std::thread::scope(|scope| {
        // These two take about as long as the walk, so two cores are evenly loaded.
        let rest = start(scope, || {
            (
                files::audit_all(&catalog),
                binaries::try_all(system, &catalog),
            )
        });
        let walk = Walk::of(&catalog, &[], first);
        (rest(), walk)
    });
    // A deeper walk reads a thousand more files, so it waits for a reason.
    if audits.iter().any(files::Audit::is_suspect) {
        walk = Walk::of(&catalog, &audits, Depth::All);
    } else if first == Depth::Sure
        && (binaries::any_fails(&catalog, &walk, &tried)
            || !requirements::explain(&catalog, &walk, &mut []).is_empty())
    {
        walk = Walk::of(&catalog, &[], Depth::Own);
    }

    let mut health = Health {
        examined: Examined {
            packages: audits.len(),
            without_list: audits
                .iter()
                .filter(|audit| !catalog.entries[audit.entry].has_listing)
                .count(),
            files: audits
                .iter()
                .map(|audit| catalog.entries[audit.entry].code.len())
                .sum(),
            binaries: 0,
        },
        unread: audits.iter().filter_map(|it| it.unread.clone()).collect(),
        ..Health::default()
    };

    if health.unread.is_empty() {
        health.broken_imports = requirements::explain(&catalog, &walk, &mut unmet);
        health.unmet = requirements::worth_telling(&catalog, unmet);
        binaries::judge(&catalog, &walk, tried, &mut health);
        numpy::examine(&catalog, &mut health);
        health.damaged = files::damaged(&catalog, &audits, &walk);
    }
    for site in &location.sites {
        let all = entries(&site.folder);
        let renamed = all
            .iter()
            .map(|path| name(path))
            .filter(|it| it.starts_with('~'));
        health.leftovers.extend(renamed.map(str::to_owned));
        let is_unfinished = |module: &&str| {
            let folder = site.folder.join(module);
            env.package(module).is_none()
                && folder.join("__init__.py").is_file()
                && !torch::is_module(&folder)
        };
        let unfinished = FAMILY.into_iter().filter(is_unfinished);
        health.unfinished.extend(unfinished.map(str::to_owned));
    }
    health
}
