//! A library's version as files state it, for when it cannot be asked.

use std::path::Path;
use std::str::FromStr;

use super::catalog::headers;
use crate::base::version::{CudaVersion, DriverVersion, LibraryVersion};
use crate::machine::LibraryName;
use crate::system::probe::python::paths::{name, real};
use crate::system::probe::python::torch::dll_version;
use crate::system::probe::system::read_small;

/// The version of cudart, cuDNN or cuBLAS, and what states it.
pub(super) fn version(library: LibraryName, path: &Path) -> Option<(LibraryVersion, &'static str)> {
    let target = real(path);
    let number = name(&target).split_once(".so.").map(|(_, number)| number);
    // A wheel's file is named for its interface alone: cudart 11.7 is `libcudart.so.11.0`.
    let in_name = || {
        number
            .filter(|number| number.split('.').count() >= 3)?
            .parse()
            .ok()
    };
    let in_header = || {
        let version = header_version(library, &target)?;
        let major = version.0.major.to_string();
        let is_its_own = number.is_none_or(|number| number.split('.').next() == Some(&major));
        is_its_own.then_some(version)
    };
    dll_version(path)
        .map(|version| (version, "its version resource"))
        .or_else(|| Some((in_name()?, "its file name")))
        .or_else(|| Some((in_header()?, "its header")))
}

/// `libcuda.so.1` is a link to `libcuda.so.535.104.05`.
pub(super) fn driver(path: &Path) -> Option<DriverVersion> {
    name(&real(path)).split_once(".so.")?.1.parse().ok()
}

fn header_version(library: LibraryName, path: &Path) -> Option<LibraryVersion> {
    let (headers, macros) = headers(library);
    let include = path.parent()?.parent()?.join("include");
    headers.iter().find_map(|header| {
        let text = read_small(&include.join(header))?;
        let numbers = macros.iter().map(|name| defined(&text, name));
        match numbers.collect::<Option<Vec<u64>>>()?[..] {
            [major, minor, patch] => Some(LibraryVersion::new(major, minor, patch)),
            [packed] => Some(CudaVersion::from_api(packed.try_into().ok()?)?.into()),
            _ => None,
        }
    })
}

/// The number that a C header gives to a macro.
pub(crate) fn defined<T: FromStr>(header: &str, name: &str) -> Option<T> {
    header.lines().find_map(|line| {
        let mut words = line.strip_prefix("#define")?.split_whitespace();
        (words.next()? == name).then(|| words.next()?.parse().ok())?
    })
}
