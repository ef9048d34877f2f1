//! Finds a runbook's lists, and says what each is.

use std::collections::HashMap;

use super::marks::{Heading, Mark, Marked};
use super::{Reading, Role, words};
use crate::lines::one_line;

pub(super) struct List {
    pub key: String,
    pub label: String,
    /// The heading that it is under.
    pub group: Option<String>,
    pub guess: Role,
    pub role: Role,
    /// The line that introduces it, or else its first.
    opening: usize,
    /// The line of the heading or label that makes it a rollback, or else the nearest.
    pub section: usize,
    pub items: Vec<Item>,
    /// Whether any words have said what it is.
    is_named: bool,
}

pub(super) struct Item {
    pub line: usize,
    /// The line at which its section ends.
    pub end: usize,
}

impl List {
    fn guess_again(&mut self, guess: Role, reading: &Reading) {
        (self.guess, self.role) = (guess, reading.get(&self.key).copied().unwrap_or(guess));
    }

    pub(super) fn opening_of(&self, item: &Item) -> usize {
        if self.items[0].line == item.line { self.opening } else { item.line }
    }
}

struct Section<'a> {
    line: usize,
    heading: &'a Heading<'a>,
    parent: Option<usize>,
    end: usize,
    /// The line of the next heading, whatever its level.
    own_end: usize,
}

struct Outline<'a> {
    lines: &'a [Marked<'a>],
    reading: &'a Reading,
    sections: Vec<Section<'a>>,
    /// The document's one top heading. "Rolling back a release" there says what the steps are for.
    title: Option<usize>,
    lists: Vec<List>,
    keys: HashMap<String, u32>,
    /// The lines that a step made of a heading has taken.
    taken: Vec<bool>,
}

pub(super) fn lists<'a>(lines: &'a [Marked<'a>], reading: &'a Reading) -> Vec<List> {
    let sections = sections(lines);
    let title = sections.first().filter(|first| first.end == lines.len() && first.heading.level == 1).map(|_| 0);
    let (lists, keys, taken) = (Vec::new(), HashMap::new(), vec![false; lines.len()]);
    let mut outline = Outline { lines, reading, sections, title, lists, keys, taken };
    outline.add_numbered_headings();
    outline.add_lists(None, 0, outline.sections.first().map_or(lines.len(), |first| first.line));
    for at in 0..outline.sections.len() {
        let Section { line, own_end, .. } = outline.sections[at];
        if !outline.taken[line] {
            outline.add_lists(Some(at), line + 1, own_end);
        }
    }
    outline.add_rollback_sections();
    let is_rollback = title.is_some_and(|at| words::is_title_of_rollback(outline.sections[at].heading.text));
    let mut lists = outline.lists;
    lists.sort_by_key(|list| list.items[0].line);
    for list in lists.iter_mut().filter(|list| is_rollback && list.guess == Role::Rollback) {
        if !words::is_about_failure(lines[list.section].line.text) {
            list.guess_again(Role::Steps, reading);
        }
    }
    // Beside steps that are called so, a list of explanations is about them.
    if lists.iter().any(|list| list.guess == Role::Steps && list.is_named) {
        let explains = |list: &List| {
            words::are_explanations(&list.items.iter().map(|it| lines[it.line].line.text).collect::<Vec<_>>())
        };
        lists
            .iter_mut()
            .filter(|list| !list.is_named && explains(list))
            .for_each(|list| list.guess_again(Role::Text, reading));
    }
    // A runbook that has nothing but a rollback is about rolling back.
    if lists.iter().all(|list| list.guess != Role::Steps) {
        for list in lists.iter_mut().filter(|list| list.guess == Role::Rollback && list.items.len() > 1) {
            list.guess_again(Role::Steps, reading);
        }
    }
    lists
}

fn sections<'a>(lines: &'a [Marked<'a>]) -> Vec<Section<'a>> {
    let (mut all, mut open) = (Vec::<Section>::new(), Vec::<usize>::new());
    for (line, marked) in lines.iter().enumerate() {
        let Mark::Heading(heading) = &marked.mark else { continue };
        while let Some(closed) = open.pop_if(|last| all[*last].heading.level >= heading.level) {
            all[closed].end = line;
        }
        if let Some(previous) = all.last_mut() {
            previous.own_end = line;
        }
        all.push(Section { line, heading, parent: open.last().copied(), end: lines.len(), own_end: lines.len() });
        open.push(all.len() - 1);
    }
    all
}

impl Outline<'_> {
    /// Headings side by side that count with the same word are one list.
    fn add_numbered_headings(&mut self) {
        let mut runs: Vec<Vec<usize>> = Vec::new();
        let mut places = HashMap::new();
        for (at, section) in self.sections.iter().enumerate() {
            if let Some((word, _)) = &section.heading.numbering {
                let place = *places.entry((section.parent, word)).or_insert(runs.len());
                runs.resize_with(runs.len().max(place + 1), Vec::new);
                runs[place].push(at);
            }
        }
        runs.retain(|run| self.counts(run));
        let mut is_group = vec![false; self.sections.len()];
        for run in runs.iter().filter(|run| run.len() > 1) {
            let (word, parent) = (self.word(run[0]), self.sections[run[0]].parent);
            let is_finer = |parent: &usize| word == "." || words::is_step_word(word) && word != self.word(*parent);
            parent.filter(is_finer).into_iter().for_each(|parent| is_group[parent] = true);
        }
        for run in runs {
            let (word, parent) = (self.word(run[0]).to_owned(), self.sections[run[0]].parent);
            let is_bare = word.is_empty() || word == ".";
            let is_within_step = self.taken[self.sections[run[0]].line];
            if is_within_step && !words::is_step_word(&word) {
                continue;
            }
            // "1. Contacts", "2. Procedure" and "3. Rollback" are chapters, where "Step 3: Contacts" is a step.
            let is_chapter = |at: &usize| is_bare && words::is_chapter(&self.sections[*at].heading.title);
            let chapters = run.iter().filter(|at| is_chapter(at)).count();
            let are_chapters =
                chapters > 1 || run.iter().any(|at| is_bare && words::is_procedure(&self.sections[*at].heading.title));
            let is_spare = |at: &usize| {
                *at != run[0] && words::is_spare_step(&self.sections[*at].heading.title, run.last() == Some(at))
            };
            let is_step = |at: &usize| !is_group[*at] && !is_chapter(at) && !are_chapters && !is_spare(at);
            let steps: Vec<_> = run.iter().copied().filter(is_step).collect();
            if steps.is_empty() {
                continue;
            }
            let (guess, section) = match self.guess_under(parent) {
                Some((Role::Rollback, line)) => (Role::Rollback, Some(line)),
                _ if words::is_step_word(&word) => (Role::Steps, Some(self.sections[steps[0]].line)),
                _ if words::is_no_step_word(&word) => (Role::Text, None),
                found => (found.map_or(Role::Steps, |(role, _)| role), found.map(|(_, line)| line)),
            };
            let items = steps.iter().map(|at| Item { line: self.sections[*at].line, end: self.sections[*at].end });
            let first = self.sections[steps[0]].line;
            let label = self.sections[parent.filter(|at| Some(*at) != self.title).unwrap_or(steps[0])].heading.text;
            let role = self.add(parent, (label, &format!("#{word}")), guess, (first, section), items.collect());
            for at in steps.into_iter().filter(|_| role != Role::Text) {
                self.taken[self.sections[at].line..self.sections[at].end].fill(true);
            }
        }
    }

    fn word(&self, section: usize) -> &str {
        self.sections[section].heading.numbering.as_ref().map_or("", |(word, _)| word)
    }

    /// A word that we do not know, such as the "Python" of "Python 3", must count up from the start to be a numbering.
    fn counts(&self, run: &[usize]) -> bool {
        let number = |at: &usize| self.sections[*at].heading.numbering.as_ref().map_or(0, |(_, number)| *number);
        let (word, first) = (self.word(run[0]), number(&run[0]));
        let counts_up = run.len() > 1 && first <= 1 && run.iter().map(number).eq(first..first + run.len() as u32);
        word.is_empty() || word == "." || words::is_step_word(word) || counts_up
    }

    /// The lists among the lines of one heading.
    fn add_lists(&mut self, section: Option<usize>, start: usize, end: usize) {
        struct Open {
            items: Vec<Item>,
            number: Option<u32>,
            label: Option<usize>,
        }
        let (mut found, mut current): (Vec<Open>, Option<usize>) = (Vec::new(), None);
        let (mut column, mut label) = (None, None);
        let is_rollback = self.guess_under(section).is_some_and(|(role, _)| role == Role::Rollback);
        for (line, marked) in self.lines.iter().enumerate().take(end).skip(start) {
            match marked.mark {
                Mark::Item { .. } if column.is_some_and(|column| marked.line.indent() >= column) => {}
                Mark::Item { number, column: own, .. } => {
                    let follows = |open: &Open| match (open.number, number) {
                        (Some(last), Some(number)) => number == last + 1,
                        (last, number) => last == number && label.is_none(),
                    };
                    // Numbers may be all ones, or have a gap. A list may also go on after one that broke into it.
                    let goes_on = |open: &Open| match (open.number, number) {
                        (Some(last), Some(number)) => number > 1 || last == number && label.is_none(),
                        _ => false,
                    };
                    current = (current.filter(|at| follows(&found[*at])))
                        .or_else(|| number.and(found.iter().rposition(follows)))
                        .or_else(|| current.filter(|at| goes_on(&found[*at])));
                    let at = *current.get_or_insert_with(|| {
                        found.push(Open { items: Vec::new(), number, label });
                        found.len() - 1
                    });
                    found[at].number = number;
                    found[at].items.push(Item { line, end });
                    // Two spaces are enough to show that an item is under another.
                    (column, label) = (Some(own.min(marked.line.indent() + 2)), None);
                }
                Mark::Label => {
                    (column, label) = (None, Some(line));
                    if !is_rollback
                        && words::role_of(marked.line.text) == Some(Role::Rollback)
                        && self.stands_alone(line, end)
                    {
                        found.push(Open { items: vec![Item { line, end }], number: None, label });
                        current = None;
                    }
                }
                Mark::Bullet => (column, label) = (None, None),
                _ if marked.line.is_blank() || marked.line.indent() > 0 => {}
                _ => label = None,
            }
        }
        let spans: Vec<_> =
            found.iter().map(|open| (open.items[0].line, open.items[open.items.len() - 1].line)).collect();
        let mut reach = 0;
        for (Open { items, label, .. }, (first, last)) in found.into_iter().zip(spans) {
            let is_inside_another = first < reach;
            reach = reach.max(last);
            let words = label.map(|line| self.lines[line].line.text);
            let texts: Vec<_> = items.iter().map(|item| self.lines[item.line].line.text).collect();
            let said = words.and_then(words::role_of).zip(label);
            let (guess, at) = match (said, self.guess_under(section)) {
                _ if is_inside_another || words::are_addresses(&texts) => (Role::Text, None),
                (Some((Role::Steps, _)), Some((role @ (Role::Rollback | Role::Text), line))) => (role, Some(line)),
                (Some((role, line)), _) | (None, Some((role, line))) => (role, Some(line)),
                (None, None) => (Role::Steps, None),
            };
            let is_task_list = matches!(self.lines[first].mark, Mark::Item { number: None, .. });
            let is_to_tick = is_task_list && at.is_some_and(|line| !words::is_specimen(self.lines[line].line.text));
            let guess = if guess == Role::Text && is_to_tick { Role::Steps } else { guess };
            let heading = section.filter(|at| Some(*at) != self.title).map(|at| self.sections[at].heading.text);
            let name = words.or(heading).unwrap_or(texts[0]);
            self.add(section, (name, words.unwrap_or_default()), guess, (label.unwrap_or(first), at), items);
        }
    }

    /// Whether no list follows a label, neither its own nor the rest of one that it has broken into.
    fn stands_alone(&self, label: usize, end: usize) -> bool {
        let rest =
            self.lines[label + 1..end].iter().find(|marked| matches!(marked.mark, Mark::Item { .. } | Mark::Label));
        rest.is_none() && label + 1 < end
    }

    /// One that has no list is one step.
    fn add_rollback_sections(&mut self) {
        let mut has_item = self.taken.clone();
        self.lists
            .iter()
            .filter(|list| list.role != Role::Text)
            .flat_map(|list| &list.items)
            .for_each(|item| has_item[item.line] = true);
        for at in 0..self.sections.len() {
            let Section { line, end, heading, parent, .. } = self.sections[at];
            let has_text = || self.lines[line + 1..end].iter().any(|marked| !marked.line.is_blank());
            if self.guess_under(Some(at)) == Some((Role::Rollback, line))
                && !has_item[line..end].contains(&true)
                && has_text()
            {
                has_item[line..end].fill(true);
                self.add(
                    parent,
                    (heading.text, heading.text),
                    Role::Rollback,
                    (line, Some(line)),
                    vec![Item { line, end }],
                );
            }
        }
    }

    /// What the headings above say, and the line of the one that says it. The nearest counts, but all that is under a
    /// rollback is part of it, and all that is under "Examples" is an example.
    fn guess_under(&self, section: Option<usize>) -> Option<(Role, usize)> {
        let above = std::iter::successors(section, |at| self.sections[*at].parent).filter(|at| Some(*at) != self.title);
        let said = above.filter_map(|at| {
            let Section { heading, line, .. } = &self.sections[at];
            let is_no_step = heading.numbering.as_ref().is_some_and(|(word, _)| words::is_no_step_word(word));
            Some((if is_no_step { Role::Text } else { words::role_of(&heading.title)? }, *line))
        });
        said.reduce(|inner, outer| match (inner.0, outer.0) {
            (Role::Text, _) | (_, Role::Steps) => inner,
            _ => outer,
        })
    }

    /// `mark` tells it from the other lists under its heading.
    fn add(
        &mut self,
        section: Option<usize>,
        (label, mark): (&str, &str),
        guess: Role,
        (opening, decided_at): (usize, Option<usize>),
        items: Vec<Item>,
    ) -> Role {
        let under = section.filter(|at| Some(*at) != self.title).map(|at| &self.sections[at]);
        let plain = |text: &str| one_line(text.replace(['*', '`'], "").trim_end_matches([':', '：', ' ']));
        let words = format!("{} / {}", under.map_or("", |it| &it.heading.title), plain(mark)).to_lowercase();
        let count = self.keys.entry(words.clone()).or_default();
        *count += 1;
        let key = format!("{words} / {count}");
        let role = self.reading.get(&key).copied().unwrap_or(guess);
        let section = decided_at.filter(|_| guess == Role::Rollback).or(under.map(|it| it.line)).unwrap_or(opening);
        let (label, group) = (plain(label), under.map(|it| plain(it.heading.text)));
        self.lists.push(List {
            key,
            label,
            group,
            guess,
            role,
            opening,
            section,
            items,
            is_named: decided_at.is_some(),
        });
        role
    }
}
