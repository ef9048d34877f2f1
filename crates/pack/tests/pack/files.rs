//! Single files: Markdown in any encoding, other tools' formats, and JSON.

use crate::support::{TEA, assert_mentions, only, outcomes, read_file, refusal, with_frontmatter, zip};

#[test]
fn a_file_is_known_by_its_content() {
    assert_eq!(only(read_file("tea.md", zip(&[("SKILL.md", TEA)]))).pack.skill_text(), TEA);
    assert_eq!(only(read_file("tea.zip", TEA)).pack.skill_text(), TEA);
    assert_eq!(outcomes(&read_file("x.txt", r#"[{"name": "jam", "body": "Boil."}]"#)), ["jam"]);
    assert_eq!(outcomes(&read_file("notes.md", "[A link](https://example.com) starts it.")), ["notes"]);
    for (bytes, kind) in [
        (&b"%PDF-1.7"[..], "PDF"),
        (b"\x1f\x8b\x08", "gzip"),
        (b"\n<!DOCTYPE html>", "web page"),
        (b"\x7fELF\x02\x01\x01", "binary"),
    ] {
        assert_mentions(&[refusal(read_file("tea.md", bytes))], kind);
    }
}

#[test]
fn what_was_copied_from_a_chat_is_unwrapped() {
    let found = only(read_file("", format!("````markdown\n{TEA}````\n")));
    assert_eq!(found.pack.skill_text(), TEA);
    assert_mentions(&found.warnings, "code fence");
    let backup = r#"[{"name": "jam", "body": "Boil."}]"#;
    for text in [format!("```json\n{backup}\n```"), format!("// exported today\n{backup}")] {
        assert_eq!(outcomes(&read_file("x.json", text)), ["jam"]);
    }
    let script = "# Deploy\n```sh\nmake\n```";
    assert_eq!(only(read_file("", script)).pack.skill_text(), script);
}

#[test]
fn legacy_encodings_become_utf_8() {
    const POLISH: &str = "Sprawdź, czy usługa działa. Jeśli nie, zgłoś błąd.";
    let text = |description| with_frontmatter(&format!("description: {description}"));
    let utf16 = |order: fn(u16) -> [u8; 2], mark: &str| {
        (mark.to_owned() + &text("Thé")).encode_utf16().flat_map(order).collect::<Vec<_>>()
    };
    for (bytes, description) in [
        (utf16(u16::to_be_bytes, "\u{feff}"), "Thé"),
        (utf16(u16::to_le_bytes, "\u{feff}"), "Thé"),
        (encoding_rs::WINDOWS_1250.encode(&text(POLISH)).0.into(), POLISH),
        (encoding_rs::WINDOWS_1252.encode(&text("“Süße” crème – 5 €")).0.into(), "“Süße” crème – 5 €"),
        (encoding_rs::GBK.encode(&text("当用户想要泡一壶绿茶的时候使用")).0.into(), "当用户想要泡一壶绿茶的时候使用"),
    ] {
        let found = only(read_file("tea.md", bytes));
        assert_eq!(found.pack.skill_text(), text(description));
        assert_eq!(found.warnings.iter().any(|warning| warning.contains("guessed")), description != "Thé");
    }
    for unreadable in [utf16(u16::to_le_bytes, ""), b"\xef\xbb\xbfcaf\xe9".into(), b"\xff\xfe\x00\xd8".into()] {
        assert!(refusal(read_file("tea.md", unreadable)).contains("as UTF-8"));
    }
}

#[test]
fn a_missing_name_comes_from_the_file() {
    for (file, name) in [
        ("Fix Bug.prompt.md", "fix-bug"),
        ("style.MDC", "style"),
        ("v1.2.md", "v1-2"),
        ("jam/SKILL.md", "jam"),
        ("", "black-tea"),
    ] {
        assert_eq!(outcomes(&read_file(file, "# Black tea\n\nSteep.")), [name]);
    }
    let long = only(read_file("tea.md", with_frontmatter(&format!("name: {}", "a".repeat(70)))));
    assert_eq!(long.name.as_str().len(), 64);
    assert_mentions(&long.warnings, "was cut");
    assert_mentions(&only(read_file("con.md", "Steep.")).warnings, "reserved on Windows");
}

#[test]
fn a_cursor_rule_keeps_its_bytes_and_says_what_is_not_honoured() {
    let text = with_frontmatter("description: House style\nglobs: *.ts,*.tsx\nalwaysApply: false");
    let found = only(read_file("style.mdc", &text));
    assert_eq!((found.pack.skill_text(), &*found.pack.skill().description), (&*text, "House style"));
    assert_mentions(&found.warnings, "alwaysApply");
}

#[test]
fn open_webui_variables_become_arguments() {
    let json = r#"[
        {"command": "/greet", "title": "Greet: someone", "content": "Hi {{ who }}s, {{mood | select:options=[\"a\"]}} on {{CURRENT_DATE}}"},
        {"command": "sum", "name": "Summary", "content": "Sum up {{text}}."}]"#;
    let found: Vec<_> = read_file("prompts.json", json).into_iter().map(|item| item.found.unwrap()).collect();
    assert_eq!((found[0].name.as_str(), &*found[0].pack.skill().description), ("greet", "Greet: someone"));
    assert_eq!(found[0].pack.skill().render("'tea fan' calm", None).unwrap(), "Hi tea fans, calm on {{CURRENT_DATE}}");
    assert_mentions(&found[0].warnings, "{{CURRENT_DATE}}");
    assert_eq!(found[1].pack.skill().render("all of this", None).unwrap(), "Sum up all of this.");
}

#[test]
fn a_bad_json_entry_fails_alone() {
    let json = r#"{"playbooks": [null, {"name": "a"}, {"body": "x"}, {"name": "b", "body": "\u0000"}, {"Name": 7, "Body": "---\nx: y\n---"}]}"#;
    let items = read_file("backup.json", format!("\u{feff}{json}"));
    assert_eq!(outcomes(&items), ["!bad-json", "!bad-json", "!bad-json", "!not-text", "7"]);
    assert_eq!(items[4].found.as_ref().unwrap().pack.skill().body, "---\nx: y\n---");
    assert_mentions(&[refusal(read_file("backup.json", &json[..40]))], "line 1");
    assert_mentions(&[refusal(read_file("backup.json", "[]"))], "no playbooks");
    assert_mentions(&[refusal(read_file("backup.json", format!("[{}0]", "0,".repeat(50_000))))], "limit");
}
