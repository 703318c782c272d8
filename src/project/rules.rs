//! The findings that only a project's files give, and how a project's findings are made.

use super::model::{Dependency, LineSpan, Project};
use crate::base::id;
use crate::check::Rule;
use crate::report::Finding;

/// For `envcheck rules`. `check` runs none of them.
pub(crate) const RULES: &[Rule] = &[
    IMAGE_MISSING,
    UNJUDGED,
    OFF_THE_INDEX,
    CONFLICT,
    HELD_BACK,
    IMPORT_BREAKS,
    NOT_SOLVED,
    ISOLATED_BUILD,
];

pub(super) const IMAGE_MISSING: Rule = Rule {
    id: id::BASE_IMAGE_MISSING,
    title: "A Dockerfile starts from a tag that the registry does not have",
    explanation: "NVIDIA deleted the older tags of nvidia/cuda from Docker Hub in 2023, with `latest` and \
        every two-part tag. Others were never published: the word for cuDNN changed from cudnn8 to \
        cudnn9 to cudnn, and each CUDA has only some releases of Ubuntu. The build stops at FROM. \
        Take the tag that the finding names. A tag that the matrix merely lacks is only noted.",
    sources: &["https://gitlab.com/nvidia/container-images/cuda/blob/master/doc/support-policy.md"],
    ..Rule::USUAL
};

pub(super) const UNJUDGED: Rule = Rule {
    id: id::PROJECT_UNJUDGED,
    title: "What a project's file would install cannot be told",
    explanation: "The file takes torch from somewhere of which the matrix knows nothing: a nightly index, a \
        source tree, another conda channel, or a release before or after the matrix. Or another package, such \
        as a pinned vLLM, decides its version. That is neither a pass nor a failure. Install it and run \
        `envcheck check`, which reads the installed files, or take the nearest known build from `envcheck \
        resolve -r`.",
    sources: &["https://pip.pypa.io/en/stable/topics/dependency-resolution/"],
    ..Rule::USUAL
};

pub(super) const OFF_THE_INDEX: Rule = Rule {
    id: id::PACKAGE_NOT_ON_INDEX,
    title: "A project's package is not on the index where it is looked for",
    explanation: "`--index-url` holds for the whole file, wherever it stands, and takes PyPI's place. PyTorch's \
        index has little besides torch and its dependencies, so the installer stops at the first other \
        package. Use `--extra-index-url`, and pin torch with its variant, as in torch==2.5.1+cu124. With \
        `--solve`, the finding also names a package or a release that PyPI does not have.",
    sources: &["https://pip.pypa.io/en/stable/reference/requirements-file-format/"],
    ..Rule::USUAL
};

pub(crate) const CONFLICT: Rule = Rule {
    id: id::REQUIREMENTS_CONFLICT,
    title: "A project's requirements cannot be installed together",
    explanation: "uv found no versions that satisfy them all. As an error, it is about the project as \
        it is written. As a warning, it says why a pin must move beside the torch that this machine needs. \
        The plan has the smallest change with which uv found a solution.",
    sources: &["https://docs.astral.sh/uv/concepts/resolution/"],
    ..Rule::USUAL
};

pub(super) const HELD_BACK: Rule = Rule {
    id: id::PACKAGE_HELD_BACK,
    title: "torch holds a package at a much older release",
    explanation: "The package's newer releases do not allow the torch that the plan must have. An installer \
        then takes an old release without a message. The project's code may need a newer one.",
    sources: &["https://docs.astral.sh/uv/concepts/resolution/"],
    ..Rule::USUAL
};

pub(super) const IMPORT_BREAKS: Rule = Rule {
    id: id::IMPORT_NEEDS_OLDER_PACKAGE,
    title: "A package cannot be imported beside a newer release of another",
    explanation: "The package imports something that the other has removed, and its metadata does not say so. \
        The installation succeeds, and the import fails. The plan takes an older release where one runs.",
    sources: &["https://github.com/XPixelGroup/BasicSR/blob/v1.4.2/basicsr/data/degradations.py"],
    ..Rule::USUAL
};

pub(super) const NOT_SOLVED: Rule = Rule {
    id: id::PROJECT_NOT_SOLVED,
    title: "uv could not be asked about a project's requirements",
    explanation: "uv is not installed, cannot reach the package index, or took too long. The answer comes \
        from the matrix alone, so it does not cover what the other packages require.",
    sources: &["https://docs.astral.sh/uv/concepts/resolution/"],
    ..Rule::USUAL
};

pub(super) const ISOLATED_BUILD: Rule = Rule {
    id: id::PROJECT_BUILDS_WITH_TORCH,
    title: "A project's package needs torch in order to be built",
    explanation: "Its setup.py imports torch. pip and uv build each package in an empty environment, so installing \
        the file in one command fails. Install torch and the rest first, and then this package with \
        `--no-build-isolation`, as the plan does.",
    sources: &["https://docs.astral.sh/uv/concepts/projects/config/#build-isolation"],
    ..Rule::USUAL
};

impl Finding {
    /// With these lines of the project as its evidence.
    pub(super) fn quoting(
        self,
        project: &Project,
        places: impl IntoIterator<Item = LineSpan>,
    ) -> Self {
        self.with_all_evidence(places.into_iter().map(|place| project.quote(place)))
    }

    pub(super) fn leaving_out(self, line: &Dependency) -> Self {
        let name = line.name();
        self.with_advice(format!(
            "The plan leaves {name} out. What imports it will not work."
        ))
    }
}

pub(super) fn has_errors(findings: &[Finding]) -> bool {
    findings.iter().any(Finding::is_error)
}
