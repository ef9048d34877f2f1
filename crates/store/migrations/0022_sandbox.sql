-- JSON. Both are null unless the call is for a program in the sandbox.
ALTER TABLE approvals ADD COLUMN sandbox TEXT;
ALTER TABLE grants ADD COLUMN reach TEXT;
