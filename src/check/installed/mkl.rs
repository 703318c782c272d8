use super::broken_bound;
use crate::check::prelude::*;
use crate::check::repair;
use crate::compat::installed::channel;
use crate::matrix::Channel;

pub(super) const RULE: Rule = Rule {
    id: id::MKL_SYMBOL_MISSING,
    title: "A conda build of torch needs a symbol that the installed MKL has dropped",
    explanation: "The Linux builds on conda's pytorch channel take iJIT_NotifyEvent from MKL and accept any \
        version of it. MKL 2024.1 removed that symbol, so `import torch` fails with \"undefined symbol\". \
        Install `mkl<2024.1`; torch can stay.",
    sources: &["https://github.com/pytorch/pytorch/issues/123097"],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let (env, torch) = context.env_with_torch()?;
    let mkl = env.package("mkl")?;
    let built_like = match torch.needs_mkl_ijit {
        Some(needs) => needs.then_some(Channel::CondaPytorch)?,
        None => channel(torch)?,
    };
    let bound = broken_bound(context, torch, built_like, mkl)?;
    let finding = RULE.error(format!(
        "{} needs iJIT_NotifyEvent, which MKL {} no longer has. `import torch` fails.",
        describe(torch),
        mkl.version
    ));
    Some(repair::move_within(context, env, finding, mkl, &bound))
}

#[cfg(test)]
mod tests {
    use crate::binary::sample::Elf;
    use crate::check::installed::trial::Trial;
    use crate::report::Severity;
    use crate::system::probe::python::standin::put;

    fn with(channel: &str, mkl: &str) -> Trial {
        let trial = Trial::conda();
        trial.env.torch_module("2.2.2", Some("12.1"));
        trial
            .env
            .conda_record("pytorch-2.2.2-py3.11_cuda12.1_cudnn8.9.2_0", channel);
        trial
            .env
            .conda_record(&format!("mkl-{mkl}-h0_0"), "conda-forge");
        trial
    }

    #[test]
    fn a_new_mkl_breaks_only_the_pytorch_channels_builds() {
        let trial = with("pytorch", "2025.0.0");
        trial.finds("mkl-symbol-missing", Severity::Error);
        let command = trial.commands().concat();
        assert!(command.contains("pytorch=2.2.2=*cuda12.1*") && command.contains("mkl<2024.1"));
        with("pytorch", "2024.0.0").is_silent();
        with("conda-forge", "2025.0.0").is_silent();
    }

    #[test]
    fn the_librarys_own_imports_outrank_its_channel() {
        let importing = |channel, imports| {
            let trial = with(channel, "2025.0.0");
            let core = Elf {
                imports,
                ..Elf::default()
            };
            put(&trial.env.site, "torch/lib/libtorch_cpu.so", core.bytes());
            trial
        };
        importing("pytorch", "malloc").is_silent();
        let copied = importing("in-house", "iJIT_NotifyEvent");
        assert_eq!(
            copied.commands(),
            ["conda install --yes --prefix ENV mkl<2024.1"]
        );
    }
}
