use std::fs;
use std::ops::Deref;
use std::path::Path;

use playbook_app::Caller::User;
use playbook_app::{
    App, CancellationToken, Content, Draft, DraftFile, Filter, ImportReport, ImportSource, ItemChoice, Name,
    OnConflict, Options, Playbook, Replacement, Saved, Service, Services, Turn, TurnRequest,
};
use tempfile::TempDir;

/// An empty library in a folder that goes with it.
pub struct Library {
    app: App,
    pub folder: TempDir,
}

impl Deref for Library {
    type Target = App;

    fn deref(&self) -> &App {
        &self.app
    }
}

impl Library {
    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn with(adjust: impl FnOnce(&mut Options)) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut options = Options::at(folder.path().join("home"));
        options.tools.variables.push(("PATH".into(), std::env::var_os("PATH").unwrap()));
        adjust(&mut options);
        Self { app: App::open(options).unwrap(), folder }
    }

    /// The same library as another process, or the next start, would open it.
    pub fn reopen(&self) -> App {
        App::open(Options::at(self.home())).unwrap()
    }

    /// Runs `service` until the result is dropped.
    pub fn serve(&self, service: Service) -> Services {
        let mut services = self.services(|| {});
        services.start(service);
        services
    }

    pub fn add(&self, name: &str, description: &str, body: &str) -> Playbook {
        self.add_text(name, &skill(name, description, body))
    }

    pub fn add_text(&self, name: &str, text: &str) -> Playbook {
        self.library().create_from_text(User, &Name::parse(name).unwrap(), text).unwrap()
    }

    pub fn get(&self, name: &str) -> Playbook {
        self.library().playbook_named(User, name).unwrap()
    }

    /// The head, as the editor loads it.
    pub fn draft(&self, name: &str) -> Draft {
        self.library().open_playbook(User, &self.get(name).id).unwrap().saved.unwrap()
    }

    pub fn save(&self, draft: &Draft) -> Playbook {
        match self.library().save_draft(User, draft).unwrap() {
            Saved::Saved { playbook, .. } => playbook,
            conflict => panic!("{conflict:?}"),
        }
    }

    /// Starts a conversation. With no model set up, the answer is the playbook.
    pub async fn send(&self, text: &str) -> Turn {
        let request = TurnRequest::Send { conversation: None, text: text.into(), attachments: Vec::new(), model: None };
        self.chat().run_turn(User, request, |_| {}, CancellationToken::new()).await.unwrap()
    }

    pub async fn import(&self, path: &Path, choice: OnConflict) -> ImportReport {
        let (sources, cancel) = (vec![ImportSource::Path { path: path.into() }], CancellationToken::new());
        let preview = self.folders().preview_import(User, sources, |_| {}, cancel.clone()).await.unwrap();
        let choices: Vec<_> = preview
            .items
            .iter()
            .map(|item| ItemChoice { index: item.index, choice, ..ItemChoice::default() })
            .collect();
        self.folders().commit_import(User, &preview.id, &choices, |_| {}, &cancel).unwrap()
    }

    pub fn files(&self, name: &str) -> Vec<String> {
        self.draft(name).files.into_iter().map(|file| file.path).collect()
    }

    /// Changes the database behind the app's back.
    pub fn sql(&self, sql: &str) {
        rusqlite::Connection::open(self.home().join("library.db")).unwrap().execute_batch(sql).unwrap();
    }

    /// Leaves a library that opens, and fails its check.
    pub fn damage(&self) {
        self.sql("PRAGMA foreign_keys = OFF; INSERT INTO tags VALUES ('gone', 'tag')");
    }

    pub fn recover(&self, replacement: &Replacement) {
        Options::at(self.home()).recover(User, replacement).unwrap();
    }

    pub fn text(&self, name: &str) -> String {
        self.library().skill_text(User, &self.get(name).revision).unwrap()
    }

    pub fn revisions(&self, name: &str) -> usize {
        self.library().history(User, &self.get(name).id).unwrap().len()
    }

    pub fn search(&self, query: &str) -> Vec<String> {
        let found = self.library().list_playbooks(User, &Filter { query: query.into(), ..Filter::default() }).unwrap();
        found.iter().map(|playbook| playbook.name.to_string()).collect()
    }

    /// Whether any file of the library holds `text`, in use or not.
    pub fn disk_holds(&self, text: &str) -> bool {
        fn holds(path: &Path, text: &[u8]) -> bool {
            match fs::read_dir(path) {
                Ok(mut entries) => entries.any(|entry| holds(&entry.unwrap().path(), text)),
                Err(_) => fs::read(path).unwrap().windows(text.len()).any(|window| window == text),
            }
        }
        holds(self.home(), text.as_bytes())
    }
}

pub fn skill(name: &str, description: &str, body: &str) -> String {
    format!("---\nname: {name}\ndescription: {description}\n---\n\n{body}")
}

pub fn text_file(path: &str, text: &str) -> DraftFile {
    DraftFile { path: path.into(), executable: false, content: Content::Text { text: text.into() } }
}

pub fn write(path: impl AsRef<Path>, text: &str) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, text).unwrap();
}

pub fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

/// Says whether it succeeded.
#[cfg(unix)]
pub fn git(folder: &Path, line: &str) -> bool {
    let mut git = std::process::Command::new("git");
    git.current_dir(folder).args(["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]);
    git.args(line.split(' ')).env("GIT_CONFIG_GLOBAL", "/dev/null").output().unwrap().status.success()
}
