//! A turn as a bundle holds it: what was said and done, with no id and nothing that could still act.

use playbook_store::{
    Attachment, AttachmentKind, CallState, ConversationId, Db, Timestamp, TraceEntry, Turn, TurnError, TurnId,
    TurnStatus, Usage,
};
use serde::{Deserialize, Serialize};

use crate::base::Result;
use crate::chat::attachments::Loaded;
use crate::chat::request::CONTINUE;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Record {
    input: String,
    pub attachments: Vec<Attachment>,
    answer: String,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    reasoning: String,
    model: Option<String>,
    status: TurnStatus,
    error: Option<TurnError>,
    /// Names, for a reader. An import links none, or a bundle could bring a playbook's grants into play.
    playbooks: Vec<String>,
    calls: Vec<Call>,
    sources: Vec<String>,
    usage: Usage,
    created_at: Timestamp,
}

#[derive(Serialize, Deserialize)]
struct Call {
    tool: String,
    arguments: String,
    state: CallState,
    output: String,
    millis: u32,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pictures: Vec<Attachment>,
}

impl Record {
    pub(super) fn of(db: &Db, turn: Turn) -> Result<Self> {
        let call = |TraceEntry { id, tool, arguments, state, millis, pictures, .. }| {
            Ok(Call { tool, arguments, state, output: db.call_output(&turn.id, &id)?, millis, pictures })
        };
        Ok(Self {
            calls: turn.trace.into_iter().map(call).collect::<Result<_>>()?,
            input: turn.input,
            attachments: turn.attachments,
            answer: turn.answer,
            reasoning: turn.reasoning,
            model: turn.model,
            // The format knows no parked turn.
            status: if turn.status == TurnStatus::Waiting { TurnStatus::Running } else { turn.status },
            error: turn.error,
            playbooks: turn.playbooks.iter().map(|used| used.name.clone()).collect(),
            sources: turn.sources,
            usage: turn.usage,
            created_at: turn.created_at,
        })
    }

    /// Its attachments, and then the pictures of its calls.
    pub(super) fn files(&self) -> impl Iterator<Item = &Attachment> {
        self.attachments.iter().chain(self.calls.iter().flat_map(|call| &call.pictures))
    }

    /// `files` are those of [`Self::files`]. A turn that was exported while it ran ends as one whose process died.
    pub(super) fn store(self, db: &Db, conversation: &ConversationId, files: &[Loaded]) -> Result<()> {
        let mut turn = Turn {
            versions: Vec::new(),
            id: TurnId::generate(),
            owner: conversation.into(),
            // The format has no field for it.
            continues: self.input == CONTINUE,
            input: self.input,
            attachments: Vec::new(),
            answer: self.answer,
            reasoning: self.reasoning,
            model: self.model,
            status: TurnStatus::Running,
            error: self.error,
            playbooks: Vec::new(),
            trace: Vec::new(),
            sources: Vec::new(),
            usage: self.usage,
            approval: None,
            run: None,
            created_at: self.created_at.min(Timestamp::now()).max(Timestamp(0)),
        };
        db.add_turn(&turn)?;
        let mut files = files.iter();
        files
            .by_ref()
            .take(self.attachments.len())
            .try_for_each(|file| db.attach(&turn.id, &file.attachment, &file.bytes))?;
        // The store keeps sources with calls, and lists them for the whole turn.
        let mut sources = self.sources;
        for Call { tool, arguments, state, output, millis, pictures } in self.calls {
            let entry = TraceEntry::running(&tool, &arguments).ended(state, &output, millis.into());
            db.add_call(&turn.id, &entry)?;
            db.end_call(&entry, &output, &std::mem::take(&mut sources))?;
            for file in files.by_ref().take(pictures.len()).filter(|file| file.attachment.kind == AttachmentKind::Image)
            {
                db.add_picture(&entry.id, &file.attachment, &file.bytes)?;
            }
        }
        // Ending the turn also closes the calls that were waiting or running.
        let is_open = matches!(self.status, TurnStatus::Running | TurnStatus::Waiting);
        turn.status = if is_open { TurnStatus::Interrupted } else { self.status };
        Ok(db.update_turn(&turn)?)
    }
}
