//! The matrix as tables.

mod builds;
mod releases;
mod row;
mod tables;

pub(crate) use builds::{OfTorch, builds, learned};
pub(crate) use releases::{OfPackage, releases};
pub(crate) use row::Row;
pub(crate) use tables::{DriverRow, architectures, cudnn, drivers, gpus, hazards, mirrors};

use super::style::{HEADING, paint, table};

/// A title, and the cell that a row has under it.
type Column<'a, T> = (&'a str, &'a dyn Fn(&T) -> String);

/// A table under its titles, without the columns that are empty throughout.
fn titled<T>(rows: &[T], columns: &[Column<T>]) -> String {
    if rows.is_empty() {
        return "Nothing in this table fits what was described.\n".to_owned();
    }
    let mut columns = columns.to_vec();
    columns.retain(|(_, cell)| rows.iter().any(|row| !cell(row).is_empty()));
    let titles = columns.iter().map(|(title, _)| paint(HEADING, title));
    let mut lines = vec![titles.collect()];
    let line = |row| columns.iter().map(|(_, cell)| cell(row)).collect();
    lines.extend(rows.iter().map(line));
    table(&lines)
}

/// Empty for what is unknown or does not apply.
fn cell(value: &Option<impl ToString>) -> String {
    value.as_ref().map(ToString::to_string).unwrap_or_default()
}
