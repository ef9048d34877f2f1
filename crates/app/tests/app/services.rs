//! Background work that fails, and that is stopped.

use std::fs;
use std::sync::mpsc;
use std::time::Duration;

use playbook_app::Caller::User;
use playbook_app::{Draft, Options, Service, Subject};

use crate::support::{Library, read, skill, write};

fn linked() -> (Library, std::path::PathBuf) {
    let library = Library::new();
    let file = library.folder.path().join("skills/tea/SKILL.md");
    write(&file, &skill("tea", "Brew tea", "Boil."));
    library.folders().link_folder(User, &library.folder.path().join("skills")).unwrap();
    (library, file)
}

async fn doctor_says(library: &Library) -> Option<String> {
    let findings = Options::at(library.home()).diagnose(User, Ok(library.reopen())).await.unwrap();
    findings.into_iter().find(|finding| finding.subject == Subject::Background).map(|finding| finding.message)
}

#[tokio::test]
async fn a_service_that_fails_is_shown_until_it_has_started_again() {
    let (library, file) = linked();
    let lock = library.home().join("folders.lock");
    fs::remove_file(&lock).and_then(|()| fs::create_dir(&lock)).unwrap();
    write(&file, &skill("tea", "Brew tea", "Simmer."));
    let (tell, told) = mpsc::channel();
    let mut services = library.services(move || tell.send(()).unwrap());
    services.start(Service::Links);

    told.recv_timeout(Duration::from_secs(60)).unwrap();
    let failure = services.failures().remove(0).message;
    assert!(
        failure.starts_with("Changes in linked folders are not being picked up.") && failure.contains("folders.lock")
    );
    assert_eq!(doctor_says(&library).await, Some(failure));

    fs::remove_dir(&lock).unwrap();
    told.recv_timeout(Duration::from_secs(60)).unwrap();
    assert_eq!((services.failures(), doctor_says(&library).await), (Vec::new(), None));
    assert!(library.draft("tea").body.contains("Simmer."));
}

#[test]
fn a_service_that_panics_is_started_again() {
    let library = Library::new();
    let (tell, told) = mpsc::channel();
    let mut calls = 0;
    let _services = library.serve(Service::Changes(Box::new(move |_| {
        calls += 1;
        assert!(calls > 1, "the first call fails on purpose");
        tell.send(()).unwrap();
    })));
    let is_heard = |number| {
        library.add(&format!("tea-{number}"), "Brew tea", "Boil.");
        told.recv_timeout(Duration::from_millis(300)).is_ok()
    };
    assert!((0..200).any(is_heard));
}

#[test]
fn stopping_waits_for_the_last_save_to_reach_its_folder() {
    let (library, file) = linked();
    let services = library.serve(Service::Links);
    library.save(&Draft { body: "Steep.".into(), ..library.draft("tea") });
    drop(services);
    assert!(read(&file).contains("Steep."));
}
