//! The texts of a playbook that are embedded. Each costs every user time at indexing, so they are few.

const MOST_PASSAGES: usize = 2;
/// About 80 tokens of English.
const PASSAGE_BYTES: usize = 400;

pub(super) const SUMMARY_TOKENS: usize = 256;
pub(super) const PASSAGE_TOKENS: usize = 128;

pub(super) fn summary(name: &str, summary: &str) -> String {
    format!("{}: {summary}", name.replace('-', " "))
}

/// The opening of the body's prose, in pieces that each begin with the name.
pub(super) fn passages(name: &str, body: &str) -> Vec<String> {
    let mut words = prose(body).flat_map(words).peekable();
    let mut passages = Vec::new();
    while passages.len() < MOST_PASSAGES && words.peek().is_some() {
        let mut passage = String::new();
        while let Some(word) = words.next_if(|_| passage.len() < PASSAGE_BYTES) {
            passage.extend([word, " "]);
        }
        passages.push(summary(name, passage.trim_end()));
    }
    passages
}

/// The lines outside code blocks.
fn prose(body: &str) -> impl Iterator<Item = &str> {
    let mut in_code = false;
    body.lines().map(str::trim).filter(move |line| {
        let is_fence = line.starts_with("```");
        in_code ^= is_fence;
        !is_fence && !in_code
    })
}

/// Without Markdown's marks and without addresses, which take many tokens and say little.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let bare = line.split_whitespace().map(|word| word.trim_matches(['*', '`', '_', '#', '|', '>']));
    bare.filter(|word| word.contains(char::is_alphanumeric) && !word.contains("://"))
}
