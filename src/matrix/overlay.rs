//! What updates have added: the file in the user's data folder, which `matrix export` also writes.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use super::{Date, Record};
use crate::base::error::{Error, Result};

/// Raised only when a release that reads this format would misread the next. New fields, and
/// records that an older release cannot understand, need no new format.
const FORMAT: u64 = 1;

#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Overlay {
    /// When an index that had the newest release was last read in full.
    pub checked: Option<Date>,
    /// One for each build, in order.
    records: Vec<Record>,
    /// Why each record that could not be understood was left out.
    pub skipped: Vec<String>,
    /// Those records as they were written. A newer envcheck may have stored them, and reads them.
    unread: Vec<Value>,
}

#[derive(Deserialize)]
struct Document {
    checked: Option<Date>,
    builds: Vec<Value>,
}

impl Overlay {
    pub(crate) const MOST_RECORDS: usize = 10_000;
    pub(crate) const LIMIT_MIB: u64 = 8;

    pub(crate) fn parse(text: &str) -> Result<Self> {
        let foreign =
            |cause: &dyn std::fmt::Display| Error::new(format!("not a matrix update ({cause})"));
        let value: Value = serde_json::from_str(text).map_err(|cause| foreign(&cause))?;
        match value.get("format").and_then(Value::as_u64) {
            Some(FORMAT) => {}
            Some(later) if later > FORMAT => {
                return Err(Error::new(format!(
                    "a matrix update in format {later}, which needs a newer envcheck"
                )));
            }
            _ => return Err(foreign(&"it has no `format` number")),
        }
        let document = Document::deserialize(value).map_err(|cause| foreign(&cause))?;
        if document.builds.len() > Self::MOST_RECORDS {
            return Err(foreign(&format!(
                "it has more than {} builds",
                Self::MOST_RECORDS
            )));
        }
        let mut overlay = Self {
            checked: document.checked,
            ..Self::default()
        };
        let mut records = Vec::new();
        for (number, value) in (1..).zip(document.builds) {
            let record = Record::deserialize(&value).map_err(|cause| Error::new(cause.to_string()));
            match record.and_then(Record::validated) {
                Ok(record) => records.push(record),
                Err(error) => {
                    let error = error.to_string();
                    overlay
                        .skipped
                        .push(format!("build {number}: {error:.200}"));
                    overlay.unread.push(value);
                }
            }
        }
        overlay.add(records);
        Ok(overlay)
    }

    /// JSON with one build on each line, so that two exports can be compared by eye.
    pub(crate) fn to_json(&self) -> String {
        let checked = self
            .checked
            .map(|date| format!("\"checked\": \"{date}\", "))
            .unwrap_or_default();
        let lines: Vec<String> = self
            .records
            .iter()
            .flat_map(serde_json::to_string)
            .chain(self.unread.iter().map(Value::to_string))
            .map(|line| format!("\n  {line}"))
            .collect();
        format!(
            "{{\"format\": {FORMAT}, {checked}\"builds\": [{}\n]}}\n",
            lines.join(",")
        )
    }

    pub(crate) fn is_of_later_format(text: &str) -> bool {
        let value: Value = serde_json::from_str(text).unwrap_or_default();
        value["format"].as_u64() > Some(FORMAT)
    }

    pub(crate) fn records(&self) -> &[Record] {
        &self.records
    }

    /// Of two records of one build, the one learned later wins.
    pub(crate) fn add(&mut self, records: impl IntoIterator<Item = Record>) {
        let mut by_build = BTreeMap::new();
        for record in std::mem::take(&mut self.records).into_iter().chain(records) {
            let key = record.key();
            let merged = match by_build.remove(&key) {
                Some(known @ Record { learned, .. }) if learned > record.learned => {
                    known.over(record)
                }
                Some(known) => record.over(known),
                None => record,
            };
            by_build.insert(key, merged);
        }
        self.records = by_build.into_values().collect();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matrix::{Build, Matrix};

    /// Written by the first release. It must never be edited: add another for a new format.
    const FORMAT_1: &str = include_str!("../../tests/fixtures/matrix/update-format-1.json");

    fn one(record: &str) -> Overlay {
        Overlay::parse(&format!(r#"{{"format": 1, "builds": [{record}]}}"#)).unwrap()
    }

    fn linux_torch(matrix: &Matrix, version: &str, variant: &str) -> Build {
        let is_it = |build: &&Build| {
            build.version.to_string() == version
                && build.variant.to_string() == variant
                && build.platform.to_string() == "Linux x86_64"
        };
        matrix.builds("torch").iter().find(is_it).unwrap().clone()
    }

    #[test]
    fn the_first_format_still_opens_and_serves() {
        let overlay = Overlay::parse(FORMAT_1).unwrap();
        assert_eq!(overlay.skipped, [""; 0]);
        assert_eq!(Overlay::parse(&overlay.to_json()).unwrap(), overlay);

        let matrix = Matrix::embedded().with(overlay);
        let torch = linux_torch(&matrix, "2.90.0", "cu139");
        assert_eq!(
            torch.code.as_ref().unwrap().to_string(),
            "sm_80 sm_90 sm_120"
        );
        let python = "3.13".parse().unwrap();
        let vision = matrix.builds("torchvision").last().unwrap();
        assert_eq!(vision.version.to_string(), "0.90.0");
        assert!(
            vision.pythons.contains(python) && crate::compat::conflict(vision, &torch).is_none()
        );
        let windows = matrix.builds("torch").last().unwrap();
        assert_eq!(windows.cudnn, torch.cudnn);
    }

    #[test]
    fn a_newer_table_wins_unless_it_only_guesses() {
        let is_applied = |platform: &str, learned: &str| {
            let matrix = Matrix::embedded().with(one(&format!(
                r#"{{"package": "torch", "version": "2.6.0", "variant": "cu126", "platform": "{platform}",
                     "learned": "{learned}", "python": "3.12", "code": "sm_90"}}"#
            )));
            matrix
                .builds("torch")
                .iter()
                .any(|build| build.pythons.iter().count() == 1)
        };
        assert!(!is_applied("linux", "2026-01-01"));
        assert!(is_applied("linux", "2999-01-01"));
        assert!(
            is_applied("windows", "2026-01-01"),
            "its GPU code is only inferred"
        );
    }

    #[test]
    fn a_bad_record_is_skipped_and_the_others_serve() {
        for (good, bad) in [
            ("\"cu139\"", "\"cu139; reboot\""),
            ("\"2.90.0\"", "\"2.90.0rc1\""),
            ("\"linux\"", "\"linux-riscv\""),
            ("\"torch\"", "\"--pre\""),
            ("nvidia-cudnn", "$(id)"),
            ("3.12-3.13", "any"),
            ("sm_80 sm_90 sm_120", ""),
        ] {
            let overlay = Overlay::parse(&FORMAT_1.replacen(good, bad, 1)).unwrap();
            assert_eq!(
                (overlay.skipped.len(), overlay.records.len()),
                (1, 3),
                "{bad}"
            );
        }
        let later = FORMAT_1.replace("\"learned\"", "\"new_field\": [], \"learned\"");
        assert_eq!(Overlay::parse(&later).unwrap().records.len(), 4);
    }

    #[test]
    fn a_later_format_is_refused_by_name() {
        let error = Overlay::parse(r#"{"format": 2, "releases": {}}"#).unwrap_err();
        assert!(error.to_string().contains("newer envcheck"));
    }

    #[test]
    fn the_later_record_wins_and_keeps_what_it_does_not_say() {
        let record = |rest: &str| {
            one(&format!(
                r#"{{"package": "torch", "version": "3.0", "variant": "cu140", "platform": "linux", {rest}}}"#
            ))
        };
        let mut overlay = record(r#""learned": "2027-02-01", "python": "3.13""#);
        overlay
            .add(record(r#""learned": "2027-01-01", "python": "3.12", "code": "sm_90""#).records);
        assert_eq!(
            overlay,
            record(r#""learned": "2027-02-01", "python": "3.13", "code": "sm_90""#)
        );
    }

    #[test]
    fn no_damaged_file_causes_a_panic() {
        let mut random = fastrand::Rng::with_seed(6);
        let mut opened = 0;
        for _ in 0..300 {
            let mut bytes = FORMAT_1.as_bytes().to_vec();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..bytes.len());
                bytes[at] = *random.choice(b"0199.-t ,+*\"").unwrap();
            }
            if let Ok(overlay) = Overlay::parse(&String::from_utf8_lossy(&bytes)) {
                opened += 1;
                assert!(
                    !Matrix::embedded()
                        .with(overlay)
                        .builds("torchvision")
                        .is_empty()
                );
            }
        }
        assert!(opened > 20);
    }
}
