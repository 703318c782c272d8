//! The smallest change, and the commands that make it.

use super::{A100, H100, INDEX, Project, WINDOWS};
use crate::resolve::machines::{Snapshot, planned, steps};

const PAPER: &str =
    "-f INDEX/cu113/torch_stable.html\ntorch==1.10.1+cu113\ntorchvision==0.11.2+cu113\ntqdm\n";

#[test]
fn an_old_pin_has_no_code_for_an_h100_and_gets_the_nearest_release_that_has() {
    let project = Project::requirements(PAPER);
    for (python, nearest) in [
        ("3.8", "2.0.1+cu118"),
        ("3.11", "2.0.1+cu118"),
        ("3.12", "2.2.2+cu121"),
    ] {
        let output = project.resolve(&format!("{H100} --python {python}"));
        assert_eq!(
            (output.code, &*output.ids()[0]),
            (0, "gpu-too-new-for-build")
        );
        assert_eq!(planned(&output)[0], format!("torch {nearest}"));
    }
    let checked = project.run(&format!("check {H100} --python 3.8"));
    assert_eq!(checked.code, 1);
    assert!(
        checked
            .prose()
            .contains("torch 1.10.1+cu113, which has no code for the H100")
    );
    assert!(
        checked
            .prose()
            .contains("line 2 - torch==1.10.1+cu113 + torch==2.0.1+cu118")
    );
    let on_windows = project.resolve("--gpu h100 --driver 535 --os windows --python 3.8");
    assert_eq!(
        planned(&on_windows)[0],
        "torch 2.0.1+cu118",
        "PTX is not enough"
    );
}

#[test]
fn no_more_changes_than_must() {
    for (file, machine, plan) in [
        (PAPER, A100, "torch 1.10.1+cu113, torchvision 0.11.2+cu113"),
        ("torch==1.12.1", A100, "torch 1.12.1+cu116"),
        ("torch==2.5.1", WINDOWS, "torch 2.5.1+cu124"),
        (
            "torch==2.5.1\ntorchvision==0.15.2",
            A100,
            "torch 2.5.1+cu124, torchvision 0.20.1+cu124",
        ),
        (
            "torch==2.0.1",
            "--gpu rtx4090 --driver 535 --os linux",
            "torch 2.0.1+cu118",
        ),
        (
            "torch==2.8.0",
            "--gpu k80 --driver 470 --os linux",
            "torch 2.3.1+cu118",
        ),
    ] {
        let output = Project::requirements(file).resolve(&format!("{machine} --python 3.9"));
        assert_eq!(planned(&output).join(", "), plan, "{file}");
    }
}

#[test]
fn the_other_way_out_is_named() {
    let project = Project::requirements("torch==1.13.1");
    let caveat = project.run("resolve --gpu rtx4090 --driver 535 --os linux --python 3.10");
    assert!(
        caveat.stdout.contains("torch==1.13.1")
            && caveat
                .prose()
                .contains("without this caveat is torch 2.0.1+cu118")
    );
    let python = project.run(&format!("resolve {A100} --python 3.12"));
    assert!(
        python.stdout.contains("torch==2.2.2")
            && python
                .prose()
                .contains("To keep the project's pins, use Python 3.11")
    );
}

#[test]
fn the_command_line_outranks_the_file() {
    let project = Project::requirements(PAPER);
    let first = |arguments: &str| {
        planned(&project.resolve(&format!("{A100} --python 3.9 {arguments}"))).join(", ")
    };
    assert_eq!(
        first("torch==2.5.1"),
        "torch 2.5.1+cu121, torchvision 0.20.1+cu121"
    );
    assert_eq!(
        first("--variant cu111"),
        "torch 1.10.1+cu111, torchvision 0.11.2+cu111"
    );
    assert_eq!(first("--cpu"), "torch 1.10.1+cpu, torchvision 0.11.2+cpu");
}

#[test]
fn the_rest_is_installed_after_torch_and_cannot_replace_it() {
    let machine = Snapshot::new("H100", "535.104.05", "3.10").0.to_string();
    let commands = |file: &str| {
        let project = Project::requirements(file).with("machine.json", &machine);
        steps(&project.resolve("--machine machine.json"))
            .join("\n")
            .replace("/env/bin/python -m ", "")
            .replace(INDEX, "INDEX")
    };
    assert_eq!(
        commands("torch==2.5.1\ntqdm"),
        "pip install torch==2.5.1\npip install torch==2.5.1 -r requirements.txt"
    );
    assert_eq!(
        commands(
            "torch==1.13.1\nnumpy==1.24.0\n-e ./lib\ncolorama; os_name == 'nt'\n--extra-index-url https://example.org/simple"
        ),
        "pip install torch==2.0.1+cu118 numpy<2 --extra-index-url INDEX/cu118\n\
         pip install torch==2.0.1+cu118 numpy==1.24.0 -e ./lib --extra-index-url=https://example.org/simple \
         --find-links INDEX/cu118/torchvision/ --find-links INDEX/cu118/torchaudio/"
    );
    assert_eq!(
        commands("torch==2.5.1 --hash=sha256:00"),
        "pip install -r requirements.txt"
    );
}

#[test]
fn an_installed_torch_does_not_make_the_project_satisfied() {
    let machine = Snapshot::new("A100", "550.54.14", "3.12").with_torch("2.5.1+cu118");
    let project =
        Project::requirements("torch>=2\ntqdm").with("machine.json", &machine.0.to_string());
    let output = project.resolve("--machine machine.json");
    assert_eq!(
        steps(&output),
        ["/env/bin/python -m pip install -r requirements.txt"]
    );
    assert_eq!(output.json()["plan"]["satisfied"], false);
}

#[test]
fn the_project_s_mirror_is_kept() {
    let project = Project::requirements(
        "--extra-index-url https://mirror.example/torch/cu113\ntorch==1.10.1+cu113",
    );
    assert!(
        project
            .revised("requirements", &format!("{H100} --python 3.8"))
            .starts_with("--extra-index-url https://mirror.example/torch/cu118\n")
    );
}

#[test]
fn extensions_that_are_left_behind_are_named() {
    let file = format!(
        "{PAPER}-f https://example.org/whl/torch-1.10.1+cu113.html\ntorch-scatter==2.0.9\nxformers\n"
    );
    let output = Project::requirements(&file).run(&format!("resolve {H100} --python 3.8"));
    assert!(
        output
            .prose()
            .contains("version of torch-scatter was chosen"),
        "{}",
        output.stderr
    );
}

#[test]
fn an_unknown_pin_that_decides_torch_gets_no_plan_until_torch_is_named() {
    let project = Project::requirements("vllm==0.2.7");
    assert_eq!(project.resolve(A100).code, 1);
    assert_eq!(
        planned(&project.resolve(&format!("{A100} torch==2.4.0"))),
        ["torch 2.4.0+cu121"]
    );
}

#[test]
fn other_frameworks_get_their_cuda_and_never_move_torch() {
    let arguments = format!("{A100} --python 3.11");
    let alone = Project::requirements("jax==0.4.38\nflax");
    assert_eq!(
        alone.verdict(&arguments),
        "unknown, warning cuda-library-missing"
    );
    assert!(
        alone
            .revised("requirements", &arguments)
            .starts_with("jax[cuda12]==0.4.38\nflax\n")
    );
    let clash = "torch==2.5.1\ntensorflow==2.15.0\n";
    assert_eq!(
        Project::requirements(clash).verdict(&arguments),
        "2.5.1+cu124, warning cuda-library-missing"
    );
    assert_eq!(
        Project::requirements(clash).revised("requirements", &arguments),
        clash
    );
}

#[test]
fn install_shows_the_same_plan() {
    let output =
        Project::requirements(PAPER).run("install --dry-run --gpu h100 --driver 535 --python 3.9");
    assert_eq!(output.code, 0, "{}", output.stderr);
    assert!(output.stdout.contains("torch==2.0.1+cu118") && output.stdout.contains(" tqdm"));
}

#[test]
fn a_companion_that_a_known_package_requires_is_planned_with_torch() {
    for (package, companion) in [
        ("timm", "torchvision 0.20.1+cu118"),
        ("pyannote.audio", "torchaudio 2.5.1+cu118"),
    ] {
        let output = Project::requirements(&format!("torch==2.5.1\n{package}"))
            .resolve("--gpu 8.6 --driver 470 --os linux --python 3.11");
        assert_eq!(planned(&output), ["torch 2.5.1+cu118", companion]);
    }
}

#[test]
fn a_companion_that_pypi_would_supply_all_the_same_gets_a_note() {
    let has_note = |torch: &str, machine: &str| {
        let project = Project::requirements(&format!("torch=={torch}\nsome-models"));
        project
            .run(&format!("resolve {machine} --os linux --python 3.11"))
            .prose()
            .contains("If a dependency requires")
    };
    assert!(has_note("2.14.1", "--gpu v100 --driver 535"));
    assert!(!has_note("2.5.1", "--gpu 8.6 --driver 470"));
    assert!(has_note("2.5.1", "--gpu 8.6 --driver 470 --mirror aliyun"));
    assert!(has_note(
        "2.5.1",
        "--gpu 8.6 --driver 470 --installer uv --mirror https://mirror.example/whl"
    ));
}

#[test]
fn a_pin_that_holds_the_old_torch_goes_with_it() {
    let project = Project::requirements("torch==2.1.2\nvllm==0.2.7\ntorchtext==0.6.0\n");
    let machine = "--gpu 5090 --driver 580 --os linux --python 3.11";
    let output = project.resolve(machine);
    let last = steps(&output).pop().unwrap();
    assert!(last.contains("+cu128 vllm torchtext==0.6.0"), "{last}");
    assert!(output.stdout.contains("The pinned release of vllm is for"));
    let named = Project::requirements("vllm==0.6.3")
        .revised("requirements", &format!("{A100} torch==2.4.0"));
    assert!(named.contains("vllm==0.6.3"), "{named}");
}

#[test]
fn nothing_more_is_said_of_a_torch_that_is_replaced() {
    let replaced = Project::requirements("torch==2.0.1")
        .run("resolve --gpu 4090 --driver 550 --os linux --python 3.10");
    assert!(
        replaced.stdout.contains("+cu118") && !replaced.prose().contains("runs here"),
        "{}",
        replaced.stderr
    );
    assert_eq!(
        Project::requirements("torch==2.1.2\nnumpy")
            .verdict("--gpu 5090 --driver 580 --os linux --python 3.10"),
        "2.1.2+cu121, error gpu-too-new-for-build"
    );
}

#[test]
fn no_command_is_given_twice() {
    let output = Project::requirements("torch==2.2.2\nnumpy==2.0.1")
        .resolve(&format!("{A100} --python 3.11"));
    assert_eq!(
        steps(&output)[1..],
        [".venv/bin/python -m pip install torch==2.2.2 numpy<2"]
    );
}

#[test]
fn an_old_tensorflow_is_not_promised_libraries_by_another_name() {
    let output = Project::requirements("tensorflow-gpu==2.4.0")
        .run("resolve --gpu v100 --driver 535 --os linux --python 3.8");
    assert!(
        output
            .prose()
            .contains("tensorflow-gpu==2.4.0 needs CUDA and cuDNN, which pip does not bring"),
        "{}",
        output.stderr
    );
}

#[test]
fn the_change_names_the_packages_that_gain_a_source() {
    let project = Project::new(
        "pyproject.toml",
        "[project]\nname='x'\ndependencies=['torch>=2.6','torchvision']\n[tool.uv.sources]\ntorch={index='pt'}\n\
         [[tool.uv.index]]\nname='pt'\nurl='INDEX/cu126'\nexplicit=true\n",
    );
    let output = project.resolve(&format!("{A100} --python 3.11"));
    assert!(
        output
            .stdout
            .contains("cu126 as the source of torchvision\""),
        "{}",
        output.stdout
    );
}
