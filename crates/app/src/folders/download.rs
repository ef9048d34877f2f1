//! Fetches a URL into a temporary file, to be read like any other file.

use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{error::Error as _, fs};

use percent_encoding::percent_decode_str;
use playbook_pack::limits::IMPORT_BYTES;
use reqwest::{Client, Url, redirect::Policy};

use super::sources::is_local_http;
use crate::base::progress::Meter;
use crate::base::{Code, Error, Progress, Result};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const SILENCE_TIMEOUT: Duration = Duration::from_secs(60);
const MAX_REDIRECTS: usize = 10;

/// A file that was fetched. `path` is the URL's, and only lends a name.
pub(super) struct Download {
    pub path: PathBuf,
    pub file: fs::File,
}

/// What to call it, and the file.
pub(super) async fn fetch(
    address: &str,
    home: &Path,
    meter: &mut Meter<impl Fn(Progress)>,
) -> (String, Result<Download>) {
    let Ok(url) = Url::parse(address) else {
        let error = Error::new(Code::InvalidUrl, "That is not a web address. Give one that starts with https://.");
        return (address.to_owned(), Err(error));
    };
    // A user name or a query may hold a secret, and the source is shown and printed.
    let port = url.port().map(|port| format!(":{port}")).unwrap_or_default();
    let source = format!("{}://{}{port}{}", url.scheme(), url.host_str().unwrap_or_default(), url.path());
    let path = PathBuf::from(&*percent_decode_str(url.path().trim_matches('/')).decode_utf8_lossy());
    let file = download(&url, home, &source, meter).await;
    (source, file.map(|file| Download { path, file }))
}

pub(super) async fn download(
    url: &Url,
    home: &Path,
    source: &str,
    meter: &mut Meter<impl Fn(Progress)>,
) -> Result<fs::File> {
    let local = is_local_http(url);
    if url.scheme() != "https" && !local {
        return Err(Error::new(
            Code::InvalidUrl,
            "Only https addresses are fetched, since others can be altered on the way.",
        ));
    }
    let redirects = Policy::custom(move |attempt| {
        if attempt.previous().len() > MAX_REDIRECTS {
            attempt.error("too many redirects")
        } else if attempt.url().scheme() == "https" || local && is_local_http(attempt.url()) {
            attempt.follow()
        } else {
            attempt.error("it redirects to an address that is not https")
        }
    });
    let client = Client::builder()
        .user_agent(concat!("playbooks/", env!("CARGO_PKG_VERSION")))
        .connect_timeout(CONNECT_TIMEOUT)
        .read_timeout(SILENCE_TIMEOUT)
        .redirect(redirects)
        .referer(false);
    let client = if local { client.no_proxy() } else { client }.build().map_err(failure)?;

    let mut response = client.get(url.clone()).send().await.map_err(failure)?;
    if !response.status().is_success() {
        let message = format!(
            "The server answered {}. Check the address, or download the file and import that.",
            response.status()
        );
        return Err(Error::new(Code::Download, message));
    }
    let (total, label) = (response.content_length(), format!("Downloading {source}"));
    let mut file = tempfile::tempfile_in(home).map_err(Error::io("make a temporary file in", home))?;
    let mut done = 0;
    while let Some(chunk) = response.chunk().await.map_err(failure)? {
        done += chunk.len() as u64;
        if done.max(total.unwrap_or(0)) > IMPORT_BYTES {
            return Err(playbook_pack::Error::TooLarge { what: "The download".into(), limit: IMPORT_BYTES }.into());
        }
        file.write_all(&chunk).map_err(Error::io("write the download in", home))?;
        meter.tick_bytes(done, total, &label);
    }
    file.rewind().map_err(Error::io("read the download in", home))?;
    Ok(file)
}

/// The innermost cause is the one that people can act on.
fn failure(error: reqwest::Error) -> Error {
    let error = error.without_url();
    let innermost = std::iter::successors(error.source(), |&cause| cause.source()).last();
    let cause = innermost.map_or_else(|| error.to_string(), ToString::to_string);
    Error::new(Code::Download, format!("The download failed: {cause}. Check the address and your connection."))
}
