//! A source's files, in a temporary folder for as long as they are being read.

use std::fs;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use playbook_disk::Scratch;
use playbook_pack::Reader;
use playbook_store::SourceAddress;

use super::address::{Located, bad, inner_path, is_on_this_machine, label, locate};
use super::git::Git;
use super::marketplace::{Lies, Plugin, plugins};
use super::{is_commit, without_git};
use crate::base::progress::Meter;
use crate::base::{Error, Progress, Result};

pub(in crate::folders) struct Checkout {
    /// In the form in which it is kept.
    pub address: SourceAddress,
    pub commit: String,
    /// If it is a marketplace.
    pub plugins: Vec<Plugin>,
    root: PathBuf,
    /// The folder of it that is wanted.
    part: String,
    _scratch: Scratch,
}

impl Checkout {
    pub async fn fetch(given: &SourceAddress, home: &Path, meter: &mut Meter<impl Fn(Progress)>) -> Result<Self> {
        let mut outer = Self::of(locate(given)?, None, home, meter).await?;
        let listed = plugins(&outer.root.join(&outer.part))?;
        let Some(name) = &outer.address.plugin else {
            outer.plugins = listed.into_iter().map(|(plugin, _)| plugin).collect();
            return Ok(outer);
        };
        let lies = listed.into_iter().find(|(plugin, _)| plugin.name == *name).map(|(_, lies)| lies);
        match lies.ok_or_else(|| bad(format!("The marketplace has no plugin named {name:?}.")))?? {
            Lies::Here(path) => {
                let part = [outer.part.as_str(), path.as_deref().unwrap_or_default()].join("/");
                outer.part = outer.folder(part.trim_matches('/'))?;
                Ok(outer)
            }
            Lies::Elsewhere(address, pin) => {
                let located = locate(&address)?;
                if is_on_this_machine(&located.address.url) && !is_on_this_machine(&outer.address.url) {
                    return Err(bad("The marketplace points to something on your own computer, which is not allowed."));
                }
                Ok(Self { address: outer.address, ..Self::of(located, pin, home, meter).await? })
            }
        }
    }

    async fn of(
        Located { mut address, tail }: Located,
        pin: Option<String>,
        home: &Path,
        meter: &mut Meter<impl Fn(Progress)>,
    ) -> Result<Self> {
        meter.tick(0, None, &format!("Fetching {}", label(&address)));
        let scratch = Scratch::new(home).map_err(Error::io("make a temporary folder in", home))?;
        // A playbook at the top that has no name takes this folder's.
        let name = address.url.trim_end_matches(".git").rsplit(['/', ':']).next().and_then(playbook_pack::Name::slug);
        let root = scratch.path().join(name.as_ref().map_or("repository", playbook_pack::Name::as_str));
        fs::create_dir(&root).map_err(Error::io("make", &root))?;
        let git = Git::init(&root, &address.url).await?;
        if let Some(tail) = tail {
            let known = if let Some(git) = &git { git.references().await? } else { Vec::new() };
            let starts = known.iter().filter(|known| format!("{tail}/").starts_with(&format!("{known}/")));
            let first = tail.find('/').unwrap_or(tail.len());
            let (reference, path) = tail.split_at(starts.map(String::len).max().unwrap_or(first));
            address.reference.get_or_insert_with(|| reference.to_owned());
            address.path = address.path.or(inner_path(path.trim_start_matches('/'))?);
            address = locate(&address)?.address;
        }
        let reference = address.reference.as_deref();
        let pin = pin.as_deref().or(reference.filter(|reference| is_commit(reference)));
        let commit = match git {
            Some(git) => git.check_out(reference, pin).await?,
            None => without_git::check_out(&address.url, (reference, pin), &root, meter).await?,
        };
        let mut checkout = Self { address, commit, plugins: Vec::new(), root, part: String::new(), _scratch: scratch };
        checkout.part = checkout.folder(checkout.address.path.as_deref().unwrap_or_default())?;
        Ok(checkout)
    }

    /// The real path in the repository of the folder at `path`, or of that which holds the file there.
    fn folder(&self, path: &str) -> Result<String> {
        let root = self.root.canonicalize().map_err(Error::io("read", &self.root))?;
        let missing = || bad(format!("The repository has no folder {path:?}. Check it, and the branch."));
        let real = root.join(path).canonicalize().map_err(|_| missing())?;
        let mut real = real.parent().filter(|_| real.is_file()).unwrap_or(&real);
        real = real.parent().filter(|_| real.ends_with(".claude-plugin")).unwrap_or(real);
        Ok(real.strip_prefix(root).map_err(|_| missing())?.to_string_lossy().replace('\\', "/"))
    }

    pub fn read(&self, reader: &mut Reader) -> ControlFlow<()> {
        reader.folder(&self.root, &self.part)
    }

    /// The path in the repository of an item that was read from it. `None` for any other.
    pub fn place_of(&self, source: &str) -> Option<String> {
        let rest = source.strip_prefix(&*self.root.to_string_lossy())?;
        Some(rest.replace('\\', "/").trim_start_matches('/').to_owned())
    }

    /// For people.
    pub fn name_of(&self, place: &str) -> String {
        let label = label(&SourceAddress { path: None, ..self.address.clone() });
        if place.is_empty() { label } else { format!("{label}: {place}") }
    }
}
