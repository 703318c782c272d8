//! Other makers' GPUs, and where their users should go: makers.yaml.

use std::sync::LazyLock;

use regex::RegexBuilder;
use serde::Deserialize;

use super::Matrix;
use super::table::{compiled, rows};
use crate::base::error::Error;
use crate::machine::{Machine, Maker, OtherCard};

#[derive(Deserialize)]
struct Row {
    maker: Maker,
    platform: String,
    guide: String,
    names: String,
    #[serde(default)]
    ids: String,
    #[serde(default)]
    except_ids: String,
}

static MAKERS: LazyLock<Vec<Row>> = LazyLock::new(|| rows(compiled!("makers")));

fn row(maker: Maker) -> Option<&'static Row> {
    MAKERS.iter().find(|row| row.maker == maker)
}

impl Matrix {
    /// The maker of a GPU whose name is not one of NVIDIA's.
    pub(crate) fn maker_of_name(&self, name: &str) -> Option<Maker> {
        let lower = name.to_lowercase();
        let nvidias = ["nvidia", "geforce", "quadro", "tesla", "rtx", "gtx"];
        if nvidias.iter().any(|word| lower.contains(word)) {
            return None;
        }
        let matches = |row: &&Row| {
            let pattern = RegexBuilder::new(&row.names).unicode(false).build();
            pattern.is_ok_and(|pattern| pattern.is_match(&lower))
        };
        Some(MAKERS.iter().find(matches)?.maker)
    }

    /// The other makers' GPUs that torch can compute on, without the small units in processors.
    pub(crate) fn other_gpus<'a>(&self, machine: &'a Machine) -> Vec<&'a OtherCard> {
        let computes = |card: &&OtherCard| {
            let (Some(id), Some(row)) = (card.device_id, row(card.maker)) else {
                return true;
            };
            let id = format!("{id:04x}");
            let is_in = |starts: &str| starts.split_whitespace().any(|start| id.starts_with(start));
            is_in(&row.ids) && !is_in(&row.except_ids)
        };
        machine.host.other_cards.iter().filter(computes).collect()
    }

    /// The other maker that this machine computes with: that of its torch, or else of its GPU.
    /// Beside an NVIDIA GPU, only a torch together with a GPU of the same maker counts.
    pub(crate) fn other_maker(&self, machine: &Machine) -> Option<Maker> {
        let cards = self.other_gpus(machine);
        let mut makers = cards.iter().map(|card| card.maker);
        let of_torch = machine.maker_of_torch();
        if machine.gpus.known().is_some() || machine.driver.lists_gpus() {
            return of_torch.filter(|maker| makers.any(|other| other == *maker));
        }
        of_torch.or(makers.next().filter(|_| machine.gpus.is_absent()))
    }

    /// Sentences that send this maker's users to its own instructions.
    pub(crate) fn route_of(&self, maker: Maker) -> String {
        let route = row(maker).map(|row| {
            let Row {
                platform, guide, ..
            } = row;
            format!(" For {maker}, torch uses {platform}: see {guide}")
        });
        format!(
            "envcheck plans only for NVIDIA GPUs.{}",
            route.unwrap_or_default()
        )
    }

    /// The refusal of a name, given in a flag, that belongs to another maker.
    pub(crate) fn refuse_other_maker(&self, name: &str) -> Option<Error> {
        let maker = self.maker_of_name(name)?;
        let error = Error::new(format!("`{name}` means {maker}, which has no CUDA"));
        Some(error.with_hint(self.route_of(maker)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_tell_their_maker() {
        let matrix = Matrix::embedded();
        for (maker, names) in [
            (
                Some(Maker::Amd),
                "RX 7900 XTX,rx6600,7900xtx,MI300X,mi 250,Radeon 780M,gfx1100,W7900,9070 XT",
            ),
            (
                Some(Maker::Intel),
                "Arc B580,A770,Intel(R) UHD Graphics 620,Max 1550",
            ),
            (
                Some(Maker::Apple),
                "M2 Max,m4,M4 Max,M3Pro,Apple M1,MacBook Air",
            ),
            (None, "RTX 9090,RXT 3060,A900,M45,Quadro M7,ROG Strix 9090,"),
        ] {
            for name in names.split(',') {
                assert_eq!(matrix.maker_of_name(name), maker, "{name}");
                assert!(matrix.gpu_by_name(name).is_err(), "{name}");
            }
        }
    }
}
