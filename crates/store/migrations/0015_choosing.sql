-- The user said that the request needs no playbook at all.
ALTER TABLE misfires ADD COLUMN declined INTEGER NOT NULL DEFAULT 0;

-- "english" now names another model. A library stays with the one that it was indexed with.
UPDATE settings SET value = '"minilm"' WHERE key = 'search-model' AND value = '"english"';
