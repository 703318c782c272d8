//! Makes one list of the physical GPUs from what each interface saw.

use crate::machine::driver::{Answer, cuda_error, nvml_error};
use crate::machine::{Driver, Fact, Gpu, Host};
use crate::system::probe::foreign::Device;

pub(super) struct Lists {
    /// The visible GPUs.
    pub cuda: Vec<Device>,
    pub nvml: Vec<Device>,
    pub smi: Vec<Device>,
}

impl Lists {
    pub(super) fn merge(self, host: &Host, driver: &Driver) -> Fact<Vec<Gpu>> {
        let lists = [
            (&self.nvml, "NVML"),
            (&self.smi, "nvidia-smi"),
            (&self.cuda, "libcuda"),
        ];
        let Some((_, source)) = lists.into_iter().find(|(list, _)| !list.is_empty()) else {
            return without_a_list(host, driver);
        };
        let mut all = self.nvml;
        absorb(&mut all, self.smi);
        let seen_by_cuda = absorb(&mut all, self.cuda);
        let entries = host.visible_devices();
        // CUDA cannot see more GPUs than the variable names.
        let is_credible = entries
            .as_ref()
            .is_none_or(|entries| seen_by_cuda.len() <= entries.len());
        let visible = if driver.libcuda.lists_gpus() && is_credible {
            Some(seen_by_cuda)
        } else {
            entries.and_then(|entries| selected(&entries, &all, host))
        };
        if let Some(visible) = visible {
            for (index, device) in all.iter_mut().enumerate() {
                let number = visible.iter().position(|&place| place == index);
                device.gpu.visible = Some(number.is_some());
                device.gpu.cuda_index = number.filter(|_| visible.len() > 1);
            }
        }
        Fact::found(without_sliced_cards(all), source)
    }
}

/// A card's slices stand in its place, unless CUDA sees the card itself.
fn without_sliced_cards(mut all: Vec<Device>) -> Vec<Gpu> {
    let mut sliced = Vec::new();
    for index in 0..all.len() {
        let slice = &all[index];
        let is_its_card = |card: &Device| {
            slice.gpu.sliced_from().is_some()
                && card.gpu.name.as_deref() == slice.gpu.sliced_from()
                && agree(card.pci_bus, slice.pci_bus)
                && (card.gpu.visible != Some(true) || card.gpu.mig_mode)
        };
        if let Some(place) = all.iter().position(is_its_card) {
            all[index].gpu.pci_device_id = all[place].gpu.pci_device_id;
            sliced.push(place);
        }
    }
    let kept = all.into_iter().enumerate();
    let kept = kept.filter(|(index, _)| !sliced.contains(index));
    kept.map(|(_, device)| device.gpu).collect()
}

/// Adds what `others` know to the same GPUs in `all`. Gives the place of each in `all`.
fn absorb(all: &mut Vec<Device>, others: Vec<Device>) -> Vec<usize> {
    let tests: [fn(&Device, &Device) -> bool; 3] = [
        |a, b| a.pci_bus.is_some() && a.pci_bus == b.pci_bus && have_one_name(a, b),
        |a, b| have_one_name(a, b) && agree(a.gpu.capability, b.gpu.capability),
        |a, b| {
            let are_whole = a.gpu.sliced_from().or(b.gpu.sliced_from()).is_none();
            are_whole && agree(a.gpu.capability, b.gpu.capability)
        },
    ];
    let mut places = vec![None; others.len()];
    for is_same in tests {
        for (own, other) in others.iter().enumerate() {
            let mut free = (0..all.len()).filter(|&place| !places.contains(&Some(place)));
            places[own] = places[own].or_else(|| free.find(|&place| is_same(&all[place], other)));
        }
    }
    let take = |(other, place): (Device, Option<usize>)| {
        match place {
            Some(place) => fill(&mut all[place], other),
            None => all.push(other),
        }
        place.unwrap_or(all.len() - 1)
    };
    others.into_iter().zip(places).map(take).collect()
}

fn have_one_name(a: &Device, b: &Device) -> bool {
    agree(a.gpu.name.as_ref(), b.gpu.name.as_ref())
}

fn agree<T: PartialEq>(a: Option<T>, b: Option<T>) -> bool {
    a.zip(b).is_none_or(|(a, b)| a == b)
}

fn fill(device: &mut Device, other: Device) {
    let gpu = &mut device.gpu;
    gpu.name = gpu.name.take().or(other.gpu.name);
    // libcuda comes last, and decides: NVML gives some renamed boards another's capability.
    gpu.capability = other.gpu.capability.or(gpu.capability);
    gpu.memory_mib = gpu.memory_mib.or(other.gpu.memory_mib);
    gpu.pci_device_id = gpu.pci_device_id.or(other.gpu.pci_device_id);
    device.pci_bus = device.pci_bus.or(other.pci_bus);
    device.uuid = device.uuid.take().or(other.uuid);
}

/// The GPUs that the entries of `CUDA_VISIBLE_DEVICES` mean, where that can be told without CUDA.
fn selected(entries: &[&str], all: &[Device], host: &Host) -> Option<Vec<usize>> {
    // CUDA numbers unlike GPUs by its own guess of their speed.
    let order_is_known = host.variable("CUDA_DEVICE_ORDER") == Some("PCI_BUS_ID")
        || all
            .windows(2)
            .all(|pair| pair[0].gpu.name == pair[1].gpu.name);
    let mut places = Vec::new();
    for entry in entries {
        let place = match entry.parse::<usize>() {
            Ok(index) if index >= all.len() => None,
            Ok(index) if order_is_known => Some(index),
            Err(_) if entry.starts_with("GPU-") => {
                let uuids: Option<Vec<_>> = all.iter().map(|device| device.uuid.as_ref()).collect();
                uuids?.iter().position(|uuid| uuid.starts_with(entry))
            }
            _ => return None,
        };
        // CUDA stops at the first entry that names no GPU.
        let Some(place) = place else { break };
        places.push(place);
    }
    Some(places)
}

fn without_a_list(host: &Host, driver: &Driver) -> Fact<Vec<Gpu>> {
    if let Fact::Known { value, source } = &driver.cards {
        let gpus = value.iter().map(|card| Gpu {
            pci_device_id: Some(card.device_id),
            ..Gpu::default()
        });
        return Fact::found(gpus.collect(), source);
    }
    let is_only_witness = driver.libcuda.known().is_some() && driver.answers().count() == 1;
    if is_only_witness && host.may_hide_every_gpu() {
        return Fact::unknown("CUDA_VISIBLE_DEVICES may hide them");
    }
    for (interface, answer) in driver.answers() {
        let saw_none = match interface {
            "libcuda" => [cuda_error::NO_DEVICE, cuda_error::STUB_LIBRARY],
            _ => [nvml_error::DRIVER_NOT_LOADED, nvml_error::LIBRARY_NOT_FOUND],
        };
        match answer {
            Answer::Works { .. } => {}
            Answer::Failed { code, .. } if saw_none.contains(code) => {}
            _ => return Fact::unknown(format!("{interface} could not count the GPUs")),
        }
    }
    if driver.answers().next().is_none() && driver.cuda.known().is_some() {
        return Fact::unknown("the driver told its version, and gave no list of GPUs");
    }
    let is_unasked = |answer: &Fact<Answer>| matches!(answer, Fact::Unknown { .. });
    match &driver.cards {
        Fact::Absent { looked } => {
            Fact::absent(looked.iter().map(String::as_str).chain(["the driver"]))
        }
        _ if host.jetson || is_unasked(&driver.libcuda) => {
            Fact::unknown("the driver gave no list of them")
        }
        _ => Fact::absent(["the driver"]),
    }
}
