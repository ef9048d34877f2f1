//! Puts a turn's approvals to the person at the terminal.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};

use playbook_app::{App, Approval, AskedEffect, Caller, Consent, Decision, Leeway, Policy, RUN_COMMAND, Result};
use tokio::sync::oneshot;

use crate::output::Output;

/// What is allowed in advance.
#[derive(clap::Args, Default)]
pub struct Allow {
    /// Let this tool act without asking, with any arguments, this time only. May be repeated
    #[arg(long, value_name = "TOOL")]
    allow: Vec<String>,
    /// Let the commands that --allow lets run use the network
    #[arg(long, requires = "allow")]
    allow_network: bool,
    /// Let them read and write this folder too. May be repeated
    #[arg(long, value_name = "DIR", requires = "allow")]
    allow_folder: Vec<PathBuf>,
    /// Let them run with no sandbox, with all of your rights
    #[arg(long, requires = "allow")]
    no_sandbox: bool,
}

impl Allow {
    /// With no terminal to ask on, only these flags and standing grants pass.
    pub fn consent(&self, app: &App, asker: Option<&Asker>) -> Result<Consent> {
        let leeway =
            Leeway { network: self.allow_network, folders: self.allow_folder.clone(), no_sandbox: self.no_sandbox };
        let policy = if asker.is_some() { Policy::Ask } else { Policy::Deny };
        Ok(Consent { allowed: self.allow.clone(), leeway: app.tools().settle_leeway(leeway)?, policy, file: None })
    }
}

#[derive(Clone)]
pub struct Asker {
    app: App,
    output: Output,
    state: Arc<Mutex<State>>,
    listening: Arc<Once>,
}

#[derive(Default)]
struct State {
    waiting: Option<Approval>,
    input_ended: bool,
    /// Whoever waits for a line that answers no approval.
    reader: Option<oneshot::Sender<String>>,
}

impl Asker {
    /// `None` where nobody would see the question, or could answer it.
    pub fn on_terminal(app: &App, output: Output) -> Option<Self> {
        (io::stdin().is_terminal() && io::stderr().is_terminal()).then(|| Self {
            app: app.clone(),
            output,
            state: Arc::default(),
            listening: Arc::new(Once::new()),
        })
    }

    /// Returns at once, so that Ctrl+C or an answer in the window can end the wait too.
    pub fn ask(&self, approval: Option<Approval>) {
        let mut state = self.lock();
        state.waiting = approval;
        let Some(approval) = &state.waiting else { return };
        self.output.note(&question(approval));
        if state.input_ended {
            return self.answer(&mut state, "n");
        }
        self.start_listening();
    }

    /// Asks something else than an approval. `None` once the input has ended.
    pub async fn line(&self, question: &str) -> Option<String> {
        let (sender, typed) = oneshot::channel();
        {
            let mut state = self.lock();
            state.reader = (!state.input_ended).then_some(sender);
        }
        self.output.note(question);
        self.start_listening();
        typed.await.ok()
    }

    fn start_listening(&self) {
        let asker = self.clone();
        self.listening.call_once(|| drop(std::thread::spawn(move || asker.listen())));
    }

    /// A line that is typed while nothing waits is dropped, and so answers no later question.
    fn listen(&self) {
        for line in io::stdin().lines().map_while(Result::ok) {
            let mut state = self.lock();
            match state.reader.take() {
                Some(reader) => drop(reader.send(line)),
                None => self.answer(&mut state, &line),
            }
        }
        let mut state = self.lock();
        (state.input_ended, state.reader) = (true, None);
        self.answer(&mut state, "n");
    }

    fn answer(&self, state: &mut State, typed: &str) {
        let Some(approval) = &mut state.waiting else { return };
        if let Some(sandbox) = approval.sandbox.as_mut().filter(|sandbox| sandbox.available)
            && let Some(leeway) = changed(&sandbox.leeway, typed.trim())
        {
            match self.app.tools().settle_leeway(leeway) {
                Ok(mut leeway) => {
                    // A folder that is named again is taken away.
                    let all = leeway.folders.clone();
                    leeway.folders.retain(|folder| all.iter().filter(|other| *other == folder).count() == 1);
                    sandbox.leeway = leeway;
                }
                Err(error) => self.output.note(&error.message),
            }
            return self.output.note(&format!("{}\n{}", reach(approval).unwrap_or_default(), choices(approval)));
        }
        let leeway = approval.sandbox.as_ref().map(|sandbox| sandbox.leeway.clone());
        let decision = match typed.trim().to_lowercase().as_str() {
            "y" | "yes" => Decision::Once,
            "a" | "always" => Decision::Playbook,
            "" | "n" | "no" => Decision::Deny,
            _ => return self.output.note(&choices(approval)),
        };
        match self.app.engine().answer_with_leeway(Caller::User, &approval.id, decision, leeway) {
            Ok(()) => state.waiting = None,
            Err(error) => self.output.note(&error.message),
        }
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn question(approval: &Approval) -> String {
    format!("{}\n{}", described(approval), choices(approval))
}

pub fn described(approval: &Approval) -> String {
    let effect = match approval.effect {
        AskedEffect::Read => "only reads",
        AskedEffect::Write => "makes changes",
        AskedEffect::Destructive => "may change or delete things",
    };
    let mut lines = vec![format!("\nThis would use the tool {}, which {effect}:", visible(&approval.tool))];
    match &approval.scope {
        // The scope of a command is all of it, with its values and its folder.
        Some(scope) if approval.tool == RUN_COMMAND => {
            lines.extend(scope.split('\n').map(|line| format!("  | {}", visible(line))));
        }
        scope => {
            lines.push(format!("  {}", visible(&approval.arguments)));
            lines.extend(scope.iter().map(|scope| format!("  Applies to: {}", visible(scope))));
        }
    }
    lines.extend(reach(approval));
    if approval.repeats_unknown {
        lines.push("An earlier call like this one was cut off, and may have taken effect already.".to_owned());
    }
    lines.join("\n")
}

fn choices(approval: &Approval) -> String {
    let always = approval.playbook.as_ref().map(|name| format!(", a = always for {name}")).unwrap_or_default();
    let can_change = approval.sandbox.as_ref().is_some_and(|sandbox| sandbox.available);
    let more = if can_change {
        ". Or first: w = network on or off, f FOLDER = add or remove a folder, x = sandbox off or on"
    } else {
        ""
    };
    format!("Allow it? y = once{always}, n or Enter = deny{more}")
}

fn reach(approval: &Approval) -> Option<String> {
    let sandbox = approval.sandbox.as_ref()?;
    let (words, more) = (visible(&sandbox.words), visible(&sandbox.leeway.words()));
    Some(match (sandbox.available, sandbox.leeway.no_sandbox) {
        (false, _) => format!("  {words} It can do anything that you can."),
        (true, true) => "  With no sandbox, it can do anything that you can.".to_owned(),
        _ if more.is_empty() => format!("  In the sandbox, with no network. {words}"),
        _ => format!("  In the sandbox. {words} It also gets {more}."),
    })
}

fn changed(leeway: &Leeway, typed: &str) -> Option<Leeway> {
    let mut leeway = leeway.clone();
    match typed.split_once(' ').unwrap_or((typed, "")) {
        ("w", "") => leeway.network ^= true,
        ("x", "") => leeway.no_sandbox ^= true,
        ("f", folder) if !folder.is_empty() => leeway.folders.push(folder.trim().trim_matches(['"', '\'']).into()),
        _ => return None,
    }
    Some(leeway)
}

/// One line in which nothing hides, and nothing reorders what is around it.
pub fn visible(text: &str) -> String {
    let hides = |c: char| {
        c.is_control()
            || matches!(c, '\u{200B}'..='\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2060}'..='\u{2069}' | '\u{FEFF}' | '\u{E0000}'..='\u{E007F}')
    };
    text.chars().map(|c| if hides(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}
