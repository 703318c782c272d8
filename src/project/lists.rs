//! Long lists of requirements go into a file, which the command names.

use super::commands::Commands;
use super::model::one_word;
use crate::base::text::printable;

/// In characters, of the part of a command that can go into a file.
const LONGEST_INLINE: usize = 200;
/// By which a later run knows that it may replace the file.
pub(crate) const LIST_HEADER: &str = "# Written by envcheck for the commands of its plan.\n";

/// Who writes the files.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) enum Lists {
    /// Nobody: the commands hold everything.
    #[default]
    Inline,
    /// This run.
    Written,
    /// This command, which becomes the plan's first.
    WrittenBy(Vec<String>),
}

#[derive(Debug, Clone)]
pub(crate) struct ListFile {
    /// In the current folder.
    pub name: &'static str,
    pub text: String,
}

impl Commands<'_> {
    /// `words` are arguments of `pip install`.
    pub(super) fn short_for_pip(&mut self, words: Vec<String>) -> Vec<String> {
        let mut lines = Vec::new();
        let mut rest = words.iter();
        while let Some(word) = rest.next() {
            lines.push(
                match word.split_once('=').filter(|_| word.starts_with("--")) {
                    Some((option, value)) => format!("{option} {}", one_word(value)),
                    None if word == "-e" || word == "-c" => format!(
                        "{word} {}",
                        rest.next().map(|own| one_word(own)).unwrap_or_default()
                    ),
                    None => word.clone(),
                },
            );
        }
        self.shorten(words, "-r", "envcheck-requirements.txt", &lines)
    }

    pub(super) fn short_for_conda(&mut self, specs: Vec<String>) -> Vec<String> {
        self.shorten(specs.clone(), "--file", "envcheck-conda.txt", &specs)
    }

    fn shorten(
        &mut self,
        words: Vec<String>,
        option: &str,
        name: &'static str,
        lines: &[String],
    ) -> Vec<String> {
        let length: usize = words.iter().map(|word| word.len() + 1).sum();
        if length <= LONGEST_INLINE || self.revision.situation.options.lists == Lists::Inline {
            return words;
        }
        let lines = lines
            .iter()
            .map(|line| printable(line.trim_end_matches('\\')) + "\n");
        let text = LIST_HEADER.to_owned() + &lines.collect::<String>();
        self.lists.push(ListFile { name, text });
        vec![option.to_owned(), name.to_owned()]
    }
}
