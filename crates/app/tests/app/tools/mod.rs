//! The outside tools, called by a scripted model through a real turn and its gate.

#![cfg(unix)]

mod charts;
mod commands;
mod files;
mod hostile;
mod mcp;
mod mcp_configs;
mod mcp_settings;
mod own;
mod run_plans;
mod run_record;
mod run_remedies;
mod runs;
#[cfg(target_os = "linux")]
mod sandbox;
mod web;

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs};

use playbook_app::Caller::User;
use playbook_app::{
    App, Approval, AskedEffect, CallState, CancellationToken, Decision, Leeway, Name, Options, ToolOptions, Turn,
    TurnEvent, TurnRequest,
};
use playbook_testkit::{Answer, ModelServer};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{skill, text_file};

/// A user's home with the library in `library/`, a granted folder `work/`, and `private/secret.txt` beside them.
struct Home {
    app: App,
    model: ModelServer,
    root: PathBuf,
    /// What the user allows of the sandbox, in the place of what is asked for.
    leeway: Mutex<Option<Leeway>>,
    _folder: TempDir,
}

impl Deref for Home {
    type Target = App;

    fn deref(&self) -> &App {
        &self.app
    }
}

/// What came of a turn.
#[derive(Debug)]
struct Ran {
    turn: Turn,
    asked: Vec<Approval>,
    warnings: Vec<String>,
    /// The whole output of each call.
    outputs: Vec<String>,
}

const SECRET: &str = "the combination is 4711";

impl Home {
    fn new() -> Self {
        Self::with(|_| {})
    }

    fn with(adjust: impl FnOnce(&mut ToolOptions)) -> Self {
        let (folder, model) = (tempfile::tempdir().unwrap(), ModelServer::start([]));
        let root = folder.path().canonicalize().unwrap();
        let mut options = Options::at(root.join("library"));
        let url = format!("{}/v1", model.url());
        let variables = [("PLAYBOOK_PROVIDER", "openai"), ("PLAYBOOK_MODEL", "scripted"), ("PLAYBOOK_BASE_URL", &url)];
        options.models.variables.extend(variables.map(|(name, value)| (name.into(), value.into())));
        options.tools.user_home = Some(root.clone());
        options.tools.variables = vec![("PATH".into(), env::var_os("PATH").unwrap())];
        options.tools.mcp_wait = options.tools.mcp_patience.start;
        adjust(&mut options.tools);

        let home = Self { app: App::open(options).unwrap(), model, root, leeway: Mutex::default(), _folder: folder };
        home.put("work/notes.txt", "Buy tea.\n");
        home.put("private/secret.txt", SECRET);
        home.tools().grant_folder(User, &home.path("work")).unwrap();
        home
    }

    fn allowing(&self, leeway: Leeway) -> &Self {
        *self.leeway.lock().unwrap() = Some(leeway);
        self
    }

    /// Its commands then see the process ids that the test sees.
    fn without_sandbox() -> Self {
        let home = Self::new();
        home.allowing(Leeway { no_sandbox: true, ..Leeway::default() });
        home
    }

    fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    fn shown(&self, path: &str) -> String {
        self.path(path).display().to_string()
    }

    fn put(&self, path: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), content).unwrap();
    }

    fn get(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap()
    }

    fn link(&self, path: &str, target: impl AsRef<Path>) {
        std::os::unix::fs::symlink(target, self.path(path)).unwrap();
    }

    fn add(&self, name: &str, text: &str) {
        self.library().create_from_text(User, &Name::parse(name).unwrap(), text).unwrap();
    }

    /// Adds a playbook whose playbook.yaml goes on with `plan`, and each script under `scripts/`.
    fn add_plan(&self, name: &str, plan: &str, scripts: &[(&str, &str)]) {
        self.add(name, &skill(name, "Has steps", "Follow the steps."));
        let id = self.library().playbook_named(User, name).unwrap().id;
        let mut draft = self.library().open_playbook(User, &id).unwrap().saved.unwrap();
        draft.files.push(text_file("playbook.yaml", &format!("playbook: 2\n{plan}")));
        let script =
            |(file, text): &(&str, &str)| text_file(&format!("scripts/{file}"), &format!("#!/bin/sh\n{text}\n"));
        draft.files.extend(scripts.iter().map(script));
        self.library().save_draft(User, &draft).unwrap();
    }

    /// One call, with every question answered yes.
    async fn allow(&self, tool: &str, arguments: Value) -> Ran {
        self.call(tool, arguments, |_| Decision::Once).await
    }

    async fn deny(&self, tool: &str, arguments: Value) -> Ran {
        self.call(tool, arguments, |_| Decision::Deny).await
    }

    async fn call(&self, tool: &str, arguments: Value, decide: impl Fn(&Approval) -> Decision + Send + Sync) -> Ran {
        self.model.script([Answer::call(tool, arguments), Answer::text("OK")]);
        self.turn("Go.", decide, CancellationToken::new()).await
    }

    async fn turn(
        &self,
        text: &str,
        decide: impl Fn(&Approval) -> Decision + Send + Sync,
        cancel: CancellationToken,
    ) -> Ran {
        let (asked, warnings) = (Mutex::new(Vec::new()), Mutex::new(Vec::new()));
        let on_event = |event| match event {
            TurnEvent::Approval { approval: Some(approval) } => {
                let leeway = self.leeway.lock().unwrap().clone();
                self.engine().answer_with_leeway(User, &approval.id, decide(&approval), leeway).unwrap();
                asked.lock().unwrap().push(approval);
            }
            TurnEvent::Warning { message } => warnings.lock().unwrap().push(message),
            _ => {}
        };
        let request = TurnRequest::Send { conversation: None, text: text.into(), attachments: Vec::new(), model: None };
        let turn = Box::pin(self.chat().run_turn(User, request, on_event, cancel)).await.unwrap();
        let outputs =
            turn.trace.iter().map(|entry| self.chat().tool_output(User, &turn.id, &entry.id).unwrap()).collect();
        Ran { turn, asked: asked.into_inner().unwrap(), warnings: warnings.into_inner().unwrap(), outputs }
    }
}

impl Ran {
    /// The output of the only call, which must have ended in `state`.
    #[track_caller]
    fn output(&self, state: CallState) -> &str {
        let states: Vec<_> = self.turn.trace.iter().map(|entry| entry.state).collect();
        assert_eq!(states, [state], "{:?} {:?} {:?}", self.turn.trace, self.turn.error, self.warnings);
        &self.outputs[0]
    }

    #[track_caller]
    fn done(&self) -> &str {
        self.output(CallState::Done)
    }

    #[track_caller]
    fn failed_with(&self, words: &str) {
        let output = self.output(CallState::Failed);
        assert!(output.contains(words), "{output}");
    }

    fn questions(&self) -> Vec<(AskedEffect, String)> {
        self.asked.iter().map(|approval| (approval.effect, approval.scope.clone().unwrap())).collect()
    }
}
