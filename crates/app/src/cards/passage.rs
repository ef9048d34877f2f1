//! Replaces one passage of a text.

use crate::base::{Code, Error, Result};

/// A model writes `\n`, so line endings are ignored in matching and kept in the result.
pub(super) fn replace(text: &str, old: &str, new: &str) -> Result<String> {
    let [plain, old, new] = [text, old, new].map(|text| text.replace("\r\n", "\n"));
    if old.is_empty() {
        let message = "`old` is empty. To add text, give the passage next to it as `old`, and repeat that in `new`.";
        return Err(Error::new(Code::EmptyPassage, message));
    }
    let Some(start) = plain.find(&old) else {
        let message = "`old` is not in the playbook, so nothing was changed. \
                       Call read_playbook_source, and copy the passage exactly.";
        return Err(Error::new(Code::NoMatch, message));
    };
    // Searching from both ends also finds matches that overlap.
    if plain.rfind(&old) != Some(start) {
        let message = "`old` is in the playbook more than once, so nothing was changed. Add the text around it.";
        return Err(Error::new(Code::AmbiguousMatch, message));
    }
    Ok(playbook_pack::keep_line_endings(text, &plain.replacen(&old, &new, 1)))
}
