//! Whether NVIDIA's container hook lets an image start: the conditions in `NVIDIA_REQUIRE_*`.

use std::cmp::Ordering;

use super::stage::Stage;
use crate::base::version::{CudaVersion, LibraryVersion};
use crate::compat::{Target, TargetGpu};
use crate::matrix::Matrix;

/// A term that no machine can be held to, for the branches that the matrix does not know.
const NOT_RECORDED: &str = "branch=unrecorded";

/// None where that cannot be told.
pub(super) fn starts(stage: &Stage, target: &Target, matrix: &Matrix) -> Option<bool> {
    let disabled = stage.environment.get("NVIDIA_DISABLE_REQUIRE");
    if disabled.is_some_and(|value| ["1", "true"].contains(&value.to_lowercase().as_str())) {
        return Some(true);
    }
    let own = stage.environment.iter().filter(|(name, _)| {
        name.starts_with("NVIDIA_REQUIRE_") && !name.starts_with("NVIDIA_REQUIRE_JETPACK")
    });
    let mut conditions: Vec<String> = own.map(|(_, condition)| condition.clone()).collect();
    let is_inherited = !stage.environment.contains_key("NVIDIA_REQUIRE_CUDA");
    let base = &stage.base;
    if let Some(cuda) = base
        .cuda
        .filter(|_| is_inherited && base.checks_driver != Some(false))
    {
        conditions.push(condition_of_image(cuda, matrix));
    }
    let gpus = target.gpus.iter().map(Some);
    let gpus: Vec<_> = gpus.chain(target.gpus.is_empty().then_some(None)).collect();
    let on = |condition: &String, gpu| {
        let alternatives = condition.split_whitespace().map(|alternative| {
            all(alternative
                .split(',')
                .map(|term| holds(term, gpu, target, matrix)))
        });
        let fails = all(alternatives.map(|holds| Some(!holds?)));
        fails.map(|fails| !fails || condition.trim().is_empty())
    };
    let verdict = all(conditions
        .iter()
        .flat_map(|it| gpus.iter().map(move |gpu| on(it, *gpu))));
    verdict.filter(|&starts| starts || !is_inherited || base.checks_driver.is_some())
}

/// As NVIDIA writes it: the driver is new enough, or is of a branch that cuda-compat supports.
fn condition_of_image(cuda: CudaVersion, matrix: &Matrix) -> String {
    const BRANDS: &str = "brand!=geforce,brand!=titan,";
    let mut packages = matrix.compat_packages().iter();
    let Some(package) = packages.find(|package| package.cuda == cuda) else {
        return format!("cuda>={cuda} {BRANDS}{NOT_RECORDED}");
    };
    let brands = if package.any_brand { "" } else { BRANDS };
    let branches = package.branches.iter();
    let branches = branches.map(|it| format!(" {brands}driver>={it},driver<{}", it + 1));
    format!("cuda>={cuda}{}", branches.collect::<String>())
}

/// False if any is, and otherwise unknown if any is.
fn all(each: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let each: Vec<_> = each.collect();
    if each.contains(&Some(false)) {
        return Some(false);
    }
    (!each.contains(&None)).then_some(true)
}

fn holds(term: &str, gpu: Option<&TargetGpu>, target: &Target, matrix: &Matrix) -> Option<bool> {
    let (key, rest) = term.split_at(term.find(['<', '>', '=', '!'])?);
    let (operator, value) = rest.split_at(rest.find(char::is_alphanumeric)?);
    let limit = value.parse::<LibraryVersion>().ok();
    let compare = |own: String| Some(own.parse::<LibraryVersion>().ok()?.cmp(limit.as_ref()?));
    let driver = Some(&target.driver).filter(|driver| !driver.assumed);
    let ordering = match key.to_lowercase().as_str() {
        "cuda" => compare(driver?.cuda.to_string())?,
        "driver" => match &driver?.version {
            Some(version) => compare(version.to_string())?,
            None => compare(driver?.branch(matrix)?.to_string())?,
        },
        "arch" => compare(gpu?.capability.to_string())?,
        "brand" if is_brand(gpu?, &value.to_lowercase())? => Ordering::Equal,
        "brand" => Ordering::Less,
        _ => return None,
    };
    Some(match operator {
        "=" => ordering.is_eq(),
        "!=" => ordering.is_ne(),
        "<" => ordering.is_lt(),
        "<=" => ordering.is_le(),
        ">" => ordering.is_gt(),
        ">=" => ordering.is_ge(),
        _ => return None,
    })
}

/// A name tells GeForce and TITAN from the rest, and no more.
fn is_brand(gpu: &TargetGpu, brand: &str) -> Option<bool> {
    const CONSUMER: [&str; 2] = ["geforce", "titan"];
    let name = gpu.name.as_ref()?.to_lowercase();
    let own = CONSUMER.into_iter().find(|it| name.contains(it));
    let asked = CONSUMER.into_iter().find(|it| brand.starts_with(it));
    own.or(asked).map(|_| own == asked)
}
