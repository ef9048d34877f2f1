//! What a run of answer tests is to do: which cases, with which states of the playbook, and which models.

use std::ops::ControlFlow;
use std::path::Path;

use playbook_pack::{AnswerTests, Item, Name, Pack, Reader, SKILL_FILE};
use playbook_store::{Db, PlaybookId, Sitting};
use serde::Deserialize;

use super::Quality;
use super::test::{Test, subject_at, subject_of};
use crate::base::{Caller, Code, Error, Result};
use crate::insight::Tried;
use crate::models::ModelChoice;

const MOST_REPEATS: u32 = 10;

#[derive(Debug, Clone, Default, Deserialize, specta::Type)]
pub struct TestOptions {
    /// `None` for the one in use.
    pub model: Option<ModelChoice>,
    /// `None` for the one in use, whichever is tested.
    pub judge: Option<ModelChoice>,
    pub against: Option<Against>,
    /// `None` for once.
    pub repeats: Option<u32>,
    /// The ids of the cases to run. Empty for all.
    pub only: Vec<String>,
}

/// What the results stand beside.
#[derive(Debug, Clone, Deserialize, specta::Type)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Against {
    /// The latest that has other instructions or files.
    LastVersion,
    NoPlaybook,
    Model {
        model: ModelChoice,
    },
}

/// One playbook's tests, ready to be run.
#[derive(Clone)]
pub struct TestSuite {
    pub(super) name: Name,
    /// `None` for one on disk, whose results are not kept.
    pub(super) playbook: Option<PlaybookId>,
    pub(super) tests: Vec<Test>,
    /// The first is the one under test.
    pub(super) sides: Vec<Side>,
    pub(super) options: TestOptions,
}

#[derive(Clone)]
pub(super) struct Side {
    pub label: String,
    pub pack: Option<Pack>,
    /// `None` while no model is set up.
    pub model: Option<ModelChoice>,
    subject: String,
    model_key: String,
}

#[derive(Default)]
pub struct FolderOfTests {
    pub suites: Vec<TestSuite>,
    /// How many playbooks have no tests.
    pub untested: usize,
    /// Each with the place that could not be read.
    pub faults: Vec<(String, Error)>,
}

impl Side {
    pub fn new(label: &str, pack: Option<Pack>, model: Option<ModelChoice>) -> Self {
        let subject = pack.as_ref().map(subject_of).unwrap_or_default();
        let model_key = model.as_ref().map(model_key).unwrap_or_default();
        Self { label: label.to_owned(), pack, model, subject, model_key }
    }

    pub fn sitting<'a>(&'a self, playbook: &'a PlaybookId) -> Sitting<'a> {
        Sitting { playbook, subject: &self.subject, model: &self.model_key }
    }
}

/// What a model's results are filed under.
pub(super) fn model_key(model: &ModelChoice) -> String {
    format!("{} {}", model.base_url, model.model)
}

impl TestSuite {
    pub(super) fn is_chosen(&self, test: &Test) -> bool {
        self.options.only.is_empty() || self.options.only.contains(&test.id.to_string())
    }

    pub(super) fn repeats(&self) -> usize {
        self.options.repeats.unwrap_or(1) as usize
    }

    pub fn has_case(&self, id: &str) -> bool {
        self.tests.iter().any(|test| test.id.to_string() == id)
    }

    /// How many cases a run would take.
    pub fn size(&self) -> usize {
        self.tests.iter().filter(|test| self.is_chosen(test)).count()
    }
}

impl Quality {
    /// The tests in `version` of a playbook, and those that are kept for it on this device.
    pub fn test_suite(
        &self,
        caller: Caller,
        playbook: &PlaybookId,
        version: &Tried,
        options: TestOptions,
    ) -> Result<TestSuite> {
        caller.require_user("test a playbook")?;
        let (name, pack, tests, last) = self.home.read(|db| {
            let (name, pack) = version.pack(db)?.ok_or(playbook_store::Error::NotFound("version"))?;
            let wants_last = matches!(options.against, Some(Against::LastVersion));
            let last = if wants_last { last_version(db, playbook, version, &pack)? } else { None };
            let tests = Test::all_of(db, playbook, &pack)?;
            Ok((name, pack, tests, last))
        })?;
        Ok(TestSuite {
            name,
            playbook: Some(playbook.clone()),
            tests,
            sides: self.sides(pack, last, &options)?,
            options,
        })
    }

    /// The tests of every playbook in a folder or a file, read as an import would read them.
    pub fn tests_in(&self, caller: Caller, path: &Path, options: &TestOptions) -> Result<FolderOfTests> {
        caller.require_user("test files")?;
        if matches!(options.against, Some(Against::LastVersion)) {
            let message = "A folder has no earlier version to compare with. Name a playbook in your library.";
            return Err(Error::new(Code::BadInput, message));
        }
        let (mut folder, mut tested) = (FolderOfTests::default(), Vec::new());
        let mut sink = |Item { source, found }| {
            match found.map_err(Error::from).and_then(|found| Ok((Test::all_in(&found.pack)?, found))) {
                Ok((tests, found)) if tests.is_empty() && matches!(AnswerTests::of(&found.pack), Ok(Some(_))) => {
                    let message = format!("Its {} has no case. Add one, or delete that file.", AnswerTests::PATH);
                    folder.faults.push((source, Error::new(Code::NoTests, message)));
                }
                Ok((tests, _)) if tests.is_empty() => folder.untested += 1,
                Ok((tests, found)) => tested.push((found.name, found.pack, tests)),
                Err(error) => folder.faults.push((source, error)),
            }
            ControlFlow::Continue(())
        };
        let levels = if path.ends_with(AnswerTests::PATH) { 2 } else { usize::from(path.ends_with(SKILL_FILE)) };
        let path = path.ancestors().nth(levels).filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
        // Reading stops early only at a limit, which the last item then reports.
        let _: ControlFlow<()> = Reader::new(&mut sink).path(path);
        for (name, pack, tests) in tested {
            let (sides, options) = (self.sides(pack, None, options)?, options.clone());
            folder.suites.push(TestSuite { name, playbook: None, tests, sides, options });
        }
        Ok(folder)
    }

    fn sides(&self, pack: Pack, last: Option<Pack>, options: &TestOptions) -> Result<Vec<Side>> {
        if options.repeats.is_some_and(|repeats| !(1..=MOST_REPEATS).contains(&repeats)) {
            return Err(Error::new(Code::BadInput, format!("A test can be repeated from 1 to {MOST_REPEATS} times.")));
        }
        let settled = |model: &Option<ModelChoice>| match self.models.choice_or_current(model.clone()) {
            Err(error) if error.code == Code::NoModel => Ok(None),
            choice => choice.map(Some),
        };
        let model = settled(&options.model)?;
        let own = |label: &str| Side::new(label, Some(pack.clone()), model.clone());
        Ok(match &options.against {
            Some(Against::LastVersion) if last.is_some() => {
                vec![own("This version"), Side::new("The last version", last, model.clone())]
            }
            None | Some(Against::LastVersion) => vec![own("This version")],
            Some(Against::NoPlaybook) => vec![own("With the playbook"), Side::new("Without it", None, model.clone())],
            Some(Against::Model { model: other }) => {
                let name = model.as_ref().map_or("", |it| &it.model);
                vec![own(name), Side::new(&other.model, Some(pack.clone()), settled(&Some(other.clone()))?)]
            }
        })
    }
}

/// An update that waits for the user is in the history too, and is no earlier version of what they have.
fn last_version(db: &Db, playbook: &PlaybookId, version: &Tried, pack: &Pack) -> Result<Option<Pack>> {
    let mut next = match version {
        Tried::Draft { draft } => draft.base.clone(),
        Tried::Revision { .. } | Tried::None => Some(db.playbook(playbook)?.revision),
    };
    let subject = subject_of(pack);
    while let Some(revision) = next {
        if subject_at(db, &revision)? != subject {
            return Ok(Some(db.pack_without_left_out(&revision)?));
        }
        next = db.revision(&revision)?.parent;
    }
    Ok(None)
}
