//! A run of answer tests, for scripts and for people.

use playbook_app::{
    BoardCase, CaseResult, CheckVerdict, Checker, Error, TestBoard, TestOutcome, TestReport, excerpt, one_line,
};
use serde_json::{Value, json};

const LINE_CHARS: usize = 70;
const ANSWER_CHARS: usize = 300;

pub fn json(report: &TestReport, faults: &[(String, Error)]) -> Value {
    let case = |board: &TestBoard, case: &BoardCase| {
        let mut value = json!({"playbook": board.name, "id": case.id, "request": case.case.request});
        add_result(&mut value, case.result(0));
        if let Some(label) = board.sides.get(1) {
            value["compared"] = json!({ "with": label });
            add_result(&mut value["compared"], case.result(1));
        }
        value
    };
    let cases: Vec<_> = report.boards.iter().flat_map(|board| board.cases.iter().map(|it| case(board, it))).collect();
    let unread: Vec<_> = faults.iter().map(|(source, error)| json!({"source": source, "error": error})).collect();
    let mut value = json!({"cases": cases, "unread": unread, "usage": report.usage});
    if let Some(error) = &report.stopped {
        value["error"] = json!(error);
    }
    value
}

fn add_result(value: &mut Value, result: Option<&CaseResult>) {
    let telling = result.and_then(CaseResult::telling_answer);
    value["passed"] = json!(result.is_some_and(|result| result.outcome == TestOutcome::Passed));
    value["outcome"] = result.map_or(json!("not-run"), |result| json!(result.outcome));
    value["answer"] = json!(telling.map_or("", |it| &it.answer));
    value["checks"] = json!(telling.map_or(&[][..], |it| &it.checks));
    value["fault"] = json!(telling.and_then(|it| it.error.as_ref()));
    value["model"] = json!(result.map(|result| &result.model));
    value["judge"] = json!(result.and_then(|result| result.judge.as_ref()));
    if let Some(result) = result.filter(|result| result.answers.len() > 1) {
        value["repeats"] = json!(result.answers);
    }
}

pub fn text(report: &TestReport, faults: &[(String, Error)], untested: usize) -> String {
    let mut lines = Vec::new();
    for board in &report.boards {
        let width = board.sides.iter().map(|side| side.chars().count()).max().unwrap_or(0).max(14);
        let columns = |cells: Vec<String>| cells.iter().map(|cell| format!("  {cell:width$}")).collect::<String>();
        lines.push(board.name.clone());
        lines.extend((board.sides.len() > 1).then(|| columns(board.sides.clone())));
        for case in &board.cases {
            let outcomes = columns(case.results.iter().map(|result| outcome(result.as_ref())).collect());
            lines.push(format!(
                "{outcomes}  {}: {}",
                one_line(&case.id.to_string()),
                excerpt(&case.case.request, LINE_CHARS)
            ));
            lines.extend(case.result(0).into_iter().flat_map(details).map(|line| format!("      {line}")));
        }
    }
    lines.extend(faults.iter().map(|(source, error)| format!("{source}: error: {error}")));
    lines.extend(report.stopped.iter().map(|error| format!("The run ended early. {error}")));
    let passed = report.outcomes().filter(|outcome| *outcome == Some(TestOutcome::Passed)).count();
    let mut last = format!("{passed} of {} passed.", report.outcomes().count());
    last.extend(report.usage.micro_dollars.map(|cost| format!(" It cost ${:.4}.", cost as f64 / 1e6)));
    last.extend((untested > 0).then(|| format!(" Playbooks with no answer tests: {untested}.")));
    lines.into_iter().chain([last]).map(|line| format!("{}\n", line.trim_end())).collect()
}

fn outcome(result: Option<&CaseResult>) -> String {
    let Some(CaseResult { outcome, answers, .. }) = result else { return "not run".to_owned() };
    let passed = answers.iter().filter(|answer| answer.outcome() == TestOutcome::Passed).count();
    match outcome {
        TestOutcome::Passed => "passed".to_owned(),
        TestOutcome::Failed => "FAILED".to_owned(),
        TestOutcome::Unsteady => format!("UNSTEADY {passed}/{}", answers.len()),
        TestOutcome::NotJudged => "NOT JUDGED".to_owned(),
    }
}

/// Every verdict that is a model's, and all that went wrong.
fn details(result: &CaseResult) -> Vec<String> {
    let Some(answer) = result.telling_answer() else { return Vec::new() };
    if let Some(error) = &answer.error {
        return vec![one_line(error)];
    }
    let mut lines = Vec::new();
    for CheckVerdict { text, passed, by, evidence, note } in &answer.checks {
        let who = if *by == Checker::Model { "a model" } else { "rule" };
        match passed {
            Some(true) if *by == Checker::Rule => continue,
            Some(passed) => {
                lines.push(format!("{} by {who}: {}", if *passed { "Passed" } else { "Failed" }, one_line(text)))
            }
            None => lines.push(format!("Not judged: {}", one_line(text))),
        }
        lines.extend(evidence.iter().map(|quote| format!("  It quotes: {}", one_line(quote))));
        lines.extend(note.iter().filter(|_| *passed != Some(true)).map(|note| format!("  {}", one_line(note))));
    }
    lines.extend(
        (result.outcome != TestOutcome::Passed)
            .then(|| format!("The answer: {}", excerpt(&answer.answer, ANSWER_CHARS))),
    );
    lines
}
