//! `playbook owners`: co-owners, and handing a playbook over.

use playbook_app::Caller::User;
use playbook_app::{App, Code, Colleague, Error, Filter, Invitation, OwnerRole, Owners, Result};
use serde_json::json;

use super::wait;
use crate::output::{Outcome, Output};

#[derive(clap::Args)]
pub struct Whom {
    /// One of your shared playbooks
    name: String,
    /// Your colleague's name on the team server
    handle: String,
}

#[derive(clap::Subcommand, Default)]
pub enum Command {
    /// List the invitations that wait for you
    #[default]
    Invitations,
    /// List a playbook's owner and co-owners
    List {
        /// One of your shared playbooks
        name: String,
    },
    /// Invite a colleague to change the playbook too, and to answer suggestions
    Add(Whom),
    /// Ask a colleague to become its owner. You stay a co-owner
    HandOver(Whom),
    /// Take back an invitation, or remove a co-owner
    Remove(Whom),
    /// Accept an invitation. The playbook comes into your library
    Accept {
        /// A name from `playbook owners`
        name: String,
    },
    /// Decline an invitation
    Decline {
        /// A name from `playbook owners`
        name: String,
    },
}

pub fn run(app: &App, output: Output, command: Command) -> Result<Outcome> {
    let set = |Whom { name, handle }, role| {
        let playbook = app.library().playbook_named(User, &name)?;
        show(output, &wait(app.sharing().set_role(User, &playbook.id, &handle, role))?)
    };
    match command {
        Command::Add(whom) => set(whom, Some(OwnerRole::CoOwner)),
        Command::HandOver(whom) => set(whom, Some(OwnerRole::Owner)),
        Command::Remove(whom) => set(whom, None),
        Command::Accept { name } => answer(app, output, &name, true),
        Command::Decline { name } => answer(app, output, &name, false),
        Command::List { name } => {
            wait(app.sharing().fetch_team_news(User))?;
            show(output, &app.sharing().owners(User, &app.library().playbook_named(User, &name)?.id)?)
        }
        Command::Invitations => {
            let all = wait(app.sharing().fetch_team_news(User))?.invitations;
            output.note_if_empty(&all, "No invitation is waiting for you.");
            output.result(&all, || {
                all.iter().map(|one| format!("{}/{}  {}\n", one.from, one.name, one.message)).collect()
            })
        }
    }
}

fn show(output: Output, Owners { people, .. }: &Owners) -> Result<Outcome> {
    let word = |role| if role == OwnerRole::Owner { "owner" } else { "co-owner" };
    let line = |Colleague { handle, role, invited }: &Colleague| {
        let parts = role
            .map(|role| word(role).to_owned())
            .into_iter()
            .chain(invited.map(|role| format!("invited to be {}", word(role))));
        format!("{handle}  {}\n", parts.collect::<Vec<_>>().join(", "))
    };
    output.note_if_empty(people, "It has no co-owners.");
    output.result(people, || people.iter().map(line).collect())
}

fn answer(app: &App, output: Output, typed: &str, accepts: bool) -> Result<Outcome> {
    let mut named = wait(app.sharing().fetch_team_news(User))?.invitations;
    named.retain(|one| one.name == typed || format!("{}/{}", one.from, one.name) == typed);
    let [Invitation { playbook, name, role, .. }] = &named[..] else {
        let (code, how) = if named.is_empty() {
            (Code::NotFound, "No invitation has")
        } else {
            (Code::Ambiguous, "Several invitations have")
        };
        return Err(Error::new(code, format!("{how} the name \"{typed}\". See `playbook owners`.")));
    };
    wait(app.sharing().answer_invitation(User, playbook.as_str(), accepts.then_some(*role)))?;
    let all = app.library().list_playbooks(User, &Filter::default())?;
    let here =
        all.iter().find(|one| one.id.as_str() == playbook.as_str()).map_or(name.as_str(), |one| one.name.as_str());
    output.result(&json!({"playbook": here, "role": accepts.then_some(role)}), || match accepts {
        true => format!("It is in your library now, as {here}. What you change in it is shared with your team."),
        false => "Declined.".into(),
    })
}
