//! The words and shapes in a text that point to one of our own tools.

use std::sync::LazyLock;

use playbook_tools::RUN_COMMAND;
use regex::Regex;

const FILE: &str = concat!(
    r"\w\.(txt|md|csv|tsv|json|ya?ml|toml|ini|conf|log|xml|html|sql|sh|py|rs|ts|js|go|java|rb)\b",
    r#"|(^|[\s`'"(])(~|\.\.?|[a-z]:)[/\\]\w|[\s`'"(]/[\w.-]+/[\w.-]"#,
    r"|\b(the|a|my|this|that|each|every) file\b|\b(README|CHANGELOG|Makefile|Dockerfile)\b",
);
const FOLDER: &str = r"\b(folders?|director(y|ies)|files)\b";
const COMMAND: &str = concat!(
    // As an order, and not in passing.
    r"(^|[\n.,;*-]|\d:|\b(you|please|then|and|first))",
    r"\s*(run|execute)\b[^.\n]{0,40}(`|\b(command|script|shell|terminal|tests)\b)",
    r"|```(sh|bash|shell|zsh|console|powershell)\b|CLAUDE_SKILL_DIR|\bscripts/\w",
);

/// Each tool, and the patterns that a text must all match to point to it.
static CUES: LazyLock<Vec<(&str, Vec<Regex>)>> = LazyLock::new(|| {
    let place = &format!("{FILE}|{FOLDER}");
    let cues: [(_, &[&str]); 7] = [
        ("read_file", &[place]),
        ("write_file", &[FILE, r"\b(write|save|create|append|store|put|add|update|replace)\b"]),
        ("list_files", &[&format!(r"{FOLDER}|\w/(\s|`|$)")]),
        ("search_files", &[FOLDER, r"\b(search|find|grep|mentions?|contains?|look for)\b"]),
        (RUN_COMMAND, &[COMMAND]),
        ("fetch_url", &[r"https?://\w"]),
        ("show_chart", &[r"\b(draw|show|make|create)\b[^.\n]{0,40}\b(chart|graph)\b|\b(plot|chart) (th|my|our|it)"]),
    ];
    let compile = |pattern: &&str| Regex::new(&format!("(?i){pattern}")).expect("the patterns are constants");
    cues.map(|(tool, patterns)| (tool, patterns.iter().map(compile).collect())).into()
});

pub(super) fn has_cues(tool: &str) -> bool {
    CUES.iter().any(|(known, _)| *known == tool)
}

pub(super) fn cued_by(text: &str) -> Vec<&'static str> {
    CUES.iter().filter(|(_, cues)| cues.iter().all(|cue| cue.is_match(text))).map(|(tool, _)| *tool).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_points_to_the_tools_that_it_needs() {
        for (text, tools) in [
            ("que dit ~/notes/lundi ?", &["read_file"][..]),
            (r"open C:\Users\Public\plan", &["read_file"]),
            ("Add milk to shopping.txt", &["read_file", "write_file"]),
            ("which files mention the boiler?", &["read_file", "list_files", "search_files"]),
            ("Step 2: Run `df -h`.", &["run_command"]),
            ("Check it:\n```sh\ndf -h\n```", &["run_command"]),
            ("summarise https://example.com", &["fetch_url"]),
            ("draw these as a bar chart", &["show_chart"]),
            ("SSL for api.example.org runs out 3/4 of the way, and/or on 1/2/2027", &[]),
            ("/weekly-report we had to run the tests twice", &[]),
            ("describe a bar chart", &[]),
        ] {
            assert_eq!(cued_by(text), tools, "{text}");
        }
    }
}
