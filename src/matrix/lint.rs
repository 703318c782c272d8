//! Checks compat-matrix/ more strictly than its readers do. They refuse unknown fields and
//! malformed versions; this checks citations, and that the tables agree with each other.

use std::collections::BTreeSet;
use std::path::Path;

use serde_yaml::Value;

use super::{Build, COMPANIONS, Channel, Matrix, Mirror, Overlay, table};
use crate::base::platform::Os;
use crate::base::version::{Capability, VersionSpecifiers};

fn yaml(name: &str) -> Value {
    let path = Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("compat-matrix")
        .join(name);
    serde_yaml::from_str(&std::fs::read_to_string(path.with_extension("yaml")).unwrap()).unwrap()
}

fn name(build: &Build) -> String {
    format!(
        "{} {}+{} ({:?}, {})",
        build.package, build.version, build.variant, build.channel, build.platform
    )
}

fn ascending<T: PartialOrd>(items: impl IntoIterator<Item = T>) -> bool {
    items.into_iter().is_sorted_by(|a, b| a < b)
}

#[test]
fn every_record_cites_a_listed_source_and_says_how_sure_it_is() {
    for file in [
        "architectures",
        "conda",
        "cuda",
        "cudnn",
        "forward-compatibility",
        "gpus",
        "hazards",
        "images",
        "jetson",
        "makers",
        "mirrors",
        "torch",
    ] {
        let document = yaml(file);
        let names = |value: &Value| value.as_str().unwrap().to_owned();
        let listed: BTreeSet<String> = document["sources"]
            .as_mapping()
            .unwrap()
            .keys()
            .map(names)
            .collect();
        let mut cited = BTreeSet::new();
        for (section, records) in document.as_mapping().unwrap() {
            // A companion's releases all come from its `pypi` source.
            if COMPANIONS.contains(&file) && section == "releases" {
                continue;
            }
            for record in records.as_sequence().into_iter().flatten() {
                let sources = record["sources"]
                    .as_sequence()
                    .filter(|sources| !sources.is_empty());
                assert!(
                    sources.is_some() && record["confidence"].is_string(),
                    "{file}: {record:?}"
                );
                cited.extend(sources.unwrap().iter().map(names));
            }
        }
        assert_eq!(cited, listed, "{file}");
    }
}

#[test]
fn cuda_releases_and_their_drivers_ascend() {
    let matrix = Matrix::embedded();
    let releases = matrix.cuda_releases();
    assert!(ascending(releases.iter().map(|release| release.version)));
    for os in [Os::Linux, Os::Windows] {
        assert!(ascending(releases.iter().map(|release| release.driver(os))));
        for release in releases {
            let floor = release.minor_compat_driver(os);
            assert_eq!(
                floor.is_some(),
                release.version.major >= 11,
                "{}",
                release.version
            );
            assert!(
                release.version.minor == 0 || floor <= Some(release.driver(os)),
                "{}",
                release.version
            );
        }
    }
}

#[test]
fn architectures_agree_with_what_each_cuda_compiles_for() {
    let matrix = Matrix::embedded();
    assert!(ascending(
        matrix.architectures().iter().map(|known| known.capability)
    ));
    for known in matrix.architectures() {
        for release in matrix.cuda_releases() {
            let within = known.first_cuda <= release.version
                && known.last_cuda.is_none_or(|last| release.version <= last);
            assert_eq!(
                release.capabilities.contains(&known.capability),
                within,
                "{} in CUDA {}",
                known.capability,
                release.version
            );
        }
    }
}

#[test]
fn each_gpu_has_an_architecture_one_place_and_a_name_that_finds_it() {
    let matrix = Matrix::embedded();
    let gpus = matrix.gpus();
    let mut names: Vec<(&str, Capability)> = gpus
        .iter()
        .map(|gpu| (&*gpu.name, gpu.capability))
        .collect();
    names.sort();
    names.dedup();
    for same_name in names.chunk_by(|a, b| a.0 == b.0) {
        let (name, capability) = same_name[0];
        assert!(
            name.is_ascii() && matrix.architecture(capability).is_some(),
            "{name}"
        );
        let found = matrix.gpu_by_name(name).map(|gpu| gpu.capability);
        assert_eq!(
            found.ok(),
            (same_name.len() == 1).then_some(capability),
            "{name}"
        );
    }

    let mut ids = BTreeSet::new();
    for chip in yaml("gpus")["chips"].as_sequence().unwrap() {
        let cards = ["cards", "data_centre"]
            .into_iter()
            .filter_map(|key| chip[key].as_sequence())
            .flatten();
        for id in cards
            .filter_map(|card| card["ids"].as_str())
            .flat_map(str::split_whitespace)
        {
            assert!(
                id.len() == 4 && ids.insert(u16::from_str_radix(id, 16).unwrap()),
                "{id}"
            );
        }
    }
}

#[test]
fn each_build_of_torch_is_stated_once_and_could_have_been_compiled() {
    let matrix = Matrix::embedded();
    let tables: Vec<&Build> = matrix
        .torch_table()
        .iter()
        .chain(matrix.conda_builds())
        .collect();
    assert!(
        matrix
            .torch_table()
            .is_sorted_by_key(|build| &build.version)
    );
    for build in &tables {
        let name = name(build);
        assert_eq!(
            tables
                .iter()
                .filter(|other| other.is_same_as(build))
                .count(),
            1,
            "{name}"
        );
        assert!(
            super::is_release(&build.version) && !build.pythons.is_empty(),
            "{name}"
        );
        let Some(cuda) = build.cuda else {
            assert!(
                build.variant == crate::base::variant::Variant::Cpu
                    && build.code.is_none()
                    && build.cudnn.is_none(),
                "{name}"
            );
            continue;
        };
        let release = matrix.cuda_release(cuda).expect(&name);
        for target in build
            .code
            .iter()
            .flat_map(|code| code.sass.iter().chain(&code.ptx))
        {
            assert!(
                release.capabilities.contains(&target.capability),
                "{name}: {target}"
            );
        }
    }
}

#[test]
fn pypi_has_one_build_for_each_release_and_platform_and_its_pins_agree() {
    let matrix = Matrix::embedded();
    let mut seen = BTreeSet::new();
    for build in matrix
        .builds("torch")
        .iter()
        .filter(|build| !build.pypi_pythons.is_empty())
    {
        let name = name(build);
        assert!(seen.insert((&build.version, build.platform)), "{name}");
        let mut packages = BTreeSet::new();
        for requirement in build.requires.lines() {
            let (package, range) =
                requirement.split_at(requirement.find(['=', '<', '>', '~']).expect(&name));
            assert!(
                packages.insert(package) && range.parse::<VersionSpecifiers>().is_ok(),
                "{name}: {requirement}"
            );
            if package.starts_with("nvidia-cudnn-cu") {
                assert_eq!(
                    range.trim_start_matches('=').parse().ok(),
                    build.cudnn,
                    "{name}"
                );
            }
        }
    }
}

#[test]
fn every_release_of_torch_has_its_companions() {
    let matrix = Matrix::embedded();
    for package in COMPANIONS {
        let builds = matrix.builds(package);
        assert!(builds.is_sorted_by_key(|build| &build.version), "{package}");
        for build in builds {
            let tie = build.tie.as_ref().unwrap();
            assert!(tie.accepts(tie.built_with.as_ref().unwrap()), "{build}");
        }
        for build in matrix.torch_table() {
            assert!(
                !matrix.releases_for(package, &build.version).is_empty(),
                "{package} for {}",
                name(build)
            );
        }
    }
}

#[test]
fn conda_builds_have_gpu_code_and_a_release_among_the_wheels() {
    let matrix = Matrix::embedded();
    for build in matrix.conda_builds() {
        assert!(
            build.code.is_some() && build.channel != Channel::Wheel,
            "{}",
            name(build)
        );
        assert!(
            matrix
                .torch_table()
                .iter()
                .any(|wheel| wheel.version == build.version),
            "{}",
            name(build)
        );
    }
}

#[test]
fn each_hazard_has_one_effect_and_names_real_chips() {
    let matrix = Matrix::embedded();
    assert!(
        matrix
            .hazards()
            .iter()
            .all(|hazard| hazard.requires.is_some() != hazard.warns.is_some())
    );
    let gpus = matrix.gpus();
    for hazard in yaml("hazards")["hazards"].as_sequence().unwrap() {
        for chip in hazard["when"]["chips"].as_sequence().into_iter().flatten() {
            assert!(gpus.iter().any(|gpu| *chip == *gpu.chip), "{chip:?}");
        }
    }
}

#[test]
fn cudnn_ranges_ascend() {
    let matrix = Matrix::embedded();
    assert!(
        matrix
            .cudnn_ranges()
            .is_sorted_by_key(|range| (&range.first, range.lowest))
    );
    for range in matrix.cudnn_ranges() {
        assert!(
            range.cuda.0 <= range.cuda.1
                && range.last.as_ref().is_none_or(|last| range.first <= *last),
            "{range:?}"
        );
    }
}

#[test]
fn mirrors_use_https_and_can_be_named() {
    for known in Mirror::known() {
        assert!(known.url.starts_with("https://"), "{}", known.name);
        assert_eq!(known.name.parse::<Mirror>().unwrap().base(), known.url);
    }
}

#[test]
fn every_learned_record_is_understood() {
    assert_eq!(
        Overlay::parse(table::compiled!("learned")).unwrap().skipped,
        [""; 0]
    );
}
