//! Logs that are huge, empty, binary or nonsense.

use super::{assert_says, cases, cause, explain, piped, report};
use crate::support::envcheck;

const STEP: &str = "step 1200/90000 loss 0.4312 lr 3.0e-4 tokens/s 41234\n";

#[test]
fn ten_thousand_repeats_are_reported_once() {
    let assertion = |thread| {
        format!(
            "Loss.cu:250: block: [0,0,0], thread: [{thread},0,0] Assertion `t >= 0 && t < n_classes` failed.\n"
        )
    };
    let output = piped((0..10_000).map(assertion).collect::<String>(), &[]);
    assert_eq!(output.stdout.matches("n_classes").count(), 1);
    assert_says(&output, &["line 1:", "10000 times"]);
}

#[test]
fn a_failure_and_a_table_are_found_deep_in_a_long_log() {
    let steps = STEP.repeat(30_000);
    let failure = "RuntimeError: CUDA error: no kernel image is available\n";
    let log = [&steps, &report("r005"), &steps, failure, &steps].concat();
    let explanation = explain(&log);
    assert_eq!(explanation.facts().driver(), Some("535.98"));
    let number = log
        .lines()
        .position(|line| line.contains("no kernel image"));
    let evidence = explanation.report().findings()[0].evidence();
    assert_eq!(evidence[0].line(), number.map(|index| index as u64 + 1));
}

#[test]
fn a_flood_of_near_misses_does_not_hide_the_last_line() {
    let missing = |file| format!("[Errno 2] No such file or directory: '{file}'\n");
    let log = missing("data/1.jpg").repeat(30_000) + &missing("/opt/bin/nvcc");
    assert_eq!(cause(&explain(log)), "toolkit-missing");
}

#[test]
fn a_message_is_found_wherever_a_block_ends() {
    const BLOCK: usize = 128 << 10;
    for offset in [BLOCK - 2010, BLOCK - 10] {
        let log = "x".repeat(offset) + " CUDA out of memory. " + &"y".repeat(5000);
        let explanation = explain(log);
        assert_eq!(cause(&explanation), "gpu-out-of-memory");
        assert!(
            explanation.report().findings()[0].evidence()[0]
                .text()
                .len()
                < 300
        );
    }
}

#[test]
fn what_is_no_log_gets_a_clear_message() {
    let program = std::fs::read(env!("CARGO_BIN_EXE_envcheck")).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = (0..5000).map(|_| random.u8(..)).collect();
    for (input, message) in [
        (&b""[..], "the log is empty"),
        (b" \r\n\n", "2>&1"),
        (b"\x1f\x8b\x08\0", "compressed"),
        (&program[..50_000], "binary"),
        (&noise, "binary"),
    ] {
        let output = piped(input, &["--json"]);
        assert_eq!((output.code, output.stdout.as_str()), (2, ""), "{message}");
        assert_says(&output, &[message]);
    }
    for path in ["absent.log", "."] {
        let output = envcheck(["explain", path]);
        assert_eq!(output.code, 2);
        assert_says(&output, &[path]);
    }
}

#[test]
fn no_damage_to_a_log_panics() {
    let matrix = envcheck::Matrix::embedded();
    let logs: Vec<String> = cases("reports").into_iter().map(|case| case.log).collect();
    let splinters: [&[u8]; 9] = [
        b"\n",
        b"\r",
        b"\x1b[",
        b"\0",
        b"\xff\xfe",
        b"\xe6\x98",
        b"99999999999999999999",
        b"...",
        br#"{"schema":1,"envcheck":"#,
    ];
    let mut random = fastrand::Rng::with_seed(5);
    let mut explained = 0;
    for _ in 0..400 {
        let mut pick = || logs[random.usize(..logs.len())].as_bytes();
        let mut log = [pick(), pick()].concat();
        for _ in 0..random.usize(1..20) {
            let start = random.usize(..=log.len());
            let end = log.len().min(start + random.usize(..6));
            log.splice(
                start..end,
                random.choice(splinters).unwrap().iter().copied(),
            );
        }
        explained += usize::from(envcheck::explain(&log[..], &matrix).is_ok());
    }
    assert!(explained > 300);
}
