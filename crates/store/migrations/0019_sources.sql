-- A git repository, a folder in one, or a plugin of a marketplace.
CREATE TABLE sources (
    id TEXT PRIMARY KEY,
    address TEXT NOT NULL UNIQUE, -- JSON
    commit_id TEXT NOT NULL,
    checked_at INTEGER NOT NULL,
    problem TEXT
) STRICT;

CREATE TABLE installed (
    playbook TEXT PRIMARY KEY REFERENCES playbooks (id) ON DELETE CASCADE,
    source TEXT NOT NULL REFERENCES sources (id) ON DELETE CASCADE,
    -- Its path and its name in the repository.
    place TEXT NOT NULL,
    name TEXT NOT NULL,
    -- The digest of what was last taken from there.
    base TEXT NOT NULL,
    -- What is there now, until the user has reviewed it.
    waiting INTEGER REFERENCES packs (key),
    problem TEXT
) STRICT;

CREATE INDEX installed_by_source ON installed (source);
CREATE INDEX installed_by_waiting ON installed (waiting);
