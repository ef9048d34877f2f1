//! Schedules on a false clock, with real turns, a real library, and a new `App` for each process.

mod folder;
mod parking;
mod proposals;
mod simulation;
mod times;
mod upkeep;

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering::SeqCst};
use std::{env, fs};

use playbook_app::Caller::User;
use playbook_app::{
    App, Approval, CancellationToken, Clock, Decision, Firing, InboxItem, InboxStatus, InboxSubject, Leeway, Name,
    Options, Rule, Schedule, Terms, Timestamp, Turn,
};
use playbook_testkit::ModelServer;
use tempfile::TempDir;

use crate::support::{skill, text_file};

const MINUTE: i64 = 60_000;
const HOUR: i64 = 60 * MINUTE;

struct Device {
    now: Arc<AtomicI64>,
    model: Option<ModelServer>,
    root: PathBuf,
    _folder: TempDir,
}

fn millis(time: &str) -> i64 {
    time.parse::<jiff::Timestamp>().unwrap().as_millisecond()
}

fn terms(rule: Rule) -> Terms {
    Terms { arguments: String::new(), rule, zone: "UTC".into(), output: None }
}

fn cron(line: &str) -> Terms {
    terms(Rule::Cron { line: line.into() })
}

impl Device {
    /// With the playbook `report` and no model, half an hour before noon on a Monday.
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let (root, now) = (folder.path().canonicalize().unwrap(), millis("2030-01-07T11:30:00Z"));
        let device = Self { now: Arc::new(now.into()), model: None, root, _folder: folder };
        device.add("report", "Report on $ARGUMENTS.");
        device
    }

    fn with_model() -> Self {
        Self { model: Some(ModelServer::start([])), ..Self::new() }
    }

    fn model(&self) -> &ModelServer {
        self.model.as_ref().unwrap()
    }

    /// A process that has just started.
    fn app(&self) -> App {
        let (mut options, now) = (Options::at(self.root.join("library")), self.now.clone());
        options.clock = Clock::new(move || Timestamp(now.load(SeqCst)));
        options.tools.user_home = Some(self.root.clone());
        options.tools.variables = vec![("PATH".into(), env::var_os("PATH").unwrap())];
        if let Some(model) = &self.model {
            let url = format!("{}/v1", model.url());
            let variables =
                [("PLAYBOOK_PROVIDER", "openai"), ("PLAYBOOK_MODEL", "scripted"), ("PLAYBOOK_BASE_URL", &url)];
            options.models.variables.extend(variables.map(|(name, value)| (name.into(), value.into())));
        }
        App::open(options).unwrap()
    }

    fn add(&self, name: &str, body: &str) {
        self.app()
            .library()
            .create_from_text(User, &Name::parse(name).unwrap(), &skill(name, "Does a job", body))
            .unwrap();
    }

    fn add_steps(&self, name: &str, plan: &str) {
        self.add(name, "Follow the steps.");
        let app = self.app();
        let id = app.library().playbook_named(User, name).unwrap().id;
        let mut draft = app.library().open_playbook(User, &id).unwrap().saved.unwrap();
        draft.files.push(text_file("playbook.yaml", &format!("playbook: 2\n{plan}")));
        app.library().save_draft(User, &draft).unwrap();
    }

    fn schedule(&self, name: &str, terms: Terms) -> Schedule {
        self.app().schedules().add(User, name, terms).unwrap()
    }

    fn pass(&self, millis: i64) {
        self.now.fetch_add(millis, SeqCst);
    }

    /// Lets time pass, and has a new process do all that it finds to do.
    async fn after(&self, millis: i64) -> Vec<Firing> {
        self.pass(millis);
        let mut ended = Vec::new();
        for taken in self.app().firings().take_due(User).unwrap() {
            ended.push(taken.carry_out(&CancellationToken::new()).await.unwrap());
        }
        ended
    }

    fn inbox(&self) -> Vec<InboxItem> {
        self.app().inbox().list(User).unwrap()
    }

    fn statuses(&self) -> Vec<InboxStatus> {
        self.inbox().iter().map(|item| item.status).collect()
    }

    fn approval(&self) -> Approval {
        match self.inbox().remove(0).about {
            InboxSubject::Firing { approval: Some(approval), .. } => approval,
            other => panic!("nothing is asked: {other:?}"),
        }
    }

    /// Commands then run with no sandbox, so that they can write beside the library.
    fn answer(&self, decision: Decision) {
        let leeway = Leeway { no_sandbox: true, ..Leeway::default() };
        self.app().engine().answer_with_leeway(User, &self.approval().id, decision, Some(leeway)).unwrap();
    }

    fn turn(&self, firing: &Firing) -> Turn {
        let [turn] =
            self.app().chat().list_turns(User, firing.conversation.as_ref().unwrap()).unwrap().try_into().unwrap();
        turn
    }

    fn path(&self, path: &str) -> PathBuf {
        self.root.join(path)
    }

    /// Empty if it is not there.
    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_default()
    }
}
