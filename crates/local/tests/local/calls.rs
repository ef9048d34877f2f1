//! Tool calls, by a model that knows nothing of JSON.

use playbook_local::{Answered, Finish, ModelFiles, Prompt, ToolSchema, Wanted};
use serde_json::{Value, json};

use crate::chat::{answer, load, user};

fn tool(name: &str, parameters: Value) -> ToolSchema {
    ToolSchema { name: name.into(), description: "A tool.".into(), parameters }
}

fn brew() -> ToolSchema {
    let properties = json!({"kind": {"enum": ["green", "black \"tip\"\n"]}, "cups": {"type": "integer", "minimum": 3, "maximum": 3}, "note": {"type": "string"}});
    tool("brew", json!({"type": "object", "properties": properties, "required": ["kind", "cups"]}))
}

/// What was shown, and how the reply ended.
fn reply(phrases: &[&str], tools: Vec<ToolSchema>, wanted: Wanted) -> (String, Answered) {
    let folder = tempfile::tempdir().unwrap();
    playbook_testkit::parrot(folder.path(), phrases);
    let mut model = load(&ModelFiles::open(folder.path()).unwrap()).unwrap();
    let (pieces, answered) = answer(&mut model, &Prompt { tools, wanted, ..user("tea") }).unwrap();
    (pieces.concat(), answered)
}

fn called(answered: Answered) -> (String, Value) {
    let call = answered.call.expect("a call");
    (call.name, serde_json::from_str(&call.arguments).unwrap())
}

#[test]
fn a_call_keeps_to_its_schema() {
    let tools = vec![tool("toast", json!({"type": "object"})), brew()];
    for (phrases, wanted) in [(&["\n⚙", "\"b"][..], Wanted::Any), (&["\nhi", "\"b"], Wanted::Call)] {
        let (shown, answered) = reply(phrases, tools.clone(), wanted);
        assert_eq!(shown, "");
        assert_eq!(called(answered), ("brew".into(), json!({"kind": "black \"tip\"\n", "cups": 3})));
    }
}

#[test]
fn text_before_a_call_is_shown_and_so_is_text_that_only_began_like_one() {
    let tools = vec![tool("x", json!({"type": "object", "properties": {}}))];
    let (shown, answered) = reply(&["\nOK <to"], tools.clone(), Wanted::Any);
    assert_eq!((shown.as_str(), answered.call), ("OK <to", None));
    let (shown, answered) = reply(&["\nOK⚙"], tools, Wanted::Any);
    assert_eq!((shown.as_str(), called(answered).1), ("OK", json!({})));
}

#[test]
fn where_only_text_is_wanted_no_call_is_made() {
    for (tools, wanted) in [(vec![brew()], Wanted::Text), (vec![], Wanted::Any)] {
        let (shown, answered) = reply(&["\n⚙", "\nhi"], tools, wanted);
        assert_eq!((shown.as_str(), answered.call), ("hi", None));
    }
    assert_eq!(reply(&["\n{", "\n<", "\nhi"], vec![brew()], Wanted::Text).0, "hi");
}

#[test]
fn a_reply_that_begins_as_bare_json_becomes_a_call() {
    let (shown, answered) = reply(&["\n{\"b"], vec![brew()], Wanted::Any);
    assert_eq!((shown.as_str(), called(answered).0.as_str()), ("", "brew"));
}

#[test]
fn a_call_that_never_ends_is_neither_made_nor_shown() {
    let note =
        tool("note", json!({"type": "object", "properties": {"text": {"type": "string"}}, "required": ["text"]}));
    let (shown, answered) = reply(&["\"xyx"], vec![note], Wanted::Call);
    assert_eq!((shown.as_str(), answered.finish, answered.call), ("", Finish::Looping, None));
}

#[test]
fn a_schema_without_a_grammar_still_gives_an_object() {
    let broken = tool("odd", json!({"properties": {"a": {"$ref": "https://schemas.example/a"}}, "required": ["a"]}));
    assert_eq!(called(reply(&["{}"], vec![broken], Wanted::Call).1), ("odd".into(), json!({})));
}

#[test]
fn an_object_keeps_to_its_schema() {
    let properties = json!({"quote": {"enum": ["green", "black \"tip\""]}, "met": {"type": "boolean"}});
    let schema = json!({"properties": properties, "required": ["quote", "met"]});
    let (shown, answered) = reply(&["\nhi", "\"b", " t"], Vec::new(), Wanted::Json { schema, doubt: 0.0 });
    assert_eq!(serde_json::from_str::<Value>(&shown).unwrap(), json!({"quote": "black \"tip\"", "met": true}));
    assert_eq!((answered.finish, answered.call), (Finish::Complete, None));
}
