-- A model's reasoning, the pictures that tools give, and the tokens of models with no known price.

ALTER TABLE turns ADD COLUMN reasoning TEXT NOT NULL DEFAULT ''; -- for people to read
-- JSON: the reasoning behind the answer or the call, as its provider wants it back.
ALTER TABLE turns ADD COLUMN returned_reasoning TEXT;
ALTER TABLE tool_calls ADD COLUMN returned_reasoning TEXT;

ALTER TABLE spending ADD COLUMN tokens INTEGER NOT NULL DEFAULT 0;
UPDATE settings SET value = json_insert(value, '$.turnTokens', 500000, '$.dayTokens', 5000000) WHERE key = 'limits';

CREATE TABLE call_pictures (
    key INTEGER PRIMARY KEY,
    call TEXT NOT NULL REFERENCES tool_calls (id) ON DELETE CASCADE,
    digest TEXT NOT NULL REFERENCES attachments (digest),
    name TEXT NOT NULL
) STRICT;
CREATE INDEX call_pictures_by_call ON call_pictures (call);
CREATE INDEX call_pictures_by_digest ON call_pictures (digest);

-- A file goes with the last turn or call that has it, however that goes.
DROP TRIGGER erase_attachments;
CREATE TRIGGER erase_attachments AFTER DELETE ON turn_attachments BEGIN
    DELETE FROM attachments WHERE digest = old.digest
        AND NOT EXISTS (SELECT 1 FROM turn_attachments WHERE digest = old.digest)
        AND NOT EXISTS (SELECT 1 FROM call_pictures WHERE digest = old.digest);
END;
CREATE TRIGGER erase_pictures AFTER DELETE ON call_pictures BEGIN
    DELETE FROM attachments WHERE digest = old.digest
        AND NOT EXISTS (SELECT 1 FROM turn_attachments WHERE digest = old.digest)
        AND NOT EXISTS (SELECT 1 FROM call_pictures WHERE digest = old.digest);
END;
