//! What a URL tells about the wheels behind it.

use super::family::has_own_wheels;
use crate::base::version::CudaVersion;
use crate::matrix::{COMPANIONS, TORCH};

/// Which builds of torch an index or a page of links holds, judged by its path: mirrors keep the
/// layout of PyTorch's index under any host.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Holds {
    /// One folder of PyTorch's index: `cu126`, `cpu`, `rocm6.2`, `xpu`.
    Variant(String),
    /// The root of PyTorch's index.
    AllVariants,
    /// `torch_stable.html`, which lists every variant of the older releases.
    StablePage,
    /// Nightly, test or long-term-support builds, of which the matrix knows nothing.
    Unreleased,
    /// PyPI or a mirror of it.
    Pypi,
    /// Its URL has a variable that is not set here.
    Undefined,
    Unknown,
}

impl Holds {
    pub(super) fn of(url: &str) -> Self {
        let lower = url.to_ascii_lowercase();
        let path = lower.split(['?', '#']).next().unwrap_or_default();
        let mut folders: Vec<&str> = path.split('/').filter(|part| !part.is_empty()).collect();
        let page = folders.pop_if(|last| last.ends_with(".html") || last.ends_with(".whl"));
        let is_torch_page =
            page.is_none_or(|page| page.starts_with("torch_") || page.ends_with(".whl"));
        let is_pypi = matches!(folders.last(), Some(&("simple" | "pypi")))
            && path.contains("pypi")
            && !path.contains("test");
        folders.pop_if(|last| [TORCH, "simple"].contains(last) || COMPANIONS.contains(last));
        let names_pytorch = folders.iter().any(|folder| folder.contains("pytorch"));
        match folders.as_slice() {
            _ if !is_torch_page => Self::Unknown,
            [.., "nightly" | "test" | "lts", _] | [.., "nightly"] if names_pytorch => {
                Self::Unreleased
            }
            // Other projects publish their own wheels in folders such as `whl/cu121` too.
            [_, host, .., last] if is_variant(last) && (names_pytorch || !has_own_wheels(host)) => {
                Self::Variant((*last).to_owned())
            }
            _ if page == Some("torch_stable.html") => Self::StablePage,
            [.., "whl" | "pytorch-wheels"] if names_pytorch => Self::AllVariants,
            _ if is_pypi => Self::Pypi,
            _ => Self::Unknown,
        }
    }

    pub(super) fn is_pytorch(&self) -> bool {
        !matches!(self, Self::Pypi | Self::Undefined | Self::Unknown)
    }
}

fn is_variant(folder: &str) -> bool {
    ["cpu", "xpu"].contains(&folder)
        || folder.starts_with("rocm")
        || CudaVersion::from_variant(folder).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_path_tells_what_an_index_holds() {
        let variant = |name: &str| Holds::Variant(name.to_owned());
        for (path, holds) in [
            ("download.pytorch.org/whl/cu118", variant("cu118")),
            ("download.pytorch.org/whl/CU118/", variant("cu118")),
            (
                "download.pytorch.org/whl/cu113/torch_stable.html",
                variant("cu113"),
            ),
            ("download.pytorch.org/whl/cpu/torch/", variant("cpu")),
            ("download.pytorch.org/whl/rocm6.2", variant("rocm6.2")),
            (
                "user:word@proxy.example/torch-proxy/cu126/simple",
                variant("cu126"),
            ),
            (
                "download.pytorch.org/whl/torch_stable.html",
                Holds::StablePage,
            ),
            ("download.pytorch.org/whl/", Holds::AllVariants),
            ("download.pytorch.org/whl/nightly/cu128", Holds::Unreleased),
            (
                "download.pytorch.org/whl/lts/1.8/torch_lts.html",
                Holds::Unreleased,
            ),
            ("data.pyg.org/whl/torch-2.1.0+cu121.html", Holds::Unknown),
            ("someone.github.io/project/whl/cu121", Holds::Unknown),
            ("mirror.example/pypi/simple/", Holds::Pypi),
            ("packages.example/simple", Holds::Unknown),
        ] {
            assert_eq!(Holds::of(&format!("https://{path}")), holds, "{path}");
        }
    }
}
