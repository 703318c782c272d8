use super::super::sample::{faults, kernels, venv};
use crate::binary::sample::{Elf, Pe};
use crate::check::installed::trial::Trial;
use crate::report::Severity::{Error, Warning};

const ID: &str = "extension-abi-mismatch";
const OLD_ABI: &str = "_ZN3c105ErrorC2ENS_14SourceLocationESs";
const NEW_ABI: &str =
    "_ZN3c105ErrorC2ENS_14SourceLocationENSt7__cxx1112basic_stringIcSt11char_traitsIcESaIcEEE";
const FLASH: &str = "flash_attn_2_cuda.cpython-311-x86_64-linux-gnu.so";

fn torch(version: &str, exports: &str) -> Trial {
    venv(&format!("torch=={version}"))
        .with_file(
            "torch/lib/libc10.so",
            Elf {
                exports,
                ..Elf::default()
            }
            .bytes(),
        )
        .with_file("torch/lib/libtorch_cpu.so", Elf::default().bytes())
}

fn with_xformers(trial: Trial, requires: &str) -> Trial {
    trial.env.wheel("xformers", "0.0.28.post3", &[requires]);
    trial.with_file(
        "xformers/_C.so",
        kernels(12, &[80], &format!("{OLD_ABI} malloc")),
    )
}

#[test]
fn a_symbol_that_torch_lacks_is_an_error() {
    let with_flash = |trial: Trial| {
        trial
            .with("flash-attn==2.7.4")
            .with_file(FLASH, kernels(12, &[80], OLD_ABI))
    };
    let trial = with_flash(torch("2.7.1+cu126", NEW_ABI));
    let finding = trial.finds(ID, Error);
    assert!(
        finding.summary.contains("the other C++ ABI")
            && finding.evidence[0].text.ends_with(OLD_ABI)
    );
    assert!(
        trial
            .commands()
            .concat()
            .contains("flash_attn-2.8.3+cu12torch2.7cxx11abiTRUE-cp311"),
        "{:?}",
        trial.commands()
    );
    let nightly = with_flash(torch("2.7.0.dev20250101+cu126", NEW_ABI));
    assert!(
        nightly.commands()[0].contains("--no-deps flash-attn --no-build-isolation --no-cache-dir")
    );
    with_flash(torch("2.5.1+cu124", OLD_ABI)).is_silent();
}

#[test]
fn metadata_alone_is_a_warning_where_every_symbol_is_there() {
    with_xformers(torch("2.5.1+cu124", OLD_ABI), "torch==2.5.1").is_silent();
    with_xformers(torch("2.6.0+cu124", OLD_ABI), "torch==2.5.1").finds(ID, Warning);
    let unreadable = with_xformers(venv("torch==2.6.0+cu124"), "torch==2.5.1");
    assert!(
        unreadable.finds(ID, Error).advice[0]
            .text
            .contains("torch==2.5.1")
    );
    with_xformers(venv("torch==2.5.0+cu124"), "torch==2.5.1").finds(ID, Warning);
}

#[test]
fn another_major_version_of_cuda_is_an_error() {
    let trial = with_xformers(torch("2.5.1+cu118", OLD_ABI), "torch==2.5.1");
    assert!(trial.finds(ID, Error).summary.contains("built for CUDA 12"));
    assert!(
        trial
            .commands()
            .concat()
            .contains("torch==2.5.1+cu118 xformers==0.0.28.post3+cu118"),
        "{:?}",
        trial.commands()
    );
}

#[test]
fn on_windows_the_imports_and_the_version_tell() {
    let with = |torch: &str| {
        let binary = Pe {
            imports: "c10.dll cudart64_12.dll",
            ..Pe::default()
        };
        (Trial::windows()
            .with(torch)
            .with("flash-attn==2.7.4+cu124torch2.6.0cxx11abiFALSE"))
        .with_file("flash_attn_2_cuda.cp311-win_amd64.pyd", binary.bytes())
    };
    with("torch==2.6.0+cu126").is_silent();
    assert!(
        with("torch==2.7.1+cu126")
            .finds(ID, Error)
            .summary
            .contains("torch==2.6.0")
    );
    assert!(
        with("torch==2.6.0+cu118")
            .finds(ID, Error)
            .summary
            .contains("CUDA 12")
    );
}

#[test]
fn bitsandbytes_needs_a_library_for_torchs_cuda() {
    let with = |version: &str| {
        (venv("torch==2.8.0+cu128").with(&format!("bitsandbytes=={version}")))
            .with_file(
                "bitsandbytes/libbitsandbytes_cuda126.so",
                kernels(12, &[80], ""),
            )
            .with_file("bitsandbytes/libbitsandbytes_cpu.so", "")
    };
    let mut old = with("0.45.0");
    assert_eq!(
        old.finds(ID, Error).evidence[0].text,
        "It has libraries for CUDA 12.6."
    );
    old.set("BNB_CUDA_VERSION", "126");
    old.is_silent();
    with("0.50.2").is_silent();
}

#[test]
fn triton_goes_with_torchs_release_on_both_systems() {
    let linux = venv("torch==2.5.1+cu124 triton==3.3.0");
    linux.finds(ID, Warning);
    assert_eq!(linux.commands(), ["PYTHON -m pip install triton==3.1.0"]);
    venv("torch==2.5.1+cu124 triton==3.1.0").is_silent();
    let windows = |triton: &str| Trial::windows().with("torch==2.7.1+cu128").with(triton);
    assert_eq!(
        windows("triton-windows==3.5.0.post21").commands(),
        ["PYTHON -m pip install triton-windows==3.3.*"]
    );
    windows("triton-windows==3.3.0.post19").is_silent();
}

#[test]
fn beside_a_cpu_torch_only_that_is_reported() {
    let trial = with_xformers(venv("torch==2.6.0+cpu"), "torch==2.5.1");
    assert_eq!(faults(&trial.report()), ["Error cpu-only-build"]);
}

#[test]
fn a_plan_that_changes_torch_names_what_it_cannot_replace() {
    let breaks = |trial: &Trial, requirement: &str| -> Vec<String> {
        let request = crate::Request::new().package(requirement).unwrap();
        let report =
            crate::resolve(&trial.machine(), &crate::Matrix::embedded(), &request).unwrap();
        let notes = report.plan.unwrap().notes.into_iter();
        notes
            .filter(|note| note.starts_with("This breaks"))
            .collect()
    };
    let trial = with_xformers(torch("2.5.1+cu124", OLD_ABI), "torch==2.5.1")
        .with("flash-attn==2.7.4 bitsandbytes==0.45.0")
        .with_file(FLASH, kernels(12, &[80], OLD_ABI))
        .with_file(
            "bitsandbytes/libbitsandbytes_cuda124.so",
            kernels(12, &[80], ""),
        );
    assert_eq!(breaks(&trial, "torch==2.5.1"), [""; 0]);
    assert_eq!(breaks(&trial, "torch==2.8.0"), [""; 0]);
    let all = breaks(&trial, "torch==2.16.0");
    assert!(
        matches!(&all[..], [only] if only.contains("flash-attn 2.7.4: it needs torch==2.5.*")),
        "{all:?}"
    );
}
