-- Tests that the user has kept from a chat, and not moved into the pack.
CREATE TABLE kept_cases (
    id TEXT NOT NULL UNIQUE,
    playbook TEXT NOT NULL REFERENCES playbooks (id) ON DELETE CASCADE,
    test TEXT NOT NULL -- JSON
) STRICT;
CREATE INDEX kept_cases_by_playbook ON kept_cases (playbook);

CREATE TABLE kept_files (
    kept_case TEXT NOT NULL REFERENCES kept_cases (id) ON DELETE CASCADE,
    name TEXT NOT NULL,
    bytes BLOB NOT NULL,
    UNIQUE (kept_case, name)
) STRICT;

-- The latest of each. They go by content, so a draft's results are those of the revision that it is saved as.
CREATE TABLE test_results (
    key INTEGER PRIMARY KEY, -- gives the order, which a clock cannot
    playbook TEXT NOT NULL REFERENCES playbooks (id) ON DELETE CASCADE,
    subject TEXT NOT NULL, -- a hash of all that the model was given of the pack
    model TEXT NOT NULL,
    test TEXT NOT NULL, -- a hash of the case
    kept_case TEXT REFERENCES kept_cases (id) ON DELETE CASCADE,
    outcome TEXT NOT NULL,
    result TEXT NOT NULL, -- JSON
    UNIQUE (playbook, subject, model, test)
) STRICT;
CREATE INDEX test_results_by_kept_case ON test_results (kept_case);

CREATE TABLE lessons (
    id TEXT NOT NULL UNIQUE,
    playbook TEXT NOT NULL REFERENCES playbooks (id) ON DELETE CASCADE,
    created_at INTEGER NOT NULL,
    request TEXT NOT NULL,
    note TEXT NOT NULL
) STRICT;
CREATE INDEX lessons_by_playbook ON lessons (playbook);
