//! The commands that fix one package and leave the rest alone.

use crate::base::spec::Spec;
use crate::check::prelude::*;
use crate::compat::installed::published;
use crate::machine::python::OnSysPath;
use crate::machine::snapshot::is_redacted;
use crate::machine::{Installer, Origin};
use crate::matrix::Mirror;
use crate::plan::{Action, CondaInstall, Install, Site, WheelSource};

/// Leaves the fix to the plan where that would keep the installed torch, and otherwise, as for a
/// nightly or without a GPU, gives `steps`.
pub(super) fn by_plan_or(
    context: &Context<'_>,
    finding: Finding,
    advice: &str,
    steps: impl IntoIterator<Item = Step>,
) -> Finding {
    if can_plan(context) {
        finding.with_advice(advice).fixed_by_plan()
    } else {
        finding.with_repair(advice, steps)
    }
}

/// Whether a plan would keep the installed torch, or replace a CPU build.
fn can_plan(context: &Context<'_>) -> bool {
    let (machine, matrix) = (context.machine, context.matrix);
    let has_gpu = machine.origin == Origin::Described || !context.gpus.is_empty();
    has_gpu
        && machine
            .package("torch")
            .is_some_and(|torch| match torch.cuda.get() {
                Some(_) => published(torch, machine.host.platform(), matrix).is_some(),
                None => torch.cuda.is_absent(),
            })
}

/// Leaves the choice of another build of `package` to the plan, where the matrix has builds of it.
pub(super) fn by_plan_for(
    context: &Context<'_>,
    package: &Package,
    finding: Finding,
    otherwise: impl FnOnce(Finding) -> Finding,
) -> Finding {
    let (machine, matrix) = (context.machine, context.matrix);
    let is_wheel = |package| !is_from_conda(package);
    let are_wheels = is_wheel(package) && machine.package("torch").is_some_and(is_wheel);
    let family = matrix.family(&package.name).filter(|family| {
        let mut builds = matrix.builds(&family.name).iter();
        builds.any(|build| build.platform == machine.host.platform())
    });
    match family.filter(|_| are_wheels && can_plan(context)) { Some(family) if family.is_only_source() => finding.fixed_by_plan_for(family).with_advice(format!(
            "The plan takes a wheel, and moves torch if it must. To keep torch, compile it: `envcheck install --build {}`.", family.name
        )),
        Some(family) => finding.fixed_by_plan_for(family),
        None => otherwise(finding),
    }
}

/// Brings `package` within `bound`, with the tool that installed it.
pub(super) fn move_within(
    context: &Context<'_>,
    env: &PythonEnv,
    finding: Finding,
    package: &Package,
    bound: &Spec,
) -> Finding {
    let step = match is_from_conda(package) {
        true => conda(env, CondaInstall::of([bound])),
        false => install(env, Install::of([bound])),
    };
    let advice = format!("Install {bound}. torch can stay.");
    by_plan_or(context, finding, &advice, [step])
}

pub(super) fn install(env: &PythonEnv, install: Install) -> Step {
    site(env).step(Action::Install(install))
}

pub(super) fn conda(env: &PythonEnv, install: CondaInstall) -> Step {
    site(env).step(Action::Conda(install))
}

/// Against the torch that is installed, and not from the wheel that pip cached last time.
pub(super) fn compile_again(env: &PythonEnv, name: &str, requirement: String) -> Step {
    let options = [
        "--no-build-isolation",
        "--no-cache-dir",
        "--no-binary",
        name,
    ];
    let mut again = Install::again(name, requirement);
    again.arguments = options.map(String::from).into();
    install(env, again)
}

pub(super) fn uninstall(env: &PythonEnv, name: &str) -> Step {
    site(env).step(Action::Uninstall(vec![name.to_owned()]))
}

/// Writes a package's files again, at the version that is recorded.
pub(super) fn reinstall(env: &PythonEnv, package: &Package) -> Step {
    let Package { name, version, .. } = package;
    let Some(origin) = &package.conda else {
        return install(env, Install::again(name, format!("{name}=={version}")));
    };
    let spec = format!("{}={version}={}", conda_name(name), origin.build);
    let mut again = CondaInstall::again(name, &spec);
    let channel = (origin.channel != "unknown").then(|| origin.channel.clone());
    again.channels.extend(channel);
    conda(env, again)
}

pub(super) fn conda_name(name: &str) -> &str {
    if name == "torch" { "pytorch" } else { name }
}

/// For a package that comes from outside the environment, how to stop importing it.
pub(super) fn unshadow(env: &PythonEnv, package: &Package, finding: Finding) -> Finding {
    let finding = finding.with_reinstall_helps(false);
    let folder = package.folder.as_deref().unwrap_or("its folder");
    if package.place == OnSysPath::PythonPath {
        return finding.with_advice(format!(
            "Take {folder} out of PYTHONPATH, here and in the file that sets it."
        ));
    }
    // uv does not see the user's site.
    let python = env.executable.as_deref().filter(|path| !is_redacted(path));
    let python = python.unwrap_or("python");
    let uninstall = Step::new([python, "-m", "pip", "uninstall", &package.name]);
    finding
        .with_commands(
            "Make Python ignore the user's site folder:",
            [Step::new::<&str>([]).with_env("PYTHONNOUSERSITE", "1")],
        )
        .with_commands(
            "Or remove that copy, if no other Python of this version needs it:",
            [uninstall],
        )
}

pub(super) fn uses_uv(env: &PythonEnv) -> bool {
    let of_torch = env.package("torch").and_then(|torch| torch.installer);
    of_torch.or(env.made_by) == Some(Installer::Uv)
}

fn site(env: &PythonEnv) -> Site {
    Site::of(env, uses_uv(env))
}

/// Points the findings' commands at the user's mirror of PyTorch's index.
pub(crate) fn use_mirror(findings: &mut [Finding], mirror: &Mirror) {
    let official = format!("{}/", Mirror::default().base());
    let advice = findings.iter_mut().flat_map(|finding| &mut finding.advice);
    for step in advice.flat_map(|advice| &mut advice.steps) {
        *step = step.changed_install(|install| {
            for source in &mut install.sources {
                if let Some(variant) = source.url().and_then(|url| url.strip_prefix(&official)) {
                    *source = match mirror.is_flat() {
                        true => WheelSource::Links(mirror.url(variant)),
                        false => WheelSource::Index(mirror.url(variant)),
                    };
                }
            }
        });
    }
}
