//! Why an installer picks the wheel of torch that it does.

use super::offers::{Offer, Source};
use super::wheels::Picker;
use crate::base::platform::Os;
use crate::matrix::TORCH;
use crate::project::model::{IndexRole, Tool};
use crate::project::url::Holds;

impl Picker<'_> {
    pub(super) fn reasons(self, torch: &Offer) -> Vec<String> {
        let situation = self.situation;
        let (project, tool) = (situation.project, situation.tool);
        let mut reasons = Vec::new();
        match torch.source {
            Source::Installed => reasons.push(format!(
                "The installed torch satisfies the file, so {tool} would keep it."
            )),
            Source::Pytorch(index)
                if !matches!(index.holds, Holds::Variant(_))
                    && situation.pinned_variant(TORCH).is_none() =>
            {
                reasons.push(format!("The page in {} lists every variant, and {tool} takes the suffix that sorts last.", project.locate(index.place)));
            }
            Source::Pytorch(index) => reasons.push(project.quote(index.place)),
            Source::Pypi(index) => {
                let platform = situation.target.platform;
                let version = &torch.version;
                let what = match torch.build.cuda {
                    Some(cuda) => format!("wheel of {version} is built for CUDA {cuda}"),
                    None if platform.os == Os::Windows => "wheels for Windows have no CUDA".into(),
                    None => format!("wheel of {version} for {platform} has no CUDA"),
                };
                reasons.push(format!("torch would come from PyPI, whose {what}."));
                let unknown =
                    index.filter(|index| index.holds == Holds::Unknown && !index.url.is_empty());
                reasons.extend(unknown.map(|index| {
                    format!(
                        "Assumed: the index in {} mirrors PyPI.",
                        project.locate(index.place)
                    )
                }));
                let mut lost = situation.heeded().filter(|index| index.holds.is_pytorch());
                reasons.extend(lost.find(|index| index.role != IndexRole::Explicit).map(|index| {
                    let rule = match tool {
                        Tool::Uv if !project.merges_indexes => "takes the first index that has torch, and extra indexes come first",
                        Tool::Poetry => "looks there only when torch names it as its source",
                        _ => "takes the highest version of all indexes",
                    };
                    format!("The index in {} loses: {tool} {rule}.", project.locate(index.place))
                }));
            }
            Source::File | Source::Unnamed => {}
        }
        let lock = situation
            .locks(TORCH)
            .find(|own| own.version == torch.version);
        reasons.extend(lock.map(|locked| project.quote(locked.place)));
        reasons
    }
}
