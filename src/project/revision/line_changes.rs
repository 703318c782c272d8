//! Which lines of a project a plan keeps, replaces or removes.

use super::{Extent, LineChange};
use crate::base::requirement::Requirement;
use crate::base::version::{AnyOf, CudaVersion, PackageVersion, pinned};
use crate::matrix::TORCH;
use crate::plan::{CondaRecipe, Wheel};
use crate::project::bounds::{Bound, bounds};
use crate::project::conda_spec::CondaSpec;
use crate::project::family::{
    CUDA_SELECTORS, PYTORCH, chooses_build, comes_with_torch, is_conda_selector, is_family,
    is_tied_to_torch, names, pins_torch, planned_family,
};
use crate::project::forecast::Forecast;
use crate::project::model::{Dependency, Origin, Role};
use crate::project::situation::Situation;
use crate::report::Plan;

/// Earlier releases of torchtext are pure Python, and take any torch.
const FIRST_TIED_TORCHTEXT: [u64; 2] = [0, 8];

pub(super) struct Reviser<'a> {
    situation: &'a Situation<'a>,
    extent: Extent,
    /// The project's pins of torch's own dependencies are for another build.
    build_changes: bool,
    /// The plan's release of torch is one that the project's pins rule out.
    leaves_release: bool,
    cuda: Option<CudaVersion>,
    is_downgrade: bool,

    python_changes: bool,
    bounds: Vec<Bound<'a>>,
    /// The plan's, each with whether a line has taken it.
    wheels: Vec<(&'a Wheel, bool)>,
    /// The plan's that no line has taken.
    specs: Vec<CondaSpec>,
}

impl<'a> Reviser<'a> {
    pub(super) fn new(
        situation: &'a Situation<'a>,
        forecast: &Forecast,
        plan: &'a Plan,
        extent: Extent,
    ) -> Self {
        let build = plan.torch.as_ref();
        let (taken, own) = (forecast.torch.build(), forecast.torch.version());
        let is_taken = |build| taken.is_some_and(|taken| taken.is_same_as(build));
        let mut specs = CondaRecipe::python_specs(plan.python);
        specs.extend(plan.recipe.conda.iter().flat_map(|own| own.specs.clone()));
        let of_torch = build.iter().flat_map(|own| bounds(own, situation.matrix));
        // What the other packages of the plan add, as ONNX Runtime adds `numpy<2`.
        let limits = plan
            .wheels()
            .filter(|wheel| !plan.has_package(&wheel.name))
            .filter_map(|wheel| wheel.requirement.parse().ok())
            .map(|spec| Bound { spec, reason: "" })
            .filter(|bound| bound.spec.extras.is_empty() && pinned(&bound.spec.versions).is_none());
        let bounds = of_torch.chain(limits).filter(|_| extent != Extent::Nothing);
        Self {
            situation,
            extent,
            build_changes: extent == Extent::Everything
                && build.is_some_and(|build| !is_taken(build)),
            leaves_release: build.zip(own).is_some_and(|(build, own)| {
                build.version != *own
                    && (forecast.by_conda || !situation.wanted(TORCH).allows(&build.version))
            }),
            cuda: build.and_then(|build| build.cuda),
            is_downgrade: build.map(|build| &build.version) < own,

            python_changes: !situation.project.allows_python(plan.python.series()),
            bounds: bounds.collect(),
            wheels: plan.wheels().map(|wheel| (wheel, false)).collect(),
            specs: specs.iter().flat_map(|text| text.parse()).collect(),
        }
    }

    /// Where several lines name a package, the plan's pin goes to one that must change anyway, and
    /// to an extra's sooner than to a line that other extras share.
    pub(super) fn dependencies(&mut self) -> Vec<LineChange> {
        let all = &self.situation.project.dependencies;
        let mut lines = Vec::from_iter(all.iter().enumerate());
        lines.sort_by_cached_key(|(_, line)| {
            let planned = self.wheel(line.package());
            let can_stay = planned.is_none_or(|wheel| admits(line, &wheel.requirement));
            (can_stay, line.role == Role::Required)
        });
        let mut line_changes = vec![LineChange::Keep; all.len()];
        for (number, line) in lines {
            line_changes[number] = self.dependency(line);
        }
        line_changes
    }

    /// What the plan has and no line took: its wheels, and its conda specs.
    pub(super) fn untaken(self) -> (Vec<&'a Wheel>, Vec<String>) {
        let wheels = self
            .wheels
            .iter()
            .filter(|(wheel, taken)| !taken && self.extent.covers(&wheel.name));
        let is_wanted = |spec: &CondaSpec| {
            self.extent == Extent::Everything || self.bound(&spec.name).is_some()
        };
        let specs = self.specs.iter().filter(|spec| is_wanted(spec));
        (
            wheels.map(|(wheel, _)| *wheel).collect(),
            specs.map(|spec| spec.text.clone()).collect(),
        )
    }

    fn wheel(&self, name: &str) -> Option<&'a Wheel> {
        let mut wheels = self.wheels.iter().map(|(wheel, _)| *wheel);
        wheels.find(|wheel| wheel.name == name)
    }

    fn dependency(&mut self, line: &Dependency) -> LineChange {
        match (self.under_plan(line), &line.origin) {
            (_, Origin::Removed) => LineChange::Drop,
            (LineChange::Keep, Origin::Moved(_)) => {
                LineChange::Replace(line.requirement.text.clone())
            }
            (edit, _) => edit,
        }
    }

    fn under_plan(&mut self, line: &Dependency) -> LineChange {
        if !self.situation.applies(line) || !line.is_in_file() {
            return LineChange::Idle;
        }
        let (name, versions) = (line.package(), &line.requirement.versions);
        // The plan's pins belong in the project's own file.
        if let Some(wheel) = self.wheel(name).filter(|_| line.is_of_package) {
            return match admits(line, &wheel.requirement) {
                true => LineChange::Keep,
                false => LineChange::Replace(line.requirement.head()),
            };
        }
        let is_required = line.role != Role::Constraint;
        if let Some(edit) = self.bounded(name, &line.requirement.head(), versions, is_required) {
            return edit;
        }
        let may_change = self.extent.covers(name);
        // conda's torch satisfies it.
        if line.is_of_package && is_family(name) && line.requirement.versions == AnyOf::everything()
        {
            return LineChange::Keep;
        }
        if self.holds_old_torch(line) {
            return LineChange::Replace(line.requirement.head());
        }
        let is_open = !versions.is_exact()
            && self.situation.url(line).is_none()
            && !self.situation.project.has_hashes;
        let is_stale = self.is_for_another_build(name, versions);
        let planned = self
            .wheels
            .iter_mut()
            .filter(|(wheel, _)| is_same_package(&wheel.name, name));
        match planned.min_by_key(|(wheel, _)| wheel.name != name) {
            // jaxlib comes with the plan's jax, and does not stand for it.
            Some((wheel, taken))
                if is_required && !*taken && (wheel.name == name || name != "jaxlib") =>
            {
                *taken = true;
                let text = with_extras(&wheel.requirement, line);
                let is_pinned_now = is_open && admits(line, &text);
                let is_same = text.eq_ignore_ascii_case(&line.requirement.text);
                if (may_change || is_pinned_now) && !is_same {
                    LineChange::Replace(text)
                } else {
                    LineChange::Keep
                }
            }
            _ if !may_change => LineChange::Keep,
            Some((wheel, _)) if admits(line, &wheel.requirement) => LineChange::Keep,
            Some(_) => LineChange::Drop,
            // The plan takes torch from conda.
            None if is_family(name) || is_stale => LineChange::Drop,
            None => LineChange::Keep,
        }
    }

    pub(super) fn spec(&mut self, spec: &CondaSpec) -> LineChange {
        let name = match spec.package() {
            Some(TORCH) => PYTORCH,
            other => other.unwrap_or(&spec.name),
        };
        if let Some(edit) = self.bounded(name, name, &spec.versions, true) {
            return edit;
        }
        if self.extent != Extent::Everything {
            return LineChange::Keep;
        }
        let is_old_nvcc = self.build_changes && names().bring_nvcc.contains(name);
        let is_other_cuda = (CUDA_SELECTORS.contains(&name) || is_old_nvcc)
            && self
                .cuda
                .is_some_and(|cuda| !spec.versions.allows_series(cuda.major, cuda.minor));
        let is_stale = self.situation.project.conda.has_torch()
            && (is_other_cuda
                || self.is_for_another_build(name, &spec.versions)
                || (is_conda_selector(name) && self.build_changes));
        if let Some(at) = self.specs.iter().position(|own| own.name == name) {
            let planned = self.specs.remove(at).text;
            let must_change = match name {
                "python" => self.python_changes,
                _ => is_family(name) || self.build_changes || name == "cudnn",
            };
            return match must_change && planned != spec.text {
                true => LineChange::Replace(planned),
                false => LineChange::Keep,
            };
        }
        if is_family(name) || is_stale || (self.python_changes && name == "python_abi") {
            return LineChange::Drop;
        }
        // An export's build strings hold for one Python only.
        match spec.text.rsplit_once('=') {
            Some((release, build)) if self.python_changes && build.starts_with("py3") => {
                LineChange::Replace(release.to_owned())
            }
            _ => LineChange::Keep,
        }
    }

    fn bound(&self, name: &str) -> Option<&Bound<'a>> {
        self.bounds.iter().find(|bound| bound.spec.name == name)
    }

    /// What becomes of a line, which starts with `head`, if a bound concerns its package.
    fn bounded(
        &mut self,
        name: &str,
        head: &str,
        versions: &AnyOf,
        is_required: bool,
    ) -> Option<LineChange> {
        let narrowed = self.bound(name)?.narrow(versions);
        if is_required {
            self.wheels.retain(|(wheel, _)| wheel.name != name);
            self.specs.retain(|spec| spec.name != name);
        }
        let text = narrowed.map(|range| format!("{head}{range}"));
        Some(text.map_or(LineChange::Keep, LineChange::Replace))
    }

    /// Whether the line pins a package that cannot be installed beside the plan's torch.
    fn holds_old_torch(&self, line: &Dependency) -> bool {
        let versions = &line.requirement.versions;
        let takes_any = line.name() == "torchtext"
            && versions.named() < Some(PackageVersion::new(FIRST_TIED_TORCHTEXT));
        let holds_release = self.leaves_release
            && pins_torch(line.name())
            && !versions.is_open_above()
            && !takes_any;
        let names_build = is_tied_to_torch(line.name()) && line.names_build();
        self.build_changes && self.wheel(line.name()).is_none() && (holds_release || names_build)
    }

    fn is_for_another_build(&self, name: &str, versions: &AnyOf) -> bool {
        let still_holds =
            *versions == AnyOf::everything() || (versions.is_open_above() && !self.is_downgrade);
        self.build_changes && comes_with_torch(name) && !still_holds
    }
}

/// A framework's packages stand for one another, as `cupy-cuda11x` and `cupy-cuda12x` do.
pub(super) fn is_same_package(planned: &str, own: &str) -> bool {
    planned == own
        || planned_family(planned).is_some_and(|family| planned_family(own) == Some(family))
}

/// Whether the line lets this requirement of the plan be installed.
pub(super) fn admits(line: &Dependency, planned: &str) -> bool {
    let Ok(planned) = planned.parse::<Requirement>() else {
        return false;
    };
    let own = &line.requirement;
    let is_exact = planned.versions.is_exact();
    let exact = planned.versions.clauses().next().filter(|_| is_exact);
    let is_narrowed =
        || own.versions.named().is_none() || planned.text.contains(&format!("{},", own.versions));
    own.name == planned.name
        && own.url.is_none()
        && exact.map_or_else(is_narrowed, |pin| own.versions.contains(pin.version()))
}

/// The plan's requirement, with those of the line's extras that do not choose a build.
fn with_extras(planned: &str, line: &Dependency) -> String {
    let Ok(mut requirement) = planned.parse::<Requirement>() else {
        return planned.to_owned();
    };
    let mut own = line.requirement.extras.clone();
    own.retain(|extra| !chooses_build(extra) && !requirement.extras.contains(extra));
    if own.is_empty() {
        return planned.to_owned();
    }
    requirement.extras.extend(own);
    requirement.head() + planned.trim_start_matches(|c: char| !"=<>!~ @".contains(c))
}
