use playbook_pack::{AnswerRule, AnswerTests, File, Pack, PackPath, TestCase};
use serde_json::{Value, json};

fn read(value: &Value) -> AnswerTests {
    AnswerTests::read(value.to_string().as_bytes()).unwrap()
}

fn cases(tests: &AnswerTests) -> Vec<TestCase> {
    tests.cases().map(|(_, case)| case).collect()
}

#[test]
fn every_spelling_and_encoding_gives_the_same_case() {
    let clean = json!({"skill_name": "tea", "evals": [{"id": 1, "prompt": "Thé", "expected_output": "Hot", "expectations": ["Is kind"], "files": ["a.txt"]}]});
    let expected = cases(&read(&clean));
    assert_eq!((expected[0].request.as_str(), expected[0].for_judge()), ("Thé", vec!["Is kind".to_owned()]));
    for other in [
        json!([{"question": "Thé", "ground_truth": "Hot", "assertions": [{"text": "Is kind", "type": "llm"}], "files": "a.txt"}]),
        json!([{"task": "Thé", "ground_truth": "Hot", "expected_behavior": [{"description": "Is kind"}], "files": ["a.txt"]}]),
        json!({"cases": [{"prompt": "Thé", "expected_output": "Hot", "expected_behavior": "Is kind", "files": ["a.txt"]}]}),
    ] {
        assert_eq!(cases(&read(&other)), expected, "{other}");
    }
    let text = format!("\u{feff}{clean:#}").replace('\n', "\r\n");
    for bytes in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        assert_eq!(cases(&AnswerTests::read(&bytes).unwrap()), expected);
    }
}

#[test]
fn a_command_or_an_unknown_rule_is_no_check_to_make() {
    let checks =
        json!([{"type": "shell", "command": "touch x", "description": "Builds"}, {"type": "file_exists", "path": "a"}]);
    let rules = json!([{"contains": 42, "lacks": "no"}, {"shorter": 3}]);
    let case = cases(&read(&json!([{"prompt": "Go", "assertions": checks, "rules": rules}]))).remove(0);
    assert_eq!(case.foreign, ["Builds", r#"{"type":"file_exists","path":"a"}"#, r#"{"shorter":3}"#]);
    assert_eq!(case.rules, [AnswerRule::Contains("42".into()), AnswerRule::Lacks("no".into())]);
    assert!(case.for_judge().is_empty());
}

#[test]
fn an_edit_keeps_all_that_it_does_not_change() {
    let kind = json!({"text": "Is kind", "weight": 2});
    let command = json!({"type": "shell", "command": "make"});
    let mut tests = read(
        &json!({"owner": "ops", "evals": [{"id": 7, "question": "Go", "tags": ["a"], "assertions": [kind, {"id": 2, "text": "Old"}, command]}], "last": 1}),
    );
    let mut case = cases(&tests).remove(0);
    (case.request, case.in_words[1]) = ("Go on".into(), "New".into());
    tests.put(Some(0), case).unwrap();
    tests
        .put(
            None,
            TestCase { request: "More".into(), rules: vec![AnswerRule::Lacks("x".into())], ..TestCase::default() },
        )
        .unwrap();

    let first =
        json!({"id": 7, "question": "Go on", "tags": ["a"], "assertions": [kind, {"id": 2, "text": "New"}, command]});
    let second = json!({"id": 8, "prompt": "More", "rules": [{"lacks": "x"}]});
    assert_eq!(tests.text(), format!("{:#}\n", json!({"owner": "ops", "evals": [first, second], "last": 1})));
}

#[test]
fn rules_go_by_words_and_a_rule_that_says_nothing_is_no_pass() {
    let answer = "Next  Steps:\r\nDon’t **wait**, cafe\u{301} #12\r\n";
    for text in ["next steps", "don't wait", "**wait**", "café"] {
        assert_eq!(AnswerRule::Contains(text.into()).holds_for(answer), Ok(true), "{text}");
        assert_eq!(AnswerRule::Lacks(text.into()).holds_for(answer), Ok(false), "{text}");
    }
    for (pattern, holds) in [(r"#\d+$", true), ("(?m)Steps:$", true), ("steps", false)] {
        assert_eq!(AnswerRule::Matches(pattern.into()).holds_for(answer), Ok(holds), "{pattern}");
    }
    assert!(AnswerRule::Contains(" ".into()).holds_for(answer).is_err());
    assert!(AnswerRule::Matches("a(?=b)".into()).holds_for(answer).unwrap_err().contains("look-around"));
}

#[test]
fn a_file_that_cannot_be_read_says_why() {
    let many = json!(vec![json!({}); 501]).to_string();
    for (text, cause) in
        [("{\n\"evals\": [,]}", "line 2"), ("{\"evals\": 3}", "no list of cases"), (&many, "more than 500")]
    {
        let message = AnswerTests::read(text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn no_check_is_lost_without_a_word_and_no_two_cases_share_an_id() {
    let negated = json!({"type": "not_contains", "text": "Sorry"});
    let case = json!({"id": 1, "prompt": "Go", "must_avoid": ["x"], "rubric": [], "expected_skill": "tea", "assertions": [negated]});
    let tests = read(&json!({"evals": [], "cases": [case, case]}));
    assert_eq!(cases(&tests)[0].foreign, [negated.to_string(), r#"must_avoid: ["x"]"#.to_owned()]);
    assert_eq!(tests.cases().map(|(id, _)| id.to_string()).collect::<Vec<_>>(), ["1", "1-2"]);
}

#[test]
fn a_copy_of_the_tests_is_hidden_with_them() {
    let file = |path, text: &str| (PackPath::parse(path).unwrap(), File::new(text.into(), false));
    let files = [file(AnswerTests::PATH, "[1]"), file("linked.md", "[1]"), file("notes.md", "Notes")];
    let pack = Pack::from_skill("Go.").unwrap().with_files(files).unwrap().without_tests().unwrap();
    assert_eq!(pack.files().map(|(path, _)| path.as_str()).collect::<Vec<_>>(), ["SKILL.md", "notes.md"]);
}
