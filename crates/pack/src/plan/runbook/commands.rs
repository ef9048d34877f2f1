//! The code blocks of a step that a shell can run.

use std::ops::Range;

use crate::markdown::{Part, classified_lines};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ShellBlock {
    /// `sh`, `bash` or `zsh`.
    pub shell: &'static str,
    /// All that is between its fences.
    pub text: String,
    /// Of a transcript, only what was typed at its prompts.
    pub command: String,
    /// Where its lines are in the Markdown.
    pub span: Range<usize>,
}

/// A block that names no language counts only if it starts with a prompt: it is as often a log or a message.
pub fn shell_blocks(markdown: &str) -> Vec<ShellBlock> {
    let mut blocks: Vec<(&str, Vec<&str>, Range<usize>)> = Vec::new();
    let mut is_open = false;
    for (line, part) in classified_lines(markdown) {
        if let Part::Code { language } = part {
            if !is_open {
                blocks.push((language, Vec::new(), line.start..line.start));
            }
            if let Some((_, lines, span)) = blocks.last_mut() {
                lines.push(line.text);
                span.end = line.end();
            }
        }
        is_open = matches!(part, Part::Code { .. });
    }
    blocks.into_iter().filter_map(|(language, lines, span)| block(&language.to_lowercase(), &lines, span)).collect()
}

fn block(language: &str, lines: &[&str], span: Range<usize>) -> Option<ShellBlock> {
    let margin = |line: &&str| line.len() - line.trim_start_matches([' ', '\t', '>']).len();
    let margin = lines.iter().filter(|line| !line.trim_matches([' ', '\t', '>']).is_empty()).map(margin).min()?;
    let lines: Vec<_> = lines.iter().map(|line| line.get(margin..).unwrap_or_default()).collect();
    let has_prompt =
        lines.iter().find(|line| !line.is_empty() && !line.starts_with('#')).is_some_and(|it| it.starts_with("$ "));
    let shell = match language {
        "sh" => "sh",
        "zsh" => "zsh",
        "bash" | "shell" | "shellscript" => "bash",
        "" | "console" | "terminal" | "shell-session" | "sh-session" if has_prompt => "bash",
        _ => return None,
    };
    let text = lines.join("\n");
    Some(ShellBlock { shell, command: if has_prompt { typed(&lines) } else { text.clone() }, text, span })
}

fn typed(lines: &[&str]) -> String {
    let mut typed: Vec<&str> = Vec::new();
    for line in lines {
        let goes_on = typed.last().is_some_and(|last| last.ends_with(['\\', '|']) || last.ends_with("&&"));
        typed.extend(if goes_on { Some(line.strip_prefix("> ").unwrap_or(line)) } else { line.strip_prefix("$ ") });
    }
    typed.join("\n")
}
