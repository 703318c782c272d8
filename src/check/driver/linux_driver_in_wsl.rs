use crate::check::prelude::*;
use crate::machine::{Library, LibraryName};

pub(super) const RULE: Rule = Rule {
    id: id::LINUX_DRIVER_IN_WSL,
    title: "A Linux driver is installed inside WSL2",
    explanation: "Under WSL2 the GPU belongs to Windows, whose driver puts its own libcuda in \
        /usr/lib/wsl/lib. A Linux driver cannot reach the GPU there. Packages such as cuda, \
        cuda-drivers and Ubuntu's nvidia-cuda-toolkit bring one along. It is an error when its \
        libcuda is the one that is loaded, and a warning while Windows' still wins. Remove it, \
        and install only cuda-toolkit packages.",
    sources: &["https://docs.nvidia.com/cuda/wsl-user-guide/"],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let Machine { host, driver, .. } = context.machine;
    let works = driver.libcuda.lists_gpus();
    // A container is handed Windows' library under a Linux path.
    if !host.wsl || (host.container && works) {
        return None;
    }
    let copies = context.copies(LibraryName::Cuda);
    let has_windows_copy = copies.clone().any(is_of_windows);
    let is_of_linux = |copy: &&Library| {
        !(is_of_windows(copy) || copy.is_stub() || copy.is_forward_compat())
            && (copy.driver.is_some() || has_windows_copy)
    };
    let copy = copies.clone().find(is_of_linux)?;
    let finding = if copy.in_use && !works {
        RULE.error(
            "A Linux driver is installed inside WSL2, and its libcuda hides the one from Windows.",
        )
    } else {
        RULE.warning("A Linux driver is installed inside WSL2. It is not in the way now, but can never work there.")
    };
    let owner = Step::new(["dpkg", "-S", "libcuda.so"]);
    let finding = finding
        .with_evidence(format!("Its library is {}.", copy.path))
        .with_commands("Find its package, remove that with `sudo apt purge`, and run `sudo ldconfig`.", [owner])
        .with_advice("If you need nvcc, install a cuda-toolkit package from NVIDIA's wsl-ubuntu repository, which has no driver.");
    Some(finding.with_reinstall_helps(true))
}

fn is_of_windows(copy: &Library) -> bool {
    copy.path.contains("/usr/lib/wsl/")
}
