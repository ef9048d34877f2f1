ALTER TABLE runs ADD COLUMN label TEXT NOT NULL DEFAULT '';
ALTER TABLE runs ADD COLUMN rolled_back INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN around TEXT NOT NULL DEFAULT '{}'; -- JSON

-- Apart from the steps, so that a note can be added while another process walks them.
CREATE TABLE run_entries (
    key INTEGER PRIMARY KEY,
    run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    position INTEGER NOT NULL,
    at INTEGER NOT NULL,
    who TEXT,
    what TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX run_entries_by_run ON run_entries (run, position);

CREATE TABLE run_files (
    run TEXT NOT NULL REFERENCES runs (id) ON DELETE CASCADE,
    digest TEXT NOT NULL,
    bytes BLOB NOT NULL,
    UNIQUE (run, digest)
) STRICT;

-- What the user has said of how a playbook's instructions are to be read as steps.
CREATE TABLE readings (
    playbook TEXT PRIMARY KEY REFERENCES playbooks (id) ON DELETE CASCADE,
    said TEXT NOT NULL -- JSON
) STRICT;
