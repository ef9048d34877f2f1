//! A run as JUnit XML, which CI services show.

use std::io::{self, Write};
use std::path::Path;

use playbook_pack::excerpt;
use playbook_store::{CaseResult, CheckVerdict, Checker, TestOutcome};
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, BytesText, Event};

use super::{Quality, TestReport};
use crate::base::{Caller, Error, Result};

const NAME_CHARS: usize = 80;

struct Entry {
    name: String,
    /// The element's name, and its message.
    fault: Option<(&'static str, String)>,
    details: String,
}

impl Quality {
    /// `faults` are the places that could not be read.
    pub fn save_junit(
        &self,
        caller: Caller,
        path: &Path,
        report: &TestReport,
        faults: &[(String, Error)],
    ) -> Result<()> {
        caller.require_user("write a file")?;
        let mut suites = Vec::new();
        for board in &report.boards {
            let entry = |case: &super::BoardCase| {
                let name = format!("{}: {}", case.id, excerpt(&case.case.request, NAME_CHARS));
                let not_run = || Some(("error", format!("Not run. {}", report.stopped.as_ref()?.message)));
                let (fault, details) = case.result(0).map_or_else(|| (not_run(), String::new()), describe);
                Entry { name, fault, details }
            };
            suites.push((board.name.as_str(), board.cases.iter().map(entry).collect::<Vec<_>>()));
        }
        for (source, error) in faults {
            let fault = Some(("error", error.message.clone()));
            suites
                .push((source, vec![Entry { name: "Reading the playbook".to_owned(), fault, details: String::new() }]));
        }
        self.home.write_output(path, |file| write(file, &suites).map_err(Error::io("write", path)))
    }
}

fn describe(result: &CaseResult) -> (Option<(&'static str, String)>, String) {
    let Some(answer) = result.telling_answer() else { return (None, String::new()) };
    let line = |check: &CheckVerdict| {
        let verdict = check.passed.map_or("Not judged", |passed| if passed { "Passed" } else { "Failed" });
        let by = if check.by == Checker::Model { "by a model" } else { "by rule" };
        format!("{verdict} {by}: {} {}", check.text, check.note.as_deref().unwrap_or_default()).trim_end().to_owned()
    };
    let first = |passed| answer.checks.iter().find(|check| check.passed == passed).map(line).unwrap_or_default();
    let fault = match result.outcome {
        TestOutcome::Passed => None,
        TestOutcome::Failed => Some(("failure", first(Some(false)))),
        TestOutcome::Unsteady => Some(("failure", format!("Unsteady. {}", first(Some(false))))),
        TestOutcome::NotJudged => Some(("error", answer.error.clone().unwrap_or_else(|| first(None)))),
    };
    let checks: Vec<_> = answer.checks.iter().map(line).collect();
    (fault, format!("{}\n\n{}", checks.join("\n"), answer.answer))
}

fn write(mut file: &std::fs::File, suites: &[(&str, Vec<Entry>)]) -> io::Result<()> {
    let mut xml = Writer::new_with_indent(Vec::new(), b' ', 2);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    xml.create_element("testsuites").write_inner_content(|xml| {
        for (name, entries) in suites {
            let count = |kind| entries.iter().filter(|it| it.fault.as_ref().is_some_and(|it| it.0 == kind)).count();
            let [tests, failures, errors] = [entries.len(), count("failure"), count("error")].map(|it| it.to_string());
            let name = &*allowed(name);
            let attributes = [("name", name), ("tests", &tests), ("failures", &failures), ("errors", &errors)];
            let suite = xml.create_element("testsuite").with_attributes(attributes);
            suite.write_inner_content(|xml| entries.iter().try_for_each(|entry| write_case(xml, name, entry)))?;
        }
        Ok(())
    })?;
    file.write_all(&xml.into_inner())
}

fn write_case(xml: &mut Writer<Vec<u8>>, suite: &str, Entry { name, fault, details }: &Entry) -> io::Result<()> {
    let name = allowed(name);
    let case = xml.create_element("testcase").with_attributes([("classname", suite), ("name", &name)]);
    let written = case.write_inner_content(|xml| {
        let element = match fault {
            Some((kind, message)) => xml.create_element(*kind).with_attribute(("message", &*allowed(message))),
            None => xml.create_element("system-out"),
        };
        element.write_text_content(BytesText::new(&allowed(details))).map(drop)
    });
    written.map(drop)
}

/// XML cannot hold these, not even escaped.
fn allowed(text: &str) -> String {
    text.replace(
        |c: char| (c.is_control() && !matches!(c, '\n' | '\t')) || matches!(c, '\u{fffe}' | '\u{ffff}'),
        "\u{fffd}",
    )
}
