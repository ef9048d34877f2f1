use playbook_pack::{File, Pack, PackPath, TestRequest, TestRequests, check};

fn pack(path: &str, tests: &str) -> Pack {
    let file = |path, text: &str| (PackPath::parse(path).unwrap(), File::new(text.into(), false));
    Pack::new([file("SKILL.md", "---\nname: tea\ndescription: Tea.\n---\nBrew."), file(path, tests)]).unwrap()
}

fn request(query: &str, should_trigger: bool) -> TestRequest {
    TestRequest { query: query.into(), should_trigger }
}

#[test]
fn a_change_keeps_the_file_name_unknown_keys_and_the_other_entries_as_written() {
    let untouched = "{\n    \"id\": 1.50,\n    \"query\": \"green tea\",\n    \"should_trigger\": true\n  }";
    let file = format!("\u{feff}[\n  {untouched},\n{{\"note\":[1],\"should_trigger\":true,\"query\":\"coffee\"}}]");
    let mut tests = TestRequests::of(&pack("eval_set.json", &file)).unwrap();
    assert_eq!((tests.path(), tests.line_of("coffee")), ("eval_set.json", Some(7)));

    tests.put(request(" COFFEE ", false), None).unwrap();
    tests.put(request("espresso", false), Some("coffee")).unwrap();
    tests.put(request("say \"茶\"\n", true), None).unwrap();
    let changed = r#"{"note": [1], "should_trigger": false, "query": "espresso"}"#;
    let added = r#"{"query": "say \"茶\"", "should_trigger": true}"#;
    assert_eq!(tests.text(), format!("[\n  {untouched},\n  {changed},\n  {added}\n]\n"));

    tests.remove("green tea");
    let again = TestRequests::read(tests.path(), tests.text().as_bytes()).unwrap();
    assert_eq!(again.iter().cloned().collect::<Vec<_>>(), [request("espresso", false), request("say \"茶\"", true)]);
}

#[test]
fn a_request_that_is_empty_repeated_or_too_long_changes_nothing() {
    let mut tests = TestRequests::default();
    tests.put(request("one", true), None).unwrap();
    tests.put(request("two", true), None).unwrap();
    let before = tests.text();
    for (query, replaced) in [(" ", None), ("ONE", Some("two")), (&"x".repeat(1 << 20), None)] {
        assert_eq!(tests.put(request(query, true), replaced).unwrap_err().code().as_str(), "invalid-test-request");
    }
    assert_eq!(tests.text(), before);
}

#[test]
fn a_broken_file_is_a_warning_that_names_the_cause_and_the_line() {
    for (text, line, cause) in [
        ("[\n{\"query\": \"a\",}\n]", 2, "not JSON"),
        ("{\"queries\": []}", 1, "not a JSON array"),
        ("[\n\n\"tea\"]", 3, "entry 1 has no \"query\""),
        ("[{\"query\": \"a\", \"should_trigger\": \"yes\"}]", 1, "entry 1 has no \"should_trigger\""),
    ] {
        let problems = check(&pack("evals/trigger-eval.json", text));
        let [problem] = &problems[..] else { panic!("{problems:?}") };
        assert_eq!((problem.path.as_str(), problem.line), ("evals/trigger-eval.json", Some(line)));
        assert!(problem.message.contains(cause), "{}", problem.message);
    }
}
