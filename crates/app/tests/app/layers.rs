//! The layers of this crate use each other in one direction only.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

/// Each layer, and those that it may use beside `base`. A handle's fields are the only way to another's methods.
const LAYERS: [(&str, &str); 21] = [
    ("base", ""),
    ("library", ""),
    ("models", ""),
    ("folders", "library"),
    ("sharing", "library"),
    ("tools", "library"),
    ("routing", "library models"),
    ("schedules", "library tools"),
    ("cards", "library tools routing sharing schedules"),
    ("engine", "library models tools routing cards"),
    ("runs", "library models tools engine"),
    ("chat", "library models routing cards engine runs"),
    ("firings", "schedules runs chat"),
    ("insight", "library models routing cards engine chat"),
    ("quality", "library models engine chat insight"),
    ("serving", "library routing"),
    ("upkeep", "library tools sharing folders runs"),
    ("devices", "sharing upkeep"),
    ("inbox", "folders sharing schedules cards runs devices"),
    ("services", "routing sharing firings upkeep devices"),
    (
        "app",
        "library models folders sharing tools routing schedules cards engine runs chat firings inbox insight quality serving upkeep devices services",
    ),
];

fn sources(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => path.extension().filter(|ending| *ending == "rs").map(|_| path.to_owned()).into_iter().collect(),
    }
}

#[test]
fn a_layer_uses_only_those_below_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let found: BTreeSet<_> = fs::read_dir(&root).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(found, LAYERS.iter().map(|(layer, _)| *layer).chain(["lib.rs"]).map(Into::into).collect());

    let (from_root, upwards) = (Regex::new(r"\bcrate::(\w*)").unwrap(), Regex::new(r"(?m)^use (super::)+").unwrap());
    for (place, (layer, below)) in LAYERS.iter().enumerate() {
        let is_below = |name| LAYERS[..place].iter().any(|(lower, _)| *lower == name);
        assert!(below.split_whitespace().all(is_below), "{layer} is listed before a layer that it uses");
        for file in sources(&root.join(layer)) {
            let text = fs::read_to_string(&file).unwrap();
            for used in from_root.captures_iter(&text) {
                let is_allowed = below.split_whitespace().chain([*layer, "base"]).any(|name| *name == used[1]);
                assert!(is_allowed, "{} uses crate::{}", file.display(), &used[1]);
            }
            let depth = file.strip_prefix(&root).unwrap().iter().count() - usize::from(file.ends_with("mod.rs"));
            let stays = |path: regex::Match| path.as_str().matches("super").count() < depth;
            assert!(upwards.find_iter(&text).all(stays), "{} leaves its layer by `super`", file.display());
        }
    }
}
