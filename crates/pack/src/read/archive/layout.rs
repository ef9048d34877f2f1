//! Sorts a zip's entries into packs by their names alone.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    io::{Read, Seek},
};

use zip::ZipArchive;

use crate::{
    Error, Result, limits,
    outside::{ancestors, joined, name_of, parent_of},
    path::{is_clutter, is_skill_file},
    private::is_named_for_secrets,
    read::found::{Member, Members},
};

const LEAVES: &str = "leads out of the playbook's folder";
const LINK_BYTES: u64 = 4096;

pub(super) struct Layout {
    /// By folder; the archive's root is "".
    pub packs: BTreeMap<String, Members<usize>>,
    /// The paths of the files outside them.
    pub loose: Vec<String>,
    /// Every file, in a pack or not.
    pub files: BTreeMap<String, Member<usize>>,
    /// Each SKILL.md that cannot be used, and why.
    pub refused: Vec<(String, &'static str)>,
    /// The warning that the encoding of the names was guessed, if it was.
    pub guess: Option<String>,
}

struct Entry {
    file: Member<usize>,
    is_link: bool,
    fault: Option<&'static str>,
}

impl Layout {
    pub fn of<R: Read + Seek>(zip: &mut ZipArchive<R>) -> Result<Self> {
        let (names, guess) = names(zip)?;
        let mut entries = entries(zip, names)?;
        resolve_links(zip, &mut entries);

        let is_skill = |entry: &Entry| is_skill_file(name_of(&entry.file.path));
        let roots = entries.iter().filter(|entry| is_skill(entry) && entry.fault.is_none());
        let mut packs: BTreeMap<String, Members<usize>> =
            roots.map(|entry| (parent_of(&entry.file.path).to_owned(), Members::default())).collect();
        let (mut refused, mut loose, mut strays) = (Vec::new(), Vec::new(), Members::<usize>::default());
        let sound = entries.iter().filter(|entry| entry.fault.is_none());
        let files = sound.map(|entry| (entry.file.path.clone(), entry.file.clone())).collect();
        for entry in entries {
            let owner = ancestors(&entry.file.path).find(|folder| packs.contains_key(*folder)).map(str::to_owned);
            let is_skill = is_skill(&entry);
            let Entry { mut file, fault, .. } = entry;
            match (fault, owner.as_ref().and_then(|owner| packs.get_mut(owner))) {
                (Some(reason), _) if is_skill => refused.push((file.path, reason)),
                (Some(reason), Some(pack)) => pack.leave_out(&file.path, reason),
                (Some(LEAVES), None) => strays.leave_out(&file.path, LEAVES),
                (Some(_), None) => {}
                (None, Some(pack)) => {
                    file.path = file.path[owner.map_or(0, |owner| owner.len())..].trim_start_matches('/').to_owned();
                    pack.files.push(file);
                }
                (None, None) => loose.push(file.path),
            }
        }
        strays.dropped.extend(guess.clone());
        if zip.has_duplicate_names() {
            strays.dropped.push("The archive has several entries with one name; the last of each was taken.".into());
        }
        // What concerns the archive as a whole is said once, with its first pack.
        if let Some(first) = packs.values_mut().next() {
            first.dropped.append(&mut strays.dropped);
        }
        Ok(Self { packs, loose, files, refused, guess })
    }

    /// What the wanted entries say they unpack to. An oversized pack is left out, as it fails alone.
    pub fn declared_bytes(&self) -> u64 {
        let total = |files: &[Member<usize>]| files.iter().fold(0, |sum: u64, file| sum.saturating_add(file.size));
        let packs = self.packs.values().map(|pack| total(&pack.files)).filter(|size| *size <= limits::PACK_BYTES);
        let texts = self.loose.iter().filter(|path| path.ends_with(".md")).filter_map(|path| self.files.get(path));
        packs.chain(texts.map(|file| file.size.min(limits::FILE_BYTES))).sum()
    }
}

/// Every entry's name, and a warning if their encoding was guessed. Names that are not UTF-8 are decoded as one
/// text, since each alone is too short to tell.
fn names<R: Read + Seek>(zip: &ZipArchive<R>) -> Result<(Vec<String>, Option<String>)> {
    let raw = (0..zip.len()).map(|index| Ok(String::from_utf8(zip.by_index_data(index)?.name_raw().to_vec())));
    let raw: Vec<_> = raw.collect::<Result<_>>()?;
    let legacy: Vec<_> = raw.iter().filter_map(|name| Some(name.as_ref().err()?.as_bytes())).collect();
    let unreadable = || Error::UnsupportedArchive("file names in an unknown encoding".into());
    let decoded = playbook_disk::decode(legacy.join(&b'\n')).map_err(|_| unreadable())?;
    let mut guessed = decoded.text.split('\n').map(str::to_owned);
    let names = raw.into_iter().map(|name| name.or_else(|_| guessed.next().ok_or_else(unreadable)));
    let warning = decoded.guess.map(|guess| {
        format!(
            "The zip's file names are in an unknown encoding, and were read as {guess}. If they look wrong, \
             unpack it where it was made, and import the folder."
        )
    });
    Ok((names.collect::<Result<_>>()?, warning))
}

fn entries<R: Read + Seek>(zip: &ZipArchive<R>, names: Vec<String>) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for (index, name) in names.into_iter().enumerate() {
        let (entry, name) = (zip.by_index_data(index)?, name.replace('\\', "/"));
        let parts: Vec<&str> = name.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
        if name.ends_with('/') || parts.is_empty() || parts.iter().any(|part| is_clutter(part)) {
            continue;
        }
        let is_absolute = name.starts_with('/') || parts[0].len() == 2 && parts[0].ends_with(':');
        let fault = (is_absolute || parts.contains(&"..")).then_some(LEAVES);
        let path = if fault.is_some() { name.clone() } else { parts.join("/") };
        let executable = entry.unix_mode().is_some_and(|mode| mode & 0o100 != 0);
        let file = Member { path, size: entry.size(), executable, handle: index };
        entries.push(Entry { file, is_link: entry.is_symlink(), fault });
    }
    Ok(entries)
}

/// Points each link at the file of its own pack that it names, or marks it as faulty.
fn resolve_links<R: Read + Seek>(zip: &mut ZipArchive<R>, entries: &mut [Entry]) {
    if !entries.iter().any(|entry| entry.is_link) {
        return;
    }
    let sound = || entries.iter().filter(|entry| entry.fault.is_none());
    let files: HashMap<String, _> = sound()
        .filter(|entry| !entry.is_link)
        .map(|Entry { file, .. }| (file.path.clone(), (file.handle, file.size, file.executable)))
        .collect();
    let roots: HashSet<String> = sound()
        .filter(|entry| is_skill_file(name_of(&entry.file.path)))
        .map(|entry| parent_of(&entry.file.path).to_owned())
        .collect();
    let owner = |path: &str| ancestors(path).find(|folder| roots.contains(*folder)).map(str::len);

    for entry in entries.iter_mut().filter(|entry| entry.is_link && entry.fault.is_none()) {
        let mut target = String::new();
        let readable =
            zip.by_index(entry.file.handle).is_ok_and(|link| link.take(LINK_BYTES).read_to_string(&mut target).is_ok());
        let link = &entry.file.path;
        let target = joined(parent_of(link), &target).filter(|target| {
            readable && owner(link).is_some_and(|length| length == 0 || target.starts_with(&link[..=length]))
        });
        match target.as_ref().map(|target| files.get(target)) {
            _ if target.as_deref().is_some_and(is_named_for_secrets) => {
                entry.fault = Some("is a link to a file that is left out");
            }
            Some(Some(found)) => (entry.file.handle, entry.file.size, entry.file.executable) = *found,
            Some(None) => entry.fault = Some("is a link that leads to no file"),
            None => entry.fault = Some("is a link that leads out of the playbook's folder"),
        }
    }
}
