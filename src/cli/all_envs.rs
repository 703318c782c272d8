//! `envcheck check --all-envs`.

use super::commands::CommandArgs;
use super::output;
use super::target::{Depth, TargetArgs};
use crate::base::error::{Error, Result};
use crate::check;
use crate::check::Environment;
use crate::machine::Fact;
use crate::matrix::Matrix;
use crate::render::environments::{self, Environments};
use crate::report::Report;
use crate::system::probe::{System, python};

/// Prints the table, and gives every finding in it.
pub(super) fn run(
    target: &TargetArgs,
    matrix: &Matrix,
    json: bool,
    commands: &CommandArgs,
) -> Result<Report> {
    if target.python.is_some() && target.python_path().is_none() {
        return Err(Error::new(
            "--all-envs lists the environments that exist, so --python cannot be a version",
        ));
    }
    // The driver is probed once, and each environment takes its turn in the same machine.
    let mut machine = target.one_machine(matrix, Depth::Planning)?;
    let mut survey = Environments {
        report: Report {
            findings: check::driver_findings(&machine, matrix),
            plan: None,
        },
        environments: Vec::new(),
    };
    for env in python::read_all(&System::real(), target.python_path())? {
        machine.python = Fact::found(env, "found");
        let environment = Environment::judge(&machine, matrix, &survey.report);
        survey.environments.extend(environment);
    }
    let text = || environments::text(&survey, &machine, matrix, commands.shell(&machine));
    output::report(json, &survey, text)?;
    let own = survey.environments.into_iter().flat_map(|env| env.findings);
    survey.report.findings.extend(own);
    Ok(survey.report)
}
