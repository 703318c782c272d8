//! Keeps the user's settings from leading a plan's commands to another build.

use super::{SetIndex, Settings};
use crate::base::platform::Os;
use crate::base::text::printable;
use crate::machine::Installer;
use crate::plan::WheelSource;
use crate::project::family::is_family;
use crate::project::model::{IndexRole, Tool};
use crate::project::url::Holds;
use crate::report::Plan;

const PYPI: &str = "https://pypi.org/simple";
const TORCH_BACKEND: &str = "UV_TORCH_BACKEND";

impl Settings {
    /// `is_printed` is false where envcheck runs the commands itself.
    pub(crate) fn adapt(&self, plan: &mut Plan, is_printed: bool) {
        if !plan.wheels().any(|wheel| is_family(&wheel.name)) {
            return;
        }
        let (tool, command) = match plan.installer {
            Installer::Uv => (Tool::Uv, "uv pip"),
            _ => (Tool::Pip, "pip"),
        };
        let is_pytorch = |index: &&SetIndex| Holds::of(&index.url.value).is_pytorch();
        let main = self
            .of(tool)
            .find(|index| index.role == IndexRole::Main)
            .filter(is_pytorch);
        let mut others = self.of(tool).filter(|index| index.role != IndexRole::Main);
        let rival = others.clone().find(is_pytorch);
        // uv stops at the first index that has a package.
        let first = others.find(|index| index.role == IndexRole::Extra);
        let first = first.filter(|_| tool == Tool::Uv && !self.merges_indexes);
        let first = first.filter(|_| rival.is_some() || plan.recipe.index.is_some());
        let variant = plan
            .packages
            .first()
            .and_then(|package| package.variant.clone());
        let backend = self.torch_backend.as_ref().filter(|_| tool == Tool::Uv);
        let pins: Vec<String> = (plan.wheels())
            .filter(|wheel| is_family(&wheel.name) && !wheel.from_index && rival.is_some())
            .map(|wheel| wheel.requirement.clone())
            .collect();
        let takes_empty_as_unset = !is_printed || plan.site.os == Os::Windows;
        plan.change_installs(|install| {
            if main.is_some() && !install.names_index() {
                install.sources.push(WheelSource::Index(PYPI.to_owned()));
            }
            install.merges_indexes |= first.is_some();
            // `==2.5.1` also allows 2.5.1+cpu, which outranks it.
            for pin in install
                .requirements
                .iter_mut()
                .filter(|pin| pins.contains(pin))
            {
                *pin = pin.replacen("==", "===", 1);
            }
            match backend {
                Some(own) if own.origin != TORCH_BACKEND => {
                    install.torch_backend.clone_from(&variant)
                }
                // uv refuses an empty value.
                Some(_) if takes_empty_as_unset => install
                    .variables
                    .push((TORCH_BACKEND.to_owned(), String::new())),
                Some(_) => install.unset.push(TORCH_BACKEND),
                None => {}
            }
        });
        let rival = rival.filter(|_| !pins.is_empty());
        let overruled = backend.or(main.or(first).or(rival).map(|index| &index.url));
        plan.notes.extend(overruled.map(|setting| {
            printable(&format!(
                "{} would lead {tool} to another build of torch, so the commands overrule it. A later `{command} install` may replace this build.", setting.origin
            ))
        }));
    }
}
