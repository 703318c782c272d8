//! A review that knows the other packages' requirements, from an outside resolver.
//!
//! The resolver first solves the project as it is written, which shows the torch that really comes.
//! Then it solves the plan. Where that fails, the plan's own packages move if they can, and else the
//! project's pins, until the matrix and the resolver agree.

mod asker;
mod findings;
mod held_back;
mod lines;
mod question;
mod relax;
mod search;

pub(crate) use question::{Failure, Question, Release, Releases, Reply, Resolver, Scope};

use super::draft::Draft;
use super::rules::NOT_SOLVED;
use crate::base::error::Result;
use crate::report::Finding;

/// Without an answer from the resolver, the draft stays as it was, and says why.
pub(super) fn solve<'a>(draft: Draft<'a>, resolver: &dyn Resolver) -> Result<Draft<'a>> {
    let asker = asker::Asker::new(resolver, &draft, &draft.situation()?.target);

    let search = search::Search {
        asker: &asker,
        draft: draft.clone(),
    };
    search.run().or_else(|error| {
        let summary =
            format!("The requirements were not solved: {error}. This is the offline answer.");
        let advice = error.hint().map(|hint| format!("To solve them: {hint}."));
        let mut draft = draft;
        let found = NOT_SOLVED.warning(summary);
        draft.add(advice.iter().fold(found, Finding::with_advice));
        Ok(draft)
    })
}
