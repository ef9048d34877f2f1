//! The pack format: SKILL.md and the files beside it.
//!
//! A pack is its bytes. Reading is lenient and rewrites nothing, an edit splices only the lines
//! concerned, and only a portable export is strict. See `docs/reference/format.md`.

mod answer_tests;
mod arguments;
mod check;
mod codex;
mod conflict;
mod describe;
mod diff;
mod edit;
mod error;
mod file;
mod frontmatter;
pub mod limits;
mod lines;
mod markdown;
mod merge;
mod name;
mod outside;
mod outward;
mod overrides;
mod pack;
mod path;
mod plan;
mod portable;
mod private;
mod read;
mod references;
mod risks;
mod secrets;
mod skill;
mod test_requests;
mod text;
mod words;
mod write;

pub use answer_tests::{AnswerRule, AnswerTests, CaseId, TestCase, is_test_file};
pub use arguments::{Filled, InlineCommand, Piece, Site};
pub use check::{Field, Problem, Severity, check};
pub use codex::{CODEX_FILE, agreeing_on_invocation, codex_settings};
pub use diff::{DiffLine, FileChange, FileDiff, LineChange, diff};
pub use edit::{Edit, compose, edit};
pub use error::{Error, Result};
pub use file::{File, FileHash};
pub use frontmatter::split;
pub use lines::{excerpt, keep_line_endings, one_line};
pub use merge::merge;
pub use name::Name;
pub use outside::{Layout, PLACE_FILE, is_outside};
pub use outward::{Outward, powers, same_powers};
pub use overrides::{Change, ConfigEntry, Ignored, Layer, Override, Refusal, Resolved, Setting, read_config};
pub use pack::{Digest, Pack};
pub use path::{PackPath, SKILL_FILE};
pub use plan::{
    Action, BrokenTool, Check, CheckForm, CheckKey, Condition, Editable, Ending, Fault, FormEntry, Input, InputForm,
    InputKind, Needs, OnFailure, PLAN_FILE, Plan, PlanForm, PlanSource, ReadList, Reading, Role, RunOutcome,
    SandboxRequest, ShellBlock, Step, StepForm, StepKey, Surface, Template, Test, ToolDeclaration, ToolForm, Values,
    WhenForm, WhenSubject, WhenTest, shell_blocks,
};
pub use portable::{Portable, portable, portable_name};
pub use private::{LeftOut, Privacy, holds_secrets};
pub use read::{FolderReader, Found, Item, Linkable, PassedOver, Reader};
pub use risks::{Risks, risks};
pub use secrets::{Secret, secrets};
pub use skill::{Invocation, Skill};
pub use test_requests::{TestRequest, TestRequests, request_key};
pub use text::read_text;
pub use words::as_one_argument;
pub use write::ZipOfPacks;

/// Compiles a regular expression that is written in this crate.
fn pattern(text: &str) -> regex::Regex {
    regex::Regex::new(text).expect("the pattern is constant")
}
