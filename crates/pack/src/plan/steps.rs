//! The three kinds of step.

use super::fields::{Faults, Fields, is_identifier, not_an_identifier};
use super::template::{self, Template};
use super::{Condition, Input, condition};
use crate::frontmatter::{Node, Shape};

const KINDS: [&str; 3] = ["confirm", "tool", "do"];
pub(super) const KEYS: [&str; 7] = ["confirm", "tool", "do", "id", "with", "optional", "when"];

#[derive(Clone, Debug, PartialEq)]
pub struct Step {
    /// By which later steps use its output.
    pub id: Option<String>,
    pub action: Action,
    /// It may be skipped without a reason.
    pub optional: bool,
    /// It is skipped unless this holds.
    pub when: Option<Condition>,
    /// Of a checklist: the Markdown that stands between the last step and this one, and the heading above it.
    pub before: String,
    pub group: Option<String>,
}

impl Step {
    pub fn new(action: Action) -> Self {
        Self { id: None, action, optional: false, when: None, before: String::new(), group: None }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    /// A person says that this holds.
    Confirm { text: String },
    /// The agent, or a person, does this.
    Do { text: String },
    /// The app calls this, without a model.
    Tool { tool: String, with: Template },
}

/// The steps under `key`. `ids` are those of the steps before them.
pub(super) fn read(faults: &mut Faults, plan: Fields, key: &str, inputs: &[Input], ids: &mut Vec<String>) -> Vec<Step> {
    let mut steps = Vec::new();
    for node in faults.list(plan, key) {
        let Some(fields) = faults.fields(node, "A step", &KEYS) else { continue };
        KINDS.iter().chain(&["with"]).filter_map(|key| fields.get(key)).for_each(|used| check_uses(faults, used, ids));
        let when = fields.get("when").and_then(|node| condition::read(faults, node, inputs, ids));
        let id = fields.get("id").and_then(|node| match faults.words(node, "id")? {
            id if !is_identifier(&id) => faults.add(node, not_an_identifier(&id)),
            id if ids.contains(&id) => faults.add(node, format!("An earlier step has the id {id} already.")),
            id => Some(id),
        });
        ids.extend(id.clone());
        let optional = faults.flag(fields, "optional").unwrap_or(false);
        steps.extend(action(faults, node, fields).map(|action| Step { id, optional, when, ..Step::new(action) }));
    }
    steps
}

fn action(faults: &mut Faults, step: &Node, fields: Fields) -> Option<Action> {
    let kinds: Vec<_> = KINDS.into_iter().filter(|kind| fields.has(kind)).collect();
    let [kind] = kinds[..] else { return faults.add(step, "A step needs exactly one of `confirm`, `tool` and `do`.") };
    let text = faults.required(step, fields, kind)?;
    match (kind, fields.get("with")) {
        ("tool", None) => Some(Action::Tool { tool: text, with: Template::default() }),
        ("tool", Some(with @ Node { shape: Shape::Map(_), .. })) => {
            Some(Action::Tool { tool: text, with: Template::of(with) })
        }
        ("tool", Some(with)) => faults.add(with, "`with` must be the tool's arguments, as keys with values."),
        (_, Some(with)) => faults.add(with, "Only a `tool` step takes `with`."),
        ("confirm", None) => Some(Action::Confirm { text }),
        _ => Some(Action::Do { text }),
    }
}

/// Each `${steps.ID.output}` must name a step that comes before, and no argument may be given twice.
fn check_uses(faults: &mut Faults, node: &Node, earlier: &[String]) {
    match &node.shape {
        Shape::List(items) => items.iter().for_each(|item| check_uses(faults, item, earlier)),
        Shape::Map(pairs) => {
            let keys: Vec<_> = pairs.iter().map(|pair| pair.key.as_str()).collect();
            faults.keys(pairs, "`with`", &keys);
            pairs.iter().for_each(|pair| check_uses(faults, &pair.node, earlier));
        }
        Shape::Text(text) => {
            let message = template::step_references(text).find_map(|id| match id {
                Some(id) if earlier.iter().any(|earlier| earlier == id) => None,
                Some(id) => Some(format!("No earlier step has the id {id}.")),
                None => Some("A step's output is written ${steps.ID.output}.".to_owned()),
            });
            message.and_then(|message| faults.add::<()>(node, message));
        }
    }
}
