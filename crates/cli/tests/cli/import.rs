use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use serde_json::{Value, json};

use crate::support::{Cli, run};

pub const CASES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/import-cases");

pub fn case(name: &str) -> String {
    format!("{CASES}/{name}")
}

fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

fn field<'a>(items: &'a [Value], key: &str) -> Vec<&'a str> {
    items.iter().map(|item| item[key].as_str().unwrap_or_default()).collect()
}

/// Each entry of `expected.json` is one import into an empty library. `warns` means that the user
/// must be told something; descriptions are compared with white space collapsed.
#[test]
fn every_case_gives_its_expected_library() {
    let expected: Value = serde_json::from_slice(&fs::read(case("expected.json")).unwrap()).unwrap();
    let expected = expected.as_object().unwrap();
    assert_eq!(expected.len(), 44);
    for (file, expected) in expected {
        let cli = Cli::new();
        let ran = cli.run(&["import", "--json", &case(file)]);
        let report = ran.json();
        let items = list(&report["items"]);
        let failed = items.iter().filter(|item| item["status"] == "failed" && item["error"].is_string()).count();
        assert_eq!((json!(failed), ran.code), (expected["failed"].clone(), i32::from(failed > 0)), "{file}: {report}");
        // The bare backup asks to be public too, which is always said.
        let must_warn = expected["warns"] == true || file == "backup-bare-array.json";
        assert_eq!(items.iter().any(|item| item["warnings"] != json!([])), must_warn, "{file}: {report}");

        assert_eq!(list(&cli.json(&["list"])).len(), list(&expected["playbooks"]).len(), "{file}");
        for playbook in list(&expected["playbooks"]) {
            let shown = cli.json(&["show", playbook["name"].as_str().unwrap()]);
            let description = shown["description"].as_str().unwrap().split_whitespace().collect::<Vec<_>>().join(" ");
            assert_eq!(
                (json!(description), &shown["visibility"]),
                (playbook["description"].clone(), &json!("private")),
                "{file}"
            );
            assert!(shown["body"].as_str().unwrap().contains(playbook["body_contains"].as_str().unwrap()), "{file}");
            let files = list(&shown["files"]);
            let executable: Vec<Value> = files.iter().filter(|file| file["executable"] == true).cloned().collect();
            for (key, found) in [("files", files), ("executable", &executable)] {
                assert_eq!(&json!(field(found, "path")), playbook.get(key).unwrap_or(&json!([])), "{file}: {key}");
            }
        }
        let again = cli.run(&["import", "--json", &case(file)]).json();
        assert!(
            field(list(&again["items"]), "status").iter().all(|status| ["unchanged", "failed"].contains(status)),
            "{file}"
        );
    }
}

#[test]
fn a_dry_run_reports_what_the_import_then_does() {
    for (choice, status, name) in
        [("skip", "skipped", "tea"), ("overwrite", "overwritten", "tea"), ("rename", "renamed", "tea-2")]
    {
        let cli = Cli::new();
        cli.add("tea", "Mine", "x");
        let before = cli.json(&["list"]);
        let dry = cli.json(&["import", &case("two.zip"), "--on-conflict", choice, "--dry-run"]);
        assert_eq!(cli.json(&["list"]), before);
        assert_eq!(cli.json(&["import", &case("two.zip"), "--on-conflict", choice])["items"], dry["items"]);
        assert_eq!(field(list(&dry["items"]), "status"), ["imported", status]);
        assert_eq!(field(list(&dry["items"]), "name"), ["jam", name]);

        cli.json(&["import", "--undo"]);
        assert_eq!(field(list(&cli.json(&["list"])), "description"), ["Mine"]);
    }
}

#[test]
fn a_bad_source_does_not_stop_the_others() {
    let cli = Cli::new();
    let ran = run(&mut cli.command(&["import", "gone.md", "-", &case("truncated.zip")]), b"# Pasted tea\n\nSteep.");
    assert_eq!(ran.code, 1);
    assert!(ran.stdout.contains("pasted-tea") && ran.stdout.contains("1 imported, 2 failed."), "{ran:?}");
    assert!(ran.stderr.contains("error: gone.md") && ran.stderr.contains("cut short"), "{ran:?}");
}

#[test]
fn a_url_is_fetched_and_its_faults_are_named() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let base = format!("http://{}", listener.local_addr().unwrap());
    let zip = fs::read(case("two.zip")).unwrap();
    let answers = [
        ("302 Found\r\nLocation: /two.zip", 0, Vec::new()),
        ("200 OK", zip.len(), zip.clone()),
        ("404 Not Found", 0, Vec::new()),
        ("200 OK", 15, b"<!DOCTYPE html>".to_vec()),
        ("200 OK", zip.len(), zip[..50].to_vec()),
        ("200 OK", 3 << 30, zip),
    ];
    let server = std::thread::spawn(move || {
        for (status, length, body) in answers {
            let (mut stream, _) = listener.accept().unwrap();
            BufReader::new(&stream).lines().take_while(|line| !line.as_ref().unwrap().is_empty()).for_each(drop);
            let head = format!("HTTP/1.1 {status}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n");
            stream.write_all(&[head.as_bytes(), &body].concat()).unwrap();
        }
    });
    let cli = Cli::new();
    let fetch = |path: &str| cli.run(&["import", "--json", &format!("{base}/{path}?token=hush")]);
    let good = fetch("moved");
    assert_eq!(field(list(&good.json()["items"]), "name"), ["jam", "tea"]);
    assert!(!good.stdout.contains("hush"));
    for cause in ["404", "web page", "download failed", "2 GiB"] {
        let ran = fetch("x.zip");
        assert!(ran.code == 1 && ran.stdout.contains(cause), "{cause}: {ran:?}");
    }
    server.join().unwrap();
}

#[test]
fn check_gives_file_and_line_and_fails_on_errors() {
    let cli = Cli::new();
    let warned = cli.run(&["check", &case("colon.md")]);
    assert!(
        warned.code == 0 && warned.stdout.contains("colon.md:3: warning: The settings at the top are not valid YAML"),
        "{warned:?}"
    );
    assert_eq!(cli.run(&["check", "--strict", &case("colon.md")]).code, 1);
    let failed = cli.run(&["check", &case("nul-in-body.md")]);
    assert!(failed.code == 1 && failed.stdout.contains("nul-in-body.md:6: error:"), "{failed:?}");
    assert_eq!(cli.json(&["list"]), json!([]));

    cli.add("tea", "Brew", "See [it](../gone.md).");
    let problem = &cli.json(&["check", "tea"])["problems"][0];
    assert_eq!((&problem["file"], &problem["line"]), (&json!("tea/SKILL.md"), &json!(6)));
}
