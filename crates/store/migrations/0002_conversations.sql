CREATE TABLE conversations (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    renamed INTEGER NOT NULL DEFAULT 0, -- until then, the title follows the first turn
    updated_at INTEGER NOT NULL
) STRICT;

CREATE TABLE turns (
    key INTEGER PRIMARY KEY, -- gives the order, which a clock cannot
    id TEXT NOT NULL UNIQUE,
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    model TEXT,
    status TEXT NOT NULL,
    error_code TEXT,
    error_message TEXT,
    created_at INTEGER NOT NULL,
    input TEXT NOT NULL,
    answer TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX turns_by_conversation ON turns (conversation);

-- A turn refers to the playbooks that it used and holds none of their text. So purging a playbook
-- erases it from every conversation, and the turns remain.
CREATE TABLE turn_playbooks (
    key INTEGER PRIMARY KEY,
    turn TEXT NOT NULL REFERENCES turns (id) ON DELETE CASCADE,
    revision TEXT NOT NULL REFERENCES revisions (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    how TEXT NOT NULL,
    arguments TEXT NOT NULL,
    UNIQUE (turn, revision)
) STRICT;
CREATE INDEX turn_playbooks_by_revision ON turn_playbooks (revision);
