//! Every Python environment of a machine, one row each.

use serde::Serialize;

use super::style::{DOUBTFUL, FINE, HEADING, WRONG, paint, table};
use super::style::{paragraphs, prose};
use super::{findings, inventory, screen};
use crate::base::text::printable;
use crate::check::{Doubts, Environment};
use crate::machine::{EnvKind, Machine};
use crate::matrix::Matrix;
use crate::plan::shell::Shell;
use crate::report::{Report, Topic};

#[derive(Serialize)]
pub(crate) struct Environments {
    /// What is wrong with the card or the driver, and so with every environment.
    #[serde(flatten)]
    pub report: Report,
    pub environments: Vec<Environment>,
}

impl Environment {
    fn cells(&self) -> Vec<String> {
        // One prefix, such as /usr, can hold several Pythons.
        let executable = self
            .executable
            .as_ref()
            .filter(|_| self.kind == EnvKind::System);
        let place = printable(executable.unwrap_or(&self.prefix));
        let kind = match self.kind {
            EnvKind::Venv => "venv",
            EnvKind::Conda => "conda",
            EnvKind::System => "installation",
            EnvKind::Embedded => "embedded",
            EnvKind::New | EnvKind::Unknown => "folder",
        };
        let verdict = match (self.works, &self.reason) {
            (Some(true), None) => paint(FINE, "yes"),
            (Some(true), Some(reason)) => format!("{}, but: {reason}", paint(DOUBTFUL, "yes")),
            (_, None) => "-".to_owned(),
            (None, Some(reason)) if self.torch.is_some() || self.findings.is_empty() => {
                format!("{}: {reason}", paint(DOUBTFUL, "unknown"))
            }
            (_, Some(reason)) => format!("{}: {reason}", paint(WRONG, "no")),
        };
        vec![
            format!("{} {place}", if self.is_default { '*' } else { ' ' }),
            kind.to_owned(),
            self.python
                .map_or("?".to_owned(), |python| python.to_string()),
            self.torch.as_deref().map_or("none".to_owned(), printable),
            verdict,
        ]
    }
}

pub(crate) fn text(
    survey: &Environments,
    machine: &Machine,
    matrix: &Matrix,
    shell: Shell,
) -> String {
    let driver = &survey.report.findings;
    let rows = inventory::rows(machine, matrix, driver, &Doubts::default());
    let rows = rows
        .iter()
        .filter(|row| matches!(row.topic, Topic::Gpu | Topic::Driver));
    let rows: Vec<_> = rows.flat_map(screen::cells).collect();
    let mut parts = vec![table(&rows), findings::findings(driver, shell)];
    if survey.environments.is_empty() {
        parts.push("No Python was found.\n".to_owned());
    } else {
        let heading = [
            "  Environment",
            "Kind",
            "Python",
            "torch",
            "Works on this GPU",
        ];
        let mut rows = vec![heading.map(|text| paint(HEADING, text)).into()];
        rows.extend(survey.environments.iter().map(Environment::cells));
        parts.push(table(&rows));
        let star = match survey.environments.iter().any(|env| env.is_default) {
            true => "* is the one that is judged by default. ",
            false => "",
        };
        let ending = "`envcheck --python ENVIRONMENT` gives the details and the repair.";
        parts.push(prose(&format!("{star}{ending}")));
    }
    paragraphs(parts)
}
