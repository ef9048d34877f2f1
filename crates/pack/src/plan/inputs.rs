//! What a run asks for before it starts.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::fields::{Faults, Fields, is_identifier, not_an_identifier};
use crate::lines::excerpt;
use crate::skill::Flag;
use crate::words::shell_words;
use crate::{Error, Result, limits};

pub(super) const KEYS: [&str; 6] = ["name", "description", "type", "choices", "required", "default"];
pub(super) const KINDS: [(&str, InputKind); 6] = [
    ("text", InputKind::Text),
    ("choice", InputKind::Choice),
    ("number", InputKind::Number),
    ("yes-no", InputKind::YesNo),
    ("folder", InputKind::Folder),
    ("secret", InputKind::Secret),
];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
pub struct Input {
    pub name: String,
    pub description: String,
    pub kind: InputKind,
    /// Of a choice.
    pub choices: Vec<String>,
    pub required: bool,
    pub default: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum InputKind {
    #[default]
    Text,
    Choice,
    Number,
    YesNo,
    Folder,
    /// It is never stored, shown, or sent to a model.
    Secret,
}

impl Input {
    /// An optional one.
    pub fn text(name: String) -> Self {
        let (description, choices) = (String::new(), Vec::new());
        Self { name, description, kind: InputKind::Text, choices, required: false, default: None }
    }

    /// The value in its one spelling, or why it is none. An empty one stays empty.
    pub fn accept(&self, typed: &str) -> Result<String, String> {
        let (name, word) = (&self.name, typed.trim());
        let refused = |wanted: &str| format!("The input {name} must be {wanted}, and {:?} is not.", excerpt(word, 40));
        match self.kind {
            _ if word.is_empty() => Ok(String::new()),
            InputKind::Text | InputKind::Secret => Ok(typed.to_owned()),
            InputKind::Folder => Ok(word.to_owned()),
            InputKind::Choice => (self.choices.iter().find(|choice| *choice == word))
                .or_else(|| self.choices.iter().find(|choice| choice.to_lowercase() == word.to_lowercase()))
                .cloned()
                .ok_or_else(|| refused(&format!("one of {}", self.choices.join(", ")))),
            InputKind::Number => (word.parse::<f64>().is_ok_and(f64::is_finite).then(|| word.to_owned()))
                .ok_or_else(|| refused("a number such as 1500 or 2.5")),
            InputKind::YesNo => match Flag::read(word) {
                Flag::On => Ok("yes".to_owned()),
                Flag::Off => Ok("no".to_owned()),
                Flag::Unset | Flag::Unclear => Err(refused("yes or no")),
            },
        }
    }

    /// The value of each input that has one. An empty value counts as none, so the default applies.
    pub fn values(inputs: &[Self], given: &BTreeMap<String, String>) -> BTreeMap<String, String> {
        let value = |input: &Self| {
            let typed = given.get(&input.name).filter(|value| !value.trim().is_empty());
            let no = (input.kind == InputKind::YesNo && !input.required).then_some("no");
            let value = typed.or(input.default.as_ref()).map(String::as_str).or(no)?;
            Some((input.name.clone(), input.accept(value).unwrap_or_else(|_| value.to_owned())))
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
        let unfit = inputs.iter().filter_map(|input| input.accept(values.get(&input.name)?).err());
        unusable.chain(unfit).chain(missing).map(Error::BadInput).collect()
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

    fn flaw(&self) -> Option<String> {
        match (self.kind, &self.default) {
            (kind, _) if (kind == InputKind::Choice) == self.choices.is_empty() => {
                Some("`type: choice` and `choices` go together.".to_owned())
            }
            (InputKind::Secret, Some(_)) => {
                Some("A secret cannot have a default, since this file is stored.".to_owned())
            }
            (_, default) => self.accept(default.as_ref()?).err(),
        }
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
        let choices = faults.texts(fields, "choices");
        let usual = if choices.is_empty() { InputKind::Text } else { InputKind::Choice };
        let kind = fields.get("type").and_then(|node| faults.choice(node, "type", &KINDS)).unwrap_or(usual);
        let input = match faults.required(node, fields, "name") {
            Some(name) if !is_identifier(&name) => faults.add(node, not_an_identifier(&name)),
            Some(name) if inputs.iter().any(|input| input.name == name) => {
                faults.add(node, format!("There is an input {name} already."))
            }
            name => name.map(|name| Input { name, description, kind, choices, required, default }),
        };
        input.as_ref().and_then(Input::flaw).and_then(|flaw| faults.add::<()>(node, flaw));
        inputs.extend(input);
    }
    inputs
}
