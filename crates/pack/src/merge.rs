use std::collections::BTreeSet;

use crate::{File, Pack, diff::comparable};

/// Merges two descendants of `base`, file by file and then line by line. `None` is a conflict.
pub fn merge(base: &Pack, ours: &Pack, theirs: &Pack) -> Option<Pack> {
    let paths: BTreeSet<_> = ours.files().chain(theirs.files()).map(|(path, _)| path).collect();
    let mut files = Vec::new();
    for path in paths {
        let sides = (base.file(path), ours.file(path), theirs.file(path));
        let merged = match one_sided(sides.0, sides.1, sides.2) {
            Some(file) => file.cloned(),
            None => Some(merge_file(sides.0?, sides.1?, sides.2?)?),
        };
        files.extend(merged.map(|file| (path.clone(), file)));
    }
    // Two valid packs can merge into an invalid one, say with colliding paths. That is a conflict too.
    Pack::new(files).ok()
}

/// The outcome when the sides agree, or only one of them changed.
fn one_sided<T: PartialEq>(base: T, ours: T, theirs: T) -> Option<T> {
    if ours == base { Some(theirs) } else { (theirs == base || theirs == ours).then_some(ours) }
}

fn merge_file(base: &File, ours: &File, theirs: &File) -> Option<File> {
    let executable = one_sided(base.executable(), ours.executable(), theirs.executable())?;
    if let Some(hash) = one_sided(base.hash(), ours.hash(), theirs.hash()) {
        return Some(if hash == ours.hash() { ours } else { theirs }.with_executable(executable));
    }
    let text = diffy::merge(comparable(base)?, comparable(ours)?, comparable(theirs)?).ok()?;
    Some(File::new(text.into_bytes(), executable))
}
