use super::wheels::{self, Wheel};
use super::{failing, not_found, remedy};
use crate::check::prelude::*;
use crate::check::repair;
use crate::check::search_path;
use crate::machine::LibraryName;
use crate::machine::health::Harm;
use crate::machine::loading::{UNVERSIONED_DRIVER, component};

pub(super) const RULE: Rule = Rule {
    id: id::CUDA_LIBRARY_MISSING,
    title: "A CUDA library that torch needs is not where the loader looks",
    explanation: "torch for Linux takes cuDNN, cuBLAS and the rest from NVIDIA's wheels, or from conda packages. \
        One is absent after an install with `--no-deps`, or after the removal of a wheel for another CUDA \
        that shared its folder. Install that package again; torch can stay. A copy that the loader finds \
        elsewhere counts. Some releases of cuDNN 8 also ask for the driver's libcuda.so without its number, \
        which WSL2 and containers keep off the loader's path.",
    sources: &[
        "https://man7.org/linux/man-pages/man8/ld.so.8.html",
        "https://github.com/pytorch/pytorch/issues/85773",
    ],
    check,
    ..Rule::USUAL
};

fn check(context: &Context<'_>) -> Vec<Finding> {
    let Some(env) = context.machine.python.known() else {
        return Vec::new();
    };
    // The replay cannot tell a library that is cut short from one that is not there.
    let mut damaged = env.health.iter().flat_map(|health| &health.damaged);
    if damaged.any(|one| {
        one.cut > 0 && one.harm == Harm::Stops && one.package.name.starts_with("nvidia-")
    }) {
        return Vec::new();
    }
    let wheels = wheels::wanted(context);
    if env.loading.known().is_none() {
        return Vec::from_iter(by_records(context, env, &wheels));
    }
    let findings = [
        by_loader(context, env, &wheels),
        unversioned_driver(context, env),
    ];
    findings.into_iter().flatten().collect()
}

fn by_loader(context: &Context<'_>, env: &PythonEnv, wheels: &[Wheel<'_>]) -> Option<Finding> {
    let all = not_found(env).iter();
    let missing: Vec<_> = all.filter(|one| component(&one.file).is_some()).collect();
    let first = missing.first()?;
    let torch = env.package("torch")?;
    let files = list(missing.iter().map(|one| &one.file), "and");
    let name = describe(torch);
    let cause = format!("{name} needs {files}, which the loader will not find.");
    let finding = failing(&RULE, &cause, first.stage);
    let lacking = wheels.iter().filter(|wheel| {
        wheel.installed.is_none() || missing.iter().any(|one| wheel.brings(&one.file))
    });
    let lacking: Vec<&Wheel> = lacking.collect();
    Some(if !lacking.is_empty() {
        remedy::restore(context, env, finding, &lacking)
    } else if is_from_conda(torch) || env.package("cuda-toolkit").is_none() && !wheels.is_empty() {
        let advice = "Install torch's dependencies again. torch can stay.";
        repair::by_plan_or(context, finding, advice, [])
    } else {
        finding.with_advice(
            "Install that version of the library, or add the folder that holds it to the loader's path.",
        )
    })
}

/// Where the libraries' headers were not read, torch's requirements stand in for them.
fn by_records(context: &Context<'_>, env: &PythonEnv, wheels: &[Wheel<'_>]) -> Option<Finding> {
    let absent: Vec<&Wheel> = wheels
        .iter()
        .filter(|wheel| wheel.installed.is_none())
        .collect();
    let torch = env
        .package("torch")
        .filter(|_| env.packages_complete && !absent.is_empty())?;
    let finding = RULE.error(format!(
        "{} requires {}, which {} not installed.",
        describe(torch),
        list(absent.iter().map(|wheel| wheel.requirement()), "and"),
        if absent.len() == 1 { "is" } else { "are" }
    ));
    Some(remedy::restore(context, env, finding, &absent))
}

/// Without any driver, the driver's own finding says all there is to say.
fn unversioned_driver(context: &Context<'_>, env: &PythonEnv) -> Option<Finding> {
    let mut all = not_found(env).iter();
    let missing = all.find(|one| one.file == UNVERSIONED_DRIVER)?;
    let driver = context.in_use(LibraryName::Cuda)?;
    let cause = format!(
        "{} needs the driver's library under the name {UNVERSIONED_DRIVER}, which the loader will not find.",
        missing.needed_by
    );
    let mut finding = failing(&RULE, &cause, missing.stage);
    finding.severity = Severity::Error;
    let folder = driver.folder();
    let finding = if context.machine.host.wsl {
        let step = search_path::with_first(&context.machine.host, "LD_LIBRARY_PATH", folder);
        finding.with_commands(format!("Put {folder} in LD_LIBRARY_PATH."), step)
    } else {
        let link = format!("{folder}/{UNVERSIONED_DRIVER}");
        let steps = [
            Step::new(["sudo", "ln", "-s", &driver.path, &link]),
            Step::new(["sudo", "ldconfig"]),
        ];
        finding.with_commands("Give it that name too:", steps)
    };
    Some(finding.with_reinstall_helps(false))
}

#[cfg(test)]
mod tests {
    use crate::binary::sample::Elf;
    use crate::check::installed::trial::Trial;
    use crate::check::libraries::sample::{self, CUDNN};
    use crate::machine::{Library, LibraryName};
    use crate::matrix::Matrix;
    use crate::report::Severity;
    use crate::system::probe::python::standin::put;

    const ID: &str = super::RULE.id.as_str();

    #[test]
    fn a_wheel_whose_files_are_gone_is_forced_back() {
        let trial = sample::linux();
        trial.is_silent();
        std::fs::remove_dir_all(trial.env.site.join("nvidia/cudnn")).unwrap();
        assert!(
            trial
                .finds(ID, Severity::Error)
                .summary
                .contains("libcudnn.so.9")
        );
        let forced =
            "PYTHON -m pip install --force-reinstall --no-deps nvidia-cudnn-cu12==9.1.0.70";
        assert_eq!(trial.commands(), [forced]);
    }

    #[test]
    fn the_systems_copy_serves_for_an_absent_wheel() {
        let trial = sample::linux();
        std::fs::remove_dir_all(trial.env.site.join("nvidia/cudnn")).unwrap();
        std::fs::remove_dir_all(trial.env.site.join("nvidia_cudnn_cu12-9.1.0.70.dist-info"))
            .unwrap();
        assert_eq!(trial.commands(), ["PYTHON -m pip install torch==2.5.1"]);
        sample::cudnn(&trial.system.path("/usr/lib"), "9.3.0", false);
        trial.is_silent();
    }

    #[test]
    fn without_libraries_the_requirements_decide() {
        let trial = Trial::venv();
        trial.env.torch(
            "2.16.0+cu132",
            &["cuda-toolkit[cudart]==13.2.2; platform_system == \"Linux\""],
        );
        let pins = [
            "nvidia-cuda-runtime==13.2.86.*; extra == 'cudart'",
            "nvidia-npp==13.0.*; extra == 'npp'",
        ];
        trial.env.wheel("cuda-toolkit", "13.2.2", &pins);
        let finding = trial.finds(ID, Severity::Error);
        assert!(
            finding
                .summary
                .contains("nvidia-cuda-runtime==13.2.86.*, which is")
        );
        trial.env.wheel("nvidia-cuda-runtime", "13.2.86", &[]);
        trial.is_silent();
    }

    #[test]
    fn windows_needs_none_of_the_wheels_that_its_metadata_lists() {
        let trial = Trial::windows();
        trial.env.torch("2.5.1+cu124", &[CUDNN]);
        trial.is_silent();
    }

    #[test]
    fn the_unversioned_driver_matters_only_beside_a_driver() {
        let trial = sample::linux();
        let part = Elf {
            needed: "libcuda.so",
            ..Elf::default()
        };
        put(
            &trial.env.site,
            "nvidia/cudnn/lib/libcudnn_cnn.so.9",
            part.bytes(),
        );
        trial.is_silent();

        let mut machine = trial.machine();
        machine.host.wsl = true;
        let driver = Library::new(LibraryName::Cuda, "/usr/lib/wsl/lib/libcuda.so.1");
        machine.libraries.push(Library {
            in_use: true,
            ..driver
        });
        let findings = crate::check::findings(&machine, &Matrix::embedded());
        assert_eq!(
            findings[0].advice[0].steps[0].env["LD_LIBRARY_PATH"],
            "/usr/lib/wsl/lib"
        );
    }
}
