//! Puts a turn into its conversation.

use playbook_store::{ConversationId, FiringId, Owner, RunId, Topic, Turn, TurnId};

use super::Chat;
use super::attachments::Loaded;
use super::conversations::{require_idle, title_after};
use super::correction::Correction;
use crate::base::{Code, Error, Result};
use crate::engine::{Journal, Plan};
use crate::routing;

pub(super) struct Entry {
    pub chat: Chat,
    pub conversation: ConversationId,
    pub is_new: bool,
    /// That turn stays as an earlier version.
    pub replaces: Option<TurnId>,
    /// The user has just written the input, so there may be something to learn from it.
    pub is_typed: bool,
    pub files: Vec<Loaded>,
    pub correction: Option<Correction>,
    /// The run that the turn has started.
    pub run: Option<RunId>,
    /// The firing that the turn is, and the title for its conversation.
    pub firing: Option<(FiringId, String)>,
}

impl Journal for Entry {
    fn owner(&self) -> Owner {
        Owner::Conversation(self.conversation.clone())
    }

    fn open(&self, plan: &Plan, turn: &mut Turn) -> Result<Option<String>> {
        let Self { chat, conversation, files, .. } = self;
        turn.attachments = files.iter().map(|file| file.attachment.clone()).collect();
        turn.run.clone_from(&self.run);
        chat.home.write(Topic::Conversations, |db| {
            if self.is_new {
                db.create_conversation(conversation)?;
            }
            require_idle(db, conversation)?;
            plan.chosen.iter().try_for_each(|model| db.set_model_of(&self.owner(), model))?;
            if let Some(replaced) = &self.replaces {
                db.set_aside(replaced, &turn.input)?;
            }
            if plan.history.is_empty() {
                db.suggest_title(conversation, &title_after(turn))?;
            }
            db.add_turn(turn)?;
            db.list_conversation(conversation, self.firing.is_none())?;
            if let Some((firing, title)) = &self.firing {
                db.rename_conversation(conversation, title)?;
                if !db.start_firing(firing, turn)? {
                    return Err(Error::new(Code::Changed, "The playbook changed just before it was to run."));
                }
            }
            turn.versions = db.versions(&turn.id)?;
            if self.is_typed {
                routing::learn_from_turn(db, turn)?;
            }
            files.iter().try_for_each(|file| Ok(db.attach(&turn.id, &file.attachment, &file.bytes)?))
        })?;
        chat.unsent.release(&turn.attachments);
        let unkept = self.correction.as_ref().and_then(|correction| correction.keep(chat, plan, conversation).err());
        Ok(unkept.map(|error| {
            format!("Your choice of playbook applies to this answer, but could not be saved for next time. {error}")
        }))
    }
}
