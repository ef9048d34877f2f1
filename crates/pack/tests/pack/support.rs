use std::io::{Cursor, Write};
use std::ops::ControlFlow;
use std::path::Path;

use playbook_pack::{File, Found, Item, Name, Pack, PackPath, Reader};
use zip::{ZipWriter, write::SimpleFileOptions};

pub const TEA: &str = "---\nname: tea\ndescription: Brew tea\n---\n\nSteep.\n";

pub fn with_frontmatter(yaml: &str) -> String {
    format!("---\n{yaml}\n---\n\nSteep.\n")
}

pub fn name(text: &str) -> Name {
    Name::parse(text).unwrap()
}

pub fn try_pack(files: &[(&str, &str)]) -> playbook_pack::Result<Pack> {
    Pack::new(
        files.iter().map(|(path, text)| (PackPath::parse(path).unwrap(), File::new(text.as_bytes().into(), false))),
    )
}

pub fn pack(files: &[(&str, &str)]) -> Pack {
    try_pack(files).unwrap()
}

pub fn paths(pack: &Pack) -> Vec<&str> {
    pack.files().map(|(path, _)| path.as_str()).collect()
}

fn collect(read: impl FnOnce(&mut Reader) -> ControlFlow<()>) -> Vec<Item> {
    let mut items = Vec::new();
    let _ = read(&mut Reader::new(&mut |item| {
        items.push(item);
        ControlFlow::Continue(())
    }));
    items
}

pub fn read_path(path: &Path) -> Vec<Item> {
    collect(|reader| reader.path(path))
}

pub fn read_file(name: &str, bytes: impl AsRef<[u8]>) -> Vec<Item> {
    collect(|reader| reader.contents(name.into(), Path::new(name), Cursor::new(bytes)))
}

pub fn only(mut items: Vec<Item>) -> Found {
    assert_eq!(items.len(), 1, "{items:?}");
    items.remove(0).found.unwrap()
}

pub fn refusal(mut items: Vec<Item>) -> String {
    assert_eq!(items.len(), 1, "{items:?}");
    items.remove(0).found.unwrap_err().to_string()
}

/// Each item's name, or its error's code.
pub fn outcomes(items: &[Item]) -> Vec<String> {
    let outcome = |item: &Item| match &item.found {
        Ok(found) => found.name.to_string(),
        Err(error) => format!("!{}", error.code().as_str()),
    };
    items.iter().map(outcome).collect()
}

/// A text that starts with `-> ` makes a link.
pub fn zip(entries: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let options = SimpleFileOptions::default().compression_level(Some(1));
    for (path, bytes) in entries {
        if let Some(target) = bytes.as_ref().strip_prefix(b"-> ") {
            zip.add_symlink(path, String::from_utf8_lossy(target), options).unwrap();
        } else {
            zip.start_file(path, options).unwrap();
            zip.write_all(bytes.as_ref()).unwrap();
        }
    }
    zip.finish().unwrap().into_inner()
}

#[track_caller]
pub fn assert_mentions(messages: &[String], words: &str) {
    assert!(messages.iter().any(|message| message.contains(words)), "{words:?} is not in {messages:#?}");
}

/// What a tree of files gives. It must give the same as a folder and as a zip.
#[track_caller]
pub fn read_tree(files: &[(&str, &str)]) -> Vec<Found> {
    let (folder, zipped) = (crate::folders::tree(files), zip(files));
    let found = |items: Vec<Item>| items.into_iter().map(|item| item.found.unwrap()).collect::<Vec<_>>();
    let (mut from_folder, mut from_zip) = (found(read_path(folder.path())), found(read_file("all.zip", zipped)));
    [&mut from_folder, &mut from_zip].into_iter().for_each(|all| all.sort_by(|a, b| a.name.cmp(&b.name)));
    let shown = |all: &[Found]| all.iter().map(|it| (it.name.clone(), it.pack.clone())).collect::<Vec<_>>();
    assert_eq!(shown(&from_folder), shown(&from_zip));
    from_folder
}

pub fn names(found: &[Found]) -> Vec<&str> {
    found.iter().map(|found| found.name.as_str()).collect()
}

/// The ends of the paths that a folder's import passes over, by the first word of the reason.
pub fn passed_over(root: &Path) -> Vec<(String, Vec<String>)> {
    let mut sink = |_| ControlFlow::Continue(());
    let mut reader = Reader::new(&mut sink);
    let _ = reader.path(root);
    let inside = |path: &String| Path::new(path).strip_prefix(root).unwrap().display().to_string().replace('\\', "/");
    let first_word = |reason: &str| reason.split([' ', ',']).next().unwrap().to_owned();
    reader.passed_over().iter().map(|it| (first_word(&it.reason), it.sources.iter().map(inside).collect())).collect()
}
