//! Looks up what the loaded libraries take from NVIDIA's, in the copies that won.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::Files;
use super::linux::Object;
use crate::binary::elf::VersionedImport;
use crate::machine::loading::{Undefined, component, stem};

/// The first symbol that is lacking, for each pair of libraries. The objects before `first` only
/// provide symbols.
pub(super) fn undefined(files: &dyn Files, objects: &[Object], first: usize) -> Vec<Undefined> {
    let exports = vec![OnceCell::new(); objects.len()];
    let exports_of =
        |index: usize| exports[index].get_or_init(|| files.exports(&objects[index].path));
    let mut undefined = Vec::new();
    for object in objects.iter().skip(first) {
        let mut lacking = HashSet::new();
        for import in cuda_imports(files, object) {
            let provider = objects
                .iter()
                .position(|other| other.answers_to(&import.library));
            let Some(provider) = provider.filter(|index| !lacking.contains(index)) else {
                continue;
            };
            // No exports at all means a table that could not be read. And the loader takes a
            // symbol from any library that has it.
            let has_it = |index| exports_of(index).contains(&import.name);
            if !has_it(provider)
                && !exports_of(provider).is_empty()
                && !(0..objects.len()).any(has_it)
            {
                lacking.insert(provider);
                undefined.push(Undefined {
                    symbol: import.name,
                    needed_by: object.name.clone(),
                    expected_in: import.library,
                    stage: object.stage,
                });
            }
        }
    }
    undefined
}

/// NVIDIA versions most symbols with their library's soname. The others, such as NCCL's, start
/// with its name.
fn cuda_imports(files: &dyn Files, object: &Object) -> Vec<VersionedImport> {
    let mut needed: Vec<&String> = object
        .dynamic
        .needed
        .iter()
        .filter(|name| component(name).is_some())
        .collect();
    if needed.is_empty() {
        return Vec::new();
    }
    let mut imports = files.versioned_imports(&object.path, &|soname| component(soname).is_some());
    needed.retain(|name| imports.iter().all(|import| import.library != **name));
    if needed.is_empty() {
        return imports;
    }
    let stems: Vec<(String, &String)> = needed.into_iter().map(|name| (stem(name), name)).collect();
    let library_of = |symbol: &[u8]| {
        let symbol = symbol.strip_prefix(b"__").unwrap_or(symbol);
        let starts_with = |stem: &str| {
            symbol
                .get(..stem.len())
                .is_some_and(|start| start.eq_ignore_ascii_case(stem.as_bytes()))
        };
        stems
            .iter()
            .find(|(stem, _)| starts_with(stem))
            .map(|(_, library)| *library)
    };
    let named = files.imports(&object.path, &|symbol| library_of(symbol).is_some());
    imports.extend(named.into_iter().filter_map(|name| {
        let library = library_of(name.as_bytes())?.clone();
        Some(VersionedImport { name, library })
    }));
    imports
}
