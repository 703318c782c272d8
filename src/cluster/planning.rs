//! One build for all the machines, or the fewest groups that each have one.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::class::{self, MachineClass};
use super::{
    Group, Solve, Survey, by_result, cover, each_alone, environments, holders, merged, names,
    note_other_pythons, put_in_order,
};
use crate::base::error::Result;
use crate::base::id;
use crate::check::driver_findings;
use crate::machine::Machine;
use crate::matrix::Matrix;
use crate::report::Finding;
use crate::resolve::{self, Request};

/// `solve` plans for some of the machines; `request` says which builds of torch it may choose from.
/// A machine without an NVIDIA GPU, such as a login node, stands in no other's way.
pub(crate) fn plan<'a>(
    machines: &'a [Machine],
    matrix: &Matrix,
    request: &Request,
    solve: Solve,
) -> Result<Survey<'a>> {
    let symptoms = |machine: &Machine| match request.wants_gpu() {
        true => driver_findings(machine, matrix),
        false => Vec::new(),
    };
    let classes = class::classes(machines, matrix, &symptoms);
    let alone = each_alone(&classes, solve)?.into_iter();
    let (served, mut refused): (Vec<_>, _) = alone.partition(|(_, report)| report.plan.is_some());
    let mut serves_all = true;
    for (class, report) in &mut refused {
        if class.sample.gpus.is_absent() && !served.is_empty() {
            report.findings = vec![left_out()];
        } else {
            serves_all = false;
        }
    }

    let served_classes: Vec<&MachineClass> = served.iter().map(|(class, _)| *class).collect();
    let mut groups = fewest_groups(&served_classes, matrix, request, solve)?;
    put_in_order(&mut groups);
    groups.iter_mut().for_each(tidy);
    environments::keep_apart(&mut groups, &request.venvs_here);
    let mut survey = Survey::default();
    let mut summary = None;
    match groups.as_slice() {
        [] => {}
        [only] => {
            if let Some(common) = only.report.plan()
                && let Some((finding, holders)) = holders::find(&served, common, solve, matrix)?
            {
                (summary, survey.holders) = (Some(finding), holders);
            }
            survey.report.plan = only.report.plan.clone().filter(|_| serves_all);
        }
        several => summary = Some(split(several)),
    }
    groups.extend(by_result(refused));
    let of_drivers = served_classes
        .iter()
        .flat_map(|class| class.symptoms.iter().map(|it| (it, &class.members[..])));
    survey.report.findings = merged(of_drivers.chain(groups.iter().flat_map(Group::faults)));
    survey.report.findings.extend(summary);
    survey
        .report
        .findings
        .sort_by_key(|finding| finding.severity);
    put_in_order(&mut groups);
    survey.groups = groups;
    Ok(survey)
}

fn left_out() -> Finding {
    id::NO_NVIDIA_GPU.warning("No NVIDIA GPU was found, so the machine is left out of the plan. A GPU build imports there too, and runs on the CPU.",
    )
}

fn split(groups: &[Group]) -> Finding {
    let summary = format!(
        "No one build runs on all the machines. They need {} environments.",
        groups.len()
    );
    let evidence = groups.iter().filter_map(|group| {
        let lead = group.report.plan()?.packages.first()?;
        let variant = lead.variant.as_ref().map(|variant| format!("+{variant}"));
        let build = format!(
            "{} {}{}",
            lead.name,
            lead.version,
            variant.unwrap_or_default()
        );
        Some(format!("{build} for {}.", names(&group.members)))
    });
    id::NO_BUILD_FOR_ALL_GPUS
        .warning(summary)
        .with_all_evidence(evidence)
}

/// A driver's faults are the machine's own, and not its group's.
fn tidy(group: &mut Group) {
    group.report.findings.retain(|it| it.topic.is_none());
    let members = group.members.iter().copied();
    note_other_pythons(group.report.plan.as_mut(), &group.samples, members);
}

fn fewest_groups<'m>(
    classes: &[&MachineClass<'m>],
    matrix: &Matrix,
    request: &Request,
    solve: Solve,
) -> Result<Vec<Group<'m>>> {
    if classes.is_empty() {
        return Ok(Vec::new());
    }
    if let Some(group) = together(classes, solve)? {
        return Ok(vec![group]);
    }
    let mut groups = Vec::new();
    for part in fewest_parts(classes, matrix, request)? {
        match together(&part, solve)? {
            Some(group) => groups.push(group),
            None => groups.extend(first_fit(&part, solve)?),
        }
    }
    Ok(groups)
}

fn together<'m>(classes: &[&MachineClass<'m>], solve: Solve) -> Result<Option<Group<'m>>> {
    let samples: Vec<&Machine> = classes.iter().map(|class| class.sample).collect();
    let report = solve(&samples)?;
    Ok(report.plan.is_some().then(|| Group::of(classes, report)))
}

/// The fewest parts that each have a build of torch. A class that fits several goes with the newest.
fn fewest_parts<'c, 'm>(
    classes: &[&'c MachineClass<'m>],
    matrix: &Matrix,
    request: &Request,
) -> Result<Vec<Vec<&'c MachineClass<'m>>>> {
    let mut runs_on: BTreeMap<_, Vec<bool>> = BTreeMap::new();
    for (place, class) in classes.iter().enumerate() {
        let mut builds = resolve::runnable(&[class.sample], matrix, request)?;
        // A group is not worth a caveat that the machine need not have.
        let has_sound = builds.iter().any(|(_, fit)| fit.is_sound());
        builds.retain(|(_, fit)| fit.is_sound() || !has_sound);
        for (build, _) in builds {
            let newest_first = Reverse((build.version, build.cuda));
            let set = runs_on.entry((newest_first, build.platform, build.channel as u8));
            set.or_insert_with(|| vec![false; classes.len()])[place] = true;
        }
    }
    let sets: Vec<Vec<bool>> = runs_on.into_values().collect();
    let Some(chosen) = cover::fewest(&sets, classes.len()) else {
        return Ok(vec![classes.to_vec()]);
    };
    let mut left: Vec<(usize, &MachineClass)> = classes.iter().copied().enumerate().collect();
    let parts = chosen.into_iter().map(|set| {
        let taken = left.extract_if(.., |(place, _)| sets[set][*place]);
        taken.map(|(_, class)| class).collect::<Vec<_>>()
    });
    Ok(parts.filter(|part| !part.is_empty()).collect())
}

/// Where another framework divides the machines, each class joins the first group that takes it.
fn first_fit<'m>(classes: &[&MachineClass<'m>], solve: Solve) -> Result<Vec<Group<'m>>> {
    let mut parts: Vec<(Vec<&MachineClass>, Group)> = Vec::new();
    'classes: for &class in classes {
        for (members, group) in &mut parts {
            let wider = [members.as_slice(), &[class]].concat();
            if let Some(joined) = together(&wider, solve)? {
                (*members, *group) = (wider, joined);
                continue 'classes;
            }
        }
        parts.extend(together(&[class], solve)?.map(|group| (vec![class], group)));
    }
    Ok(parts.into_iter().map(|(_, group)| group).collect())
}
