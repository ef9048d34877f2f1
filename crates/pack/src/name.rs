use std::fmt;

use serde::Serialize;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use crate::{Error, Result, limits::NAME_CHARS};

/// A playbook's name: 1 to 64 lower-case letters of any script, digits and single inner hyphens.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, specta::Type)]
#[serde(transparent)]
pub struct Name(String);

impl Name {
    /// Accepts only what is already a name, and otherwise suggests one.
    pub fn parse(text: &str) -> Result<Self> {
        let text: String = text.nfc().collect();
        let length = text.chars().count();
        let rule = "Use lower-case letters, digits and single hyphens between them";
        Err(Error::InvalidName(match Self::slug(&text) {
            Some(name) if name.0 == text => return Ok(name),
            _ if text.trim().is_empty() => format!("A playbook needs a name. {rule}."),
            _ if length > NAME_CHARS => format!("The name has {length} characters. Use {NAME_CHARS} at most."),
            Some(name) => format!("{text:?} is not a valid name. {rule}, as in \"{name}\"."),
            None => format!("{text:?} is not a valid name. {rule}."),
        }))
    }

    /// The name that follows from a title, such as `weekly-report` from "Weekly Report".
    pub fn from_title(title: &str) -> Result<Self> {
        // "Don't" is one word.
        let words = title.replace(['\'', '’'], "");
        let start = crate::lines::first_chars(&words, NAME_CHARS);
        // A long one is cut between two words.
        let whole =
            start.rsplit_once(' ').filter(|_| start.len() < words.len()).and_then(|(whole, _)| Self::slug(whole));
        whole.or_else(|| Self::slug(&words)).ok_or_else(|| {
            Error::InvalidName(match title.trim() {
                "" => "Give the playbook a title, such as \"Weekly report\".".to_owned(),
                title => format!("The title {title:?} has no letter or digit. Add a word to it."),
            })
        })
    }

    /// The nearest name to any text, or `None` if it has no letter or digit.
    pub fn slug(text: &str) -> Option<Self> {
        let lower = text.nfkc().collect::<String>().to_lowercase();
        let mut slug = String::new();
        let mut after_letter = false;
        for c in lower.nfkc() {
            // Vowel signs and accents are part of the letter before them, as in Hindi or Thai.
            let mark = is_combining_mark(c);
            let kept = if mark { after_letter } else { c.is_alphanumeric() && !c.is_uppercase() };
            after_letter = kept && (mark || c.is_alphabetic());
            if kept {
                slug.push(c);
            } else if !slug.is_empty() && !slug.ends_with('-') {
                slug.push('-');
            }
        }
        let slug = cut(&slug, NAME_CHARS);
        (!slug.is_empty()).then(|| Self(slug.to_owned()))
    }

    /// `tea-2` for `tea`, shortened to stay within the limit.
    #[must_use]
    pub fn numbered(&self, n: u32) -> Self {
        let suffix = format!("-{n}");
        Self(format!("{}{suffix}", cut(&self.0, NAME_CHARS - suffix.len())))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

fn cut(slug: &str, chars: usize) -> &str {
    crate::lines::first_chars(slug, chars).trim_end_matches('-')
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
