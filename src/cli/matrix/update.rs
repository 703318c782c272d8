//! `envcheck matrix update`.

use std::path::Path;

use crate::base::error::{Error, Result};
use crate::base::text::printable;
use crate::cli::output;
use crate::matrix::Overlay;
use crate::render::matrix::learned;

const STILL_SERVES: &str = "nothing is lost: envcheck goes on with the matrix that it has";

#[derive(clap::Args)]
#[cfg_attr(not(feature = "network"), allow(dead_code))]
pub(super) struct Args {
    /// Read this mirror of PyTorch's index: a URL, or a name from `matrix show mirrors`
    #[arg(
        long,
        value_name = "NAME|URL",
        env = "ENVCHECK_MIRROR",
        hide_env_values = true
    )]
    mirror: Option<String>,
    /// Learn which builds are PyPI's own from this index (as for pip's --index-url). Without a
    /// mirror, only this index is read
    #[arg(long, value_name = "URL")]
    pypi: Option<String>,
    /// Install what `matrix export` wrote, and read no index
    #[arg(long, value_name = "FILE|URL", conflicts_with_all = ["pypi", "recheck"])]
    from: Option<String>,
    /// Read this release of torch from its wheels, as if it were unknown
    #[arg(long, value_name = "VERSION")]
    recheck: Option<String>,
    /// How long a server may stay silent
    #[arg(long, value_name = "SECONDS", default_value_t = 15, value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
}

pub(super) fn run(args: &Args) -> Result<()> {
    match &args.from {
        Some(url) if url.contains("://") => import(&network::fetch_export(url, args)?),
        Some(path) => import(&Overlay::read(Path::new(path))?),
        None => network::learn(args),
    }
}

fn import(export: &Overlay) -> Result<()> {
    list_faults("left out", &export.skipped);
    if export.records().is_empty() && !export.skipped.is_empty() {
        return Err(Error::new("no build in that file could be understood").with_hint(STILL_SERVES));
    }
    store(export, "It holds no builds.")
}

fn store(overlay: &Overlay, if_empty: &str) -> Result<()> {
    let path = overlay.store()?;
    if overlay.records().is_empty() {
        return output::stdout(&format!("{if_empty}\n"));
    }
    let path = printable(&path.display().to_string());
    output::stdout(&format!(
        "{}\nStored in {path}\n",
        learned(overlay.records())
    ))
}

fn list_faults(label: &str, faults: &[impl std::fmt::Display]) {
    const MOST_SHOWN: usize = 10;
    for fault in faults.iter().take(MOST_SHOWN) {
        output::stderr(&format!("{label}: {fault}\n"));
    }
    if faults.len() > MOST_SHOWN {
        output::stderr(&format!("{label}: {} more\n", faults.len() - MOST_SHOWN));
    }
}

#[cfg(feature = "network")]
mod network {
    use std::time::Duration;

    use super::{
        Args, Error, Overlay, Result, STILL_SERVES, list_faults, output, printable, store,
    };
    use crate::matrix::{Matrix, Mirror};
    use crate::system::update::{self, Update};

    fn progress(line: &str) {
        output::stderr(&(printable(line) + "\n"));
    }

    fn reassure(error: Error) -> Error {
        if error.hint().is_some() {
            error
        } else {
            error.with_hint(STILL_SERVES)
        }
    }

    pub(super) fn fetch_export(url: &str, args: &Args) -> Result<Overlay> {
        update::fetch_export(url, Duration::from_secs(args.timeout), &progress).map_err(reassure)
    }

    pub(super) fn learn(args: &Args) -> Result<()> {
        let mirror = args
            .mirror
            .as_deref()
            .filter(|mirror| !mirror.trim().is_empty())
            .map(str::parse)
            .transpose()?;
        let version = |text: &String| {
            text.parse()
                .map_err(|_| Error::new(format!("`{text}` is not a version of torch")))
        };
        let update = Update {
            index: mirror.or_else(|| args.pypi.is_none().then(Mirror::default)),
            pypi: args.pypi.as_deref(),
            recheck: args.recheck.as_ref().map(version).transpose()?,
            patience: Duration::from_secs(args.timeout),
        };
        let outcome = update
            .run(&Matrix::load(), crate::system::stored::today(), &progress)
            .map_err(reassure)?;
        progress(&match outcome.bytes_downloaded {
            bytes @ ..1_000_000 => format!("Downloaded {} kB", bytes.div_ceil(1000)),
            bytes => format!("Downloaded {:.1} MB", bytes as f64 / 1e6),
        });
        if outcome.failures.is_empty() || !outcome.learned.records().is_empty() {
            let if_empty = match outcome.learned.checked {
                Some(_) => "The matrix is up to date.",
                None => "Nothing there is new.",
            };
            store(&outcome.learned, if_empty)?;
        }
        if outcome.failures.is_empty() {
            return Ok(());
        }
        list_faults("not learned", &outcome.failures);
        Err(Error::new("the update is incomplete").with_hint(format!(
            "another run tries only what is missing; {STILL_SERVES}"
        )))
    }
}

#[cfg(not(feature = "network"))]
mod network {
    use super::{Args, Error, Overlay, Result};

    fn unavailable() -> Error {
        Error::new("this envcheck was built without the `network` feature")
            .with_hint("run `envcheck matrix export` elsewhere, and give its file to --from")
    }

    pub(super) fn fetch_export(_url: &str, _args: &Args) -> Result<Overlay> {
        Err(unavailable())
    }

    pub(super) fn learn(_args: &Args) -> Result<()> {
        Err(unavailable())
    }
}
