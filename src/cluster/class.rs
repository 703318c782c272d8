//! Machines that have the same faults and can run the same builds.

use std::cmp::Reverse;
use std::mem::discriminant;

use super::{gist, grouped};
use crate::base::version::{CudaVersion, PythonVersion};
use crate::compat::{Target, driver_fit};
use crate::machine::Machine;
use crate::matrix::Matrix;
use crate::report::Finding;

pub(super) struct MachineClass<'a> {
    pub members: Vec<&'a Machine>,
    /// The member with the oldest driver.
    pub sample: &'a Machine,
    pub symptoms: Vec<Finding>,
}

/// The largest first.
pub(super) fn classes<'a>(
    machines: &'a [Machine],
    matrix: &Matrix,
    symptoms: &dyn Fn(&Machine) -> Vec<Finding>,
) -> Vec<MachineClass<'a>> {
    let keyed = machines.iter().map(|it| {
        let gists: Vec<_> = symptoms(it).iter().map(gist).collect();
        ((hardware(it, matrix), environment(it), gists), it)
    });
    let class = |(_, members): (_, Vec<&'a Machine>)| {
        Some(MachineClass {
            sample: members.iter().min_by_key(|it| it.driver.version())?,
            symptoms: symptoms(members.first()?),
            members,
        })
    };
    let mut classes: Vec<MachineClass> = grouped(keyed).into_iter().filter_map(class).collect();
    classes.sort_by_key(|class| Reverse(class.members.len()));
    classes
}

/// Beyond its CUDA, a driver's number decides only whether it runs that major's later versions.
fn hardware(machine: &Machine, matrix: &Matrix) -> impl Eq + std::hash::Hash + use<> {
    let mut target = Target::of(machine, matrix);
    let later = CudaVersion::new(target.driver.cuda.major, u32::MAX);
    let runs_later = driver_fit(later, &target.driver, matrix).is_some();
    target.driver.version = None;
    target.python = target.python.map(PythonVersion::series);
    let has_no_glibc = machine.host.glibc.is_absent();
    (
        target,
        runs_later,
        discriminant(&machine.gpus),
        has_no_glibc,
    )
}

/// What a plan's choice and its commands depend on, paths aside.
fn environment(machine: &Machine) -> impl Eq + std::hash::Hash {
    let env = machine.python.known().map(|env| {
        let packages = env.packages.iter();
        let packages = packages.map(|it| (&it.name, &it.version, it.cuda.get(), it.installer));
        let traits = [env.externally_managed, env.is_32_bit];
        let tools = (discriminant(&env.kind), env.made_by, env.has_pip);
        (tools, traits, packages.collect::<Vec<_>>())
    });
    (discriminant(&machine.python), env)
}
