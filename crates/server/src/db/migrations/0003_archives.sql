-- Archives have come to tell Codex what is manual only, so their digests are worked out again.
UPDATE playbooks SET archive_digest = NULL;
