//! The layers of overrides, and keeping each playbook's row as they leave it.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use playbook_pack::{Change, ConfigEntry, Layer, Override, Plan, Resolved, Setting, Skill};

use crate::values::{Json, Word};
use crate::{Db, Error, NewRevision, Playbook, PlaybookId, Result};

impl Db<'_> {
    /// Every layer above the author's. The config file's entry for `name` comes before that for `owner/name`.
    pub fn layers(&self, id: &PlaybookId) -> Result<Vec<(Layer, Override)>> {
        self.all(
            "SELECT 'config', said, c.owner FROM playbooks p JOIN configured c ON c.name = p.name
             WHERE p.id = ?1 AND c.owner IN ('', p.owner)
             UNION ALL SELECT layer, said, '' FROM overrides WHERE playbook = ?1 ORDER BY 3",
            [id],
            |row| Ok((row.get::<_, Word<_>>(0)?.0, row.get::<_, Json<_>>(1)?.0)),
        )
    }

    /// The head with the layers below `top` on it. A playbook.yaml that cannot be read makes nothing
    /// editable, and the playbook can still be switched off.
    pub fn resolved_below(&self, playbook: &Playbook, top: Layer) -> Result<Resolved> {
        let plan = match self.plan(&playbook.revision) {
            Err(Error::Pack(_)) => Plan::default(),
            plan => plan?,
        };
        Ok(Resolved::new(plan, self.layers(&playbook.id)?.iter().filter(|(layer, _)| *layer < top)))
    }

    pub fn override_of(&self, id: &PlaybookId, layer: Layer) -> Result<Override> {
        let sql = "SELECT said FROM overrides WHERE playbook = ? AND layer = ?";
        Ok(self.optional(sql, (id, Word(layer)), |row| Ok(row.get::<_, Json<_>>(0)?.0))?.unwrap_or_default())
    }

    /// Of all playbooks for which that layer says anything.
    pub fn overrides_in(&self, layer: Layer) -> Result<HashMap<PlaybookId, Override>> {
        let sql = "SELECT playbook, said FROM overrides WHERE layer = ?";
        let rows = self.all(sql, [Word(layer)], |row| Ok((row.get(0)?, row.get::<_, Json<_>>(1)?.0)))?;
        Ok(rows.into_iter().collect())
    }

    /// Clears, then sets, in the user's layer. One change that the layers below forbid refuses them all.
    pub fn change_override(&self, id: &PlaybookId, clear: &[Setting], set: &[Change]) -> Result<()> {
        let below = self.resolved_below(&self.playbook(id)?, Layer::User)?;
        let mut said = self.override_of(id, Layer::User)?;
        clear.iter().for_each(|setting| said.clear(setting));
        self.put_override(id, Layer::User, &below.write(said, set).map_err(playbook_pack::Error::from)?)
    }

    /// Stores a layer unchecked. What it may not say is ignored.
    pub fn put_override(&self, id: &PlaybookId, layer: Layer, said: &Override) -> Result<()> {
        if self.override_of(id, layer)? == *said {
            return Ok(());
        }
        if said.is_empty() {
            self.execute("DELETE FROM overrides WHERE playbook = ? AND layer = ?", (id, Word(layer)))?;
        } else {
            self.execute("REPLACE INTO overrides VALUES (?, ?, ?)", (id, Word(layer), Json(said)))?;
        }
        self.resolve_again(id)
    }

    /// Replaces the config file's layer.
    pub fn set_configured(&self, entries: &[ConfigEntry]) -> Result<()> {
        let old = self.all("SELECT name, owner, said FROM configured", [], |row| {
            Ok(((row.get(0)?, row.get(1)?), row.get::<_, Json<_>>(2)?.0))
        })?;
        let old: BTreeMap<(String, String), Override> = old.into_iter().collect();
        let key = |entry: &ConfigEntry| (entry.name.to_string(), entry.owner.clone().unwrap_or_default());
        let new: BTreeMap<_, _> = entries.iter().map(|entry| (key(entry), entry.said.clone())).collect();
        self.execute("DELETE FROM configured", [])?;
        for ((name, owner), said) in &new {
            self.execute("INSERT INTO configured VALUES (?, ?, ?)", (name, owner, Json(said)))?;
        }
        let changed = old.keys().chain(new.keys()).filter(|key| old.get(key) != new.get(key));
        let names = Json(changed.map(|(name, _)| name).collect::<BTreeSet<_>>());
        let sql = "SELECT id FROM playbooks WHERE name IN (SELECT value FROM json_each(?))";
        self.all(sql, [names], |row| row.get(0))?.iter().try_for_each(|id| self.resolve_again(id))
    }

    /// Indexes a new head, and writes its row as the layers leave it.
    pub(crate) fn present(&self, key: i64, new: NewRevision) -> Result<()> {
        let resolved = Resolved::new(Plan::of(new.pack).unwrap_or_default(), &self.layers(new.playbook)?);
        let skill = new.pack.skill();
        self.index(key, new.name, &resolved.summary(skill), &skill.body);
        self.write_resolved(new.playbook, skill, &resolved)
    }

    /// For when a playbook's layers may have changed, and its head has not.
    pub(crate) fn resolve_again(&self, id: &PlaybookId) -> Result<()> {
        let playbook = self.playbook(id)?;
        let (skill, resolved) = (self.skill(&playbook.revision)?, self.resolved_below(&playbook, Layer::Run)?);
        let summary = resolved.summary(&skill);
        let sql = "SELECT key FROM playbooks WHERE id = ? AND summary <> ?";
        if let Some(key) = self.optional(sql, (id, &summary), |row| row.get(0))? {
            self.index(key, &playbook.name, &summary, &skill.body);
            self.forget_embedding(&playbook.revision)?;
        }
        self.write_resolved(id, &skill, &resolved)
    }

    /// For when a SKILL.md has come to be read differently.
    pub(crate) fn read_heads_again(&self) -> Result<()> {
        for (id, head) in self.all("SELECT id, head FROM playbooks", [], |row| Ok((row.get(0)?, row.get(1)?)))? {
            // One that is damaged must not keep the rest of the library from opening.
            let Ok(skill) = self.skill(&head) else { continue };
            self.execute("UPDATE playbooks SET invocation = ? WHERE id = ?", (Word(skill.invocation), &id))?;
            self.resolve_again(&id)?;
        }
        Ok(())
    }

    fn write_resolved(&self, id: &PlaybookId, skill: &Skill, resolved: &Resolved) -> Result<()> {
        let Resolved { plan, .. } = resolved;
        self.execute(
            "UPDATE playbooks SET (title, description, summary, surfaces, off_by, enabled) = (?2, ?3, ?4, ?5, ?6, ?6 IS NULL)
             WHERE id = ?1 AND (title, description, summary, surfaces, off_by) IS NOT (?2, ?3, ?4, ?5, ?6)",
            (
                id,
                resolved.title(skill),
                resolved.description(skill),
                resolved.summary(skill),
                Json(plan.allowed_surfaces()),
                resolved.off_by().map(Word),
            ),
        )
        .map(drop)
    }
}
