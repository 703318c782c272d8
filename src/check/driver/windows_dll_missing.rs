use crate::check::prelude::*;

pub(super) const RULE: Rule = Rule {
    id: id::WINDOWS_DLL_MISSING,
    title: "A DLL of Microsoft's that torch needs is absent",
    explanation: "torch's DLLs need the Visual C++ runtime, which a new Windows does not have, and `import \
        torch` then fails with WinError 126, naming the DLL that it was loading and not the one \
        that is missing. Install Microsoft's Redistributable. torch 2.4.0 also needs an OpenMP \
        DLL that the Redistributable lacks; 2.4.1 does not. Never fetch single DLLs from other \
        sites. Before torch is installed this is a warning.",
    sources: &[
        "https://learn.microsoft.com/cpp/windows/latest-supported-vc-redist",
        "https://github.com/pytorch/pytorch/issues/131662",
    ],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let missing = context.machine.host.missing_dlls.iter();
    let (openmp, runtime): (Vec<_>, Vec<_>) = missing.partition(|dll| dll.starts_with("libomp"));
    let mut finding = if runtime.is_empty() {
        RULE.error(format!(
            "torch cannot be imported: its fbgemm.dll needs {}, which it does not bring.",
            openmp.first()?
        ))
    } else {
        let summary = format!(
            "The Visual C++ runtime is missing ({}), and torch cannot be imported without it.",
            list(runtime, "and")
        );
        let finding = match context.machine.package("torch") {
            Some(_) => RULE.error(summary),
            None => RULE.warning(summary),
        };
        finding.with_advice(
            "Install Microsoft's Redistributable, from https://aka.ms/vc14/vc_redist.x64.exe",
        )
    };
    if !openmp.is_empty() {
        let advice = "Upgrade torch: `envcheck resolve \"torch>=2.4.1\"` gives the command.";
        finding = finding.with_advice(advice);
    }
    Some(finding.with_reinstall_helps(true))
}
