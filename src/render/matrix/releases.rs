//! The table of the releases of a package other than torch and its companions.

use serde::Serialize;

use super::row::{Footnote, Row, about, code, legend, obstacles};
use super::{Column, cell, titled};
use crate::base::version::{PythonVersion, Pythons};
use crate::compat::Target;
use crate::matrix::Matrix;
use crate::render::style::{paragraphs, prose};

#[derive(Serialize)]
pub(crate) struct OfPackage {
    pub package: String,
    /// The extra that brings CUDA and cuDNN.
    pub extra: Option<String>,
    /// The releases of torch that it works with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub torch: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub third_party: Option<String>,
    pub python: Vec<PythonVersion>,
    pub requires: Vec<String>,
    /// What its metadata should require, and does not.
    pub also_needs: Vec<String>,
    pub needs_system_cuda: bool,
}

const FOOTNOTES: [Footnote<OfPackage>; 5] = [
    Footnote {
        word: "third-party",
        meaning: "others than its makers built it. A plan takes it only with --third-party.",
        holds: |row| row.own.third_party.is_some(),
    },
    Footnote {
        word: "expected",
        meaning: "its makers' build scripts make it, but it was not seen.",
        holds: |row| !row.known_to_exist,
    },
    Footnote {
        word: "system",
        meaning: "brings no CUDA or cuDNN, and loads the system's.",
        holds: |row| row.own.needs_system_cuda,
    },
    Footnote {
        word: "compat",
        meaning: "runs by CUDA's minor-version compatibility.",
        holds: |row| row.minor_compat,
    },
    Footnote {
        word: "PTX",
        meaning: "the driver must compile its code for this GPU at first use.",
        holds: |row| row.ptx_only,
    },
];

pub(crate) fn releases(rows: &[Row<OfPackage>], target: &Target, matrix: &Matrix) -> String {
    let about = about("GPU wheels", target, matrix);
    if rows.is_empty() {
        return prose(&format!(
            "There are no such {about}. `envcheck resolve` says why."
        ));
    }
    let needs_torch = rows.iter().any(|row| row.own.torch.is_some());
    let obstacles = obstacles(rows);
    let columns: &[Column<Row<OfPackage>>] = &[
        ("Release", &|Row { own, version, .. }| match &own.extra {
            Some(extra) => format!("{}[{extra}]=={version}", own.package),
            None => format!("{}=={version}", own.package),
        }),
        ("CUDA", &|row| cell(&row.cuda)),
        (if needs_torch { "torch" } else { "cuDNN" }, &|row| {
            row.own.torch.clone().unwrap_or_else(|| cell(&row.cudnn))
        }),
        ("Python", &|row| {
            Pythons::from_iter(row.own.python.clone()).to_string()
        }),
        ("GPU code (sm)", &|row| match row.code {
            Some(_) => code(&row.code),
            None if row.lowest_driver.is_some() => "unknown".into(),
            None => "as torch".into(),
        }),
        ("Min driver", &|row| cell(&row.lowest_driver)),
        ("glibc", &|row| cell(&row.glibc)),
        ("Notes", &|row| row.notes(&obstacles, &FOOTNOTES)),
    ];
    let lead = prose(&format!("The {about}:"));
    paragraphs([lead, titled(rows, columns), legend(rows, &FOOTNOTES)])
}
