-- One counter a topic. Every write raises its own, which is how other processes notice it.
CREATE TABLE changes (
    topic TEXT PRIMARY KEY,
    counter INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE TABLE settings (
    key TEXT PRIMARY KEY,
    value TEXT NOT NULL -- JSON
) STRICT, WITHOUT ROWID;

CREATE TABLE files (
    key INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE, -- SHA-256
    bytes BLOB NOT NULL
) STRICT;

CREATE TABLE packs (
    key INTEGER PRIMARY KEY,
    digest TEXT NOT NULL UNIQUE
) STRICT;

CREATE TABLE pack_files (
    pack INTEGER NOT NULL REFERENCES packs ON DELETE CASCADE,
    path TEXT NOT NULL,
    file INTEGER NOT NULL REFERENCES files,
    executable INTEGER NOT NULL,
    PRIMARY KEY (pack, path)
) STRICT, WITHOUT ROWID;
CREATE INDEX pack_files_by_file ON pack_files (file);

CREATE TABLE playbooks (
    key INTEGER PRIMARY KEY, -- also the row in playbook_text
    id TEXT NOT NULL UNIQUE,
    name TEXT NOT NULL,
    head TEXT NOT NULL, -- a revision's id
    visibility TEXT NOT NULL DEFAULT 'private',
    pinned INTEGER NOT NULL DEFAULT 0,
    enabled INTEGER NOT NULL DEFAULT 1,
    updated_at INTEGER NOT NULL,
    trashed_at INTEGER,
    -- Copied from the head's SKILL.md, so that a list reads no file.
    invocation TEXT NOT NULL,
    argument_hint TEXT,
    description TEXT NOT NULL,
    summary TEXT NOT NULL
) STRICT;
CREATE UNIQUE INDEX playbooks_by_name ON playbooks (name) WHERE trashed_at IS NULL;

CREATE TABLE revisions (
    key INTEGER PRIMARY KEY, -- gives the order, which a clock cannot
    id TEXT NOT NULL UNIQUE,
    playbook TEXT NOT NULL REFERENCES playbooks (id) ON DELETE CASCADE,
    parent TEXT,
    merged TEXT, -- the second parent
    pack INTEGER NOT NULL REFERENCES packs,
    name TEXT NOT NULL, -- the playbook's name at the time
    origin TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX revisions_by_playbook ON revisions (playbook);
CREATE INDEX revisions_by_pack ON revisions (pack);

CREATE TABLE tags (
    playbook TEXT NOT NULL REFERENCES playbooks (id) ON DELETE CASCADE,
    tag TEXT NOT NULL,
    PRIMARY KEY (playbook, tag)
) STRICT, WITHOUT ROWID;

-- No foreign key: a draft comes before its playbook's first save.
CREATE TABLE drafts (
    playbook TEXT PRIMARY KEY,
    draft TEXT NOT NULL, -- JSON
    updated_at INTEGER NOT NULL
) STRICT;

CREATE VIRTUAL TABLE playbook_text USING fts5 (
    name, description, body,
    content = '', contentless_delete = 1, tokenize = 'porter unicode61 remove_diacritics 2'
);
-- Room for a whole batch of an import, which then makes one segment and needs no merging.
INSERT INTO playbook_text (playbook_text, rank) VALUES ('hashsize', 16777216);
