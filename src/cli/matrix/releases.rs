//! Chooses the releases of other packages that `matrix show` lists.

use crate::base::error::{Error, Result};
use crate::base::spec::Spec;
use crate::base::text::list;
use crate::base::version::compact;
use crate::compat::{self, Target, driver_fault};
use crate::matrix::{Build, COMPANIONS, Channel, Family, Libraries, Matrix, TORCH};
use crate::render::matrix::{OfPackage, Row};
use crate::resolve;
use crate::solve::Problem;

/// Every release that meets the requirements, and whether it runs. None if they name no package
/// other than torch.
pub(super) fn rows(
    words: &[String],
    channel: Channel,
    target: &Target,
    matrix: &Matrix,
) -> Result<Option<Vec<Row<OfPackage>>>> {
    let parsed = || words.iter().map(|word| word.parse::<Spec>());
    let family = |spec: Spec| matrix.family_with(&spec.name);
    let mut families = parsed().flatten().filter_map(family);
    if families.all(Family::is_torch_family) {
        return Ok(None);
    }
    let specs: Vec<Spec> = parsed().collect::<Result<_>>()?;
    let is_torchs = |spec: &Spec| spec.name == TORCH || COMPANIONS.contains(&spec.name.as_str());
    if specs.iter().any(is_torchs) {
        return Err(Error::new("torch and the other packages are shown apart")
            .with_hint("`envcheck resolve --why` shows which of their builds go together"));
    }
    if channel != Channel::Wheel {
        return Err(Error::new("the matrix has conda packages of torch alone")
            .with_hint("leave --channel out"));
    }
    let mut rows = Vec::new();
    for want in resolve::wants(&specs, None, matrix)? {
        let name = &want.family.name;
        if !matrix.builds(name).iter().any(|build| want.allows(build)) {
            let error = Error::new(format!("the matrix has no release that meets {want}"));
            return Err(error.with_hint(format!("`envcheck matrix show {name}` lists them")));
        }
        let problem = Problem::new(matrix, vec![target.clone()], Vec::new());
        let builds = problem.catalogue(want.family).filter(|it| want.allows(it));
        rows.extend(builds.map(|build| row(build, target, matrix)));
    }
    Ok(Some(rows))
}

fn row(build: &Build, target: &Target, matrix: &Matrix) -> Row<OfPackage> {
    let (fit, mut obstacles) = compat::examine(build, target, matrix);
    obstacles.sort_by_key(|obstacle| std::cmp::Reverse(obstacle.weight()));
    let release = &build.details;
    let has_extra = [Libraries::Extra, Libraries::ExtraWhenAlone].contains(&release.libraries);
    let pythons = build.all_pythons() & matrix.known_pythons();
    let own = OfPackage {
        package: build.package.to_string(),
        extra: has_extra.then(|| release.extra.clone()),
        torch: build.tie.as_ref().map(|tie| compact(&tie.accepts)),
        third_party: release.third_party.clone(),
        python: pythons.iter().collect(),
        requires: build.requires.iter().map(Spec::to_string).collect(),
        also_needs: release.adds.iter().map(Spec::to_string).collect(),
        needs_system_cuda: build.cuda.is_some() && !build.brings_libraries(),
    };
    let own_obstacles = (!obstacles.is_empty()).then(|| list(&obstacles, "and"));
    Row {
        obstacle: driver_fault(target, matrix).or(own_obstacles),
        ..super::row::of(build, target, matrix, &fit, own)
    }
}
