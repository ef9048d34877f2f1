//! "Improve", with a model that proposes what the test has it propose.

use playbook_app::{Improvement, ScoreGroup, TestOptions, TestRequest, ToImprove};

use super::answer_tests::{says, wants};
use super::*;

impl Chat {
    async fn improve(&self, part: ToImprove, script: impl IntoIterator<Item = Answer>) -> Result<Improvement> {
        self.server.script(script);
        let (draft, revisions) = (self.draft("brew-tea"), self.revisions("brew-tea"));
        let improved = self
            .quality()
            .improve(User, (draft.clone(), part), TestOptions::default(), |_| {}, CancellationToken::new())
            .await?;
        assert_eq!(self.revisions("brew-tea"), revisions);
        assert!(improved.edit.iter().all(|edit| edit.draft.files == draft.files));
        Ok(improved)
    }

    fn add_request(&self, name: &str, query: &str) {
        let (mut draft, request) = (self.draft(name), TestRequest { query: query.into(), should_trigger: true });
        draft.files = self.insight().put_test_request(User, draft.clone(), request, None).unwrap();
        self.save(&draft);
    }
}

fn edit(old: &str, new: &str) -> String {
    json!({"why": "Because.", "edits": [{"old": old, "new": new}]}).to_string()
}

fn scores(improved: &Improvement) -> Vec<(ScoreGroup, u32, u32)> {
    improved.edit.as_ref().unwrap().scores.iter().map(|row| (row.group, row.before.passed, row.after.passed)).collect()
}

#[tokio::test]
async fn an_edit_is_scored_on_cases_that_the_model_was_not_shown() {
    let chat = Chat::new([]);
    chat.give_tests(json!([{"prompt": "FIRST", "rules": [{"matches": r"(?i)\bmilk\b"}]}, wants("SECOND", "milk"), wants("THIRD", "tea")]));
    let (breaking, good) = (edit("TEA BODY", "MILK BODY"), edit("", "Offer milk."));
    let script = ["tea", "tea", "tea", &breaking, "milk", "milk", "milk", &good, "milk", "milk", "tea"];
    let improved = chat.improve(ToImprove::Instructions, says(script)).await.unwrap();

    assert_eq!(
        (improved.better, scores(&improved)),
        (true, vec![(ScoreGroup::Shown, 0, 1), (ScoreGroup::HeldBack, 1, 2)])
    );
    let sent: Vec<_> = chat.server.requests().iter().map(|request| request.text()).collect();
    for asked in [&sent[3], &sent[7]] {
        assert!(
            asked.contains("FIRST")
                && asked.contains("Contains \"milk\"")
                && !asked.contains("SECOND")
                && !asked.contains("THIRD")
        );
    }
    assert!(sent[8].contains("Offer milk.") && !sent[8].contains("MILK BODY"));
    chat.save(&improved.edit.unwrap().draft);
    assert_eq!(chat.standing(), "Its 3 answer tests pass.");
}

#[tokio::test]
async fn it_says_so_when_there_is_nothing_to_go_by_to_mend_or_to_offer() {
    let chat = Chat::new([]);
    assert_eq!(chat.improve(ToImprove::Instructions, []).await.unwrap_err().code.as_str(), "no-tests");
    chat.give_tests(json!([wants("FIRST, for table 12", "milk")]));
    let copied = edit("", "Table 12 gets milk.");
    let (long, command) = (edit("", &"x".repeat(601)), edit("", "!`touch x`"));
    let (missing, idle) = (edit("NOT THERE", "x"), edit("", "Be kind."));
    for (script, message) in [
        (&["milk"][..], "nothing to improve"),
        (&["tea", &long, &command], "no edit that could be used"),
        (&["tea", &copied, &copied], "no edit that could be used"),
        (&["tea", &missing, "Rewrite it all."], "no edit that could be used"),
        (&["tea", &idle, "tea", &idle, "tea"], "did not raise the score"),
    ] {
        let improved =
            chat.improve(ToImprove::Instructions, script.iter().map(|text| Answer::text(text))).await.unwrap();
        assert!(!improved.better && improved.message.contains(message), "{improved:?}");
    }
}

#[tokio::test]
async fn a_lesson_reaches_only_improve_which_has_a_model_judge_it() {
    let chat = Chat::new(says(["Tea.", "Sorry.", "Tea."]));
    let turn = chat.send("/brew-tea two cups").await;
    let later = chat.reply(&turn, "and then?").await;
    let lesson = chat.quality().add_lesson(User, &chat.get("brew-tea").id, &later.id, " OFFER MILK ").unwrap();
    assert_eq!((lesson.request.as_str(), lesson.note.as_str()), ("two cups", "OFFER MILK"));
    chat.send("/brew-tea one cup").await;
    assert!(!chat.server.last_request().text().contains("OFFER MILK") && chat.files("brew-tea").is_empty());

    let (no, yes) = (r#"{"quote": "Tea.", "met": false}"#, r#"{"quote": "Milk?", "met": true}"#);
    let improved = chat
        .improve(ToImprove::Instructions, says(["Tea.", no, &edit("", "Offer milk."), "Milk?", yes]))
        .await
        .unwrap();
    assert_eq!((improved.better, scores(&improved)), (true, vec![(ScoreGroup::Lessons, 0, 1)]));
    assert!(improved.edit.unwrap().scores[0].judged && chat.server.requests()[5].last().contains("OFFER MILK"));
}

#[tokio::test]
async fn a_description_is_not_better_if_it_takes_a_neighbours_request() {
    let chat = Chat::new([]);
    chat.add_request("brew-tea", "steep green sencha leaves");
    chat.add_request("brew-tea", "sencha leaves for two");
    chat.add_request("make-toast", "warm crusty golden toast with butter");
    let described = |text: &str| json!({"why": "Because.", "description": text}).to_string();
    let greedy = described("Steep green sencha leaves. Warm crusty golden toast with butter.");
    let improved =
        chat.improve(ToImprove::Description, says([&greedy, &described("Steep green sencha leaves.")])).await.unwrap();

    let expected = vec![(ScoreGroup::Shown, 0, 1), (ScoreGroup::HeldBack, 0, 1), (ScoreGroup::Neighbours, 1, 1)];
    assert_eq!((improved.better, scores(&improved)), (true, expected));
    assert_eq!(improved.edit.unwrap().draft.description, "Steep green sencha leaves.");
    assert!(!chat.server.last_request().text().contains("for two"));
}

#[tokio::test]
async fn a_check_that_was_not_judged_before_is_no_gain_after() {
    let chat = Chat::new(says(["Tea."]));
    let turn = chat.send("/brew-tea two cups").await;
    chat.quality().add_lesson(User, &chat.get("brew-tea").id, &turn.id, "Offer milk").unwrap();
    let script = ["Tea.", "Unreadable", &edit("", "Be rude."), "Tea.", r#"{"quote": "Tea.", "met": true}"#];
    let improved = chat.improve(ToImprove::Instructions, says(script)).await.unwrap();
    assert!(!improved.better && improved.message.contains("1 check could not be judged"), "{improved:?}");
}
