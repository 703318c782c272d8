//! The folders of src/ import in one direction, as docs/architecture.md orders them.

use std::path::{Path, PathBuf};

use regex::Regex;

const ROOMS: [&str; 16] = [
    "base", "binary", "machine", "matrix", "compat", "solve", "plan", "report", "check", "resolve",
    "project", "explain", "cluster", "system", "render", "cli",
];

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = folder
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| {
            if path.is_dir() {
                files(&path)
            } else {
                vec![path]
            }
        })
        .collect()
}

/// Each source file of a room, without its tests and comments.
fn sources(room: &str) -> Vec<(PathBuf, String)> {
    let is_test = Regex::new(r"(tests|sample|trial|standin|lint\w*)\.rs$").unwrap();
    let comment = Regex::new(r"(?m)^\s*//.*").unwrap();
    let code = |path: PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap().replace('\r', "");
        let code = comment.replace_all(text.split("\nmod tests {").next().unwrap(), "");
        (path, code.into_owned())
    };
    let all = files(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(room));
    all.into_iter()
        .filter(|path| !is_test.is_match(path.to_str().unwrap()))
        .map(code)
        .collect()
}

fn places(room: &str, pattern: &str) -> Vec<PathBuf> {
    let pattern = Regex::new(pattern).unwrap();
    sources(room)
        .into_iter()
        .filter(|(_, code)| pattern.is_match(code))
        .map(|(path, _)| path)
        .collect()
}

#[test]
fn a_room_imports_only_those_before_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    assert_eq!(
        source
            .read_dir()
            .unwrap()
            .flatten()
            .filter(|entry| entry.path().is_dir())
            .count(),
        ROOMS.len()
    );
    for (place, room) in ROOMS.iter().enumerate() {
        let later = ROOMS[place + 1..]
            .iter()
            .fold(String::from(r"\{"), |all, room| format!(r"{all}|{room}\b"));
        assert_eq!(
            places(room, &format!("crate::({later})")),
            [] as [PathBuf; 0]
        );
    }
}

#[test]
fn the_middle_touches_nothing_outside() {
    for room in [
        "binary", "machine", "matrix", "compat", "solve", "plan", "report", "check", "project",
        "explain", "cluster", "render",
    ] {
        let outside = r"std::(fs|process|env::var|env::current)|UNIX_EPOCH|files::(read|write)|Path::new\(\w+\)\.exists";
        assert_eq!(places(room, outside), [] as [PathBuf; 0]);
    }
}

#[test]
fn rendering_runs_no_rules() {
    assert_eq!(
        places(
            "render",
            r"check::[a-z_]+\(|Doubts::of|Judged|resolve::[a-z_:]+\("
        ),
        [] as [PathBuf; 0]
    );
}
