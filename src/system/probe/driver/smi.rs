//! nvidia-smi, for when NVML cannot be asked or does not tell everything.

use std::path::PathBuf;
use std::str::FromStr;
use std::time::{Duration, Instant};

use super::Interface;
use crate::base::platform::Os;
use crate::base::text::printable;
use crate::base::version::DriverVersion;
use crate::machine::driver::{Answer, NVIDIA_VENDOR_ID, nvml_error};
use crate::machine::{Fact, Gpu};
use crate::system::probe::System;
use crate::system::probe::foreign::{Device, Patience, Reading};
use crate::system::probe::libraries::places::{WSL_FOLDER, windows_driver_folders};
use crate::system::probe::python::paths::text;
use crate::system::process::{Ending, Output, Run};

const PROGRAM: &str = "nvidia-smi";
const MOST_GPUS: usize = 256;

/// Each asks for less than the one before. Drivers before 510 refuse `compute_cap`.
const QUERIES: [&str; 3] = [
    "--query-gpu=name,driver_version,memory.total,compute_cap,pci.device_id,pci.bus_id,uuid",
    "--query-gpu=name,driver_version,memory.total,compute_cap",
    "--query-gpu=name,driver_version,memory.total",
];

/// Its messages, with the NVML codes behind them.
const FAILURES: [(&str, i32); 9] = [
    ("version mismatch", nvml_error::LIB_RM_VERSION_MISMATCH),
    ("couldn't communicate with", nvml_error::DRIVER_NOT_LOADED),
    ("insufficient permissions", nvml_error::NO_PERMISSION),
    (
        "blocked by the operating system",
        nvml_error::OPERATING_SYSTEM,
    ),
    ("gpu is lost", nvml_error::GPU_IS_LOST),
    (
        "unable to determine the device handle",
        nvml_error::GPU_IS_LOST,
    ),
    ("couldn't find libnvidia-ml", nvml_error::LIBRARY_NOT_FOUND),
    ("power cables", nvml_error::INSUFFICIENT_POWER),
    ("nvml: unknown error", nvml_error::UNKNOWN),
];

pub(super) fn ask(system: &System, patience: &Patience) -> Interface {
    let Some(program) = find(system) else {
        return Interface::unanswered(Fact::absent(["nvidia-smi on PATH"]));
    };
    let run = |arguments: &[&str]| {
        let mut command = system.neutral_command(&program);
        command.args(arguments);
        let began = Instant::now();
        let is_over = || patience.is_over(PROGRAM, began);
        let run = Run::new(command, Duration::MAX).time_out_when(&is_over);
        run.output().ok()
    };
    let mut reading = Reading::default();
    for query in QUERIES {
        let Some(output) = run(&[query, "--format=csv,noheader,nounits"]) else {
            break;
        };
        take_rows(&mut reading, &output.stdout_text());
        take_outcome(&mut reading, &output);
        if reading.counted || reading.fault.is_some() {
            break;
        }
    }
    // Only the plain table shows the driver's CUDA.
    if let Some(output) = reading.fault.is_none().then(|| run(&[])).flatten() {
        take_banner(&mut reading, &output.stdout_text());
    }
    Interface {
        answer: reading.answer(&text(&program)),
        reading,
        library: None,
    }
}

fn find(system: &System) -> Option<PathBuf> {
    let usual = if system.os == Os::Windows {
        windows_driver_folders(system).map(|folder| folder.join("nvidia-smi.exe"))
    } else {
        [WSL_FOLDER, "/usr/local/nvidia/bin"].map(|folder| system.path(folder).join(PROGRAM))
    };
    let on_path = system.which(PROGRAM);
    on_path.or_else(|| usual.into_iter().find(|path| path.is_file()))
}

fn take_rows(reading: &mut Reading, table: &str) {
    for (driver, device) in table.lines().filter_map(row).take(MOST_GPUS) {
        reading.running_driver = Some(driver);
        reading.counted = true;
        reading.devices.push(device);
    }
}

/// Tells the cells by their form, so that one reader serves every query, and `[N/A]` is none of
/// them. A line without a driver is a message that happens to have commas.
fn row(line: &str) -> Option<(DriverVersion, Device)> {
    let cells = line.split(',').map(str::trim);
    let dotted = || cells.clone().filter(|cell| cell.contains('.'));
    let hex = |digits| u32::from_str_radix(digits, 16).ok();
    let ids = cells.clone().find_map(|cell| hex(cell.strip_prefix("0x")?));
    let is_uuid = |cell: &&str| cell.starts_with("GPU-");
    let is_name =
        |cell: &&str| cell.starts_with(char::is_alphabetic) && !is_uuid(cell) && *cell != "N/A";
    let sizes = cells
        .clone()
        .filter_map(|cell| cell.trim_end_matches(" MiB").parse().ok());
    let device = Device {
        gpu: Gpu {
            name: cells
                .clone()
                .find(is_name)
                .map(printable)
                .filter(|it| it.is_ascii()),
            capability: dotted().find_map(|cell| cell.parse().ok()),
            memory_mib: sizes.max().filter(|&size| size > 0),
            pci_device_id: ids
                .filter(|&ids| ids as u16 == NVIDIA_VENDOR_ID)
                .map(|ids| (ids >> 16) as u16),
            ..Gpu::default()
        },
        pci_bus: dotted().find_map(|address| hex(address.rsplit(':').nth(1)?)),
        uuid: cells.clone().find(is_uuid).map(str::to_owned),
    };
    Some((dotted().find_map(|cell| cell.parse().ok())?, device))
}

fn take_outcome(reading: &mut Reading, output: &Output) {
    let call = PROGRAM.to_owned();
    let said = (output.stdout_text() + &output.stderr_text()).to_lowercase();
    reading.own_driver = value_after(&said, &["nvml library version:"]);
    reading.counted |= said.contains("no devices were found");
    if output.ending == Ending::TimedOut || output.ending.is_crash() {
        reading.fault = Some(Answer::cut_short(call, output.ending));
        return;
    }
    let by_words = FAILURES.iter().find(|(words, _)| said.contains(words));
    // It exits with NVML's code, where that fits a byte.
    let is_status = |(_, code): &&(&str, i32)| output.ending == Ending::Exited((*code).min(255));
    let failure = by_words.or(FAILURES.iter().find(is_status));
    reading.fault = failure.map(|&(_, code)| Answer::Failed { call, code });
}

/// Driver 610 renamed both fields.
fn take_banner(reading: &mut Reading, table: &str) {
    reading.cuda = value_after(table, &["CUDA Version:", "CUDA UMD Version:"]);
    if reading.running_driver.is_none() {
        reading.running_driver = value_after(table, &["Driver Version:", "KMD Version:"]);
    }
}

fn value_after<T: FromStr>(text: &str, labels: &[&str]) -> Option<T> {
    let (_, rest) = labels.iter().find_map(|label| text.split_once(label))?;
    rest.split_whitespace().next()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outcome(said: &str, status: i32) -> Reading {
        let mut reading = Reading::default();
        take_rows(&mut reading, said);
        take_banner(&mut reading, said);
        let (ending, stdout, stderr) = (Ending::Exited(status), said.into(), Vec::new());
        take_outcome(
            &mut reading,
            &Output {
                ending,
                stdout,
                stderr,
            },
        );
        reading
    }

    #[test]
    fn a_row_keeps_what_is_known() {
        let line = "NVIDIA GB10, 580.95.05, [N/A], 12.1, 0x2E1210DE, 0000000F:01:00.0, GPU-ab-12";
        let (driver, device) = row(line).unwrap();
        let gpu = Gpu {
            name: Some("NVIDIA GB10".into()),
            capability: "12.1".parse().ok(),
            pci_device_id: Some(0x2e12),
            ..Gpu::default()
        };
        assert_eq!(
            (driver.branch(), device.gpu, device.pci_bus),
            (580, gpu, Some(1))
        );
        assert_eq!(
            row("Tesla K80, 470.82.01, 11441 MiB")
                .unwrap()
                .1
                .gpu
                .memory_mib,
            Some(11441)
        );
        assert!(row("Sorry, 999, no").is_none());
    }

    #[test]
    fn both_banners_tell_the_driver_and_its_cuda() {
        for banner in [
            "| NVIDIA-SMI 610.43.02    Driver Version: 610.43.02    CUDA Version: 13.3     |",
            "| NVIDIA-SMI 610.43.02    KMD Version: 610.43.02     CUDA UMD Version: 13.3     |",
        ] {
            let reading = outcome(banner, 0);
            assert_eq!(reading.running_driver.unwrap().branch(), 610);
            assert_eq!(reading.cuda.unwrap().to_string(), "13.3");
        }
    }

    #[test]
    fn its_words_outrank_its_status() {
        let code = |said, status| outcome(said, status).answer("").error_code();
        assert_eq!(
            code(
                "Failed to initialize NVML: Driver/library version mismatch",
                255
            ),
            Some(18)
        );
        assert_eq!(
            code(
                "Unable to determine the device handle for GPU0: Unknown Error",
                255
            ),
            Some(15)
        );
        assert_eq!(code("", 9), Some(9));
        assert_eq!(code("No devices were found", 6), None);
    }

    #[test]
    fn no_output_is_a_panic() {
        let words = [
            ",",
            "\n",
            "0x",
            "ffffffffff",
            ":",
            ".",
            "535.1",
            "é",
            "İ",
            " MiB",
            "CUDA Version:",
            "-1",
        ];
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..2000 {
            let said: String = (0..12)
                .map(|_| words[random.usize(..words.len())])
                .collect();
            let reading = outcome(&said, random.i32(-2..20));
            assert!(reading.devices.is_empty() || reading.running_driver.is_some());
        }
    }
}
