//! The one gate: decides whether a call may have its effect.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use playbook_agent::{Ask, Effect, ModelError};
use playbook_store::{
    Answer, Approval, ApprovalId, AskedEffect, CallId, CallState, Db, Decision, Happening, How, Leave, Leeway,
    ParkedCall, PlaybookId, Sandboxed, TraceEntry, UsedPlaybook,
};
use tokio_util::sync::CancellationToken;

use super::TurnEvent;
use super::record::Record;
use crate::base::account::entry;
use crate::base::{Code, Error, Result};

/// The answer may come from another process, so it is looked for in the library.
const LOOK_EVERY: Duration = Duration::from_millis(50);

/// How a turn gets the user's leave.
#[derive(Debug, Clone, Default)]
pub struct Consent {
    /// The tools that `--allow` names.
    pub allowed: Vec<String>,
    /// What those may do beyond the sandbox's limits.
    pub leeway: Leeway,
    pub policy: Policy,
    /// The real path of a file that the user has handed to this turn, which may read it.
    pub file: Option<PathBuf>,
}

/// What becomes of a call that neither `--allow` nor a standing grant has allowed.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Policy {
    /// Whoever started the turn is asked.
    #[default]
    Ask,
    Deny,
    /// Nobody is there. The turn is parked with its question, and whoever started it takes it up after the answer.
    Park,
}

/// What ends a turn's work when it is parked.
pub(crate) fn parked() -> Error {
    Error::new(Code::Waiting, "This is waiting for your answer.")
}

pub(super) struct Gate<'a> {
    record: &'a Record<'a>,
    consent: &'a Consent,
    /// The playbooks whose text is in the history.
    earlier: Vec<PlaybookId>,
    denied: Mutex<Vec<TraceEntry>>,
    /// The new call that stands for the one that the turn was parked at. Only it has that one's answers.
    resumed: OnceLock<CallId>,
    has_parked: AtomicBool,
}

impl<'a> Gate<'a> {
    pub(super) fn new(record: &'a Record<'a>, consent: &'a Consent, earlier: Vec<PlaybookId>) -> Self {
        let denied = record.turn().trace.into_iter().filter(|call| call.state == CallState::Denied);
        let (denied, has_parked) = (Mutex::new(denied.collect()), AtomicBool::new(false));
        Self { record, consent, earlier, denied, resumed: OnceLock::new(), has_parked }
    }

    pub(super) fn has_parked(&self) -> bool {
        self.has_parked.load(Relaxed)
    }

    pub(super) fn allows(&self, tool: &str) -> bool {
        self.consent.allowed.iter().any(|allowed| allowed == tool)
    }

    /// Returns once the call is durably marked as running, with what it may do beyond the `sandbox`. Any error is a refusal.
    pub(super) async fn pass(
        &self,
        call: TraceEntry,
        ask: Ask,
        sandbox: Option<Sandboxed>,
        cancel: &CancellationToken,
    ) -> Result<Leeway> {
        let denied = self.denied.lock().unwrap_or_else(PoisonError::into_inner).clone();
        if denied.iter().any(|earlier| earlier.tool == call.tool && earlier.arguments == call.arguments) {
            return Err(Error::new(Code::Denied, "The user has already denied this call."));
        }
        let (approval, granted) = self.question(&call, ask, sandbox).await?;
        let fits = approval.sandbox.as_ref().is_none_or(|sandbox| self.consent.leeway.covers(&sandbox.leeway));
        let flagged = (self.allows(&call.tool) && fits).then(|| (Leave::Flag, self.consent.leeway.clone()));
        let is_handed =
            |scope: &str| call.tool == "read_file" && self.consent.file.as_deref() == Some(Path::new(scope));
        let granted = granted.or(approval.scope.as_deref().is_some_and(is_handed).then(Leeway::default));
        let given = flagged.or(granted.map(|leeway| (Leave::Saved, leeway)));
        // Deny beats allow: after one, nothing of that tool passes unseen for the rest of the turn.
        let must_ask = approval.repeats_unknown || denied.iter().any(|earlier| earlier.tool == call.tool);
        let answered = self.answers_for(&call).iter().rfind(|answer| is_answer_to(answer, &approval));
        let asks = must_ask || given.is_none() || answered.is_some();
        if asks && self.consent.policy == Policy::Deny {
            return Err(nobody_to_ask(&approval));
        }
        let (answer, leeway) = match given.filter(|_| !asks) {
            Some(given) => given,
            None => match self.ask(&call, &approval, answered, cancel).await? {
                (Decision::Once, leeway) => (Leave::Once, leeway),
                (Decision::Playbook, leeway) => (Leave::Always, leeway),
                (Decision::Deny, leeway) => (Leave::Denied, leeway),
            },
        };
        let entry = entry(Happening::Approval { tool: call.tool.clone(), scope: approval.scope.clone(), answer });
        if answer == Leave::Denied {
            let id = call.id.clone();
            self.denied.lock().unwrap_or_else(PoisonError::into_inner).push(call);
            self.record.write(move |db| Ok(db.add_entry_for_call(&id, &entry)?)).await?;
            return Err(Error::new(Code::Denied, "The user denied this call."));
        }
        if cancel.is_cancelled() {
            return Err(ModelError::Cancelled.into());
        }
        let (id, scope) = (call.id.clone(), approval.scope);
        let passed = self.record.write(move |db| {
            db.pass_call(&id, scope.as_deref())?;
            db.add_entry_for_call(&id, &entry)?;
            if asks {
                db.settle_doubts(&id, scope.as_deref())?;
            }
            Ok(())
        });
        passed.await?;
        if asks {
            self.record.trace(call);
        }
        Ok(leeway)
    }

    /// What the user would be asked, and what a standing grant allows if one has answered it already.
    async fn question(
        &self,
        call: &TraceEntry,
        ask: Ask,
        sandbox: Option<Sandboxed>,
    ) -> Result<(Approval, Option<Leeway>)> {
        let (call, turn, grantee) = (call.clone(), self.record.id(), self.grantee());
        let read = self.record.read(move |db| {
            let scope = ask.scope.as_deref();
            let grantee = if db.is_for_received_run(&turn)? { None } else { grantee };
            // A grant is for the playbook as it is now, and the turn may hold an older text.
            let head = grantee.as_ref().map(|used| db.find_playbook(&used.playbook)).transpose()?.flatten();
            let grantee = grantee.filter(|used| head.is_some_and(|head| head.revision == used.revision));
            let wanted = sandbox.as_ref().map(|sandbox| &sandbox.leeway);
            let granted =
                grantee.as_ref().map(|used| db.granted(&used.playbook, &call.tool, scope, wanted)).transpose()?;
            let (playbook, revision) = grantee.map(|used| (used.name, used.revision)).unzip();
            let approval = Approval {
                id: ApprovalId::generate(),
                turn,
                repeats_unknown: db.repeats_doubt(&call.id, scope)?,
                tool: call.tool,
                arguments: call.arguments,
                effect: match ask.effect {
                    Effect::Read => AskedEffect::Read,
                    Effect::Write => AskedEffect::Write,
                    Effect::Destructive => AskedEffect::Destructive,
                },
                scope: ask.scope,
                playbook,
                revision,
                sandbox,
            };
            Ok((approval, granted.flatten()))
        });
        read.await
    }

    /// The playbook that a call is made for. There is none where one playbook could have told the
    /// model to load another, to borrow its grants.
    fn grantee(&self) -> Option<UsedPlaybook> {
        let [only] = <[_; 1]>::try_from(self.record.turn().playbooks).ok()?;
        (only.how != How::Model || self.earlier.iter().all(|earlier| *earlier == only.playbook)).then_some(only)
    }

    /// What the user said of this very call while the turn was parked.
    fn answers_for(&self, call: &TraceEntry) -> &[Answer] {
        let is_same = |parked: &&ParkedCall| {
            (&parked.call.tool, &parked.call.arguments) == (&call.tool, &call.arguments)
                && *self.resumed.get_or_init(|| call.id.clone()) == call.id
        };
        self.record.parked.as_ref().filter(is_same).map_or(&[], |parked| &parked.answers)
    }

    async fn ask(
        &self,
        call: &TraceEntry,
        approval: &Approval,
        answered: Option<&Answer>,
        cancel: &CancellationToken,
    ) -> Result<(Decision, Leeway)> {
        if let Some(Answer { decision, sandbox, .. }) = answered {
            return Ok((*decision, sandbox.as_ref().map(|it| it.leeway.clone()).unwrap_or_default()));
        }
        let (id, stored, earlier) = (call.id.clone(), approval.clone(), self.answers_for(call).to_vec());
        let store =
            move |db: &Db| Ok(db.add_approval(&id, &stored).and_then(|()| db.keep_answers(&stored.id, &earlier))?);
        self.record.write(store).await?;
        self.record.trace(TraceEntry { state: CallState::Waiting, ..call.clone() });
        if self.consent.policy == Policy::Park {
            self.has_parked.store(true, Relaxed);
            return Err(parked());
        }
        let show = |approval| self.record.emit(TurnEvent::Approval { approval });
        show(Some(approval.clone()));
        let decision = cancel.run_until_cancelled(self.decision(&approval.id)).await;
        show(None);
        decision
            .unwrap_or_else(|| Err(Error::new(Code::Cancelled, "The turn was stopped before this call was allowed.")))
    }

    async fn decision(&self, approval: &ApprovalId) -> Result<(Decision, Leeway)> {
        loop {
            let id = approval.clone();
            if let Some(decision) = self.record.read(move |db| Ok(db.decision(&id)?)).await? {
                return Ok(decision);
            }
            tokio::time::sleep(LOOK_EVERY).await;
        }
    }
}

/// A yes holds only if the call would still reach what was shown: a link may have moved, or the sandbox gone.
fn is_answer_to(answer: &Answer, approval: &Approval) -> bool {
    let is_confined = |sandbox: &Option<Sandboxed>| sandbox.as_ref().map(|sandbox| sandbox.available);
    answer.decision == Decision::Deny
        || answer.scope == approval.scope && is_confined(&answer.sandbox) == is_confined(&approval.sandbox)
}

fn nobody_to_ask(Approval { tool, repeats_unknown, sandbox, .. }: &Approval) -> Error {
    let message = if *repeats_unknown {
        "This would repeat a call whose outcome is unknown, and nobody is here to approve that. \
         Approve it on a terminal or in the window, or start a new conversation."
            .to_owned()
    } else {
        let (why, flags) = sandbox.as_ref().map(flags_for).unwrap_or_default();
        format!("{why}This needs an approval, and nobody is here to give it. To allow it, add --allow {tool}{flags}.")
    };
    Error::new(Code::Denied, message)
}

/// What is wanted of the sandbox, or why there is none, and the flags that allow that.
fn flags_for(Sandboxed { words, available, leeway }: &Sandboxed) -> (String, String) {
    if !available {
        return (format!("{words} "), " --no-sandbox".to_owned());
    }
    let folders = leeway.folders.iter().map(|folder| format!(" --allow-folder {folder:?}"));
    let asked = Some(leeway.words()).filter(|words| !words.is_empty()).map(|words| format!("It asks for {words}. "));
    (
        asked.unwrap_or_default(),
        leeway.network.then(|| " --allow-network".to_owned()).into_iter().chain(folders).collect(),
    )
}
