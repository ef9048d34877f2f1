use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use playbook_app::Caller::User;
use playbook_app::{ConversationFormat, Turn, TurnStatus};
use playbook_pack::FileHash;
use playbook_testkit::Answer;
use zip::{ZipArchive, ZipWriter, write::SimpleFileOptions};

use super::Chat;
use super::cards::save;
use crate::support::Library;

type Files = Vec<(String, Vec<u8>)>;

/// Two turns: one with a playbook and attachments, and one with a waiting card.
async fn exported(format: ConversationFormat) -> (Chat, Turn, PathBuf) {
    let chat = Chat::new([Answer::text("Steep **it**")]);
    let files = [chat.attach("a.txt", b"LOG LINE\n```\nmore").unwrap(), chat.red_dot()];
    let turn = chat.send_with("/brew-tea <b>two</b>", &files).await;
    chat.calls(Some(&turn), [save("ship", "SHIP BODY")]).await;
    let path = chat.folder.path().join("out");
    chat.chat().export_conversation(User, turn.conversation().unwrap(), &path, format).unwrap();
    (chat, turn, path)
}

fn unzip(path: &Path) -> Files {
    let mut zip = ZipArchive::new(File::open(path).unwrap()).unwrap();
    let names: Vec<_> = zip.file_names().map(|name| name.unwrap().into_owned()).collect();
    let read = |name: String| {
        let mut bytes = Vec::new();
        zip.by_name(&name).unwrap().read_to_end(&mut bytes).unwrap();
        (name, bytes)
    };
    names.into_iter().map(read).collect()
}

fn rezip(path: &Path, files: Files) {
    let mut zip = ZipWriter::new(File::create(path).unwrap());
    for (name, bytes) in files {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(&bytes).unwrap();
    }
    zip.finish().unwrap();
}

fn replaced(files: &Files, old: &str, new: &str) -> Files {
    let replace = |bytes: &Vec<u8>| str::from_utf8(bytes).map_or(bytes.clone(), |text| text.replace(old, new).into());
    files.iter().map(|(name, bytes)| (name.clone(), replace(bytes))).collect()
}

/// With digests that match again, as another program would write them.
fn resealed(mut files: Files) -> Files {
    files.retain(|(name, _)| name != "SHA256SUMS");
    let sums: String = files.iter().map(|(name, bytes)| format!("{}  {name}\n", FileHash::of(bytes))).collect();
    files.push(("SHA256SUMS".to_owned(), sums.into()));
    files
}

#[tokio::test]
async fn markdown_holds_the_turns_with_their_attachments_and_cards() {
    let (_chat, _, path) = exported(ConversationFormat::Markdown).await;
    let text = fs::read_to_string(path).unwrap();
    for part in [
        "# /brew-tea \\<b\\>two\\</b\\>\n",
        "```\n/brew-tea <b>two</b>\n```",
        "````\nLOG LINE\n```\nmore\n````",
        "Pasted image.png",
        "Playbooks: brew-tea",
        "\nSteep **it**\n",
        "Proposal to save ship: waiting",
    ] {
        assert!(text.contains(part), "{part}: {text}");
    }
}

#[tokio::test]
async fn a_bundle_imports_as_a_record_that_does_nothing() {
    let (chat, turn, path) = exported(ConversationFormat::Bundle).await;
    let other = Library::new();
    other.add("brew-tea", "Brew a pot of tea. Use when asked for tea.", "TEA BODY for $ARGUMENTS");
    let id = other.chat().import_conversation(User, &path).unwrap();

    let turns = other.chat().list_turns(User, &id).unwrap();
    let record = |turns: &[Turn]| -> Vec<_> {
        let record = |turn: Turn| (turn.input, turn.answer, turn.model, turn.status, turn.created_at, turn.attachments);
        turns.iter().cloned().map(record).collect()
    };
    assert_eq!(record(&turns), record(&chat.stored(&turn)));
    assert_eq!(other.chat().list_conversations(User, "").unwrap()[0].title, chat.titles("")[0]);
    assert_eq!(other.chat().attachment_data(User, &turns[0].attachments[0].digest).unwrap(), "LOG LINE\n```\nmore");
    assert!(turns.iter().all(|turn| turn.playbooks.is_empty()));
    assert!(other.cards().list_waiting_cards(User).unwrap().is_empty());
    assert_eq!(other.search(""), ["brew-tea"]);

    assert_ne!(chat.chat().import_conversation(User, &path).unwrap(), turn.conversation().unwrap().clone());
    assert_eq!(chat.titles("").len(), 2);
}

#[tokio::test]
async fn an_answer_without_a_model_and_a_running_turn_come_through() {
    let chat = Chat::new([]);
    chat.models().save_model(User, None, None).unwrap();
    let turn = chat.send("/make-toast").await;
    let (path, other) = (chat.folder.path().join("out.zip"), Library::new());
    chat.chat().export_conversation(User, turn.conversation().unwrap(), &path, ConversationFormat::Bundle).unwrap();
    let import =
        || other.chat().list_turns(User, &other.chat().import_conversation(User, &path).unwrap()).unwrap().remove(0);
    assert_eq!(import().answer, "TOAST BODY");

    rezip(&path, resealed(replaced(&unzip(&path), "\"done\"", "\"running\"")));
    assert_eq!(import().status, TurnStatus::Interrupted);
}

#[tokio::test]
async fn a_damaged_bundle_is_refused_whole() {
    let (_chat, _, path) = exported(ConversationFormat::Bundle).await;
    let (whole, files, other) = (fs::read(&path).unwrap(), unzip(&path), Library::new());
    let without = |start: &str| files.iter().filter(|(name, _)| !name.starts_with(start)).cloned().collect::<Files>();
    for (damaged, cause) in [
        (replaced(&files, "Steep", "Boil"), "conversation.json was changed"),
        (replaced(&files, "LOG LINE", "LOG MINE"), "was changed after the export"),
        (resealed(replaced(&files, "LOG LINE", "LOG MINE")), "a.txt is not the file"),
        (without("attachments/"), "is missing"),
        (without("SHA256SUMS"), "SHA256SUMS is missing"),
        (resealed(replaced(&files, "\"turns\"", "\"rounds\"")), "cannot be read"),
        (resealed(replaced(&files, "\"version\": 1", "\"version\": 2")), "Update the app"),
    ] {
        rezip(&path, damaged);
        let error = other.chat().import_conversation(User, &path).unwrap_err();
        assert!(error.message.contains(cause), "{cause}: {error}");
    }
    fs::write(&path, &whole[..whole.len() / 2]).unwrap();
    assert_eq!(other.chat().import_conversation(User, &path).unwrap_err().code.as_str(), "damaged-bundle");
    assert!(other.chat().list_conversations(User, "").unwrap().is_empty() && !other.disk_holds("LOG LINE"));
}
