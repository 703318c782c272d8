//! What the rules could not judge, so that their silence is not taken for a pass.

use super::frameworks::is_judged;
use crate::check::prelude::*;
use crate::matrix::Matrix;

#[derive(Default)]
pub(crate) struct Doubts {
    /// Why it cannot be said that the installed torch runs here.
    pub torch: Option<&'static str>,
    /// The other frameworks that were not judged against a GPU, by their packages.
    pub frameworks: Vec<String>,
}

impl Doubts {
    pub(crate) fn of(machine: &Machine, matrix: &Matrix) -> Self {
        let context = Context::new(machine, matrix);
        let all = context.frameworks().iter();
        let frameworks = all.filter(|one| !is_judged(&context, one));
        Self {
            torch: unjudged(&context),
            frameworks: frameworks.map(|one| one.package.name.clone()).collect(),
        }
    }
}

fn unjudged(context: &Context<'_>) -> Option<&'static str> {
    let torch = context.machine.package("torch")?;
    let Some(judged) = context.torch() else {
        return (!torch.cuda.is_absent()).then_some("its files do not say which CUDA it is for");
    };
    if !judged.obstacles.is_empty() {
        None
    } else if context.gpus.is_empty() {
        Some("a GPU build, with no known GPU to judge it against")
    } else if context.driver.is_none() {
        Some("a GPU build, with no known driver to judge it against")
    } else {
        let doubt = "its GPU architectures could not be read; `envcheck verify` settles it";
        judged.code.is_none().then_some(doubt)
    }
}
