//! `when`: a step that depends on an input, or on what came of an earlier step.

use serde::{Deserialize, Serialize};

use super::fields::Faults;
use super::{Check, Input, InputKind, success};
use crate::frontmatter::{Node, Shape};

pub(super) const KEYS: [&str; 6] = ["input", "step", "is", "is_not", "contains", "matches"];
pub(super) const ENDINGS: [(&str, Ending); 3] =
    [("done", Ending::Done), ("failed", Ending::Failed), ("skipped", Ending::Skipped)];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Condition {
    /// With `is` false, it holds for every other value.
    Input {
        name: String,
        value: String,
        is: bool,
    },
    Step {
        id: String,
        test: Test,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Test {
    Ended {
        ending: Ending,
        is: bool,
    },
    /// Only the output of a step that was done is looked at.
    Output {
        check: Check,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Done,
    Failed,
    Skipped,
}

impl Condition {
    /// `input` gives an input's value, and `step` how a step ended and its output.
    pub fn holds<'a>(
        &self,
        input: impl Fn(&str) -> Option<&'a str>,
        step: impl Fn(&str) -> Option<(Ending, &'a str)>,
    ) -> bool {
        match self {
            Self::Input { name, value, is } => (input(name).unwrap_or_default() == value) == *is,
            Self::Step { id, test } => step(id).is_some_and(|(ended, output)| match test {
                Test::Ended { ending, is } => (ended == *ending) == *is,
                Test::Output { check } => ended == Ending::Done && check.holds_for(&[output]),
            }),
        }
    }

    /// To follow "Only if".
    pub fn words(&self) -> String {
        let verb = |is: &bool| if *is { "is" } else { "is not" };
        match self {
            Self::Input { name, value, is } if value.is_empty() => format!("{name} {} empty", verb(is)),
            Self::Input { name, value, is } => format!("{name} {} {value}", verb(is)),
            Self::Step { id, test: Test::Ended { ending, is } } => match (ending, is) {
                (Ending::Failed, true) => format!("the step {id} has failed"),
                (Ending::Failed, false) => format!("the step {id} has not failed"),
                (Ending::Done, _) => format!("the step {id} {} done", verb(is)),
                (Ending::Skipped, _) => format!("the step {id} {} skipped", verb(is)),
            },
            Self::Step { id, test: Test::Output { check: Check::Contains { text } } } => {
                format!("the output of {id} contains {text}")
            }
            Self::Step { id, test: Test::Output { check: Check::Matches { pattern } } } => {
                format!("the output of {id} matches {pattern}")
            }
        }
    }
}

/// A bare name stands for a yes-or-no input that is yes.
pub(super) fn read(faults: &mut Faults, node: &Node, inputs: &[Input], earlier: &[String]) -> Option<Condition> {
    let named = |faults: &mut Faults, name: &str| match inputs.iter().find(|input| input.name == name) {
        Some(input) if input.kind == InputKind::Secret => faults.add(node, "A step cannot depend on a secret."),
        Some(input) => Some(input),
        None => faults.add(node, format!("There is no input {name}.")),
    };
    if let Shape::Text(text) = &node.shape {
        let name = text.trim().trim_start_matches('$');
        if inputs.iter().all(|input| input.name != name || input.kind != InputKind::YesNo) {
            let example = "{input: env, is: production} or {step: check, contains: OK}";
            return faults.add(node, format!("`when` takes the name of a yes-no input, or a test such as {example}."));
        }
        return Some(Condition::Input { name: name.to_owned(), value: "yes".to_owned(), is: true });
    }
    let fields = faults.fields(node, "`when`", &KEYS)?;
    let tests: Vec<_> = KEYS[2..].iter().filter(|key| fields.has(key)).collect();
    let (&[&key], true) = (&tests[..], fields.has("input") != fields.has("step")) else {
        return faults
            .add(node, "`when` needs `input` or `step`, and one of `is`, `is_not`, `contains` and `matches`.");
    };
    let is = key != "is_not";
    if fields.has("input") {
        let name = faults.required(node, fields, "input")?;
        let input = named(faults, &name)?;
        if !key.starts_with("is") {
            return faults.add(node, "An input is tested with `is` or `is_not`.");
        }
        return match input.accept(&faults.text(fields, key).unwrap_or_default()) {
            Ok(value) => Some(Condition::Input { name, value, is }),
            Err(why) => faults.add(node, why),
        };
    }
    let id = faults.required(node, fields, "step")?;
    if !earlier.contains(&id) {
        return faults.add(node, format!("No earlier step has the id {id}."));
    }
    let test = match fields.get(key).filter(|_| key.starts_with("is")) {
        Some(value) => Test::Ended { ending: faults.choice(value, key, &ENDINGS)?, is },
        None => Test::Output { check: success::of(faults, node, fields)? },
    };
    Some(Condition::Step { id, test })
}
