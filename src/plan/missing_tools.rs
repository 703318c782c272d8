//! What a Python lacks for compiling a C module, and how to get it.

use super::{Location, Plan, Step, Weight};
use crate::base::text::list;
use crate::base::version::PythonVersion;
use crate::machine::Machine;
use crate::plan::shell::Shell;

pub(crate) struct MissingTools {
    c_compiler: bool,
    /// The Python whose headers are missing.
    headers: Option<PythonVersion>,
}

impl MissingTools {
    pub(crate) fn of(machine: &Machine) -> Option<Self> {
        let env = machine.python.known()?;
        let headers = env.version.filter(|_| env.lacks_headers);
        Self::any(env.lacks_c_compiler, headers.map(PythonVersion::series))
    }

    fn any(c_compiler: bool, headers: Option<PythonVersion>) -> Option<Self> {
        (c_compiler || headers.is_some()).then_some(Self {
            c_compiler,
            headers,
        })
    }

    /// As a clause.
    pub(crate) fn fault(&self) -> String {
        let compiler = self.c_compiler.then_some("no C compiler was found");
        let headers = self
            .headers
            .map(|_| "this Python has no headers (Python.h)");
        list(compiler.into_iter().chain(headers), "and")
    }

    fn packages(&self, compiler: &str, ending: &str) -> Vec<String> {
        let compiler = self.c_compiler.then(|| compiler.to_owned());
        let headers = self
            .headers
            .map(|python| format!("python{python}-{ending}"));
        compiler.into_iter().chain(headers).collect()
    }

    /// Only where the system has apt. Other systems' names vary too much.
    pub(crate) fn command(&self, machine: &Machine) -> Option<Step> {
        let means = machine.host.means.as_ref().filter(|it| it.has("apt-get"))?;
        let install = ["sudo", "apt", "install"].map(String::from).into_iter();
        let install = install.skip(usize::from(means.is_root));
        Some(Step::new(
            install.chain(self.packages("build-essential", "dev")),
        ))
    }

    /// For a system that has no [`Self::command`].
    pub(crate) fn advice(&self) -> String {
        let packages = list(self.packages("gcc", "devel"), "and");
        format!("Install {packages}, or whatever your system calls that.")
    }
}

impl Plan {
    /// `--build` finds or brings a compiler itself, so only a package that compiles as it runs needs one.
    pub(crate) fn note_missing_tools(&mut self, machine: &Machine) {
        let has_own_python = matches!(
            self.site.location,
            Location::Existing { .. } | Location::NewVenv { base: Some(_), .. }
        );
        let at_run_time = self.recipe.needs_compiler.clone();
        let user = match &at_run_time {
            Some(package) => format!("{package} compiles C code when it runs"),
            None if self.compiles.is_empty() => return,
            None => "This plan compiles".to_owned(),
        };
        let missing = MissingTools::of(machine).and_then(|all| {
            let headers = all.headers.filter(|_| has_own_python);
            MissingTools::any(all.c_compiler && at_run_time.is_some(), headers)
        });
        let Some(missing) = missing else { return };
        let fix = match missing.command(machine) {
            Some(step) => format!("Run `{}` first.", step.command(Shell::Bash)),
            None => missing.advice(),
        };
        let text = format!("{user}, but {}. {fix}", missing.fault());
        self.note(Weight::Decisive, &text);
    }
}
