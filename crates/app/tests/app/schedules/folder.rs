//! "When a file arrives in this folder."

use std::fs;

use playbook_app::Caller::User;
use playbook_app::{Decision, Firing, FiringState, Rule, Terms};
use playbook_testkit::Answer;
use serde_json::json;

use super::{Device, HOUR, terms};
use crate::support::write;

const QUIET: i64 = 5000;

fn watching(device: Device) -> Device {
    write(device.path("in/old.txt"), "old");
    let output = Some(device.path("{file}.md"));
    device.schedule("report", Terms { output, ..terms(Rule::Folder { path: device.path("in") }) });
    device
}

fn names(fired: Vec<Firing>) -> Vec<String> {
    fired.iter().map(|firing| firing.file().unwrap().file_name().unwrap().to_str().unwrap().to_owned()).collect()
}

#[tokio::test]
async fn each_file_fires_once_when_it_is_whole() {
    let device = watching(Device::new());
    for name in ["a.txt", "b.pdf.crdownload", ".hidden", "~$draft.docx", "deeper/c.txt"] {
        write(device.path("in").join(name), "text");
    }
    write(device.path("in/empty.txt"), "");
    std::os::unix::fs::symlink(device.path("in/old.txt"), device.path("in/link.txt")).unwrap();
    assert!(device.after(HOUR).await.is_empty());
    write(device.path("in/a.txt"), "text that grows");
    assert!(device.after(QUIET).await.is_empty());
    assert_eq!(names(device.after(QUIET).await), ["a.txt"]);
    assert_eq!(device.read("a.txt.md"), format!("Report on {}.\n", device.path("in/a.txt").display()));
    assert!(device.after(HOUR).await.is_empty() && device.after(-2 * HOUR).await.is_empty());

    fs::rename(device.path("in/b.pdf.crdownload"), device.path("in/b.pdf")).unwrap();
    write(device.path("in/old.txt"), "replaced");
    let mut fired = Vec::new();
    for _ in 0..4 {
        fired.extend(names(device.after(QUIET).await));
    }
    assert_eq!(fired, ["b.pdf", "old.txt"]);
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_file_whose_writer_has_stalled_is_not_whole() {
    let device = watching(Device::new());
    write(device.path("in/a.txt"), "half");
    let (writer, _reader) =
        (fs::File::options().append(true).open(device.path("in/a.txt")), fs::File::open(device.path("in/a.txt")));
    assert!(device.after(0).await.is_empty() && device.after(HOUR).await.is_empty());
    drop(writer);
    assert_eq!(names(device.after(0).await), ["a.txt"]);
}

#[tokio::test]
async fn files_wait_their_turn_and_what_the_playbook_writes_there_does_not_fire_it() {
    let device = watching(Device::with_model());
    let summary = Answer::call("write_file", json!({"path": device.path("in/summary.md"), "content": "Next: b.txt"}));
    device.model().script([summary, Answer::text("One."), Answer::text("Two.")]);
    write(device.path("in/a \"quoted\" $(name).txt"), "FIRST FILE");
    write(device.path("in/b.txt"), "SECOND FILE");
    device.after(0).await;
    assert_eq!(device.after(QUIET).await.len(), 1);
    assert!(device.after(HOUR).await.is_empty());
    device.answer(Decision::Once);
    device.after(0).await;
    assert!(device.model().last_request().text().contains("FIRST FILE"));
    assert_eq!(names(device.after(QUIET).await), ["b.txt"]);
    assert!(device.after(QUIET).await.is_empty() && device.after(QUIET).await.is_empty());
    assert_eq!((&*device.read("in/summary.md"), &*device.read("b.txt.md")), ("Next: b.txt", "Two.\n"));
}

#[tokio::test]
async fn a_folder_that_is_gone_is_reported_and_its_files_are_remembered() {
    let device = watching(Device::new());
    fs::rename(device.path("in"), device.path("away")).unwrap();
    device.after(QUIET).await;
    assert!(device.inbox()[0].note.contains("Could not watch"));
    fs::rename(device.path("away"), device.path("in")).unwrap();
    assert!(device.after(QUIET).await.is_empty() && device.after(QUIET).await.is_empty() && device.inbox().is_empty());

    let app = device.app();
    app.firings().run_now(User, &app.schedules().list(User).unwrap()[0].id).unwrap();
    assert_eq!(names(device.after(0).await), ["old.txt"]);
}

#[tokio::test]
async fn a_renamed_file_does_not_fire_again_and_a_failed_one_can_be_tried_again() {
    let device = watching(Device::new());
    fs::rename(device.path("in/old.txt"), device.path("in/old-paid.txt")).unwrap();
    write(device.path("in/new.txt"), "new");
    fs::create_dir(device.path("new.txt.md")).unwrap();
    device.after(QUIET).await;
    let failed = device.after(QUIET).await;
    assert_eq!((names(failed.clone()), failed[0].state), (vec!["new.txt".to_owned()], FiringState::Failed));
    assert!(device.after(QUIET).await.is_empty());

    fs::remove_dir(device.path("new.txt.md")).unwrap();
    write(device.path("in/newer.part"), "newer");
    device.app().firings().try_again(User, &failed[0].id).unwrap();
    assert_eq!(names(device.after(0).await), ["new.txt"]);
    assert!(device.read("new.txt.md").starts_with("Report on"));
}

#[tokio::test]
async fn a_file_that_the_model_never_got_is_a_failure_and_one_left_to_its_tools_is_said() {
    let device = watching(Device::with_model());
    let log = Answer::call("write_file", json!({"path": device.path("log.txt"), "content": "seen"}));
    let guess = || Answer::text("The invoice is fine.");
    device.model().script([guess(), guess(), guess(), log, Answer::text("Logged.")]);
    // Bad files are no reason to pause.
    for name in ["a.pdf", "b.pdf", "c.pdf"] {
        write(device.path("in").join(name), "%PDF-1.7 and no more");
        device.after(0).await;
        let torn = device.after(QUIET).await.remove(0);
        assert_eq!(torn.state, FiringState::Failed);
        assert!(device.inbox()[0].note.contains(&format!("{name} cannot be attached")), "{torn:?}");
        assert!(!device.path(&format!("{name}.md")).exists());
    }

    write(device.path("in/data.bin"), "\0\u{1}\0\u{2}");
    device.after(0).await;
    device.after(QUIET).await;
    device.answer(Decision::Once);
    let logged = device.after(0).await.remove(0);
    assert_eq!((logged.state, &*device.read("data.bin.md")), (FiringState::Done, "Logged.\n"));
    assert!(logged.message.unwrap().contains("only its path"));
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn a_name_in_an_old_encoding_is_reported_once_and_fires_when_it_is_renamed() {
    use std::os::unix::ffi::OsStrExt;
    let device = watching(Device::new());
    let latin = device.path("in").join(std::ffi::OsStr::from_bytes(b"caf\xe9.txt"));
    write(&latin, "menu");
    for _ in 0..3 {
        assert!(device.after(QUIET).await.is_empty());
    }
    let [item] = &device.inbox()[..] else { panic!("{:?}", device.inbox()) };
    assert!(item.counts && item.note.contains("caf%E9.txt") && item.note.contains("Rename it"), "{item:?}");

    let app = device.app();
    let playbook_app::InboxSubject::Firing { firing, .. } = &item.about else { panic!("{item:?}") };
    assert!(app.firings().try_again(User, &firing.id).unwrap_err().message.contains("Rename it"));
    app.firings().run_now(User, &app.schedules().list(User).unwrap()[0].id).unwrap();
    assert_eq!(names(device.after(0).await), ["old.txt"]);
    fs::rename(latin, device.path("in/café.txt")).unwrap();
    device.after(0).await;
    assert_eq!(names(device.after(QUIET).await), ["café.txt"]);
}

#[tokio::test]
async fn the_file_that_arrived_is_read_without_asking_and_its_neighbour_is_not() {
    let device = watching(Device::with_model());
    let read = |name: &str| Answer::call("read_file", json!({"path": device.path("in").join(name)}));
    device.model().script([read("new.txt"), read("old.txt"), read("new.txt"), Answer::text("Read.")]);
    write(device.path("in/new.txt"), "new");
    device.after(0).await;
    assert_eq!(device.after(QUIET).await[0].state, FiringState::Waiting);
    assert!(device.approval().scope.unwrap().ends_with("old.txt"));
    device.answer(Decision::Once);
    assert_eq!(device.after(0).await[0].state, FiringState::Done);
}
