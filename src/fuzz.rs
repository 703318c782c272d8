//! Each parser, and what follows from its result, as a function of bytes. See scripts/test/fuzz.sh.

use std::io::Cursor;
use std::path::Path;
use std::sync::LazyLock;

use crate::base::text;
use crate::binary::{arch_string, elf, fatbin, ld_cache, metadata, pe, tensorflow, version_py};
use crate::matrix::Overlay;
use crate::project::{self, Format, Options};
use crate::{Description, Error, Machine, Matrix, Request, Shell, render};

static MATRIX: LazyLock<Matrix> = LazyLock::new(Matrix::embedded);

/// The parser of this name.
pub fn parser(name: &str) -> Option<fn(&[u8])> {
    Some(match name {
        "log" => log,
        "snapshot" => snapshot,
        "requirements" => |bytes| project("requirements.txt", Format::Requirements, bytes),
        "environment" => |bytes| project("environment.yml", Format::Environment, bytes),
        "pyproject" => |bytes| project("pyproject.toml", Format::Pyproject, bytes),
        "index" => |bytes| crate::system::update::read_listing(text::decode(bytes)),
        "update" => update,
        "binary" => binary,
        _ => return None,
    })
}

fn machine() -> Result<Machine, Error> {
    Description::new()
        .gpu("h100")
        .driver("535")
        .python("3.10")
        .machine(&MATRIX)
}

fn log(bytes: &[u8]) {
    let _ = crate::explain(bytes, &MATRIX);
}

fn snapshot(bytes: &[u8]) {
    for machine in Machine::all_from_json(&text::decode(bytes))
        .iter()
        .flatten()
    {
        let report = crate::check(machine, &MATRIX);
        let doubts = crate::check::Doubts::of(machine, &MATRIX);
        render::screen::screen(machine, &MATRIX, &report, &doubts, Shell::Cmd);
        assert!(Machine::from_json(&machine.to_json()).is_ok());
    }
}

fn project(name: &str, format: Format, bytes: &[u8]) {
    let load = |path: &Path| match path.to_str() {
        Some(own) if own == name => Ok(text::decode(bytes)),
        _ => Ok("numpy==2.1\n".to_owned()),
    };
    if let (Ok(project), Ok(machine)) = (project::read(Path::new(name), &load), machine()) {
        let options = Options {
            output: (bytes.len() % 2 == 0).then_some(format),
            ..Options::default()
        };
        let _ = project::review(
            &project,
            &[&machine],
            &MATRIX,
            &Request::new(),
            &options,
            None,
        );
    }
}

fn update(bytes: &[u8]) {
    if let (Ok(overlay), Ok(machine)) = (Overlay::parse(&text::decode(bytes)), machine()) {
        let _ = crate::resolve(&machine, &Matrix::embedded().with(overlay), &Request::new());
    }
}

fn binary(bytes: &[u8]) {
    let file = || Cursor::new(bytes);
    elf::dynamic(file());
    elf::imports(file(), |_| true);
    elf::exports(file(), |_| true);
    elf::strike_exported(file(), &mut [&b"main"[..]].into());
    elf::versioned_imports(file(), |_| true);
    pe::read(file());
    fatbin::gpu_code(file());
    fatbin::any_gpu_code(file());
    arch_string::find(file());
    ld_cache::entries(bytes).count();
    let text = String::from_utf8_lossy(bytes);
    arch_string::from_nvcc_flags(&text);
    metadata::parse(&text);
    tensorflow::parse(&text);
    version_py::parse(&text);
}
