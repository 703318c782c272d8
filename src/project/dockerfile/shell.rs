//! Enough of the shell's syntax to see the commands of a `RUN`. Nothing is run.

use std::collections::BTreeMap;
use std::iter::Peekable;
use std::str::Chars;

/// Stands for text that only a build would know, such as the output of `$(uname -m)`.
pub(super) const UNKNOWN: char = '\u{fffd}';
/// Variables that double one another must not fill the memory.
const LONGEST_WORD: usize = 16 << 10;
const DEEPEST_EXPANSION: usize = 8;

pub(super) type Variables = BTreeMap<String, String>;

/// What comes after a command.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Then {
    Next,
    /// `||`.
    OnFailure,
}

pub(super) struct Script<'a> {
    rest: Peekable<Chars<'a>>,
    /// False for the arguments of `ENV` and the like, where `;` and `>` are plain text.
    has_operators: bool,
    depth: usize,
}

impl<'a> Script<'a> {
    pub(super) fn new(text: &'a str) -> Self {
        Self {
            rest: text.chars().peekable(),
            has_operators: true,
            depth: 0,
        }
    }

    /// The words of the next command, without its redirections.
    pub(super) fn command(&mut self, variables: &Variables) -> Option<(Vec<String>, Then)> {
        self.rest.peek()?;
        let mut words = Words::default();
        while let Some(c) = self.rest.next() {
            match c {
                '\\' => match self.rest.next() {
                    Some('\n') | None => {}
                    Some(escaped) => words.push(&escaped.to_string()),
                },
                '\'' => words.push(&self.until('\'')),
                '"' => words.push(&self.quoted(variables)),
                '$' | '`' => {
                    let value = self.expansion(c, variables);
                    if self.has_operators && !words.is_assignment() {
                        words.push_split(&value);
                    } else {
                        words.push(&value);
                    }
                }
                ' ' | '\t' => words.end(),
                _ if !self.has_operators => words.push(&c.to_string()),
                '#' if words.current.is_none() => {
                    self.until('\n');
                    break;
                }
                '<' | '>' => {
                    while self.rest.next_if(|c| "<>&".contains(*c)).is_some() {}
                    words.redirect();
                }
                '|' if self.rest.next_if_eq(&'|').is_some() => {
                    return Some((words.finish(), Then::OnFailure));
                }
                '&' | '|' | ';' | '\n' | '(' | ')' => {
                    self.rest.next_if_eq(&'&');
                    break;
                }
                _ => words.push(&c.to_string()),
            }
        }
        Some((words.finish(), Then::Next))
    }

    fn until(&mut self, end: char) -> String {
        self.rest.by_ref().take_while(|&c| c != end).collect()
    }

    /// Up to the bracket that closes the one just read.
    fn bracketed(&mut self, open: char, close: char) -> String {
        let mut depth = 1;
        let inside = self.rest.by_ref().take_while(|&c| {
            depth += i32::from(c == open) - i32::from(c == close);
            depth > 0
        });
        inside.collect()
    }

    fn quoted(&mut self, variables: &Variables) -> String {
        let mut text = String::new();
        while let Some(c) = self.rest.next().filter(|&c| c != '"') {
            match c {
                '\\' => text.push(self.rest.next_if(|c| "$`\"\\".contains(*c)).unwrap_or(c)),
                '$' | '`' => text += &self.expansion(c, variables),
                _ => text.push(c),
            }
            text = bounded(text);
        }
        text
    }

    fn expansion(&mut self, start: char, variables: &Variables) -> String {
        if start == '`' {
            self.until('`');
            return UNKNOWN.into();
        }
        if self.rest.next_if_eq(&'(').is_some() {
            self.bracketed('(', ')');
            return UNKNOWN.into();
        }
        let inside = match self.rest.next_if_eq(&'{') {
            Some(_) => self.bracketed('{', '}'),
            None => std::iter::from_fn(|| self.rest.next_if(|&c| is_name(c))).collect(),
        };
        if inside.is_empty() {
            return "$".into();
        }
        let (name, operation) =
            inside.split_at(inside.find(|c| !is_name(c)).unwrap_or(inside.len()));
        let value = variables.get(name).map(String::as_str);
        let inner = |text: &str| expand(text, variables, self.depth + 1).join(" ");
        let result = (self.depth < DEEPEST_EXPANSION).then(|| operate(value, operation, inner));
        result.flatten().unwrap_or(UNKNOWN.into())
    }
}

fn is_name(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_'
}

fn bounded(text: String) -> String {
    if text.len() > LONGEST_WORD {
        UNKNOWN.into()
    } else {
        text
    }
}

/// `${NAME...}`. A variable that the file does not set may come from the base image, so its value is
/// unknown unless there is a default.
fn operate(
    value: Option<&str>,
    operation: &str,
    expand: impl Fn(&str) -> String,
) -> Option<String> {
    let after = |operators: &[&str]| operators.iter().find_map(|it| operation.strip_prefix(it));
    let filled = value.filter(|value| !value.is_empty());
    if let Some(default) = after(&[":-", ":=", "-"]) {
        return Some(filled.map_or_else(|| expand(default), str::to_owned));
    }
    if let Some(other) = after(&[":+", "+"]) {
        return Some(filled.map(|_| expand(other)).unwrap_or_default());
    }
    let value = value?;
    let plain = |pattern: &str| Some(pattern.replace('\\', "")).filter(|it| !it.contains('*'));
    if let Some(change) = after(&["//", "/"]) {
        let (from, to) = change.split_once('/').unwrap_or((change, ""));
        let count = if operation.starts_with("//") { 64 } else { 1 };
        return Some(value.replacen(&plain(from)?, to, count));
    }
    let kept = match operation {
        "" => Some(value),
        "%.*" => value.rsplit_once('.').map(|(head, _)| head),
        "%%.*" => value.split('.').next(),
        _ => match (after(&["%"]), after(&["#"])) {
            (Some(end), _) => value.strip_suffix(&plain(end)?),
            (_, start) => value.strip_prefix(&plain(start?)?),
        },
    };
    Some(kept.unwrap_or(value).to_owned())
}

/// The arguments of an instruction, as Docker expands them.
pub(super) fn arguments(text: &str, variables: &Variables) -> Vec<String> {
    expand(text, variables, 0)
}

fn expand(text: &str, variables: &Variables, depth: usize) -> Vec<String> {
    let mut script = Script::new(text);
    (script.has_operators, script.depth) = (false, depth);
    script.command(variables).map(|it| it.0).unwrap_or_default()
}

/// The name and the value of `NAME=VALUE`.
pub(super) fn assignment(word: &str) -> Option<(&str, &str)> {
    word.split_once('=')
        .filter(|(name, _)| !name.is_empty() && name.chars().all(is_name))
}

#[derive(Default)]
struct Words {
    done: Vec<String>,
    current: Option<String>,
    /// The next word names the file of a redirection.
    is_redirected: bool,
}

impl Words {
    fn push(&mut self, text: &str) {
        self.current = Some(bounded(self.current.take().unwrap_or_default() + text));
    }

    fn push_split(&mut self, value: &str) {
        for (index, part) in value.split(char::is_whitespace).enumerate() {
            if index > 0 {
                self.end();
            }
            if !part.is_empty() {
                self.push(part);
            }
        }
    }

    fn is_assignment(&self) -> bool {
        let is_first = self
            .done
            .iter()
            .all(|word| word == "export" || word.contains('='));
        is_first && self.current.as_deref().and_then(assignment).is_some()
    }

    fn redirect(&mut self) {
        self.current.take_if(|word| word == "1" || word == "2");
        self.end();
        self.is_redirected = true;
    }

    fn end(&mut self) {
        const MOST_WORDS: usize = 2000;
        if let Some(word) = self.current.take()
            && !std::mem::take(&mut self.is_redirected)
            && self.done.len() < MOST_WORDS
        {
            self.done.push(word);
        }
    }

    fn finish(mut self) -> Vec<String> {
        self.end();
        self.done
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_are_read_as_the_shell_reads_them() {
        let variables = [("V", "12.4.1"), ("TWO", "a b"), ("NONE", "")];
        let variables = variables
            .map(|(name, value)| (name.into(), value.into()))
            .into();
        for (text, expected) in [
            ("a 'b c' && d; e | f", "a,b c/d/e/f"),
            ("pip torch>=2 'x>=1' 2>&1 # no", "pip,torch,x>=1"),
            ("a $TWO \"$TWO\" $NONE", "a,a,b,a b"),
            ("X=$TWO a", "X=a b,a"),
            ("${V%.*} cu${V//./} ${NONE:-${V%%.*}}", "12.4,cu1241,12"),
            ("a-$(uname (x)) $UNSET `b`", "a-\u{fffd},\u{fffd},\u{fffd}"),
        ] {
            let mut script = Script::new(text);
            let each = std::iter::from_fn(|| script.command(&variables));
            let commands: Vec<String> = each.map(|(words, _)| words.join(",")).collect();
            assert_eq!(commands.join("/"), expected);
        }
    }
}
