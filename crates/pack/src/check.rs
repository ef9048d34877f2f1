//! What is worth telling an author about a pack that can nevertheless be used.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::{
    AnswerTests, Error, Name, PLAN_FILE, Pack, PackPath, SKILL_FILE, TestRequests,
    frontmatter::{Frontmatter, keys, split},
    limits::PORTABLE_DESCRIPTION_CHARS,
    lines::{line_at, lines},
    markdown::link_targets,
    path::is_device,
    references::missing_outside,
    skill::Flag,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    Error,
    Warning,
}

/// The part of the editor where a problem is shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "kebab-case")]
pub enum Field {
    Name,
    Description,
    Frontmatter,
    Body,
    File,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    pub severity: Severity,
    pub field: Field,
    pub path: String,
    /// In the file, from 1.
    pub line: Option<u32>,
    /// In the body, from 1.
    pub body_line: Option<u32>,
    pub message: String,
}

impl Problem {
    /// Something that stops a playbook from being saved or imported.
    pub fn error(field: Field, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, ..Self::warning(field, None, message) }
    }

    /// An error in playbook.yaml, at a line from 1.
    pub fn in_plan(line: usize, message: impl Into<String>) -> Self {
        Self { path: PLAN_FILE.into(), line: line.try_into().ok(), ..Self::error(Field::File, message) }
    }

    fn warning(field: Field, line: Option<usize>, message: impl Into<String>) -> Self {
        let line = line.and_then(|line| line.try_into().ok());
        Self {
            severity: Severity::Warning,
            field,
            path: SKILL_FILE.into(),
            line,
            body_line: None,
            message: message.into(),
        }
    }
}

impl From<&Error> for Problem {
    fn from(error: &Error) -> Self {
        let problem = |field| Self::error(field, error.to_string());
        match error {
            Error::InvalidName(_) => problem(Field::Name),
            Error::InvalidPath { path, .. } | Error::Collision(_, path) => {
                Self { path: path.clone(), ..problem(Field::File) }
            }
            Error::ConflictMarkers { path, line } => {
                let field = if path == SKILL_FILE { Field::Body } else { Field::File };
                Self { path: path.clone(), line: (*line).try_into().ok(), ..problem(field) }
            }
            Error::Nul { line } => Self { line: (*line).try_into().ok(), ..problem(Field::Body) },
            Error::TooMany { unit: "characters", .. } => problem(Field::Description),
            Error::AliasExpansion | Error::TooMany { what: "The settings block at the top of SKILL.md", .. } => {
                problem(Field::Frontmatter)
            }
            _ => problem(Field::Body),
        }
    }
}

/// The warnings about SKILL.md in the order of their lines, and then the faults of the other files.
pub fn check(pack: &Pack) -> Vec<Problem> {
    // A pack's frontmatter has been read once already, so it is within the limits.
    let frontmatter = Frontmatter::read(pack.skill_text()).unwrap_or_default();
    let mut problems = name_problems(&frontmatter);
    problems.extend(frontmatter_problems(&frontmatter));
    problems.extend(body_problems(pack));
    problems.sort_by_key(|problem| problem.line);
    problems.extend(crate::conflict::find(pack, |_| false).as_ref().map(Problem::from));
    problems.extend(crate::plan::problems(pack));
    if let Err(error @ Error::TestRequests { path, line, .. }) = TestRequests::of(pack) {
        problems.push(Problem { path: path.into(), ..Problem::warning(Field::File, line, error.to_string()) });
    }
    if let Err(error @ Error::AnswerTests { line, .. }) = AnswerTests::of(pack) {
        problems
            .push(Problem { path: AnswerTests::PATH.into(), ..Problem::warning(Field::File, line, error.to_string()) });
    }
    problems
}

fn name_problems(frontmatter: &Frontmatter) -> Vec<Problem> {
    let Some(entry) = frontmatter.get(keys::NAME).filter(|entry| !entry.text.is_empty()) else {
        return vec![Problem::warning(
            Field::Name,
            None,
            "The settings at the top of SKILL.md have no name, which other tools require. Add a name: line.",
        )];
    };
    let message = match Name::parse(&entry.text) {
        Err(error) => error.to_string(),
        Ok(name) if is_device(name.as_str()) => reserved_name(&name),
        Ok(_) => return Vec::new(),
    };
    vec![Problem::warning(Field::Name, Some(entry.line), message)]
}

pub(crate) fn reserved_name(name: &Name) -> String {
    format!("The name \"{name}\" is reserved on Windows, where its folder cannot be made. Rename it before sharing it.")
}

/// Where our lenient reading had to decide something. An import reports these too.
pub(crate) fn frontmatter_problems(frontmatter: &Frontmatter) -> Vec<Problem> {
    let mut problems = Vec::new();
    let mut warn = |field, line, message: String| problems.push(Problem::warning(field, line, message));

    if frontmatter.block.as_ref().is_some_and(|block| !block.closed) {
        let message = "The settings at the top have no closing ---, so they were read up to the first blank line. Add \
         a line of three dashes after them.";
        warn(Field::Frontmatter, Some(1), message.into());
    }
    if let Some(fault) = &frontmatter.fault {
        let (line, reason) = (fault.line, &fault.reason);
        let message = format!(
            "The settings at the top are not valid YAML (line {line}: {reason}). They work here, but other tools may \
             refuse them. Put the value in quotes."
        );
        warn(Field::Frontmatter, Some(line), message);
    }
    match frontmatter.get(keys::DESCRIPTION).map(|entry| (entry.text.chars().count(), entry.line)) {
        None | Some((0, _)) => {
            let message = "There is no description, so words from its text are used instead. Say what it does and \
             when to use it.";
            warn(Field::Description, None, message.into());
        }
        Some((length, line)) if length > PORTABLE_DESCRIPTION_CHARS => {
            let message = format!(
                "The description has {length} characters; other tools allow {PORTABLE_DESCRIPTION_CHARS}. Shorten it."
            );
            warn(Field::Description, Some(line), message);
        }
        Some(_) => {}
    }

    let mut seen = HashSet::new();
    for entry in &frontmatter.entries {
        let (key, line) = (&entry.key, Some(entry.line));
        let is_flag = keys::among(key, &keys::FLAGS);
        if !seen.insert(key.to_lowercase()) {
            let rule = if is_flag { "the stricter" } else { "the last" };
            warn(
                Field::Frontmatter,
                line,
                format!("{key} is given more than once, and {rule} one is used. Keep only one."),
            );
        }
        if entry.cut_by_comment && keys::among(key, &keys::FREE_TEXT) {
            let message =
                format!("The # in {key} was kept as text, but other tools take it for a comment. Quote the value.");
            warn(Field::Frontmatter, line, message);
        }
        if is_flag && Flag::read(&entry.text) == Flag::Unclear {
            warn(Field::Frontmatter, line, format!("{key} should be true or false. It was taken as true."));
        }
        if keys::same(key, "hooks") {
            warn(
                Field::Frontmatter,
                line,
                "The playbook has hooks (commands that another tool runs by itself). They are never run here.".into(),
            );
        }
    }
    problems
}

fn body_problems(pack: &Pack) -> Vec<Problem> {
    let (head, body) = split(pack.skill_text());
    if body.trim().is_empty() {
        return vec![Problem::warning(Field::Body, None, "The playbook has no instructions yet.")];
    }
    let first_line = line_at(pack.skill_text(), head.len());
    let mut problems = Vec::new();
    let mut links = link_targets(body).into_iter().filter(|(_, target)| is_missing(pack, target)).peekable();
    let mut outside = missing_outside(pack).into_iter().peekable();
    for (index, line) in lines(body).enumerate() {
        let mut warn = |message: String| {
            let problem = Problem::warning(Field::Body, Some(first_line + index), message);
            problems.push(Problem { body_line: (index + 1).try_into().ok(), ..problem });
        };
        while let Some((_, message)) = outside.next_if(|(at, _)| *at < line.end()) {
            warn(message);
        }
        while let Some((_, target)) = links.next_if(|(at, _)| *at < line.end()) {
            warn(format!("The link to {target} leads to no file in this playbook. Add the file, or correct the link."));
        }
    }
    problems
}

fn is_missing(pack: &Pack, target: &str) -> bool {
    let file = target.split(['#', '?']).next().unwrap_or(target).replace("%20", " ");
    let is_file_name = file.contains('.') && !file.contains(['$', '{', '<', '[', '%', '@']) && !file.ends_with('/');
    is_file_name && PackPath::parse(&file).is_ok_and(|path| pack.file(&path).is_none())
}
