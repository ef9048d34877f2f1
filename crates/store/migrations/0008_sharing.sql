-- A playbook that was added from a catalog is an ordinary row with an owner. Once removed it counts
-- as trashed, so that the turns which used it keep their text.
ALTER TABLE playbooks ADD COLUMN owner TEXT;
ALTER TABLE playbooks ADD COLUMN withdrawn INTEGER NOT NULL DEFAULT 0;
-- The lowest of one name holds the bare name: 0 for one's own, then in the order of adding.
ALTER TABLE playbooks ADD COLUMN precedence INTEGER NOT NULL DEFAULT 0;
DROP INDEX playbooks_by_name;
CREATE UNIQUE INDEX own_names ON playbooks (name) WHERE trashed_at IS NULL AND owner IS NULL;
CREATE INDEX playbooks_by_name ON playbooks (name, precedence) WHERE trashed_at IS NULL;

-- One's own playbook on one account. No foreign key: a purge must still reach the server.
CREATE TABLE shares (
    playbook TEXT NOT NULL,
    audience TEXT NOT NULL,
    public INTEGER NOT NULL,
    retraction TEXT,
    hold TEXT,
    refusal TEXT,
    allowed TEXT NOT NULL DEFAULT '[]', -- JSON
    chain TEXT NOT NULL DEFAULT '[]', -- JSON
    PRIMARY KEY (playbook, audience)
) STRICT;
INSERT INTO shares (playbook, audience, public) SELECT id, '', 1 FROM playbooks WHERE visibility = 'public';
ALTER TABLE playbooks DROP COLUMN visibility;

CREATE TABLE subscriptions (
    playbook TEXT PRIMARY KEY REFERENCES playbooks (id) ON DELETE CASCADE,
    audience TEXT NOT NULL,
    public_id TEXT NOT NULL,
    count INTEGER NOT NULL,
    agreed INTEGER NOT NULL,
    follows INTEGER NOT NULL,
    taken_down INTEGER NOT NULL,
    waiting TEXT, -- a revision's id
    problem TEXT,
    chain TEXT NOT NULL, -- JSON
    UNIQUE (audience, public_id)
) STRICT;

CREATE TABLE copies (
    playbook TEXT PRIMARY KEY REFERENCES playbooks (id) ON DELETE CASCADE,
    origin TEXT NOT NULL -- JSON
) STRICT;

CREATE TABLE notices (
    key INTEGER PRIMARY KEY AUTOINCREMENT,
    playbook TEXT NOT NULL UNIQUE REFERENCES playbooks (id) ON DELETE CASCADE,
    message TEXT NOT NULL
) STRICT;

-- The catalog as last seen.
CREATE TABLE catalog (
    audience TEXT NOT NULL,
    public_id TEXT NOT NULL,
    name TEXT NOT NULL,
    owner TEXT NOT NULL,
    words TEXT NOT NULL, -- owner, name and description in lower case
    entry TEXT NOT NULL, -- JSON
    PRIMARY KEY (audience, public_id)
) STRICT;
CREATE INDEX catalog_by_name ON catalog (audience, name, public_id);

CREATE TABLE previews (
    audience TEXT NOT NULL,
    public_id TEXT NOT NULL,
    current TEXT NOT NULL, -- JSON
    PRIMARY KEY (audience, public_id)
) STRICT;

-- These are triggers, so that no way of changing a playbook can forget them. They watch the head,
-- since an update that waits for review is a revision too.
DROP TRIGGER grants_lapse;
CREATE TRIGGER grants_lapse AFTER UPDATE OF head ON playbooks
WHEN (SELECT origin FROM revisions WHERE id = NEW.head) NOT IN ('editor', 'chat') BEGIN
    INSERT INTO changes SELECT 'settings', 1 FROM grants WHERE playbook = NEW.id
        ON CONFLICT DO UPDATE SET counter = counter + 1;
    DELETE FROM grants WHERE playbook = NEW.id;
END;

CREATE TRIGGER shares_follow_head AFTER UPDATE OF head ON playbooks BEGIN
    UPDATE shares SET refusal = NULL WHERE playbook = NEW.id;
    UPDATE shares SET hold = 'linked-folder'
    WHERE playbook = NEW.id AND (SELECT origin FROM revisions WHERE id = NEW.head) = 'linked-folder';
END;
