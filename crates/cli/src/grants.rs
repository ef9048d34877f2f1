//! `playbook grants`: what playbooks may do without asking.

use playbook_app::Caller::User;
use playbook_app::{App, Code, Error, Grant, Result};

use crate::approve::visible;
use crate::output::{Outcome, Output};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Revoke one grant by its id, or all grants of a playbook by its name
    Revoke { id_or_name: String },
}

pub fn run(app: &App, output: Output, command: Option<Command>) -> Result<Outcome> {
    let mut grants = app.engine().list_grants(User)?;
    if let Some(Command::Revoke { id_or_name }) = &command {
        grants.retain(|grant| grant.id.as_str() == id_or_name || grant.playbook_name.as_str() == id_or_name);
        if grants.is_empty() {
            let message = format!("No grant has the id or the playbook \"{id_or_name}\". See playbook grants.");
            return Err(Error::new(Code::NotFound, message));
        }
        grants.iter().try_for_each(|grant| app.engine().revoke_grant(User, &grant.id))?;
        output.note("Revoked:");
    } else if grants.is_empty() {
        output.note("There are no standing grants.");
    }
    output.result(&grants, || grants.iter().map(line).collect())
}

fn line(Grant { id, playbook_name, tool, scope, .. }: &Grant) -> String {
    format!("{id}  {playbook_name}  {tool}  {}\n", visible(scope.as_deref().unwrap_or("(any arguments)")))
}
