//! `envcheck rules`.

use std::collections::BTreeMap;

use super::{Verdict, output};
use crate::base::error::{Error, Result};
use crate::base::id::{self, FindingId};
use crate::base::text::{list, nearest, printable};
use crate::render::rules::{self, Entry, Listing, Part, Seen};
use crate::report::{Class, SCHEMA};

#[derive(clap::Args)]
pub(super) struct Args {
    /// A finding's id, such as cpu-only-build [default: list them all]
    id: Option<String>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Print the reference page, in Markdown
    #[arg(long, conflicts_with_all = ["id", "json"])]
    markdown: bool,
}

/// For the ids whose cases each have a narrower title.
fn broad_title(id: FindingId) -> Option<&'static str> {
    Some(match id {
        id::COMPANION_VERSION_MISMATCH => {
            "Packages that must be of one release or CUDA variant are not"
        }
        id::CPU_ONLY_BUILD => "The installed build has no CUDA, so it cannot use the GPU",
        id::CUDA_LIBRARY_MISSING => "A CUDA library is missing, or not where the loader looks",
        id::CUDNN_VERSION_CONFLICT => "A framework would load a cuDNN that does not suit it",
        id::DRIVER_TOO_OLD => "The driver is too old for the GPU, or for a package's CUDA",
        id::EXECUTABLE_STACK => "A package asks for an executable stack, which a new glibc refuses",
        id::EXTENSION_ABI_MISMATCH => "A compiled package was built for another torch or CUDA",
        id::GPU_HIDDEN => "The process is not given the GPU",
        id::GPU_TOO_NEW_FOR_BUILD => "A package is older than the GPU, and has no code for it",
        id::GPU_TOO_OLD_FOR_BUILD => "A package does not support a GPU this old",
        id::HOST_COMPILER_MISSING => "There is no C or C++ compiler to compile with",
        id::NUMPY_ABI_MISMATCH => "A compiled package was built for another NumPy",
        id::PACKAGE_DAMAGED => "Some of a package's files are missing or cut short",
        id::PACKAGE_SHADOWED => "Something else is imported in place of an installed package",
        id::PTX_TOO_NEW_FOR_DRIVER => "The driver cannot compile a package's PTX",
        id::REQUIREMENTS_CONFLICT => "Some requirements cannot be installed together",
        id::SYSTEM_LIBRARY_MISSING => {
            "A package needs a library of the system that is missing or too old"
        }
        id::WINDOWS_DLL_MISSING => "A DLL that a framework needs is missing or too old",
        _ => return None,
    })
}

pub(super) fn run(args: &Args) -> Result<Verdict> {
    let mut entries = entries();
    if let Some(id) = &args.id {
        entries = vec![choose(entries, id)?];
    }
    if args.json {
        output::json(&Listing {
            schema: SCHEMA,
            rules: &entries,
        })?;
    } else if args.markdown {
        output::stdout(&rules::markdown(&entries))?;
    } else if args.id.is_some() {
        output::stdout(&entries.iter().map(rules::page).collect::<String>())?;
    } else {
        output::stdout(&rules::list(&entries))?;
    }
    Ok(Verdict::Fine)
}

/// By class, then by id. Several rules, and a cause in logs, can share an id.
fn entries() -> Vec<Entry> {
    let mut entries: BTreeMap<FindingId, Entry> = BTreeMap::new();
    let mut add = |id: FindingId, class: Class, part: Part, sources: &[&str]| {
        let entry = entries.entry(id).or_insert_with(|| Entry {
            id: id.to_string(),
            class,
            title: broad_title(id).unwrap_or(&part.title).to_owned(),
            parts: Vec::new(),
            sources: Vec::new(),
        });
        entry.parts.push(part);
        for source in sources {
            if !entry.sources.iter().any(|known| known == source) {
                entry.sources.push((*source).to_owned());
            }
        }
    };
    let machine = crate::check::rules().map(|rule| (Seen::Machine, rule));
    let others = [
        (Seen::Machine, crate::cluster::RULES),
        (Seen::Project, crate::project::RULES),
        (Seen::Install, crate::system::install::RULES),
        (Seen::Verify, crate::system::verify::RULES),
    ];
    let others = others.map(|(seen, rules)| rules.iter().map(move |rule| (seen, rule)));
    for (seen, rule) in machine.chain(others.into_iter().flatten()) {
        let part = Part::new(seen, rule.title, rule.explanation);
        add(rule.id, rule.class, part, rule.sources);
    }
    for cause in crate::explain::causes() {
        let part = Part::new(Seen::Log, &cause.summary, &cause.explanation());
        add(cause.id, cause.class, part, &cause.sources());
    }
    let mut entries: Vec<Entry> = entries.into_values().collect();
    entries.sort_by_key(|entry| entry.class as u8);
    entries
}

fn choose(mut entries: Vec<Entry>, given: &str) -> Result<Entry> {
    let id = given.trim().to_lowercase().replace(['_', ' '], "-");
    if let Some(index) = entries.iter().position(|entry| entry.id == id) {
        return Ok(entries.swap_remove(index));
    }
    let ids = entries.iter().map(|entry| entry.id.as_str());
    let has_it = |known: &&str| id.len() > 2 && known.contains(&id);
    let mut near: Vec<&str> = ids.clone().filter(has_it).collect();
    if near.is_empty() {
        near = nearest(&id, ids, 3);
    }
    let hint = match near.is_empty() {
        true => "`envcheck rules` lists them".to_owned(),
        false => format!("did you mean {}?", list(near, "or")),
    };
    Err(Error::new(format!("no finding has the id `{}`", printable(given))).with_hint(hint))
}
