//! Where PyTorch's wheel index is: mirrors.yaml, or a URL that the user gave.

use std::fmt;
use std::str::FromStr;
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use super::table::{Confidence, compiled, rows};
use crate::base::error::Error;
use crate::base::text::list;
use crate::base::version::CudaVersion;

/// Marks a URL as a flat list of files.
const FLAT_PREFIX: &str = "flat+";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Layout {
    /// `URL/cu126/torch/` lists torch's wheels.
    #[default]
    Index,
    /// `URL/cu126/` lists the files of every package.
    Flat,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct KnownMirror {
    pub name: String,
    pub url: String,
    pub layout: Layout,
    pub confidence: Confidence,
}

static MIRRORS: LazyLock<Vec<KnownMirror>> = LazyLock::new(|| rows(compiled!("mirrors")));

/// The default is PyTorch's own index. Neither `Debug` nor an error shows credentials.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Mirror {
    /// With no credentials and no final slash.
    base: Option<String>,
    /// `user:password` or a token, as written in the URL.
    credentials: Option<String>,
    layout: Layout,
}

impl Mirror {
    /// PyTorch's own index, then its public mirrors.
    pub(crate) fn known() -> &'static [KnownMirror] {
        &MIRRORS
    }

    /// The folder that holds the variants' folders, without credentials.
    pub(crate) fn base(&self) -> String {
        let official = MIRRORS.first().map(|mirror| &mirror.url);
        self.base.as_ref().or(official).cloned().unwrap_or_default()
    }

    /// Where this variant's wheels are listed, without credentials: safe to print and store.
    pub(crate) fn url(&self, variant: &str) -> String {
        // A flat list's links are relative to its folder, which the slash makes plain.
        let end = if self.is_flat() { "/" } else { "" };
        format!("{}/{variant}{end}", self.base())
    }

    /// The same with the credentials that the user gave, if any. Only for fetching from it.
    pub(crate) fn url_with_credentials(&self, variant: &str) -> Option<String> {
        let credentials = self.credentials.as_ref()?;
        Some(
            self.url(variant)
                .replacen("://", &format!("://{credentials}@"), 1),
        )
    }

    pub(crate) fn has_credentials(&self) -> bool {
        self.credentials.is_some()
    }

    /// Whether `url` is a flat list of files (`--find-links`), and not a package index.
    pub(crate) fn is_flat(&self) -> bool {
        self.layout == Layout::Flat
    }

    fn from_url(text: &str) -> Result<Self, Error> {
        // The text may hold a password anywhere, so no error repeats it.
        let refuse = |why: &str| {
            Error::new(format!("the mirror's URL {why}")).with_hint(
                "give the folder that holds cu126/ and the others, such as https://example.org/whl",
            )
        };
        let flat = text.strip_prefix(FLAT_PREFIX);
        let (scheme, rest) = flat.unwrap_or(text).split_once("://").unwrap_or_default();
        let scheme = scheme.to_ascii_lowercase();
        if !["http", "https", "file"].contains(&scheme.as_str()) {
            return Err(refuse("must start with https://, http:// or file://"));
        }
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let (credentials, host) = authority.rsplit_once('@').unwrap_or(("", authority));
        let only = |text: &str, marks: &str| {
            text.chars()
                .all(|c| c.is_ascii_alphanumeric() || marks.contains(c))
        };
        let port = host
            .rsplit(']')
            .next()
            .and_then(|end| end.split_once(':'))
            .map(|(_, port)| port);
        if !only(host, "-._:[]")
            || (host.is_empty() && scheme != "file")
            || port.is_some_and(|port| port.parse::<u16>().is_err())
        {
            return Err(refuse("has no valid host (in a password, write / as %2F)"));
        }
        if !only(path, "-._~/%+:=,") || !credentials.chars().all(|c| c.is_ascii_graphic()) {
            return Err(refuse(
                "has a query, a blank or another character that must be percent-encoded",
            ));
        }
        let place = format!("://{host}/{}", without_variant(path));
        let place = place.trim_end_matches('/');
        let known = MIRRORS.iter().find(|known| known.url.ends_with(place));
        Ok(Self {
            base: Some(scheme + place),
            credentials: (!credentials.is_empty()).then(|| escape_delimiters(credentials)),
            layout: match flat {
                Some(_) => Layout::Flat,
                None => known.map_or(Layout::Index, |known| known.layout),
            },
        })
    }
}

/// A URL parser would end the host at one of these, and take the user's name for the server's.
fn escape_delimiters(credentials: &str) -> String {
    credentials
        .replace('#', "%23")
        .replace('?', "%3F")
        .replace('\\', "%5C")
}

/// People paste the URL of one variant, such as `whl/cu121`.
fn without_variant(path: &str) -> &str {
    let path = path.trim_end_matches('/');
    let (folder, last) = path.rsplit_once('/').unwrap_or(("", path));
    if last == "cpu" || CudaVersion::from_variant(last).is_some() {
        folder
    } else {
        path
    }
}

impl FromStr for Mirror {
    type Err = Error;

    /// An empty text, as from an empty variable, is the default.
    fn from_str(name_or_url: &str) -> Result<Self, Error> {
        let text = name_or_url.trim();
        if text.is_empty() {
            return Ok(Self::default());
        }
        if text.contains([':', '/', '@', '.']) {
            return Self::from_url(text);
        }
        let named = |mirror: &&KnownMirror| mirror.name.eq_ignore_ascii_case(text);
        let mirror = MIRRORS.iter().find(named).ok_or_else(|| {
            let names = list(MIRRORS.iter().map(|mirror| &mirror.name), "or");
            Error::new(format!("`{text}` is not a mirror that envcheck knows"))
                .with_hint(format!("give a URL, or one of {names}"))
        })?;
        Self::from_url(&mirror.url)
    }
}

impl fmt::Debug for Mirror {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mirror")
            .field("base", &self.base())
            .field("layout", &self.layout)
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mirror(text: &str) -> Mirror {
        text.parse().unwrap()
    }

    #[test]
    fn names_and_urls_give_each_variants_address() {
        assert_eq!(
            Mirror::default().url("cu126"),
            "https://download.pytorch.org/whl/cu126"
        );
        assert_eq!(
            mirror("NJU").url("cpu"),
            "https://mirrors.nju.edu.cn/pytorch/whl/cpu"
        );
        assert_eq!(
            mirror("http://[::1]:8080/").url("cu126"),
            "http://[::1]:8080/cu126"
        );
        assert_eq!(
            mirror("https://example.org/whl/cu121/").url("cu126"),
            "https://example.org/whl/cu126"
        );
        assert_eq!(
            mirror("file:///srv/whl").url("cu126"),
            "file:///srv/whl/cu126"
        );
    }

    #[test]
    fn flat_lists_are_known_by_name_url_or_prefix() {
        for text in [
            "aliyun",
            "http://mirrors.aliyun.com/pytorch-wheels/cu121",
            "flat+https://example.org/w",
        ] {
            assert!(mirror(text).is_flat(), "{text}");
        }
        assert!(!mirror("sjtu").is_flat());
    }

    #[test]
    fn credentials_show_only_when_asked_for() {
        let private = mirror("https://me:s3@cret@example.org/whl");
        assert_eq!(private.url("cu126"), "https://example.org/whl/cu126");
        assert_eq!(
            private.url_with_credentials("cu126").unwrap(),
            "https://me:s3@cret@example.org/whl/cu126"
        );
        assert_eq!(
            mirror("https://me:1#?@example.org")
                .url_with_credentials("cpu")
                .unwrap(),
            "https://me:1%23%3F@example.org/cpu"
        );
        assert!(!format!("{private:?}").contains("cret"));
        for bad in [
            "me:secret@example.org",
            "https://me:secret/x@example.org",
            "https://me:1/secret@example.org",
            "https://example.org/?token=secret",
        ] {
            let error = bad.parse::<Mirror>().unwrap_err();
            assert!(!format!("{error:?}").contains("secret"), "{bad}");
        }
    }

    #[test]
    fn no_url_causes_a_panic_or_shows_its_password() {
        let mut random = fastrand::Rng::with_seed(61);
        let scraps = [
            "@", ":", "/", "#", "?", "[", "]", "%", "\\", " ", "\u{e9}", "1", "cpu",
        ];
        let mut accepted = 0;
        for _ in 0..2000 {
            let mut junk = || random.choose_multiple(scraps, 3)[..random.usize(..3)].concat();
            let text = format!(
                "https://me:{}secret{}@example.org{}",
                junk(),
                junk(),
                junk()
            );
            let parsed = text.parse::<Mirror>();
            assert!(!format!("{parsed:?}").contains("secret"), "{text}");
            accepted += usize::from(parsed.is_ok());
        }
        assert!(accepted > 100);
    }

    #[test]
    fn nothing_that_a_shell_or_a_file_would_interpret_is_accepted() {
        for bad in [
            "https://example.org/a b",
            "https://example.org/$(id)",
            "https://e.org/\"",
            "ftp://e.org",
            "https://",
        ] {
            assert!(bad.parse::<Mirror>().is_err(), "{bad}");
        }
        assert!(
            "tuna"
                .parse::<Mirror>()
                .unwrap_err()
                .hint()
                .unwrap()
                .contains("aliyun")
        );
    }
}
