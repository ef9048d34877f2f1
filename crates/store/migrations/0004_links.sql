CREATE TABLE links (
    id TEXT PRIMARY KEY,
    path TEXT NOT NULL UNIQUE,
    problem TEXT -- why the last pass could not read the folder
) STRICT;

-- One row a pack found in a linked folder.
CREATE TABLE pairings (
    folder TEXT PRIMARY KEY, -- with symbolic links resolved, so a pack that is reached twice has one row
    link TEXT NOT NULL REFERENCES links ON DELETE CASCADE,
    playbook TEXT UNIQUE REFERENCES playbooks (id) ON DELETE SET NULL,
    digest TEXT, -- of what the folder held when the library last took it in, or wrote it
    conflict INTEGER NOT NULL,
    problem TEXT
) STRICT;
