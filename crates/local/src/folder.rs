//! What a model's folder must hold, whether it is a snapshot in the cache or the user's own.

use std::{
    collections::{BTreeMap, BTreeSet},
    fmt::Display,
    fs,
    path::Path,
};

use serde::Deserialize;

use crate::{Error, Result, chat::Config};

pub(crate) const CONFIG: &str = "config.json";
pub(crate) const TOKENIZER: &str = "tokenizer.json";
pub(crate) const WEIGHTS: &str = "model.safetensors";
pub(crate) const WEIGHTS_INDEX: &str = "model.safetensors.index.json";

pub(crate) fn require(folder: &Path, name: &str) -> Result<()> {
    if folder.join(name).is_file() { Ok(()) } else { Err(unusable(folder, format!("it has no {name}"))) }
}

/// The files that hold the weights, all of which must be there.
pub(crate) fn weight_files(folder: &Path) -> Result<Vec<String>> {
    let sharded = !folder.join(WEIGHTS).is_file() && folder.join(WEIGHTS_INDEX).is_file();
    let files = if sharded { read_shards(folder)? } else { vec![WEIGHTS.to_owned()] };
    files.iter().try_for_each(|name| require(folder, name))?;
    Ok(files)
}

pub(crate) fn read_config(folder: &Path) -> Result<Config> {
    Config::parse(&read(folder, CONFIG)?).map_err(|cause| unusable(folder, cause))
}

/// The files that the index of a sharded model names.
pub(crate) fn read_shards(folder: &Path) -> Result<Vec<String>> {
    #[derive(Deserialize)]
    struct Index {
        weight_map: BTreeMap<String, String>,
    }

    let index: Index = serde_json::from_slice(&read(folder, WEIGHTS_INDEX)?)
        .map_err(|error| unusable(folder, format!("{WEIGHTS_INDEX} is damaged ({error})")))?;
    let shards: BTreeSet<String> = index.weight_map.into_values().collect();
    match shards.iter().find(|name| !is_plain_name(name)) {
        Some(name) => Err(unusable(folder, format!("{WEIGHTS_INDEX} names “{name}”, which is not a file beside it"))),
        None => Ok(shards.into_iter().collect()),
    }
}

/// Whether a name that came from outside is safe as one segment of a path and of a URL.
pub(crate) fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.'))
}

pub(crate) fn read(folder: &Path, name: &str) -> Result<Vec<u8>> {
    let path = folder.join(name);
    fs::read(&path).map_err(Error::io(&path))
}

pub(crate) fn unusable(path: &Path, cause: impl Display) -> Error {
    Error::Unusable { path: path.to_owned(), cause: cause.to_string() }
}
