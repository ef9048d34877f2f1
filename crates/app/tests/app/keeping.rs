//! Random use of a git checkout, a mirror and backups. No file of the user's is lost, and no ignored byte leaves.
//!
//! To follow one seed: `PLAYBOOK_SEEDS=17..18 cargo test --workspace --test app keeping -- --nocapture`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use playbook_app::Caller::User;
use playbook_app::{CancellationToken, Draft, Filter, Keep, MirrorChoice, OnConflict, Playbook, Replacement};

use crate::support::{Library, git, read, skill, write};

const STEPS: usize = 50;
const PACKS: [&str; 2] = ["tea", "jam"];
/// Every private file holds this, and nothing else does.
const PRIVATE: &str = "PRIVATE-BYTES";

type Files = BTreeMap<PathBuf, String>;

struct World {
    library: Library,
    random: fastrand::Rng,
    checkout: PathBuf,
    mirror: PathBuf,
    backups: Vec<PathBuf>,
    /// What the user has put beside the packs, and must find there ever after.
    theirs: Files,
    step: usize,
}

#[tokio::test]
async fn no_file_is_lost_and_no_ignored_byte_leaves() {
    let seeds = std::env::var("PLAYBOOK_SEEDS").unwrap_or_else(|_| "0..16".into());
    let (first, end) = seeds.split_once("..").unwrap();
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let mut world = World::new(seed);
        for step in 0..STEPS {
            world.step = step;
            print!("seed {seed}, step {step}: ");
            if world.random.usize(..5) < 2 {
                world.act_outside();
            }
            let before = [files(&world.checkout), files(&world.mirror)];
            let recovered = world.act_inside().await;
            // Not always, so that both sides come to change before either has heard of the other.
            if recovered || world.random.bool() {
                world
                    .library
                    .folders()
                    .refresh_links()
                    .and_then(|()| world.library.folders().refresh_mirrors())
                    .unwrap();
            }
            world.require_nothing_lost(&before[..1 + usize::from(recovered)]);
            world.require_nothing_leaked();
        }
    }
}

impl World {
    fn new(seed: u64) -> Self {
        let library = Library::new();
        let [checkout, mirror] = ["checkout", "mirror"].map(|name| library.folder.path().join(name));
        write(checkout.join(".gitignore"), "*.local\nout/\n");
        for name in PACKS {
            write(checkout.join(name).join("SKILL.md"), &skill(name, "Make it", "One.\n\nTwo.\n\nThree.\n"));
        }
        assert!(["init -b a", "add -A", "commit -m first", "branch b"].iter().all(|line| git(&checkout, line)));
        library.folders().link_folder(User, &checkout).unwrap();
        let random = fastrand::Rng::with_seed(seed);
        Self { library, random, checkout, mirror, backups: Vec::new(), theirs: Files::new(), step: 0 }
    }

    /// What the user does with an editor and with git.
    fn act_outside(&mut self) {
        let (name, step) = (self.pick(&PACKS), self.step);
        let (pack, branch) = (self.checkout.join(name), self.pick(&["a", "b"]));
        let action = self.pick(&["edit", "edit", "note", "private", "private", "checkout", "merge", "note in mirror"]);
        print!("{action} {name}, ");
        let git = |line: &str| git(&self.checkout, line);
        match action {
            "edit" => {
                let text = self.changed(&read(pack.join("SKILL.md")));
                write(pack.join("SKILL.md"), &text);
            }
            "checkout" | "merge" => {
                // This also ends a merge that had stopped, and may commit its markers.
                git("commit -am work");
                git(&format!("{action} {branch}"));
            }
            "note" => self.put(pack.join(format!("note-{step}.md")), "Untracked"),
            "private" => {
                let file = self.pick(&[".env", "a.local", "out/log.txt", "refs/b.local"]);
                self.put(pack.join(file), PRIVATE);
            }
            _ if self.mirror.join(name).exists() => self.put(self.mirror.join(name).join("mine.md"), "Mine"),
            _ => {}
        }
    }

    /// What the user does in the app. Says whether that was a recovery.
    async fn act_inside(&mut self) -> bool {
        let action = self.pick(&[
            "link",
            "link",
            "link",
            "unlink",
            "edit",
            "edit",
            "edit",
            "import",
            "import checkout",
            "undo",
            "revert",
            "resolve",
            "resolve",
            "mirror",
            "mirror",
            "unmirror",
            "backup",
            "backup",
            "restore",
            "recover",
        ]);
        let (playbooks, name, side) = (self.playbooks(), self.pick(&PACKS), self.pick(&[Keep::Library, Keep::Folder]));
        let (playbook, backup) = (self.random.choice(&playbooks), self.random.choice(self.backups.clone()));
        let body = playbook.map(|playbook| self.changed(&self.library.draft(&playbook.call_name).body));
        let (library, new) = (&self.library, self.library.folder.path().join(format!("new-{}", self.step)));
        println!("{action} {:?}", playbook.map(|playbook| &playbook.call_name));
        match (action, playbook, backup) {
            ("link", ..) => drop(library.folders().link_folder(User, &self.checkout).unwrap()),
            ("unlink", ..) => library
                .folders()
                .list_links(User)
                .unwrap()
                .iter()
                .for_each(|it| library.folders().unlink_folder(User, &it.id).unwrap()),
            ("edit", Some(it), _) => drop(library.save(&Draft { body: body.unwrap(), ..library.draft(&it.call_name) })),
            ("import", ..) => {
                write(
                    new.join("SKILL.md"),
                    &skill(name, "Make it", &format!("One.\n\nTwo {}.\n\nThree.\n", self.step)),
                );
                write(new.join(".env"), PRIVATE);
                write(new.join("a.local"), "Not ignored where it comes from");
                library.import(&new, OnConflict::Overwrite).await;
            }
            ("import checkout", ..) => drop(library.import(&self.checkout, OnConflict::Overwrite).await),
            ("undo", ..) => library
                .folders()
                .last_import(User)
                .iter()
                .for_each(|id| drop(library.folders().undo_import(User, id).unwrap())),
            ("revert", Some(it), _) => {
                let revision = self.random.choice(library.library().history(User, &it.id).unwrap()).unwrap();
                library.library().restore_revision(User, &revision.id).unwrap();
            }
            ("resolve", Some(it), _)
                if library
                    .folders()
                    .linked_folder_of(User, &it.id)
                    .unwrap()
                    .is_some_and(|linked| linked.conflict.is_some()) =>
            {
                library.folders().resolve_link_conflict(User, &it.id, side).unwrap();
            }
            ("mirror", ..) => {
                library
                    .folders()
                    .save_mirror(User, &MirrorChoice { path: self.mirror.clone(), tag: None, allow_private: true })
                    .unwrap();
            }
            ("unmirror", ..) => library
                .folders()
                .list_mirrors(User)
                .unwrap()
                .iter()
                .for_each(|it| drop(library.folders().remove_mirror(User, &it.id).unwrap())),
            ("backup", ..) => {
                library.upkeep().back_up(User, &new).unwrap();
                self.backups.push(new);
            }
            ("restore", _, Some(backup)) => drop(library.upkeep().restore_backup(User, &backup).unwrap()),
            ("recover", _, Some(path)) => {
                library.damage();
                library.recover(&Replacement::Backup { path });
                return true;
            }
            _ => {}
        }
        false
    }

    /// Whatever the app has changed or removed among `before` is in some playbook's history.
    fn require_nothing_lost(&self, before: &[Files]) {
        let library = &self.library;
        for (path, text) in &self.theirs {
            assert_eq!(fs::read_to_string(path).ok().as_ref(), Some(text), "{path:?}");
        }
        for (path, text) in
            before.iter().flatten().filter(|(path, text)| !fs::read_to_string(path).is_ok_and(|now| now == **text))
        {
            let trashed =
                library.library().list_playbooks(User, &Filter { trashed: true, ..Filter::default() }).unwrap();
            let mut revisions = self
                .playbooks()
                .into_iter()
                .chain(trashed)
                .flat_map(|it| library.library().history(User, &it.id).unwrap());
            let hash = playbook_pack::FileHash::of(text.as_bytes()).to_string();
            // A mirror writes the playbook's name into SKILL.md, so only the body is compared.
            let body = playbook_pack::split(text).1;
            let is_kept = library.library().read_stored_file(User, &hash).is_ok()
                || revisions.any(|revision| library.library().show_revision(User, &revision.id).unwrap().body == body);
            assert!(is_kept, "{path:?} held {text:?}");
        }
    }

    /// A model, a colleague and a backup get only what the library holds.
    fn require_nothing_leaked(&self) {
        let database =
            ["library.db", "library.db-wal"].map(|name| fs::read(self.library.home().join(name)).unwrap_or_default());
        let mut left: Vec<String> = database.iter().map(|bytes| String::from_utf8_lossy(bytes).into_owned()).collect();
        let mut live: Vec<String> = files(&self.mirror).into_values().collect();
        let zip = self.library.folder.path().join("export.zip");
        if !self.playbooks().is_empty() {
            self.library
                .folders()
                .export_playbooks(User, None, &zip, false, |_| {}, &CancellationToken::new())
                .unwrap();
            let mut zip = zip::ZipArchive::new(fs::File::open(zip).unwrap()).unwrap();
            for index in 0..zip.len() {
                live.push(std::io::read_to_string(zip.by_index(index).unwrap()).unwrap());
            }
        }
        assert!(!live.iter().any(|text| text.contains("<<<<<<<")), "conflict markers have become a playbook");
        left.extend(live);
        assert!(!left.iter().any(|text| text.contains(PRIVATE)));
    }

    fn playbooks(&self) -> Vec<Playbook> {
        self.library.library().list_playbooks(User, &Filter::default()).unwrap()
    }

    fn pick<T: Copy>(&mut self, among: &[T]) -> T {
        among[self.random.usize(..among.len())]
    }

    fn changed(&mut self, text: &str) -> String {
        let word = self.pick(&["One", "Two", "Three"]);
        text.replace(word, &format!("{word} {}", self.step))
    }

    fn put(&mut self, path: PathBuf, text: &str) {
        let text = format!("{text} {}", self.step);
        write(&path, &text);
        self.theirs.insert(path, text);
    }
}

fn files(folder: &Path) -> Files {
    let paths = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let inside = |path: PathBuf| if path.is_dir() { files(&path) } else { Files::from([(path.clone(), read(path))]) };
    paths.filter(|path| !path.ends_with(".git")).flat_map(inside).collect()
}
