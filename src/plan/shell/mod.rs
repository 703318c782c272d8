//! Quotes commands for a shell.

mod bash;
mod cmd;
mod powershell;
#[cfg(test)]
mod real_shell_tests;

use crate::base::platform::Os;
use crate::base::text::printable;
use crate::plan::Step;

/// A shell that commands can be quoted for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shell {
    /// bash, zsh and other POSIX shells.
    Bash,
    /// Windows PowerShell 5 and PowerShell 7.
    PowerShell,
    /// Windows' `cmd.exe`.
    Cmd,
}

impl Shell {
    pub(crate) fn usual_on(os: Os) -> Self {
        if os == Os::Windows {
            Self::PowerShell
        } else {
            Self::Bash
        }
    }
}

/// The line to paste. It holds no control character, whatever the step does.
///
/// The step's variables last only for its command. A step without a command just sets them.
pub(crate) fn command(step: &Step, shell: Shell) -> String {
    let path = step.first_on_path.iter().map(|folder| Variable {
        keeps_old: true,
        ..Variable::new(("PATH", folder))
    });
    let mut variables: Vec<Variable> = step.env().map(Variable::new).chain(path).collect();
    for variable in &mut variables {
        let inside = step
            .here
            .as_ref()
            .and_then(|here| variable.value.strip_prefix(here.as_str()));
        if let Some(inside) = inside.filter(|inside| inside.starts_with(['/', '\\'])) {
            (variable.value, variable.is_from_here) = (inside, true);
        }
    }
    match shell {
        Shell::Bash => bash::line(&variables, &step.argv),
        Shell::PowerShell => powershell::line(&variables, &step.argv),
        Shell::Cmd => cmd::line(&variables, &step.argv),
    }
}

struct Variable<'a> {
    /// An identifier, so that it is syntax in no shell.
    name: String,
    value: &'a str,
    /// The value follows the current folder.
    is_from_here: bool,
    /// It is a list of folders, whose present entries follow the value.
    keeps_old: bool,
}

impl<'a> Variable<'a> {
    /// The value as a shell writes it, with that shell's words for the folder and the old value.
    fn between(&self, here: &str, value: String, old: &str) -> String {
        let (here, old) = (
            if self.is_from_here { here } else { "" },
            if self.keeps_old { old } else { "" },
        );
        format!("{here}{value}{old}")
    }

    fn new((name, value): (&str, &'a str)) -> Self {
        let mut name = name.replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        if name.chars().next().is_none_or(|c| c.is_ascii_digit()) {
            name.insert(0, '_');
        }
        Self {
            name,
            value,
            is_from_here: false,
            keeps_old: false,
        }
    }
}

/// Whether `word` is not empty, and has only letters and digits of any script and `punctuation`.
fn is_plain(word: &str, punctuation: &str) -> bool {
    !word.is_empty()
        && word
            .chars()
            .all(|c| c.is_alphanumeric() || punctuation.contains(c))
}

/// Whether `c` must not reach a terminal as it is.
fn is_unprintable(c: char) -> bool {
    !printable(c.encode_utf8(&mut [0; 4])).starts_with(c)
}

/// Quotes for the C runtime, which is what splits a Windows command line into arguments.
///
/// A quote is written `""`, not `\"`: cmd and PowerShell 5 count quotes and ignore backslashes.
fn windows_quoted(word: &str) -> String {
    let pieces: Vec<String> = word
        .split('"')
        .map(|piece| {
            let backslashes = piece.len() - piece.trim_end_matches('\\').len();
            format!("\"{piece}{}\"", "\\".repeat(backslashes))
        })
        .collect();
    pieces.concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHELLS: [Shell; 3] = [Shell::Bash, Shell::PowerShell, Shell::Cmd];

    fn lines(step: &Step) -> [String; 3] {
        SHELLS.map(|shell| command(step, shell))
    }

    #[test]
    fn plain_words_get_no_quotes() {
        let line = "python -m pip install torch==2.5.1+cu118 --index-url https://example.org/cu118";
        assert_eq!(lines(&Step::new(line.split(' '))), [line; 3]);
    }

    #[test]
    fn the_usual_windows_command_is_the_same_in_both_shells() {
        let python = r"C:\Users\张三\env\python.exe";
        let step = Step::new([python, "numpy<2", "torch>=2.4,<2.8", "pytorch=*=cuda*"]);
        let expected = format!(r#"{python} "numpy<2" "torch>=2.4,<2.8" "pytorch=*=cuda*""#);
        assert_eq!(command(&step, Shell::PowerShell), expected);
        assert_eq!(command(&step, Shell::Cmd), expected);
    }

    #[test]
    fn a_program_with_a_space_is_still_run() {
        assert_eq!(
            lines(&Step::new([r"C:\Program Files\python.exe", "-V"])),
            [
                r"'C:\Program Files\python.exe' -V",
                r#"& "C:\Program Files\python.exe" -V"#,
                r#""C:\Program Files\python.exe" -V"#,
            ]
        );
    }

    #[test]
    fn variables_last_for_one_command() {
        assert_eq!(
            lines(&Step::new(["conda", "numpy<2"]).with_env("CUDA", "12.4")),
            [
                "CUDA=12.4 conda 'numpy<2'",
                r#"$before = $env:CUDA; $env:CUDA = "12.4"; try { conda "numpy <2" } finally { $env:CUDA = $before }"#,
                r#"cmd /c set "CUDA=12.4" ^&^& conda "numpy<2""#,
            ]
        );
    }

    #[test]
    fn a_step_without_a_command_sets_its_variables() {
        assert_eq!(
            lines(&Step::new::<&str>([]).with_env("A", "1")),
            ["export A=1", r#"$env:A = "1""#, r#"set "A=1""#]
        );
    }

    #[test]
    fn powershell_keeps_the_quotes_that_a_batch_file_needs() {
        assert_eq!(
            command(&Step::new(["conda.BAT", "numpy<2"]), Shell::PowerShell),
            r#"conda.BAT '"numpy<2"'"#
        );
    }

    #[test]
    fn a_range_reaches_conda_whether_or_not_it_is_a_batch_file() {
        let step = Step::new(["conda", "torch>=2.4,<2.8", "a!=1,<2", "pytorch=*=cuda*"]);
        assert_eq!(
            command(&step, Shell::PowerShell),
            r#"conda "torch >=2.4,<2.8" "a !=1,<2" "pytorch=*=cuda*""#
        );
    }

    #[test]
    fn a_name_never_becomes_syntax() {
        let step = Step::new(["x"]).with_env("1;rm", "y");
        assert_eq!(command(&step, Shell::Bash), "_1_rm=y x");
    }

    #[test]
    fn no_control_character_is_printed() {
        let text = "a\x1b[2J\n\r\t\0\u{9b}\u{202e}\u{2028}";
        for line in lines(&Step::new([text, text]).with_env(text, text)) {
            assert_eq!(printable(&line), line);
        }
    }
}
