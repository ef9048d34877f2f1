//! Using a playbook by its name: `/name args`.

use nucleo_matcher::pattern::{AtomKind, CaseMatching, Normalization, Pattern};
use nucleo_matcher::{Config, Matcher, Utf32Str};
use playbook_pack::{Filled, Layer, Name, Site};
use playbook_store::{Db, Playbook, RevisionId};

use super::Library;
use crate::base::{Caller, Code, Error, Result};

const MENU_LENGTH: u32 = 50;
const SUGGESTIONS: usize = 3;
/// Jaro-Winkler similarity below which a name is no longer a likely typo.
const NEAR: f64 = 0.8;

/// Splits `/name args` or `/owner/name args`. Text that starts with a path, such as `/etc/hosts is empty`,
/// is an ordinary request, so the part before a second slash must be an owner that this library has seen.
pub(crate) fn parse_command<'a>(db: &Db, text: &'a str) -> Result<Option<(&'a str, &'a str)>> {
    let Some(command) = text.trim_start().strip_prefix(['/', '／']) else { return Ok(None) };
    let (name, arguments) = command.split_once(char::is_whitespace).unwrap_or((command, ""));
    let is_command = match name.split_once('/') {
        Some((owner, name)) => !name.contains('/') && db.knows_owner(&owner.to_lowercase())?,
        None => name.starts_with(char::is_alphanumeric),
    };
    Ok(is_command.then(|| (name, arguments.trim())))
}

/// A typed `name` or `owner/name` as the library spells it.
pub(crate) fn normalized(typed: &str) -> String {
    let slug = |name: &str| Name::slug(name).map_or_else(|| name.to_owned(), |name| name.to_string());
    typed.split_once('/').map_or_else(|| slug(typed), |(owner, name)| format!("{}/{}", slug(owner), slug(name)))
}

/// The playbook of that name, in any letter case, or an error that suggests near ones.
pub(crate) fn find(db: &Db, name: &str) -> Result<Playbook> {
    let wanted = normalized(name);
    if let Some(playbook) = db.playbook_named(&wanted)? {
        return Ok(playbook);
    }
    let near = near(db, name)?;
    let advice = if db.trashed_playbook_named(&wanted)?.is_some() {
        " It is in the trash, where you can restore it.".to_owned()
    } else if near.is_empty() {
        String::new()
    } else {
        format!(" Did you mean {}?", near.join(" or "))
    };
    Err(Error::new(Code::UnknownPlaybook, format!("No playbook is named \"{name}\".{advice}")))
}

/// Refuses a playbook that `caller` may not use now.
pub(crate) fn require_usable(caller: Caller, playbook: &Playbook) -> Result<()> {
    let name = &playbook.call_name;
    let (code, message) = if playbook.trashed_at.is_some() && playbook.owner.is_some() {
        (Code::UnknownPlaybook, format!("\"{name}\" has been removed. Add it again to use it."))
    } else if playbook.withdrawn {
        (
            Code::Withdrawn,
            format!("\"{name}\" is no longer shared. Remove it, or make your own copy to go on using it."),
        )
    } else if playbook.trashed_at.is_some() {
        (Code::UnknownPlaybook, format!("\"{name}\" is in the trash. Restore it to use it."))
    } else if let Some(layer) = playbook.off_by.filter(|layer| *layer != Layer::User) {
        (Code::Disabled, format!("\"{name}\" is switched off by {layer}."))
    } else if !playbook.enabled {
        (Code::Disabled, format!("\"{name}\" is switched off. Switch it on to use it."))
    } else if caller == Caller::User && !playbook.invocation.by_user() {
        (
            Code::NotInvocable,
            format!("\"{name}\" cannot be run by name: only the agent may choose it (user-invocable: false)."),
        )
    } else if caller != Caller::User && !playbook.invocation.by_model() {
        (Code::NotInvocable, format!("\"{name}\" runs only when the user types /{name}."))
    } else {
        return Ok(());
    };
    Err(Error::new(code, message))
}

impl Library {
    /// The playbook of that name, if `caller` may run it now.
    pub fn runnable_named(&self, caller: Caller, name: &str) -> Result<Playbook> {
        let playbook = self.usable_named(caller, name)?;
        self.require_surface(&playbook).map(|()| playbook)
    }

    fn usable_named(&self, caller: Caller, name: &str) -> Result<Playbook> {
        self.take_up_config()?;
        let playbook = self.home.read(|db| find(db, name))?;
        require_usable(caller, &playbook).map(|()| playbook)
    }

    /// The body of a playbook with its arguments filled in.
    pub fn render(&self, caller: Caller, name: &str, arguments: &str) -> Result<String> {
        self.render_revision(&self.usable_named(caller, name)?.revision, arguments)
    }

    pub(crate) fn render_revision(&self, revision: &RevisionId, arguments: &str) -> Result<String> {
        Ok(self.fill_revision(revision, arguments)?.text)
    }

    pub(crate) fn fill_revision(&self, revision: &RevisionId, arguments: &str) -> Result<Filled> {
        let skill = self.home.read(|db| Ok(db.skill(revision)?))?;
        let folder = skill.needs_folder().then(|| self.pack_folder(revision)).transpose()?;
        let site = folder.map(|it| Site { folder: it.own.display().to_string(), root: it.root.display().to_string() });
        Ok(skill.fill(arguments, site.as_ref())?)
    }

    /// The `/` menu for what has been typed after the slash: best match first, then pinned, then by name.
    pub fn complete_name(&self, caller: Caller, typed: &str) -> Result<Vec<Playbook>> {
        caller.require_user("open the menu of playbooks")?;
        let pattern = Pattern::new(typed, CaseMatching::Ignore, Normalization::Smart, AtomKind::Fuzzy);
        let mut matcher = Matcher::new(Config::DEFAULT);
        let mut buffer = Vec::new();
        self.home.read(|db| {
            let mut matches = Vec::new();
            for playbook in db.callable(self.home.surface, typed.is_empty().then_some(MENU_LENGTH))? {
                let name = playbook.with_owner.filter(|_| typed.contains('/')).unwrap_or(playbook.call_name);
                if let Some(score) = pattern.score(Utf32Str::new(&name, &mut buffer), &mut matcher) {
                    matches.push(((name == typed, name.starts_with(typed), score), playbook.id));
                }
            }
            matches.sort_by_key(|(order, _)| std::cmp::Reverse(*order));
            matches.iter().take(MENU_LENGTH as usize).map(|(_, id)| Ok(db.playbook(id)?)).collect()
        })
    }

    /// Names that `name` may be a slip for, nearest first.
    pub fn near_names(&self, caller: Caller, name: &str) -> Result<Vec<String>> {
        caller.require_user("open the menu of playbooks")?;
        self.home.read(|db| near(db, name))
    }
}

fn near(db: &Db, typed: &str) -> Result<Vec<String>> {
    // Other tools put a plugin's name before its command's.
    let typed = normalized(typed.rsplit([':', '：']).next().unwrap_or(typed));
    let mut near: Vec<(f64, String)> = db
        .usable(None)?
        .into_iter()
        .filter(|playbook| playbook.invocation.by_user())
        .map(|playbook| playbook.call_name)
        .map(|name| {
            let floor = if typed.len() > 2 && name.contains(&typed) { NEAR } else { 0.0 };
            (strsim::jaro_winkler(&typed, &name).max(floor), name)
        })
        .filter(|(similarity, _)| *similarity >= NEAR)
        .collect();
    near.sort_by(|a, b| b.0.total_cmp(&a.0));
    Ok(near.into_iter().take(SUGGESTIONS).map(|(_, name)| name).collect())
}
