//! Has a model answer a turn that is stored already.

use playbook_agent::{Budget, Caps, Choice, Consultant, Event, Model, ModelError, Tooling};
use tokio_util::sync::CancellationToken;

use super::calls::CallRecorder;
use super::gate::{Consent, Gate};
use super::plan::{Plan, Task};
use super::record::{Record, spent_of};
use super::toolset::Toolset;
use super::view::LibraryView;
use super::{Engine, TurnEvent};
use crate::base::Result;
use crate::cards::{Errand, Wish};

pub(super) struct Answering<'a> {
    pub engine: &'a Engine,
    pub model: &'a dyn Model,
    pub record: &'a Record<'a>,
    pub consent: &'a Consent,
    pub caps: Caps,
    pub cancel: &'a CancellationToken,
}

impl Answering<'_> {
    /// A model that we do not know is taken to call tools. If its server says otherwise, it answers without.
    pub(super) async fn run(&self, plan: &mut Plan) -> Result<()> {
        let (budget, turn) = (Budget::new(self.caps), self.record.turn());
        budget.carry_on(spent_of(turn.usage), turn.trace.len().try_into().unwrap_or(u32::MAX));
        let mut outcome = self.answer(plan, self.model.profile().tooling, &budget).await;
        if matches!(outcome, Err(ModelError::ToolsUnsupported(_))) {
            self.record.warn("This model cannot call tools, so it answers without them.".to_owned());
            outcome = self.answer(plan, Tooling::None, &budget).await;
        }
        self.record.set_usage(budget.spent());
        Ok(outcome?)
    }

    async fn answer(&self, plan: &mut Plan, tooling: Tooling, budget: &Budget) -> Result<(), ModelError> {
        let Self { model, record, cancel, .. } = *self;
        plan.view.set_listed(None);
        let on_event = &|event| self.relay(event, None);
        let consultant = Consultant { model, ledger: self.engine, budget, on_event, cancel };
        if tooling == Tooling::Few
            && plan.applied.is_empty()
            && plan.task == Task::Request
            && !plan.continues
            && let Some(errand) = self.errand(plan, &consultant).await?
        {
            return self.write_playbook(plan, errand, budget).await;
        }
        if tooling != Tooling::All {
            plan.choose(&consultant).await?.into_iter().for_each(|used| record.add_playbook(used));
        }
        let tools = self.tools(plan, tooling).await?;
        self.ask(plan, tooling, &tools, budget).await
    }

    /// What the request asks to be done to a playbook, if anything.
    async fn errand(&self, plan: &Plan, consultant: &Consultant<'_>) -> Result<Option<Errand>> {
        let (turn, ranking) = (self.record.turn(), plan.view.ranking()?);
        let last_used = plan.view.earlier.last().map(|used| used.name.as_str());
        let Some(wish) = self.engine.home.read(|db| Wish::of(db, &turn, ranking, last_used))? else { return Ok(None) };
        for (question, actions) in wish.questions() {
            if let Choice::Picked(place) = consultant.choose(&question).await? {
                return wish.errand(&self.engine.cards, &turn.id, actions[place].1).map(Some);
            }
        }
        Ok(None)
    }

    /// The app says what came of it: a small model would call a waiting draft saved.
    async fn write_playbook(&self, plan: &mut Plan, errand: Errand, budget: &Budget) -> Result<(), ModelError> {
        let words = match errand {
            Errand::Refuse(why) => why,
            Errand::Call { tool, guidance } => {
                let tools = Toolset { tools: vec![tool], guidance, only_call: true, ..Toolset::default() };
                self.ask(plan, Tooling::Few, &tools, budget).await?;
                self.engine.home.read(|db| Errand::outcome(db, &self.record.turn()))?
            }
        };
        self.record.add_text(words);
        Ok(())
    }

    async fn tools(&self, plan: &Plan, tooling: Tooling) -> Result<Toolset> {
        let turn = self.record.turn();
        let gather = Toolset::gather(plan, &turn, tooling, self.caps.output_chars);
        let mut set = self.cancel.run_until_cancelled(gather).await.ok_or(ModelError::Cancelled)??;
        let names = &set.names;
        // It may be the tool of a playbook that is yet to be loaded.
        for tool in self.consent.allowed.iter().filter(|allowed| !names.is_empty() && !names.contains(allowed)) {
            if !self.engine.home.read(|db| Ok(db.any_plan_mentions(tool)?))? {
                set.warnings.push(format!("There is no tool {tool} to allow. The tools are: {}.", names.join(", ")));
            }
        }
        set.warnings.drain(..).for_each(|warning| self.record.warn(warning));
        Ok(set)
    }

    async fn ask(&self, plan: &mut Plan, tooling: Tooling, set: &Toolset, budget: &Budget) -> Result<(), ModelError> {
        let Self { engine, model, record, consent, cancel, .. } = *self;
        plan.view.tools.clone_from(&set.names);
        // A run gives its playbook to every step, and its commands are steps of their own.
        let may_load = tooling == Tooling::All || plan.applied.iter().any(|applied| !applied.commands.is_empty());
        if plan.task == Task::Request && may_load {
            let tools = engine.tools.built_in_tools(plan.view.revisions()).await?;
            plan.view.shell = tools.into_iter().find(|tool| tool.spec().name == playbook_tools::RUN_COMMAND);
        }
        let (plan, view) = (&*plan, &plan.view);
        view.given.iter().try_for_each(|used| engine.check_needs(used, &view.tools))?;

        if tooling != Tooling::None {
            view.load_tools()?;
            view.loaded.take_warnings().into_iter().for_each(|warning| record.warn(warning));
        }

        let gate = &Gate::new(record, consent, plan.in_history.clone());
        let turn = playbook_agent::Turn {
            model,
            library: view,
            history: &plan.history,
            input: &plan.input,
            attachments: &plan.attached,
            playbooks: &plan.applied,
            tooling,
            only_call: set.only_call,
            tools: &set.tools,
            guidance: set.guidance,
            today: &crate::base::clock::today(),
            reminder: plan.reminder.as_deref(),
            doubts: &plan.doubts,
            supervisor: &CallRecorder { record, gate, view, secrets: &plan.secrets },
            budget,
        };
        let so_far = record.parked.as_ref().map(|parked| engine.so_far(&record.turn(), &parked.call)).transpose()?;
        turn.run_from(so_far, &|event| self.relay(event, Some(view)), cancel).await
    }

    /// While a playbook is being chosen, nothing is listed or loaded from a `view`.
    fn relay(&self, event: Event, view: Option<&LibraryView>) {
        let record = self.record;
        match event {
            Event::Text(text) => record.add_text(text),
            Event::Retracted { answer } => record.retract(&answer),
            Event::Thought(text) => record.add_thought(text),
            Event::Reasoned(reasoning) => record.hold_reasoning(reasoning),
            Event::Notice(message) => record.emit(TurnEvent::Notice { message }),
            Event::Warning(message) => record.warn(message),
            Event::Spent(spent) => record.set_usage(spent),
            Event::Listed(listed) => view.into_iter().for_each(|view| view.set_listed(Some(listed))),
            Event::Used { name, arguments } => {
                let used = view.and_then(|view| view.used_by_model(&name, arguments));
                used.into_iter().for_each(|used| record.add_playbook(used));
            }
        }
    }
}
