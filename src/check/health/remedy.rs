//! Commands that repair one package, and leave torch as it is.

use crate::base::version::CudaVersion;
use crate::check::prelude::*;
use crate::check::repair;
use crate::compat::installed::published;
use crate::machine::health::{Damaged, Owner, Provenance};
use crate::matrix::Mirror;
use crate::plan::{CondaInstall, Install, OtherRelease, WheelSource};

/// Keeps the installer from replacing torch to suit what it installs.
pub(super) fn install(env: &PythonEnv, mut install: Install) -> Step {
    let torch = env.package("torch").filter(|it| it.installer.is_some());
    install.keeps_torch = torch.map(|torch| torch.version.clone());
    repair::install(env, install)
}

/// Installs with conda where the package that is concerned is conda's.
pub(super) fn satisfy(env: &PythonEnv, concerned: &Owner, requirements: &[&str]) -> Step {
    match concerned.source {
        Provenance::Conda => repair::conda(env, CondaInstall::of(requirements)),
        _ => install(env, Install::of(requirements)),
    }
}

/// Writes the same release again. None where its origin is not known.
pub(super) fn reinstall(context: &Context<'_>, env: &PythonEnv, damaged: &Damaged) -> Option<Step> {
    let owner @ Owner { name, version, .. } = &damaged.package;
    let known = env.package(name);
    match owner.source {
        Provenance::Conda => {
            return match known.filter(|known| known.conda.is_some()) {
                Some(known) => Some(repair::reinstall(env, known)),
                None => Some(repair::conda(
                    env,
                    CondaInstall::again(name, owner.conda.as_ref()?),
                )),
            };
        }
        Provenance::Elsewhere => return None,
        Provenance::Index | Provenance::Compiled | Provenance::IndexOrCompiled => {}
    }
    // Without a record, the version is that of version.py, which has the variant on PyPI too.
    let record = || {
        let (torch, cuda) = (env.package("torch")?, known?.cuda.get()?);
        let build = published(torch, context.machine.host.platform(), context.matrix);
        build.filter(|_| torch.cuda.get() == Some(cuda))
    };
    let is_pypis = damaged.lacks_record && record().is_some_and(|it| !it.pypi_pythons.is_empty());
    let (version, variant) = match version.local() {
        _ if is_pypis => (version.clone().without_local(), None),
        [] => (version.clone(), None),
        [variant] if !version.any_prerelease() => (version.clone(), Some(variant.to_string())),
        _ => return None,
    };
    let mut again = Install::again(name, format!("{name}=={version}"));
    again.lacks_file_list = damaged.lacks_record;
    if let Some(variant) = variant {
        (variant == "cpu" || CudaVersion::from_variant(&variant).is_some()).then_some(())?;
        again.sources = vec![WheelSource::Index(Mirror::default().url(&variant))];
    }
    if owner.source == Provenance::Compiled {
        again.arguments = vec!["--no-build-isolation".to_owned()];
    }
    Some(repair::install(env, again))
}

/// For a package that does not go with what else is installed.
pub(super) fn replace(
    context: &Context<'_>,
    env: &PythonEnv,
    package: &Owner,
    finding: Finding,
) -> Finding {
    let by_trial = |finding| by_trial(env, package, finding);
    match env.package(&package.name) {
        Some(known) => repair::by_plan_for(context, known, finding, by_trial),
        None => by_trial(finding),
    }
}

/// Where no table says which release fits.
fn by_trial(env: &PythonEnv, package: &Owner, finding: Finding) -> Finding {
    let Owner { name, version, .. } = package;
    let other_release = Some(OtherRelease {
        name: name.clone(),
        excluded: [version.clone().without_local()].into(),
    });
    let another_wheel = Install {
        other_release: other_release.clone(),
        only_wheels: vec![name.clone()],
        ..Install::default()
    };
    let take_another = |finding: Finding| {
        finding.with_commands(
            "Take another release. `envcheck install` tries one after another, until one fits:",
            [install(env, another_wheel)],
        )
    };
    let compile = |finding: Finding, text: &str| {
        let same = format!("{name}=={version}");
        finding.with_commands(text, [repair::compile_again(env, name, same)])
    };
    let finding = match package.source {
        Provenance::Conda => finding.with_commands(
            "Let conda pick another release:",
            [repair::conda(env, CondaInstall { other_release, ..CondaInstall::default() })],
        ),
        _ if version.is_local() || package.source == Provenance::Elsewhere => finding.with_advice(format!(
            "{name} did not come from PyPI. Get a build for this environment from where you had it, or compile it again."
        )),
        Provenance::Compiled => take_another(compile(finding, "Compile it again, in this environment:")),
        Provenance::IndexOrCompiled => compile(take_another(finding), "If pip compiled it here, compile it again:"),
        _ => take_another(finding),
    };
    let removal = (package.source != Provenance::Conda).then(|| repair::uninstall(env, name));
    finding.with_repair("If you do not need it, remove it.", removal)
}
