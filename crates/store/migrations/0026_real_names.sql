-- Set where `name` has a number that only this library gave, once the playbook has that number no longer.
ALTER TABLE revisions ADD COLUMN real_name TEXT;
