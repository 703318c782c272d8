use serde_json::json;

use super::*;
use crate::machine::host::Identity;

fn sample() -> Machine {
    let json = json!({
        "schema": 1,
        "host": {"os": {"state": "known", "value": "linux"}, "variables": {"CUDA_HOME": "/home/alice/cuda"}},
        "driver": {
            "kernel_version": {"state": "known", "value": "535.104.05"},
            "library_version": {"state": "known", "value": "550.54.14"},
            "libcuda": {"state": "known", "value": {"outcome": "failed", "call": "cuInit", "code": 803}},
        },
        "gpus": {"state": "known", "value": [{"name": "Tesla T4", "capability": "7.5"}]},
        "libraries": [
            {"name": "nvml", "path": "/lib/libnvidia-ml.so.1", "driver": "535.104.05", "in_use": true},
            {"name": "cudart", "path": "/scratch/alice/libcudart.so.12", "version": "12.4"},
        ],
        "python": {"state": "known", "value": {"executable": "/home/alice/env/bin/python"}},
    });
    Machine::from_json(&json.to_string()).unwrap()
}

fn labelled(label: &str) -> String {
    sample().with_label(label).to_json()
}

fn pretty(json: &str) -> String {
    format!("{:#}", json.parse::<serde_json::Value>().unwrap())
}

/// Each record as `LINE LABEL`, or `LINE !` for an error.
fn outline(text: &str) -> String {
    let each = read_all(text).into_iter().map(|(line, read)| {
        let label = read.map_or("!".into(), |machine| machine.label.unwrap_or_default());
        format!("{line} {label}")
    });
    each.collect::<Vec<_>>().join(", ")
}

#[test]
fn a_snapshot_is_one_line_that_reads_back_the_same() {
    let json = sample().to_json();
    assert!(json.starts_with(r#"{"schema":1,"#) && !json.contains('\n'));
    assert!(json.contains(r#""version":"535.104.05""#) && json.contains(r#""version":"12.4""#));
    let again = Machine::from_json(&json).unwrap();
    assert_eq!(again.to_json(), json);
    assert_ne!(again.driver.kernel_version, again.driver.library_version);
}

#[test]
fn the_label_is_the_only_name_that_stays() {
    let mut machine = sample().with_label("alice");
    machine.host.identity = Identity {
        homes: vec!["/home/alice".into()],
        users: vec!["alice".into()],
        hosts: Vec::new(),
    };
    let json = machine.to_json();
    assert_eq!(json.matches("alice").count(), 1, "{json}");
    let read = Machine::from_json(&json).unwrap();
    assert!(is_redacted(
        read.python.known().unwrap().executable.as_ref().unwrap()
    ));
}

#[test]
fn every_layout_of_several_is_read() {
    let (a, b, bare) = (labelled("a"), labelled("b"), sample().to_json());
    for (text, expected) in [
        (format!("\u{feff}{a}\r\n\r\n{b}\r\n"), "1 a, 3 b"),
        (format!("{a}{b}"), "1 a, 1 b"),
        (format!("[{a}, {b}]"), "1 a, 1 b"),
        (format!("[\n{a},\n{b}\n]"), "2 a, 3 b"),
        (
            format!("10: {bare}\n 9: {bare}\nn1.site: {b}"),
            "1 10, 2 9, 3 b",
        ),
    ] {
        assert_eq!(outline(&text), expected);
    }
    let height = pretty(&a).lines().count();
    let joined = format!("{}\n{}", pretty(&a), pretty(&b));
    assert_eq!(outline(&joined), format!("1 a, {} b", height + 1));
    let array = pretty(&format!("[{a},{b}]"));
    assert_eq!(outline(&array), format!("2 a, {} b", height + 2));
}

#[test]
fn the_pieces_of_labelled_lines_are_joined() {
    let json = sample().to_json();
    for size in [7, 100, 1024] {
        let pieces = json.as_bytes().chunks(size).map(String::from_utf8_lossy);
        let text: String = pieces.map(|it| format!(" 9: {it}\n10: {it}\r\n")).collect();
        assert_eq!(outline(&text), "1 9, 2 10");
        let read = read_all(&text).remove(0).1.unwrap();
        assert_eq!(read.to_json(), labelled("9"));
    }
    let tall = pretty(&json);
    let text: String = tall
        .lines()
        .map(|it| format!("n1: {it}\nn2: {it}\n"))
        .collect();
    assert_eq!(outline(&text), "1 n1, 2 n2");
    let cut = &json[..50];
    let text = format!("1: {cut}\n2: {json}\n2: Killed\n1: {json}\n3: {cut}");
    assert_eq!(outline(&text), "1 !, 2 2, 3 !, 4 1, 5 !");
}

#[test]
fn a_bad_line_is_reported_and_loses_no_other() {
    let (a, b) = (labelled("a"), labelled("b"));
    for bad in [
        &a[..a.len() / 2],
        r#"{"schema":1,"host":"#,
        "srun: error: n3: task 2: Exited with exit code 1",
        r#"{"schema":1,"findings":[]}"#,
        &a.replace("7.5", "seven"),
        "null",
    ] {
        assert_eq!(
            outline(&format!("{a}\n{bad}\n{b}")),
            "1 a, 2 !, 3 b",
            "{bad}"
        );
    }
    let cut = pretty(&a).lines().take(9).collect::<Vec<_>>().join("\n");
    assert_eq!(outline(&format!("{cut}\n{}", pretty(&b))), "1 !, 10 b");
    assert_eq!(outline(&format!("[{{\"schema\":[]}},{b}]")), "1 !, 1 b");
    assert_eq!(outline(" \n"), "1 !");
}

#[test]
fn what_a_later_release_adds_is_passed_over() {
    let later = sample()
        .to_json()
        .replace(r#""host":{"#, r#""new":[1],"host":{"newer":{},"#)
        .replace(r#""name":"cudart""#, r#""name":"nccl""#)
        .replace(r#""outcome":"failed""#, r#""outcome":"sulked""#);
    let machine = Machine::from_json(&later).unwrap();
    assert_eq!((machine.libraries.len(), machine.all_gpus().len()), (1, 1));
}

#[test]
fn a_newer_schema_is_named_whatever_its_shape() {
    for text in [r#"{"schema":2,"host":{}}"#, r#"{"host":"new","schema":2}"#] {
        let error = Machine::from_json(text).unwrap_err();
        assert!(error.to_string().contains("schema 2"), "{error}");
        assert!(error.hint().unwrap().contains("upgrade"));
    }
}

#[test]
fn one_snapshot_is_not_two() {
    let error = Machine::from_json(&labelled("a").repeat(2)).unwrap_err();
    assert!(error.to_string().contains("found 2"));
}

#[test]
fn damage_never_panics_and_spares_the_next_line() {
    let good = labelled("good");
    let mut random = fastrand::Rng::with_seed(1);
    let debris = [
        "{", "}", "[", "]", "\"", ":", ",", "\n", "\n ", "é", "-1", "1e999", "null", "\\",
    ];
    for _ in 0..1000 {
        let mut text = if random.bool() {
            good.clone()
        } else {
            pretty(&good)
        };
        for _ in 0..random.usize(1..5) {
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let end = text.floor_char_boundary(start + random.usize(..20));
            text.replace_range(start..end, random.choice(debris).unwrap());
        }
        let (_, last) = read_all(&format!("{text}\n{good}")).pop().unwrap();
        assert_eq!(last.unwrap().label(), Some("good"), "{text}");
    }
}

#[test]
fn a_repeat_keeps_its_own_label_and_schema() {
    let text = [
        r#"{"schema":1,"label":"a","host":{"wsl":true}}"#,
        r#"{"schema":1,"label":"b","host":{"wsl":true}}"#,
        r#"{"schema":1,"host":{"wsl":true}}"#,
        r#"{"schema":9,"host":{"wsl":true}}"#,
        r#"{"schema":1,"host":{},"label":"c"}"#,
        r#"{"schema":1,"host":{},"label":"c"}"#,
    ];
    let read = Machine::all_from_json(&(text.join("\n") + "\n"));
    let read = read
        .iter()
        .map(|one| one.as_ref().ok().map(|one| (one.label(), one.host.wsl)));
    let (a, b, c) = (Some("a"), Some("b"), Some("c"));
    assert_eq!(
        read.collect::<Vec<_>>(),
        [
            Some((a, true)),
            Some((b, true)),
            Some((None, true)),
            None,
            Some((c, false)),
            Some((c, false))
        ]
    );
}
