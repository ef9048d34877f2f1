-- It came from another of the user's devices.
ALTER TABLE revisions ADD COLUMN received INTEGER NOT NULL DEFAULT 0;

-- It was made private by being deleted.
ALTER TABLE shares ADD COLUMN by_deletion INTEGER NOT NULL DEFAULT 0;

-- Those whose suggestions the waiting update takes in.
ALTER TABLE subscriptions ADD COLUMN credits TEXT NOT NULL DEFAULT '[]'; -- JSON

-- The user's own playbooks that others have been able to change too.
CREATE TABLE co_written (
    playbook TEXT PRIMARY KEY REFERENCES playbooks (id) ON DELETE CASCADE
) STRICT, WITHOUT ROWID;

-- The heads of other devices that this one's does not include.
CREATE TABLE tips (
    playbook TEXT NOT NULL REFERENCES playbooks (id) ON DELETE CASCADE,
    revision TEXT NOT NULL,
    conflicts INTEGER NOT NULL DEFAULT 0, -- or else it has not been tried yet
    PRIMARY KEY (playbook, revision)
) STRICT, WITHOUT ROWID;

-- How often each thing that is said about a playbook has changed. What is said stays in its own table.
CREATE TABLE marks (
    playbook TEXT NOT NULL REFERENCES playbooks (id) ON DELETE CASCADE,
    mark TEXT NOT NULL,
    count INTEGER NOT NULL,
    digest TEXT NOT NULL, -- of what is said; empty for nothing
    PRIMARY KEY (playbook, mark)
) STRICT, WITHOUT ROWID;

-- Other ids that a playbook has had, here or on another device.
CREATE TABLE kin (
    id TEXT PRIMARY KEY,
    playbook TEXT NOT NULL REFERENCES playbooks (id) ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
CREATE INDEX kin_by_playbook ON kin (playbook);

-- The ids of purged playbooks and of their revisions.
CREATE TABLE erased (
    id TEXT PRIMARY KEY,
    sent INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;
CREATE INDEX erased_unsent ON erased (id) WHERE NOT sent;

-- What this device's chain holds of each playbook.
CREATE TABLE sent (
    playbook TEXT PRIMARY KEY REFERENCES playbooks (id) ON DELETE CASCADE,
    witness TEXT NOT NULL,
    last_key INTEGER NOT NULL, -- of its revisions
    state TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- The files of that chain.
CREATE TABLE carried (
    name TEXT PRIMARY KEY,
    hash TEXT NOT NULL,
    witness TEXT -- it goes when this revision is erased; null for a record
) STRICT, WITHOUT ROWID;

-- The playbooks that may differ from that. The count tells of a change during a sync.
CREATE TABLE touched (
    playbook TEXT PRIMARY KEY,
    count INTEGER NOT NULL DEFAULT 0
) STRICT, WITHOUT ROWID;

-- These are triggers, so that no way of changing a playbook can forget them.
CREATE VIEW touch AS SELECT playbook FROM touched;
CREATE TRIGGER touch_playbook INSTEAD OF INSERT ON touch WHEN EXISTS (SELECT 1 FROM settings WHERE key = 'devices') BEGIN
    INSERT INTO touched (playbook) VALUES (NEW.playbook) ON CONFLICT DO UPDATE SET count = count + 1;
END;
CREATE TRIGGER touch_changed_playbooks AFTER UPDATE OF head, pinned, trashed_at ON playbooks BEGIN INSERT INTO touch VALUES (NEW.id); END;
CREATE TRIGGER touch_added_tags AFTER INSERT ON tags BEGIN INSERT INTO touch VALUES (NEW.playbook); END;
CREATE TRIGGER touch_removed_tags AFTER DELETE ON tags BEGIN INSERT INTO touch VALUES (OLD.playbook); END;
CREATE TRIGGER touch_added_overrides AFTER INSERT ON overrides BEGIN INSERT INTO touch VALUES (NEW.playbook); END;
CREATE TRIGGER touch_removed_overrides AFTER DELETE ON overrides BEGIN INSERT INTO touch VALUES (OLD.playbook); END;
CREATE TRIGGER touch_added_examples AFTER INSERT ON examples BEGIN INSERT INTO touch VALUES (NEW.playbook); END;
CREATE TRIGGER touch_removed_examples AFTER DELETE ON examples BEGIN INSERT INTO touch VALUES (OLD.playbook); END;
CREATE TRIGGER touch_changed_examples AFTER UPDATE OF source ON examples BEGIN INSERT INTO touch VALUES (NEW.playbook); END;
CREATE TRIGGER touch_added_revisions AFTER INSERT ON revisions BEGIN INSERT INTO touch VALUES (NEW.playbook); END;
CREATE TRIGGER touch_added_copies AFTER INSERT ON copies BEGIN INSERT INTO touch VALUES (NEW.playbook); END;
CREATE TRIGGER touch_added_readings AFTER INSERT ON readings BEGIN INSERT INTO touch VALUES (NEW.playbook); END;
CREATE TRIGGER touch_added_co_written AFTER INSERT ON co_written BEGIN INSERT INTO touch VALUES (NEW.playbook); END;

-- A merge is judged by the revisions that it brings in.
DROP TRIGGER grants_lapse;
CREATE TRIGGER grants_lapse AFTER UPDATE OF head ON playbooks
WHEN (SELECT origin FROM revisions WHERE id = NEW.head) NOT IN ('editor', 'chat', 'merge') BEGIN
    INSERT INTO changes SELECT 'settings', 1 FROM grants WHERE playbook = NEW.id
        ON CONFLICT DO UPDATE SET counter = counter + 1;
    DELETE FROM grants WHERE playbook = NEW.id;
END;

DROP TRIGGER schedules_wait;
CREATE TRIGGER schedules_wait AFTER UPDATE OF head ON playbooks
WHEN (SELECT origin FROM revisions WHERE id = NEW.head) NOT IN ('editor', 'chat', 'merge')
 AND (SELECT pack FROM revisions WHERE id = NEW.head) <> (SELECT pack FROM revisions WHERE id = OLD.head) BEGIN
    INSERT INTO changes SELECT 'schedules', 1 FROM schedules WHERE playbook = NEW.id
        ON CONFLICT DO UPDATE SET counter = counter + 1;
    UPDATE schedules SET changed_since = coalesce(changed_since, OLD.head) WHERE playbook = NEW.id;
END;
