//! The form for a playbook's named arguments.

use playbook_pack::{Input, InputKind, Layer, as_one_argument};

use super::{Library, invoke};
use crate::base::{Caller, Result};

impl Library {
    /// The fields for `/name`: the inputs of its steps, or else its named arguments. None if no playbook has the name.
    pub fn argument_fields(&self, caller: Caller, name: &str) -> Result<Vec<Input>> {
        Ok(self.fields(caller, name)?.0)
    }

    /// What to type after `/name` to give its [fields](Self::argument_fields) these values.
    pub fn arguments_for(&self, caller: Caller, name: &str, values: &[String]) -> Result<String> {
        let (fields, are_inputs) = self.fields(caller, name)?;
        let mut given: Vec<_> = fields.iter().zip(values.iter().map(|value| value.trim())).collect();
        // An empty one keeps its place, unless none follows it.
        given.truncate(given.iter().rposition(|(_, value)| !value.is_empty()).map_or(0, |last| last + 1));
        let words = given.into_iter().filter_map(|(field, value)| match are_inputs {
            true => (!value.is_empty()).then(|| format!("{}={}", field.name, as_one_argument(value))),
            false => Some(as_one_argument(value)),
        });
        Ok(words.collect::<Vec<_>>().join(" "))
    }

    fn fields(&self, caller: Caller, name: &str) -> Result<(Vec<Input>, bool)> {
        caller.require_user("fill in a playbook's arguments")?;
        self.home.read(|db| {
            let Some(playbook) = db.playbook_named(&invoke::normalized(name))? else { return Ok((Vec::new(), false)) };
            let plan = db.resolved_below(&playbook, Layer::Run)?.plan;
            if !plan.steps.is_empty() {
                // A message is stored, so a secret is asked for by the run itself.
                return Ok((plan.inputs.into_iter().filter(|input| input.kind != InputKind::Secret).collect(), true));
            }
            Ok((db.skill(&playbook.revision)?.argument_names().into_iter().map(Input::text).collect(), false))
        })
    }
}
