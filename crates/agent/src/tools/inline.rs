//! Runs a playbook's inline commands as it is loaded. Each is a call like any other, and passes the gate.

use tokio_util::sync::CancellationToken;

use super::{Excerpt, call_recorded};
use crate::{Applied, Event, InlineCall, ModelError, Outcome, PastCall, Turn};

const SHOWN_CHARS: usize = 200;

/// Puts each command's output in its place, or else the reason why there is none. One that the turn has `made` before
/// it was parked does not run again.
pub(crate) async fn run_inline(
    turn: &Turn<'_>,
    applied: &mut Applied,
    made: &[PastCall],
    on_event: &(dyn Fn(Event) + Sync),
    cancel: &CancellationToken,
) -> Result<(), ModelError> {
    let (written, shell) = (std::mem::take(&mut applied.playbook.text), turn.library.shell());
    let (text, mut copied) = (&mut applied.playbook.text, 0);
    let warn = |warning| on_event(Event::Warning(warning));
    for InlineCall { span, arguments } in std::mem::take(&mut applied.commands) {
        let command = written[span.clone()].trim_matches(['!', '`']).trim();
        let command: String = command.chars().take(SHOWN_CHARS).collect();
        let outcome = match (&shell, arguments) {
            _ if cancel.is_cancelled() => return Err(ModelError::Cancelled),
            (Some(shell), Ok(arguments)) => match made.iter().find(|call| call.has_arguments(&arguments)) {
                Some(call) => printed(turn, call),
                None => printed(turn, &call_recorded(turn, &**shell, &arguments, on_event, cancel).await?),
            },
            (None, _) => Err("Commands are not run here.".to_owned()),
            (_, Err(why)) => Err(why),
        };
        let output = outcome.unwrap_or_else(|why| {
            if shell.is_some() {
                warn(format!("The command `{command}` in \"{}\" did not run. {why}", applied.playbook.name));
            }
            format!("[The command `{command}` did not run, so its output is missing. {why} Do not make it up.]")
        });
        text.extend([&written[copied..span.start], &output]);
        copied = span.end;
    }
    text.push_str(&written[copied..]);
    Ok(())
}

/// The error is the gate's refusal.
fn printed(turn: &Turn, PastCall { id, outcome, output, remark_bytes, .. }: &PastCall) -> Result<String, String> {
    let text = output.as_deref().unwrap_or_default();
    let printed = &text[..text.len() - if *outcome == Outcome::Done { *remark_bytes } else { 0 }];
    let printed = Excerpt::new(id, printed.trim_end(), turn.budget.caps.output_chars).within(usize::MAX);
    // A fence that the output cannot close keeps it apart from the instructions.
    let fence = "`".repeat(printed.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    match outcome {
        Outcome::Denied => Err(printed),
        _ if printed.is_empty() => Ok("(no output)".to_owned()),
        _ if printed.contains('\n') => Ok(format!("\n{fence}output\n{printed}\n{fence}\n")),
        _ => Ok(printed),
    }
}
