use crate::check::prelude::*;
use crate::check::search_path;

pub(super) const RULE: Rule = Rule {
    id: id::CUDA_LIBRARY_MISSING,
    title: "The driver runs, and programs cannot find its libcuda",
    explanation: "Every CUDA program loads libcuda.so.1 (nvcuda.dll), which is a part of the driver and of \
        no Python package. It can lie in a folder that the loader does not search, as \
        /usr/lib/wsl/lib sometimes is; be left out of a container that was not given the compute \
        capability; or be a package that was not installed.",
    sources: &["https://docs.nvidia.com/cuda/wsl-user-guide/"],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let Machine { host, driver, .. } = context.machine;
    if !driver.libcuda.is_absent() {
        return None;
    }
    let summary = "The driver's libcuda is not on the loader's path, so no CUDA program can start.";
    let finding = RULE.error(summary).with_reinstall_helps(false);
    if let Some(folder) = &driver.off_loader_path {
        let finding = finding.with_evidence(format!("It is in {folder}."));
        let advice = format!("Add {folder} to LD_LIBRARY_PATH, here and in your shell's profile.");
        let step = search_path::with_first(host, "LD_LIBRARY_PATH", folder);
        return Some(finding.with_commands(advice, step));
    }
    let capabilities = host.variable("NVIDIA_DRIVER_CAPABILITIES");
    let lacks_compute = capabilities
        .is_some_and(|list| !list.split(',').any(|one| ["all", "compute"].contains(&one)));
    if host.container && driver.lists_gpus() && (lacks_compute || driver.module_is_loaded()) {
        let advice = "Start the container with `-e NVIDIA_DRIVER_CAPABILITIES=compute,utility`.";
        return Some(finding.with_advice(advice));
    }
    if driver.module_is_loaded() && !host.container {
        return Some(finding.with_reinstall_helps(true).with_advice(
            "Install the driver's compute package: libcuda1 on Debian, libnvidia-compute with the \
             driver's branch on Ubuntu, xorg-x11-drv-nvidia-cuda on Fedora.",
        ));
    }
    // With nothing from the kernel to confirm it, the library may be where only the program looks.
    driver.lists_gpus().then(|| {
        RULE.info("The driver lists its GPUs, but its CUDA library was not found. `envcheck verify` shows whether torch finds it.")
    })
}
