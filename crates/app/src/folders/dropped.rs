//! Tells what can only have been dropped to be imported from what may be meant as an attachment.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use playbook_pack::{SKILL_FILE, Skill, limits, read_text};

/// A folder, a zip, a SKILL.md, or Markdown that has the name and the description of one.
pub fn is_plainly_a_pack(path: &Path) -> bool {
    let has_ending = |ending: &str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
    path.is_dir()
        || has_ending("zip")
        || has_ending("skill")
        || path.file_name().is_some_and(|name| name.eq_ignore_ascii_case(SKILL_FILE))
        || has_ending("md")
            && path.is_file()
            && skill_at(path).is_some_and(|it| it.name.is_some() && it.has_own_description)
}

fn skill_at(path: &Path) -> Option<Skill> {
    let mut bytes = Vec::new();
    File::open(path).ok()?.take(limits::SKILL_BYTES).read_to_end(&mut bytes).ok()?;
    Skill::read(&read_text(bytes).ok()?.text).ok()
}
