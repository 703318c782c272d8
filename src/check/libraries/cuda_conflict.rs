use super::wheels::{self, Wheel};
use super::{failing, not_found, remedy};
use crate::check::prelude::*;
use crate::machine::loading::{Loading, Undefined, component};

pub(super) const RULE: Rule = Rule {
    id: id::CUDA_LIBRARY_CONFLICT,
    title: "CUDA libraries of two releases would be loaded together",
    explanation: "torch finds its direct dependencies by its own RPATH, but for theirs LD_LIBRARY_PATH comes \
        first, and another package can replace one of NVIDIA's wheels. envcheck replays the loader's search. \
        It is an error when a library then needs a symbol that the winning copy lacks, as cuSPARSE does of an \
        older nvJitLink. It is a warning when cuBLAS meets another release's cuBLASLt, or a wheel is older than \
        torch requires. A foreign copy that loses, or that has every symbol, is no finding. Take its folder out \
        of LD_LIBRARY_PATH, or install the wheel that torch requires.",
    sources: &[
        "https://github.com/pytorch/pytorch/issues/138460",
        "https://github.com/pytorch/pytorch/pull/174320",
    ],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let env = context.machine.python.known()?;
    let mut wheels = wheels::wanted(context);
    wheels.retain(|wheel| !wheel.is("cudnn"));
    let by_loader = env.loading.known().and_then(|loading| {
        let mut lacking = loading.undefined.iter();
        match lacking.find(|one| component(&one.expected_in) != Some("cudnn")) {
            Some(undefined) => Some(lacking_symbol(&RULE, context, env, &wheels, undefined)),
            None => mixed_cublas(context, loading),
        }
    });
    by_loader.or_else(|| wrong_wheels(context, env, &wheels))
}

pub(super) fn lacking_symbol(
    rule: &Rule,
    context: &Context<'_>,
    env: &PythonEnv,
    wheels: &[Wheel<'_>],
    undefined: &Undefined,
) -> Finding {
    let (needed_by, expected_in) = (&undefined.needed_by, &undefined.expected_in);
    let cause = format!(
        "{needed_by} needs a symbol that the {expected_in} beside it lacks: they are of different releases."
    );
    let finding = failing(rule, &cause, undefined.stage);
    let finding = finding.with_evidence(format!("The symbol is {}.", undefined.symbol));
    let pair = [expected_in, needed_by];
    let mut copies = pair
        .iter()
        .filter_map(|file| env.loading.known()?.copy_of(file));
    if let Some(stranger) = copies.find(|copy| copy.is_stranger()) {
        return remedy::step_aside(context, finding, stranger);
    }
    let involved = wheels
        .iter()
        .filter(|wheel| pair.iter().any(|file| wheel.brings(file)));
    let involved: Vec<&Wheel> = involved.collect();
    let (faulty, faults) = with_faults(involved.iter().copied());
    if involved.is_empty() {
        let advice = "Install both libraries from the CUDA release that torch was built with.";
        return finding.with_repair(advice, []);
    }
    let suspects = if faulty.is_empty() { involved } else { faulty };
    remedy::restore(context, env, finding.with_all_evidence(faults), &suspects)
}

/// The wheels with which something is amiss, and what that is.
fn with_faults<'a>(all: impl Iterator<Item = &'a Wheel<'a>>) -> (Vec<&'a Wheel<'a>>, Vec<String>) {
    all.filter_map(|it| Some((it, it.fault()?))).unzip()
}

/// The two share private structures, so equal symbols do not make them fit.
fn mixed_cublas(context: &Context<'_>, loading: &Loading) -> Option<Finding> {
    let copy = |stem: &str| loading.loaded.iter().find(|copy| copy.stem() == stem);
    let pair = [copy("cublas")?, copy("cublaslt")?];
    let stranger = pair
        .iter()
        .find(|copy| copy.displaces.is_some() && copy.is_stranger())?;
    pair.iter().find(|copy| copy.displaces.is_none())?;
    let finding = RULE.warning(
        "cuBLAS and cuBLASLt would come from different releases. Matrix products can fail with CUBLAS_STATUS_INVALID_VALUE.",
    );
    Some(remedy::step_aside(context, finding, stranger))
}

fn wrong_wheels(context: &Context<'_>, env: &PythonEnv, wheels: &[Wheel<'_>]) -> Option<Finding> {
    // One whose library is not found at all has its own finding.
    let is_present = |wheel: &&Wheel| !not_found(env).iter().any(|one| wheel.brings(&one.file));
    let (wrong, faults) = with_faults(wheels.iter().filter(is_present));
    wrong.first()?;
    let finding = RULE.warning("Some of NVIDIA's libraries are not those that torch was built for, and calls into them can fail.");
    let finding = finding.with_all_evidence(faults);
    Some(remedy::restore(context, env, finding, &wrong))
}

#[cfg(test)]
mod tests {
    use crate::binary::sample::Elf;
    use crate::check::installed::trial::Trial;
    use crate::check::libraries::sample;
    use crate::report::Severity;
    use crate::system::probe::python::standin::put;

    const ID: &str = super::RULE.id.as_str();

    fn with_toolkit(file: &str, exports: &str) -> Trial {
        let mut trial = sample::linux();
        let toolkit = trial.system.path("/usr/local/cuda/lib64");
        put(
            &toolkit,
            file,
            Elf {
                soname: file,
                exports,
                ..Elf::default()
            }
            .bytes(),
        );
        trial.set("LD_LIBRARY_PATH", toolkit);
        trial
    }

    #[test]
    fn a_toolkits_nvjitlink_is_a_conflict_only_if_it_lacks_a_symbol() {
        let trial = with_toolkit("libnvJitLink.so.12", "__nvJitLinkComplete_12_1");
        let finding = trial.finds(ID, Severity::Error);
        assert!(
            finding.evidence[0]
                .text
                .contains("__nvJitLinkComplete_12_4")
        );
        assert_eq!(finding.reinstall_helps, Some(false));
        #[cfg(unix)]
        assert_eq!(trial.commands(), ["unset LD_LIBRARY_PATH"]);

        with_toolkit(
            "libnvJitLink.so.12",
            "__nvJitLinkComplete_12_4 __nvJitLinkComplete_12_6",
        )
        .is_silent();
    }

    #[cfg(unix)]
    #[test]
    fn the_other_folders_stay_on_the_path() {
        let mut trial = with_toolkit("libnvJitLink.so.12", "old");
        trial.set_list(
            "LD_LIBRARY_PATH",
            &[
                &"/opt/mpi".into(),
                &trial.system.path("/usr/local/cuda/lib64"),
            ],
        );
        assert_eq!(trial.commands(), ["LD_LIBRARY_PATH=/opt/mpi"]);
    }

    #[test]
    fn torchs_rpath_beats_the_variable_and_a_preload_beats_both() {
        with_toolkit("libcublas.so.12", "old").is_silent();
        with_toolkit("libcublasLt.so.12", "old").finds(ID, Severity::Warning);

        #[cfg(unix)]
        {
            let mut trial = with_toolkit("libcublasLt.so.12", "old");
            trial.set(
                "LD_PRELOAD",
                trial.system.path("/usr/local/cuda/lib64/libcublasLt.so.12"),
            );
            assert_eq!(trial.commands(), ["unset LD_PRELOAD"]);
        }
    }

    #[test]
    fn a_torch_that_preloads_its_own_copy_is_safe() {
        let trial = with_toolkit("libnvJitLink.so.12", "old");
        put(
            &trial.env.site,
            "torch/lib/libtorch_global_deps.so",
            Elf::default().bytes(),
        );
        let init = "open(\"/proc/self/maps\")\n_preload_cuda_deps(\"nvjitlink\", \"libnvJitLink.so.*[0-9]\")";
        put(&trial.env.site, "torch/__init__.py", init);
        trial.is_silent();
    }

    #[test]
    fn a_wheel_that_lacks_an_unversioned_symbol_is_put_back() {
        let with = |version, exports| {
            let trial = Trial::venv();
            trial
                .env
                .torch("2.5.1+cu124", &["nvidia-nccl-cu12==2.21.5"]);
            trial.env.wheel("nvidia-nccl-cu12", version, &[]);
            let rpath = "$ORIGIN/../../nvidia/nccl/lib";
            let torch = Elf {
                needed: "libnccl.so.2",
                rpath,
                imports: "ncclCommRegister malloc",
                ..Elf::default()
            };
            put(&trial.env.site, "torch/lib/libtorch_cuda.so", torch.bytes());
            put(
                &trial.env.site,
                "nvidia/nccl/lib/libnccl.so.2",
                Elf {
                    exports,
                    ..Elf::default()
                }
                .bytes(),
            );
            trial
        };
        let old = with("2.18.1", "ncclSend");
        assert!(
            old.finds(ID, Severity::Error)
                .summary
                .contains("`import torch` fails")
        );
        assert_eq!(old.commands(), ["PYTHON -m pip install torch==2.5.1"]);
        with("2.21.5", "ncclCommRegister").is_silent();
    }

    #[test]
    fn an_older_wheel_is_wrong_and_a_newer_one_is_not() {
        let with = |version| {
            let trial = Trial::venv();
            trial
                .env
                .torch("2.5.1+cu124", &["nvidia-nccl-cu12==2.21.5"]);
            trial.env.wheel("nvidia-nccl-cu12", version, &[]);
            trial
        };
        with("2.18.1").finds(ID, Severity::Warning);
        assert_eq!(
            with("2.18.1").commands(),
            ["PYTHON -m pip install torch==2.5.1"]
        );
        with("2.21.5").is_silent();
        with("2.27.3").is_silent();
    }
}
