//! The graphics devices on the PCI bus, which show whether or not they have a driver.

use std::path::Path;

use crate::base::platform::Os;
use crate::base::text::printable;
use crate::machine::driver::{Card, NVIDIA_VENDOR_ID};
use crate::machine::{Fact, Host, Maker, OtherCard};
use crate::system::probe::System;
use crate::system::probe::python::paths::name;
use crate::system::probe::system::{entries, read_small};

const WINDOWS_LIST: &str = "Windows' device list";
const DEVICES: &str = "/sys/bus/pci/devices";
/// Where distributions keep the names of PCI devices.
const NAME_LISTS: [&str; 2] = ["/usr/share/misc/pci.ids", "/usr/share/hwdata/pci.ids"];
const DISPLAY_CONTROLLER: u32 = 0x03;
/// The class of AMD's later Instinct cards.
const ACCELERATOR: u32 = 0x12;
const OTHER_BRIDGE: u32 = 0x0680;
/// The chipsets that NVIDIA once made are other bridges too, with lower ids.
const FIRST_NVSWITCH_ID: u16 = 0x1ac0;

#[derive(Default)]
pub(super) struct Bus {
    pub cards: Fact<Vec<Card>>,
    pub others: Vec<OtherCard>,
    pub nvswitch: bool,
}

/// A graphics device of any maker.
pub(in crate::system::probe) struct Adapter {
    pub vendor: u16,
    pub card: Card,
    pub name: Option<String>,
}

pub(super) fn read(system: &System, host: &Host) -> Bus {
    if system.os == Os::Windows {
        #[cfg(windows)]
        if system.is_real() {
            return Bus::of(crate::system::probe::windows::adapters(), WINDOWS_LIST);
        }
        return Bus::of(None, WINDOWS_LIST);
    }
    if host.wsl || host.jetson {
        let cards = Fact::unknown("the GPU is not on this system's PCI bus");
        return Bus {
            cards,
            ..Bus::default()
        };
    }
    if cfg!(all(target_os = "macos", target_arch = "aarch64")) {
        let mut bus = Bus::of(Some(Vec::new()), "a Mac");
        bus.others.push(OtherCard {
            maker: Maker::Apple,
            device_id: None,
            name: None,
        });
        return bus;
    }
    let folder = system.path(DEVICES);
    let mut adapters = Vec::new();
    let mut nvswitch = false;
    for device in entries(&folder) {
        let id = |file| u16::try_from(number(&device, file)?).ok();
        let is_known = |id: &u16| *id == NVIDIA_VENDOR_ID || Maker::of_pci_vendor(*id).is_some();
        let Some(vendor) = id("vendor").filter(is_known) else {
            continue;
        };
        let class = number(&device, "class").unwrap_or_default();
        let is_nvidias = vendor == NVIDIA_VENDOR_ID;
        if is_nvidias && class >> 8 == OTHER_BRIDGE {
            nvswitch |= id("device") >= Some(FIRST_NVSWITCH_ID);
        }
        if (class >> 16 == DISPLAY_CONTROLLER || (class >> 16 == ACCELERATOR && !is_nvidias))
            && let Some(device_id) = id("device")
        {
            let driver = device.join("driver").canonicalize().ok();
            let card = Card {
                device_id,
                address: Some(name(&device).to_owned()),
                bound_to: driver.map(|driver| name(&driver).to_owned()),
                problem: None,
            };
            adapters.push(Adapter {
                vendor,
                card,
                name: None,
            });
        }
    }
    // The list is long, and beside an NVIDIA card nobody needs these names.
    if adapters.iter().all(|it| it.vendor != NVIDIA_VENDOR_ID) && !adapters.is_empty() {
        let names = NAME_LISTS.into_iter().find_map(|place| system.read(place));
        for adapter in &mut adapters {
            adapter.name = names.as_ref().and_then(|names| name_in(names, adapter));
        }
    }
    Bus {
        nvswitch,
        ..Bus::of(folder.is_dir().then_some(adapters), "the PCI bus")
    }
}

impl Bus {
    fn of(adapters: Option<Vec<Adapter>>, source: &str) -> Self {
        let is_readable = adapters.is_some();
        let (mut cards, mut others) = (Vec::new(), Vec::new());
        for Adapter { vendor, card, name } in adapters.into_iter().flatten() {
            let device_id = Some(card.device_id);
            match Maker::of_pci_vendor(vendor) {
                Some(maker) => others.push(OtherCard {
                    maker,
                    device_id,
                    name,
                }),
                None if vendor == NVIDIA_VENDOR_ID => cards.push(card),
                None => {}
            }
        }
        let cards = match cards.is_empty() {
            _ if !is_readable => Fact::unknown(format!("{source} cannot be read")),
            true => Fact::absent([source]),
            false => Fact::found(cards, source),
        };
        Self {
            cards,
            others,
            nvswitch: false,
        }
    }
}

fn number(device: &Path, file: &str) -> Option<u32> {
    let text = read_small(&device.join(file))?;
    u32::from_str_radix(text.trim().strip_prefix("0x")?, 16).ok()
}

/// pci.ids has a line for each vendor, and under it `\t744c  Navi 31 [Radeon RX 7900 XT]`.
fn name_in(list: &str, adapter: &Adapter) -> Option<String> {
    let (_, rest) = list.split_once(&format!("\n{:04x}  ", adapter.vendor))?;
    let lines = rest.lines().skip(1);
    let mut own = lines.take_while(|line| line.starts_with(['\t', '#']));
    let start = format!("\t{:04x}  ", adapter.card.device_id);
    let name = own.find_map(|line| line.strip_prefix(&start))?;
    Some(printable(name.split(['[', ']']).nth(1).unwrap_or(name)))
}

/// The vendor's and the device's id of a graphics device in Windows' list, from its instance id
/// and its compatible ids. Those tell it from a card's audio and USB functions even before it has
/// a driver.
#[cfg(any(windows, test))]
pub(crate) fn graphics_ids(instance: &str, compatible: &str) -> Option<(u16, u16)> {
    let instance = instance.to_ascii_uppercase();
    let (vendor, device) = instance.strip_prefix(r"PCI\VEN_")?.split_once("&DEV_")?;
    let id = |text: &str| u16::from_str_radix(text.get(..4)?, 16).ok();
    let vendor = id(vendor)?;
    let is_display = compatible.to_ascii_uppercase().contains("CC_03")
        || (compatible.is_empty() && vendor == NVIDIA_VENDOR_ID);
    Some((vendor, id(device)?)).filter(|_| is_display)
}
