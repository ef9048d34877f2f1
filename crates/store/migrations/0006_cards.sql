-- A change to the library that a model has asked for. Only the user's click carries it out.
CREATE TABLE cards (
    key INTEGER PRIMARY KEY, -- gives the order, which a clock cannot
    id TEXT NOT NULL UNIQUE,
    turn TEXT NOT NULL REFERENCES turns (id) ON DELETE CASCADE,
    action TEXT NOT NULL,
    state TEXT NOT NULL,
    playbook TEXT NOT NULL, -- no foreign key: a new playbook gets this id when its card is accepted
    name TEXT NOT NULL,
    base TEXT, -- the revision that it was made from; null for a new playbook
    -- If the later card goes with its turn, this one waits again.
    replaced_by TEXT REFERENCES cards (id) ON DELETE SET NULL,
    text TEXT NOT NULL -- the whole SKILL.md
) STRICT;
CREATE INDEX cards_by_turn ON cards (turn);
CREATE INDEX cards_by_playbook ON cards (playbook);
CREATE INDEX cards_by_replacement ON cards (replaced_by);

CREATE TRIGGER purge_cards AFTER DELETE ON playbooks BEGIN
    -- A draft may have had a name that no revision ever had.
    DELETE FROM tool_calls WHERE (turn, subject) IN (SELECT turn, name FROM cards WHERE playbook = old.id);
    DELETE FROM cards WHERE playbook = old.id;
END;
