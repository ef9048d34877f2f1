//! The tools with which a model writes playbooks. None waits, and none takes a "confirmed" flag.

use std::sync::Arc;

use async_trait::async_trait;
use playbook_agent::{Call, Tool, ToolError, ToolOutput, ToolSpec};
use playbook_store::{CardAction, Db, Topic, TurnId};
use serde::Deserialize;
use serde_json::{Map, json};
use tokio::task::spawn_blocking;

use super::propose::Author;
use super::timing::Timing;
use super::{Cards, carry_out};
use crate::base::{Error, Result};

const NAME: (&str, &str) = ("name", "The playbook's name");

impl Cards {
    pub(crate) fn authoring_tools(&self, turn: &TurnId) -> Vec<Arc<dyn Tool>> {
        use CardAction::{Delete, Edit, Publish, Save, Schedule};
        let tool = |kind| Arc::new(Authoring { cards: self.clone(), turn: turn.clone(), kind }) as Arc<dyn Tool>;
        [Kind::Card(Save), Kind::Read, Kind::Card(Edit), Kind::Card(Delete), Kind::Card(Publish), Kind::Card(Schedule)]
            .map(tool)
            .into()
    }

    pub(super) fn authoring_tool(&self, turn: &TurnId, action: CardAction) -> Arc<dyn Tool> {
        Arc::new(Authoring { cards: self.clone(), turn: turn.clone(), kind: Kind::Card(action) })
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Read,
    Card(CardAction),
}

#[derive(Clone)]
struct Authoring {
    cards: Cards,
    turn: TurnId,
    kind: Kind,
}

/// Those of all six tools. Each one's schema has required its own.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Arguments {
    name: String,
    description: String,
    body: String,
    old: String,
    new: String,
    #[serde(flatten)]
    timing: Timing,
}

#[async_trait]
impl Tool for Authoring {
    fn spec(&self) -> ToolSpec {
        match self.kind {
            Kind::Read => spec("read_playbook_source", include_str!("prompts/read_playbook_source.txt"), &[NAME]),
            Kind::Card(CardAction::Save) => spec(
                "save_playbook",
                include_str!("prompts/save_playbook.txt"),
                &[
                    ("name", "A few lower-case words joined by hyphens"),
                    ("description", "What it does and when to use it, in the words of a likely request"),
                    ("body", "Markdown without frontmatter: the steps and the format. $ARGUMENTS is the input"),
                ],
            ),
            Kind::Card(CardAction::Edit) => spec(
                "edit_playbook",
                include_str!("prompts/edit_playbook.txt"),
                &[NAME, ("old", "A passage, copied exactly, that occurs once"), ("new", "What takes its place")],
            ),
            Kind::Card(CardAction::Delete) => {
                spec("delete_playbook", include_str!("prompts/delete_playbook.txt"), &[NAME])
            }
            Kind::Card(CardAction::Publish) => {
                spec("publish_playbook", include_str!("prompts/publish_playbook.txt"), &[NAME])
            }
            Kind::Card(CardAction::Schedule) => ToolSpec {
                parameters: Timing::schema(json!({"type": "string", "description": NAME.1})),
                ..spec("schedule_playbook", include_str!("prompts/schedule_playbook.txt"), &[])
            },
        }
    }

    async fn run(&self, call: &Call<'_>) -> Result<ToolOutput, ToolError> {
        let (tool, arguments, allowed) = (self.clone(), call.parse::<Arguments>()?, call.allowed_in_advance());
        let text = spawn_blocking(move || match tool.kind {
            Kind::Read => tool.cards.home.read(|db| Author::new(db, &tool.turn)?.source(&arguments.name)),
            Kind::Card(action) => {
                tool.cards.home.write(Topic::Conversations, |db| tool.propose(db, action, &arguments, allowed))
            }
        });
        Ok(ToolOutput::text(text.await.map_err(Error::from)??))
    }
}

impl Authoring {
    fn propose(&self, db: &Db, action: CardAction, arguments: &Arguments, allowed: bool) -> Result<String> {
        let Arguments { name, description, body, old, new, timing } = arguments;
        let author = Author::new(db, &self.turn)?;
        let row = match action {
            CardAction::Save => author.save(name, description, body)?,
            CardAction::Edit => author.edit(name, old, new)?,
            CardAction::Delete | CardAction::Publish => author.request(action, name)?,
            CardAction::Schedule => author.schedule(&self.cards.schedules, name, timing.terms()?)?,
        };
        let name = row.name.clone();
        // Leave to save is no leave to overwrite, and leave to edit is none to save a waiting draft.
        let outcome = if allowed && row.action == action {
            if action != CardAction::Schedule {
                db.distrust(&row.playbook)?;
            }
            carry_out(&self.cards, db, row)?;
            include_str!("prompts/accepted.txt")
        } else if row.action == CardAction::Save && row.base.is_some() {
            include_str!("prompts/copy_offered.txt")
        } else {
            include_str!("prompts/waiting.txt")
        };
        Ok(outcome.trim_end().replace("{name}", name.as_str()))
    }
}

/// Every argument is a required string.
fn spec(name: &str, description: &str, arguments: &[(&str, &str)]) -> ToolSpec {
    let properties: Map<_, _> = (arguments.iter())
        .map(|(name, description)| ((*name).to_owned(), json!({"type": "string", "description": description})))
        .collect();
    let required: Vec<_> = arguments.iter().map(|(name, _)| name).collect();
    ToolSpec {
        name: name.to_owned(),
        description: description.trim_end().to_owned(),
        parameters: json!({"type": "object", "properties": properties, "required": required}),
    }
}
