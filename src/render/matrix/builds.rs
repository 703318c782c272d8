//! Tables of builds.

use serde::Serialize;

use super::Column;
use super::row::{Footnote, Row, about, code, legend, obstacles};
use super::{cell, titled};
use crate::base::version::{DriverVersion, PackageVersion, PythonVersion, Pythons};
use crate::compat::Target;
use crate::matrix::{Channel, Matrix, Record};
use crate::render::style::{paragraphs, prose};

#[derive(Serialize)]
pub(crate) struct OfTorch {
    pub python: Vec<PythonVersion>,
    pub pypi_python: Vec<PythonVersion>,
    pub native_driver: Option<DriverVersion>,
    pub torchvision: Option<PackageVersion>,
    pub torchaudio: Option<PackageVersion>,
    pub requires: Vec<String>,
    /// What its metadata should require, and does not.
    pub also_needs: Vec<String>,
    pub code_confirmed: bool,
    pub older_than_gpu: bool,
}

const FOOTNOTES: [Footnote<OfTorch>; 6] = [
    Footnote {
        word: "PyPI",
        meaning: "the build that PyPI has for this release.",
        holds: |row| !row.own.pypi_python.is_empty(),
    },
    Footnote {
        word: "compat",
        meaning: "runs by CUDA's minor-version compatibility, which does not cover PTX or newer driver calls.",
        holds: |row| row.minor_compat,
    },
    Footnote {
        word: "PTX",
        meaning: "the driver must compile the kernels for this GPU at first use.",
        holds: |row| row.ptx_only,
    },
    Footnote {
        word: "old-CUDA",
        meaning: "its CUDA is older than the GPU, so cuFFT and run-time compilation fail.",
        holds: |row| row.own.older_than_gpu,
    },
    Footnote {
        word: "unseen",
        meaning: "expected from the build scripts, but not seen published.",
        holds: |row| !row.known_to_exist,
    },
    Footnote {
        word: "sm?",
        meaning: "its GPU code is inferred, or not recorded.",
        holds: |row| row.cuda.is_some() && !row.own.code_confirmed,
    },
];

/// With `needs`, a second table says what each build needs.
pub(crate) fn builds(
    rows: &[Row<OfTorch>],
    target: &Target,
    channel: Channel,
    needs: bool,
    driver_fault: Option<String>,
    matrix: &Matrix,
) -> String {
    let source = match channel {
        Channel::Wheel => "wheels of torch",
        Channel::CondaForge => "CUDA builds of pytorch in conda-forge",
        Channel::CondaPytorch => "CUDA builds of pytorch in the pytorch channel",
    };
    let about = about(source, target, matrix);
    if rows.is_empty() {
        let why = match driver_fault {
            Some(fault) => format!("Each {fault}."),
            None => "`envcheck resolve --why` says what is in the way.".to_owned(),
        };
        return prose(&format!("There are no such {about}. {why}"));
    }
    let mut parts = vec![prose(&format!("The {about}:")), fit_table(rows, needs)];
    parts.extend(needs.then(|| needs_table(rows)));
    parts.push(legend(rows, &FOOTNOTES));
    if !needs && target.driver.assumed && target.gpus.is_empty() {
        parts.push(
            "--driver and --gpu, or --here on a machine with a GPU, list only what runs there.\n"
                .into(),
        );
    }
    paragraphs(parts)
}

fn fit_table(rows: &[Row<OfTorch>], needs: bool) -> String {
    let obstacles = obstacles(rows);
    let columns: &[Column<Row<OfTorch>>] = &[
        ("Build", &name),
        ("Python", &|Row { own, .. }| {
            let all = own.python.iter().chain(&own.pypi_python);
            Pythons::from_iter(all.copied()).to_string()
        }),
        ("GPU code (sm)", &|row| code(&row.code)),
        ("Min driver", &|row| {
            cell(&row.lowest_driver.as_ref().filter(|_| !needs))
        }),
        ("Notes", &|row| row.notes(&obstacles, &FOOTNOTES)),
    ];
    titled(rows, columns)
}

fn needs_table(rows: &[Row<OfTorch>]) -> String {
    let columns: &[Column<Row<OfTorch>>] = &[
        ("Build", &name),
        ("Min driver", &|row| cell(&row.lowest_driver)),
        ("Native driver", &|row| cell(&row.own.native_driver)),
        ("cuDNN", &|row| cell(&row.cudnn)),
        ("glibc", &|row| cell(&row.glibc)),
        ("torchvision", &|row| cell(&row.own.torchvision)),
        ("torchaudio", &|row| cell(&row.own.torchaudio)),
        ("Also needs", &|row| row.own.also_needs.join(" ")),
    ];
    titled(rows, columns)
}

fn name(row: &Row<OfTorch>) -> String {
    format!("{}+{}", row.version, row.variant)
}

/// What an update added.
pub(crate) fn learned(records: &[Record]) -> String {
    let name = |it: &Record| format!("{} {}+{}", it.package, it.version, it.variant);
    let columns: &[Column<Record>] = &[
        ("Build", &name),
        ("Platform", &|it| it.platform.platform().to_string()),
        ("Python", &|it| match &it.python {
            Some(tags) if *tags == Pythons::NONE => "not on the index".to_owned(),
            Some(tags) => tags.to_string(),
            None => format!("{} (PyPI)", cell(&it.pypi_python)),
        }),
        ("GPU code (sm)", &|it| code(&it.code)),
    ];
    titled(records, columns)
}
