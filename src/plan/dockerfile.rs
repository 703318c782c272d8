//! A plan as a Dockerfile. The plan must have been made for [`in_image`].

use super::shell::Shell;
use super::{Effect, Plan, Step};
use crate::base::error::{Error, Result};
use crate::base::platform::Os;
use crate::base::version::{GlibcVersion, LibraryVersion};
use crate::machine::toolchain::{Compiler, CompilerKind};
use crate::machine::{EnvKind, Fact, Host, Machine, Means, PythonEnv, Toolchain};

pub(crate) const IMAGE_VENV: &str = "/opt/venv";
const CONDA_ROOT: &str = "/opt/conda";
/// Its gcc 12 suits every nvcc from CUDA 12.0 on.
const DEBIAN: &str = "bookworm";

/// The machine as a container on it sees it: its GPUs and driver, in the base image.
pub(crate) fn in_image(machine: &Machine) -> Machine {
    let source = "the base image";
    let host = Host {
        os: Fact::found(Os::Linux, source),
        arch: Fact::found(machine.host.platform().arch, source),
        glibc: Fact::found(GlibcVersion::new(2, 36), source),
        wsl: machine.host.wsl || machine.host.is_windows(),
        means: Some(Means {
            programs: vec!["micromamba".into()],
            ..Means::default()
        }),
        ..machine.host.clone()
    };
    let version = machine.python.known().and_then(|env| env.version);
    let compiler = Compiler {
        kind: CompilerKind::Gcc,
        version: LibraryVersion::new(12, 2, 0),
        path: String::new(),
    };
    Machine {
        host,
        python: Fact::found(
            PythonEnv {
                kind: EnvKind::New,
                version,
                ..PythonEnv::default()
            },
            source,
        ),
        toolchain: Toolchain {
            compiler: Fact::found(compiler, source),
            toolkit: Fact::absent([source]),
            ..Toolchain::default()
        },
        libraries: Vec::new(),
        origin: crate::machine::Origin::Described,
        ..machine.clone()
    }
}

pub(crate) fn dockerfile(plan: &Plan, has_project: bool) -> Result<String> {
    if let Some(name) = &plan.recipe.needs_system_cuda {
        let error = Error::new(format!(
            "this release of {name} does not bring CUDA, and the image has none"
        ));
        return Err(
            error.with_hint("take a later release, or write the Dockerfile on an nvidia/cuda base")
        );
    }
    if plan.python.free_threaded {
        return Err(Error::new(
            "there is no official image of a free-threaded Python",
        ));
    }
    let runs = |program: &str| {
        plan.steps
            .iter()
            .any(|step| step.argv.first().is_some_and(|own| own == program))
    };
    let words = || plan.steps.iter().flat_map(|step| &step.argv);
    let (image, compiles) = (format!("python:{}", plan.python), !plan.compiles.is_empty());
    let is_conda = plan.installer.is_conda();
    let prefix = match &plan.new_environment {
        Some(name) if is_conda => format!("{CONDA_ROOT}/envs/{name}"),
        _ => IMAGE_VENV.to_owned(),
    };
    let slim = format!("FROM {image}-slim-{DEBIAN}");
    let apt = |packages: &str| {
        format!(
            "RUN apt-get update && apt-get install -y --no-install-recommends {packages} && rm -rf /var/lib/apt/lists/*"
        )
    };
    let mut last = Vec::from_iter(plan.recipe.needs_compiler.iter().map(|_| apt("gcc g++")));
    // The second variable is how NVIDIA's container toolkit knows to mount the driver.
    last.push(format!(
        "ENV PATH={prefix}/bin:$PATH NVIDIA_DRIVER_CAPABILITIES=compute,utility"
    ));
    last.extend(
        plan.loader_path()
            .map(|folders| format!("ENV LD_LIBRARY_PATH={folders}")),
    );

    let mut lines = vec!["# Run it with `docker run --gpus all`.".to_owned()];
    if compiles {
        lines.push(format!("FROM {image}-{DEBIAN} AS build"));
    } else {
        lines.push(slim.clone());
        lines.append(&mut last);
        lines.extend(
            words()
                .any(|word| word.contains("git+"))
                .then(|| apt("git")),
        );
    }
    if runs("micromamba") {
        lines.push("COPY --from=mambaorg/micromamba:2 /bin/micromamba /usr/local/bin/".to_owned());
        lines.push(format!(
            "ENV MAMBA_ROOT_PREFIX={CONDA_ROOT} MAMBA_ALWAYS_YES=true"
        ));
    }
    lines.push("ENV PIP_NO_CACHE_DIR=1".to_owned());
    let tools = ["uv", "poetry"].into_iter().filter(|tool| runs(tool));
    lines.extend(tools.map(|tool| format!("RUN /usr/local/bin/pip install {tool}")));
    lines.extend(runs("uv").then(|| "ENV UV_NO_CACHE=1".to_owned()));
    lines.push("WORKDIR /app".to_owned());
    // torch comes before the sources, so that a change to them does not fetch it again.
    let needs_sources = has_project
        || plan
            .compiles
            .iter()
            .any(|source| source.starts_with(['.', '/']));
    let early = plan
        .steps
        .iter()
        .take_while(|step| step.effect != Effect::Complete)
        .count();
    let run = |step: &Step| format!("RUN {}", step.command(Shell::Bash));
    lines.extend(plan.steps.iter().take(early).map(run));
    lines.extend(needs_sources.then(|| "COPY . .".to_owned()));
    lines.extend(plan.steps.iter().skip(early).map(run));
    if compiles {
        lines.extend((has_project && runs("micromamba")).then(|| "RUN rm -rf .cuda-*".to_owned()));
        lines.extend([String::new(), slim]);
        lines.append(&mut last);
        lines.push(format!("COPY --from=build {prefix} {prefix}"));
        lines.extend(has_project.then(|| "WORKDIR /app\nCOPY --from=build /app .".to_owned()));
    }
    Ok(lines.join("\n") + "\n")
}
