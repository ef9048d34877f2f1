//! The test requests in stored packs.

use playbook_pack::TestRequests;

use crate::{Db, Result, RevisionId};

impl Db<'_> {
    /// Empty if the pack has none. The inner error is that of a broken file, which is no fault of the library.
    pub fn test_requests(&self, revision: &RevisionId) -> Result<playbook_pack::Result<TestRequests>> {
        for path in TestRequests::PATHS {
            if let Some(file) = self.file(revision, path)? {
                return Ok(TestRequests::read(path, file.bytes()));
            }
        }
        Ok(Ok(TestRequests::default()))
    }

    /// The heads whose packs have a file of test requests.
    pub fn heads_with_test_requests(&self) -> Result<Vec<RevisionId>> {
        // The range spares a look-up for each of the paths in each pack.
        self.all(
            "SELECT p.head FROM playbooks p JOIN revisions r ON r.id = p.head WHERE EXISTS (
                 SELECT 1 FROM pack_files f
                 WHERE f.pack = r.pack AND f.path GLOB 'eval*' AND +f.path IN (SELECT value FROM json_each(?)))",
            [serde_json::to_string(&TestRequests::PATHS)?],
            |row| row.get(0),
        )
    }
}
