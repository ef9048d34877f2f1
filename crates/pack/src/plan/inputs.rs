//! What a run asks for before it starts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::fields::{Faults, Fields, is_identifier, not_an_identifier};
use crate::words::shell_words;
use crate::{Error, Result, limits};

pub(super) const KEYS: [&str; 4] = ["name", "description", "required", "default"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct Input {
    pub name: String,
    pub description: String,
    pub required: bool,
    pub default: Option<String>,
}

impl Input {
    /// The value of each input that has one. An empty value counts as none, so the default applies.
    pub fn values(inputs: &[Self], given: &BTreeMap<String, String>) -> BTreeMap<String, String> {
        let value = |input: &Self| {
            let typed = given.get(&input.name).filter(|value| !value.trim().is_empty());
            Some((input.name.clone(), typed.or(input.default.as_ref())?.clone()))
        };
        inputs.iter().filter_map(value).collect()
    }

    /// Why a run cannot start with `given`.
    pub fn faults(inputs: &[Self], given: &BTreeMap<String, String>) -> Vec<Error> {
        let unusable = given.iter().filter_map(|(name, value)| {
            if inputs.iter().all(|input| input.name != *name) {
                Some(format!("There is no input {name:?}. {}", Self::listed(inputs)))
            } else if value.contains('\0') {
                Some(format!("The input {name} holds a NUL character, so it is not text."))
            } else {
                (value.len() > limits::INPUT_BYTES).then(|| format!("The input {name} is larger than 2 MiB."))
            }
        });
        let values = Self::values(inputs, given);
        let has_value = |input: &Self| values.get(&input.name).is_some_and(|value| !value.trim().is_empty());
        let missing = inputs.iter().filter(|input| input.required && !has_value(input)).map(|input| {
            let about = input.description.trim_end_matches('.');
            let about = if about.is_empty() { String::new() } else { format!(" ({about})") };
            format!("The input {}{about} is required.", input.name)
        });
        unusable.chain(missing).map(Error::BadInput).collect()
    }

    /// Reads the text after `/name`: `key=value` words, and the others in the order of the inputs.
    /// A lone input takes the whole text.
    pub fn from_arguments(inputs: &[Self], arguments: &str) -> Result<BTreeMap<String, String>> {
        let is_input = |name: &str| inputs.iter().any(|input| input.name == name);
        let (mut given, mut bare) = (BTreeMap::new(), Vec::new());
        for word in shell_words(arguments) {
            match word.split_once('=').filter(|(name, _)| is_input(name)) {
                Some((name, value)) => drop(given.insert(name.to_owned(), value.to_owned())),
                None => bare.push(word),
            }
        }
        if inputs.len() == 1 && given.is_empty() && bare.len() > 1 {
            bare = vec![arguments.trim().to_owned()];
        }
        let open: Vec<_> = inputs.iter().filter(|input| !given.contains_key(&input.name)).collect();
        if let Some(extra) = bare.get(open.len()) {
            let advice = if inputs.is_empty() { "" } else { " Put quotes around a value with spaces." };
            return Err(Error::BadInput(format!("{extra:?} is one value too many. {}{advice}", Self::listed(inputs))));
        }
        given.extend(open.into_iter().map(|input| input.name.clone()).zip(bare));
        Ok(given)
    }

    fn listed(inputs: &[Self]) -> String {
        let names: Vec<_> = inputs.iter().map(|input| input.name.as_str()).collect();
        if names.is_empty() {
            "This playbook takes no inputs.".to_owned()
        } else {
            format!("Its inputs are: {}.", names.join(", "))
        }
    }
}

pub(super) fn read(faults: &mut Faults, plan: Fields) -> Vec<Input> {
    let mut inputs: Vec<Input> = Vec::new();
    for node in faults.list(plan, "inputs") {
        let Some(fields) = faults.fields(node, "An input", &KEYS) else {
            continue;
        };
        let description = faults.text(fields, "description").unwrap_or_default();
        let required = faults.flag(fields, "required").unwrap_or(false);
        let default = fields.get("default").and_then(|node| faults.scalar(node, "default")).map(str::to_owned);
        let input = match faults.required(node, fields, "name") {
            Some(name) if !is_identifier(&name) => faults.add(node, not_an_identifier(&name)),
            Some(name) if inputs.iter().any(|input| input.name == name) => {
                faults.add(node, format!("There is an input {name} already."))
            }
            name => name.map(|name| Input { name, description, required, default }),
        };
        inputs.extend(input);
    }
    inputs
}
