//! Decides from their paths alone what the files outside any pack are, since opening every file of a repository
//! would take too long.

use std::collections::{HashMap, HashSet};

use super::copies::{Age, age, is_tool_folder};
use super::names::{is_index, stem, words};
use super::passed::Why;
use crate::Name;
use crate::outside::{ancestors, name_of, parent_of};

const COMMAND_FOLDERS: &str = "commands command prompts workflows";
const PLUGIN_MARKS: &str = ".claude-plugin .cursor-plugin .codex-plugin gemini-extension.json";
const PROGRAM_MARKS: &str = "package.json Cargo.toml pyproject.toml setup.py go.mod pom.xml build.gradle Gemfile \
    composer.json CMakeLists.txt";
/// What lies in such a folder is wanted even beside packs.
const PROCEDURE_FOLDERS: &str = "runbooks runbook playbooks procedures sops sop how-to howtos how-tos checklists";
/// In capitals only: `changelog.md` may well say how to write one.
const PROJECT_PAPERS: &str = "LICENSE LICENCE COPYING NOTICE CHANGELOG CONTRIBUTING SECURITY CODE_OF_CONDUCT AUTHORS \
    SUPPORT SUMMARY CLAUDE GEMINI AGENTS PULL_REQUEST_TEMPLATE _sidebar _Sidebar _Footer requirements robots llms";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    /// Another tool's command or prompt, in Markdown or in Gemini's TOML.
    Command,
    Rule,
    /// Fabric's `NAME/system.md`.
    Pattern,
    Upload,
    /// JSON or YAML, which may be a backup or a goose recipe.
    Data,
    Note,
    Zip,
    Page,
    /// Word, PDF and the like.
    Document,
}

/// A file to read.
#[derive(Clone, Debug)]
pub(super) struct Loose {
    pub path: String,
    pub kind: Kind,
    /// What its path calls it.
    pub name: String,
    /// Set where that name is to be used whatever title the file has.
    pub keeps_name: bool,
    /// It is passed over unless its text shows it to be a playbook.
    pub only_if_evident: bool,
}

impl Loose {
    /// A file that the user picked. `path` is all that is known of where it lies.
    pub fn alone(path: &str) -> Self {
        let parts: Vec<&str> = path.split('/').collect();
        let kind = kind(&parts, |at| at + 2 == parts.len()).unwrap_or(Kind::Note);
        Self::new(path, &parts, kind)
    }

    fn new(path: &str, parts: &[&str], kind: Kind) -> Self {
        let (file, folders) = parts.split_last().map_or(("", parts), |(file, folders)| (stem(file), folders));
        let (name, keeps_name) = match folders.last() {
            _ if kind == Kind::Command => {
                let top = folders.iter().rposition(|folder| among(COMMAND_FOLDERS, folder));
                let namespace = top.map_or(&[][..], |top| &folders[top + 1..]);
                (namespace.iter().chain([&file]).copied().collect::<Vec<_>>().join("-"), true)
            }
            Some(folder) if is_index(file) => (words(folder), true),
            _ => (words(file), false),
        };
        Self { path: path.to_owned(), kind, name, keeps_name, only_if_evident: false }
    }

    pub fn is_index(&self) -> bool {
        self.kind != Kind::Pattern && is_index(stem(name_of(&self.path)))
    }
}

pub(super) struct Sorted {
    /// In the order in which to read them: a document may turn out to be a note's attachment.
    pub loose: Vec<Loose>,
    pub passed: Vec<(Why, String)>,
}

/// `files` and `packs` are paths from the root of a tree, which itself lies at `above`. `is_followed` knows the files
/// that are playbooks already.
pub(super) fn sort(files: &[&str], packs: &[&str], above: &str, is_followed: impl Fn(&str) -> bool) -> Sorted {
    let survey = Marks::of(files, packs);
    let depth_above = above.split('/').count();
    let mut sorted = Sorted { loose: Vec::new(), passed: Vec::new() };
    for path in files {
        let parts: Vec<&str> = above.split('/').chain(path.split('/')).collect();
        let is_plugins = |at: usize| match at.checked_sub(depth_above) {
            Some(depth) => survey.plugins.contains(&*parts[depth_above..depth_above + depth].join("/")),
            None => at + 1 == depth_above,
        };
        match (kind(&parts, is_plugins), survey.passes_over(path)) {
            (Some(_), _) if age(path) == Age::Old => sorted.passed.push((Why::OldCopy, (*path).to_owned())),
            (Some(kind @ (Kind::Command | Kind::Rule | Kind::Upload)), _) | (Some(kind), None) => {
                sorted.loose.push(Loose::new(path, &parts, kind));
            }
            (_, why) => sorted.passed.push((why.unwrap_or(Why::Other), (*path).to_owned())),
        }
    }
    // A folder of notes stays one when a pack is put in it.
    let is_note = |file: &&Loose| file.kind >= Kind::Note && !is_procedure(parent_of(&file.path), survey.top);
    let has_notes = sorted.loose.iter().filter(is_note).any(|file| is_followed(&file.path));
    let is_project = !has_notes && survey.is_project(&sorted.loose, !packs.is_empty());
    survey.choose(&mut sorted, is_project);
    tell_apart(&mut sorted.loose);
    sorted.loose.sort_by(|a, b| (a.kind, &a.path).cmp(&(b.kind, &b.path)));
    sorted
}

fn among(words: &str, word: &str) -> bool {
    words.split(' ').any(|each| each == word)
}

/// `is_plugins` says whether the `commands` at this place among the parts is that of a plugin.
fn kind(parts: &[&str], is_plugins: impl Fn(usize) -> bool) -> Option<Kind> {
    let (name, folders) = parts.split_last()?;
    let lower = name.to_lowercase();
    let ends = |endings: &str| endings.split(' ').any(|ending| lower.ends_with(ending));
    let is_tools = |at: usize| at > 0 && (is_tool_folder(folders[at - 1]) || folders[at - 1] == "opencode");
    let lies_in = |names: &str| (0..folders.len()).any(|at| among(names, folders[at]) && is_tools(at));
    // GitHub's workflows are not an agent's.
    let holds_commands = lies_in("commands command prompts")
        || lies_in("workflows") && !folders.contains(&".github")
        || (0..folders.len()).any(|at| folders[at] == "commands" && is_plugins(at));
    Some(match () {
        () if ends(".prompt.md") || ends(".md .toml") && holds_commands && lower != "readme.md" => Kind::Command,
        () if ends(".mdc .instructions.md .skill.md") || ends(".md") && lies_in("rules steering") => Kind::Rule,
        () if lower == "system.md" && !folders.is_empty() => Kind::Pattern,
        () if ends(".md .markdown .mdx .txt") => Kind::Note,
        () if ends(".html .htm") => Kind::Page,
        () if ends(".docx .doc .odt .rtf .pdf .mhtml .mht") => Kind::Document,
        () if ends(".skill") => Kind::Upload,
        () if ends(".zip") => Kind::Zip,
        () if ends(".json .yaml .yml .toml") => Kind::Data,
        () => return None,
    })
}

/// What a tree's paths say of its folders.
struct Marks<'a> {
    /// The roots of plugins and extensions.
    plugins: HashSet<&'a str>,
    patterns: HashSet<&'a str>,
    is_program: bool,
    /// Zipping a folder wraps everything in it, and then that is the top.
    top: &'a str,
}

impl<'a> Marks<'a> {
    fn of(files: &[&'a str], packs: &[&'a str]) -> Self {
        let firsts: HashSet<_> = files.iter().chain(packs).map(|path| path.split('/').next().unwrap_or(path)).collect();
        let top = firsts.iter().copied().find(|first| firsts.len() == 1 && !files.contains(first)).unwrap_or_default();
        let marked = |path: &'a str| {
            let mark = ancestors(path).chain([path]).find(|place| among(PLUGIN_MARKS, name_of(place)))?;
            Some(parent_of(mark))
        };
        // A plugin need not have a manifest.
        let beside_commands = files.iter().chain(packs).map(|path| parent_of(path));
        let beside_commands = beside_commands.filter(|folder| among("skills agents hooks", name_of(folder)));
        let with_commands: HashSet<_> = files
            .iter()
            .flat_map(|path| ancestors(path))
            .filter(|it| name_of(it) == "commands")
            .map(parent_of)
            .collect();
        let unmarked = beside_commands.map(parent_of).filter(|root| with_commands.contains(root));
        let unmarked =
            unmarked.chain(with_commands.iter().copied().filter(|root| name_of(parent_of(root)) == "plugins"));
        let mut plugins: HashSet<_> = files.iter().copied().filter_map(marked).chain(unmarked).collect();
        plugins.extend((top == "commands").then_some(""));
        let patterns = files.iter().filter(|path| name_of(path) == "system.md").map(|path| parent_of(path)).collect();
        let is_program = files.iter().any(|path| parent_of(path) == top && among(PROGRAM_MARKS, name_of(path)));
        Self { plugins, patterns, is_program, top }
    }

    fn passes_over(&self, path: &str) -> Option<Why> {
        let (name, folder) = (name_of(path), parent_of(path));
        let is_tools = |root: &str| self.plugins.contains(root) || is_tool_folder(name_of(root));
        let part = |part: &str| ancestors(path).any(|it| name_of(it) == part && is_tools(parent_of(it)));
        let is_readme = stem(name).split('.').next().is_some_and(|first| first.eq_ignore_ascii_case("readme"));
        if part("agents") {
            Some(Why::Subagent)
        } else if part("hooks") {
            Some(Why::Hook)
        } else if name == ".mcp.json" {
            Some(Why::McpServer)
        } else if self.patterns.contains(folder) && among("user.md README.md", name)
            || is_readme && (folder == self.top || self.plugins.contains(folder))
            || among(PROJECT_PAPERS, name.split('.').next().unwrap_or(name))
            || path.contains(".github/ISSUE_TEMPLATE/")
            || [name, name_of(folder)].iter().any(|name| among(PLUGIN_MARKS, name))
        {
            Some(Why::ProjectPaper)
        } else {
            None
        }
    }

    /// In a project, the Markdown and the documents are about its playbooks or its code. Anywhere else they are
    /// what the user has come for. A rule file makes no project.
    fn is_project(&self, files: &[Loose], has_packs: bool) -> bool {
        let count = |kinds: &[Kind]| files.iter().filter(|file| kinds.contains(&file.kind)).count();
        let (commands, is_marked) =
            (count(&[Kind::Command, Kind::Pattern]), self.is_program || !self.plugins.is_empty());
        has_packs || commands > 0 && (is_marked || commands > count(&[Kind::Note, Kind::Page]))
    }

    fn choose(&self, sorted: &mut Sorted, is_project: bool) {
        let is_plain = |file: &Loose| file.path.to_lowercase().ends_with(".txt");
        let count = |kind| sorted.loose.iter().filter(|file| file.kind == kind && !is_plain(file)).count();
        let (notes, pages) = (count(Kind::Note), count(Kind::Page));
        let has_only_plain = !is_project && !self.is_program && sorted.loose.iter().all(is_plain);
        for mut file in std::mem::take(&mut sorted.loose) {
            let (folder, name) = (parent_of(&file.path), name_of(&file.path).to_lowercase());
            let is_wanted = !is_project || is_procedure(folder, self.top);
            let is_at_top = folder == self.top || folder.is_empty();
            let why = match file.kind {
                // Deeper down, these are nearly always some program's settings.
                Kind::Data if is_at_top || name.ends_with(".toml") || file.path.to_lowercase().contains("recipe") => {
                    file.only_if_evident = true;
                    None
                }
                Kind::Data => Some(Why::Other),
                Kind::Note if is_plain(&file) && !has_only_plain => Some(Why::PlainText),
                Kind::Note if !is_wanted && is_at_top => {
                    file.only_if_evident = true;
                    None
                }
                Kind::Note | Kind::Page | Kind::Document | Kind::Zip if !is_wanted => Some(Why::Documentation),
                Kind::Page if self.is_program || pages < notes && notes > 2 => Some(Why::SitePage),
                Kind::Page if is_at_top && pages > 1 && name == "index.html" => Some(Why::Contents),
                _ => None,
            };
            match why {
                Some(why) => sorted.passed.push((why, file.path)),
                None => sorted.loose.push(file),
            }
        }
    }
}

/// Whether a folder of a project is one of procedures. The project's own name says nothing.
fn is_procedure(folder: &str, top: &str) -> bool {
    let mut inner = folder.split('/').skip(usize::from(!top.is_empty()));
    inner.any(|part| among(PROCEDURE_FOLDERS, &part.to_lowercase()))
}

/// Files of one name in different folders each get their folder's name too, so that neither is mistaken for the other.
fn tell_apart(files: &mut [Loose]) {
    // Nearest first, and from above a tool's own folders.
    let folders = |file: &Loose| {
        let mut folders: Vec<String> = parent_of(&file.path).split_terminator('/').map(str::to_owned).collect();
        let tools = folders.iter().position(|it| is_tool_folder(it) || file.kind == Kind::Command && it == "commands");
        let own = usize::from(file.kind == Kind::Pattern || file.is_index());
        folders.truncate(tools.unwrap_or(folders.len().saturating_sub(own)));
        folders.reverse();
        folders
    };
    let mut namesakes: HashMap<Name, Vec<Vec<String>>> = HashMap::new();
    for file in files.iter().filter(|file| !file.only_if_evident && age(&file.path) == Age::Live) {
        Name::slug(&file.name).into_iter().for_each(|name| namesakes.entry(name).or_default().push(folders(file)));
    }
    // The nearest level at which they do not all lie in a folder of the same name.
    let level = |all: &[Vec<String>]| {
        let deepest = all.iter().map(Vec::len).max().unwrap_or(0);
        (0..deepest).find(|level| all.iter().any(|folders| folders.get(*level) != all[0].get(*level)))
    };
    let levels: HashMap<_, _> = namesakes.iter().filter_map(|(name, all)| Some((name, level(all)?))).collect();
    for file in files {
        let level = Name::slug(&file.name).and_then(|name| levels.get(&name).copied());
        if let Some(folder) = level.and_then(|level| folders(file).into_iter().nth(level)) {
            file.name = format!("{} {}", words(&folder), file.name);
        }
    }
}
