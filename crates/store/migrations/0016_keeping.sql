-- Private files that were found beside a playbook's SKILL.md, and that are no part of it unless the user adds them.
CREATE TABLE left_out (
    playbook TEXT NOT NULL REFERENCES playbooks (id) ON DELETE CASCADE,
    path TEXT NOT NULL, -- a folder's ends in a slash
    why TEXT NOT NULL,
    PRIMARY KEY (playbook, path)
) STRICT, WITHOUT ROWID;

ALTER TABLE pairings ADD COLUMN guess TEXT; -- the warning that SKILL.md's encoding was guessed
CREATE INDEX pairings_by_link ON pairings (link);

-- Where a playbook was when its link ended, so that linking the folder again finds it.
CREATE TABLE former_pairings (
    playbook TEXT PRIMARY KEY REFERENCES playbooks (id) ON DELETE CASCADE,
    folder TEXT NOT NULL,
    digest TEXT
) STRICT;
CREATE INDEX former_pairings_by_folder ON former_pairings (folder);

CREATE TRIGGER remember_pairings BEFORE DELETE ON links BEGIN
    REPLACE INTO former_pairings SELECT playbook, folder, digest FROM pairings WHERE link = OLD.id AND playbook NOT NULL;
END;

CREATE TRIGGER forget_former_pairing AFTER INSERT ON pairings BEGIN
    DELETE FROM former_pairings WHERE playbook = NEW.playbook;
END;

-- A conversation is a tree. Turns with one parent are versions of each other, of which one is chosen.
-- The chosen ones, from the root down, are shown.
ALTER TABLE turns ADD COLUMN parent INTEGER; -- the key of the turn before
ALTER TABLE turns ADD COLUMN chosen INTEGER NOT NULL DEFAULT 1;
ALTER TABLE turns ADD COLUMN shown INTEGER NOT NULL DEFAULT 1;
UPDATE turns SET parent = (SELECT max(key) FROM turns t WHERE t.conversation = turns.conversation AND t.key < turns.key);
CREATE INDEX turns_by_parent ON turns (conversation, parent);
CREATE INDEX turns_shown ON turns (conversation, shown);

-- Each step of a run looks for these among all the earlier ones.
CREATE INDEX turns_running ON turns (conversation) WHERE status = 'running';
CREATE INDEX tool_calls_unknown ON tool_calls (conversation) WHERE state = 'unknown';

-- A grant for a pack's script names the folder of that pack's digest, so it applies to no other version.
CREATE TRIGGER script_grants_lapse AFTER UPDATE OF head ON playbooks BEGIN
    DELETE FROM grants
    WHERE instr(scope, (SELECT digest FROM revisions r JOIN packs p ON p.key = r.pack WHERE r.id = OLD.head))
      AND NOT instr(scope, (SELECT digest FROM revisions r JOIN packs p ON p.key = r.pack WHERE r.id = NEW.head))
      AND (playbook = NEW.id OR NOT EXISTS (
          SELECT 1 FROM revisions old JOIN revisions same ON same.pack = old.pack JOIN playbooks p ON p.id = same.playbook
          WHERE old.id = OLD.head AND p.head = same.id));
    INSERT INTO changes SELECT 'settings', 1 WHERE changes() > 0 ON CONFLICT DO UPDATE SET counter = counter + 1;
END;

DELETE FROM grants WHERE scope GLOB '*, with CLAUDE_SKILL_DIR="*v1-*' AND NOT EXISTS (
    SELECT 1 FROM playbooks p JOIN revisions r ON r.id = p.head JOIN packs k ON k.key = r.pack WHERE instr(scope, k.digest));
