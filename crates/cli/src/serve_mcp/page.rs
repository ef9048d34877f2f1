//! A cursor names the first item of its page, so a list that changes meanwhile skips and repeats nothing.

use playbook_app::{Code, Error, Result};

/// Large, since some clients read only the first page.
pub const SIZE: usize = 500;
const MARK: &str = "from:";

/// The key at which a page starts.
pub fn start(cursor: Option<&str>) -> Result<&str> {
    let key = cursor.map_or(Some(""), |cursor| cursor.strip_prefix(MARK));
    key.ok_or_else(|| Error::new(Code::BadInput, "This server did not give that cursor. List again without one."))
}

/// Cuts `items` down to a page, and returns the next page's cursor if any were left over.
pub fn cut<T>(items: &mut Vec<T>, key: impl FnOnce(&T) -> String) -> Option<String> {
    let next = items.get(SIZE).map(|first| format!("{MARK}{}", key(first)));
    items.truncate(SIZE);
    next
}
