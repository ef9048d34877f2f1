//! The vectors of packs. What their bytes mean is routing's business.

use std::collections::HashMap;

use crate::{Db, Result, RevisionId};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Embedding {
    /// False while only the description has been embedded.
    pub whole: bool,
    pub vectors: Vec<u8>,
}

impl Db<'_> {
    pub fn embedding(&self, revision: &RevisionId, model: &str) -> Result<Option<Embedding>> {
        self.optional(
            "SELECT whole, vectors FROM revisions JOIN embeddings USING (pack) WHERE id = ? AND model = ?",
            (revision, model),
            |row| Ok(Embedding { whole: row.get(0)?, vectors: row.get(1)? }),
        )
    }

    /// The heads that `model` has embedded, and whether wholly.
    pub fn embedded_heads(&self, model: &str) -> Result<HashMap<RevisionId, bool>> {
        let sql = "SELECT head, whole FROM playbooks JOIN revisions r ON r.id = head JOIN embeddings USING (pack)
                   WHERE model = ?";
        Ok(self.all(sql, [model], |row| row.try_into())?.into_iter().collect())
    }

    /// Does nothing if the revision was purged meanwhile.
    pub fn put_embedding(&self, revision: &RevisionId, model: &str, embedding: &Embedding) -> Result<()> {
        let sql = "REPLACE INTO embeddings SELECT pack, ?, ?, ? FROM revisions WHERE id = ?";
        self.execute(sql, (model, embedding.whole, &embedding.vectors, revision)).map(drop)
    }

    /// Erases the vectors of packs that are no playbook's head any more.
    pub fn prune_embeddings(&self) -> Result<()> {
        let heads = "SELECT pack FROM playbooks JOIN revisions r ON r.id = head";
        self.execute(&format!("DELETE FROM embeddings WHERE pack NOT IN ({heads})"), []).map(drop)
    }
}
