use crate::check::prelude::*;
use crate::check::repair;

pub(super) const RULE: Rule = Rule {
    id: id::PIP_FOR_ANOTHER_PYTHON,
    title: "`pip` installs into another Python than `python` runs",
    explanation: "The first `pip` on PATH belongs to another environment, so `pip install torch` succeeds and \
        changes nothing here. It is a warning when torch is there and no CUDA build of it is here, and \
        otherwise a note. Use `python -m pip`, as every plan does, or `uv pip` where uv made the environment.",
    sources: &["https://pip.pypa.io/en/stable/user_guide/#running-pip"],
    check: |context| Vec::from_iter(find(context)),
    ..Rule::USUAL
};

fn find(context: &Context<'_>) -> Option<Finding> {
    let env = context.machine.python.known()?;
    let pip = env.other_pip.as_ref()?;
    let summary = format!(
        "`pip` is {}, which installs into {} and not into this environment.",
        pip.path, pip.prefix
    );
    let uses_uv = repair::uses_uv(env);
    let finding = if pip.has_torch
        && env
            .package("torch")
            .is_none_or(|torch| torch.cuda.is_absent())
    {
        RULE.warning(format!(
            "{summary} That one has a torch, which may have been meant for this one."
        ))
    } else if uses_uv {
        // uv's environments have no pip by design.
        return None;
    } else {
        RULE.info(summary)
    };
    let instead = if uses_uv { "uv pip" } else { "python -m pip" };
    Some(finding.with_advice(format!("Use `{instead}` in place of `pip`.")))
}

#[cfg(all(test, unix))]
mod tests {
    use crate::check::installed::trial::Trial;
    use crate::report::Severity;
    use crate::system::probe::python::standin::{StandIn, put, put_program};

    #[test]
    fn a_strangers_pip_matters_once_torch_has_gone_to_it() {
        let mut trial = Trial::venv();
        let other = StandIn::installation(&trial.system.path("/opt/other"), "3.10");
        put_program(
            &other.prefix,
            "bin/pip",
            format!("#!{}\n", other.python.display()),
        );
        trial.set_list(
            "PATH",
            &[&trial.env.prefix.join("bin"), &other.prefix.join("bin")],
        );
        let severity = |trial: &Trial| {
            let mut findings = trial.report().findings.into_iter();
            findings
                .find(|finding| finding.id == super::RULE.id)
                .map(|finding| finding.severity)
        };
        assert_eq!(severity(&trial), Some(Severity::Info));

        put(&trial.env.prefix, "pyvenv.cfg", "uv = 0.9.0\n");
        assert_eq!(severity(&trial), None);

        other.torch("2.5.1+cu124", &[]);
        assert_eq!(severity(&trial), Some(Severity::Warning));

        let own = format!(
            "#!/bin/sh\n'''exec' '{}' \"$0\" \"$@\"\n",
            trial.env.python.display()
        );
        put_program(&trial.env.prefix, "bin/pip", own);
        assert_eq!(severity(&trial), None);
    }
}
