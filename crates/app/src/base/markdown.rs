//! Other people's text in the Markdown that we write.

/// One line in which nothing is markup.
pub(crate) fn escaped(text: &str) -> String {
    let mut line = String::new();
    for character in text.trim().chars() {
        if "\\`*_[]<>&#|~!".contains(character) {
            line.push('\\');
        }
        line.push(if character.is_control() { ' ' } else { character });
    }
    line
}

/// The fence is longer than any run of backticks inside it.
pub(crate) fn fenced(text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}\n{}\n{fence}", text.trim_end())
}
