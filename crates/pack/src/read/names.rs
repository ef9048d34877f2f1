//! The name that a person would give to a file.

use std::sync::LazyLock;

use regex::Regex;

use crate::pattern;

const ENDINGS: &str = ".prompt.md .skill.md .instructions.md .md .markdown .mdc .mdx .txt .zip .skill .toml .yaml .yml \
    .json .docx .doc .odt .rtf .pdf .html .htm .mhtml .mht";

/// Notion's id at the end, Confluence's, or a number at the start that only sorts the files.
static NOISE: LazyLock<Regex> = LazyLock::new(|| pattern(r"[ _-]?[0-9a-f]{32}$|_\d{5,}$|^0?\d(?:\. ?|[-_ ]+)(\pL)"));
/// Where a word starts in `DiskFillingUp`, and in `APIDown`.
static HUMPS: LazyLock<[Regex; 2]> =
    LazyLock::new(|| [pattern(r"([\p{Ll}\d])(\p{Lu})"), pattern(r"(\p{Lu})(\p{Lu}\p{Ll}{2})")]);
/// Names with a hump of their own.
static ONE_WORD: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"Git Hub|Git Lab|Postgre SQL|My SQL|Mongo DB|Java Script|Type Script|You Tube|Linked In|mac OS|\bi OS|Open AI",
    )
});

/// A file's name without the ending.
pub(super) fn stem(name: &str) -> &str {
    let without = |ending: &str| {
        let (stem, rest) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        rest.eq_ignore_ascii_case(ending).then_some(stem)
    };
    ENDINGS.split(' ').find_map(without).unwrap_or(name)
}

/// The words of a stem or a title, without what a program added to them.
pub(super) fn words(name: &str) -> String {
    let plain = NOISE.replace_all(name, "$1");
    let plain = if plain.trim().is_empty() { name } else { &plain };
    // A title with spaces has its words already.
    if plain.trim().contains([' ', '+']) {
        return plain.to_owned();
    }
    let spaced = HUMPS.iter().fold(plain.to_owned(), |text, hump| hump.replace_all(&text, "$1 $2").into_owned());
    ONE_WORD.replace_all(&spaced, |word: &regex::Captures| word[0].replace(' ', "")).into_owned()
}

/// Whether a file with this stem stands for its folder.
pub(super) fn is_index(stem: &str) -> bool {
    ["readme", "index", "_index", "skill", "system"].iter().any(|index| stem.eq_ignore_ascii_case(index))
}
