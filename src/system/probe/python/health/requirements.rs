//! The requirements that are not met, and the imports that fail because of them or without them.

use super::catalog::{Catalog, Entry, Role, top_of};
use super::imports::{Failure, Walk};
use crate::base::requirement::Requirement;
use crate::machine::health::{BrokenImport, ImportFailure, Provenance, Unmet};

/// The modules that are not named after their package.
const MODULES: [(&str, &str); 8] = [
    ("attrs", "attr"),
    ("grpcio", "grpc"),
    ("opencv", "cv2"),
    ("pillow", "pil"),
    ("protobuf", "google"),
    ("scikitimage", "skimage"),
    ("scikitlearn", "sklearn"),
    ("setuptools", "pkgresources"),
];
/// Words by which the builds of one project differ, any of which serves for the others.
const BUILD_WORDS: [&str; 12] = [
    "base", "binary", "contrib", "cpu", "directml", "gpu", "headless", "nightly", "python",
    "pytorch", "simd", "windows",
];

pub(super) struct Shortfall<'a> {
    package: usize,
    wanted: &'a Requirement,
    installed: Option<usize>,
    failure: Option<ImportFailure>,
}

/// NVIDIA's libraries are left to the loader's replay, since a copy from anywhere serves.
pub(super) fn unmet<'a>(catalog: &'a Catalog<'_>) -> Vec<Shortfall<'a>> {
    let examined = catalog
        .with_role(Role::Gpu)
        .chain(catalog.with_role(Role::Required));
    let mut shortfalls = Vec::new();
    for (package, entry) in examined {
        for wanted in &entry.requires {
            let installed = catalog.index_of(&wanted.name);
            let is_met = match installed.map(|at| &catalog.entries[at]) {
                _ if wanted.name.starts_with("nvidia-") || wanted.name == "cuda-toolkit" => true,
                Some(Entry { version, .. }) => {
                    let range = wanted.spec().versions;
                    range.contains(version) || range.contains(&version.only_release())
                }
                None => catalog
                    .entries
                    .iter()
                    .any(|it| project_of(&it.name) == project_of(&wanted.name)),
            };
            if !is_met {
                shortfalls.push(Shortfall {
                    package,
                    wanted,
                    installed,
                    failure: None,
                });
            }
        }
    }
    shortfalls
}

/// Gives each failure to the requirement that explains it, and returns those that none does.
pub(super) fn explain(
    catalog: &Catalog<'_>,
    walk: &Walk<'_>,
    shortfalls: &mut [Shortfall<'_>],
) -> Vec<BrokenImport> {
    let mut broken: Vec<BrokenImport> = Vec::new();
    for failure in &walk.failures {
        let Failure {
            import,
            is_absent,
            is_sure,
        } = failure;
        let importer = catalog.provider_of(&import.importer);
        let provider = catalog.provider_of(&import.wanted);
        let explains = |shortfall: &&mut Shortfall<'_>| match shortfall.installed {
            Some(installed) => *is_sure && provider == Some(installed),
            None => provider.is_none() && provides(&shortfall.wanted.name, &import.wanted),
        };
        let causes = shortfalls.iter_mut().filter(explains);
        if let Some(shortfall) = causes.max_by_key(|shortfall| Some(shortfall.package) == importer)
        {
            if shortfall.failure.is_none() && !walk.is_patched(failure) {
                shortfall.failure = Some(import.clone());
            }
            continue;
        }
        // setuptools has dropped it, and few of its users ever required setuptools.
        let is_known_loss = *is_absent && import.wanted == "pkg_resources";
        let Some(importer) = importer.filter(|_| (*is_sure && provider.is_some()) || is_known_loss)
        else {
            continue;
        };
        let importer = &catalog.entries[importer];
        if broken
            .iter()
            .all(|known| known.package.name != importer.name)
            && !walk.is_patched(failure)
        {
            broken.push(BrokenImport {
                package: catalog.owner(importer),
                provider: provider.map(|at| catalog.owner(&catalog.entries[at])),
                failure: import.clone(),
            });
        }
    }
    for shortfall in shortfalls
        .iter_mut()
        .filter(|shortfall| shortfall.failure.is_none())
    {
        shortfall.failure = enforced(catalog, walk, shortfall);
    }
    broken
}

/// transformers and its like compare the installed versions with their own ranges, on import.
fn enforced(
    catalog: &Catalog<'_>,
    walk: &Walk<'_>,
    shortfall: &Shortfall<'_>,
) -> Option<ImportFailure> {
    let main = catalog.entries[shortfall.package].main_module()?;
    let checker = format!("{main}.dependency_versions_check");
    walk.reached(&checker)?;
    let names_it = walk
        .text_of(&checker)?
        .contains(&format!("\"{}\"", shortfall.wanted.name));
    names_it.then(|| ImportFailure {
        stops: main.to_owned(),
        importer: checker,
        wanted: shortfall.wanted.text.clone(),
    })
}

/// conda's packages keep pip's requirements, which conda neither reads nor names alike.
pub(super) fn worth_telling(catalog: &Catalog<'_>, shortfalls: Vec<Shortfall<'_>>) -> Vec<Unmet> {
    let unmet = |shortfall: Shortfall<'_>| {
        let entry = &catalog.entries[shortfall.package];
        let package = catalog.owner(entry);
        let is_there = shortfall.installed.is_none()
            && catalog
                .location
                .has_module(&shortfall.wanted.name.replace('-', "_"));
        let is_own_concern =
            entry.role == Role::Gpu && package.source != Provenance::Conda && !is_there;
        (shortfall.failure.is_some() || is_own_concern).then(|| Unmet {
            package,
            requirement: shortfall.wanted.spec().to_string(),
            installed: shortfall
                .installed
                .map(|at| catalog.owner(&catalog.entries[at])),
            failure: shortfall.failure,
        })
    };
    shortfalls.into_iter().filter_map(unmet).collect()
}

fn project_of(package: &str) -> String {
    let words: String = package
        .split('-')
        .filter(|word| !BUILD_WORDS.contains(word))
        .collect();
    if words.is_empty() {
        package.to_owned()
    } else {
        words
    }
}

fn provides(package: &str, module: &str) -> bool {
    let module = top_of(module).to_ascii_lowercase().replace('_', "");
    let project = project_of(package);
    let without_py = [project.strip_prefix("py"), project.strip_suffix("py")];
    module == project
        || module == package.replace('-', "")
        || without_py.contains(&Some(&module))
        || MODULES.contains(&(&project, &module))
}
