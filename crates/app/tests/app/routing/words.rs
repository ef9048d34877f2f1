use super::*;

#[test]
fn a_ranking_names_the_words_that_matched_in_any_form_and_in_the_body() {
    let library = plain();
    let ranking = route(&library, "Steeping teas, thinly");
    assert_eq!((names(&ranking), ranking.by_meaning, ranking.total), (vec!["brew-tea", "make-toast"], false, 3));
    assert_eq!(ranking.candidates[0].words, ["teas", "steeping"]);
    assert_eq!(ranking.candidates[0].similarity, None);
    assert!(route(&library, "the capital of Peru").candidates.is_empty());
}

#[test]
fn words_that_stand_together_count_more() {
    let library = Library::new();
    library.add("apart", "Notes for a release party", "Body");
    library.add("together", "Release notes for a party", "Body");
    assert_eq!(names(&route(&library, "draft the release notes")), ["together", "apart"]);
}

#[test]
fn what_is_asked_counts_more_than_the_code_that_comes_with_it() {
    let library = plain();
    assert_eq!(names(&route(&library, "```\nlet tea = 1;\n```\nabout toast"))[0], "make-toast");
}

#[test]
fn a_capital_inside_a_sentence_makes_a_common_word_a_name() {
    let library = Library::new();
    library.add("style-a", "Style rules for Rust", "Body");
    library.add("style-b", "Style rules for Go", "Body");
    assert_eq!(names(&route(&library, "check the style of my Go module"))[0], "style-b");
    assert_eq!(names(&route(&library, "Hello. Go and check the style"))[0], "style-a");
}

#[test]
fn chinese_and_japanese_are_found_without_spaces() {
    let library = plain();
    library.add("weekly", "根据本周的工作记录撰写周报", "先列出完成的事项。");
    library.add("minutes", "会議の議事録を作成する", "決定事項をまとめる。");
    library.add("shuffled", "报周写撰", "Body");
    assert_eq!(names(&route(&library, "请帮我撰写周报")), ["weekly"]);
    assert_eq!(picked(&library, "昨日の会議の議事録をお願いします").as_deref(), Some("minutes"));
}

#[test]
fn no_request_is_query_syntax_or_too_long() {
    let library = plain();
    let long = format!("tea {}", "é🙂 ".repeat(200_000));
    for request in ["tea\" OR name:* NEAR(", "tea\0", "`tea", "tea ꙮꙮꙮing Ⅷ ⓐ", &long] {
        assert_eq!(names(&route(&library, request)), ["brew-tea"]);
    }
    for request in ["", " ", "\"", "the"] {
        assert!(route(&library, request).candidates.is_empty());
    }
}

#[test]
fn the_ranking_follows_what_another_process_writes() {
    let library = plain();
    let other = library.reopen();
    assert_eq!(names(&route(&other, "butter")), ["make-toast"]);
    let mut draft = library.draft("brew-tea");
    draft.body = "Add butter.".into();
    library.save(&draft);
    library.library().trash_playbook(User, &library.get("make-toast").id).unwrap();
    assert_eq!(names(&route(&other, "butter")), ["brew-tea"]);
    assert!(route(&other, "steep").candidates.is_empty());
}

#[test]
fn the_user_and_the_model_each_get_what_they_may_run() {
    let library = Library::new();
    let add =
        |name, flag| library.add_text(name, &format!("---\nname: {name}\ndescription: Deploy\n{flag}\n---\nBody"));
    let manual = add("manual", "disable-model-invocation: true");
    add("automatic", "user-invocable: false");
    assert_eq!(names(&route(&library, "deploy")), ["automatic"]);
    assert_eq!(library.routing().route_for_user(User, "deploy", 10).unwrap(), [manual.id]);
}

#[test]
fn a_word_that_costs_too_much_to_read_is_left_out_unless_it_is_all_there_is() {
    let library = plain();
    for number in 0..4 {
        library.add(&format!("filler-{number}"), "A filler", &"zz ".repeat(40_000));
    }
    assert_eq!(names(&route(&library, "zz tea")), ["brew-tea"]);
    assert_eq!(names(&route(&library, "zz")).len(), 4);
}

#[test]
fn the_words_of_a_name_in_another_order_do_not_fire_it() {
    let library = Library::with(|options| options.starters = true);
    assert_eq!(picked(&library, "change the review date in my calendar"), None);
    assert_eq!(picked(&library, "review this change before lunch").as_deref(), Some("review-change"));
}
