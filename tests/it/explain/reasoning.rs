//! Which message is the root, how sure that is, and when to say nothing.

use envcheck::{Confidence, Severity};

use super::{assert_no_faults, assert_says, cause, explain, piped, report};

const NO_KERNEL: &str =
    "RuntimeError: CUDA error: no kernel image is available for execution on the device\n";
const ALLOC_FAILED: &str =
    "RuntimeError: CUDA error: CUBLAS_STATUS_ALLOC_FAILED when calling `cublasCreate(handle)`\n";
const NCCL_TIMEOUT: &str =
    "[rank0]:[E ProcessGroupNCCL.cpp:563] [Rank 0] Watchdog caught collective operation timeout\n";

#[test]
fn the_same_message_has_different_causes_in_different_company() {
    let index = "Indexing.cu:1: thread: [1,0,0] Assertion `srcIndex < srcSelectDimSize` failed.\n";
    let old_build = "PyTorch version: 1.6.0\nCUDA used to build PyTorch: 10.2\nGPU 0: RTX 3090\n";
    for (company, message, expected) in [
        ("", ALLOC_FAILED, "gpu-out-of-memory"),
        (index, ALLOC_FAILED, "index-out-of-range"),
        (old_build, ALLOC_FAILED, "gpu-too-new-for-build"),
        (
            "GPU 0: NVIDIA GeForce RTX 5090\n",
            NO_KERNEL,
            "gpu-too-new-for-build",
        ),
        ("GPU 0: Tesla K40m\n", NO_KERNEL, "gpu-too-old-for-build"),
        (
            "|  0  GeForce GTX 108...  Off  | 00000000:01:00.0 |\n",
            NO_KERNEL,
            "gpu-too-old-for-build",
        ),
        (
            "GPU 0: GTX 1080\nPyTorch version: 2.8.0+cu128\n",
            ALLOC_FAILED,
            "gpu-too-old-for-build",
        ),
        ("", NCCL_TIMEOUT, "nccl-failure"),
        (
            "[rank1]: torch.OutOfMemoryError: CUDA out of memory.\n",
            NCCL_TIMEOUT,
            "gpu-out-of-memory",
        ),
        ("[rank1]: KeyError: 'labels'\n", NCCL_TIMEOUT, "none"),
    ] {
        assert_eq!(
            cause(&explain(format!("{company}{message}"))),
            expected,
            "{company}"
        );
    }
}

#[test]
fn an_echo_points_to_the_first_failure() {
    let output = piped(format!("[rank1]: KeyError: 'labels'\n{NCCL_TIMEOUT}"), &[]);
    assert_says(
        &output,
        &["The first failure is on line 1", "KeyError: 'labels'"],
    );
}

#[test]
fn rivals_are_ranked_and_come_with_a_test() {
    let explanation = explain(NO_KERNEL);
    let findings = explanation.report().findings().iter();
    let ranked: Vec<_> = findings
        .map(|one| (one.id(), one.severity(), one.confidence().unwrap()))
        .collect();
    assert_eq!(
        ranked,
        [
            ("gpu-too-new-for-build", Severity::Error, Confidence::Likely),
            (
                "gpu-too-old-for-build",
                Severity::Info,
                Confidence::Possible
            ),
        ]
    );
    assert!(explanation.test().unwrap().contains("get_arch_list"));
    assert!(explanation.report().plan().is_none(), "no GPU is known");
}

#[test]
fn a_bare_error_code_is_read_whole() {
    assert_eq!(cause(&explain("cuInit err: 802")), "fabric-manager-missing");
    assert_eq!(
        cause(&explain("CUDA error 35 at main.cu:7")),
        "driver-too-old"
    );
    assert_eq!(cause(&explain("CUDA error 3500 at main.cu:7")), "none");
}

#[test]
fn an_unknown_error_is_quoted_and_nothing_is_invented() {
    let output = piped(
        "RuntimeError: CUDA error: tensor memory not completely freed",
        &[],
    );
    assert_eq!(output.code, 0);
    assert_says(&output, &["recognises no", "does not know this message"]);
    assert_says(
        &output,
        &["does not show that the machine or the run is fine"],
    );
    let own = piped(report("r039"), &["--json"]);
    assert_eq!(
        (own.code, own.ids()),
        (0, vec!["program-failed".to_owned()])
    );
}

#[test]
fn alarming_but_harmless_lines_give_no_error() {
    let harmless = include_str!("../../fixtures/logs/harmless.txt");
    let alarms = harmless.split("\n\n").filter_map(|log| {
        let explanation = explain(log);
        let cause = cause(&explanation);
        (cause != "none").then(|| format!("{cause}: {log}"))
    });
    assert_no_faults(&alarms.collect::<Vec<_>>());
}

#[test]
fn an_unknown_error_in_the_middle_of_training_is_no_failure_to_start() {
    let error = "RuntimeError: CUDA error: unknown error";
    let backward = "  File \"/env/site-packages/torch/_tensor.py\", line 581, in backward";
    for work in ["Epoch 3 step 1200 loss 0.4312", backward] {
        let explanation = explain(format!("{work}\n{error}\n"));
        let root = &explanation.report().findings()[0];
        assert_eq!(root.id(), "gpu-hardware-fault");
        assert_eq!(root.confidence(), Some(Confidence::Possible));
        assert!(explanation.test().unwrap().contains("Xid"));
    }
    let at_start = explain(error);
    assert_eq!(at_start.report().findings()[0].id(), "driver-state-stale");
}

#[test]
fn an_exception_is_no_fallout_of_its_own_traceback() {
    for name in ["story-3", "r081"] {
        let output = piped(report(name), &[]);
        assert!(output.stdout.contains("IndexError"), "{}", output.stdout);
        assert!(!output.stdout.contains("fallout"), "{}", output.stdout);
    }
}
