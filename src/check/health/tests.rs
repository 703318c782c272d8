use std::path::PathBuf;

use crate::binary::sample::{Elf, Pe, fatbin};
use crate::check::installed::trial::Trial;
use crate::report::Severity::{Error, Info, Warning};
use crate::system::probe::python::standin::put;

const ADD: &str = "_ZN2at3addEv";
const MODULE: &str = "import sympy\nfrom typing_extensions import TypeIs\nfrom . import nn\n";

fn library(needed: &str, imports: &str, exports: &str) -> Vec<u8> {
    let rpath = "$ORIGIN:$ORIGIN/../../nvidia/cuda_runtime/lib";
    Elf {
        needed,
        imports,
        exports,
        rpath,
        ..Elf::default()
    }
    .bytes()
}

impl Trial {
    /// A wheel with these files, and a `RECORD` of them.
    fn install(&self, pin: &str, requires: &[&str], files: &[(&str, &[u8])]) -> PathBuf {
        let (name, version) = pin.split_once("==").unwrap();
        let record = self.env.wheel(name, version, requires);
        let line = |(path, contents): &(&str, &[u8])| {
            put(&self.env.site, path, contents);
            format!("{path},sha256=x,{}\n", contents.len())
        };
        put(
            &record,
            "RECORD",
            files.iter().map(line).collect::<String>(),
        );
        record
    }

    fn remove(&self, path: &str) {
        let path = self.env.site.join(path);
        std::fs::remove_file(&path)
            .or_else(|_| std::fs::remove_dir_all(&path))
            .unwrap();
    }

    fn with_extension(self, start: &str, binaries: &[(&str, &[u8])]) -> Self {
        let files = [&[("ext/__init__.py", start.as_bytes())], binaries].concat();
        self.install("ext==1.0", &[], &files);
        self
    }
}

fn sound() -> Trial {
    let trial = Trial::venv();
    let version = b"__version__ = '2.6.0+cu124'\ncuda = '12.4'\n";
    trial.install(
        "torch==2.6.0",
        &["sympy==1.13.1", "typing-extensions>=4.10", "fsspec"],
        &[
            ("torch/__init__.py", MODULE.as_bytes()),
            ("torch/version.py", version),
            ("torch/nn.py", b"class Linear:\n    pass\n"),
            ("torch/onnx.py", b"def export():\n    pass\n"),
            ("torch/include/a.h", b"int a;\n"),
            ("torch/lib/libc10.so", &library("", "", "")),
            ("torch/lib/libtorch_cpu.so", &library("libc10.so", "", ADD)),
            (
                "torch/lib/libtorch_cuda.so",
                &library("libtorch_cpu.so libcudart.so.12", "", ""),
            ),
        ],
    );
    trial.install(
        "nvidia-cuda-runtime-cu12==12.4.127",
        &[],
        &[
            (
                "nvidia/cuda_runtime/lib/libcudart.so.12",
                &library("", "", ""),
            ),
            (
                "nvidia/cuda_runtime/lib/libOpenCL.so.1",
                &library("", "", ""),
            ),
        ],
    );
    trial.install(
        "sympy==1.13.1",
        &["mpmath"],
        &[("sympy/__init__.py", b"import mpmath\n")],
    );
    trial.install("mpmath==1.3.0", &[], &[("mpmath/__init__.py", b"pi = 3\n")]);
    trial.install(
        "fsspec==2025.1.0",
        &[],
        &[("fsspec/__init__.py", b"a = 1\n")],
    );
    trial.install(
        "typing-extensions==4.12.0",
        &[],
        &[("typing_extensions.py", b"TypeIs = 1\n")],
    );
    trial
}

#[test]
fn damage_is_as_grave_as_the_need_for_the_file() {
    for (gone, severity, package) in [
        ("torch/nn.py", Error, "torch==2.6.0"),
        ("torch/lib", Error, "torch==2.6.0"),
        ("mpmath/__init__.py", Error, "mpmath==1.3.0"),
        ("torch/onnx.py", Warning, "torch==2.6.0"),
    ] {
        let trial = sound();
        trial.remove(gone);
        trial.finds("package-damaged", severity);
        assert_eq!(
            trial.commands(),
            [format!(
                "PYTHON -m pip install --force-reinstall --no-deps {package}"
            )]
        );
    }
    let trial = sound();
    trial.remove("nvidia/cuda_runtime/lib/libOpenCL.so.1");
    trial.finds("package-damaged", Info);
}

#[test]
fn a_file_that_is_cut_short_is_damage_and_an_edited_one_is_not() {
    for path in ["torch/nn.py", "nvidia/cuda_runtime/lib/libcudart.so.12"] {
        let trial = sound();
        let whole = std::fs::read(trial.env.site.join(path)).unwrap();
        put(&trial.env.site, path, &whole[..10]);
        assert_eq!(trial.finds("package-damaged", Error).evidence[0].text, path);
        assert_eq!(trial.report().findings.len(), 1);
    }
    let trial = sound();
    put(&trial.env.site, "torch/nn.py", "class Linear: pass\n");
    put(
        &trial.env.site,
        "torch/lib/libc10.so",
        library("", "", "patched"),
    );
    trial.remove("torch/include");
    trial.is_silent();
}

#[test]
fn an_interrupted_pip_is_seen() {
    let trial = sound();
    put(&trial.env.site, "~orch/version.py", "");
    trial.finds("installer-leftovers", Info);
    trial.remove("torch-2.6.0.dist-info");
    let finding = trial.finds("package-damaged", Error);
    assert!(finding.evidence[0].text.contains("~orch"));
    assert_eq!(
        trial.commands(),
        ["PYTHON -m pip install --ignore-installed --no-deps torch==2.6.0"]
    );
    trial.remove("torch/version.py");
    trial.finds("package-damaged", Error);
}

#[test]
fn a_package_from_elsewhere_is_never_fetched_by_its_name() {
    let trial = sound();
    put(
        &trial.env.site,
        "mpmath-1.3.0.dist-info/direct_url.json",
        "{}",
    );
    trial.remove("mpmath");
    trial.finds("package-damaged", Error);
    assert_eq!(trial.commands(), [""; 0]);
}

#[test]
fn a_requirement_is_an_error_only_where_an_import_needs_it() {
    let with = |old: &str, new: Option<(&str, &str, &str)>| {
        let trial = sound();
        trial.remove(&format!("{old}.dist-info"));
        match new {
            Some((pin, path, text)) => drop(trial.install(pin, &[], &[(path, text.as_bytes())])),
            None => trial.remove(old.split('-').next().unwrap()),
        }
        trial
    };
    let older = |text| Some(("typing-extensions==4.5.0", "typing_extensions.py", text));
    let trial = with("typing_extensions-4.12.0", older("Self = 1\n"));
    trial.finds("requirement-unmet", Error);
    assert_eq!(
        trial.commands(),
        ["PYTHON -m pip install typing-extensions>=4.10 torch==2.6.0"]
    );
    with("typing_extensions-4.12.0", older("TypeIs = 1\n")).finds("requirement-unmet", Warning);
    with("mpmath-1.3.0", None).finds("requirement-unmet", Error);
    with("fsspec-2025.1.0", None).finds("requirement-unmet", Warning);
    let newer = Some(("sympy==1.14.0", "sympy/__init__.py", ""));
    with("sympy-1.13.1", newer).finds("requirement-unmet", Info);
}

fn on_cpu(requires: &[&str], module: &str) -> Trial {
    let trial = Trial::venv();
    let version = b"__version__ = '2.6.0+cpu'\ncuda = None\n";
    trial.install(
        "torch==2.6.0+cpu",
        requires,
        &[
            ("torch/__init__.py", module.as_bytes()),
            ("torch/version.py", version),
        ],
    );
    trial
}

#[test]
fn a_torch_that_the_plan_replaces_is_not_pinned_to_meet_its_requirements() {
    let trial = on_cpu(&["sympy"], "import sympy\n");
    let pins_old_torch = |report: crate::Report| {
        assert!(report.plan.is_some());
        let mut findings = report.findings.iter();
        let unmet = findings.find(|it| it.id() == "requirement-unmet").unwrap();
        let mut steps = unmet.advice.iter().flat_map(|advice| &advice.steps);
        steps.any(|step| step.argv.contains(&"torch==2.6.0+cpu".to_owned()))
    };
    assert!(!pins_old_torch(trial.report()));
    // `install` needs the command where the user keeps that torch.
    let (matrix, request) = (crate::Matrix::embedded(), crate::Request::new());
    let kept = crate::resolve::repair::check_with_every_fix(&trial.machine(), &matrix, &request);
    assert!(pins_old_torch(kept));
}

#[test]
fn a_repair_that_pins_torch_is_put_before_a_plan_that_replaces_it() {
    let comes_first = |trial: Trial| {
        let files: [(&str, &[u8]); 1] = [("timm/__init__.py", b"import torch, yaml\n")];
        trial.install("timm==1.0.0", &["torch", "pyyaml"], &files);
        let report = trial.report();
        let mut findings = report.findings.iter();
        let unmet = findings.find(|it| it.id() == "requirement-unmet").unwrap();
        let mut words = unmet.advice[0].steps[0].argv.iter();
        assert!(words.any(|word| word.starts_with("torch==2.6.0")));
        let mut advice = unmet.advice.iter();
        advice.any(|it| it.text.starts_with("Run the plan last"))
    };
    assert!(comes_first(on_cpu(&[], "a = 1\n")));
    assert!(!comes_first(sound()));
}

#[test]
fn condas_torch_is_written_again_before_a_plan_replaces_it() {
    let trial = Trial::conda();
    let files: [(&str, &[u8]); 3] = [
        ("torch/__init__.py", b"import torch.nn\n"),
        ("torch/nn.py", b"a = 1\n"),
        ("torch/version.py", b"__version__ = '2.5.1'\ncuda = None\n"),
    ];
    trial.install("torch==2.5.1", &[], &files);
    put(&trial.env.site, "torch-2.5.1.dist-info/INSTALLER", "conda");
    trial
        .env
        .conda_record("pytorch-2.5.1-cpu_generic_py311h0_0", "conda-forge");
    trial.remove("torch/nn.py");
    let again = "conda install --yes --prefix ENV --force-reinstall -c conda-forge pytorch=2.5.1=cpu_generic_py311h0_0";
    assert_eq!(trial.commands()[0], again);
    let findings = trial.report().findings;
    let mut advice = findings.iter().flat_map(|finding| &finding.advice);
    assert!(advice.any(|it| it.text.starts_with("Run the plan last")));
}

#[test]
fn another_build_of_a_project_meets_its_requirement() {
    let trial = sound();
    trial.install(
        "user==1.0",
        &["torch", "opencv-python"],
        &[("user.py", b"import cv2\n")],
    );
    trial.finds("requirement-unmet", Error);
    trial.install(
        "opencv-python-headless==4.12",
        &[],
        &[("cv2/__init__.py", b"")],
    );
    trial.is_silent();
}

#[test]
fn a_name_that_another_package_lacks_stops_the_import() {
    let with = |text: &str| {
        let trial = sound();
        trial.install("user==1.0", &["torch"], &[("user.py", text.as_bytes())]);
        trial
    };
    for text in [
        "from torch.nn import RMSNorm",
        "import torch.accelerator",
        "import torch.nn as nn\ndef mark(it):\n    nn.register(it)\n@mark\nclass A: pass",
    ] {
        with(text).finds("package-import-fails", Error);
    }
    for text in [
        "from torch.nn import Linear",
        "try:\n    from torch.nn import RMSNorm\nexcept ImportError:\n    pass",
        "import torch.nn as nn\nnn.RMSNorm = None\nfrom torch.nn import RMSNorm",
        "def later():\n    import torch.accelerator",
    ] {
        with(text).is_silent();
    }

    let trial = sound();
    let start = b"if old:\n    from . import shim\nfrom torch.nn import RMSNorm";
    let shim = b"import torch.nn as nn\nnn.RMSNorm = None";
    trial.install(
        "user==1.0",
        &["torch"],
        &[("user/__init__.py", start), ("user/shim.py", shim)],
    );
    trial.is_silent();
}

#[test]
fn any_extension_goes_through_the_loader() {
    let with = |start: &str, needed: &str, imports: &str| {
        sound().with_extension(start, &[("ext/_C.so", &library(needed, imports, ""))])
    };
    with("", "libc10.so libcudart.so.12 libcuda.so.1", ADD).is_silent();
    let trial = with("", "libc10.so", "_ZN2at3subEv");
    trial.finds("extension-abi-mismatch", Error);
    assert_eq!(
        trial.commands()[0],
        "PYTHON -m pip install ext!=1.0 torch==2.6.0 --only-binary ext"
    );
    with("", "libc10.so libcudart.so.13", ADD).finds("extension-abi-mismatch", Error);
    with("", "libcublas.so.12", "").finds("cuda-library-missing", Error);
    with("", "libc10.so libavutil.so.58", ADD).finds("system-library-missing", Error);
    let guarded = "try:\n    from . import _C\nexcept ImportError:\n    pass\n";
    with(guarded, "libc10.so", "_ZN2at3subEv").finds("extension-abi-mismatch", Warning);
}

#[test]
fn binaries_that_the_package_does_not_need_here_are_no_fault() {
    let binaries: [(&str, &[u8]); 5] = [
        (
            "ext/libcuda12_ops.so",
            &library("libc10.so libcudart.so.12", ADD, ""),
        ),
        (
            "ext/libcuda13_ops.so",
            &library("libc10.so libcudart.so.13", ADD, ""),
        ),
        (
            "ext/libsox_ops.so",
            &library("libc10.so libsox.so", ADD, ""),
        ),
        (
            "ext/tensorrt.so",
            &library("libcublas.so.12 libnvinfer.so.10", "", ""),
        ),
        (
            "ext/addon_torch24.so",
            &library("libc10.so", "_ZN2at3oldEv", ""),
        ),
    ];
    sound().with_extension("", &binaries).is_silent();
}

#[test]
fn a_front_of_cudnn_needs_its_parts() {
    let front = "libcudnn-463fd6d5.so.8.9.7";
    let binaries: [(&str, &[u8]); 2] = [
        ("ext/_ext.so", &library(front, "", "")),
        (&format!("ext/{front}"), &library("", "", "")),
    ];
    let trial = sound().with_extension("", &binaries);
    trial.finds("cuda-library-missing", Warning);
    put(
        &trial.env.site,
        "nvidia/cudnn/lib/libcudnn_ops.so.9",
        library("", "", ""),
    );
    trial.finds("cuda-library-missing", Error);
    put(
        &trial.system.path("/usr/lib"),
        "libcudnn_ops_infer.so.8",
        library("", "", ""),
    );
    trial.is_silent();
}

#[test]
fn any_extension_needs_code_for_the_gpu() {
    let with = |architecture| {
        let binary = Elf {
            needed: "libc10.so libcudart.so.12",
            fatbin: &fatbin(&[(2, architecture, 0)]),
            ..Elf::default()
        };
        sound().with_extension("", &[("ext/_C.so", &binary.bytes())])
    };
    with(80).is_silent();
    with(75).finds("gpu-too-new-for-build", Error);
    with(90).finds("gpu-too-old-for-build", Error);
}

#[test]
fn an_extension_for_numpy_1_is_seen_beside_numpy_2() {
    let with = |numpy: &str, rodata: &[u8]| {
        let trial = sound();
        trial.env.wheel("numpy", numpy, &[]);
        let binary = Elf {
            rodata,
            ..Elf::default()
        }
        .bytes();
        trial.install(
            "opencv-python==4.9",
            &["numpy>=1.21"],
            &[("cv2/cv2.abi3.so", &binary)],
        );
        trial
    };
    let old = b"numpy.core._multiarray_umath\0";
    let trial = with("2.1.0", old);
    trial.finds("numpy-abi-mismatch", Error);
    assert_eq!(
        trial.commands(),
        ["PYTHON -m pip install numpy<2 torch==2.6.0"]
    );
    with("1.26.4", old).is_silent();
    with(
        "2.1.0",
        &[old, &b"numpy._core._multiarray_umath\0"[..]].concat(),
    )
    .is_silent();
}

#[test]
fn on_windows_dlls_and_their_symbols_are_examined_too() {
    let dll = |imports, exports| {
        Pe {
            imports,
            exports,
            ..Pe::default()
        }
        .bytes()
    };
    let with = |imports| {
        let trial = Trial::windows();
        trial.install(
            "torch==2.6.0+cu124",
            &[],
            &[
                (
                    "torch/version.py",
                    b"__version__ = '2.6.0+cu124'\ncuda = '12.4'\n",
                ),
                ("torch/lib/c10.dll", &dll("", "?add@at@@YAXXZ")),
                (
                    "torch/lib/torch_cpu.dll",
                    &dll("c10.dll cudart64_12.dll", ""),
                ),
                ("torch/lib/cudart64_12.dll", &dll("", "")),
            ],
        );
        trial.with_extension("", &[("ext/_C.pyd", &dll(imports, ""))])
    };
    let trial = with("c10.dll!?add@at@@YAXXZ cudart64_12.dll KERNEL32.dll");
    trial.is_silent();
    with("c10.dll!?sub@at@@YAXXZ").finds("extension-abi-mismatch", Error);
    with("c10.dll cudart64_110.dll").finds("extension-abi-mismatch", Error);

    put(
        &trial.env.site,
        "torch/lib/c10.dll",
        &dll("", "?add@at@@YAXXZ")[..520],
    );
    trial.finds("package-damaged", Error);
    assert!(
        trial.commands()[0]
            .ends_with("torch==2.6.0+cu124 --index-url https://download.pytorch.org/whl/cu124")
    );
}
