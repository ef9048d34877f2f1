//! `playbook grants`: what playbooks may do without asking.

use playbook_app::Caller::User;
use playbook_app::{App, Code, Error, Grant, Leeway, Result};

use crate::approve::visible;
use crate::output::{Outcome, Output};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Remove a saved permission, so that you are asked again
    Revoke {
        /// An id from `playbook grants`, or a playbook's name to remove all of its permissions
        id_or_name: String,
    },
}

pub fn run(app: &App, output: Output, command: Option<Command>) -> Result<Outcome> {
    let mut grants = app.engine().list_grants(User)?;
    if let Some(Command::Revoke { id_or_name }) = &command {
        grants.retain(|grant| grant.id.as_str() == id_or_name || grant.playbook_name.as_str() == id_or_name);
        if grants.is_empty() {
            let message = format!("There is no saved permission for \"{id_or_name}\". See playbook grants.");
            return Err(Error::new(Code::NotFound, message));
        }
        grants.iter().try_for_each(|grant| app.engine().revoke_grant(User, &grant.id))?;
        output.note("Removed, so you will be asked again:");
    } else if grants.is_empty() {
        output.note("There are no saved permissions. One is saved when you answer \"always\" to an approval.");
    }
    output.result(&grants, || grants.iter().map(line).collect())
}

fn line(Grant { id, playbook_name, tool, scope, sandbox, .. }: &Grant) -> String {
    let more = sandbox.as_ref().map(Leeway::words).filter(|more| !more.is_empty()).map(|more| format!(", with {more}"));
    let words = format!("{}{}", scope.as_deref().unwrap_or("(any use)"), more.unwrap_or_default());
    format!("{id}  {playbook_name}  {tool}  {}\n", visible(&words))
}
