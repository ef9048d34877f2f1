//! A public repository as the zip that its host offers, for a computer that has no git.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use playbook_pack::limits::{IMPORT_BYTES, IMPORT_ENTRIES};
use reqwest::Url;
use zip::ZipArchive;

use super::address::bad;
use super::git::{require_pinned, too_large};
use crate::base::progress::Meter;
use crate::base::{Error, Progress, Result};
use crate::folders::download::download;

/// Returns the commit.
pub(super) async fn check_out(
    url: &str,
    (reference, pin): (Option<&str>, Option<&str>),
    folder: &Path,
    meter: &mut Meter<impl Fn(Progress)>,
) -> Result<String> {
    let (base, name) = (url.trim_end_matches(".git"), pin.or(reference).unwrap_or("HEAD"));
    let address = match url {
        _ if url.contains("gitlab") => format!("{base}/-/archive/{name}/archive.zip"),
        _ if url.contains("bitbucket.org") => format!("{base}/get/{name}.zip"),
        _ => format!("{base}/archive/{name}.zip"),
    };
    let needs_git =
        |cause: &str| bad(format!("{url} cannot be fetched without git{cause}. Install git, and try again."));
    let address =
        Url::parse(&address).ok().filter(|it| it.scheme().starts_with("http")).ok_or_else(|| needs_git(""))?;
    let zip = download(&address, folder, url, meter).await.map_err(|error| needs_git(&format!(" ({error})")))?;
    let target = folder.to_owned();
    let commit = tokio::task::spawn_blocking(move || unpack(zip, &target)).await??;
    require_pinned(&commit, pin).map(|()| commit)
}

/// Such a zip has one folder around everything, and its commit as its comment.
fn unpack(file: File, folder: &Path) -> Result<String> {
    let mut zip = ZipArchive::new(io::BufReader::new(file)).map_err(playbook_pack::Error::from)?;
    if zip.len() > IMPORT_ENTRIES {
        return Err(too_large());
    }
    let mut room = IMPORT_BYTES;
    for index in 0..zip.len() {
        let entry = zip.by_index(index).map_err(playbook_pack::Error::from)?;
        let Some(name) = entry.enclosed_name().filter(|_| entry.is_file()) else { continue };
        let path = folder.join(name.components().skip(1).collect::<std::path::PathBuf>());
        if !path.starts_with(folder) || path == folder || name.iter().any(|part| part == ".." || part == ".git") {
            continue;
        }
        let mode = entry.unix_mode();
        let written = write(&path, entry.take(room), mode).map_err(Error::io("write", &path))?;
        room = Some(room - written).filter(|room| *room > 0).ok_or_else(too_large)?;
    }
    Ok(playbook_pack::excerpt(&String::from_utf8_lossy(zip.comment()), 64))
}

fn write(path: &Path, mut bytes: impl Read, _mode: Option<u32>) -> io::Result<u64> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600 | _mode.unwrap_or(0) & 0o100);
    io::copy(&mut bytes, &mut options.write(true).create(true).truncate(true).open(path)?)
}
