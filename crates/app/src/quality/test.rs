//! A case with its files at hand, and the hashes that results are filed under.

use playbook_agent::Attached;
use playbook_pack::{AnswerTests, CaseId, File, FileHash, Pack, Skill, TestCase, is_test_file};
use playbook_store::{Db, KeptCase, KeptCaseId, PlaybookId, RevisionId};
use serde_json::json;

use crate::base::{Code, Error, Result};
use crate::chat::Loaded;
use crate::engine::check_message;

#[derive(Clone)]
pub(super) struct Test {
    pub id: CaseId,
    pub case: TestCase,
    /// `None` for one in the pack.
    pub kept: Option<KeptCaseId>,
    /// The same wherever the case lies, and whatever its id.
    pub key: String,
    /// One for each that the case names.
    files: Vec<Option<File>>,
}

impl Test {
    pub fn new(id: CaseId, case: TestCase, files: Vec<Option<File>>, kept: Option<KeptCaseId>) -> Self {
        let hashes: Vec<_> = files.iter().map(|file| file.as_ref().map(|file| file.hash().to_string())).collect();
        let key = hash(&json!([case.request, hashes, case.for_judge(), case.rules, case.foreign]));
        Self { id, case, kept, key, files }
    }

    pub fn all_in(pack: &Pack) -> Result<Vec<Self>> {
        let test = |(id, case): (_, TestCase)| {
            let files = case.files.iter().map(|named| AnswerTests::attachment(pack, named).cloned()).collect();
            Self::new(id, case, files, None)
        };
        Ok(AnswerTests::of(pack)?.unwrap_or_default().cases().map(test).collect())
    }

    /// Those in the pack, and then those on this device.
    pub fn all_of(db: &Db, playbook: &PlaybookId, pack: &Pack) -> Result<Vec<Self>> {
        let mut all = Self::all_in(pack)?;
        for (KeptCase { id, case, .. }, number) in db.kept_cases(playbook)?.into_iter().zip(1..) {
            let file = |name: &String| Ok(db.kept_file(&id, name)?.map(|bytes| File::new(bytes, false)));
            let files = case.files.iter().map(file).collect::<Result<_>>()?;
            all.push(Self::new(CaseId::Text(format!("kept-{number}")), case, files, Some(id)));
        }
        Ok(all)
    }

    /// Or else why the case cannot be run.
    pub fn attached(&self) -> Result<Vec<Attached>> {
        let TestCase { request, files, rules, .. } = &self.case;
        let broken = |message: String| Error::new(Code::InvalidAnswerTest, message);
        if request.trim().is_empty() && files.is_empty() {
            return Err(broken("The test has no request. Give it a \"prompt\".".to_owned()));
        }
        if rules.is_empty() && self.case.for_judge().is_empty() {
            return Err(broken("The test has no check that can be made here. Add one.".to_owned()));
        }
        check_message(request, !files.is_empty())?;
        let attach = |(name, file): (&String, &Option<File>)| {
            let missing = || {
                broken(format!(
                    "The test attaches {name}, which is not a file in the playbook. Name each file by its path."
                ))
            };
            Loaded::of_file(name, file.as_ref().ok_or_else(missing)?.bytes().to_vec())?.for_model()
        };
        files.iter().zip(&self.files).map(attach).collect()
    }

    pub fn file_bytes(&self) -> usize {
        self.files.iter().flatten().map(|file| file.bytes().len()).sum()
    }
}

/// Stands for all that the model under test is given of a pack. A new test or description leaves it as it is.
pub(super) fn subject_of(pack: &Pack) -> String {
    let files = pack.files().filter(|(path, _)| !path.is_skill());
    subject(pack.skill(), files.map(|(path, file)| (path.to_string(), file.hash().to_string())))
}

/// The same, without reading the files.
pub(super) fn subject_at(db: &Db, revision: &RevisionId) -> Result<String> {
    Ok(subject(&db.skill(revision)?, db.files(revision)?.into_iter().map(|file| (file.path, file.hash))))
}

fn subject(skill: &Skill, files: impl Iterator<Item = (String, String)>) -> String {
    let files: Vec<_> = files.filter(|(path, _)| !is_test_file(path)).collect();
    hash(&json!([skill.body, skill.argument_names(), files]))
}

fn hash(value: &serde_json::Value) -> String {
    FileHash::of(value.to_string().as_bytes()).to_string()
}
