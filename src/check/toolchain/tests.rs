use crate::check::driver::trial::{findings, outline, said, working};
use crate::machine::toolchain::{Compiler, CompilerKind, Toolkit};
use crate::machine::{Fact, Machine, Package, PythonEnv};

fn toolkit(version: &str) -> Toolkit {
    Toolkit {
        path: format!("/usr/local/cuda-{version}"),
        has_nvcc: true,
        version: version.parse().ok(),
    }
}

/// An RTX 3060 with torch for CUDA 12.4.
fn with_nvcc(version: &str) -> Machine {
    let mut machine = working();
    let mut torch = Package::new("torch", "2.5.1".parse().unwrap());
    torch.cuda = Fact::found("12.4".parse().unwrap(), "");
    let env = PythonEnv {
        packages: vec![torch],
        ..PythonEnv::default()
    };
    machine.python = Fact::found(env, "");
    machine.toolchain.toolkit = Fact::found(toolkit(version), "CUDA_HOME");
    machine
}

fn compiling(mut machine: Machine) -> Machine {
    let packages = &mut machine.python.known_mut().unwrap().packages;
    packages.push(Package::new("deepspeed", "0.16.0".parse().unwrap()));
    machine
}

#[test]
fn no_toolkit_matters_only_to_those_who_compile() {
    let mut machine = with_nvcc("12.4");
    machine.toolchain.toolkit = Fact::absent(["PATH"]);
    assert_eq!(outline(&machine), "");
    assert_eq!(
        outline(&compiling(machine.clone())),
        "Warning toolkit-missing"
    );
    machine.toolchain.toolkit = Fact::default();
    assert_eq!(outline(&compiling(machine)), "");
}

#[test]
fn a_variable_that_leads_to_no_nvcc_is_a_note_and_a_runtime_image_is_not() {
    let mut machine = with_nvcc("12.4");
    machine.toolchain.toolkit = Fact::found(Toolkit::default(), "CUDA_HOME");
    assert_eq!(outline(&machine), "Info toolkit-missing");
    machine.toolchain.toolkit = Fact::found(Toolkit::default(), "the usual folder");
    assert_eq!(outline(&machine), "");
}

#[test]
fn another_major_is_a_note_that_points_to_the_nearest_toolkit() {
    assert_eq!(outline(&with_nvcc("12.1")), "");
    let mut machine = with_nvcc("11.8");
    assert_eq!(outline(&machine), "Info toolkit-version-mismatch");
    assert!(said(&machine).contains("install the CUDA 12.4 toolkit"));
    machine.toolchain.others = ["12.0", "12.6", "13.4"].map(toolkit).into();
    assert!(said(&machine).contains("export CUDA_HOME=/usr/local/cuda-12.6"));
    assert_eq!(
        outline(&compiling(machine)),
        "Warning toolkit-version-mismatch"
    );
}

#[test]
fn a_torch_that_must_be_replaced_asks_for_no_toolkit() {
    let mut machine = with_nvcc("11.8");
    machine.driver.library_version = Fact::found("520.61.05".parse().unwrap(), "");
    assert_eq!(outline(&machine), "");
}

#[test]
fn nvcc_must_know_the_gpu() {
    for (capability, nvcc, wanted) in [
        ("12.0", "12.4", Some("12.8")),
        ("6.1", "13.0", Some("12.9")),
        ("12.0", "12.8", None),
    ] {
        let mut machine = with_nvcc(nvcc);
        machine.python = Fact::default();
        machine.gpus.known_mut().unwrap()[0].capability = capability.parse().ok();
        let found = findings(&machine);
        assert_eq!(found.len(), wanted.iter().count(), "{capability} {nvcc}");
        assert!(wanted.is_none_or(|it| said(&machine).contains(&format!("CUDA {it} toolkit"))));
    }
}

#[test]
fn each_compiler_has_its_range() {
    use CompilerKind::*;
    for (nvcc, kind, version, advice) in [
        ("12.1", Gcc, "13.2.0", Some("export CC=gcc-12 CXX=g++-12")),
        ("12.4", Gcc, "13.2.0", None),
        ("12.4", Clang, "18.1.3", Some("clang up to 17")),
        ("12.1", Msvc, "14.40.33807", Some("MSVC 14.10 to 14.39")),
        ("12.1", Msvc, "14.39.33519", None),
        ("12.99", Gcc, "99.0", None),
    ] {
        let mut machine = with_nvcc(nvcc);
        let (version, path) = (version.parse().unwrap(), String::new());
        machine.toolchain.compiler = Fact::found(
            Compiler {
                kind,
                version,
                path,
            },
            "",
        );
        let expected = advice.map_or("", |_| "Info host-compiler-unsupported");
        assert_eq!(outline(&machine), expected, "{nvcc} {kind:?}");
        assert!(said(&machine).contains(advice.unwrap_or_default()));
    }
}

#[test]
fn only_nvcc_needs_a_compiler() {
    let mut machine = with_nvcc("12.4");
    machine.toolchain.compiler = Fact::absent(["PATH"]);
    assert_eq!(outline(&machine), "Info host-compiler-missing");
    machine.toolchain.toolkit = Fact::absent(["PATH"]);
    assert_eq!(outline(&machine), "");
}

#[cfg(unix)]
mod for_triton {
    use crate::base::platform::Os;
    use crate::check::installed::trial::Trial;
    use crate::machine::Means;
    use crate::system::probe::python::standin::{StandIn, put, put_program};

    /// An installation with neither a compiler nor headers.
    fn slim(package: &str) -> Trial {
        let mut trial = Trial::new(Os::Linux, StandIn::installation);
        trial.set("CC", "");
        put(&trial.env.prefix, "lib/python3.11/os.py", "");
        trial.env.wheel(package, "1.0", &[]);
        trial
    }

    fn command(trial: &Trial) -> Option<String> {
        let mut machine = trial.machine();
        machine.host.means = Some(Means {
            programs: vec!["apt-get".into()],
            ..Means::default()
        });
        let findings = super::findings(&machine);
        let found = findings
            .iter()
            .find(|it| it.id() == "host-compiler-missing")?;
        Some(found.advice[0].steps[0].argv.join(" "))
    }

    #[test]
    fn only_what_is_missing_is_installed() {
        let mut trial = slim("unsloth");
        let both = "sudo apt install build-essential python3.11-dev";
        assert_eq!(command(&trial).unwrap(), both);
        let clang = put_program(&trial.env.prefix, "elsewhere/clang", "");
        trial.set("PATH", clang.parent().unwrap());
        assert_eq!(command(&trial).unwrap(), "sudo apt install python3.11-dev");
        put(&trial.env.prefix, "include/python3.11/Python.h", "");
        assert_eq!(command(&trial), None);
    }

    #[test]
    fn variables_can_supply_both() {
        let mut trial = slim("unsloth");
        let header = put(&trial.env.prefix, "unpacked/Python.h", "");
        trial.set("CPATH", header.parent().unwrap());
        assert_eq!(command(&trial).unwrap(), "sudo apt install build-essential");
        trial.set("CC", "gcc-12");
        assert_eq!(command(&trial), None);
    }

    #[test]
    fn a_venv_has_the_headers_of_its_base_even_through_a_link() {
        let trial = Trial::venv();
        trial.env.wheel("unsloth", "1.0", &[]);
        let root = trial.env.prefix.with_file_name("root");
        let config = format!("version = 3.11.4\nhome = {}/bin\n", root.display());
        put(&trial.env.prefix, "pyvenv.cfg", config);
        assert_eq!(command(&trial), None, "a base that is gone tells nothing");
        put(&root, "usr/lib/python3.11/os.py", "");
        std::os::unix::fs::symlink("usr/lib", root.join("lib")).unwrap();
        assert!(command(&trial).is_some());
        put(&root, "usr/include/python3.11/Python.h", "");
        assert_eq!(command(&trial), None);
    }

    #[test]
    fn a_package_that_compiles_nothing_needs_neither() {
        assert_eq!(command(&slim("xformers")), None);
    }
}
