//! Seeded, so that a failure shows on every machine. `PROPTEST_CASES` asks for more.

use std::io::Cursor;

use playbook_pack::{Edit, Invocation, Name, Skill, ZipOfPacks, edit, keep_line_endings};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select, subsequence};
use proptest::test_runner::{Config, RngSeed};

use crate::invariants;
use crate::support::{TEA, name, only, pack, read_file, zip};

/// Pieces that mean something to YAML, Markdown, JSON or the placeholders.
const TOKENS: &[&str] = &[
    "---",
    "---\n",
    "\n",
    "\n",
    "\r\n",
    "\r",
    " ",
    "  ",
    "\t",
    ": ",
    ":",
    "：",
    "#",
    " #",
    "- ",
    "? ",
    "[",
    "]",
    "{",
    "}",
    ",",
    "\"",
    "'",
    "\\",
    "|",
    ">",
    "&a ",
    "*a",
    "!",
    "%",
    "...",
    "```",
    "`",
    "](",
    ")",
    "\u{feff}",
    "\u{85}",
    "\u{a0}",
    "\u{2028}",
    "\u{1b}",
    "é",
    "茶",
    "tea",
    "no",
    "1",
    "name: ",
    "description: ",
    "arguments: ",
    "metadata:\n  ",
    "disable-model-invocation: ",
    "$",
    "${",
    "$ARGUMENTS",
    "${input:",
    "{{",
    "}}",
];

fn soup(length: usize) -> impl Strategy<Value = String> {
    vec(select(TOKENS), 0..length).prop_map(|tokens| tokens.concat())
}

/// Entries as people write them, valid or not, by the field that an edit would touch.
const ENTRIES: &[(&str, &[&str])] = &[
    ("name", &["name: tea\n", "Name:   'Green Tea'\n", "name:\n  tea\n"]),
    (
        "description",
        &["description: a: b #c\n", "description: >-\n  a\n\n  # b\n", "description: \"a\n  # b\"\n", "description:\n"],
    ),
    ("hint", &["argument-hint: [a] [b]\n", "argument_hint: <a>\n"]),
    ("flags", &["disable-model-invocation: yes # why\n", "disable-model-invocation: maybe\n"]),
    ("", &["# a comment\n", "\n"]),
    ("", &["tags:\n- a\n- b\n", "tags: [a,\n  b]\n", "globs: *.ts\n"]),
    ("", &["metadata:\n  name: inner\n  description: inner\n", "notes: |+\n  name: inner\n\n"]),
    ("", &["version: 1.10 # keep\n", "\"quoted key\": x\n"]),
];

fn entries() -> impl Strategy<Value = Vec<(&'static str, &'static str)>> {
    let chosen = subsequence(ENTRIES, 1..=ENTRIES.len()).prop_shuffle();
    (chosen, vec(any::<Index>(), ENTRIES.len())).prop_map(|(entries, picks)| {
        entries.iter().zip(picks).map(|((field, forms), pick)| (*field, *pick.get(forms))).collect()
    })
}

/// Lines that repeat keys, lean on each other and are indented at random.
fn tangle() -> impl Strategy<Value = String> {
    let indents = &["", "", "", " ", "  ", "\t", "\u{a0}"][..];
    let keys = &[
        "name: ",
        "description: ",
        "when_to_use: ",
        "argument-hint: ",
        "arguments: ",
        "disable-model-invocation: ",
        "user-invocable: ",
        "metadata:",
        "a/b: ",
        "",
        "",
    ][..];
    let line = (select(indents), select(keys), soup(3), select(&["\n", "\n", "\r\n", "\r"][..]));
    vec(line.prop_map(|(indent, key, value, ending)| format!("{indent}{key}{value}{ending}")), 1..7)
        .prop_map(|lines| lines.concat())
}

fn some(text: &str) -> Option<String> {
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_text_is_read_checked_rendered_and_made_portable(yaml in soup(30), body in soup(30), arguments in soup(8)) {
        invariants::skill(&format!("---\n{yaml}\n---\n{body}"));
        invariants::arguments(&body, &arguments);
        invariants::plan(format!("playbook: 1\nsteps:\n  - do: {yaml}").as_bytes());
    }

    #[test]
    fn any_bytes_give_an_item(bytes in prop_oneof![vec(any::<u8>(), 0..64), soup(30).prop_map(String::into_bytes)]) {
        invariants::archive(&bytes);
    }

    #[test]
    fn a_corrupted_zip_gives_an_item(faults in vec(any::<(Index, u8)>(), 1..6)) {
        let mut archive = zip(&[("é/SKILL.md", TEA), ("é/a", "-> b"), ("é/b", "b"), ("c.mdc", "c")]);
        for (at, byte) in faults {
            *at.get_mut(&mut archive) = byte;
        }
        invariants::archive(&archive);
    }

    #[test]
    fn any_prompt_survives_json(description in soup(12), content in soup(20)) {
        let body = format!("x{content}");
        let json = serde_json::json!([{"name": "a", "description": description, "body": body}, {"command": "b", "content": body}]);
        let found: Vec<_> = read_file("x.json", json.to_string()).into_iter().map(|item| item.found.unwrap()).collect();
        prop_assert_eq!(&found[0].pack.skill().body, &body);
        prop_assert!(some(&description).is_none_or(|text| text == found[0].pack.skill().description));
    }

    #[test]
    fn editing_one_field_leaves_every_other_line(
        entries in entries(),
        ending in select(&["\n", "\r\n"][..]),
        field in select(&["name", "description", "hint", "flags"][..]),
        value in soup(8),
        manual: bool,
    ) {
        let file = |yaml: String| format!("---\nlicense: MIT\n{yaml}---\n\nname: body\n---\n").replace('\n', ending);
        let before = file(entries.iter().map(|(_, text)| *text).collect());
        let (new_name, description) = (Name::slug(&value).unwrap_or(name("no")), format!("{value}."));
        let mut expected = Skill::read(&before).unwrap();
        let (change, key) = match field {
            "name" => {
                expected.name = Some(new_name.to_string());
                (Edit::Name(&new_name), "name: ")
            }
            "description" => {
                (expected.description, expected.has_own_description) = (description.trim().into(), true);
                (Edit::Description(&description), "description: ")
            }
            "hint" => {
                expected.argument_hint = some(&value);
                (Edit::ArgumentHint(&value), "argument-hint: ")
            }
            _ => {
                expected.invocation = Invocation::new(!manual, true);
                (Edit::Invocation(expected.invocation), "disable-model-invocation: ")
            }
        };
        let after = edit(&before, change);
        prop_assert_eq!(Skill::read(&after).unwrap(), expected);

        if after != before {
            let mut lines: Vec<&str> = after.split_inclusive('\n').collect();
            let written = lines[..lines.len() - 2].iter().position(|line| line.starts_with(key));
            written.map(|at| lines.remove(at));
            let others = file(entries.iter().filter(|(own, _)| *own != field).map(|(_, text)| *text).collect());
            prop_assert_eq!(lines.concat(), others);
        }
    }

    #[test]
    fn an_edit_changes_no_other_field_of_tangled_frontmatter(yaml in tangle(), end in select(&["---\n", "\n"][..])) {
        invariants::skill(&format!("---\n{yaml}{end}Body"));
    }

    #[test]
    fn an_edit_reads_back_whatever_the_frontmatter(yaml in soup(20), value in soup(8), manual: bool) {
        let (text, value) = (format!("---\n{yaml}\n---\nBody"), format!("{value}."));
        let invocation = Invocation::new(!manual, true);
        let edited = [Edit::Name(&name("jam")), Edit::Description(&value), Edit::Invocation(invocation)]
            .into_iter()
            .fold(text, |text, change| edit(&text, change));
        let skill = Skill::read(&edited).unwrap();
        prop_assert_eq!((skill.name.as_deref(), &*skill.description, skill.invocation), (Some("jam"), value.trim(), invocation), "{:?}", edited);
    }

    #[test]
    fn a_slug_is_a_name(text in "\\PC{0,80}", number: u32) {
        if let Some(slug) = Name::slug(&text) {
            prop_assert_eq!(&Name::parse(slug.as_str()).unwrap(), &slug);
            prop_assert!(Name::parse(slug.numbered(number).as_str()).is_ok());
        }
    }

    #[test]
    fn line_endings_are_all_that_is_kept(old in "[ab\r\n]{0,16}", new in "[ab\n]{0,16}") {
        let with_lf = |text: &str| text.replace("\r\n", "\n").replace('\r', "\n");
        prop_assert_eq!(with_lf(&keep_line_endings(&old, &new)), new);
        prop_assert_eq!(keep_line_endings(&old, &with_lf(&old)), old);
    }

    #[test]
    fn a_zip_gives_back_its_pack(body in soup(20), path in "[a-zé茶]{4,6}(/[a-z]{4})?", bytes in soup(20)) {
        let original = pack(&[("SKILL.md", &format!("{TEA}{body}")), (&path, &bytes)]);
        let mut zip = ZipOfPacks::new(Cursor::new(Vec::new()));
        zip.add(&name("tea"), &original).unwrap();
        prop_assert_eq!(only(read_file("x.zip", zip.finish().unwrap().into_inner())).pack, original);
    }
}
