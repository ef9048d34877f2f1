//! Splits what was typed after a playbook's name into its arguments.

/// Each opening mark and its closing one. Keyboards and word processors put in the curly ones unasked.
const QUOTES: [(char, char); 9] =
    [('"', '"'), ('\'', '\''), ('“', '”'), ('“', '"'), ('‘', '’'), ('„', '“'), ('«', '»'), ('「', '」'), ('＂', '＂')];

/// Splits as a shell would, but for text that people type into a chat: `#12` is no comment, and the
/// apostrophe of `don't` opens no quotation. Libraries drop the first and refuse the second.
pub(crate) fn shell_words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    let mut word: Option<String> = None;
    let mut quote = None;
    let (mut chars, last_closings) = (text.chars(), QUOTES.map(|(_, close)| text.rfind(close)));
    while let Some(c) = chars.next() {
        let rest = chars.as_str();
        let apostrophe = c == '\'' && word.as_ref().is_some_and(|word| word.ends_with(char::is_alphanumeric));
        let mut quotes = QUOTES.iter().zip(last_closings);
        let closing = quotes.find(|((open, _), last)| *open == c && *last >= Some(text.len() - rest.len()));
        let closing = closing.map(|((_, close), _)| *close);
        match (quote, c) {
            (Some(close), _) if c == close => quote = None,
            (Some('"'), '\\') if rest.starts_with(['"', '\\', '$', '`']) => {
                word.get_or_insert_default().extend(chars.next())
            }
            (None, '\\') if rest.starts_with(|c: char| !c.is_alphanumeric()) => {
                word.get_or_insert_default().extend(chars.next());
            }
            (None, _) if !apostrophe && closing.is_some() => {
                word.get_or_insert_default();
                quote = closing;
            }
            (None, _) if c.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(c),
        }
    }
    words.extend(word);
    words
}

/// `value` as it must be typed to be one argument, whatever it holds.
pub fn as_one_argument(value: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./:@#,+%=".contains(c);
    if !value.is_empty() && value.chars().all(is_plain) {
        return value.to_owned();
    }
    format!("\"{}\"", value.replace('\\', "\\\\").replace('"', "\\\""))
}

#[cfg(test)]
mod tests {
    proptest::proptest! {
        #[test]
        fn any_values_come_back_as_they_were(values in proptest::collection::vec("[a1 \n\"'“”«»\\\\$`#=]{0,8}", 0..5)) {
            let typed: Vec<_> = values.iter().map(|value| super::as_one_argument(value)).collect();
            proptest::prop_assert_eq!(super::shell_words(&typed.join(" ")), values);
        }
    }
}
