//! Walks a run, with whoever is at the terminal.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use playbook_app::{
    App, Caller, CancellationToken, Code, Consent, Doer, Error, Input, InputKind, Result, Run, RunEvent, RunId,
    RunPlan, RunStatus, RunStep, StepAnswer, StepKind, StepStatus, TurnEvent, Underway, current_step,
};

use crate::approve::{Allow, Asker, visible};
use crate::output::{Outcome, Output};
use crate::run::{advise, finish, label, result, summary};

pub struct Terminal<'a> {
    app: &'a App,
    output: Output,
    asker: Option<Asker>,
    pub consent: Consent,
    /// What the running command has printed, up to the last whole line that was shown.
    printed: Mutex<String>,
}

impl<'a> Terminal<'a> {
    pub fn new(app: &'a App, output: Output, allow: &Allow) -> Result<Self> {
        let asker = Asker::on_terminal(app, output);
        Ok(Self { app, output, consent: allow.consent(app, asker.as_ref())?, asker, printed: Mutex::default() })
    }

    /// Asks for what a run needs and was not given. Secrets come last, so that none is typed for a run that is refused.
    pub fn complete_inputs(&self, plan: &RunPlan, given: &mut BTreeMap<String, String>, may_ask: bool) -> Result<()> {
        let (secrets, plain): (Vec<_>, Vec<_>) = plan.inputs.iter().partition(|input| input.kind == InputKind::Secret);
        for input in plain.into_iter().filter(|_| may_ask && self.asker.is_some()) {
            if !given.contains_key(&input.name) && input.default.is_none() && (input.required || plan.checklist) {
                given.extend(self.typed_input(input)?.map(|value| (input.name.clone(), value)));
            }
            let own = given.get_key_value(&input.name).map(|(name, value)| (name.clone(), value.clone()));
            if let Some(fault) = Input::faults(std::slice::from_ref(input), &own.into_iter().collect()).pop() {
                return Err(fault.into());
            }
        }
        for input in secrets {
            if !given.contains_key(&input.name) {
                given.extend(self.secret(&input.name, may_ask)?.map(|value| (input.name.clone(), value)));
            }
        }
        Ok(())
    }

    fn typed_input(&self, input: &Input) -> Result<Option<String>> {
        let about = [input.description.clone(), input.choices.join(", ")].into_iter().filter(|it| !it.is_empty());
        let about: String = about.map(|it| format!(" ({it})")).collect();
        self.output.note(&visible(&format!("Enter {}{about}:", input.name)));
        let mut line = String::new();
        std::io::stdin().read_line(&mut line).map_err(Error::io("read", input.name.as_ref()))?;
        Ok(Some(line.trim().to_owned()).filter(|line| !line.is_empty()))
    }

    /// A secret input: from `PLAYBOOK_INPUT_NAME`, or else typed unseen.
    fn secret(&self, name: &str, may_ask: bool) -> Result<Option<String>> {
        let given = std::env::var(format!("PLAYBOOK_INPUT_{}", name.to_uppercase().replace('-', "_"))).ok();
        if given.is_some() || !may_ask || self.asker.is_none() {
            return Ok(given);
        }
        let typed = rpassword::prompt_password(format!("{name} (a secret, which is neither shown nor stored): "));
        typed.map(Some).map_err(Error::io("read", name.as_ref()))
    }

    pub fn give_secrets(&self, id: &RunId) -> Result<()> {
        let mut given = BTreeMap::new();
        for name in self.app.runs().missing_secrets(Caller::User, id)? {
            let variable = name.to_uppercase().replace('-', "_");
            let message = format!("The secret {name} was not stored. Give it again, in PLAYBOOK_INPUT_{variable}.");
            let value = self.secret(&name, true)?.ok_or_else(|| Error::new(Code::SecretNeeded, message))?;
            given.insert(name, value);
        }
        self.app.runs().give_secrets(Caller::User, id, given)
    }

    /// Once a run has started, its result is printed whatever comes of it.
    pub async fn see_through(&self, underway: Underway, cancel: CancellationToken) -> Result<Outcome> {
        let id = underway.id().clone();
        let error = self.walk(underway, cancel).await.err();
        let run = self.app.runs().show_run(Caller::User, &id)?;
        advise(self.output, &run);
        let unfinished = run.summary.status != RunStatus::Ended;
        let error = error.or_else(|| unfinished.then(|| Error::new(Code::Unfinished, "The run is not finished.")));
        let outcome = finish(self.output, result(&run), error, || summary(&run))?;
        Ok(if run.summary.steps_failed > 0 || run.summary.rolled_back { Outcome::Failed } else { outcome })
    }

    async fn walk(&self, mut underway: Underway, cancel: CancellationToken) -> Result<()> {
        loop {
            let run = underway.drive(&self.consent, &|event| self.show(event), cancel.clone()).await?;
            let waiting = current_step(&run).filter(|_| run.summary.status == RunStatus::Waiting);
            let (Some(asker), Some(position)) = (&self.asker, waiting) else {
                if self.asker.is_some() && run.summary.steps_failed == 0 && !run.around.closing.is_empty() {
                    self.output.note(&format!("\n{}", run.around.closing));
                }
                return Ok(());
            };
            let Some(next) = self.ask(asker, &run, position, &cancel).await else { return Ok(()) };
            underway = next;
        }
    }

    /// `None` leaves the run waiting.
    async fn ask(&self, asker: &Asker, run: &Run, position: usize, cancel: &CancellationToken) -> Option<Underway> {
        let (step, choices) = (&run.steps[position], choices(run, position));
        let about = match step.status {
            StepStatus::CutOff => "\nIt was cut off, and may have taken effect.".to_owned(),
            StepStatus::Failed => format!("\nIt failed. {}", step.reason.as_deref().unwrap_or_default()),
            _ => String::new(),
        };
        let before = if step.before.is_empty() { String::new() } else { format!("\n{}\n", step.before) };
        let mut question = format!("{before}\nStep {}: {}{about}\n{choices}", position + 1, step.text);
        loop {
            let line = cancel.run_until_cancelled(asker.line(&question)).await??;
            let (letter, words) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
            if matches!(letter, "q" | "quit") {
                return None;
            }
            match self.obey(run, position as u32, (&letter.to_lowercase(), words.trim()), cancel).await {
                Ok(Some(underway)) => return Some(underway),
                Ok(None) => {}
                Err(error) => self.output.note(&error.message),
            }
            question.clone_from(&choices);
        }
    }

    /// `None` if the step is still to be answered.
    async fn obey(
        &self,
        run: &Run,
        mut position: u32,
        (letter, words): (&str, &str),
        cancel: &CancellationToken,
    ) -> Result<Option<Underway>> {
        let (runs, id, emit) = (self.app.runs(), &run.summary.id, &|event| self.show(RunEvent::Turn(event)));
        let answer = match letter {
            "y" | "yes" | "d" | "done" => StepAnswer::Done { note: words.to_owned() },
            "n" | "no" | "f" | "failed" => StepAnswer::Failed { reason: words.to_owned() },
            "s" | "skip" => StepAnswer::Skip { reason: words.to_owned() },
            "r" | "repeat" => StepAnswer::Repeat,
            "m" => StepAnswer::Myself,
            "a" => StepAnswer::Agent,
            "b" => StepAnswer::RollBack,
            "x" => StepAnswer::Stop,
            "u" => {
                position = last_tick(run, position as usize).map_or(position, |last| last as u32);
                StepAnswer::Undo
            }
            "t" => return runs.add_note(Caller::User, id, position, words, Vec::new()).map(|()| None),
            "c" => {
                let block =
                    if words.is_empty() { 0 } else { words.parse().map_or(u32::MAX, |it: u32| it.wrapping_sub(1)) };
                let (went_well, text) =
                    runs.run_block(Caller::User, (id, position, block), &self.consent, emit, cancel).await?;
                self.show_printed(&text, true);
                self.output.note(if went_well {
                    "The command has ended well."
                } else {
                    "The command did not end well."
                });
                return Ok(None);
            }
            "?" if words.is_empty() => return Err(Error::new(Code::EmptyMessage, "Type your question after the ?.")),
            "?" => {
                let turn = runs.ask_about_step(Caller::User, (id, position), words, emit, cancel).await?;
                self.output.note(&turn.error.map_or(turn.answer, |error| error.message));
                return Ok(None);
            }
            "" => return Ok(None),
            _ => return Err(Error::new(Code::BadInput, "That is not one of the choices.")),
        };
        runs.answer_step(Caller::User, id, position, answer).map(Some)
    }

    fn show(&self, event: RunEvent) {
        match event {
            RunEvent::Step { position, step } if step.status == StepStatus::Running => {
                self.output.note(&format!("Step {}: {}", position + 1, label(&step.text, step.arguments.as_deref())));
            }
            RunEvent::Turn(TurnEvent::Approval { approval }) => {
                self.asker.iter().for_each(|asker| asker.ask(approval.clone()))
            }
            RunEvent::Turn(TurnEvent::Notice { message }) => self.output.note(&message),
            RunEvent::Turn(TurnEvent::Warning { message }) => self.output.note(&format!("warning: {message}")),
            RunEvent::Turn(TurnEvent::Printed { text }) if self.asker.is_some() => self.show_printed(&text, false),
            RunEvent::Step { step, .. } if self.asker.is_some() => self.show_printed(&step.output, true),
            _ => {}
        }
    }

    /// Shows what is new in `text`. Of an output that has grown too long to follow, the rest comes at its end.
    fn show_printed(&self, text: &str, has_ended: bool) {
        let mut shown = self.printed.lock().unwrap_or_else(PoisonError::into_inner);
        let whole = if has_ended { text } else { &text[..text.rfind('\n').unwrap_or(0)] };
        let new = whole.strip_prefix(&*shown).or(has_ended.then_some(whole));
        if let Some(new) = new.map(|new| new.trim_start_matches('\n').trim_end()).filter(|new| !new.is_empty()) {
            self.output.note(new);
            whole.clone_into(&mut shown);
        }
        if has_ended {
            shown.clear();
        }
    }
}

fn last_tick(run: &Run, before: usize) -> Option<usize> {
    let is_tick = |step: &RunStep| {
        step.by == Some(Doer::Person) && step.started_at.is_some() && step.rollback == run.summary.rolled_back
    };
    run.steps[..=before].iter().rposition(is_tick)
}

fn choices(run: &Run, position: usize) -> String {
    let step = &run.steps[position];
    let (has_failed, is_question) = (step.status == StepStatus::Failed, step.kind == StepKind::Confirm);
    let command = if step.commands.len() > 1 { "c NUMBER = run that command" } else { "c = run the command" };
    let all = [
        (step.status == StepStatus::CutOff, "r = repeat"),
        (has_failed, "r = try again, m = do it myself, a = hand it to the agent"),
        (!has_failed && is_question, "y [NOTE] = confirm, n [REASON] = stop the run"),
        (!has_failed && !is_question, "y [NOTE] = done, n [REASON] = failed"),
        (!step.refused, "s REASON = skip"),
        (has_failed && !run.around.rollback.is_empty(), "b = roll back"),
        (has_failed, "x = stop"),
        (!step.commands.is_empty(), command),
        (last_tick(run, position).is_some(), "u = undo the last tick"),
        (true, "t TEXT = add a note, ? QUESTION = ask the agent, q = later"),
    ];
    all.iter().filter(|(is_offered, _)| *is_offered).map(|(_, words)| *words).collect::<Vec<_>>().join(", ")
}
