//! A repository's `.claude-plugin/marketplace.json`: a list of plugins, most of which lie in other repositories.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use playbook_pack::excerpt;
use playbook_store::SourceAddress;
use serde::Serialize;
use serde_json::Value;

use super::address::{bad, inner_path};
use crate::base::{Error, Result};

const FILE: &str = ".claude-plugin/marketplace.json";
const MOST_BYTES: u64 = 16 << 20;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Plugin {
    pub name: String,
    pub description: String,
    /// It lies in another repository, which is fetched only when it is chosen.
    pub is_elsewhere: bool,
    /// Why it cannot be installed.
    pub problem: Option<String>,
}

#[derive(Debug, Clone)]
pub(super) enum Lies {
    /// In this folder of the marketplace's own.
    Here(Option<String>),
    /// With the commit that it is pinned to.
    Elsewhere(SourceAddress, Option<String>),
}

/// Empty if `folder` is no marketplace.
pub(super) fn plugins(folder: &Path) -> Result<Vec<(Plugin, Result<Lies>)>> {
    let (path, mut bytes) = (folder.join(FILE), Vec::new());
    if !path.is_file() {
        return Ok(Vec::new());
    }
    File::open(&path)
        .and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes))
        .map_err(Error::io("read", &path))?;
    let unreadable = |cause: &dyn std::fmt::Display| bad(format!("Its {FILE} cannot be read: {cause}."));
    let text = playbook_disk::decode(bytes).map_err(|error| unreadable(&error))?.text;
    let root = jsonc_parser::parse_to_serde_value::<Value>(text.trim_start_matches('\u{feff}'), &Default::default());
    let root = root.map_err(|error| unreadable(&error))?;
    let plugin = |entry: &Value| {
        let lies =
            lies(&entry["source"], root["metadata"]["pluginRoot"].as_str().unwrap_or(".")).and_then(
                |lies| match lies {
                    Lies::Here(Some(path)) if !folder.join(&path).exists() => {
                        Err(bad(format!("Its folder {path} is missing.")))
                    }
                    lies => Ok(lies),
                },
            );
        let plugin = Plugin {
            name: excerpt(entry["name"].as_str()?, 200),
            description: excerpt(entry["description"].as_str().unwrap_or_default(), 300),
            is_elsewhere: !matches!(lies, Ok(Lies::Here(_))),
            problem: lies.as_ref().err().map(|error| error.message.clone()),
        };
        Some((plugin, lies))
    };
    Ok(root["plugins"].as_array().into_iter().flatten().filter_map(plugin).collect())
}

fn lies(source: &Value, plugin_root: &str) -> Result<Lies> {
    let text = |key: &str| source[key].as_str().map(str::to_owned);
    match (source.as_str(), source["source"].as_str()) {
        (Some(path), _) if path.starts_with(['.', '/']) => Ok(Lies::Here(inner_path(path)?)),
        (Some(name), _) => Ok(Lies::Here(inner_path(&format!("{plugin_root}/{name}"))?)),
        (_, Some("github" | "url" | "git" | "git-subdir")) => {
            let (url, pin) = (text("repo").or_else(|| text("url")).unwrap_or_default(), text("sha"));
            if pin.as_deref().is_some_and(|pin| !super::is_commit(pin)) {
                return Err(bad("The marketplace gives an incomplete commit id for it."));
            }
            Ok(Lies::Elsewhere(SourceAddress { url, reference: text("ref"), path: text("path"), plugin: None }, pin))
        }
        (_, Some("command")) => Err(bad("Getting it would run a command on your computer, which is never done.")),
        _ => Err(bad("It is not in a git repository. Download it yourself, and import that.")),
    }
}
