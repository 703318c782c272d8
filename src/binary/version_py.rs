//! The `version.py` that torch and its companions generate when they are built.

use crate::base::variant::Variant;
use crate::base::version::PackageVersion;

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct VersionPy {
    /// With the `+cu124` that PyPI's metadata leaves out.
    pub version: Option<PackageVersion>,
    /// None where the file does not say, as torchvision's, which works it out when imported.
    pub backend: Option<Variant>,
}

pub(crate) fn parse(source: &str) -> VersionPy {
    let is_set = |name| literal(source, name).is_some_and(|value| !value.is_empty());
    let backend = match assignment(source, "cuda") {
        _ if is_set("hip") || is_set("rocm") => Some(Variant::Rocm),
        Some("None" | "''" | "\"\"") if is_set("xpu") => Some(Variant::Xpu),
        Some("None" | "''" | "\"\"") => Some(Variant::Cpu),
        _ => literal(source, "cuda").and_then(|cuda| cuda.parse().ok().map(Variant::Cuda)),
    };
    VersionPy {
        version: literal(source, "__version__").and_then(|version| version.parse().ok()),
        backend,
    }
}

/// The string that a top-level `name = '...'` or `name: Type = '...'` assigns.
pub(crate) fn literal<'a>(source: &'a str, name: &str) -> Option<&'a str> {
    let value = assignment(source, name)?;
    let inside = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    inside('\'').or_else(|| inside('"'))
}

fn assignment<'a>(source: &'a str, name: &str) -> Option<&'a str> {
    source
        .trim_start_matches('\u{feff}')
        .lines()
        .rev()
        .find_map(|line| {
            let (target, value) = line.split_once('=')?;
            (target.split(':').next()?.trim_end() == name).then(|| value.split('#').next())?
        })
        .map(str::trim)
}
