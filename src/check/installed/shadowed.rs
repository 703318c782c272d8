use super::family;
use crate::check::prelude::*;
use crate::check::repair;
use crate::machine::EnvKind;
use crate::machine::python::OnSysPath;

pub(super) const RULE: Rule = Rule {
    id: id::PACKAGE_SHADOWED,
    title: "A copy from outside the environment is imported in place of its own",
    explanation: "Python searches PYTHONPATH, and in a conda environment also the user's site folder (where \
        `pip install --user` writes), before the environment. A torch or a companion there wins, whatever is \
        installed into the environment afterwards. It is an error when the copy that wins cannot use the GPU. \
        Take the folder out of PYTHONPATH, or set PYTHONNOUSERSITE=1.",
    sources: &["https://docs.python.org/3/library/sys_path_init.html"],
    check,
    ..Rule::USUAL
};

fn check(context: &Context<'_>) -> Vec<Finding> {
    let Some(env) = context.machine.python.known() else {
        return Vec::new();
    };
    let judged = |package| Some((package, judge(context, env, package)?));
    let mut shadowing: Vec<(&Package, Finding)> = family(env).filter_map(judged).collect();
    // One remedy serves every package in a folder.
    shadowing.dedup_by_key(|(package, _)| package.folder.clone());
    let advised = |(package, finding)| repair::unshadow(env, package, finding);
    shadowing.into_iter().map(advised).collect()
}

/// The environment's own copy, where one from outside is imported before it.
pub(super) fn hidden_by<'a>(env: &'a PythonEnv, package: &Package) -> Option<&'a Package> {
    let mut copies = env
        .packages
        .iter()
        .filter(|other| other.name == package.name);
    copies.find(|other| is_outside(package) && other.place == OnSysPath::Environment)
}

/// Whether the fix is to uncover the environment's own torch, and not to install one.
pub(crate) fn hides_own_torch(machine: &Machine) -> bool {
    let (Some(env), Some(torch)) = (machine.python.known(), machine.package("torch")) else {
        return false;
    };
    (torch.place == OnSysPath::PythonPath || env.kind != EnvKind::System)
        && hidden_by(env, torch).is_some_and(|own| describe(own) != describe(torch))
}

fn is_outside(package: &Package) -> bool {
    matches!(package.place, OnSysPath::PythonPath | OnSysPath::UserSite)
}

fn judge(context: &Context<'_>, env: &PythonEnv, package: &Package) -> Option<Finding> {
    let is_on_pythonpath = package.place == OnSysPath::PythonPath;
    let source = match is_on_pythonpath {
        true => "PYTHONPATH",
        false => "the user's site folder",
    };
    let name = describe(package);
    let fails = package.name == "torch" && cannot_use_gpu(context, package);
    let finding = match hidden_by(env, package).map(describe) {
        Some(own) if own != name => {
            let summary =
                format!("Python imports {name} from {source}, and not this environment's {own}.");
            if fails {
                RULE.error(summary)
            } else if env.kind == EnvKind::System && !is_on_pythonpath {
                // That is how a user without root upgrades.
                return None;
            } else {
                RULE.warning(summary)
            }
        }
        // pip replaces a copy in the user's site, and leaves one on PYTHONPATH.
        _ if fails && is_on_pythonpath => RULE.error(format!(
            "Python imports {name} from {source}, whatever is installed into this environment."
        )),
        _ => return None,
    };
    let folder = package.folder.iter().map(|it| format!("It is in {it}."));
    Some(finding.with_all_evidence(folder))
}

fn cannot_use_gpu(context: &Context<'_>, torch: &Package) -> bool {
    (torch.cuda.is_absent() && context.machine.gpus.known().is_some()) || context.torch_cannot_run()
}

#[cfg(test)]
mod tests {
    use crate::check::installed::trial::Trial;
    use crate::report::Severity;

    const USER_SITE: &str = "/home/user/.local/lib/python3.11/site-packages";

    fn with_user_torch(trial: Trial, version: &str) -> Trial {
        trial.env.torch("2.5.1+cu124", &[]);
        trial
            .env
            .in_folder(&trial.system.path(USER_SITE))
            .torch(version, &[]);
        trial
    }

    #[test]
    fn the_users_site_wins_in_a_conda_environment_until_it_is_turned_off() {
        let mut trial = with_user_torch(Trial::conda(), "2.4.1+cpu");
        let finding = trial.finds("package-shadowed", Severity::Error);
        assert!(finding.summary.contains("2.4.1+cpu from the user's site"));
        assert_eq!(trial.commands()[0], "PYTHONNOUSERSITE=1");
        assert!(trial.report().plan.is_none());

        trial.set("PYTHONNOUSERSITE", "1");
        trial.is_silent();
    }

    #[test]
    fn a_copy_that_works_is_a_warning_and_an_equal_one_is_nothing() {
        with_user_torch(Trial::conda(), "2.4.1+cu121").finds("package-shadowed", Severity::Warning);
        with_user_torch(Trial::conda(), "2.5.1+cu124").is_silent();
    }

    #[test]
    fn a_venv_does_not_see_the_users_site() {
        with_user_torch(Trial::venv(), "2.4.1+cpu").is_silent();
    }

    #[test]
    fn the_only_torch_may_come_from_pythonpath_if_it_works() {
        let mut trial = Trial::venv();
        for (folder, version) in [
            ("/modules/gpu", "2.5.1+cu124"),
            ("/modules/cpu", "2.5.1+cpu"),
        ] {
            trial
                .env
                .in_folder(&trial.system.path(folder))
                .torch(version, &[]);
        }
        trial.set("PYTHONPATH", trial.system.path("/modules/gpu"));
        trial.is_silent();
        trial.set("PYTHONPATH", trial.system.path("/modules/cpu"));
        trial.finds("package-shadowed", Severity::Error);
    }
}
