//! What a person does from a step without settling it: run one of its commands, or ask the agent.

use playbook_agent::{Attached, AttachedContent, Ended, fill_prompt};
use playbook_pack::Template;
use playbook_store::{Run, RunId, Turn};
use playbook_tools::RUN_COMMAND;
use tokio_util::sync::CancellationToken;

use super::answer::require_halted;
use super::attempt::Purpose;
use super::record::current_step;
use super::steps::Walker;
use super::{Runs, script};
use crate::base::{Caller, Code, Error, Result};
use crate::engine::{Client, Consent, TurnEvent, check_message};

/// The user is watching, and can stop it.
const COMMAND_SECONDS: &str = "3600";

impl Runs {
    /// Runs one of a step's [commands](playbook_store::RunStep::commands), after the usual approval. Its output stays
    /// with the step. Returns whether it went well, and that output.
    pub async fn run_block(
        &self,
        caller: Caller,
        (id, position, block): (&RunId, u32, u32),
        consent: &Consent,
        emit: &(dyn Fn(TurnEvent) + Sync),
        cancel: &CancellationToken,
    ) -> Result<(bool, String)> {
        let (run, position) = (self.show_run(caller, id)?, position as usize);
        require_halted(&run)?;
        let plan = self.home.read(|db| self.require_ready(db, &run).and_then(|()| script::of_run(db, &run)))?;
        let mut walker = Walker::new(self, &run, plan, Client { consent, emit, cancel });
        let found = script::blocks(walker.step(position)?).into_iter().nth(block as usize);
        let block = found.filter(|_| is_reached(&run, position)).ok_or_else(|| {
            Error::new(Code::NotWaiting, "That command is not part of a step that the run has reached.")
        })?;
        let mut with = vec![("command", block.command.clone()), ("shell", block.shell.to_owned())];
        // "scripts/drain.sh" in a playbook that has that file means that file.
        let files = self.home.read(|db| Ok(db.files(&run.revision)?))?;
        let words =
            || block.command.split_whitespace().map(|word| word.trim_matches(['"', '\'']).trim_start_matches("./"));
        if files.iter().any(|file| words().any(|word| word == file.path)) {
            with.push(("folder", self.library.intact_pack_folder(&run.revision)?.own.display().to_string()));
        }
        with.extend((!walker.plan.requires.env.is_empty()).then(|| ("playbook", run.summary.name.clone())));
        with.push(("timeout_seconds", COMMAND_SECONDS.to_owned()));
        let with = Template::Map(
            with.into_iter().map(|(key, text)| (key.into(), Template::Scalar { text, quoted: true })).collect(),
        );
        if script::hides_placeholder(&walker.plan, RUN_COMMAND, &with) {
            let message = "This command has an input inside single quotes, where it cannot be filled in safely. \
                           Copy the command instead, or change those to double quotes in the playbook.";
            return Err(Error::new(Code::InvalidPlan, message));
        }
        let stopped = || Error::new(Code::Cancelled, "The command was stopped before it began.");
        let (tool, arguments) = walker.prepare(&run, position, RUN_COMMAND, &with).await?.ok_or_else(stopped)?;
        let Ended { outcome, text, .. } =
            walker.turn(&run, position, Purpose::Command).by_app(tool, arguments, false).await?;
        Ok((outcome == playbook_agent::Outcome::Done, text))
    }

    /// Asks the agent about a step, with the run so far. It can only answer, and the answer stays with the step.
    pub async fn ask_about_step(
        &self,
        caller: Caller,
        (id, position): (&RunId, u32),
        question: &str,
        emit: &(dyn Fn(TurnEvent) + Sync),
        cancel: &CancellationToken,
    ) -> Result<Turn> {
        check_message(question, false)?;
        let (run, position, consent) = (self.show_run(caller, id)?, position as usize, &Consent::default());
        run.steps.get(position).ok_or(playbook_store::Error::NotFound("step"))?;
        let walker =
            Walker::new(self, &run, self.home.read(|db| script::of_run(db, &run))?, Client { consent, emit, cancel });
        let question = self.vault.to_blank(&run)?.blank(question.trim().to_owned());
        let filled = [("number", &*(position + 1).to_string()), ("question", &question)];
        let request = fill_prompt(include_str!("prompts/question.txt"), &filled);
        let record = AttachedContent::Text(self.run_so_far(&run)?);
        let attached = vec![Attached { name: "the run so far".to_owned(), content: record }];
        let values = walker.values(&run, position)?;
        if run.summary.status.is_over() {
            self.vault.forget(id);
        }
        walker.turn(&run, position, Purpose::Question(question)).by_agent(request, &values, attached).await
    }
}

/// So that no command gets past a `confirm`.
fn is_reached(run: &Run, position: usize) -> bool {
    let step = run.steps.get(position).filter(|step| step.started_at.is_some());
    step.is_some_and(|step| step.rollback == run.summary.rolled_back)
        && current_step(run).is_none_or(|current| position <= current)
}
