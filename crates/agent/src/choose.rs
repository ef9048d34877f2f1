//! Has a model pick one of a few answers, such as the playbook for a request.

use std::ops::RangeInclusive;

use crate::{Consultant, Entry, ModelError, Shape, prompt};

const NONE: &str = "none";
/// A request says what it wants at its start or its end.
const REQUEST_CHARS: usize = 400;
/// The descriptions share this many, since a small model reads slowly. Less would cut most before their "Use when".
const DESCRIPTIONS_CHARS: usize = 1800;
const DESCRIPTION_CHARS: RangeInclusive<usize> = 120..=400;
const EXAMPLE_CHARS: usize = 160;
/// Asked whether a playbook fits, SmolLM3 leans to "no". The true noes lie far beyond this many logits.
const FOR_YES: f32 = 2.5;

pub struct Question {
    primer: &'static str,
    asked: String,
    /// The last is the one that declines.
    answers: Vec<(String, f32)>,
    /// What the user is told meanwhile.
    notice: &'static str,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    /// The answer at this place.
    Picked(usize),
    None,
    /// A server's model said something else.
    Unclear,
}

/// A playbook that search has found for a request.
pub struct Contender {
    pub entry: Entry,
    /// A request like this one that is known to belong to it.
    pub example: Option<String>,
    /// What search says for it, in logits.
    pub weight: f32,
}

impl Contender {
    fn name(&self) -> String {
        if self.entry.name == NONE { format!("{NONE}-playbook") } else { prompt::escape(&self.entry.name) }
    }

    /// With so many characters of its description at most.
    fn line(&self, chars: usize) -> String {
        let example = self.example.iter().map(|text| format!(" Such as: {}", start(text, EXAMPLE_CHARS)));
        let description = start(&self.entry.description, chars).to_owned() + &example.collect::<String>();
        format!("{}: {}\n", self.name(), prompt::escape(&description))
    }
}

impl Question {
    /// Which of `answers` fits `request`, if any. `context` is put before the request as it is.
    pub fn new(
        primer: &'static str,
        context: &str,
        request: &str,
        answers: Vec<(String, f32)>,
        notice: &'static str,
    ) -> Self {
        let asked = format!("{context}Request: {}", prompt::escape(&ends(request)));
        Self { primer, asked, answers: answers.into_iter().chain([(NONE.to_owned(), 0.0)]).collect(), notice }
    }

    pub fn which_playbook(request: &str, contenders: &[Contender]) -> Self {
        let share =
            (DESCRIPTIONS_CHARS / contenders.len().max(1)).clamp(*DESCRIPTION_CHARS.start(), *DESCRIPTION_CHARS.end());
        let context = format!("Playbooks:\n{}\n", contenders.iter().map(|it| it.line(share)).collect::<String>());
        let answers = contenders.iter().map(|contender| (contender.name(), contender.weight)).collect();
        Self::new(include_str!("../prompts/choose_playbook.txt"), &context, request, answers, "Choosing a playbook")
    }

    /// Whether the request really calls for the playbook. Picking from a list, a small model falls for a shared word.
    pub fn does_it_fit(request: &str, contender: &Contender) -> Self {
        let context = format!("Playbook: {}", contender.line(*DESCRIPTION_CHARS.end()));
        let question = Self::new(
            include_str!("../prompts/check_playbook.txt"),
            &context,
            request,
            Vec::new(),
            "Checking the choice",
        );
        Self { answers: vec![("yes".to_owned(), FOR_YES), ("no".to_owned(), 0.0)], ..question }
    }

    /// The place of the first answer that the reply names.
    fn read(&self, said: &str) -> Option<usize> {
        let words = said.split(|c: char| !c.is_alphanumeric() && !"-_/@.".contains(c));
        let mut words = words.map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
        let place = |word: &str| {
            self.answers.iter().position(|(answer, _)| answer.trim_start_matches('@').eq_ignore_ascii_case(word))
        };
        self.answers.iter().position(|(answer, _)| answer == said.trim()).or_else(|| words.find_map(place))
    }
}

impl Consultant<'_> {
    pub async fn choose(&self, question: &Question) -> Result<Choice, ModelError> {
        let Question { primer, asked, answers, notice } = question;
        let said = self.ask(primer, asked, Shape::OneOf(answers.clone()), notice).await?;
        Ok(match question.read(&said) {
            Some(place) if place + 1 < question.answers.len() => Choice::Picked(place),
            Some(_) => Choice::None,
            None => Choice::Unclear,
        })
    }
}

/// Up to the end of a sentence, if one is near.
fn start(text: &str, chars: usize) -> &str {
    let Some((end, _)) = text.char_indices().nth(chars) else { return text };
    text[..end].rfind(". ").filter(|stop| *stop > end / 2).map_or(&text[..end], |stop| &text[..=stop])
}

fn ends(request: &str) -> String {
    match request.char_indices().nth_back(REQUEST_CHARS / 3) {
        Some((last, _)) if request.chars().nth(REQUEST_CHARS).is_some() => {
            format!("{} … {}", start(request, REQUEST_CHARS * 2 / 3), &request[last..])
        }
        _ => request.to_owned(),
    }
}
