//! Why each other build is not in the plan.

use std::cmp::Reverse;

use crate::base::text::list;
use crate::base::version::compact;
use crate::matrix::{Kind, Source};
use crate::solve::{Candidate, Drawback, Loss, Problem, Search, Solution};

/// A build that a plan does not take.
#[derive(Debug, Clone, serde::Serialize)]
pub(crate) struct Rejection {
    pub build: String,
    pub can_run: bool,
    pub reason: String,
}

pub(super) fn all(problem: &Problem<'_>) -> Vec<Rejection> {
    let search = Search::new(problem);
    let solution = search.best();
    let mut rejections: Vec<Rejection> = Vec::new();
    for want in problem
        .wants
        .iter()
        .filter(|want| want.family.kind != Kind::Companion)
    {
        let mut candidates: Vec<&Candidate> = search.candidates(&want.family.name).iter().collect();
        candidates.retain(|one| {
            !one.floats
                && solution
                    .iter()
                    .flat_map(Solution::picks)
                    .all(|pick| pick.build != one.build)
        });
        candidates.sort_by_key(|one| {
            Reverse((&one.build.version, one.build.cuda, one.build.channel as u8))
        });
        candidates.dedup_by(|a, b| a.build == b.build);
        for candidate in candidates {
            let build = &candidate.build;
            let tie = build
                .tie
                .iter()
                .filter(|_| build.details.source != Source::Pypi);
            let for_torch: String = tie
                .map(|tie| format!(" for torch{}", compact(&tie.accepts)))
                .collect();
            let (can_run, reason) = reason(&search, candidate, solution.as_ref());
            rejections.push(Rejection {
                build: format!("{build}{for_torch}"),
                can_run,
                reason,
            });
        }
    }
    rejections
}

/// Whether it can run, and words to follow its name.
pub(super) fn reason<'a>(
    search: &Search<'_, 'a>,
    candidate: &Candidate<'a>,
    solution: Option<&Solution<'a>>,
) -> (bool, String) {
    let Some(family) = candidate.family.filter(|_| candidate.obstacles.is_empty()) else {
        return (false, list(&candidate.obstacles, "and"));
    };
    if let Some(need) = search.problem.unpublished_need(&candidate.build) {
        return (
            false,
            format!("requires {need}, and no such release is known"),
        );
    }
    let pick = solution.and_then(|solution| {
        solution
            .picks()
            .find(|pick| pick.family == candidate.family)
    });
    let why = match (search.why_not(&family.name, candidate, solution), pick) {
        (Loss::Lacks(name), _) => return (false, format!("has no {name} to go with it")),
        (Loss::Conflict(conflict), _) => {
            conflict
                .to_string()
                .replacen(&candidate.build.to_string(), "it", 1)
        }
        (Loss::Worse(drawback), Some(pick)) => in_words(drawback, candidate, pick).to_owned(),
        _ => "not beside the other packages".to_owned(),
    };
    (true, format!("can run, but {why}"))
}

fn in_words(drawback: Drawback, candidate: &Candidate<'_>, pick: &Candidate<'_>) -> &'static str {
    use Drawback::*;
    let (own, chosen) = (&candidate.build, &pick.build);
    match drawback {
        OlderThanGpu => "its CUDA is older than the GPU",
        OnlyPtx => "only through PTX",
        _ if own.channel != chosen.channel => "is from the other channel",
        SystemLibraries => "needs the system's CUDA",
        _ if own.version < chosen.version => "is older",
        BreaksInstalled | LeavesBroken => "would break an installed package",
        ChangesTorch | ChangesTorchVariant | Changes | ChangesCuda | FarFromPin => {
            "changes more than is needed"
        }
        MixedCuda => "is for another CUDA than the other packages",
        ThirdParty => "is a third party's build",
        UnknownCode => "has no record of its GPU architectures",
        Unconfirmed => "is not confirmed to exist",
        DoubtfulFollower => "what goes with it is not confirmed to exist",
        InferredPins => "which of NVIDIA's wheels it pins is not recorded",
        KnownFlaw => "has a known flaw",
        OlderExtension => "only with an older release of another package",
        _ if !own.is_torch() && own.cuda < chosen.cuda => "is for an older CUDA",
        _ if !own.is_torch() => "goes with another torch",
        _ if candidate.fit.minor_compat && !pick.fit.minor_compat => {
            "only by minor-version compatibility"
        }
        _ if pick.from_pypi => "is not PyPI's own wheel",
        _ => "its CUDA is further from the driver's",
    }
}
