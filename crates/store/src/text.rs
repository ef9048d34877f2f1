//! Turns text into what FTS5 indexes, and users' words into queries that hold no syntax of theirs.

use std::borrow::Cow;
use std::collections::HashSet;
use std::sync::LazyLock;

/// Longer requests add cost and no signal: what is asked stands at the start.
const MAX_TERMS: usize = 64;

/// Endings that the stemmer removes. A word cut off before or inside one may be no prefix of its own stem.
const ENDINGS: &[&str] = &[
    "ing", "ed", "er", "es", "al", "ation", "ion", "ive", "ity", "ment", "ness", "able", "ize", "ance", "ence", "ent",
];

static STOP_WORDS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("stop-words.txt").split_whitespace().collect());

/// Scripts that put no space between words.
fn is_unspaced(character: char) -> bool {
    matches!(character, '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{323AF}')
}

/// Makes each Chinese or Japanese character a token, so that a phrase query finds any run of them.
pub(crate) fn indexable(text: &str) -> Cow<'_, str> {
    if text.is_ascii() || !text.chars().any(is_unspaced) {
        return Cow::Borrowed(text);
    }
    let mut spaced = String::with_capacity(text.len() * 2);
    for character in text.chars() {
        if is_unspaced(character) {
            spaced.extend([' ', character, ' ']);
        } else {
            spaced.push(character);
        }
    }
    Cow::Owned(spaced)
}

/// A query for a search box: every word must occur, and each may be unfinished. `None` if there is no word.
pub(crate) fn search_query(typed: &str) -> Option<String> {
    let words = typed.split(|character: char| character.is_whitespace() || character.is_control());
    let groups: Vec<String> =
        words.filter(|word| word.chars().any(char::is_alphanumeric)).take(MAX_TERMS).map(unfinished).collect();
    (!groups.is_empty()).then(|| groups.join(" AND "))
}

/// The words of a text that carry meaning, in lower case.
pub fn words(text: &str) -> impl Iterator<Item = String> {
    as_written(text).flat_map(|word| pieces(word.to_lowercase())).filter(|word| !STOP_WORDS.contains(word.as_str()))
}

fn as_written(text: &str) -> impl Iterator<Item = &str> {
    text.split(|character: char| !character.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// Pairs of characters stand in for the words that we cannot tell apart.
fn pieces(word: String) -> Vec<String> {
    if word.is_ascii() {
        return vec![word];
    }
    let characters: Vec<char> = word.chars().collect();
    let runs = characters.chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b));
    runs.flat_map(|run| run.windows(if is_unspaced(run[0]) { run.len().min(2) } else { run.len() }))
        .map(String::from_iter)
        .collect()
}

/// The [`words`] of one sentence, in runs that no word without meaning interrupts. Past the sentence's start a capital
/// makes a name, so "Go", "IT" and "May" count.
pub fn word_runs(sentence: &str) -> Vec<Vec<String>> {
    let mut runs = vec![Vec::new()];
    for (position, word) in as_written(sentence).enumerate() {
        let is_name = position > 0 && word.len() > 1 && word.starts_with(char::is_uppercase);
        for piece in pieces(word.to_lowercase()) {
            match runs.last_mut() {
                Some(run) if is_name || !STOP_WORDS.contains(piece.as_str()) => run.push(piece),
                _ => runs.push(Vec::new()),
            }
        }
    }
    runs.retain(|run| !run.is_empty());
    runs
}

fn unfinished(word: &str) -> String {
    let word = word.to_lowercase();
    let mut forms = vec![format!("{}*", phrase(&word))];
    if word.len() > 3 && word.is_ascii() {
        for ending in ENDINGS {
            let typed = (0..ending.len()).filter(|&length| word.ends_with(&ending[..length]));
            forms.extend(typed.map(|length| phrase(&format!("{word}{}", &ending[length..]))));
        }
    }
    format!("({})", forms.join(" OR "))
}

fn phrase(words: &str) -> String {
    format!("\"{}\"", indexable(words).replace('"', "\"\""))
}
