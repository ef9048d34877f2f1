//! What a reviewer should look at first in someone else's pack.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use crate::frontmatter::Frontmatter;
use crate::markdown::{Part, classified_lines};
use crate::{PLAN_FILE, Pack, PackPath, pack::is_script};

/// The keys by which a pack asks an agent for tools, or has it run something unasked.
pub(crate) const TOOL_KEYS: [&str; 2] = ["allowed-tools", "hooks"];
const SHELLS: [&str; 11] = ["!", "bash", "bat", "cmd", "console", "fish", "powershell", "pwsh", "sh", "shell", "zsh"];
/// Programs by which a code span, or a line of an unlabelled block, is known for a command.
const PROGRAMS: &str = "apt apt-get aws az bash brew cargo cat chmod chown cp crontab curl dd docker eval gcloud gh git \
    helm kill kubectl make mv nc node npm npx perl pip pip3 pnpm psql python python3 rm rsync ruby scp sh ssh sudo \
    systemctl terraform uv uvx wget yarn";

/// The host of an address, after any user name, which could pass for one.
static HOST: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"[A-Za-z]://(?:[^\s/?#\\"'`<>]*@)?(\[[0-9A-Fa-f:.]+\]|[^\s/?#\\"'`<>()\[\]:,;*|]+)"#)
        .expect("the pattern is constant")
});

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, specta::Type)]
pub struct Risks {
    /// Paths of scripts that were added, changed or removed.
    pub scripts: Vec<String>,
    /// Command lines in its Markdown.
    pub commands: Vec<String>,
    pub hosts: Vec<String>,
    /// Changes to the tools that it asks for or declares.
    pub tools: Vec<String>,
}

/// What `new` has that `old` had not. Without `old`, all that it has.
pub fn risks(old: Option<&Pack>, new: &Pack) -> Risks {
    let added = |find: fn(&Pack) -> BTreeSet<String>| {
        let before = old.map(find).unwrap_or_default();
        find(new).into_iter().filter(|found| !before.contains(found)).collect()
    };
    let differs = |path: &PackPath| old.and_then(|old| old.file(path)) != new.file(path);
    let files = || old.into_iter().chain([new]).flat_map(Pack::files).filter(|(path, _)| differs(path));
    let scripts: BTreeSet<_> = files().filter(|(path, file)| is_script(path, file)).map(|(path, _)| path).collect();

    let mut tools: Vec<String> = added(asked_tools);
    if files().any(|(path, _)| path.as_str() == PLAN_FILE) {
        tools.push(PLAN_FILE.to_owned());
    }
    let scripts = scripts.into_iter().map(ToString::to_string).collect();
    Risks { scripts, commands: added(commands), hosts: added(hosts), tools }
}

fn asked_tools(pack: &Pack) -> BTreeSet<String> {
    // A pack's frontmatter has been read once already, so it is within the limits.
    let frontmatter = Frontmatter::read(pack.skill_text()).unwrap_or_default();
    let entries = TOOL_KEYS.iter().flat_map(|key| frontmatter.all(key));
    entries.map(|entry| format!("{}: {}", entry.key, entry.value.flatten())).collect()
}

fn hosts(pack: &Pack) -> BTreeSet<String> {
    let texts = pack.files().filter_map(|(_, file)| file.text());
    let hosts = texts.flat_map(|text| HOST.captures_iter(text));
    hosts.map(|groups| groups[1].trim_end_matches('.').to_lowercase()).filter(|host| !host.is_empty()).collect()
}

fn commands(pack: &Pack) -> BTreeSet<String> {
    let markdown = pack.files().filter(|(path, _)| path.as_str().to_lowercase().ends_with(".md"));
    markdown.filter_map(|(_, file)| file.text()).flat_map(commands_in).map(str::to_owned).collect()
}

fn commands_in(markdown: &str) -> Vec<&str> {
    let mut found = Vec::new();
    for (line, part) in classified_lines(markdown) {
        let text = line.text.trim();
        match part {
            // A model reads comments too.
            Part::Prose | Part::Comment => {
                let pieces: Vec<_> = text.split('`').collect();
                let spans = pieces.chunks_exact(2).map(|pair| (pair[0].ends_with('!'), pair[1].trim()));
                found.extend(spans.filter(|(runs, span)| *runs || is_command(span)).map(|(_, span)| span));
                found.extend((part == Part::Comment && is_command(text)).then_some(text));
            }
            Part::Code { language } => {
                let in_shell = SHELLS.iter().any(|shell| shell.eq_ignore_ascii_case(language));
                let text = text.strip_prefix("$ ").unwrap_or(text);
                found.extend((in_shell && !text.starts_with('#') || is_command(text)).then_some(text));
            }
            Part::Fence => {}
        }
    }
    found.retain(|command| !command.is_empty());
    found
}

fn is_command(text: &str) -> bool {
    text.starts_with("./")
        || text.split_once(' ').is_some_and(|(first, _)| PROGRAMS.split(' ').any(|name| name == first))
}
