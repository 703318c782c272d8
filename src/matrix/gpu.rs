//! GPUs by PCI id and by name: gpus.yaml.

use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::Matrix;
use super::gpu_name::{Likeness, Query, boards_of_vgpu, short_name};
use super::table::{Confidence, compiled, rows};
use crate::base::error::{Error, Result};
use crate::base::text::{list, nearest};
use crate::base::version::{Capability, DriverVersion};
use crate::machine::Gpu;

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub(crate) struct GpuModel {
    /// Without `NVIDIA`, such as `GeForce RTX 3060`.
    pub name: String,
    /// Without the laptop and workstation suffixes, such as `TU117`.
    pub chip: String,
    pub capability: Capability,
    pub data_centre: bool,
    /// It comes on one board with an Arm processor.
    #[serde(skip)]
    pub arm: bool,
    /// The first open-module driver that names it. The card may have worked earlier.
    pub first_linux_driver: Option<DriverVersion>,
    pub confidence: Confidence,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Chip {
    chip: &'static str,
    capability: Capability,
    confidence: Confidence,
    #[serde(default)]
    cards: Vec<Card>,
    #[serde(default)]
    data_centre: Vec<Card>,
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Card {
    name: &'static str,
    #[serde(default)]
    ids: &'static str,
    #[serde(default)]
    also: Vec<&'static str>,
    listed_in: Option<DriverVersion>,
    #[serde(default)]
    arm: bool,
}

static CHIPS: LazyLock<Vec<Chip>> = LazyLock::new(|| rows(compiled!("gpus")));

/// One name of one card.
#[derive(Clone, Copy)]
struct Entry {
    name: &'static str,
    card: &'static Card,
    chip: &'static Chip,
    data_centre: bool,
}

fn entries() -> impl Iterator<Item = Entry> {
    CHIPS.iter().flat_map(|chip| {
        let cards = chip.cards.iter().map(|card| (card, false));
        let cards = cards.chain(chip.data_centre.iter().map(|card| (card, true)));
        cards.flat_map(move |(card, data_centre)| {
            let names = [&card.name].into_iter().chain(&card.also);
            names.map(move |name| Entry {
                name,
                card,
                chip,
                data_centre,
            })
        })
    })
}

/// The entries that are most like the query.
fn closest(query: &Query) -> Vec<Entry> {
    let score = |entry: Entry| Some((query.likeness(entry.name)?, entry));
    let mut scored: Vec<(Likeness, Entry)> = entries().filter_map(score).collect();
    let best = scored.iter().map(|(likeness, _)| *likeness).max();
    scored.retain(|(likeness, _)| Some(*likeness) == best);
    scored.into_iter().map(|(_, entry)| entry).collect()
}

impl Entry {
    fn ids(&self) -> impl Iterator<Item = u16> {
        let ids = self.card.ids.split_whitespace();
        ids.flat_map(|id| u16::from_str_radix(id, 16))
    }

    fn model(&self) -> GpuModel {
        GpuModel {
            name: self.name.to_owned(),
            chip: self.chip.chip.to_owned(),
            capability: self.chip.capability,
            data_centre: self.data_centre,
            arm: self.card.arm,
            first_linux_driver: self.card.listed_in.clone(),
            confidence: self.chip.confidence,
        }
    }
}

impl Matrix {
    /// Every name of every card, lowest capability first.
    pub(crate) fn gpus(&self) -> Vec<GpuModel> {
        entries().map(|entry| entry.model()).collect()
    }

    pub(crate) fn gpu_by_pci_id(&self, id: u16) -> Option<GpuModel> {
        let entry = entries().find(|entry| entry.ids().any(|known| known == id))?;
        Some(entry.model())
    }

    /// The matrix's entry for a GPU. One name can be two chips, and a cloud's board can borrow
    /// another's id, so an entry counts only if it has the capability that the driver reported.
    pub(crate) fn model_of(&self, gpu: &Gpu) -> Option<GpuModel> {
        let agrees = |model: &GpuModel| gpu.capability.is_none_or(|it| it == model.capability);
        let by_id = gpu.pci_device_id.and_then(|id| self.gpu_by_pci_id(id));
        let by_name = || known_gpu(gpu.name.as_ref()?)?.ok().filter(agrees);
        by_id.filter(agrees).or_else(by_name)
    }

    /// The GPU that a user or a driver means by `name`. Several cards are no ambiguity while they
    /// share one capability.
    pub(crate) fn gpu_by_name(&self, name: &str) -> Result<GpuModel> {
        // Apple's M4 Max would pass for a Tesla M4.
        if name.trim_start().starts_with(['M', 'm'])
            && let Some(error) = self.refuse_other_maker(name)
        {
            return Err(error);
        }
        let refusal = || {
            self.refuse_other_maker(name)
                .unwrap_or_else(|| unknown_gpu(name))
        };
        known_gpu(name).unwrap_or_else(|| Err(refusal()))
    }

    /// The GPUs whose name starts as this one, which nvidia-smi cut off. A final `...` is ignored.
    pub(crate) fn gpus_by_name_prefix(&self, prefix: &str) -> Vec<GpuModel> {
        let query = Query::new(prefix);
        entries()
            .filter(|entry| query.starts(entry.name))
            .map(|entry| entry.model())
            .collect()
    }
}

/// None for a name that matches nothing, and an error for one that is ambiguous.
fn known_gpu(name: &str) -> Option<Result<GpuModel>> {
    let query = Query::new(name);
    let (query, matches) = query
        .and_shorter()
        .chain(boards_of_vgpu(name).map(|board| Query::new(&board)))
        .map(|query| (closest(&query), query))
        .find_map(|(found, query)| (!found.is_empty()).then_some((query, found)))?;
    let best = most_usual(&matches)?;
    if matches
        .iter()
        .any(|entry| entry.chip.capability != best.chip.capability)
    {
        return Some(Err(ambiguous_gpu(name, &matches)));
    }
    let drivers = matches.iter().map(|entry| entry.card.listed_in.clone());
    let model = best.model();
    let is_shared = matches.iter().all(|entry| entry.name == best.name);
    let family = (!is_shared).then(|| family_name(&matches, &query));
    Some(Ok(GpuModel {
        name: family.flatten().unwrap_or(model.name),
        first_linux_driver: drivers.min().flatten(),
        data_centre: matches.iter().all(|entry| entry.data_centre),
        ..model
    }))
}

fn unknown_gpu(name: &str) -> Error {
    let typed = short_name(name.trim());
    let names = entries().map(|entry| short_name(entry.name));
    let mut near = nearest(typed, names, 3);
    // Clouds rename boards by adding a letter, and the L20Y is no L20.
    let stem = typed.trim_end_matches(char::is_alphabetic);
    if stem.len() + 1 == typed.len() && near.iter().any(|it| it.eq_ignore_ascii_case(stem)) {
        near.clear();
    }
    let otherwise = "give its compute capability, such as 8.6, which `nvidia-smi \
                         --query-gpu=compute_cap --format=csv` prints on that machine; `envcheck \
                         matrix show gpus` lists the names";
    let hint = match near.is_empty() {
        true => otherwise.to_owned(),
        false => format!("did you mean {}? Otherwise {otherwise}", list(near, "or")),
    };
    Error::new(format!("`{name}` is not a GPU that envcheck knows")).with_hint(hint)
}

/// The shortest name on the chip that most of the matching boards carry: a GTX 1650 is a TU117.
fn most_usual(matches: &[Entry]) -> Option<Entry> {
    let boards = |chip: &str| -> usize {
        matches
            .iter()
            .filter(|entry| entry.chip.chip == chip)
            .map(|entry| entry.ids().count())
            .sum()
    };
    matches
        .iter()
        .copied()
        .min_by_key(|entry| (std::cmp::Reverse(boards(entry.chip.chip)), entry.name.len()))
}

/// `A100` for all the A100 boards: the shortest start of a name that still says what was asked.
fn family_name(matches: &[Entry], query: &Query) -> Option<String> {
    let starts = matches.iter().flat_map(|entry| {
        let ends = entry.name.match_indices([' ', '-']).map(|(end, _)| end);
        ends.chain([entry.name.len()])
            .filter_map(|end| entry.name.get(..end))
    });
    starts
        .filter(|start| query.likeness(start).is_some())
        .min_by_key(|start| start.len())
        .map(String::from)
}

fn ambiguous_gpu(name: &str, matches: &[Entry]) -> Error {
    const MOST_CHOICES: usize = 6;
    let mut choices = matches.to_vec();
    choices.sort_by_key(|entry| (std::cmp::Reverse(entry.chip.capability), entry.name.len()));
    choices.dedup_by_key(|entry| entry.chip.capability);
    let choices = choices
        .iter()
        .take(MOST_CHOICES)
        .map(|entry| format!("{} ({})", entry.name, entry.chip.capability));
    Error::new(format!(
        "`{name}` names GPUs of different compute capabilities"
    ))
    .with_hint(format!(
        "give the full name or the capability: {}",
        list(choices, "or")
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_what_users_type_and_drivers_report() {
        let matrix = Matrix::embedded();
        for (typed, name, capability) in [
            ("RTX 3060", "GeForce RTX 3060", "8.6"),
            ("rtx3060ti", "GeForce RTX 3060 Ti", "8.6"),
            ("3050", "GeForce RTX 3050", "8.6"),
            ("1080 Ti", "GeForce GTX 1080 Ti", "6.1"),
            ("GTX 750 Ti", "GeForce GTX 750 Ti", "5.0"),
            ("a100", "A100", "8.0"),
            ("A10", "A10", "8.6"),
            ("A6000", "RTX A6000", "8.6"),
            ("T4", "Tesla T4", "7.5"),
            ("v100", "Tesla V100", "7.0"),
            ("L4", "L4", "8.9"),
            ("NVIDIA A100-SXM4-40GB", "A100-SXM4-40GB", "8.0"),
            ("NVIDIA A100-SXM4-40GB MIG 1g.5gb", "A100-SXM4-40GB", "8.0"),
            ("NVIDIA A10-24Q", "A10", "8.6"),
            ("GRID A100D-2-20C", "A100", "8.0"),
            ("GRID V100DX-16Q", "Tesla V100", "7.0"),
            ("NVIDIA H100XM-80C", "H100", "9.0"),
            ("GRID RTX8000P-12Q", "Quadro RTX 8000", "7.5"),
            ("NVIDIA L20Y", "L20Y", "9.0"),
            ("GRID T4-8Q", "Tesla T4", "7.5"),
            ("NVIDIA H100 80GB HBM3", "H100 80GB HBM3", "9.0"),
            (
                "NVIDIA GeForce RTX 3050 Laptop GPU",
                "GeForce RTX 3050 Laptop GPU",
                "8.6",
            ),
            (
                "NVIDIA GeForce RTX 4090 Laptop GPU",
                "GeForce RTX 4090 Laptop GPU",
                "8.9",
            ),
            (
                "GeForce GTX 1660 Ti with Max-Q Design",
                "GeForce GTX 1660 Ti",
                "7.5",
            ),
            ("RTX 4090 24GB", "GeForce RTX 4090", "8.9"),
            ("RTX 6000 Ada", "RTX 6000 Ada Generation", "8.9"),
            ("Quadro RTX 6000", "Quadro RTX 6000", "7.5"),
            ("RTX PRO 6000", "RTX PRO 6000", "12.0"),
            ("GB10", "GB10", "12.1"),
            ("Jetson Nano", "Jetson Nano", "5.3"),
            ("Orin (nvgpu)", "Jetson Orin", "8.7"),
            ("NVIDIA Thor", "Jetson AGX Thor", "11.0"),
        ] {
            let gpu = matrix.gpu_by_name(typed).unwrap();
            assert_eq!(
                (&*gpu.name, &*gpu.capability.to_string()),
                (name, capability),
                "{typed}"
            );
        }
    }

    #[test]
    fn never_guesses() {
        let matrix = Matrix::embedded();
        for name in [
            "",
            "NVIDIA",
            "RTX",
            "Blackwell",
            "80GB",
            "RTX 9090",
            "RTX 5090 Ti",
            "RTX 306",
            "Radeon 780M",
        ] {
            assert!(matrix.gpu_by_name(name).is_err(), "{name}");
        }
        let hint = |name| {
            matrix
                .gpu_by_name(name)
                .unwrap_err()
                .hint()
                .unwrap()
                .to_owned()
        };
        assert!(
            hint("RTX 6000").contains("RTX 6000 Ada Generation (8.9) or Quadro RTX 6000 (7.5)")
        );
        assert!(hint("GT 730").contains("(3.5)"));
        assert!(hint("TITAN X").contains("TITAN X (Pascal) (6.1)"));
        assert!(hint("NVIDIA L20W").starts_with("give its compute capability"));
        assert!(hint("RXT 3060").contains("RTX 3060"));
    }

    #[test]
    fn no_name_causes_a_panic() {
        let matrix = Matrix::embedded();
        let mut random = fastrand::Rng::with_seed(62);
        let scraps = [
            "RTX", "GeForce ", "A", "100", "3060", " ", "-", "...", "\u{130}", "\u{ff13}", "GB",
        ];
        let mut found = 0;
        for _ in 0..200 {
            let length = random.usize(1..5);
            let name: String = (0..length).flat_map(|_| random.choice(scraps)).collect();
            matrix.gpus_by_name_prefix(&name);
            found += usize::from(matrix.gpu_by_name(&name).is_ok());
        }
        assert!(found > 0);
    }

    #[test]
    fn a_name_on_several_chips_takes_the_usual_one() {
        assert_eq!(
            Matrix::embedded().gpu_by_name("GTX 1650").unwrap().chip,
            "TU117"
        );
    }

    #[test]
    fn finds_pci_ids_and_cut_off_names() {
        let matrix = Matrix::embedded();
        let t4 = matrix.gpu_by_pci_id(0x1eb8).unwrap();
        assert_eq!((&*t4.name, t4.data_centre), ("Tesla T4", true));
        assert_eq!(matrix.gpu_by_pci_id(0xffff), None);
        let cut = matrix.gpus_by_name_prefix("GeForce GTX 108...");
        assert!(
            !cut.is_empty()
                && cut
                    .iter()
                    .all(|gpu| gpu.capability == Capability::new(6, 1))
        );
        assert!(matrix.gpus_by_name_prefix("NVIDIA ...").is_empty());
    }
}
