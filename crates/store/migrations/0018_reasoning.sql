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

-- An MCP server's value that was one variable becomes a text with variables in it.
WITH RECURSIVE
found AS (
    SELECT row_number() OVER () AS number, node.fullkey AS place,
        (node.value ->> 'prefix') || '${' || (node.value ->> 'name') || '}' AS text
    FROM settings, json_tree(settings.value) node
    WHERE settings.key = 'mcp-servers' AND iif(node.type = 'object', node.value ->> 'kind' = 'variable', 0)
),
changed (number, servers) AS (
    SELECT 0, value FROM settings WHERE key = 'mcp-servers'
    UNION ALL
    SELECT found.number, json_set(servers, place, json_object('kind', 'template', 'text', text))
    FROM changed JOIN found ON found.number = changed.number + 1
)
UPDATE settings SET value = (SELECT servers FROM changed ORDER BY number DESC LIMIT 1) WHERE key = 'mcp-servers';
