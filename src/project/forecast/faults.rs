//! What makes the wheels that an installer picks fail, whatever the GPU.

use super::offers::{Offer, Source};
use super::wheels::Picker;
use super::{COMPANION_MISMATCH, Forecast, NO_WHEEL, label};
use crate::base::text::list;
use crate::base::version::compact;
use crate::matrix::{Build, TORCH};
use crate::project::model::Index;
use crate::project::rules::UNJUDGED;
use crate::project::url::Holds;

impl Picker<'_> {
    /// `torch>=2 and torch<3`.
    fn shown(self, package: &str) -> String {
        let ranges = self.situation.wanted(package).0.into_iter();
        list(ranges.map(|range| format!("{package}{range}")), "and")
    }

    pub(super) fn finds_none(self, package: &str) -> String {
        let (tool, platform) = (self.situation.tool, self.situation.target.platform);
        let shown = self.shown(package);
        format!("{tool} would find no wheel for {platform} that fits {shown}.")
    }

    /// No wheel of the companion fits the project's lines. The matrix may simply not reach that far.
    pub(super) fn not_found(self, mut found: Forecast, companion: &str) -> Forecast {
        let builds = self.situation.matrix.builds(companion);
        let known = || builds.iter().map(|build| &build.version);
        let named = self.situation.wanted(companion).named();
        if named.is_none_or(|own| known().min() <= Some(&own) && Some(&own) <= known().max()) {
            return found.with_fault(NO_WHEEL, self.finds_none(companion));
        }
        let shown = self.shown(companion);
        found.faults.push(UNJUDGED.warning(format!(
            "{shown} is not in the matrix, so whether it goes with torch is not known."
        )));
        found
    }

    pub(super) fn check_offer(self, mut found: Forecast, offer: &Offer) -> Forecast {
        let (project, platform) = (self.situation.project, self.situation.target.platform);
        let what = label(&offer.build);
        if offer.build.platform != platform {
            let file = project.name();
            let summary = format!("The wheel of {what} that {file} names is not for {platform}.");
            return found.with_fault(NO_WHEEL, summary);
        }
        if !self.has_python(offer) && !found.lacks_python {
            found = found.without_python(&what, self.situation.python, offer.pythons());
        }
        if matches!(offer.source, Source::Unnamed) && offer.build.package == TORCH {
            // Such an index may be a copy of PyTorch's, but the pages of other projects are not.
            let may_have_it =
                |own: &&Index| own.holds == Holds::Unknown && !own.url.ends_with(".html");
            match self.situation.heeded().find(may_have_it) {
                Some(index) => found.reasons.push(format!(
                    "Assumed: the index in {} has {what}.",
                    project.locate(index.place)
                )),
                None => {
                    let (tool, variant) = (self.situation.tool, &offer.build.variant);
                    let summary = format!(
                        "{tool} would not find {what}: it is only in the {variant} folder of PyTorch's index, which {tool} is not sent to."
                    );
                    found = found.with_fault(NO_WHEEL, summary);
                }
            }
        }
        found
    }

    pub(super) fn check_companion(self, found: Forecast, offer: &Offer, torch: &Build) -> Forecast {
        let mut found = self.check_offer(found, offer);
        let companion = offer.build.as_ref();
        found.companions.push(companion.clone());
        let (matrix, name) = (self.situation.matrix, &companion.package);
        let release = matrix.release(name, &companion.version);
        let is_universal = release.is_some_and(Build::is_universal);
        let rule = matrix.cuda_rule(name, &companion.version);
        let (own, theirs) = (label(companion), label(torch));
        let summary = match (companion.cuda, torch.cuda) {
            (Some(_), Some(_)) if !rule.allows(companion.cuda, torch.cuda) => {
                format!(
                    "{own} would be installed beside {theirs}, and refuses to import with another CUDA version."
                )
            }
            (None, Some(_)) if !is_universal && name == "torchvision" => {
                format!(
                    "{own} would be installed beside {theirs}; its operators, such as nms, do not run on the GPU."
                )
            }
            _ => return found,
        };
        found.with_fault(COMPANION_MISMATCH, summary)
    }

    pub(super) fn unpaired(self, found: Forecast, companion: &Build, torch: &Build) -> Forecast {
        let (name, version) = (&companion.package, &companion.version);
        let release = self.situation.matrix.tie(name, version);
        let needs = release
            .map(|release| compact(&release.accepts))
            .unwrap_or_default();
        let summary = format!(
            "{name} {version} needs torch{needs}, not {}, so the installation would fail.",
            torch.version
        );
        found.with_fault(COMPANION_MISMATCH, summary)
    }
}
