-- The saved model that the user chose for it, as JSON. Without one, the default model answers.
ALTER TABLE conversations ADD COLUMN model TEXT;
ALTER TABLE runs ADD COLUMN model TEXT;
