CREATE TABLE server (
    id        TEXT NOT NULL,
    read_only BOOLEAN NOT NULL
);

-- Never deleted, so a handle is never given twice.
CREATE TABLE users (
    key         BIGSERIAL PRIMARY KEY,
    handle      TEXT NOT NULL UNIQUE,
    origin      TEXT NOT NULL,
    issuer      TEXT,
    subject     TEXT,
    disabled    BOOLEAN NOT NULL DEFAULT FALSE,
    -- Replaced by every write that changes what a sync would tell this user.
    state_stamp BIGINT NOT NULL,
    created_at  BIGINT NOT NULL,
    UNIQUE (issuer, subject)
);

CREATE TABLE tokens (
    key        BIGSERIAL PRIMARY KEY,
    hash       BYTEA NOT NULL UNIQUE,
    holder     BIGINT NOT NULL REFERENCES users,
    origin     TEXT NOT NULL,
    created_at BIGINT NOT NULL,
    expires_at BIGINT,
    revoked_at BIGINT
);
CREATE INDEX tokens_by_holder ON tokens (holder);

CREATE TABLE playbooks (
    key            BIGSERIAL PRIMARY KEY,
    id             TEXT NOT NULL UNIQUE,
    owner          BIGINT NOT NULL REFERENCES users,
    head           TEXT NOT NULL,
    head_position  BIGINT NOT NULL,
    released_at    BIGINT NOT NULL,
    -- These three describe the head, and are null while it is withdrawn.
    name           TEXT,
    description    TEXT,
    archive_digest TEXT,
    -- The admin's reason.
    taken_down     TEXT,
    added_by       BIGINT NOT NULL DEFAULT 0,
    stored_bytes   BIGINT NOT NULL DEFAULT 0,
    UNIQUE (owner, name)
);
CREATE INDEX playbooks_by_name ON playbooks (name, key);
-- Each release adds up its owner's storage, and would otherwise read every row of theirs.
CREATE INDEX playbooks_by_storage ON playbooks (owner, stored_bytes);

CREATE VIEW catalog AS
SELECT p.key, p.id, p.owner, u.handle, p.head, p.head_position, p.released_at, p.name, p.description,
       p.archive_digest, p.added_by
FROM playbooks p JOIN users u ON u.key = p.owner
WHERE p.name IS NOT NULL AND p.taken_down IS NULL;

CREATE TABLE releases (
    playbook BIGINT NOT NULL REFERENCES playbooks,
    position BIGINT NOT NULL,
    id       TEXT NOT NULL,
    kind     TEXT NOT NULL CHECK (kind IN ('published', 'withdrawn', 'purged')),
    name     TEXT,
    digest   TEXT,
    PRIMARY KEY (playbook, position),
    UNIQUE (playbook, id)
);

CREATE TABLE files (
    playbook   BIGINT NOT NULL REFERENCES playbooks,
    position   BIGINT NOT NULL,
    number     BIGINT NOT NULL,
    -- In no index, since a path can be longer than PostgreSQL lets an index entry be.
    path       TEXT NOT NULL,
    executable BOOLEAN NOT NULL,
    hash       BYTEA NOT NULL,
    PRIMARY KEY (playbook, position, number)
);

-- Shared by one playbook's releases and no further: a purge then erases all that it names, and a
-- user's storage tells nothing about the files of others.
CREATE TABLE contents (
    playbook BIGINT NOT NULL REFERENCES playbooks,
    hash     BYTEA NOT NULL,
    bytes    BYTEA NOT NULL,
    PRIMARY KEY (playbook, hash)
);

CREATE TABLE added (
    adder    BIGINT NOT NULL REFERENCES users,
    playbook BIGINT NOT NULL REFERENCES playbooks,
    -- Odd means added.
    count    BIGINT NOT NULL,
    position BIGINT NOT NULL,
    PRIMARY KEY (adder, playbook)
);
CREATE INDEX added_by_playbook ON added (playbook);

-- The latest changes to the catalog, by which each replica keeps its search index current.
CREATE TABLE catalog_changes (
    key      BIGSERIAL PRIMARY KEY,
    stamp    BIGINT NOT NULL,
    playbook BIGINT NOT NULL
);
INSERT INTO catalog_changes (stamp, playbook) VALUES (0, 0);

-- Ids only, so that a purge never has to touch it.
CREATE TABLE audit (
    key        BIGSERIAL PRIMARY KEY,
    at         BIGINT NOT NULL,
    -- Null for an admin.
    actor      BIGINT REFERENCES users,
    action     TEXT NOT NULL,
    account    BIGINT REFERENCES users,
    token      BIGINT,
    playbook   TEXT,
    release_id TEXT
);
