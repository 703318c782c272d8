//! A package's `series`, expanded to one build for each release, CUDA and platform.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;

use super::{
    Build, Channel, Confidence, CudaMatch, Details, Family, Kind, Libraries, PlatformName,
    Requirements, Source, Tie,
};
use crate::base::platform::Os;
use crate::base::variant::Variant;
use crate::base::version::{
    CudaVersion, GlibcVersion, LibraryVersion, PackageVersion, Pythons, VersionSpecifiers,
};

/// Builds that come from one place, under one name.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Series {
    package: Option<String>,
    plugin: Option<String>,
    third_party: Option<String>,
    releases: Vec<Row>,
}

/// Declares a row, in which what is left out is as in the row above.
macro_rules! row {
    ($($field:ident: $kind:ty,)*) => {
        #[derive(Debug, Clone, Default, Deserialize)]
        #[serde(default, deny_unknown_fields)]
        struct Row {
            $($field: Option<$kind>,)*
            /// Each replaces the earlier requirement on its package, and `!name` removes it.
            requires: String,
        }

        impl Row {
            fn under(&self, above: Self) -> Self {
                Self {
                    $($field: self.$field.clone().or(above.$field),)*
                    requires: revised(&above.requires, &self.requires),
                }
            }
        }
    };
}

row! {
    versions: Vec<PackageVersion>,
    platforms: Vec<PlatformName>,
    except: BTreeMap<PlatformName, Row>,
    python: Pythons,
    glibc: GlibcVersion,
    torch: VersionSpecifiers,
    same_cuda: CudaMatch,
    cxx11: String,
    cuda: String,
    cudnn: LibraryVersion,
    code: String,
    from: Source,
    local: String,
    libraries: Libraries,
    extra: String,
    conda: String,
    adds: String,
    fails_on: String,
    doubtful_on: String,
    flaw: String,
    usage: String,
    confidence: Confidence,
}

fn revised(requirements: &str, changes: &str) -> String {
    fn name(line: &str) -> Option<&str> {
        line.trim_start_matches('!')
            .split(['<', '>', '=', '~', '!', '['])
            .next()
    }
    let stays = |old: &&str| changes.split_whitespace().all(|new| name(new) != name(old));
    let added = changes
        .split_whitespace()
        .filter(|new| !new.starts_with('!'));
    let all: Vec<&str> = requirements
        .split_whitespace()
        .filter(stays)
        .chain(added)
        .collect();
    all.join(" ")
}

fn words(field: &Option<String>) -> impl Iterator<Item = &str> {
    field.iter().flat_map(|text| text.split_whitespace())
}

/// In the order of the file.
pub(super) fn builds(family: &Family) -> Vec<Build> {
    let mut builds = Vec::new();
    for series in &family.series {
        let mut row = Row::default();
        for written in &series.releases {
            row = written.under(row);
            let mut alike = Vec::new();
            for name in row.platforms.iter().flatten() {
                let exception = row.except.as_ref().and_then(|except| except.get(name));
                let own = exception.map(|exception| exception.under(row.clone()));
                let own = own.as_ref().unwrap_or(&row);
                for cuda in words(&own.cuda) {
                    let build = own.build(family, series, *name, cuda);
                    debug_assert!(build.is_some(), "{}: {own:?}", family.name);
                    alike.extend(build);
                }
            }
            for version in row.versions.iter().flatten() {
                let lowest = family.lowest_for(version);
                for mut build in alike.iter().cloned() {
                    build.version = version.clone();
                    if lowest.is_some() {
                        Arc::make_mut(&mut build.details).lowest = lowest;
                    }
                    builds.push(build);
                }
            }
        }
    }
    builds
}

impl Row {
    /// Without its version. None where the row is malformed.
    fn build(
        &self,
        family: &Family,
        series: &Series,
        name: PlatformName,
        cuda: &str,
    ) -> Option<Build> {
        let details = self.details(series);
        let same_cuda = self.same_cuda.unwrap_or(CudaMatch::Major);
        let (variant, cuda, same_cuda) = match cuda {
            "none" => (Variant::Plain, None, CudaMatch::Universal),
            "cpu" => (Variant::Cpu, None, same_cuda),
            version => {
                let cuda: CudaVersion = version.parse().ok()?;
                let is_one_of_several = same_cuda == CudaMatch::Minor
                    || matches!(details.source, Source::Pytorch | Source::Page(_));
                let variant = if is_one_of_several {
                    Variant::Cuda(cuda)
                } else {
                    Variant::CudaMajor(cuda.major)
                };
                (variant, Some(cuda), same_cuda)
            }
        };
        let code = match cuda.map_or(Some("any"), |_| self.code.as_deref())? {
            "any" | "unknown" => None,
            written => Some(written.parse().ok()?),
        };
        let tie = match family.kind {
            Kind::Framework | Kind::Library => None,
            _ => Some(Tie {
                accepts: self.torch.clone()?,
                cuda: same_cuda,
                cxx11: self
                    .cxx11
                    .as_deref()
                    .filter(|abi| *abi != "either")
                    .map(|abi| abi == "new"),
                built_with: None,
            }),
        };
        let package = series.package.as_deref().unwrap_or(&family.name);
        let (platform, python) = (name.platform(), self.python?);
        let is_on_pypi = details.source == Source::Pypi;
        Some(Build {
            cuda,
            pythons: if is_on_pypi { Pythons::NONE } else { python },
            pypi_pythons: if is_on_pypi { python } else { Pythons::NONE },
            bare_on_index: details.local.is_none(),
            code_confirmed: code.is_some(),
            code,
            cudnn: self.cudnn.clone(),
            glibc: self.glibc.filter(|_| platform.os == Os::Linux),
            requires: self.requires.split_whitespace().collect(),
            tie,
            known_to_exist: is_on_pypi || self.confidence? != Confidence::Inferred,
            details: Arc::new(details),
            ..Build::blank(
                package,
                &PackageVersion::new([0]),
                variant,
                Channel::Wheel,
                platform,
            )
        })
    }

    fn details(&self, series: &Series) -> Details {
        let text = |field: &Option<String>| field.clone().filter(|text| !text.is_empty());
        let capabilities = |field| words(field).flat_map(str::parse).collect();
        Details {
            source: self.from.clone().unwrap_or(Source::Pypi),
            local: text(&self.local),
            third_party: series.third_party.clone(),
            follows_torch: self.code.as_deref() == Some("any"),
            plugin: series.plugin.clone(),
            libraries: self.libraries.unwrap_or_default(),
            extra: self.extra.clone().unwrap_or_default(),
            conda: words(&self.conda).map(String::from).collect(),
            adds: Requirements::from_iter(words(&self.adds)),
            fails_on: capabilities(&self.fails_on),
            doubtful_on: capabilities(&self.doubtful_on),
            flaw: text(&self.flaw),
            usage: text(&self.usage),
            ..Details::default()
        }
    }
}
