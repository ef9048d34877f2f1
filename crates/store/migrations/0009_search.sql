-- Every place of every stem in the text index, from which routing computes its own scores.
CREATE VIRTUAL TABLE playbook_stems USING fts5vocab (playbook_text, instance);
CREATE VIRTUAL TABLE playbook_stem_counts USING fts5vocab (playbook_text, row);

-- By pack, so a digest is embedded once, and a purge takes its vectors along.
CREATE TABLE embeddings (
    pack INTEGER PRIMARY KEY REFERENCES packs ON DELETE CASCADE,
    model TEXT NOT NULL,
    whole INTEGER NOT NULL, -- or else of the description alone, so far
    vector BLOB NOT NULL,
    written INTEGER NOT NULL -- the counter of the topic 'search' at the time
) STRICT;
CREATE INDEX embeddings_by_written ON embeddings (written);

-- Requests that belong to a playbook. They stay on this device.
CREATE TABLE examples (
    key INTEGER PRIMARY KEY, -- gives the order, which a clock cannot
    id TEXT NOT NULL UNIQUE,
    playbook TEXT NOT NULL REFERENCES playbooks (id) ON DELETE CASCADE,
    conversation TEXT REFERENCES conversations ON DELETE CASCADE, -- where it was learnt
    source TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    text TEXT NOT NULL,
    request_key TEXT NOT NULL,
    stems TEXT NOT NULL,
    model TEXT,
    vector BLOB,
    UNIQUE (playbook, request_key)
) STRICT;
CREATE INDEX examples_by_conversation ON examples (conversation);
