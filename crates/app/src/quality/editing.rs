//! Changes to the tests in a draft. Nothing is stored.

use std::path::PathBuf;

use playbook_pack::{AnswerTests, PackPath, TestCase};
use playbook_store::Db;

use super::Quality;
use crate::base::{Caller, Result};
use crate::library::{Content, Draft, DraftFile};

impl Quality {
    /// The draft's files with the case at `place` changed, or else with one more. The case gets the `picked` files too.
    pub fn put_case(
        &self,
        caller: Caller,
        mut draft: Draft,
        place: Option<u32>,
        mut case: TestCase,
        picked: Vec<PathBuf>,
    ) -> Result<Vec<DraftFile>> {
        caller.require_user("write a playbook")?;
        for source in picked {
            let name = source.file_name().unwrap_or_default().to_string_lossy();
            let path = free_path(&name, |path| draft.files.iter().any(|file| file.path.eq_ignore_ascii_case(path)));
            case.files.push(path.clone());
            draft.files.push(DraftFile { path, executable: false, content: Content::Disk { source } });
        }
        self.change_tests(draft, |tests| Ok(tests.put(place.map(|place| place as usize), case)?))
    }

    pub fn remove_case(&self, caller: Caller, draft: Draft, place: u32) -> Result<Vec<DraftFile>> {
        caller.require_user("write a playbook")?;
        self.change_tests(draft, |tests| {
            tests.remove(place as usize);
            Ok(())
        })
    }

    /// A file among those of the tests goes with the last case that names it.
    fn change_tests(
        &self,
        draft: Draft,
        change: impl FnOnce(&mut AnswerTests) -> Result<()>,
    ) -> Result<Vec<DraftFile>> {
        let named = |tests: &AnswerTests| tests.cases().flat_map(|(_, case)| case.files).collect::<Vec<_>>();
        let mut tests = self.home.read(|db| tests_of(db, &draft))?;
        let mut unused = named(&tests);
        change(&mut tests)?;
        let used = named(&tests);
        unused.retain(|path| path.starts_with(AnswerTests::FILES) && !used.iter().any(|used| path.ends_with(used)));

        let mut files = draft.files;
        files.retain(|file| file.path != AnswerTests::PATH && !unused.contains(&file.path));
        if tests.cases().next().is_some() {
            let content = Content::Text { text: tests.text() };
            files.push(DraftFile { path: AnswerTests::PATH.to_owned(), executable: false, content });
        }
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(files)
    }
}

fn tests_of(db: &Db, draft: &Draft) -> Result<AnswerTests> {
    match draft.files.iter().find(|file| file.path == AnswerTests::PATH) {
        Some(file) => Ok(AnswerTests::read(draft.file(db, file)?.1.bytes())?),
        None => Ok(AnswerTests::new(&draft.valid_name()?)),
    }
}

/// A place in a pack for a case's file. It keeps its name where it can, since the request may mention it.
pub(super) fn free_path(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let plain = name.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "-");
    let plain: String = plain.chars().take(50).collect();
    let name =
        PackPath::parse(&format!("{}{name}", AnswerTests::FILES)).map_or(format!("file-{plain}"), |_| name.to_owned());
    let mut path = format!("{}{name}", AnswerTests::FILES);
    for number in 2.. {
        if !is_taken(&path) {
            break;
        }
        path = format!("{}{number}/{name}", AnswerTests::FILES);
    }
    path
}
