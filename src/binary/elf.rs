//! What the dynamic loader reads from a 64-bit little-endian ELF file.

use std::collections::{HashMap, HashSet};
use std::io::{Read, Seek};
use std::ops::Range;

use object::read::elf::{
    Dyn, FileHeader, ProgramHeader, SectionHeader, SectionTable, Sym, VersionTable,
};
use object::{LittleEndian as LE, ReadCache, ReadRef, SectionIndex, StringTable, elf};

use super::{LARGEST_TABLE, lossy};

const MOST_LIBRARIES: usize = 1024;

type Header = elf::FileHeader64<LE>;
type Sections<'a, R> = SectionTable<'a, Header, &'a ReadCache<R>>;

/// The dynamic section: what a file needs, and where it says to look.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Dynamic {
    /// `e_machine`. The loader passes over a library that is for another processor.
    pub machine: u16,
    pub soname: Option<String>,
    pub needed: Vec<String>,
    /// Searched before `LD_LIBRARY_PATH`, also on behalf of the files that this one loads.
    pub rpath: Vec<String>,
    /// Searched after `LD_LIBRARY_PATH`, for this file's own needs. It switches `rpath` off.
    pub runpath: Vec<String>,
    pub executable_stack: bool,
}

/// A symbol whose version names the library that must have it, as most of NVIDIA's do.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct VersionedImport {
    pub name: String,
    /// The soname.
    pub library: String,
}

/// The first bytes of a file say whether it is a 32-bit ELF file.
pub(crate) fn is_32_bit(head: &[u8]) -> bool {
    head.starts_with(b"\x7fELF\x01")
}

/// Reads a few kilobytes, however large the file is.
pub(crate) fn dynamic(file: impl Read + Seek) -> Option<Dynamic> {
    let data = ReadCache::new(file);
    let (header, sections) = headers(&data)?;
    let segments = header.program_headers(LE, &data).ok()?;
    let mut dynamic = Dynamic {
        machine: header.e_machine(LE).0,
        executable_stack: segments.iter().any(|segment| {
            segment.p_type(LE) == elf::PT_GNU_STACK && segment.p_flags(LE).contains(elf::PF_X)
        }),
        ..Dynamic::default()
    };
    let Some((entries, strings)) = sections.dynamic(LE, &data).ok()? else {
        return Some(dynamic);
    };
    for entry in entries
        .iter()
        .take_while(|entry| entry.tag(LE) != elf::DT_NULL)
    {
        let text = || string(&data, &sections, strings, entry.val32(LE)?);
        let folders = || Some(text()?.split(':').map(str::to_owned).collect());
        match entry.tag(LE) {
            elf::DT_NEEDED => dynamic.needed.push(text()?),
            elf::DT_SONAME => dynamic.soname = text(),
            elf::DT_RPATH => dynamic.rpath = folders()?,
            elf::DT_RUNPATH => dynamic.runpath = folders()?,
            _ => {}
        }
    }
    Some(dynamic)
}

/// The `wanted` symbols that must be found elsewhere. Weak ones are left out.
pub(crate) fn imports(
    file: impl Read + Seek,
    wanted: impl Fn(&[u8]) -> bool,
) -> Option<Vec<String>> {
    symbols(file, |it| it.is_undefined(LE) && !it.is_weak(), wanted)
}

/// The `wanted` symbols that it defines. torch's libraries have tens of thousands.
pub(crate) fn exports(
    file: impl Read + Seek,
    wanted: impl Fn(&[u8]) -> bool,
) -> Option<Vec<String>> {
    symbols(file, |it| !it.is_undefined(LE), wanted)
}

/// Takes from `wanted` what the file's hash table shows that it defines, without reading every name.
/// Old files have no such table.
pub(crate) fn strike_exported(file: impl Read + Seek, wanted: &mut HashSet<&[u8]>) -> Option<()> {
    let data = ReadCache::new(file);
    let (_, sections) = headers(&data)?;
    let (hashes, _) = sections.gnu_hash(LE, &data).ok()??;
    let table = sections.symbols(LE, &data, elf::SHT_DYNSYM).ok()?;
    let any_version = VersionTable::default();
    wanted.retain(|name| {
        let found = hashes.find(LE, name, elf::gnu_hash(name), None, &table, &any_version);
        found.is_none_or(|(_, symbol)| symbol.is_undefined(LE))
    });
    Some(())
}

fn symbols(
    file: impl Read + Seek,
    is_of_kind: impl Fn(&elf::Sym64<LE>) -> bool,
    wanted: impl Fn(&[u8]) -> bool,
) -> Option<Vec<String>> {
    let data = ReadCache::new(file);
    let (_, sections) = headers(&data)?;
    let table = sections.symbols(LE, &data, elf::SHT_DYNSYM).ok()?;
    // One read for all the names, where the table itself would make one for each.
    let names = sections.section(table.string_section()).ok()?;
    let names: StringTable = StringTable::new(names.data(LE, &data).ok()?);
    let mut found = Vec::new();
    for symbol in table
        .iter()
        .skip(1)
        .filter(|it| !it.is_local() && is_of_kind(it))
    {
        let name = symbol.name(LE, names).ok()?;
        found.extend(wanted(name).then(|| lossy(name)));
    }
    Some(found)
}

/// What a file must find in the libraries whose sonames are `wanted`. Only those names are read.
pub(crate) fn versioned_imports(
    file: impl Read + Seek,
    wanted: impl Fn(&str) -> bool,
) -> Option<Vec<VersionedImport>> {
    let data = ReadCache::new(file);
    let (_, sections) = headers(&data)?;
    let (mut needs, strings) = sections.gnu_verneed(LE, &data).ok()??;
    let mut libraries = HashMap::new();
    for _ in 0..MOST_LIBRARIES {
        let Some((need, mut versions)) = needs.next().ok()? else {
            break;
        };
        let library = string(&data, &sections, strings, need.vn_file.get(LE))?;
        while wanted(&library)
            && let Some(version) = versions.next().ok()?
        {
            libraries.insert(version.vna_other(LE).index().0, library.clone());
        }
    }
    if libraries.is_empty() {
        return Some(Vec::new());
    }
    let (versions, table) = sections.gnu_versym(LE, &data).ok()??;
    let library_of = |version: &elf::Versym<LE>| libraries.get(&version.0.get(LE).index().0);
    // Imports come first in the table, so this is a small part of it.
    let count = versions
        .iter()
        .rposition(|version| library_of(version).is_some())?
        + 1;
    let table = sections.section(table).ok()?;
    let symbols: &[elf::Sym64<LE>] = (&data).read_slice_at(table.sh_offset(LE), count).ok()?;
    let import = |(symbol, version): (&elf::Sym64<LE>, _)| {
        let library =
            library_of(version).filter(|_| symbol.is_undefined(LE) && !symbol.is_weak())?;
        Some(VersionedImport {
            name: string(&data, &sections, table.link(LE), symbol.st_name(LE))?,
            library: library.clone(),
        })
    };
    Some(symbols.iter().zip(versions).filter_map(import).collect())
}

/// The versions that a file asks of each library, such as `GLIBC_2.28` of `libc.so.6`.
pub(crate) fn needed_versions(file: impl Read + Seek) -> Option<Vec<VersionedImport>> {
    let data = ReadCache::new(file);
    let (_, sections) = headers(&data)?;
    let (mut needs, strings) = sections.gnu_verneed(LE, &data).ok()??;
    let mut all = Vec::new();
    for (need, mut versions) in std::iter::from_fn(|| needs.next().ok()?).take(MOST_LIBRARIES) {
        let library = string(&data, &sections, strings, need.vn_file.get(LE))?;
        for version in std::iter::from_fn(|| versions.next().ok()?).take(MOST_LIBRARIES) {
            let name = string(&data, &sections, strings, version.vna_name.get(LE))?;
            let library = library.clone();
            all.push(VersionedImport { name, library });
        }
    }
    Some(all)
}

pub(crate) fn defined_versions(file: impl Read + Seek) -> Option<Vec<String>> {
    let data = ReadCache::new(file);
    let (_, sections) = headers(&data)?;
    let (mut definitions, strings) = sections.gnu_verdef(LE, &data).ok()??;
    let names = std::iter::from_fn(|| definitions.next().ok()??.1.next().ok()?);
    let names = names.take(MOST_LIBRARIES);
    names
        .map(|name| string(&data, &sections, strings, name.vda_name.get(LE)))
        .collect()
}

/// Where the last part that the loader maps ends.
pub(super) fn extent(file: impl Read + Seek) -> Option<u64> {
    let data = ReadCache::new(file);
    let segments = Header::parse(&data).ok()?.program_headers(LE, &data).ok()?;
    let ranges = segments.iter().map(|segment| segment.file_range(LE));
    ranges.map(|(start, size)| start.saturating_add(size)).max()
}

/// One string of a table, which in torch's libraries has megabytes.
fn string<R: Read + Seek>(
    data: &ReadCache<R>,
    sections: &Sections<'_, R>,
    table: SectionIndex,
    offset: u32,
) -> Option<String> {
    let table = sections.section(table).ok()?;
    let (start, size) = table.file_range(LE)?;
    let range = start.checked_add(offset.into())?..start.checked_add(size)?;
    if range.is_empty() {
        return None;
    }
    // The cache gives up after 4 KiB, which Spack's search paths exceed.
    let long = || {
        let whole = (size <= LARGEST_TABLE).then(|| table.data(LE, data).ok())??;
        whole
            .get(offset as usize..)?
            .split(|&byte| byte == 0)
            .next()
    };
    data.read_bytes_at_until(range, 0)
        .ok()
        .or_else(long)
        .map(lossy)
}

pub(super) fn section(file: impl Read + Seek, name: &str) -> Option<Range<u64>> {
    let data = ReadCache::new(file);
    let (_, sections) = headers(&data)?;
    let (_, section) = sections.section_by_name(LE, name.as_bytes())?;
    let (start, size) = section.file_range(LE)?;
    Some(start..start.checked_add(size)?)
}

fn headers<R: Read + Seek>(data: &ReadCache<R>) -> Option<(&Header, Sections<'_, R>)> {
    let header = Header::parse(data).ok()?;
    header.endian().ok()?;
    let sections = header.sections(LE, data).ok()?;
    let plausible = sections.iter().all(|section| {
        section.sh_size(LE) <= LARGEST_TABLE
            || !matches!(
                section.sh_type(LE),
                elf::SHT_DYNAMIC
                    | elf::SHT_DYNSYM
                    | elf::SHT_GNU_VERSYM
                    | elf::SHT_GNU_VERDEF
                    | elf::SHT_GNU_VERNEED
            )
    });
    plausible.then_some((header, sections))
}
