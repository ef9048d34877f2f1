CREATE TABLE schedules (
    key INTEGER PRIMARY KEY,
    id TEXT NOT NULL UNIQUE,
    playbook TEXT NOT NULL REFERENCES playbooks (id) ON DELETE CASCADE,
    terms TEXT NOT NULL, -- JSON
    settled_until INTEGER NOT NULL, -- no time up to this one is still to fire
    paused TEXT,
    failures INTEGER NOT NULL DEFAULT 0, -- in a row
    changed_since TEXT -- the revision that the user last knew, while a change by someone else waits for a look
) STRICT;
CREATE INDEX schedules_by_playbook ON schedules (playbook);

-- For the same changes that end a playbook's grants.
CREATE TRIGGER schedules_wait AFTER UPDATE OF head ON playbooks
WHEN (SELECT origin FROM revisions WHERE id = NEW.head) NOT IN ('editor', 'chat')
 AND (SELECT pack FROM revisions WHERE id = NEW.head) <> (SELECT pack FROM revisions WHERE id = OLD.head) BEGIN
    INSERT INTO changes SELECT 'schedules', 1 FROM schedules WHERE playbook = NEW.id
        ON CONFLICT DO UPDATE SET counter = counter + 1;
    UPDATE schedules SET changed_since = coalesce(changed_since, OLD.head) WHERE playbook = NEW.id;
END;

CREATE TABLE firings (
    key INTEGER PRIMARY KEY, -- gives the order, which a clock cannot
    id TEXT NOT NULL UNIQUE,
    schedule TEXT REFERENCES schedules (id) ON DELETE SET NULL,
    playbook TEXT NOT NULL REFERENCES playbooks (id) ON DELETE CASCADE,
    cause TEXT NOT NULL, -- JSON
    due INTEGER NOT NULL,
    state TEXT NOT NULL,
    lease TEXT, -- the lock of the process that last took it up
    turn TEXT REFERENCES turns (id) ON DELETE SET NULL,
    message TEXT,
    seen INTEGER NOT NULL DEFAULT 0,
    cleared INTEGER NOT NULL DEFAULT 0
) STRICT;
-- The claim. No time fires twice, whatever the processes and the clock do.
CREATE UNIQUE INDEX firings_once ON firings (schedule, due) WHERE cause ->> 'kind' = 'time';
CREATE INDEX firings_by_schedule ON firings (schedule);
CREATE INDEX firings_by_playbook ON firings (playbook);
CREATE INDEX firings_by_turn ON firings (turn);
CREATE INDEX firings_open ON firings (key) WHERE state IN ('claimed', 'running', 'waiting');
CREATE INDEX firings_unseen ON firings (key) WHERE NOT seen;

CREATE TRIGGER announce_deleted_schedule AFTER DELETE ON schedules BEGIN
    INSERT INTO changes VALUES ('schedules', 1) ON CONFLICT DO UPDATE SET counter = counter + 1;
END;

-- The files that a schedule has seen in the folder that it watches.
CREATE TABLE arrivals (
    schedule TEXT NOT NULL REFERENCES schedules (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    stamp TEXT NOT NULL, -- its size and time
    volume INTEGER NOT NULL,
    since INTEGER, -- when it was first seen with this stamp; null once it needs no firing
    PRIMARY KEY (schedule, name)
) STRICT, WITHOUT ROWID;

-- A firing's conversation joins the list when the user opens it.
ALTER TABLE conversations ADD COLUMN listed INTEGER NOT NULL DEFAULT 1;
ALTER TABLE cards ADD COLUMN terms TEXT; -- JSON, of a proposed schedule
ALTER TABLE approvals ADD COLUMN answers TEXT; -- JSON: what the user has said before of the same call
ALTER TABLE tool_calls ADD COLUMN remark_bytes INTEGER NOT NULL DEFAULT 0; -- at the end of `output`
