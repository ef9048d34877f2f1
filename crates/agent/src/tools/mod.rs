//! What a model can call, and the one place where its calls are run.

mod excerpt;
mod inline;
pub(crate) mod offered;
mod outside;
mod playbooks;
mod schema;
pub(crate) mod tool;

use std::sync::Arc;

use serde_json::Value;
use tokio_util::sync::CancellationToken;

pub(crate) use self::excerpt::Excerpt;
pub(crate) use self::inline::run_inline;
use self::offered::Offered;
pub(crate) use self::outside::call_recorded;
pub use self::outside::call_tool;
pub use self::playbooks::LIBRARY_TOOLS;
pub(crate) use self::playbooks::LOAD_PLAYBOOK;
use self::playbooks::LibraryTool;
pub use self::schema::check_arguments;
use crate::{
    Applied, Ended, ModelError, Outcome, Tool, ToolCall, ToolError, ToolOutput, ToolSpec, Tooling, Turn, tokens,
};

/// A call's result. It is fenced only when the prompt is built, so that cutting it to fit the
/// context cannot cut the fence.
#[derive(Debug, Clone)]
pub(crate) enum Output {
    /// Our own words, or text that is already escaped.
    Note(String),
    /// Why the call could not be made.
    Refused(ToolError),
    Playbook(Applied),
    File {
        playbook: String,
        path: String,
        text: String,
    },
    /// What a [`Tool`] gave.
    Outside(Outcome, Excerpt),
}

impl Output {
    pub(crate) fn failure(&self) -> Option<String> {
        match self {
            Self::Refused(error) => Some(error.0.clone()),
            Self::Outside(outcome, excerpt) if *outcome != Outcome::Done => Some(excerpt.within(usize::MAX)),
            _ => None,
        }
    }
}

enum Runner {
    Library(LibraryTool),
    Outside(Arc<dyn Tool>),
}

pub(crate) struct Toolbox<'a> {
    turn: &'a Turn<'a>,
    with_search: bool,
    tools: Vec<(Offered, Runner)>,
}

impl<'a> Toolbox<'a> {
    /// A model that sees the whole listing has no need to search it.
    pub(crate) fn new(turn: &'a Turn<'a>, with_search: bool) -> Self {
        let refers_to_file =
            |Applied { playbook, .. }: &Applied| playbook.files.iter().any(|it| playbook.text.contains(it));
        let own = match turn.tooling {
            Tooling::All if with_search => &[LibraryTool::Load, LibraryTool::ReadFile, LibraryTool::Find][..],
            Tooling::All => &[LibraryTool::Load, LibraryTool::ReadFile],
            Tooling::Few if turn.playbooks.iter().any(refers_to_file) => &[LibraryTool::ReadFile],
            Tooling::Few => &[],
            Tooling::None => return Self { turn, with_search, tools: Vec::new() },
        };
        let own = own.iter().map(|tool| (Offered::new(tool.spec()), Runner::Library(*tool)));
        let others = turn.tools.iter().cloned().chain(if turn.only_call { Vec::new() } else { turn.library.tools() });
        let others = others.map(|tool| (Offered::new(tool.spec()), Runner::Outside(tool)));
        Self { turn, with_search, tools: own.chain(others).collect() }
    }

    /// Takes up the tools of a playbook that has just been loaded.
    pub(crate) fn refresh(&mut self) {
        *self = Self::new(self.turn, self.with_search);
    }

    /// The tools that fit in `room` tokens, and the names of the others. The library's own always
    /// stay, and those that are `wanted` go before the rest.
    pub(crate) fn offer(&self, mut room: usize, wanted: impl Fn(&str) -> bool) -> (Vec<ToolSpec>, Vec<&str>) {
        let is_outside = |runner: &Runner| matches!(runner, Runner::Outside(_));
        let mut ranked: Vec<_> = self.tools.iter().collect();
        ranked.sort_by_cached_key(|(Offered { spec, .. }, runner)| (is_outside(runner), !wanted(&spec.name)));
        let mut left_out = Vec::new();
        for (Offered { spec, .. }, runner) in ranked {
            let cost = tokens::of_tools(std::slice::from_ref(spec));
            if cost > room && is_outside(runner) {
                left_out.push(spec.name.as_str());
            } else {
                room = room.saturating_sub(cost);
            }
        }
        let offered =
            self.tools.iter().map(|(tool, _)| &tool.spec).filter(|spec| !left_out.contains(&spec.name.as_str()));
        (offered.cloned().collect(), left_out)
    }

    /// Checks a call, records it, runs it, and records what came of it. An error ends the turn.
    pub(crate) async fn run(&self, call: &ToolCall, cancel: &CancellationToken) -> Result<Output, ModelError> {
        let Turn { supervisor, budget, library, .. } = *self.turn;
        let checked = self.check(call);
        // The user is shown what the tool will get. The model's text could differ, by repeating a key.
        let shown = checked.as_ref().map_or_else(|_| call.arguments.clone(), |(_, arguments)| arguments.to_string());
        let id = supervisor.begin(&call.name, &shown).await?;
        let began = budget.spent().millis;
        let refused = |error: ToolError| (Outcome::Failed, ToolOutput::text(&error.0), Output::Refused(error));
        let (outcome, ToolOutput { text, remark_bytes, sources, pictures, .. }, output) = match checked {
            Err(error) => refused(error),
            Ok((Runner::Library(tool), arguments)) => (tool.run(library, &arguments))
                .map_or_else(refused, |(output, text)| (Outcome::Done, ToolOutput::text(text), output)),
            Ok((Runner::Outside(tool), arguments)) => {
                let (outcome, whole) = outside::run(supervisor, budget, &**tool, &call.name, &arguments, cancel).await;
                let excerpt = Excerpt::new(&id, &whole.text, budget.caps.output_chars);
                (outcome, whole, Output::Outside(outcome, excerpt))
            }
        };
        supervisor
            .end(Ended { outcome, text, remark_bytes, sources, pictures, millis: budget.spent().millis - began })
            .await?;
        Ok(output)
    }

    fn check(&self, call: &ToolCall) -> Result<(&Runner, Value), ToolError> {
        let Some((tool, runner)) = self.tools.iter().find(|(tool, _)| tool.spec.name == call.name) else {
            let known: Vec<_> = self.tools.iter().map(|(tool, _)| tool.spec.name.as_str()).collect();
            return Err(ToolError(format!("There is no tool {:?}. The tools are: {}.", call.name, known.join(", "))));
        };
        Ok((runner, tool.arguments(Value::Object(call.parse().map_err(malformed)?))?))
    }
}

fn malformed(cause: serde_json::Error) -> ToolError {
    ToolError(format!("The arguments are malformed ({cause}). They must be a JSON object that matches the schema."))
}
