//! The secret inputs of the runs that this process has been given them for.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use playbook_store::{Run, RunId};

use super::Runs;
use crate::base::secrets::Secrets;
use crate::base::{Caller, Code, Error, Result};

/// A secret is dropped when its run is paused or over.
#[derive(Clone, Default)]
pub(crate) struct Vault(Arc<Mutex<HashMap<RunId, Secrets>>>);

impl Vault {
    pub(super) fn keep(&self, run: &RunId, secrets: Secrets) {
        if !secrets.0.is_empty() {
            self.lock().insert(run.clone(), secrets);
        }
    }

    pub(super) fn of(&self, run: &RunId) -> Secrets {
        self.lock().get(run).cloned().unwrap_or_default()
    }

    pub(super) fn forget(&self, run: &RunId) {
        self.lock().remove(run);
    }

    fn missing(&self, run: &Run) -> Vec<String> {
        let held = self.of(&run.summary.id);
        let missing = run.inputs.iter().filter(|input| input.secret && !held.0.contains_key(&input.name));
        missing.map(|input| input.name.clone()).collect()
    }

    pub(super) fn require(&self, run: &Run) -> Result<()> {
        match self.missing(run).join(", ") {
            names if names.is_empty() => Ok(()),
            names => {
                Err(Error::new(Code::SecretNeeded, format!("A secret is never stored. Enter {names} again to go on.")))
            }
        }
    }

    /// For what a person adds to a run: only a secret that is known can be blanked out of it.
    pub(super) fn to_blank(&self, run: &Run) -> Result<Secrets> {
        self.require(run).map(|()| self.of(&run.summary.id))
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<RunId, Secrets>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Runs {
    /// The names of the secrets that the run began with, and that this process does not have.
    pub fn missing_secrets(&self, caller: Caller, id: &RunId) -> Result<Vec<String>> {
        caller.require_user("go on with a run")?;
        Ok(self.vault.missing(&self.home.read(|db| Ok(db.run(id)?))?))
    }

    pub fn give_secrets(&self, caller: Caller, id: &RunId, mut given: BTreeMap<String, String>) -> Result<()> {
        let mut all = BTreeMap::clone(&self.vault.of(id).0);
        for name in self.missing_secrets(caller, id)? {
            let value = given.remove(&name).filter(|value| !value.trim().is_empty() && !value.contains('\0'));
            let value = value.ok_or_else(|| Error::new(Code::SecretNeeded, format!("Enter {name} to go on.")))?;
            all.insert(name, value);
        }
        self.vault.keep(id, Secrets(all.into()));
        Ok(())
    }
}
