//! Many machines at once: which have the same result, and which builds serve them together.
//!
//! Machines that no build can tell apart form a class, and one of each class is planned for. So the
//! resolver's work grows with the kinds of machine, and not with their number.

mod class;
mod cover;
mod environments;
mod holders;
mod names;
mod planning;
mod rules;

use std::collections::HashMap;
use std::hash::Hash;
use std::iter::repeat;

pub(crate) use names::{names, plain_names};
pub(crate) use planning::plan;
pub(crate) use rules::RULES;

use crate::base::error::Result;
use crate::base::id::FindingId;
use crate::machine::Machine;
use crate::matrix::Matrix;
use crate::report::{Evidence, Finding, Plan, Report, Severity};
use class::MachineClass;

/// Gives one report for some machines. Its plan's steps are for the first one's environment.
pub(crate) type Solve<'a> = &'a dyn Fn(&[&Machine]) -> Result<Report>;

#[derive(Default)]
pub(crate) struct Survey<'a> {
    /// The findings of every machine, each once, and the one plan for all.
    pub report: Report,
    /// The largest first. Every machine is in one.
    pub groups: Vec<Group<'a>>,
    /// The machines without which the rest could have a newer release.
    pub holders: Vec<&'a Machine>,
}

pub(crate) struct Group<'a> {
    pub members: Vec<&'a Machine>,
    /// One of each class: a plan for these serves all the members.
    pub samples: Vec<&'a Machine>,
    pub report: Report,
}

/// Groups the machines by what `judge` says of each. `symptoms` must be cheap, and tell apart any
/// two machines of one kind that `judge` would. Of several machines, only its plan is used.
pub(crate) fn check<'a>(
    machines: &'a [Machine],
    matrix: &Matrix,
    venvs_here: &[String],
    symptoms: &dyn Fn(&Machine) -> Vec<Finding>,
    judge: Solve,
) -> Result<Survey<'a>> {
    let classes = class::classes(machines, matrix, symptoms);
    let mut groups = by_result(each_alone(&classes, judge)?);
    // The steps are for the first machine's environment, so one that needs them comes first.
    let (needy, others): (Vec<&Group>, _) = groups.iter().partition(|it| it.report.plan.is_some());
    let samples = needy.iter().chain(&others).flat_map(|it| &it.samples);
    let samples: Vec<&Machine> = samples.copied().filter(|it| !it.gpus.is_absent()).collect();
    let mut plan = match needy.is_empty() || samples.is_empty() {
        true => None,
        false => judge(&samples)?.plan,
    };
    let served = needy.iter().flat_map(|it| it.members.iter().copied());
    note_other_pythons(plan.as_mut(), &samples, served);
    if plan.is_none() {
        environments::keep_apart(&mut groups, venvs_here);
    }
    let findings = merged(groups.iter().flat_map(Group::faults));
    Ok(Survey {
        report: Report { findings, plan },
        groups,
        holders: Vec::new(),
    })
}

/// Each class with its own report.
fn each_alone<'c, 'm>(
    all: &'c [MachineClass<'m>],
    solve: Solve,
) -> Result<Vec<(&'c MachineClass<'m>, Report)>> {
    let alone = |class: &'c MachineClass<'m>| Ok((class, solve(&[class.sample])?));
    all.iter().map(alone).collect()
}

/// The items that share a key, in the order in which the keys first come.
pub(crate) fn grouped<K: Eq + Hash, V>(items: impl Iterator<Item = (K, V)>) -> Vec<(K, Vec<V>)> {
    let mut groups: HashMap<K, (usize, Vec<V>)> = HashMap::new();
    for (place, (key, item)) in items.enumerate() {
        let (_, members) = groups.entry(key).or_insert((place, Vec::new()));
        members.push(item);
    }
    let mut groups = Vec::from_iter(groups);
    groups.sort_by_key(|(_, (first, _))| *first);
    let without_place = |(key, (_, members))| (key, members);
    groups.into_iter().map(without_place).collect()
}

/// A plan's commands name the Python of the first of the `samples` that it was made for.
fn note_other_pythons<'a>(
    plan: Option<&mut Plan>,
    samples: &[&'a Machine],
    mut served: impl Iterator<Item = &'a Machine>,
) {
    let python = |machine: &'a Machine| machine.python.known().map(|env| &env.executable);
    if let (Some(plan), Some(&first)) = (plan, samples.first())
        && plan.new_environment.is_none()
        && served.any(|machine| python(machine) != python(first))
    {
        plan.notes.push(format!(
            "The commands are for the Python of {}. Other machines have theirs elsewhere.",
            names(&[first])
        ));
    }
}

/// What makes two findings the same, whatever their evidence.
fn gist(finding: &Finding) -> (FindingId, Severity, String) {
    (finding.id, finding.severity, finding.summary.clone())
}

/// Joins the classes that have the same findings and the same commands.
fn by_result<'a>(judged: Vec<(&MachineClass<'a>, Report)>) -> Vec<Group<'a>> {
    let keyed = judged.iter().map(|(class, report)| {
        let gists: Vec<_> = report.findings.iter().map(gist).collect();
        ((gists, report.plan().map(Plan::commands)), (*class, report))
    });
    let group = |(_, alike): (_, Vec<_>)| {
        let (classes, reports): (Vec<&MachineClass>, Vec<&Report>) = alike.into_iter().unzip();
        Group::of(&classes, reports[0].clone())
    };
    let mut groups: Vec<Group> = grouped(keyed).into_iter().map(group).collect();
    put_in_order(&mut groups);
    groups
}

fn put_in_order(groups: &mut [Group]) {
    groups
        .iter_mut()
        .for_each(|group| as_given(&mut group.members));
    groups.sort_by_key(|group| std::cmp::Reverse(group.members.len()));
}

/// The machines lie in one slice, so their addresses are in the order in which they were given.
fn as_given(machines: &mut [&Machine]) {
    machines.sort_by_key(|machine| std::ptr::from_ref(*machine));
}

/// Each finding once, gravest first, with the machines that have it as its first evidence.
fn merged<'a>(all: impl Iterator<Item = (&'a Finding, &'a [&'a Machine])>) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (_, alike) in grouped(all.map(|one| (gist(one.0), one))) {
        let (same, machines): (Vec<&Finding>, Vec<_>) = alike.into_iter().unzip();
        let (mut finding, mut machines) = (same[0].clone(), machines.concat());
        as_given(&mut machines);
        let place = Evidence::new(None, format!("On {}.", names(&machines)));
        finding.evidence.insert(0, place);
        findings.push(finding);
    }
    findings.sort_by_key(|finding| finding.severity);
    findings
}

impl<'a> Survey<'a> {
    /// The groups that have a plan.
    pub(crate) fn planned(&self) -> impl Iterator<Item = &Group<'a>> {
        self.groups.iter().filter(|it| it.report.plan.is_some())
    }
}

impl<'a> Group<'a> {
    fn faults(&self) -> impl Iterator<Item = (&Finding, &[&'a Machine])> {
        self.report.findings.iter().zip(repeat(&self.members[..]))
    }

    fn of(classes: &[&MachineClass<'a>], report: Report) -> Self {
        Self {
            members: classes.iter().flat_map(|it| it.members.clone()).collect(),
            samples: classes.iter().map(|class| class.sample).collect(),
            report,
        }
    }
}
