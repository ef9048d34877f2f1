//! One side of a comparison: a request answered by a model, with a given playbook or none, and no effect.

use std::sync::{Mutex, PoisonError};

use async_trait::async_trait;
use playbook_agent::{
    Applied, Ask, Budget, Ended, Entry, Event, Ledger, Library, ModelError, PlaybookText, Supervisor, ToolError,
    Tooling,
};
use playbook_pack::{Name, Pack, PackPath};
use playbook_store::{RevisionId, Topic, Usage};
use serde::{Deserialize, Serialize};
use tokio::task::spawn_blocking;
use tokio_util::sync::CancellationToken;

use crate::chat::text_for_model;
use crate::chat::{check_message, usage_of};
use crate::{App, Caller, Draft, Error, ModelChoice, Result, TurnEvent};

#[derive(Debug, Clone, Deserialize, specta::Type)]
pub struct Trial {
    pub request: String,
    pub playbook: Tried,
    /// `None` for the one in use.
    pub model: Option<ModelChoice>,
}

#[derive(Debug, Clone, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Tried {
    Revision { revision: RevisionId },
    Draft { draft: Box<Draft> },
    None,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, specta::Type)]
pub struct TrialResult {
    pub answer: String,
    pub model: String,
    pub usage: Usage,
    /// Why the answer is not whole. Its code is `cancelled` if the user stopped it.
    pub error: Option<Error>,
}

impl App {
    /// The model gets the playbook with the request, and can read that pack's files. It has no other
    /// playbook and no other tool, and nothing is stored but the cost.
    ///
    /// The events are text, notices and warnings. An error means that nothing was sent.
    pub async fn run_trial(
        &self,
        caller: Caller,
        Trial { request, playbook, model }: Trial,
        on_event: impl Fn(TurnEvent) + Send + Sync,
        cancel: CancellationToken,
    ) -> Result<TrialResult> {
        caller.require_user("compare answers")?;
        check_message(&request, false)?;
        let (app, arguments) = (self.clone(), request.trim().to_owned());
        let bench = spawn_blocking(move || Bench::new(app, &playbook, arguments)).await??;
        let connected = cancel.run_until_cancelled(self.model_or_current(model)).await;
        let (choice, model) = connected.ok_or(ModelError::Cancelled)??;
        let budget = &Budget::new(self.limits_for(Some(&choice))?.caps(false));

        let answer = Mutex::new(String::new());
        let relay = |event| match event {
            Event::Text(text) => {
                answer.lock().unwrap_or_else(PoisonError::into_inner).push_str(&text);
                on_event(TurnEvent::Text { text });
            }
            Event::Notice(message) => on_event(TurnEvent::Notice { message }),
            Event::Warning(message) => on_event(TurnEvent::Warning { message }),
            Event::Listed(_) | Event::Used { .. } | Event::Spent(_) => {}
        };
        let today = &crate::clock::today();
        let turn = |tooling| playbook_agent::Turn {
            model: &*model,
            library: &bench,
            history: &[],
            input: &request,
            attachments: &[],
            playbooks: bench.applied.as_slice(),
            tooling,
            only_call: false,
            today,
            tools: &[],
            guidance: "",
            reminder: None,
            doubts: &[],
            supervisor: &bench,
            budget,
        };
        let mut outcome = turn(model.profile().tooling).run(&relay, &cancel).await;
        if matches!(outcome, Err(ModelError::ToolsUnsupported(_))) {
            outcome = turn(Tooling::None).run(&relay, &cancel).await;
        }
        Ok(TrialResult {
            answer: answer.into_inner().unwrap_or_else(PoisonError::into_inner),
            model: model.profile().name,
            usage: usage_of(budget.spent()),
            error: outcome.err().map(Error::from),
        })
    }
}

/// Stands in for the library and the gate.
struct Bench {
    app: App,
    pack: Option<Pack>,
    applied: Option<Applied>,
}

impl Bench {
    fn new(app: App, tried: &Tried, arguments: String) -> Result<Self> {
        let found: Option<(Name, Pack)> = app.read(|db| match tried {
            Tried::Revision { revision } => {
                Ok(Some((db.revision(revision)?.name, db.pack_without_left_out(revision)?)))
            }
            Tried::Draft { draft } => draft.build(db).map(Some),
            Tried::None => Ok(None),
        })?;
        let applied = found.as_ref().map(|(name, pack)| {
            let files = pack.files().filter(|(path, _)| !path.is_skill()).map(|(path, _)| path.to_string()).collect();
            let text = pack.skill().render(&arguments, None)?;
            Ok::<_, Error>(Applied { playbook: PlaybookText { name: name.to_string(), text, files }, arguments })
        });
        let applied = applied.transpose()?;
        Ok(Self { app, pack: found.map(|(_, pack)| pack), applied })
    }

    fn named(&self, name: &str) -> Result<(&Applied, &Pack), ToolError> {
        let applied = self.applied.as_ref().filter(|applied| applied.playbook.name == name);
        let unknown = || ToolError(format!("There is no playbook \"{name}\" to load. Answer without it."));
        applied.zip(self.pack.as_ref()).ok_or_else(unknown)
    }
}

impl Library for Bench {
    fn entries(&self) -> Box<dyn Iterator<Item = Entry> + '_> {
        Box::new(std::iter::empty())
    }

    fn shortlist(&self) -> Result<Vec<Entry>, ToolError> {
        Ok(Vec::new())
    }

    fn search(&self, _query: &str, _limit: usize) -> Result<Vec<Entry>, ToolError> {
        Ok(Vec::new())
    }

    fn load(&self, name: &str, _arguments: Option<&str>) -> Result<Applied, ToolError> {
        Ok(self.named(name)?.0.clone())
    }

    fn read(&self, name: &str, path: &str) -> Result<String, ToolError> {
        let path = PackPath::parse(path.trim_start_matches("./")).map_err(Error::from)?;
        text_for_model(name, &path, self.named(name)?.1.file(&path))
    }
}

#[async_trait]
impl Supervisor for Bench {
    async fn begin(&self, tool: &str, _arguments: &str) -> Result<String, ModelError> {
        Ok(tool.to_owned())
    }

    async fn approve(&self, _ask: Ask, _cancel: &CancellationToken) -> Result<(), ToolError> {
        Err(ToolError("Nothing may have an effect in a comparison.".to_owned()))
    }

    fn allowed_in_advance(&self, _tool: &str) -> bool {
        false
    }

    async fn end(&self, _ended: Ended) -> Result<(), ModelError> {
        Ok(())
    }
}

#[async_trait]
impl Ledger for Bench {
    async fn spend(&self, micro_dollars: u64) -> Result<u64, ModelError> {
        let app = self.app.clone();
        let spend = move || -> Result<u64> {
            if micro_dollars > 0 {
                app.write(Topic::Conversations, |db| Ok(db.add_spending(micro_dollars)?))?;
            }
            app.read(|db| Ok(db.spent_today()?))
        };
        Ok(spawn_blocking(spend).await.map_err(Error::from)??)
    }
}
