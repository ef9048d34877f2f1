use unicode_normalization::UnicodeNormalization;

/// Longer words are told apart by their start.
const WORD_BYTES: usize = 64;

/// The words of a text, in lower case and without accents. In a script that puts no space between
/// words, each character is one.
pub(crate) fn words(text: &str) -> Vec<String> {
    let is_accent = |c: &char| matches!(c, '\u{300}'..='\u{36F}');
    let folded: String = match text.is_ascii() {
        true => text.to_ascii_lowercase(),
        // Lowering a final sigma would give another letter than lowering the capital does.
        false => (text.nfkd().filter(|c| !is_accent(c)).flat_map(char::to_lowercase))
            .map(|c| if c == 'ς' { 'σ' } else { c })
            .collect(),
    };
    let mut words = Vec::new();
    for run in folded.split(|c: char| !c.is_alphanumeric()) {
        for piece in run.split_inclusive(is_unspaced) {
            let last = piece.char_indices().next_back().filter(|(_, c)| is_unspaced(*c));
            let (spaced, unspaced) = piece.split_at(last.map_or(piece.len(), |(at, _)| at));
            let spaced = &spaced[..spaced.floor_char_boundary(WORD_BYTES)];
            words.extend([spaced, unspaced].into_iter().filter(|word| !word.is_empty()).map(str::to_owned));
        }
    }
    words
}

/// Thai, Japanese and Chinese.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{E00}'..='\u{E7F}' | '\u{3040}'..='\u{30FF}' | '\u{3400}'..='\u{9FFF}' | '\u{20000}'..='\u{323AF}')
}
