use super::cuda_conflict::lacking_symbol;
use super::remedy;
use super::wheels::{self, Wheel};
use crate::base::version::LibraryVersion;
use crate::check::prelude::*;
use crate::machine::loading::{Loaded, component};

pub(super) const RULE: Rule = Rule {
    id: id::CUDNN_VERSION_CONFLICT,
    title: "torch would load another cuDNN than its own, wholly or in part",
    explanation: "cuDNN is a small front library and several parts, which must all be of one version. Whether \
        LD_LIBRARY_PATH (on Windows, PATH) can replace the parts depends on the build, so envcheck replays the \
        loader's search. It is an error when the cuDNN that wins is older than torch's own or lacks a symbol, \
        and a warning when two versions are mixed. A whole cuDNN of a later minor version is no finding, and \
        nor is one that loses. Take the other cuDNN off the path, or install the wheel that torch requires.",
    sources: &[
        "https://docs.nvidia.com/deeplearning/cudnn/backend/latest/developer/forward-compatibility.html",
        "https://github.com/pytorch/pytorch/blob/main/torch/backends/cudnn/__init__.py",
    ],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let (env, torch) = context.env_with_torch()?;
    let mut wheels = wheels::wanted(context);
    wheels.retain(|wheel| wheel.is("cudnn"));
    let Some(loading) = env.loading.known() else {
        return wrong_wheel(context, env, wheels.first()?);
    };
    let is_cudnn = |file: &String| component(file) == Some("cudnn");
    let all = loading.loaded.iter();
    let copies: Vec<&Loaded> = all.filter(|copy| is_cudnn(&copy.file)).collect();
    copies.first()?;
    if let Some(undefined) = loading
        .undefined
        .iter()
        .find(|one| is_cudnn(&one.expected_in))
    {
        return Some(lacking_symbol(&RULE, context, env, &wheels, undefined));
    }
    let Some(stranger) = copies.iter().find(|copy| copy.is_stranger()) else {
        return wrong_wheel(context, env, wheels.first()?);
    };
    let is_mixed = copies.iter().any(|copy| {
        copy.folder() != stranger.folder()
            && (copy.version.is_none() || copy.version != stranger.version)
    });
    let finding = foreign(torch, stranger, is_mixed)?;
    Some(remedy::step_aside(context, finding, stranger))
}

fn foreign(torch: &Package, stranger: &Loaded, is_mixed: bool) -> Option<Finding> {
    let series = |version: &LibraryVersion| (version.0.major, version.0.minor);
    let other = stranger.version.as_ref();
    match other.zip(torch.cudnn.as_ref()) {
        Some((other, own)) if series(other) < series(own) => Some(RULE.error(format!(
            "cuDNN {other} is loaded in place of {own}, which torch was built for. Convolutions on the GPU fail."
        ))),
        Some((other, own)) if other == own => None,
        _ => is_mixed.then(|| {
            let other = other.map_or("another cuDNN".to_owned(), |version| format!("cuDNN {version}"));
            RULE.warning(format!(
                "Parts of {other} are loaded into torch's own cuDNN. NVIDIA does not support such a mixture, \
                 and convolutions can fail."
            ))
        }),
    }
}

fn wrong_wheel(context: &Context<'_>, env: &PythonEnv, wheel: &Wheel<'_>) -> Option<Finding> {
    let fault = wheel.fault()?;
    let finding = match wheel.falls_short() {
        true => RULE.error(format!(
            "{fault} torch refuses a cuDNN that is older, or of another major version."
        )),
        false => RULE.warning(format!("{fault} Convolutions on the GPU can fail.")),
    };
    Some(remedy::restore(context, env, finding, &[wheel]))
}

#[cfg(test)]
mod tests {
    use crate::binary::sample::Elf;
    use crate::check::installed::trial::Trial;
    use crate::check::libraries::sample::{self, CUDNN};
    use crate::report::Severity;
    use crate::system::probe::python::standin::put;

    const ID: &str = super::RULE.id.as_str();

    fn with_system_cudnn(version: &str) -> Trial {
        let mut trial = sample::linux();
        let folder = trial.system.path("/opt/cudnn/lib");
        sample::cudnn(&folder, version, false);
        trial.set("LD_LIBRARY_PATH", folder);
        trial
    }

    #[test]
    fn foreign_parts_are_judged_by_their_version() {
        with_system_cudnn("9.0.0").finds(ID, Severity::Error);
        with_system_cudnn("9.28.1").finds(ID, Severity::Warning);
        with_system_cudnn("9.1.0").is_silent();
    }

    #[test]
    fn a_part_that_a_later_cudnn_left_behind_is_never_opened() {
        let trial = sample::linux();
        let part = Elf {
            soname: "libcudnn_engines_tensor_ir.so.9",
            needed: "libcudnn_graph.so.9 libcublas.so.13",
            runpath: "$ORIGIN",
            ..Elf::default()
        };
        put(
            &trial.env.site.join("nvidia/cudnn/lib"),
            part.soname,
            part.bytes(),
        );
        trial.is_silent();
    }

    #[test]
    fn a_front_with_an_rpath_keeps_its_own_parts() {
        let trial = with_system_cudnn("9.0.0");
        sample::cudnn(&trial.env.site.join("nvidia/cudnn/lib"), "9.1.0", true);
        trial.is_silent();
    }

    #[test]
    fn a_build_from_source_may_reach_one_cudnn_by_two_routes() {
        let mut trial = Trial::venv();
        trial.env.torch_module("2.5.0a0+git1234", Some("12.4"));
        let module = trial.env.prefix.join("modules").join("lib");
        sample::cudnn(&module, "9.3.0", false);
        let torch = Elf {
            needed: "libcudnn.so.9",
            rpath: "$ORIGIN/../../../../../modules/lib",
            ..Elf::default()
        };
        put(&trial.env.site, "torch/lib/libtorch_cuda.so", torch.bytes());
        trial.set("LD_LIBRARY_PATH", module);
        assert!(
            trial
                .machine()
                .python
                .known()
                .unwrap()
                .loading
                .known()
                .unwrap()
                .missing
                .is_empty()
        );
        trial.is_silent();
    }

    #[test]
    fn torch_accepts_a_newer_wheel_of_the_same_major_version() {
        let with = |version| {
            let trial = Trial::venv();
            trial.env.torch("2.5.1+cu124", &[CUDNN]);
            trial.env.wheel("nvidia-cudnn-cu12", version, &[]);
            trial
        };
        with("8.9.2.26").finds(ID, Severity::Error);
        with("9.0.0.312").finds(ID, Severity::Error);
        with("9.3.0.75").is_silent();
    }

    #[test]
    fn the_wheel_for_another_cuda_matters_only_if_it_came_last() {
        let trial = sample::linux();
        trial.env.wheel("nvidia-cudnn-cu11", "9.1.0.70", &[]);
        let front = "nvidia/cudnn/lib/libcudnn.so.9";
        let size = trial.env.site.join(front).metadata().unwrap().len();
        let record = |size| {
            put(
                &trial.env.site,
                "nvidia_cudnn_cu12-9.1.0.70.dist-info/RECORD",
                format!("{front},,{size}\n"),
            )
        };
        record(size);
        trial.is_silent();
        record(size + 1);
        trial.finds(ID, Severity::Warning);
        assert!(
            trial.commands()[0]
                .ends_with("--force-reinstall --no-deps nvidia-cudnn-cu12==9.1.0.70")
        );
    }

    #[test]
    fn on_windows_path_wins_only_over_parts_that_torch_does_not_bring() {
        let mut trial = sample::windows();
        let other = trial.system.path("/CUDNN/bin");
        sample::cudnn_dlls(&other, [9, 0, 0, 1]);
        trial.set("PATH", other);
        trial.is_silent();

        for file in ["cudnn64_9.dll", "cudnn_graph64_9.dll"] {
            std::fs::remove_file(trial.env.site.join("torch/lib").join(file)).unwrap();
        }
        sample::cudnn_dlls(&trial.env.site.join("nvidia/cudnn/bin"), [9, 1, 0, 70]);
        let finding = trial.finds(ID, Severity::Warning);
        assert!(finding.advice[0].text.contains("out of PATH"));
    }
}
