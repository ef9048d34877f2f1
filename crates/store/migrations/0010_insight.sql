-- Why a turn used the playbooks that it did. It names none of them, so a purge has nothing to erase here.
CREATE TABLE turn_reasons (
    turn TEXT PRIMARY KEY REFERENCES turns (id) ON DELETE CASCADE,
    reasons TEXT NOT NULL -- JSON
) STRICT, WITHOUT ROWID;

CREATE TABLE turn_candidates (
    turn TEXT NOT NULL REFERENCES turns (id) ON DELETE CASCADE,
    place INTEGER NOT NULL,
    playbook TEXT NOT NULL REFERENCES playbooks (id) ON DELETE CASCADE,
    candidate TEXT NOT NULL, -- JSON
    PRIMARY KEY (turn, place)
) STRICT, WITHOUT ROWID;
CREATE INDEX turn_candidates_by_playbook ON turn_candidates (playbook);

-- Holds no text, so it can outlast its conversation, and the counts stay true.
CREATE TABLE uses (
    key INTEGER PRIMARY KEY,
    playbook TEXT NOT NULL REFERENCES playbooks (id) ON DELETE CASCADE,
    conversation TEXT REFERENCES conversations ON DELETE SET NULL,
    how TEXT NOT NULL,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX uses_by_playbook ON uses (playbook);
CREATE INDEX uses_by_conversation ON uses (conversation);

-- A request for which the user said that this playbook was the wrong one.
CREATE TABLE misfires (
    id TEXT NOT NULL UNIQUE,
    playbook TEXT NOT NULL REFERENCES playbooks (id) ON DELETE CASCADE,
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    created_at INTEGER NOT NULL,
    text TEXT NOT NULL
) STRICT;
CREATE INDEX misfires_by_playbook ON misfires (playbook);
CREATE INDEX misfires_by_conversation ON misfires (conversation);

UPDATE turns SET usage = json_insert(usage, '$.cachedTokens', 0) WHERE usage IS NOT NULL;
