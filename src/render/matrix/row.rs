//! What the table of torch's builds has in common with that of another package's releases.

use serde::Serialize;

use super::cell;
use crate::base::text::list;
use crate::base::version::{
    CudaVersion, DriverVersion, GlibcVersion, GpuCode, LibraryVersion, PackageVersion,
};
use crate::compat::Target;
use crate::matrix::Matrix;
use crate::render::style::wrap;

/// A build, what it needs, and how it fits the described machine.
#[derive(Serialize)]
pub(crate) struct Row<T> {
    pub version: PackageVersion,
    pub variant: String,
    /// None for a CPU build, and for plain Python.
    pub cuda: Option<CudaVersion>,
    pub code: Option<GpuCode>,
    pub cudnn: Option<LibraryVersion>,
    pub glibc: Option<GlibcVersion>,
    pub lowest_driver: Option<DriverVersion>,
    /// False where only build scripts suggest it.
    pub known_to_exist: bool,
    pub minor_compat: bool,
    pub ptx_only: bool,
    pub obstacle: Option<String>,
    #[serde(flatten)]
    pub own: T,
}

/// A word in the column of notes.
pub(super) struct Footnote<T> {
    pub word: &'static str,
    pub meaning: &'static str,
    pub holds: fn(&Row<T>) -> bool,
}

impl<T> Row<T> {
    /// Its obstacle's number among the table's, and its footnotes.
    pub(super) fn notes(&self, obstacles: &[&String], footnotes: &[Footnote<T>]) -> String {
        let is_own = |why: &&String| Some(*why) == self.obstacle.as_ref();
        let place = obstacles.iter().position(is_own);
        let mut notes = Vec::from_iter(place.map(|place| format!("NO({})", place + 1)));
        let footnotes = footnotes.iter().filter(|footnote| (footnote.holds)(self));
        notes.extend(footnotes.map(|footnote| footnote.word.to_owned()));
        notes.join(", ")
    }
}

/// Each reason once.
pub(super) fn obstacles<T>(rows: &[Row<T>]) -> Vec<&String> {
    let mut distinct = Vec::new();
    for reason in rows.iter().flat_map(|row| &row.obstacle) {
        if !distinct.contains(&reason) {
            distinct.push(reason);
        }
    }
    distinct
}

/// What the notes of these rows mean.
pub(super) fn legend<T>(rows: &[Row<T>], footnotes: &[Footnote<T>]) -> String {
    let refusals = (1..)
        .zip(obstacles(rows))
        .map(|(number, why)| wrap(&format!("NO({number}): "), 2, &format!("it {why}.")));
    let footnotes = footnotes
        .iter()
        .filter(|footnote| rows.iter().any(footnote.holds));
    let footnotes =
        footnotes.map(|footnote| wrap(&format!("{}: ", footnote.word), 2, footnote.meaning));
    refusals.chain(footnotes).collect()
}

/// What a table is about.
pub(super) fn about(source: &str, target: &Target, matrix: &Matrix) -> String {
    let mut facts = vec![target.platform.to_string()];
    facts.extend((!target.driver.assumed).then(|| target.driver.to_string()));
    facts.extend(target.gpus.iter().map(ToString::to_string));
    facts.extend(target.python.map(|python| format!("Python {python}")));
    facts.extend(target.glibc.map(|glibc| format!("glibc {glibc}")));
    let (facts, date) = (list(facts, "and"), matrix.date());
    format!("{source} for {facts} (matrix of {date})")
}

/// `75 80 86 PTX 86`.
pub(super) fn code(code: &Option<GpuCode>) -> String {
    let code = cell(code).replace("sm_", "");
    code.replacen("compute_", "PTX ", 1).replace("compute_", "")
}
