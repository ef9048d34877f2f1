//! The SKILL.md pack format: reading, editing, archives, diff and merge.
