//! Fetching with limits on size and time, and with retries. No message shows credentials.

use std::cell::Cell;
use std::io::Read;
use std::ops::Range;
use std::time::{Duration, Instant};

use reqwest::blocking::Response;
use reqwest::{StatusCode, Url, header};

use crate::base::error::{Error, Result};
use crate::base::text;

const ATTEMPTS: u32 = 3;
const FIRST_PAUSE: Duration = Duration::from_millis(200);
/// Bytes a second. A reply that trickles more slowly is given up.
const SLOWEST_RATE: u64 = 16 << 10;
/// After this many files have run out of attempts, the server is taken to be down.
const MOST_EXHAUSTED: u32 = 2;
/// A server that ignores ranges may send a file whole if it is no larger than this.
const LARGEST_WHOLE_FILE: u64 = 8 << 20;

pub(super) struct Client<'a> {
    http: reqwest::blocking::Client,
    patience: Duration,
    pub progress: &'a dyn Fn(&str),
    downloaded: Cell<u64>,
    exhausted: Cell<u32>,
}

pub(super) struct Page {
    /// After redirects: what its links are relative to.
    pub url: Url,
    pub text: String,
}

/// Some bytes of a file.
pub(super) struct Part {
    pub start: u64,
    pub bytes: Vec<u8>,
    pub file_length: u64,
}

enum Failure {
    /// Another attempt may succeed.
    Passing(String),
    /// The same, but each attempt is costly: there is one fewer, and none once a file has failed.
    Slow,
    Lasting(String),
}

type Attempt<T> = std::result::Result<T, Failure>;

/// The error does not repeat the text, which may hold a password.
pub(super) fn parse_url(text: &str) -> Result<Url> {
    let url = Url::parse(text)
        .ok()
        .filter(|url| ["http", "https"].contains(&url.scheme()));
    url.ok_or_else(|| Error::new("an update needs a valid http:// or https:// URL"))
}

/// Without credentials, and without a query, which may hold a token.
pub(super) fn shown(url: &Url) -> String {
    format!("{}{}", url.origin().ascii_serialization(), url.path())
}

/// `url` with the credentials of `from`, if it is on the same server.
pub(super) fn with_credentials_of(mut url: Url, from: &Url) -> Url {
    if url.origin() == from.origin() && url.username().is_empty() {
        // Only a URL without a host refuses them, and that is on no server.
        let _ = (
            url.set_username(from.username()),
            url.set_password(from.password()),
        );
    }
    url
}

impl<'a> Client<'a> {
    /// It follows the system's proxy settings and trusts the system's certificates.
    pub(super) fn new(patience: Duration, progress: &'a dyn Fn(&str)) -> Result<Self> {
        let builder = || {
            reqwest::blocking::Client::builder()
                .user_agent(concat!("envcheck/", env!("CARGO_PKG_VERSION")))
                .timeout(patience)
                .referer(false)
        };
        // A bare container has no certificates at all, and plain HTTP needs none.
        let http = builder()
            .build()
            .or_else(|_| builder().tls_certs_only([]).build())
            .map_err(|cause| {
                Error::new(format!("cannot use the network: {}", root_cause(&cause)))
            })?;
        Ok(Self {
            http,
            patience,
            progress,
            downloaded: Cell::new(0),
            exhausted: Cell::new(0),
        })
    }

    pub(super) fn bytes_downloaded(&self) -> u64 {
        self.downloaded.get()
    }

    pub(super) fn has_given_up(&self) -> bool {
        self.exhausted.get() >= MOST_EXHAUSTED
    }

    /// `None` where there is no such page.
    pub(super) fn page(&self, url: &Url, limit_mib: u64) -> Result<Option<Page>> {
        // PyTorch's index is an S3 bucket, which says "forbidden" of what it does not have.
        let absent = [
            StatusCode::NOT_FOUND,
            StatusCode::FORBIDDEN,
            StatusCode::GONE,
        ];
        self.page_unless(url, limit_mib, |status| absent.contains(&status))
    }

    /// For a page that servers need not have, and refuse in many ways.
    pub(super) fn optional_page(&self, url: &Url, limit_mib: u64) -> Result<Option<Page>> {
        self.page_unless(url, limit_mib, |_| true)
    }

    fn page_unless(
        &self,
        url: &Url,
        limit_mib: u64,
        means_absent: impl Fn(StatusCode) -> bool,
    ) -> Result<Option<Page>> {
        self.retrying(url, || {
            let response = self.get(url, header::ACCEPT, "text/html, */*;q=0.1")?;
            match response.status() {
                StatusCode::OK => Ok(Some(Page {
                    url: with_credentials_of(response.url().clone(), url),
                    text: text::decode(&self.body(response, limit_mib << 20)?),
                })),
                status if means_absent(status) => Ok(None),
                status => Err(refusal(status)),
            }
        })
    }

    /// Those bytes of `range` that the file has; or all of a small file, if ranges are ignored.
    pub(super) fn part(&self, url: &Url, range: Range<u64>) -> Result<Part> {
        let wanted = format!("bytes={}-{}", range.start, range.end.saturating_sub(1));
        self.retrying(url, || {
            let response = self.get(url, header::RANGE, &wanted)?;
            match response.status() {
                StatusCode::PARTIAL_CONTENT => self.partial_body(response, &range),
                StatusCode::OK if response.content_length() > Some(LARGEST_WHOLE_FILE) => {
                    let why = "the server does not answer range requests; try another mirror";
                    Err(Failure::Lasting(why.into()))
                }
                StatusCode::OK => {
                    let bytes = self.body(response, LARGEST_WHOLE_FILE)?;
                    Ok(Part {
                        start: 0,
                        file_length: bytes.len() as u64,
                        bytes,
                    })
                }
                status => Err(refusal(status)),
            }
        })
    }

    fn partial_body(&self, response: Response, wanted: &Range<u64>) -> Attempt<Part> {
        let stated = response
            .headers()
            .get(header::CONTENT_RANGE)
            .and_then(|value| content_range(value.to_str().ok()?));
        let (sent, file_length) = stated
            .filter(|(sent, length)| {
                *sent == (wanted.start..wanted.end.min(*length)) && !sent.is_empty()
            })
            .ok_or_else(|| {
                Failure::Lasting("the server sent another range than was asked for".into())
            })?;
        let bytes = self.body(response, sent.end - sent.start)?;
        if (bytes.len() as u64) < sent.end - sent.start {
            return Err(Failure::Passing("the reply was cut short".into()));
        }
        Ok(Part {
            start: sent.start,
            bytes,
            file_length,
        })
    }

    fn body(&self, mut response: Response, limit: u64) -> Attempt<Vec<u8>> {
        let too_large = || {
            Failure::Lasting(format!(
                "the reply is larger than its limit of {limit} bytes"
            ))
        };
        if response.content_length() > Some(limit) {
            return Err(too_large());
        }
        let started = Instant::now();
        let mut body = Vec::new();
        let mut block = vec![0; 64 << 10];
        loop {
            let reading_since = Instant::now();
            let count = response
                .read(&mut block)
                .map_err(|_| match reading_since.elapsed() {
                    waited if waited >= self.patience => Failure::Slow,
                    _ => Failure::Passing("the reply was cut short".into()),
                })?;
            if count == 0 {
                return Ok(body);
            }
            body.extend(block.iter().take(count));
            self.downloaded.set(self.downloaded.get() + count as u64);
            if body.len() as u64 > limit {
                return Err(too_large());
            }
            if started.elapsed()
                > self.patience + Duration::from_secs(body.len() as u64 / SLOWEST_RATE)
            {
                return Err(Failure::Slow);
            }
        }
    }

    fn retrying<T>(&self, url: &Url, attempt: impl Fn() -> Attempt<T>) -> Result<T> {
        let mut spent = 0;
        loop {
            let (why, cost) = match attempt() {
                Ok(done) => return Ok(done),
                Err(Failure::Lasting(why)) => return Err(Error::new(why).at(shown(url))),
                Err(Failure::Passing(why)) => (why, 1),
                Err(Failure::Slow) => (
                    "the server is too slow (see --timeout)".to_owned(),
                    2 + self.exhausted.get(),
                ),
            };
            spent += cost;
            if spent >= ATTEMPTS {
                self.exhausted.set(self.exhausted.get() + 1);
                return Err(Error::new(why).at(shown(url)));
            }
            (self.progress)(&format!("  {why}; trying again"));
            std::thread::sleep(FIRST_PAUSE * spent * spent);
        }
    }

    fn get(&self, url: &Url, header: header::HeaderName, value: &str) -> Attempt<Response> {
        let request = self.http.get(url.clone()).header(header, value);
        request.send().map_err(|cause| match cause.without_url() {
            cause if cause.is_timeout() => Failure::Slow,
            cause if cause.is_redirect() || cause.is_builder() => {
                Failure::Lasting(root_cause(&cause))
            }
            cause => match root_cause(&cause) {
                why if why.contains("certificate") => Failure::Lasting(format!(
                    "{why}; this system must trust its issuer (on Linux, SSL_CERT_FILE can name it)"
                )),
                why => Failure::Passing(why),
            },
        })
    }
}

fn refusal(status: StatusCode) -> Failure {
    let mut why = format!("the server answered {status}");
    if status == StatusCode::UNAUTHORIZED {
        why += "; write the URL as https://USER:PASSWORD@HOST/PATH";
    }
    if status.is_server_error() || status == StatusCode::TOO_MANY_REQUESTS {
        Failure::Passing(why)
    } else {
        Failure::Lasting(why)
    }
}

/// The outer errors only say that a request failed.
fn root_cause(error: &(dyn std::error::Error + 'static)) -> String {
    let causes = std::iter::successors(Some(error), |error| error.source());
    causes.last().unwrap_or(error).to_string()
}

/// The range and the file's length in `bytes 0-99/1234`.
fn content_range(value: &str) -> Option<(Range<u64>, u64)> {
    let (range, length) = value.strip_prefix("bytes ")?.split_once('/')?;
    let (first, last) = range.split_once('-')?;
    Some((
        first.parse().ok()?..last.parse::<u64>().ok()?.checked_add(1)?,
        length.parse().ok()?,
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn credentials_stay_with_their_server_and_are_never_shown() {
        let private = parse_url("https://me:s%40cret@example.org/whl/").unwrap();
        let linked = |text| with_credentials_of(parse_url(text).unwrap(), &private);
        assert_eq!(
            linked("https://example.org/a.whl").password(),
            Some("s%40cret")
        );
        for elsewhere in [
            "http://example.org/a.whl",
            "https://example.com/a.whl",
            "https://example.org:8443/a.whl",
        ] {
            assert_eq!(linked(elsewhere).as_str(), elsewhere);
        }
        assert_eq!(
            shown(&linked("https://example.org/a.whl?token=1#sha256=2")),
            "https://example.org/a.whl"
        );
    }
}
