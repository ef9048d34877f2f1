//! What the user has said was wrong with an answer. It stays on this device, and only Improve reads it.

use playbook_store::{Lesson, LessonId, PlaybookId, Timestamp, Topic, TurnId};

use super::Quality;
use super::kept::{request_of, turns_until, whole};
use crate::base::{Caller, Code, Error, Result};

const NOTE_CHARS: usize = 2000;

impl Quality {
    /// Newest first.
    pub fn list_lessons(&self, caller: Caller, playbook: &PlaybookId) -> Result<Vec<Lesson>> {
        caller.require_user("read lessons")?;
        self.home.read(|db| Ok(db.lessons(playbook)?))
    }

    /// It keeps the request that the playbook was last used for, up to `turn`, unless that came with files.
    pub fn add_lesson(&self, caller: Caller, playbook: &PlaybookId, turn: &TurnId, note: &str) -> Result<Lesson> {
        caller.require_user("write a lesson")?;
        let note = note.trim().to_owned();
        if note.is_empty() {
            return Err(Error::new(
                Code::EmptyMessage,
                "The lesson is empty. Say what the answer should have been like.",
            ));
        }
        if note.chars().count() > NOTE_CHARS {
            let message = format!("A lesson may have {NOTE_CHARS} characters. Keep only what should change.");
            return Err(Error::new(Code::TooLarge, message));
        }
        self.home.write(Topic::Tests, |db| {
            db.playbook(playbook)?;
            let mut turns = turns_until(db, turn)?;
            let used = turns.iter().rposition(|turn| turn.playbooks.iter().any(|used| used.playbook == *playbook));
            turns.truncate(used.map_or(usize::MAX, |place| place + 1));
            let turn = whole(&mut turns)?;
            let request = if turn.attachments.is_empty() { request_of(db, &turn)? } else { String::new() };
            if let Some(same) = db.lessons(playbook)?.into_iter().find(|had| had.note == note && had.request == request)
            {
                return Ok(same);
            }
            let lesson = Lesson { id: LessonId::generate(), request, note, created_at: Timestamp::now() };
            db.add_lesson(playbook, &lesson)?;
            Ok(lesson)
        })
    }
}
