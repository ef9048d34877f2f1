//! A playbook as a model is given it.

use playbook_agent::{Applied, InlineCall, PlaybookText};
use playbook_pack::{Filled, InlineCommand, PLACE_FILE, Piece};
use playbook_store::UsedPlaybook;
use playbook_tools::{hides_value, refer_to_value};
use serde_json::json;

use super::Engine;
use crate::base::Result;

impl Engine {
    pub(crate) fn applied(&self, used: &UsedPlaybook) -> Result<Applied> {
        let Filled { text, commands } = self.library.fill_revision(&used.revision, &used.arguments)?;
        let (files, layout) = self.home.read(|db| Ok((db.files(&used.revision)?, db.layout(&used.revision)?)))?;
        let files = files.iter().filter(|file| file.path != PLACE_FILE).map(|file| layout.as_referred(&file.path));
        Ok(Applied {
            playbook: PlaybookText { name: used.name.clone(), text, files: files.collect() },
            arguments: used.arguments.clone(),
            commands: commands.into_iter().map(|command| call(command, &used.name)).collect(),
        })
    }
}

/// What was filled in reaches the shell in variables, so that it is never read as a command.
fn call(InlineCommand { span, pieces }: InlineCommand, playbook: &str) -> InlineCall {
    let (mut line, mut values) = (String::new(), Vec::new());
    for piece in pieces {
        match piece {
            Piece::Code(code) => line += &code,
            Piece::Value(..) if hides_value(&line, false) => {
                let why = "It has a placeholder between single quotes, which cannot be filled in safely. \
                           Use double quotes there.";
                return InlineCall { span, arguments: Err(why.to_owned()) };
            }
            Piece::Value(whole, words) => {
                // Outside quotes, each word is an argument of its own, as it would be if it had been typed there.
                let is_bare = refer_to_value(&line, 1, false).starts_with('"');
                for (at, value) in if is_bare { words } else { vec![whole] }.into_iter().enumerate() {
                    values.push(value);
                    line += if at > 0 { " " } else { "" };
                    line += &refer_to_value(&line, values.len(), false);
                }
            }
        }
    }
    let mut arguments = json!({"command": line.trim(), "playbook": playbook});
    if !values.is_empty() {
        arguments["values"] = values.into();
    }
    InlineCall { span, arguments: Ok(arguments) }
}
