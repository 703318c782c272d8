//! `--build`. scripts/test/compile.sh really compiles.

use serde_json::{Value, json};

use crate::resolve::machines::{Snapshot, known, planned, resolve, steps};
use crate::support::{Output, Sandbox};

fn compiler(kind: &str, version: &str) -> Value {
    known(json!({"kind": kind, "version": version}))
}

fn h100() -> Snapshot {
    Snapshot::new("H100", "580.95.05", "3.12.3")
        .set("toolchain/compiler", compiler("gcc", "12.2.0"))
}

/// A variable of the step that compiles.
#[track_caller]
fn variable(output: &Output, name: &str) -> String {
    let json = output.json();
    let step = json["plan"]["steps"]
        .as_array()
        .unwrap()
        .iter()
        .find(|step| step["env"]["MAX_JOBS"].is_string());
    step.unwrap()["env"][name]
        .as_str()
        .unwrap_or_default()
        .to_owned()
}

#[test]
fn nvcc_comes_from_the_system_or_wheels_or_conda_forge() {
    let wheels = h100().run("resolve --build ext --json");
    assert_eq!(
        variable(&wheels, "CUDA_HOME"),
        "/env/lib/python3.12/site-packages/nvidia/cu13"
    );
    assert!(steps(&wheels)[1].contains("cuda-toolkit[nvcc,"));

    let toolkit =
        |version: &str| known(json!({"path": "/opt/cuda", "has_nvcc": true, "version": version}));
    let with = |version| {
        variable(
            &h100()
                .set("toolchain/toolkit", toolkit(version))
                .run("resolve --build ext --json"),
            "CUDA_HOME",
        )
    };
    assert_eq!(with("13.0"), "/opt/cuda");
    assert_ne!(with("12.4"), "/opt/cuda");

    let conda = h100()
        .set("host/means", json!({"programs": ["mamba"]}))
        .run("resolve torch==2.8.0 --build ext --json");
    assert!(steps(&conda)[2].starts_with("mamba create --yes --prefix ./.cuda-12.8"));
    assert!(
        variable(&conda, "CUDA_HOME").ends_with("/.cuda-12.8") && variable(&conda, "CC").is_empty()
    );
    let old = "resolve torch==2.5.1+cu118 --build ext --json";
    let without = h100().set(
        "toolchain/toolkit",
        json!({"state": "absent", "looked": []}),
    );
    assert_eq!(without.run(old).ids(), ["toolkit-missing"]);
    let unknown = h100().run(old);
    assert!(unknown.ids().is_empty() && variable(&unknown, "CUDA_HOME").is_empty());
    assert!(
        unknown.json()["plan"]["notes"]
            .to_string()
            .contains("CUDA 11.8 toolkit")
    );
}

#[test]
fn a_compiler_that_nvcc_refuses_is_replaced_or_named() {
    let new_gcc = h100()
        .set("toolchain/compiler", compiler("gcc", "16.1.0"))
        .run("resolve --build ext --json");
    assert!(variable(&new_gcc, "CXX").ends_with("x86_64-conda-linux-gnu-g++"));
    let old_msvc = h100()
        .on_windows()
        .set("toolchain/compiler", compiler("msvc", "14.16.27023"));
    assert_eq!(
        old_msvc.run("resolve --build ext --json").ids(),
        ["host-compiler-unsupported"]
    );
    assert!(
        old_msvc
            .run("resolve --build ext")
            .prose()
            .contains("Visual Studio 2019 to")
    );
}

#[test]
fn it_compiles_for_the_gpus_with_as_many_jobs_as_the_memory_bears() {
    let two =
        resolve("--json --build ext --gpu 8.6 --gpu H100 --driver 580 --os linux --python 3.12");
    assert_eq!(variable(&two, "TORCH_CUDA_ARCH_LIST"), "8.6;9.0");
    let jobs = |memory: u32, package: &str| {
        let machine = h100().set(
            "host/means",
            json!({"memory_gib": memory, "processors": 16}),
        );
        variable(
            &machine.run(&format!("resolve --build {package} --json")),
            "MAX_JOBS",
        )
    };
    assert_eq!(
        [
            jobs(2, "ext"),
            jobs(32, "ext"),
            jobs(32, "flash-attn"),
            jobs(512, "ext")
        ],
        ["1", "8", "3", "16"]
    );
}

#[test]
fn a_known_package_gets_its_own_settings_and_no_cached_wheel() {
    let output = h100().run("resolve --build flash-attn --json");
    assert!(planned(&output)[0].starts_with("torch 2.13."));
    assert_eq!(variable(&output, "FLASH_ATTN_CUDA_ARCHS"), "90");
    assert!(steps(&output)[3].ends_with("--no-build-isolation --no-cache-dir --no-binary flash-attn --force-reinstall --no-deps flash-attn"));
    assert_eq!(
        resolve("--json --build flash-attn --gpu T4 --driver 580 --os linux").ids(),
        ["gpu-too-old-for-build"]
    );
}

#[test]
fn a_folder_is_read_for_its_needs_and_its_old_build() {
    let sandbox = Sandbox::new();
    sandbox.write("ext/setup.py", "raise SystemExit");
    sandbox.write("ext/build/old.o", "");
    sandbox.write(
        "ext/pyproject.toml",
        "[build-system]\nrequires = ['torch==2.0.0', 'pybind11', 'setuptools<70']\n",
    );
    let run = |source: &str| {
        sandbox.run(
            format!("resolve --json --build {source} --gpu H100 --driver 580 --os linux")
                .split(' '),
        )
    };
    let steps = steps(&run("ext"));
    assert!(
        steps[2].contains("numpy pybind11 setuptools<70 cuda-toolkit")
            && !steps[2].contains("2.0.0"),
        "{steps:?}"
    );
    assert!(
        steps[4].contains("--build-option=--force") && steps[4].ends_with(" ./ext"),
        "{steps:?}"
    );
    assert_eq!(
        run("https://example.com/a/ext.git").json()["plan"]["compiles"][0],
        "git+https://example.com/a/ext.git"
    );
    for wrong in [
        "./nowhere",
        "https://me:secret@example.com/a.git",
        "ext --format requirements",
    ] {
        assert_eq!(run(wrong).code, 2, "{wrong}");
    }
}

#[test]
fn a_plan_names_the_tools_that_this_python_lacks() {
    let note = |arguments: &str| {
        let slim = h100()
            .set(
                "host/means",
                json!({"programs": ["apt-get"], "is_root": true}),
            )
            .set("python/value/lacks_headers", json!(true))
            .set("python/value/lacks_c_compiler", json!(true));
        let notes = slim.run(&format!("resolve {arguments} --json")).json()["plan"]["notes"].take();
        let mut commands = notes.as_array().unwrap().iter().filter_map(|note| {
            let (_, packages) = note.as_str()?.split_once("`apt install ")?;
            Some(packages.split_once('`')?.0.to_owned())
        });
        commands.next()
    };
    assert_eq!(note("vllm").unwrap(), "build-essential python3.12-dev");
    assert_eq!(note("--build ext").unwrap(), "python3.12-dev");
    assert_eq!(note("torch xformers"), None);
}
