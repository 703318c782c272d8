//! The tables of drivers, GPUs, cuDNN, hazards and mirrors.

use serde::Serialize;

use super::Column;
use super::{cell, titled};
use crate::base::platform::Os;
use crate::base::version::{Capability, CudaVersion, DriverVersion};
use crate::matrix::{
    Architecture, Confidence, CudaRelease, CudnnRange, GpuModel, Hazard, KnownMirror, Layout,
    Matrix,
};
use crate::render::style::wrap;
use crate::render::style::{paragraphs, prose};

#[derive(Serialize)]
pub(crate) struct DriverRow<'a> {
    cuda: CudaVersion,
    linux: &'a DriverVersion,
    windows: &'a DriverVersion,
    minor_compat_linux: Option<&'a DriverVersion>,
    minor_compat_windows: Option<&'a DriverVersion>,
    capabilities: &'a [Capability],
    max_gcc: Option<u32>,
    max_clang: Option<u32>,
    visual_studio: Option<&'a str>,
    confidence: Confidence,
}

impl<'a> DriverRow<'a> {
    pub(crate) fn of(release: &'a CudaRelease) -> Self {
        // The first release of a major version can have an older driver than that major's floor.
        let lowest = |os| Some(release.minor_compat_driver(os)?.min(release.driver(os)));
        Self {
            cuda: release.version,
            linux: release.driver(Os::Linux),
            windows: release.driver(Os::Windows),
            minor_compat_linux: lowest(Os::Linux),
            minor_compat_windows: lowest(Os::Windows),
            capabilities: &release.capabilities,
            max_gcc: release.max_gcc,
            max_clang: release.max_clang,
            visual_studio: release.visual_studio.as_deref(),
            confidence: release.confidence,
        }
    }
}

pub(crate) fn drivers(rows: &[DriverRow]) -> String {
    let ends = |all: &[Capability]| format!("{}-{}", cell(&all.first()), cell(&all.last()));
    let columns: &[Column<DriverRow>] = &[
        ("CUDA", &|row| row.cuda.to_string()),
        ("Linux", &|row| row.linux.to_string()),
        ("Windows", &|row| row.windows.to_string()),
        ("Min Linux", &|row| cell(&row.minor_compat_linux)),
        ("Min Windows", &|row| cell(&row.minor_compat_windows)),
        ("GPUs", &|row| ends(row.capabilities)),
        ("gcc", &|row| cell(&row.max_gcc)),
        ("clang", &|row| cell(&row.max_clang)),
        ("Visual Studio", &|row| cell(&row.visual_studio)),
    ];
    let legend = "Linux and Windows are the first drivers that fit natively; Min, the oldest that run it by \
                  minor-version compatibility. gcc and clang are the newest that nvcc accepts.";
    paragraphs([titled(rows, columns), prose(legend)])
}

pub(crate) fn gpus(gpus: &[GpuModel], matrix: &Matrix) -> String {
    let known = |gpu: &GpuModel| matrix.architecture(gpu.capability);
    let columns: &[Column<GpuModel>] = &[
        ("GPU", &|gpu| gpu.name.clone()),
        ("Capability", &|gpu| gpu.capability.to_string()),
        ("Chip", &|gpu| gpu.chip.clone()),
        ("Architecture", &|gpu| cell(&known(gpu).map(|it| &it.name))),
        ("CUDA", &|gpu| cell(&known(gpu).map(cuda_span))),
    ];
    titled(gpus, columns)
}

pub(crate) fn architectures(rows: &[&Architecture]) -> String {
    let drivers = |it: &&Architecture| match (it.first_driver_branch, it.last_driver_branch) {
        _ if it.jetson => "JetPack's".to_owned(),
        (Some(first), last) => span(first, last),
        (None, last) => cell(&last.map(|last| format!("to {last}"))),
    };
    let modules = |it: &&Architecture| cell(&it.needs_open_modules.then_some("open only"));
    let columns: &[Column<&Architecture>] = &[
        ("Capability", &|it| it.capability.to_string()),
        ("Architecture", &|it| it.name.clone()),
        ("CUDA", &|it| cuda_span(it)),
        ("Driver branches", &drivers),
        ("Kernel modules", &modules),
    ];
    titled(rows, columns)
}

pub(crate) fn cudnn(rows: &[&CudnnRange]) -> String {
    let columns: &[Column<&CudnnRange>] = &[
        ("cuDNN", &|it| span(&it.first, it.last.as_ref())),
        ("CUDA", &|it| span(it.cuda.0, Some(it.cuda.1))),
        ("Lowest capability", &|it| it.lowest.to_string()),
    ];
    titled(rows, columns)
}

pub(crate) fn hazards(hazards: &[Hazard]) -> String {
    paragraphs(hazards.iter().map(|hazard| {
        let mut out = format!("{}\n", hazard.when);
        if let Some(extra) = &hazard.requires {
            out += &wrap(
                "  ",
                2,
                &format!("Needs {}: {}.", extra.requirement, extra.reason),
            );
        }
        if let Some(warning) = &hazard.warns {
            out += &wrap("  ", 2, &format!("{} {}", warning.summary, warning.remedy));
        }
        out
    }))
}

pub(crate) fn mirrors(mirrors: &[KnownMirror]) -> String {
    let columns: &[Column<KnownMirror>] = &[
        ("Name", &|it| it.name.clone()),
        ("Layout", &|it| match it.layout {
            Layout::Flat => "flat".into(),
            _ => "index".into(),
        }),
        ("URL", &|it| it.url.clone()),
    ];
    titled(mirrors, columns)
}

fn cuda_span(known: &Architecture) -> String {
    span(known.first_cuda, known.last_cuda)
}

fn span<T: std::fmt::Display>(first: T, last: Option<T>) -> String {
    match last {
        Some(last) => format!("{first} to {last}"),
        None => format!("from {first}"),
    }
}
