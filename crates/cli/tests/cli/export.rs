use std::collections::BTreeMap;
use std::fs;
use std::io::Read;
use std::path::Path;
use std::process::Command;

use serde_json::json;
use zip::ZipArchive;

use crate::import::{CASES, case};
use crate::support::{Cli, run};

/// Each file's mode and bytes.
fn contents(zip: &Path) -> BTreeMap<String, (u32, Vec<u8>)> {
    let mut zip = ZipArchive::new(fs::File::open(zip).unwrap()).unwrap();
    let count = zip.len();
    let entry = |index| {
        let mut file = zip.by_index(index).unwrap();
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes).unwrap();
        (file.name().unwrap().into_owned(), (file.unix_mode().unwrap(), bytes))
    };
    (0..count).map(entry).collect()
}

/// A library of every import case, most of them numbered `tea`s.
fn library_of_cases() -> Cli {
    let cli = Cli::new();
    let mut files: Vec<_> = fs::read_dir(CASES).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.retain(|file| file.extension().is_some());
    files.sort();
    run(cli.command(&["import"]).args(files), b"");
    assert!(cli.json(&["list"]).as_array().unwrap().len() > 25);
    cli
}

#[test]
fn bytes_and_executable_bits_leave_as_they_came() {
    let cli = Cli::new();
    let out = cli.folder.path().join("out.zip");
    cli.json(&["import", &case("tea.skill"), &case("name-no.md")]);
    assert_eq!(cli.json(&["export", "tea", "-o", "out.zip"])["count"], 1);
    assert_eq!(contents(&out), contents(case("tea.skill").as_ref()));

    for file in ["bom.md", "crlf.md", "colon.md", "extra-keys.md"] {
        cli.json(&["import", &case(file), "--on-conflict", "overwrite"]);
        cli.json(&["export", "-o", "out.zip"]);
        assert_eq!(contents(&out)["tea/SKILL.md"].1, fs::read(case(file)).unwrap(), "{file}");
    }
}

#[test]
fn a_library_survives_the_round_trip_and_gives_the_same_zip() {
    let (first, second) = (library_of_cases(), Cli::new());
    let zip = first.folder.path().join("out.zip");
    first.json(&["export", "-o", "out.zip"]);
    second.json(&["import", zip.to_str().unwrap()]);
    second.json(&["export", "-o", "out.zip"]);
    assert_eq!(fs::read(zip).unwrap(), fs::read(second.folder.path().join("out.zip")).unwrap());
}

#[test]
fn a_pack_that_cannot_be_made_portable_does_not_stop_the_others() {
    let cli = Cli::new();
    cli.add("tea", "Brew", "x");
    // Indenting and quoting these takes the frontmatter past its limit.
    cli.add("wide", &(0..7000).fold("Wide".to_owned(), |yaml, n| yaml + &format!("\nk{n}: 1")), "x");
    let ran = cli.run(&["export", "--portable", "-o", "out.zip"]);
    assert!(ran.code == 1 && ran.stderr.contains("wide: It could not be rewritten for other tools"), "{ran:?}");
    assert_eq!(contents(&cli.folder.path().join("out.zip")).len(), 2);
}

#[test]
fn an_unknown_name_exports_nothing() {
    let cli = Cli::new();
    cli.add("tea", "Brew", "x");
    let ran = cli.run(&["export", "tea", "tee", "-o", "out.zip", "--json"]);
    assert_eq!((ran.code, &ran.json()["error"]["code"]), (1, &json!("unknown-playbook")));
    assert!(!cli.folder.path().join("out.zip").exists());
}

#[test]
#[ignore = "needs agentskills: run scripts/test --peers"]
fn the_reference_validator_accepts_every_portable_pack() {
    let validator = std::env::var_os("PLAYBOOK_TEST_AGENTSKILLS").expect("scripts/peers sets this");
    let cli = library_of_cases();
    let awkward = [
        "name: चाय\ndescription: \"\\e[0m \\L -----\"".to_owned(),
        "name: con\nmetadata: just text\ncompatibility: [a, b]\nallowed-tools:\n  - Bash(a *)".into(),
        "name: keys\na: &x {b: [1, {c: d}]}\ne: *x\n\"\": empty\n\"<<\": merge\na: again\nmetadata:\n  a: clash".into(),
        format!("name: long\ncompatibility: {0}\n{0}: x\ndescription: {0} {0}", "é".repeat(600)),
    ];
    for yaml in awkward {
        let ran = run(&mut cli.command(&["import", "-"]), format!("---\n{yaml}\n---\nSteep.").as_bytes());
        assert_eq!(ran.code, 0, "{ran:?}");
    }
    let count = cli.json(&["export", "--portable", "-o", "out.zip"])["count"].clone();
    let unpacked = cli.folder.path().join("unpacked");
    ZipArchive::new(fs::File::open(cli.folder.path().join("out.zip")).unwrap()).unwrap().extract(&unpacked).unwrap();
    assert_eq!(count, fs::read_dir(&unpacked).unwrap().count());
    for pack in fs::read_dir(&unpacked).unwrap() {
        let ran = run(Command::new(&validator).arg("validate").arg(pack.unwrap().path()), b"");
        assert_eq!(ran.code, 0, "{ran:?}");
    }
}
