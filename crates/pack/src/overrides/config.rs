//! The config file: overrides under `name` or `owner/name`.

use std::collections::{BTreeMap, HashSet};

use super::change::quoted;
use super::{Change, Override, Refusal, Setting};
use crate::Name;
use crate::frontmatter::{Node, Pair, Shape};
use crate::plan::{Fault, is_null, parse_yaml};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ConfigEntry {
    /// Without one, it is for every playbook of that name.
    pub owner: Option<String>,
    pub name: Name,
    pub said: Override,
    /// From 1.
    pub line: usize,
    pub lines: BTreeMap<Setting, usize>,
}

/// All of the file, or its first error: half of it might switch on what the rest switches off.
pub fn read_config(bytes: &[u8]) -> Result<Vec<ConfigEntry>, Fault> {
    once_each(&parse_yaml(bytes)?)?.iter().map(entry).collect()
}

fn entry(Pair { key, line, node }: &Pair) -> Result<ConfigEntry, Fault> {
    let (owner, name) = key.split_once('/').map_or((None, &**key), |(owner, name)| (Some(owner), name));
    let parse = |text| Name::parse(text).map_err(|error| fault(*line, error));
    let (owner, name) = (owner.map(parse).transpose()?.map(|owner| owner.to_string()), parse(name)?);
    let mut entry = ConfigEntry { owner, name, said: Override::default(), line: line + 1, lines: BTreeMap::new() };
    for pair in mapping(node, key, "enabled: false")? {
        if pair.key == "inputs" {
            for input in mapping(&pair.node, "inputs", "node: worker-1")? {
                entry.take(Setting::Input { name: input.key.clone() }, input)?;
            }
        } else {
            entry.take(pair.key.parse().map_err(|refusal: Refusal| fault(pair.line, refusal))?, pair)?;
        }
    }
    Ok(entry)
}

impl ConfigEntry {
    fn take(&mut self, setting: Setting, Pair { line, node, .. }: &Pair) -> Result<(), Fault> {
        let text = match (&node.shape, &setting) {
            _ if is_null(node) => return Err(fault(*line, format!("{setting} has no value."))),
            (Shape::Text(text), _) => text.clone(),
            (Shape::List(items), Setting::Surfaces) => {
                items.iter().map(|item| item.value().flatten()).collect::<Vec<_>>().join(",")
            }
            _ => return Err(fault(*line, format!("{setting} must be text. If it holds brackets, quote it."))),
        };
        self.said.set(Change::read(setting.clone(), &text).map_err(|refusal| fault(*line, refusal))?);
        self.lines.insert(setting, line + 1);
        Ok(())
    }
}

fn mapping<'a>(node: &'a Node, key: &str, example: &str) -> Result<&'a [Pair], Fault> {
    match &node.shape {
        Shape::Map(pairs) => once_each(pairs),
        _ if is_null(node) => Ok(&[]),
        _ => Err(fault(node.line, format!("Under {}, write indented keys with values, as in {example}.", quoted(key)))),
    }
}

fn once_each(pairs: &[Pair]) -> Result<&[Pair], Fault> {
    let mut seen = HashSet::new();
    let repeated = pairs.iter().find(|pair| !seen.insert(&pair.key));
    repeated.map_or(Ok(pairs), |pair| Err(fault(pair.line, format!("{} is given twice.", quoted(&pair.key)))))
}

/// The parser counts lines from 0.
fn fault(line: usize, message: impl std::fmt::Display) -> Fault {
    Fault { line: line + 1, message: message.to_string() }
}
