//! Gives commands to real shells. The program that they start is this test binary, which reports
//! what it received.

#[cfg(windows)]
use std::os::windows::process::CommandExt;
use std::process::Command;

use super::{Shell, command};
use crate::plan::Step;

/// The arguments that make this binary report those after them.
const REPORT: [&str; 5] = [
    "plan::shell::real_shell_tests::report_what_was_received",
    "--exact",
    "--ignored",
    "--nocapture",
    "--",
];
const MARKER: &str = "received: ";
const VARIABLES: [&str; 2] = ["PASTED_FIRST", "PASTED_SECOND"];

#[rustfmt::skip]
const USUAL: &[&str] = &[
    "numpy<2", "torch>=2.4,<2.8", "pytorch=*=cuda*", "torch==2.5.1+cu118", "torch~=2.4",
    "torch!=2.5", "jax[cuda12]", "--index-url=https://example.org/whl/cu118", "3.10", "7.5;8.6+PTX",
    r"C:\Program Files (x86)\显卡 env", "https://example.org/a?b=1&c=%2B", "import torch; print('x')",
];
#[rustfmt::skip]
const AWKWARD: &[&str] = &[
    "a,b", "@a", "a@b", "~", "=a", "#a", "-a.b", "-a:b", "-", "--", "0x10", "1kb", "1e3", "007", "$PATH",
    "$(a)", "`a`", "{a,b}", "a|b", "a&b", "a^b", "a;b", "it's $5", "\u{2018}a\u{2019} $b",
    "\u{201c}a\u{201d}", "\u{2013}a", "a\u{3000}b", r"C:\a\",
];
const EXPANDING: &[&str] = &["%PATH%", "100%", r"a\%b", "%PATH:a=b%", "!PATH!"];
const UNQUOTABLE_IN_5: &[&str] = &["", r"C:\a b\", r#"say "a & b" now"#, "\"", r#"a\"b"#];
const CONTROLS: &[&str] = &["a\nb", "a\tb'\\", "\x1b[2J$a", "\u{202e}"];

#[test]
#[ignore = "the other tests start it"]
fn report_what_was_received() {
    let arguments: Vec<String> = std::env::args()
        .skip_while(|argument| argument != "--")
        .skip(1)
        .collect();
    let values = VARIABLES.map(|name| std::env::var(name).ok());
    let report = serde_json::to_string(&(arguments, values)).unwrap();
    // Bytes in decimal pass through any code page.
    println!("\n{MARKER}{:?}", report.as_bytes());
}

type Received = (Vec<String>, [Option<String>; 2]);

/// The arguments of one command, and the words that its variables are made of.
type Case<'a> = (&'a [&'a str], &'a [&'a str]);

/// `run` gives lines to a shell, in order, and returns all that it printed.
fn assert_received(shell: Shell, cases: &[Case], run: impl Fn(&[String]) -> String) {
    let folder = tempfile::Builder::new()
        .prefix("显卡 (it's) & co")
        .tempdir()
        .unwrap();
    let program = folder.path().join("reporter.exe");
    let this = std::env::current_exe().unwrap();
    // A link, where a copy could still be open for writing in another test's child.
    #[cfg(unix)]
    std::os::unix::fs::symlink(this, &program).unwrap();
    #[cfg(not(unix))]
    std::fs::copy(this, &program).unwrap();
    let start = [&[program.to_str().unwrap()], &REPORT[..]].concat();
    let (mut lines, mut expected) = (Vec::new(), Vec::<Received>::new());
    for (words, values) in cases {
        let step = Step::new(start.iter().chain(*words).copied());
        let arguments: Vec<String> = words.iter().map(|&word| word.to_owned()).collect();
        let values = [values.concat(), values.join(" ")];
        let with_variables = step
            .clone()
            .with_env(VARIABLES[0], &values[0])
            .with_env(VARIABLES[1], &values[1]);
        lines.extend([command(&with_variables, shell), command(&step, shell)]);
        expected.push((arguments.clone(), values.map(Some)));
        expected.push((arguments, [Some("kept".to_owned()), None]));
    }
    let printed = run(&lines);
    let received = reports(&printed);
    for ((line, expected), received) in lines.iter().zip(&expected).zip(&received) {
        assert_eq!(received, expected, "{line}\n{printed}");
    }
    assert_eq!(received.len(), expected.len(), "{printed}");
}

fn reports(printed: &str) -> Vec<Received> {
    printed
        .lines()
        .filter_map(|line| line.strip_prefix(MARKER))
        .map(|bytes| serde_json::from_str::<Vec<u8>>(bytes).unwrap())
        .map(|report| serde_json::from_slice(&report).unwrap())
        .collect()
}

fn output(shell: &mut Command) -> String {
    let folder = tempfile::tempdir().unwrap();
    shell.current_dir(&folder).env(VARIABLES[0], "kept");
    let output = shell.output().unwrap();
    String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()
}

fn everything() -> [Case<'static>; 5] {
    [USUAL, AWKWARD, EXPANDING, UNQUOTABLE_IN_5, CONTROLS].map(|words| (words, words))
}

#[test]
#[cfg(unix)]
fn bash_passes_every_word_on() {
    assert_received(Shell::Bash, &everything(), |lines| {
        output(Command::new("bash").arg("-c").arg(lines.join("\n")))
    });
}

#[cfg(windows)]
fn assert_cmd_passes_on(cases: &[Case]) {
    assert_received(Shell::Cmd, cases, |lines| {
        // Both in one cmd, so that a variable which outlived the first would show in the second.
        let run = |pair: &[String]| {
            output(Command::new("cmd").raw_arg(format!("/d /s /c \"{}\"", pair.join(" & "))))
        };
        lines.chunks(2).map(run).collect()
    });
}

#[test]
#[cfg(windows)]
fn cmd_passes_every_word_on() {
    assert_cmd_passes_on(&[
        (USUAL, USUAL),
        (AWKWARD, AWKWARD),
        (EXPANDING, USUAL),
        (UNQUOTABLE_IN_5, USUAL),
    ]);
}

#[test]
#[cfg(windows)]
#[ignore = "needs real Windows: Wine's `set` expands its argument a second time"]
fn cmd_sets_any_value() {
    assert_cmd_passes_on(&[(USUAL, EXPANDING), (USUAL, UNQUOTABLE_IN_5)]);
}

/// Runs a script, and returns all that it printed.
fn powershell(program: &str, script: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("pasted.ps1");
    // Version 5 reads UTF-8 only after a byte order mark.
    std::fs::write(&path, format!("\u{feff}{script}")).unwrap();
    let mut shell = Command::new(program);
    shell.args(["-NoProfile", "-ExecutionPolicy", "Bypass", "-File"]);
    shell.env("POWERSHELL_TELEMETRY_OPTOUT", "1");
    shell.env("POWERSHELL_UPDATECHECK", "Off");
    #[cfg(windows)]
    {
        // A hidden console: under Wine, PowerShell runs nothing without one.
        const CREATE_NO_WINDOW: u32 = 0x0800_0000;
        shell.creation_flags(CREATE_NO_WINDOW);
    }
    output(shell.arg(path))
}

#[test]
#[ignore = "needs pwsh"]
fn powershell_7_passes_every_word_on() {
    // Legacy is how version 5 passes arguments.
    for style in ["Standard", "Legacy"] {
        let preamble = format!("$PSNativeCommandArgumentPassing = '{style}'");
        assert_received(Shell::PowerShell, &everything(), |lines| {
            powershell("pwsh", &format!("{preamble}\n{}", lines.join("\n")))
        });
    }
}

#[test]
#[cfg(windows)]
#[ignore = "needs pwsh"]
fn powershell_7_passes_ranges_through_a_conda_that_is_a_batch_file() {
    let folder = tempfile::tempdir().unwrap();
    let this = std::env::current_exe().unwrap();
    let batch = format!("@\"{}\" {} %*\r\n", this.display(), REPORT.join(" "));
    std::fs::write(folder.path().join("conda.bat"), batch).unwrap();
    let step = Step::new(["conda", "numpy<2", "torch>=2.4,<2.8", "pytorch=*=cuda*"]);
    let line = command(&step, Shell::PowerShell);
    let script = format!(
        "$env:PATH = '{};' + $env:PATH\n{line}",
        folder.path().display()
    );
    let printed = powershell("pwsh", &script);
    let arguments: Vec<_> = reports(&printed).into_iter().map(|each| each.0).collect();
    assert_eq!(
        arguments,
        [["numpy <2", "torch >=2.4,<2.8", "pytorch=*=cuda*"]]
    );
}

#[test]
#[cfg(windows)]
#[ignore = "needs real Windows"]
fn powershell_5_passes_every_word_on() {
    assert_received(Shell::PowerShell, &everything(), |lines| {
        powershell("powershell", &lines.join("\n"))
    });
}
