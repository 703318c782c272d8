//! What the verdict covers without uv, and the commands for locks, long lists and own packages.

use serde_json::json;

use super::{A100, H100, INDEX, Project, WINDOWS};
use crate::resolve::machines::{planned, steps};

const UV_LOCK: &str = "[[package]]\nname = \"models\"\nversion = \"1\"\ndependencies = [\n    { name = \"torch\" },\n]\n\n\
                       [[package]]\nname = \"torch\"\nversion = \"2.5.1\"\n";

fn locked(dependency: &str, file: &str, lock: &str) -> Project {
    let text = format!(
        "[project]\nname = 'a'\ndependencies = ['{dependency}']\n[dependency-groups]\ntest = ['pytest']\n"
    );
    Project::new("pyproject.toml", &text).with(file, lock)
}

#[test]
fn the_verdict_names_what_was_not_examined() {
    let verdict = |text| {
        let json = Project::requirements(text).resolve(H100).json();
        ["works_as_written", "solved", "unchecked"].map(|field| json["project"][field].clone())
    };
    assert_eq!(
        verdict("torch==2.5.1\nsome-trainer\n"),
        [json!(null), json!(false), json!(["some-trainer"])]
    );
    assert_eq!(
        verdict("torch==2.5.1\n"),
        [json!(true), json!(false), json!([])]
    );
}

#[test]
fn without_uv_the_offline_answer_is_given() {
    let output = Project::requirements("torch==2.5.1\nx\n").resolve(&format!("{H100} --solve"));
    assert_eq!(
        (output.code, output.ids()),
        (0, vec!["project-not-solved".to_owned()])
    );
    assert_eq!(output.json()["project"]["solved"], false);
}

#[test]
fn an_import_that_a_newer_release_breaks_holds_the_plan_back_or_is_named() {
    let project = Project::requirements("basicsr\ntorchvision\n");
    let output = project.resolve(&format!("{H100} --python 3.11"));
    assert!(
        planned(&output)[1].starts_with("torchvision 0.16."),
        "{:?}",
        planned(&output)
    );
    let output = project.resolve("--gpu 5090 --driver 580 --os linux --python 3.11");
    assert_eq!(output.ids(), ["import-needs-older-package"]);
    assert_eq!(output.json()["project"]["works_as_written"], false);
}

#[test]
fn a_lock_is_installed_by_its_own_tool() {
    let commands = |project: &Project, machine: &str| {
        steps(&project.resolve(&format!("{machine} --python 3.11")))[1..].join("\n")
    };
    let by_uv = locked("models", "uv.lock", UV_LOCK);
    assert_eq!(by_uv.verdict(H100), "2.5.1+cu124");
    assert_eq!(
        commands(&by_uv, &format!("{H100} --extra test")),
        "uv sync --group test --python 3.11"
    );
    assert_eq!(
        commands(&by_uv, "--gpu h100 --driver 550 --os linux torch==2.6.0"),
        "uv sync --python 3.11 --upgrade-package torch==2.6.0"
    );
    let on_windows = commands(&by_uv, WINDOWS);
    assert!(
        on_windows.starts_with("uv sync --python 3.11 --no-install-package torch\nuv pip install"),
        "{on_windows}"
    );
    let by_poetry = locked(
        "torch",
        "poetry.lock",
        "[[package]]\nname = \"torch\"\nversion = \"2.5.1\"\n",
    );
    assert_eq!(commands(&by_poetry, H100), "poetry install --no-root");
    assert_eq!(
        commands(&by_poetry, WINDOWS),
        format!(
            "poetry source add --priority explicit pytorch-cu124 {INDEX}/cu124\npoetry add --lock --source=pytorch-cu124 torch==2.5.1+cu124\npoetry install --no-root"
        )
    );
}

#[test]
fn on_windows_a_lock_loses_only_the_cuda_packages_that_cannot_be_installed() {
    let entry = |name| format!("[[package]]\nname = \"{name}\"\nversion = \"0.6.2\"\n");
    let entries = [
        "jax",
        "jax-cuda12-plugin",
        "nvidia-cudnn-cu12",
        "nvidia-ml-py",
    ]
    .map(entry);
    let lock = entries.concat() + UV_LOCK;
    let left_out = |dependencies, machine| {
        let output =
            locked(dependencies, "uv.lock", &lock).resolve(&format!("{machine} --python 3.11"));
        let steps = steps(&output);
        let skipped = steps[1].split(" --no-install-package ").skip(1);
        skipped.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(
        left_out("models', 'jax[cuda12]", WINDOWS),
        "jax-cuda12-plugin nvidia-cudnn-cu12 torch"
    );
    // Only on Linux do the libraries of two CUDA versions share their files.
    assert_eq!(
        left_out("models", "--gpu 8.6 --driver 470 --os windows"),
        "torch"
    );
    assert_eq!(
        left_out("models", "--gpu 8.6 --driver 470 --os linux"),
        "torch nvidia-cudnn-cu12"
    );
}

#[test]
fn a_long_list_goes_into_a_file_that_the_first_command_writes() {
    let others: String = (0..40)
        .map(|number| format!("package{number}==1.0\n"))
        .collect();
    let project = Project::requirements(&format!("torch==1.10.1\n{others}"));
    let output = project.resolve(&format!("{H100} --python 3.9"));
    assert!(
        steps(&output)
            .last()
            .unwrap()
            .contains(" -r envcheck-requirements.txt")
    );
    let file = project.sandbox.path().join("envcheck-requirements.txt");
    assert!(!file.exists());
    let first: Vec<String> =
        serde_json::from_value(output.json()["plan"]["steps"][0]["argv"].clone()).unwrap();
    for _ in 0..2 {
        assert_eq!(project.sandbox.run(&first[1..]).code, 0);
    }
    assert!(std::fs::read_to_string(&file).unwrap().ends_with(&others));
    std::fs::write(&file, "mine").unwrap();
    assert_eq!(project.sandbox.run(&first[1..]).code, 2);
}

#[test]
fn a_package_whose_build_imports_torch_comes_last() {
    let script =
        "from torch.utils.cpp_extension import CUDAExtension\nsetup(install_requires=['plyfile'])";
    let project = Project::requirements("torch==2.5.1\n./ops\ntqdm\n").with("ops/setup.py", script);
    let output = project.resolve(A100);
    assert_eq!(output.ids(), ["project-builds-with-torch"]);
    let steps = steps(&output);
    assert!(
        steps
            .iter()
            .any(|step| step.ends_with("torch==2.5.1 tqdm plyfile")),
        "{steps:?}"
    );
    let last = steps.last().unwrap();
    assert!(
        last.contains("--no-build-isolation") && last.contains("./ops"),
        "{last}"
    );
}

#[test]
fn the_requirements_of_an_own_package_count() {
    let project = Project::requirements("-e .\n").with(
        "setup.py",
        "setup(install_requires=['torch==1.10.1', 'tqdm'])",
    );
    let output = project.resolve(&format!("{H100} --python 3.9"));
    assert_eq!(output.ids()[0], "gpu-too-new-for-build");
    assert!(
        steps(&output).last().unwrap().ends_with("--no-deps -e ."),
        "{:?}",
        steps(&output)
    );
}

#[test]
fn a_projects_own_nvcc_serves_its_torch_and_leaves_with_it() {
    let text = "channels: [pytorch, conda-forge]\ndependencies:\n  - python=3.9\n  - pytorch=1.12.1\n  \
                - cudatoolkit=11.6\n  - cudatoolkit-dev=11.6\n  - pip\n  - pip:\n    - ./ops\n";
    let script = "from torch.utils.cpp_extension import CUDAExtension\nsetup()";
    let project = Project::new("environment.yml", text).with("ops/setup.py", script);

    let kept = project.resolve(A100);
    assert!(!kept.ids().contains(&"toolkit-missing".to_owned()));
    let commands = steps(&kept).join("\n");
    assert!(
        commands.contains("cudatoolkit-dev=11.6") && commands.ends_with("./ops"),
        "{commands}"
    );

    let moved = steps(&project.resolve("--gpu 12.0 --driver 580 --os linux")).join("\n");
    assert!(
        !moved.contains("cudatoolkit-dev") && moved.contains("cuda-nvcc"),
        "{moved}"
    );
}

#[test]
fn a_pin_that_holds_torch_back_is_named() {
    let project = Project::requirements("torch>=2.0.1\ntriton==2.0.0\n");
    let json = project.resolve(&format!("{H100} --python 3.10")).json();
    assert_eq!(json["findings"][0]["id"], "gpu-too-new-for-build");
    assert!(
        json["findings"][0]["evidence"]
            .to_string()
            .contains("triton==2.0.0")
    );
}
