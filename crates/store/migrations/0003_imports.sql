-- The revisions that each import added, so that it can be undone as a whole.
CREATE TABLE imported (
    revision INTEGER PRIMARY KEY REFERENCES revisions ON DELETE CASCADE,
    import TEXT NOT NULL
) STRICT;
CREATE INDEX imported_by_import ON imported (import);
