//! Goes on with a turn that was parked at the gate, perhaps by a process that has ended since.
//!
//! Providers accept a call within a turn only with reasoning of theirs that is not stored. So the model is given the
//! turn so far as an earlier one, and is asked to go on.

use playbook_code::Code;
use serde_json::Value;
use tokio_util::sync::CancellationToken;

use crate::run::Run;
use crate::tools::{call_recorded, run_inline};
use crate::{Applied, Event, ModelError, PastCall, PastReasoning, PastTurn, Turn};

const GO_ON: &str = include_str!("../prompts/resume.txt").trim_ascii_end();

/// What a turn had done when it was parked.
#[derive(Debug, Clone)]
pub struct SoFar {
    pub answer: String,
    /// The playbooks that the model had loaded.
    pub loaded: Vec<Applied>,
    /// With their outputs.
    pub calls: Vec<PastCall>,
    pub reasoning: PastReasoning,
    /// The call that waited, which is made first.
    pub tool: String,
    pub arguments: Value,
}

impl SoFar {
    /// Whether it waited at an inline command of these, and so before the model was asked anything.
    fn waited_within(&self, playbooks: &[Applied]) -> bool {
        let mut commands = playbooks.iter().flat_map(|applied| &applied.commands);
        commands.any(|command| command.arguments.as_ref() == Ok(&self.arguments))
            && !self.calls.iter().any(|call| call.has_arguments(&self.arguments))
    }
}

impl Turn<'_> {
    pub(crate) async fn to_its_end(
        &self,
        so_far: Option<SoFar>,
        on_event: &(dyn Fn(Event) + Sync),
        stop: &CancellationToken,
    ) -> Result<(), ModelError> {
        let mut given = self.playbooks.to_vec();
        for applied in &mut given {
            run_inline(self, applied, so_far.as_ref().map_or(&[], |it| &it.calls), on_event, stop).await?;
        }
        let Some(so_far) = so_far.filter(|so_far| !so_far.waited_within(self.playbooks)) else {
            return Run::new(&Turn { playbooks: &given, ..*self }, on_event, stop).finish().await;
        };
        let is_inline = so_far.waited_within(&so_far.loaded);
        let SoFar { answer, mut loaded, mut calls, reasoning, tool, arguments } = so_far;
        for applied in &mut loaded {
            run_inline(self, applied, &calls, on_event, stop).await?;
        }
        if !is_inline {
            let found = self.tools.iter().cloned().chain(self.library.tools()).find(|it| it.spec().name == tool);
            let message = format!("The tool {tool} is no longer there, so its call was not made.");
            let found = found.ok_or(ModelError::Halted { code: Code::UnknownTool, message })?;
            calls.push(call_recorded(self, &*found, &arguments, on_event, stop).await?);
        }
        let (input, attachments) = (self.input.to_owned(), self.attachments.to_vec());
        let before = PastTurn { input, attachments, answer, given, loaded, calls, reasoning };
        let history: Vec<_> = self.history.iter().cloned().chain([before]).collect();
        let rest = Turn { history: &history, input: GO_ON, attachments: &[], playbooks: &[], ..*self };
        Run::new(&rest, on_event, stop).finish().await
    }
}
