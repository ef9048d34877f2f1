//! The description of a turn: all that the engine is told before it starts.

use std::sync::Arc;

use playbook_agent::{Applied, Attached, Caps, Model, PastCall, PastTurn};
use playbook_store::{Occasion, PlaybookId, TurnId, UsedPlaybook};

use super::view::LibraryView;
use super::{Client, Engine, TurnEvent};
use crate::base::secrets::Secrets;
use crate::base::{Code, Error, Result};
use crate::models::{DownloadEvent, ModelChoice};

const MOST_INPUT_BYTES: usize = 2 * 1024 * 1024;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Task {
    /// The user's, with the whole library to choose from.
    Request,
    /// One step of one playbook. Playbooks do not nest, so no other is offered.
    Step,
    /// An answer with one playbook or none, and no tool that reaches outside it.
    Trial,
}

pub(crate) struct Plan {
    pub engine: Engine,
    pub task: Task,
    /// `None` for the default.
    pub chosen: Option<ModelChoice>,
    pub model: Option<Arc<dyn Model>>,
    /// `None` for the user's limits on its model.
    pub caps: Option<Caps>,
    /// They are blanked out of all that tools are given and give, before it is stored or a model reads it.
    pub secrets: Secrets,
    pub input: String,
    /// It goes on with the last turn of the history.
    pub continues: bool,
    /// It is this parked turn, taken up again.
    pub resumes: Option<TurnId>,
    pub occasion: Occasion,
    pub attached: Vec<Attached>,
    pub history: Vec<PastTurn>,
    /// What became of the cards in the history, and what the user has said of requests like this one.
    pub reminder: Option<String>,
    /// The playbooks whose text is in the history.
    pub in_history: Vec<PlaybookId>,
    /// Earlier calls whose outcome is unknown.
    pub doubts: Vec<PastCall>,
    /// The user has chosen to go on past the day's cap.
    pub past_day_cap: bool,
    pub view: LibraryView,
    /// The playbooks that come with the request.
    pub applied: Vec<Applied>,
    pub warnings: Vec<String>,
    /// Its playbooks are not settled yet.
    pub may_pick: bool,
    /// What the user said of this request before has settled them.
    pub learned: bool,
    /// The few that search has offered to choose from, to the model or with none to the user.
    pub shortlist: Option<Vec<PlaybookId>>,
}

impl Plan {
    pub(crate) fn blank(engine: &Engine, task: Task) -> Result<Self> {
        Ok(Self {
            engine: engine.clone(),
            task,
            chosen: None,
            model: None,
            caps: None,
            secrets: Secrets::default(),
            input: String::new(),
            continues: false,
            resumes: None,
            occasion: Occasion::Asked,
            attached: Vec::new(),
            history: Vec::new(),
            reminder: None,
            in_history: Vec::new(),
            doubts: Vec::new(),
            past_day_cap: false,
            view: LibraryView::new(engine, task != Task::Request)?,
            applied: Vec::new(),
            warnings: Vec::new(),
            may_pick: task == Task::Request,
            learned: false,
            shortlist: None,
        })
    }

    /// Takes its model, if there is one.
    pub(crate) async fn connect(&mut self, Client { emit, cancel, .. }: Client<'_>) -> Result<()> {
        let on_download = DownloadEvent::in_words(|message| emit(TurnEvent::Notice { message }));
        let on_warning = |warning| self.warnings.push(warning);
        self.model = self.engine.model(self.chosen.as_ref(), on_download, on_warning, cancel).await?;
        Ok(())
    }

    pub(crate) fn apply(&mut self, used: UsedPlaybook) -> Result<()> {
        self.applied.push(self.engine.applied(&used)?);
        self.view.given.push(used);
        self.may_pick = false;
        Ok(())
    }

    /// The user wants this answered without a playbook.
    pub(crate) fn decline(&mut self) {
        (self.occasion, self.may_pick, self.view.closed) = (Occasion::Declined, false, true);
    }

    pub(super) fn caps(&self) -> Result<Caps> {
        let choice = || self.engine.models.choice_for(self.chosen.as_ref());
        self.caps.map_or_else(|| self.engine.caps(choice()?.as_ref(), self.past_day_cap), Ok)
    }
}

pub(crate) fn check_message(text: &str, has_attachments: bool) -> Result<()> {
    if text.trim().is_empty() && !has_attachments {
        Err(Error::new(Code::EmptyMessage, "The message is empty. Type a request, or /name to run a playbook."))
    } else if text.contains('\0') {
        Err(Error::new(
            Code::Nul,
            "The message holds a NUL character, so it is probably not text. Remove it and send again.",
        ))
    } else if text.len() > MOST_INPUT_BYTES {
        Err(Error::new(Code::TooLarge, "The message is larger than 2 MiB. Send only the part that matters."))
    } else {
        Ok(())
    }
}
