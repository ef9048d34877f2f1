CREATE TABLE attachments (
    digest TEXT NOT NULL UNIQUE, -- SHA-256, in hex
    kind TEXT NOT NULL,
    media_type TEXT NOT NULL,
    bytes BLOB NOT NULL
) STRICT;

CREATE TABLE turn_attachments (
    key INTEGER PRIMARY KEY,
    turn TEXT NOT NULL REFERENCES turns (id) ON DELETE CASCADE,
    digest TEXT NOT NULL REFERENCES attachments (digest),
    name TEXT NOT NULL
) STRICT;
CREATE INDEX turn_attachments_by_turn ON turn_attachments (turn);
CREATE INDEX turn_attachments_by_digest ON turn_attachments (digest);

-- An attachment goes with the last turn that has it, however that turn goes.
CREATE TRIGGER erase_attachments AFTER DELETE ON turn_attachments BEGIN
    DELETE FROM attachments
    WHERE digest = old.digest AND NOT EXISTS (SELECT 1 FROM turn_attachments WHERE digest = old.digest);
END;
