ALTER TABLE turns ADD COLUMN usage TEXT; -- JSON

-- A row is written before its tool runs, so a crash cannot hide a call.
CREATE TABLE tool_calls (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    conversation TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    -- A call whose outcome is unknown outlasts its turn, so that regenerating cannot repeat it unasked.
    turn TEXT REFERENCES turns (id) ON DELETE SET NULL,
    tool TEXT NOT NULL,
    state TEXT NOT NULL,
    scope TEXT, -- of the first thing that it asked at the gate
    settled INTEGER NOT NULL DEFAULT 0, -- its outcome is unknown, and the user has since allowed it again
    subject TEXT, -- the name of the playbook whose text the arguments or the output may hold
    millis INTEGER NOT NULL,
    output_chars INTEGER NOT NULL,
    preview TEXT NOT NULL,
    sources TEXT NOT NULL DEFAULT '[]', -- JSON
    arguments TEXT NOT NULL,
    output TEXT NOT NULL DEFAULT ''
) STRICT;
CREATE INDEX tool_calls_by_conversation ON tool_calls (conversation);
CREATE INDEX tool_calls_by_turn ON tool_calls (turn);
CREATE INDEX tool_calls_by_subject ON tool_calls (subject) WHERE subject IS NOT NULL;

-- Only a purge deletes revisions.
CREATE TRIGGER purge_erases_calls AFTER DELETE ON revisions BEGIN
    DELETE FROM tool_calls WHERE subject = OLD.name;
END;

-- In the library rather than in memory, so that any window or process can answer.
CREATE TABLE approvals (
    id TEXT PRIMARY KEY,
    call TEXT NOT NULL UNIQUE REFERENCES tool_calls (id) ON DELETE CASCADE,
    effect TEXT NOT NULL,
    scope TEXT,
    revision TEXT REFERENCES revisions (id) ON DELETE SET NULL, -- of the playbook that a grant would be for
    repeats INTEGER NOT NULL,
    decision TEXT
) STRICT;

CREATE TABLE grants (
    id TEXT PRIMARY KEY,
    playbook TEXT NOT NULL REFERENCES playbooks (id) ON DELETE CASCADE,
    tool TEXT NOT NULL,
    scope TEXT,
    created_at INTEGER NOT NULL
) STRICT;
CREATE INDEX grants_by_playbook ON grants (playbook);

-- Here, so that no way of changing a playbook can forget it.
CREATE TRIGGER grants_lapse AFTER INSERT ON revisions WHEN NEW.origin NOT IN ('editor', 'chat') BEGIN
    INSERT INTO changes SELECT 'settings', 1 FROM grants WHERE playbook = NEW.playbook
        ON CONFLICT DO UPDATE SET counter = counter + 1;
    DELETE FROM grants WHERE playbook = NEW.playbook;
END;

-- Apart from the turns, so that deleting a conversation does not reset the day's cap.
CREATE TABLE spending (
    day TEXT PRIMARY KEY, -- the local date
    micro_dollars INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
