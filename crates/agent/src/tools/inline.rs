//! Runs a playbook's inline commands as it is loaded. Each is a call like any other, and passes the gate.

use tokio_util::sync::CancellationToken;

use super::{Excerpt, outside};
use crate::{Applied, Ended, Event, InlineCall, ModelError, Outcome, Tool, ToolOutput, Turn};

const SHOWN_CHARS: usize = 200;

/// Puts each command's output in its place, or else the reason why there is none.
pub(crate) async fn run_inline(
    turn: &Turn<'_>,
    applied: &mut Applied,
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
            (Some(shell), Ok(arguments)) => {
                turn.budget.add_call(&warn).map_err(ModelError::Capped)?;
                call(turn, &**shell, &arguments, cancel).await?
            }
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

/// The inner error is the gate's refusal.
async fn call(
    &Turn { supervisor, budget, .. }: &Turn<'_>,
    shell: &dyn Tool,
    arguments: &serde_json::Value,
    cancel: &CancellationToken,
) -> Result<Result<String, String>, ModelError> {
    let name = shell.spec().name;
    let (id, began) = (supervisor.begin(&name, &arguments.to_string()).await?, budget.spent().millis);
    let (outcome, output) = outside::run(supervisor, budget, shell, &name, arguments, cancel).await;
    let ToolOutput { text, sources, pictures, remark_bytes, .. } = output;
    let printed = &text[..text.len() - if outcome == Outcome::Done { remark_bytes } else { 0 }];
    let printed = Excerpt::new(&id, printed.trim_end(), budget.caps.output_chars).within(usize::MAX);
    supervisor.end(Ended { outcome, text, sources, pictures, millis: budget.spent().millis - began }).await?;
    // A fence that the output cannot close keeps it apart from the instructions.
    let fence = "`".repeat(printed.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    Ok(match outcome {
        Outcome::Denied => Err(printed),
        _ if printed.is_empty() => Ok("(no output)".to_owned()),
        _ if printed.contains('\n') => Ok(format!("\n{fence}output\n{printed}\n{fence}\n")),
        _ => Ok(printed),
    })
}
