//! Checks files as an import would read them, without importing.

use std::ops::ControlFlow;
use std::path::Path;

use playbook_pack::{Field, Found, Item, Name, Problem, Reader, SKILL_FILE, Severity};

use super::Insight;
use super::check::Examinee;
use crate::base::{Caller, Result};

/// One playbook on disk and its problems.
#[derive(Debug, Clone)]
pub struct Checked {
    /// Its folder, or its file if it is only that.
    pub source: String,
    pub problems: Vec<Problem>,
}

impl Insight {
    /// Every playbook in a folder or a file. One that could not be imported has an error, as has one that
    /// would fail a test request.
    pub fn check_path(&self, caller: Caller, path: &Path) -> Result<Vec<Checked>> {
        caller.require_user("check files")?;
        let mut checked = Vec::new();
        let (mut places, mut examinees) = (Vec::new(), Vec::new());
        let mut sink = |Item { source, found }| {
            let read = found.and_then(|found| Ok((Examinee::new(found.name.clone(), &found.pack)?, found)));
            let problems = match read {
                Ok((examinee, found)) => {
                    places.push(checked.len());
                    examinees.push(examinee);
                    problems(&source, found)
                }
                Err(error) => vec![Problem::from(&error)],
            };
            checked.push(Checked { source, problems });
            ControlFlow::Continue(())
        };
        // Reading stops early only at a limit, which the last item then reports.
        let _: ControlFlow<()> = Reader::new(&mut sink).path(path);
        for (place, problems) in places.into_iter().zip(self.examine_as_imported(caller, examinees)?) {
            checked[place].problems.extend(problems);
        }
        Ok(checked)
    }
}

fn problems(source: &str, Found { name, pack, warnings, .. }: Found) -> Vec<Problem> {
    let mut problems = crate::library::declared::check_pack(&pack);
    let warning = |field, message: String| Problem { severity: Severity::Warning, ..Problem::error(field, message) };
    let folder = Path::new(source);
    let folder = folder.file_name().filter(|_| folder.join(SKILL_FILE).exists()).map(|name| name.to_string_lossy());
    if let Some(folder) = folder.filter(|folder| Name::parse(folder).ok().as_ref() != Some(&name)) {
        problems
            .push(warning(Field::Name, format!("Other tools require the folder \"{folder}\" to be named \"{name}\".")));
    }
    for message in warnings {
        if !problems.iter().any(|problem| problem.message == message) {
            problems.push(warning(Field::File, message));
        }
    }
    problems
}
