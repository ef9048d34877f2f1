-- What the user has deleted and can still take back. It is hidden everywhere, and erased soon after.
CREATE TABLE deletions (
    id TEXT PRIMARY KEY, -- of a conversation, a run, an example or a misfire
    deleted TEXT NOT NULL, -- JSON: which of these it is
    deleted_at INTEGER NOT NULL
) STRICT;
