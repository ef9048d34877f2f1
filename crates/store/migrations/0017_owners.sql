-- A run's turns belong to the run itself, and a change names its playbooks.

-- `conversation` is unique, so the table must be made anew without it. Dropping it also empties what refers to it.
CREATE TABLE old_runs AS SELECT * FROM runs;
CREATE TABLE old_steps AS SELECT * FROM run_steps;
CREATE TABLE old_starts AS SELECT key, run FROM turns WHERE run IS NOT NULL;
DROP TABLE runs;
CREATE TABLE runs (
    key INTEGER PRIMARY KEY, -- gives the order, which a clock cannot
    id TEXT NOT NULL UNIQUE,
    revision TEXT NOT NULL REFERENCES revisions (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    title TEXT NOT NULL,
    status TEXT NOT NULL,
    lease TEXT, -- while it is running: the lock that its process holds
    on_failure TEXT NOT NULL,
    outcome TEXT,
    started_at INTEGER NOT NULL,
    ended_at INTEGER,
    checks TEXT NOT NULL, -- JSON
    inputs TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX runs_by_revision ON runs (revision);
CREATE INDEX runs_under_way ON runs (lease) WHERE lease IS NOT NULL;
CREATE TRIGGER announce_deleted_run AFTER DELETE ON runs BEGIN
    INSERT INTO changes VALUES ('runs', 1) ON CONFLICT DO UPDATE SET counter = counter + 1;
END;
INSERT INTO runs
SELECT key, id, revision, name, title, status, lease, on_failure, outcome, started_at, ended_at, checks, inputs FROM old_runs;
INSERT OR IGNORE INTO run_steps SELECT * FROM old_steps;
UPDATE turns SET run = old_starts.run FROM old_starts WHERE old_starts.key = turns.key;

-- Of `conversation` and `attempt_of`, each turn and call has one.
ALTER TABLE turns ALTER COLUMN conversation DROP NOT NULL;
ALTER TABLE turns ADD COLUMN attempt_of TEXT REFERENCES runs (id) ON DELETE CASCADE;
ALTER TABLE turns ADD COLUMN owner TEXT AS (coalesce(conversation, attempt_of));
ALTER TABLE tool_calls ALTER COLUMN conversation DROP NOT NULL;
ALTER TABLE tool_calls ADD COLUMN attempt_of TEXT REFERENCES runs (id) ON DELETE CASCADE;
ALTER TABLE tool_calls ADD COLUMN owner TEXT AS (coalesce(conversation, attempt_of));
UPDATE turns SET attempt_of = r.id, conversation = NULL, parent = NULL FROM old_runs r WHERE r.conversation = turns.conversation;
UPDATE tool_calls SET attempt_of = r.id, conversation = NULL FROM old_runs r WHERE r.conversation = tool_calls.conversation;
DELETE FROM conversations WHERE id IN (SELECT conversation FROM old_runs);
DROP TABLE old_runs;
DROP TABLE old_steps;
DROP TABLE old_starts;

DROP INDEX turns_running;
DROP INDEX tool_calls_unknown;
CREATE INDEX turns_by_owner ON turns (owner, shown);
CREATE INDEX turns_running ON turns (owner) WHERE status = 'running';
CREATE INDEX turns_by_attempt ON turns (attempt_of) WHERE attempt_of IS NOT NULL;
CREATE INDEX tool_calls_unknown ON tool_calls (owner) WHERE state = 'unknown';
CREATE INDEX tool_calls_by_attempt ON tool_calls (attempt_of) WHERE attempt_of IS NOT NULL;

-- It goes on with the turn before it.
ALTER TABLE turns ADD COLUMN continues INTEGER NOT NULL DEFAULT 0;
UPDATE turns SET continues = 1 WHERE input = 'Go on from where you stopped.';

CREATE TABLE changed_playbooks (
    playbook TEXT PRIMARY KEY, -- empty for all of them, after a purge or a restore
    counter INTEGER NOT NULL -- the library's, before its latest change
) STRICT, WITHOUT ROWID;
CREATE INDEX changed_playbooks_by_counter ON changed_playbooks (counter);
CREATE TRIGGER name_added_playbook AFTER INSERT ON playbooks BEGIN
    INSERT INTO changed_playbooks VALUES (new.id, coalesce((SELECT counter FROM changes WHERE topic = 'library'), 0))
    ON CONFLICT DO UPDATE SET counter = excluded.counter;
END;
CREATE TRIGGER name_changed_playbook AFTER UPDATE ON playbooks BEGIN
    INSERT INTO changed_playbooks VALUES (new.id, coalesce((SELECT counter FROM changes WHERE topic = 'library'), 0))
    ON CONFLICT DO UPDATE SET counter = excluded.counter;
END;
CREATE TRIGGER name_purged_playbook AFTER DELETE ON playbooks BEGIN
    DELETE FROM changed_playbooks WHERE playbook = old.id;
    INSERT INTO changed_playbooks VALUES ('', coalesce((SELECT counter FROM changes WHERE topic = 'library'), 0))
    ON CONFLICT DO UPDATE SET counter = excluded.counter;
END;
