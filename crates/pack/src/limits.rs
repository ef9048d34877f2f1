//! The bounds on what is accepted. Each is several times the largest case seen in public packs.

const MIB: u64 = 1 << 20;

/// Characters in a name.
pub const NAME_CHARS: usize = 64;
/// Characters in a description that the Agent Skills specification allows.
pub const PORTABLE_DESCRIPTION_CHARS: usize = 1024;
/// Characters in a description.
pub const DESCRIPTION_CHARS: usize = 8192;
/// Characters in a title.
pub const TITLE_CHARS: usize = 200;
/// Bytes of frontmatter.
pub const FRONTMATTER_BYTES: u64 = 64 << 10;
/// Bytes of SKILL.md.
pub const SKILL_BYTES: u64 = 2 * MIB;
/// Bytes of any other file.
pub const FILE_BYTES: u64 = 64 * MIB;
/// Bytes of a pack.
pub const PACK_BYTES: u64 = 256 * MIB;
/// Files in a pack.
pub const PACK_FILES: usize = 20_000;
/// Levels of folders in a pack, and of nesting in frontmatter.
pub const DEPTH: usize = 32;
/// Steps in a run, and entries in any other list of playbook.yaml.
pub const STEPS: usize = 500;
/// Bytes of one input of a run.
pub const INPUT_BYTES: usize = 2 << 20;
/// Bytes of a text with its arguments or inputs filled in.
pub const FILLED_BYTES: u64 = 16 * MIB;
/// Packs in an import.
pub const IMPORT_PACKS: usize = 50_000;
/// Files and folders looked at by an import.
pub const IMPORT_ENTRIES: usize = 200_000;
/// Bytes unpacked by an import.
pub const IMPORT_BYTES: u64 = 2048 * MIB;
