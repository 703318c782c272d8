//! A wheel's name in a URL, and how to show a URL without its secrets.

use super::text::package_key;
use super::version::{PackageVersion, PythonVersion};

/// The parts of a wheel's file name.
#[derive(Debug, PartialEq)]
pub(crate) struct WheelName {
    pub package: String,
    pub version: PackageVersion,
    /// None where it is not for CPython 3.
    pub python: Option<PythonTag>,
    pub platform_tag: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum PythonTag {
    Exactly(PythonVersion),
    /// `abi3`: this and every later Python that is not free-threaded.
    From(PythonVersion),
    Any,
}

impl PythonTag {
    fn of(python: &str, abi: &str) -> Option<Self> {
        if python.split('.').any(|tag| tag.starts_with("py3")) {
            return Some(Self::Any);
        }
        let minor = python.strip_prefix("cp3")?.parse().ok();
        let named = PythonVersion {
            free_threaded: abi.ends_with('t'),
            ..PythonVersion::new(3, minor.filter(|minor| *minor <= 99)?)
        };
        Some(match abi {
            "abi3" => Self::From(named),
            _ => Self::Exactly(named),
        })
    }

    pub(crate) fn admits(self, python: PythonVersion) -> bool {
        match self {
            Self::Exactly(own) => own == python.series(),
            Self::From(first) => first <= python && !python.free_threaded,
            Self::Any => true,
        }
    }
}

impl WheelName {
    pub(crate) fn of(url: &str) -> Option<Self> {
        let path = url.split(['?', '#']).next()?;
        let file = path.rsplit(['/', '\\']).next()?.to_ascii_lowercase();
        let file = file.strip_suffix(".whl")?.replace("%2b", "+");
        match file.split('-').collect::<Vec<_>>()[..] {
            [package, version, .., python, abi, platform] => Some(Self {
                package: package_key(package),
                version: version.parse().ok()?,
                python: PythonTag::of(python, abi),
                platform_tag: platform.to_owned(),
            }),
            _ => None,
        }
    }
}

/// A query parameter whose name ends in one of these grants access.
const SECRET_PARAMETERS: [&str; 12] = [
    "token",
    "key",
    "keyid",
    "secret",
    "password",
    "passwd",
    "pwd",
    "auth",
    "sig",
    "signature",
    "credential",
    "credentials",
];

/// The text without the password or token of any URL in it. A reference to an environment
/// variable stays, and so does a mere user's name, such as the `git@` of an SSH address.
pub(crate) fn without_secrets(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once("://") {
        let end = after.find(|c: char| c.is_whitespace() || "\"'`".contains(c));
        let mut end = end.unwrap_or(after.len());
        // URLs can follow one another, as in a list with commas.
        if let Some(next) = after[..end].find("://") {
            end = next;
        }
        let (url, tail) = after.split_at(end);
        let ends_with = |scheme: &str| {
            let start = before.len().saturating_sub(scheme.len());
            (before.get(start..)).is_some_and(|end| end.eq_ignore_ascii_case(scheme))
        };
        out += before;
        out += "://";
        out += &match ends_with("file") {
            true => url.to_owned(),
            false => {
                let public = without_user(url, ends_with("http") || ends_with("https"));
                without_channel_token(&without_secret_parameters(public))
            }
        };
        rest = tail;
    }
    out + rest
}

/// On the web, a user without a password is a token.
fn without_user(url: &str, is_web: bool) -> &str {
    let Some(at) = end_of_user(url) else {
        return url;
    };
    let (user, host) = (&url[..at], &url[at + 1..]);
    let secret = match user.split_once(':') {
        Some((_, password)) => password,
        None if is_web && user != "git" => user,
        None => return url,
    };
    if is_variable(secret) { url } else { host }
}

/// Where the `@` before the host is. A password with a raw `/` runs past what looks like the host.
fn end_of_user(url: &str) -> Option<usize> {
    let authority = url.split('/').next().unwrap_or_default();
    let in_authority = authority.rfind('@');
    let host = &authority[in_authority.map_or(0, |at| at + 1)..];
    if is_host(host) {
        return in_authority;
    }
    let mut signs = url.match_indices('@').map(|(at, _)| at);
    let before_host = signs.find(|at| is_host(url[at + 1..].split('/').next().unwrap_or_default()));
    let port = host.rsplit(']').next().and_then(|end| end.split_once(':'));
    let has_no_port = port.is_some_and(|(_, port)| port.parse::<u16>().is_err());
    let last = url.rfind('@').filter(|_| has_no_port);
    before_host.or(in_authority).or(last)
}

/// A name with a domain, an address or `localhost`, with or without a port.
fn is_host(text: &str) -> bool {
    let text = text.split(['?', '#']).next().unwrap_or_default();
    let name = match text.rsplit_once(':') {
        Some((name, port)) if port.parse::<u16>().is_ok() => name,
        _ => text,
    };
    let has_domain = name.rsplit_once('.').is_some_and(|(_, domain)| {
        domain.len() > 1 && domain.chars().all(|c| c.is_ascii_alphabetic())
    });
    let is_name = name
        .chars()
        .all(|c| c.is_alphanumeric() || "-_.".contains(c));
    let address = name.trim_matches(['[', ']']).parse::<std::net::IpAddr>();
    (is_name && has_domain) || address.is_ok() || name == "localhost"
}

fn without_secret_parameters(url: &str) -> String {
    let Some((path, rest)) = url.split_once('?') else {
        return url.to_owned();
    };
    let (query, fragment) = rest.split_at(rest.find('#').unwrap_or(rest.len()));
    let is_secret = |parameter: &str| {
        parameter.split_once('=').is_some_and(|(name, value)| {
            let name = name.to_ascii_lowercase().replace(['-', '_'], "");
            SECRET_PARAMETERS.iter().any(|end| name.ends_with(end)) && !is_variable(value)
        })
    };
    let kept: Vec<&str> = query.split('&').filter(|one| !is_secret(one)).collect();
    match kept.is_empty() {
        true => format!("{path}{fragment}"),
        false => format!("{path}?{}{fragment}", kept.join("&")),
    }
}

/// conda's channels have it in the path, as `host/t/TOKEN/channel`. Forums have `host/t/topic/123`.
fn without_channel_token(url: &str) -> String {
    let is_number = |part: &str| part.starts_with(|c: char| c.is_ascii_digit());
    match url.splitn(4, '/').collect::<Vec<_>>()[..] {
        [host, "t", token, channel]
            if !is_variable(token) && !channel.is_empty() && !is_number(channel) =>
        {
            format!("{host}/{channel}")
        }
        _ => url.to_owned(),
    }
}

fn is_variable(text: &str) -> bool {
    let name = text
        .strip_prefix("${")
        .and_then(|rest| rest.strip_suffix('}'));
    name.is_some_and(|name| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
}

/// Text from a project's file, made fit for a message.
pub(crate) fn excerpt(text: &str) -> String {
    const LONGEST: usize = 160;
    let text = without_secrets(text.trim());
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text,
    }
}

/// A conda channel's name alone, the same through any mirror, and free of a URL's tokens and passwords.
pub(crate) fn channel_name(place: &str) -> Option<&str> {
    let is_platform = |part: &&str| {
        *part == "noarch"
            || ["linux-", "win-", "osx-"]
                .iter()
                .any(|os| part.starts_with(os))
    };
    let path = place.split_once("://").map_or(place, |(_, rest)| {
        rest.split_once('/').map_or("", |(_, path)| path)
    });
    let parts = path.split(['?', '#']).next().unwrap_or_default().split('/');
    let parts = parts.filter(|part| !part.is_empty());
    let parts: Vec<&str> = parts
        .take_while(|part| !is_platform(part) && *part != "label")
        .collect();
    match parts[..] {
        [.., "pkgs", "main" | "r" | "msys2" | "free"] => Some("defaults"),
        [.., "t", _] | [.., "<unknown>"] | [] => None,
        [.., name] => Some(name),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn secrets_are_removed() {
        for url in [
            "me:s3cret@a.example/x",
            "s3cret@a.example/x",
            "me:s3/c@ret@a.example/x",
            "me:s3@c/ret@a.example/x",
            "me:123/s3cret@a.example/x",
            "me:/s3cret@a.example/x",
            "me:s3?c#ret@a.example/x",
            "s3/cret@a.example/x",
            "a.example/x?token=s3cret",
            "a.example/x?X-Amz-Signature=s3cret&api_key=s3cret",
            "a.example/t/s3cret/x",
        ] {
            let line = |url| format!("-i \"https://{url}\" # y");
            assert_eq!(without_secrets(&line(url)), line("a.example/x"));
        }
        for (text, shown) in [
            ("http://me:s3/cret@nexus/x", "http://nexus/x"),
            ("redis://:s3cret@cache:6379", "redis://cache:6379"),
            ("http://a/?v=1&sig=s3cret#z", "http://a/?v=1#z"),
            (
                "http://a.example/,http://u:p@b/",
                "http://a.example/,http://b/",
            ),
        ] {
            assert_eq!(without_secrets(text), shown);
        }
    }

    #[test]
    fn no_other_url_is_altered() {
        for text in [
            "git+ssh://git@a.example/x.git@v1#egg=x",
            "git+https://a.example:8443/x.git@main",
            "git+https://gitlab:8443/x.git@v1.2",
            "https://me:${TOKEN}@a.example/x?token=${TOKEN}",
            "https://video.example/watch?v=abc",
            "https://forum.example/t/a-topic/1234",
            "https://blog.example/@first.last/post?",
            "postgresql://app@localhost/db?sslmode=require",
            "file:///home/me@corp.example/x",
            "://显卡://",
        ] {
            assert_eq!(without_secrets(text), text);
        }
    }

    #[test]
    fn a_wheel_s_name_is_read_from_its_url() {
        let url = "https://a.example/cu118/torch-2.0.1%2Bcu118-cp310-cp310-win_amd64.whl#sha256=0";
        let wheel = WheelName::of(url).unwrap();
        assert_eq!(wheel.version.to_string(), "2.0.1+cu118");
        assert_eq!(wheel.platform_tag, "win_amd64");
    }

    #[test]
    fn a_wheel_is_for_the_pythons_that_its_tags_name() {
        for (tags, expected) in [
            ("cp313-cp313", "3.13.2"),
            ("cp313-cp313t", "3.13t"),
            ("cp313-abi3", "3.13.2 3.14"),
            ("py2.py3-none", "3.12 3.13.2 3.13t 3.14"),
            ("py38-none", "3.12 3.13.2 3.13t 3.14"),
            ("pp310-pypy310_pp73", ""),
        ] {
            let tag = WheelName::of(&format!("a-1-{tags}-any.whl"))
                .unwrap()
                .python;
            let admitted = ["3.12", "3.13.2", "3.13t", "3.14"]
                .into_iter()
                .filter(|python| tag.is_some_and(|tag| tag.admits(python.parse().unwrap())));
            assert_eq!(Vec::from_iter(admitted).join(" "), expected, "{tags}");
        }
    }
}
