//! The catalog as last seen, for browsing offline.

use playbook_protocol::{CatalogEntry, CatalogPage, CatalogQuery, Current, Handle, PublicId};

use super::{Audience, Json};
use crate::{Db, Result};

/// A preview holds whole files, so only the latest are kept.
const PREVIEWS_KEPT: u32 = 100;

const MATCHING: &str = "FROM catalog c WHERE audience = ?1
    AND NOT EXISTS (SELECT 1 FROM json_each(?2) WHERE NOT instr(words, value))
    AND (?3 IS NULL OR name = ?3) AND (?4 IS NULL OR owner = ?4)
    AND (?5 IS NULL OR owner <> ?5 AND NOT EXISTS (
        SELECT 1 FROM subscriptions s WHERE s.audience = ?1 AND s.public_id = c.public_id AND count % 2 = 1))";

impl Db<'_> {
    pub fn keep_listed(&self, audience: &Audience, entries: &[CatalogEntry]) -> Result<()> {
        for entry in entries {
            let CatalogEntry { playbook, owner, name, description, .. } = entry;
            let words = format!("{owner} {name} {description}").to_lowercase();
            let row = (audience, playbook.as_str(), name, owner.as_str(), words, Json(entry));
            self.execute("REPLACE INTO catalog VALUES (?, ?, ?, ?, ?, ?)", row)?;
        }
        Ok(())
    }

    /// Forgets what a page of the whole catalog would have shown, by name, from `first` to `last`.
    /// An open end reaches the catalog's own. With `user`, what that user could not add stays.
    pub fn forget_listed_between(
        &self,
        audience: &Audience,
        user: Option<&Handle>,
        first: Option<&str>,
        last: Option<&str>,
    ) -> Result<()> {
        let sql = format!(
            "DELETE FROM catalog WHERE rowid IN (
                 SELECT rowid {MATCHING} AND (?6 IS NULL OR name > ?6) AND (?7 IS NULL OR name < ?7))"
        );
        let none = None::<&str>;
        self.execute(&sql, (audience, "[]", none, none, user.map(Handle::as_str), first, last)).map(drop)
    }

    pub fn forget_listed(&self, id: &PublicId) -> Result<()> {
        self.execute("DELETE FROM catalog WHERE public_id = ?", [id.as_str()])?;
        self.execute("DELETE FROM previews WHERE public_id = ?", [id.as_str()]).map(drop)
    }

    /// Answers a query as the server would, but by name. `skip` stands in for its `after`.
    pub fn listed(&self, audience: &Audience, user: &Handle, query: &CatalogQuery, skip: u32) -> Result<CatalogPage> {
        let typed = query.q.as_deref().unwrap_or_default().to_lowercase();
        let words = Json(typed.split_whitespace().collect::<Vec<_>>());
        let user = query.addable.unwrap_or(false).then_some(user.as_str());
        let (name, owner, limit) = (&query.name, &query.owner, query.limit.unwrap_or(u32::MAX));
        let entries = self.all(
            &format!("SELECT entry {MATCHING} ORDER BY name, public_id LIMIT ?6 OFFSET ?7"),
            (audience, &words, name, owner, user, limit, skip),
            |row| Ok(row.get::<_, Json<_>>(0)?.0),
        )?;
        let count = format!("SELECT count(*) {MATCHING}");
        let total = self.optional(&count, (audience, &words, name, owner, user), |row| row.get(0))?.unwrap_or(0);
        Ok(CatalogPage { entries, total, next: None })
    }

    pub fn keep_preview(&self, audience: &Audience, id: &PublicId, current: &Current) -> Result<()> {
        self.execute("REPLACE INTO previews VALUES (?, ?, ?)", (audience, id.as_str(), Json(current)))?;
        let sql = "DELETE FROM previews WHERE rowid NOT IN (SELECT rowid FROM previews ORDER BY rowid DESC LIMIT ?)";
        self.execute(sql, [PREVIEWS_KEPT]).map(drop)
    }

    pub fn preview(&self, audience: &Audience, id: &PublicId) -> Result<Option<Current>> {
        let sql = "SELECT current FROM previews WHERE audience = ? AND public_id = ?";
        self.optional(sql, (audience, id.as_str()), |row| Ok(row.get::<_, Json<_>>(0)?.0))
    }
}
