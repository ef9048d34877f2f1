//! The library in SQLite: playbooks, revisions, conversations and the search index.
