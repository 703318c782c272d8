//! The revised project as a file. In the project's own format it keeps the comments too.

mod bytes;
mod environment;
mod for_pip;
mod pyproject;
mod requirements;

use std::collections::HashSet;

use super::model::{Format, LineSpan, Project};
use super::read::split_comment;
use super::revision::Revision;
use crate::base::error::Result;
use crate::base::text::printable;
use crate::base::url::without_secrets;

/// A revised project.
pub(crate) struct Contents {
    /// To be shown: without credentials, and with nothing that steers a terminal.
    pub shown: String,
    /// In the project's own format, the text that keeps all of the original.
    pub exact: Option<String>,
}

/// The file, and what the user should know about it.
pub(super) fn contents(revision: &Revision, format: Format) -> Result<(Contents, Vec<String>)> {
    let project = revision.project();
    let is_converted = format != project.format;
    let (full, keeps_layout) = match format {
        Format::Environment | Format::CondaList => environment::file(revision),
        Format::Pyproject => (pyproject::file(revision)?, !is_converted),
        _ => (requirements::file(revision), !is_converted),
    };
    let text = match keeps_layout {
        true => without_own_secrets(&full, project),
        false => without_secrets(&full),
    };
    let index = revision.plan.recipe.index.as_ref();
    let is_exclusive = !revision.keeps_torch() && index.is_some_and(|index| index.exclusive);
    let name = |place: LineSpan| project.document_name(place.document);
    let lock = project.locked.first().map(|locked| name(locked.place));
    let mut lines = revision.lines();
    let elsewhere = lines.find(|(line, edit)| line.is_of_package && edit.is_edit());
    let note = |holds: bool, text: &str| holds.then(|| text.to_owned());
    let notes = [
        note(
            text != full && !keeps_layout,
            "The credentials in the project's URLs are left out. Put them back, or keep them in a .netrc file.",
        ),
        note(
            text != full && keeps_layout,
            "The credentials in the project's URLs are not printed. A file that -o writes keeps them.",
        ),
        note(
            !is_converted && !keeps_layout,
            "The file is written anew, because its layout allows no edit in place.",
        ),
        note(
            revision.drops_hashes() || (project.has_hashes && format != Format::Requirements),
            "The hashes are left out, because pip wants them on every line or on none. Compile the file again to get new ones.",
        ),
        note(
            project.is_conda() && format != Format::Environment,
            "conda's packages are taken to have the same names on PyPI. Check them before you install.",
        ),
        note(
            is_converted && project.is_pyproject(),
            "Extras that were not asked for are left out, and so is the project itself.",
        ),
        note(
            is_exclusive && revision.has_others() && format != Format::Pyproject,
            "This build has the same version as PyPI's, which pip may take instead. Install it first, with the commands of `--format command`.",
        ),
        revision
            .override_cuda()
            .filter(|_| keeps_layout)
            .map(|cuda| {
                format!("Where conda sees no NVIDIA driver, set CONDA_OVERRIDE_CUDA={cuda}.")
            }),
        elsewhere.map(|(line, _)| format!("Make the changes to {} by hand.", name(line.place))),
        lock.filter(|_| !is_converted && text != project.text(0))
            .map(|lock| format!("{lock} must be made again.")),
        revision.workspace_note().filter(|_| is_converted),
    ];
    let shown = text.split_inclusive(['\n', '\t']).map(|piece| {
        let (words, end) = piece.split_at(piece.trim_end_matches(['\n', '\t']).len());
        printable(words) + end
    });
    let contents = Contents {
        shown: shown.collect(),
        exact: keeps_layout.then_some(full),
    };
    Ok((contents, notes.into_iter().flatten().collect()))
}

/// Only a URL that an installer is sent to is taken to have secrets in its query or its path. Any
/// other, such as a link to a video, loses no more than a password.
fn without_own_secrets(text: &str, project: &Project) -> String {
    let requirements = project.dependencies.iter().flat_map(|line| {
        let pins = line.pins.iter().map(|pin| pin.place);
        pins.chain(line.requirement.url.as_ref().map(|_| line.place))
    });
    let indexes = project.indexes.iter().map(|index| index.place);
    let channels = project.conda.channels.iter().map(|(_, place)| *place);
    let places = requirements.chain(indexes).chain(channels);
    let places: HashSet<(usize, usize)> = (places.chain(project.unread.iter().copied()))
        .flat_map(|place| (place.line..=place.last_line).map(move |line| (place.document, line)))
        .collect();
    let mut sent_to = HashSet::new();
    for (document, own) in project.documents.iter().enumerate() {
        let lines = own.text.lines().zip(1..);
        let lines = lines.filter(|(_, number)| places.contains(&(document, *number)));
        sent_to.extend(
            lines
                .flat_map(|(line, _)| words(split_comment(line).0))
                .map(address),
        );
    }
    let has_password = |word: &str| {
        let user = address(word).split_once('@').map(|(user, _)| user);
        user.is_some_and(|user| {
            user.split('/')
                .next()
                .is_some_and(|user| user.contains(':'))
        })
    };
    let hidden = |word| match sent_to.contains(address(word)) || has_password(word) {
        true => without_secrets(word),
        false => word.to_owned(),
    };
    words(text).map(hidden).collect()
}

fn ends_word(c: char) -> bool {
    c.is_whitespace() || c == '"' || c == '\''
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive(ends_word)
}

/// What follows the scheme of a word that is a URL.
fn address(word: &str) -> &str {
    let url = word.split_once("://").unwrap_or_default();
    url.1.trim_end_matches(ends_word)
}
