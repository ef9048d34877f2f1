-- The files with which a user's devices sync. They are encrypted, and the server has no key.
CREATE TABLE vault (
    owner  BIGINT NOT NULL REFERENCES users,
    device TEXT NOT NULL,
    name   TEXT NOT NULL,
    hash   BYTEA NOT NULL,
    size   BIGINT NOT NULL,
    bytes  BYTEA NOT NULL,
    PRIMARY KEY (owner, device, name)
);
CREATE INDEX vault_cards ON vault (owner, device) WHERE name = 'card';
ALTER TABLE users ADD COLUMN vault_bytes BIGINT NOT NULL DEFAULT 0;

-- Replaced by every write that changes what GET /team would tell this user.
ALTER TABLE users ADD COLUMN team_stamp BIGINT NOT NULL DEFAULT 0;

CREATE TABLE co_owners (
    playbook BIGINT NOT NULL REFERENCES playbooks,
    member   BIGINT NOT NULL REFERENCES users,
    -- Null for one who has never accepted, and false for one who is a co-owner no longer.
    active   BOOLEAN,
    invited  TEXT CHECK (invited IN ('co-owner', 'owner')),
    PRIMARY KEY (playbook, member)
);
CREATE INDEX co_owners_by_member ON co_owners (member);

-- Those who may publish each playbook.
CREATE VIEW writers AS
SELECT key AS playbook, owner AS member FROM playbooks
UNION ALL SELECT playbook, member FROM co_owners WHERE active;

CREATE TABLE suggestions (
    key        BIGSERIAL PRIMARY KEY,
    id         TEXT NOT NULL,
    playbook   BIGINT NOT NULL REFERENCES playbooks,
    author     BIGINT NOT NULL REFERENCES users,
    -- The position of the release that it changes.
    base       BIGINT NOT NULL,
    state      TEXT NOT NULL CHECK (state IN ('open', 'accepted', 'edited', 'declined')),
    -- The first release from this position on credits the author.
    credit     BIGINT,
    created_at BIGINT NOT NULL,
    note       TEXT NOT NULL,
    reply      TEXT NOT NULL DEFAULT '',
    -- Emptied once it is decided.
    text       TEXT NOT NULL,
    UNIQUE (playbook, id)
);
CREATE INDEX suggestions_by_author ON suggestions (author, key);
