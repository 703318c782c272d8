//! Reads an index's HTML page: its links, and what a wheel's file name says.

use std::sync::LazyLock;

use regex::Regex;
use reqwest::Url;

use super::http::{Page, with_credentials_of};
use crate::base::url::{PythonTag, WheelName};
use crate::base::version::{GlibcVersion, PackageVersion};
use crate::matrix::{PlatformName, is_release};

const LONGEST_LINK: usize = 2048;

#[derive(Debug, Clone, PartialEq)]
pub(super) struct WheelFile {
    pub package: String,
    /// Without the `+` part.
    pub version: PackageVersion,
    /// The `+` part.
    pub suffix: Option<String>,
    pub python: PythonTag,
    pub platforms: Vec<PlatformName>,
    pub glibc: Option<GlibcVersion>,
    pub url: Url,
}

/// The page's links to HTTP addresses, but for those marked as yanked.
pub(super) fn links(page: &Page) -> Vec<Url> {
    static ANCHOR: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r#"<[aA]\s(?:"[^"]*"|'[^']*'|[^<>"'])*>"#).ok());
    let anchors = ANCHOR
        .iter()
        .flat_map(|anchor| anchor.find_iter(&page.text));
    let link = |tag: &str| {
        let target = href(tag)
            .filter(|target| target.len() <= LONGEST_LINK && !tag.contains("data-yanked"))?;
        let target = target
            .replace("&#43;", "+")
            .replace("&#x2B;", "+")
            .replace("&amp;", "&");
        let url = page
            .url
            .join(&target)
            .ok()
            .filter(|url| ["http", "https"].contains(&url.scheme()))?;
        Some(with_credentials_of(url, &page.url))
    };
    anchors.filter_map(|tag| link(tag.as_str())).collect()
}

fn href(tag: &str) -> Option<&str> {
    let start = tag.to_ascii_lowercase().find("href")? + "href".len();
    let value = tag
        .get(start..)?
        .trim_start()
        .strip_prefix('=')?
        .trim_start();
    match value.strip_prefix(['"', '\'']) {
        Some(quoted) => quoted.split(value.chars().next()?).next(),
        None => value.split([' ', '>']).next(),
    }
}

/// Whether the page has its end. Only then does a missing link mean a missing file.
pub(super) fn is_complete(page: &Page) -> bool {
    let end = page.text.trim_end().rsplit('<').take(4);
    end.map(str::trim_end)
        .any(|tag| tag.eq_ignore_ascii_case("/html>") || tag.eq_ignore_ascii_case("/body>"))
}

impl WheelFile {
    /// `None` for anything but a final release's wheel for CPython on a platform of ours.
    pub(super) fn at(url: Url) -> Option<Self> {
        let name = WheelName::of(url.path())?;
        let whole = name.version.to_string();
        Some(Self {
            python: name.python?,
            version: Some(name.version.without_local()).filter(is_release)?,
            suffix: whole.split_once('+').map(|(_, suffix)| suffix.to_owned()),
            package: name.package,

            platforms: platforms(&name.platform_tag)?,
            glibc: name.platform_tag.split('.').filter_map(glibc).min(),
            url,
        })
    }

    pub(super) fn is_in_folder(&self, folder: &str) -> bool {
        self.url
            .path_segments()
            .is_some_and(|mut segments| segments.any(|segment| segment == folder))
    }
}

fn platforms(tag: &str) -> Option<Vec<PlatformName>> {
    let is_linux = tag.starts_with("linux") || tag.starts_with("manylinux");
    match tag {
        "any" => Some(PlatformName::ALL.to_vec()),
        "win_amd64" => Some(vec![PlatformName::Windows]),
        _ if is_linux && tag.ends_with("_x86_64") => Some(vec![PlatformName::Linux]),
        _ if is_linux && tag.ends_with("_aarch64") => Some(vec![PlatformName::LinuxArm]),
        _ => None,
    }
}

fn glibc(tag: &str) -> Option<GlibcVersion> {
    match tag.split('_').collect::<Vec<_>>()[..] {
        ["manylinux", major, minor, ..] => format!("{major}.{minor}").parse().ok(),
        // PyTorch's wheels with the older tags need 2.17 too.
        ["manylinux1" | "manylinux2010" | "manylinux2014", ..] => Some(GlibcVersion::new(2, 17)),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::version::PythonVersion;

    const PAGE: &str = r#"<!DOCTYPE html><html><body><h1>Links for torch</h1>
        <a href="/whl/cu126/torch-2.7.1%2Bcu126-cp313-cp313t-manylinux_2_28_x86_64.whl#sha256=ab" data-requires-python=">=3.9">x</a><br/>
        <A class=x HREF='../torch-2.7.1&#43;cu126-cp39-abi3-win_amd64.whl'>x</A>
        <a href=https://files.example.org/torch-2.0.0-1-py3-none-manylinux2014_aarch64.whl>x</a>
        <a href="torch-2.7.0%2Bcu126-cp39-cp39-win_amd64.whl" data-yanked="">x</a>
        <a href="torch-2.8.0.dev1%2Bcu126-cp39-cp39-win_amd64.whl">x</a>
        <a href="torch-2.7.1-cp39-none-macosx_11_0_arm64.whl">x</a>
        <a href="file:///tmp/torch-2.7.1-cp39-cp39-win_amd64.whl">x</a>
        </body></html>
        <!--TIMESTAMP 1749000000-->"#;

    fn page(text: &str) -> Page {
        Page {
            url: "https://example.org/whl/cu126/torch/".parse().unwrap(),
            text: text.to_owned(),
        }
    }

    fn wheels(text: &str) -> Vec<WheelFile> {
        links(&page(text))
            .into_iter()
            .filter_map(WheelFile::at)
            .collect()
    }

    #[test]
    fn reads_the_wheels_that_pip_could_choose() {
        let [threaded, stable, old] = &wheels(PAGE)[..] else {
            panic!("{:?}", wheels(PAGE))
        };
        assert_eq!(
            threaded.python,
            PythonTag::Exactly("3.13t".parse().unwrap())
        );
        assert_eq!(
            (threaded.suffix.as_deref(), threaded.glibc),
            (Some("cu126"), Some(GlibcVersion::new(2, 28)))
        );
        assert_eq!(
            (stable.python, &stable.platforms[..]),
            (
                PythonTag::From(PythonVersion::new(3, 9)),
                &[PlatformName::Windows][..]
            )
        );
        assert_eq!((old.python, &old.suffix), (PythonTag::Any, &None));
        assert!(stable.is_in_folder("cu126") && !old.is_in_folder("cu126"));
    }

    #[test]
    fn a_page_cut_short_gives_no_other_wheel_and_is_not_complete() {
        let whole = wheels(PAGE);
        assert!(is_complete(&page(PAGE)));
        for end in 0..PAGE.find("</body>").unwrap() {
            assert!(
                whole.starts_with(&wheels(&PAGE[..end])) && !is_complete(&page(&PAGE[..end])),
                "{end}"
            );
        }
    }

    #[test]
    fn no_page_causes_a_panic_or_a_pre_release() {
        let mut random = fastrand::Rng::with_seed(503);
        let scraps = [
            "<a ",
            "href",
            "=",
            "\"",
            "'",
            ">",
            "-",
            "+",
            "%",
            "_",
            ".",
            "9999999999999999999999",
            "rc1",
            "\u{130}",
            "//",
            "\0",
        ];
        for _ in 0..1000 {
            let mut text = PAGE.to_owned();
            for _ in 0..random.usize(1..12) {
                let at = text.floor_char_boundary(random.usize(..text.len()));
                let end = text.ceil_char_boundary(at + random.usize(..3));
                text.replace_range(at..end, random.choice(scraps).unwrap());
            }
            is_complete(&page(&text));
            assert!(wheels(&text).iter().all(|wheel| is_release(&wheel.version)));
        }
    }
}
