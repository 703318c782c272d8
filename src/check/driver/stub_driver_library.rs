use crate::check::prelude::*;
use crate::check::search_path;
use crate::machine::LibraryName;
use crate::machine::driver::cuda_error;

pub(super) const RULE: Rule = Rule {
    id: id::STUB_DRIVER_LIBRARY,
    title: "The toolkit's stub is loaded in place of the driver's library",
    explanation: "A toolkit's stubs folder holds a libcuda and an NVML that exist only so that programs \
        can be linked on a machine with no driver. Every call to them fails. When that folder is \
        on the loader's path, or a link leads into it, the stub hides the real library. Take it \
        off the path. A stub of NVML alone is a warning: CUDA works, and nvidia-smi and NCCL do \
        not.",
    sources: &["https://docs.nvidia.com/cuda/cuda-driver-api/group__CUDA__TYPES.html"],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let machine = context.machine;
    let driver = &machine.driver;
    let libcuda = context.in_use(LibraryName::Cuda);
    let says_so = driver.libcuda.error_code() == Some(cuda_error::STUB_LIBRARY);
    let lies_there = libcuda.is_some_and(|copy| copy.is_stub()) && !driver.libcuda.lists_gpus();
    let (finding, stub) = if says_so || lies_there {
        let summary =
            "The libcuda that is loaded is the toolkit's stub, which cannot run anything.";
        (RULE.error(summary), libcuda)
    } else {
        let nvml = context.in_use(LibraryName::Nvml);
        let stub = nvml.filter(|copy| copy.is_stub() && !driver.nvml.lists_gpus())?;
        let summary = "The NVML that is loaded is the toolkit's stub, so nvidia-smi and NCCL fail.";
        (RULE.warning(summary), Some(stub))
    };
    let taken = stub.map(|stub| format!("The loader takes {}.", stub.path));
    let mut finding = finding.with_reinstall_helps(false).with_all_evidence(taken);
    // Another folder than `stubs` may hold libraries that are needed.
    finding = match stub.filter(|stub| stub.is_stub()).map(|stub| stub.folder()) {
        Some(folder) => finding.with_commands(
            format!("Take {folder} out of LD_LIBRARY_PATH and /etc/ld.so.conf.d."),
            search_path::without(&machine.host, "LD_LIBRARY_PATH", folder),
        ),
        None => finding.with_advice("Remove that file or link, or take its folder off the loader's path, and run `sudo ldconfig`."),
    };
    if machine.host.container && !driver.lists_gpus() {
        finding = finding.with_advice(
            "Start the container with `--gpus all`, which brings in the real library.",
        );
    }
    Some(finding)
}
