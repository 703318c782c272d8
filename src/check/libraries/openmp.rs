use super::not_found;
use crate::check::prelude::*;
use crate::machine::loading::is_openmp;

pub(super) const RULE: Rule = Rule {
    id: id::WINDOWS_DLL_MISSING,
    title: "torch needs an OpenMP DLL that it does not bring",
    explanation: "fbgemm.dll of torch 2.4.0 for Windows needs libomp140.x86_64.dll, which only Visual Studio \
        installs, and the import fails with WinError 126. Upgrade to 2.4.1, which does not need it. Never \
        fetch a single DLL from a third party's site.",
    sources: &["https://github.com/pytorch/pytorch/issues/131662"],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let (env, torch) = context.env_with_torch()?;
    let missing = not_found(env).iter().find(|one| is_openmp(&one.file))?;
    let finding = RULE.error(format!(
        "{} of {} needs {}, which is not on this machine. `import torch` fails.",
        missing.needed_by,
        describe(torch),
        missing.file
    ));
    let advice = if missing.file.to_ascii_lowercase().starts_with("vcomp") {
        "Install Microsoft's Visual C++ Redistributable, https://aka.ms/vc14/vc_redist.x64.exe."
    } else {
        "Install a later torch, which does not need it: `envcheck resolve \"torch>=2.4.1\"` gives the command."
    };
    Some(finding.with_advice(advice).with_reinstall_helps(true))
}

#[cfg(test)]
mod tests {
    use crate::binary::sample::Pe;
    use crate::check::libraries::sample;
    use crate::report::Severity;
    use crate::system::probe::python::standin::put;

    #[test]
    fn visual_studios_copy_serves() {
        let trial = sample::windows();
        let fbgemm = Pe {
            imports: "libomp140.x86_64.dll",
            ..Pe::default()
        };
        put(&trial.env.site, "torch/lib/fbgemm.dll", fbgemm.bytes());
        trial.finds("windows-dll-missing", Severity::Error);

        trial.system.write(
            "/Windows/System32/libomp140.x86_64.dll",
            Pe::default().bytes(),
        );
        trial.is_silent();
    }
}
