//! The torchvision or torchaudio that some dependency may bring beside a torch from PyTorch's index.
//! Pinning them would install them, and a constraint needs a file. So the installer is only shown
//! the wheels of torch's variant, which outrank PyPI's of the same release.

use super::family::may_bring_companion;
use super::revision::Revision;
use crate::base::text::list;
use crate::machine::Installer;
use crate::matrix::{Build, COMPANIONS, Mirror};
use crate::plan::WheelSource;

/// The pages for the command that installs the other dependencies, and a note where the installer
/// would take PyPI's all the same.
pub(super) fn unplanned(revision: &Revision) -> Option<(Vec<WheelSource>, Option<String>)> {
    let (plan, matrix) = (revision.plan, revision.situation.matrix);
    let (index, torch) = (plan.recipe.index.as_ref()?, plan.torch.as_ref()?);
    revision
        .others()
        .find(|(line, _)| may_bring_companion(line.name()))?;
    // A flat list may hold every variant. And uv fails on a page that a mirror lacks.
    let is_official = index.url == Mirror::default().url(&index.variant.to_string());
    let is_safe = !index.flat && (is_official || plan.installer != Installer::Uv);
    let (mut pages, mut outranked) = (Vec::new(), Vec::new());
    for name in COMPANIONS.into_iter().filter(|own| !plan.has_package(own)) {
        let releases = matrix.releases_for(name, &torch.version);
        let fits =
            |build: &&Build| build.platform == torch.platform && releases.contains(&build.version);
        let builds = || matrix.builds(name).iter().filter(fits);
        let own = builds().filter(|build| build.variant == torch.variant);
        let own = own.map(|build| &build.version).max().filter(|_| is_safe);
        pages.extend(own.map(|_| WheelSource::Links(format!("{}/{name}/", index.url))));
        let wins = |build: &Build| !build.pypi_pythons.is_empty() && Some(&build.version) > own;
        outranked.extend(builds().any(wins).then_some(name));
    }
    let note = format!(
        "If a dependency requires {}, add that to the file and plan again: PyPI's would come, which may not fit this torch.",
        list(&outranked, "or")
    );
    Some((pages, (!outranked.is_empty()).then_some(note)))
}
