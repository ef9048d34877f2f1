//! A run as a file that a colleague opens and goes on with: the record, its files, and the playbook as it ran.

use std::collections::BTreeSet;
use std::path::Path;

use playbook_pack::{Action, Name, OnFailure, Pack, PackPath, Plan, Risks, RunOutcome, Secret, limits};
use playbook_store::{
    Around, CheckResult, Db, Happening, NewRevision, Origin, PlaybookId, Revision, Run, RunEntry, RunId, RunInput,
    RunStatus, RunStep, RunSummary, StepKind, StepStatus, Timestamp, Topic,
};
use serde::{Deserialize, Serialize};

use super::notes::MOST_FILE_BYTES;
use super::record::{self, current_or_last};
use super::{Runs, timeline};
use crate::base::account::{account, entry};
use crate::base::archive::{Damage, Header, Reader, Writer};
use crate::base::{Caller, Code, Error, Result};

const MANIFEST: &str = "run.json";
const FORMAT: &str = "playbooks-run";
const VERSION: u32 = 1;
const MOST_BYTES: usize = 256 << 20;

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct Manifest {
    #[serde(flatten)]
    header: Header,
    from: Option<String>,
    name: String,
    title: String,
    label: String,
    status: RunStatus,
    outcome: Option<RunOutcome>,
    started_at: Timestamp,
    ended_at: Option<Timestamp>,
    rolled_back: bool,
    inputs: Vec<RunInput>,
    on_failure: OnFailure,
    checks: Vec<CheckResult>,
    around: Around,
    steps: Vec<(RunStep, Vec<RunEntry>)>,
    /// The playbook's, each with whether it is executable.
    files: Vec<(String, bool)>,
}

struct Opened {
    manifest: Manifest,
    name: Name,
    pack: Pack,
    attached: Vec<(String, Vec<u8>)>,
}

/// What opening a run's file would add.
#[derive(Debug, Clone, Serialize, specta::Type)]
#[serde(rename_all = "camelCase")]
pub struct RunOffer {
    pub title: String,
    pub label: String,
    /// The account that wrote it, by the file's own word.
    pub from: Option<String>,
    pub steps_over: u32,
    pub step_count: u32,
    /// The name that its playbook would get. `None` if the library has that already.
    pub adds: Option<Name>,
    /// Of that playbook.
    pub risks: Risks,
}

impl Runs {
    /// What looks like a credential in the playbook that would go with the run.
    pub fn credentials_in_run(&self, caller: Caller, id: &RunId) -> Result<Vec<Secret>> {
        caller.require_user("hand a run over")?;
        self.home.read(|db| Ok(playbook_pack::secrets(&db.pack(&db.run(id)?.revision)?)))
    }

    /// The run stops here first, so that it does not go on in two places.
    pub fn hand_over(&self, caller: Caller, id: &RunId, path: &Path) -> Result<()> {
        caller.require_user("hand a run over")?;
        let run = self.show_run(caller, id)?;
        if run.summary.status == RunStatus::Running {
            return Err(Error::new(Code::RunRunning, "This run is running. Pause it, and then hand it over."));
        }
        let (position, handed) = (current_or_last(&run), entry(Happening::HandedOver));
        let (pack, name) = self.home.read(|db| Ok((db.pack(&run.revision)?, db.revision(&run.revision)?.name)))?;
        let mut steps = Vec::new();
        for step in &run.steps {
            let entries = self.home.read(|db| timeline::entries(db, step))?;
            steps.push((RunStep { turns: Vec::new(), entries: Vec::new(), ..step.clone() }, entries));
        }
        steps[position].1.push(handed.clone());
        let Run { summary, inputs, on_failure, checks, around, .. } = run;
        let RunSummary { title, label, status, outcome, started_at, ended_at, rolled_back, .. } = summary;
        let manifest = Manifest {
            header: Header { format: FORMAT.to_owned(), version: VERSION },
            from: account(),
            name: name.to_string(),
            title,
            label,
            status,
            outcome,
            started_at,
            ended_at,
            rolled_back,
            inputs,
            on_failure,
            checks,
            around,
            steps,
            files: pack.files().map(|(path, file)| (path.to_string(), file.executable())).collect(),
        };
        let json = serde_json::to_vec_pretty(&manifest).map_err(playbook_store::Error::from)?;
        self.home.write_output(path, |file| {
            let (mut zip, mut room) = (Writer::new(file), MOST_BYTES);
            let mut add = |name: &str, bytes: &[u8]| {
                let message = format!("A run's file may hold {} MiB. Export the run as Markdown.", MOST_BYTES >> 20);
                room = room.checked_sub(bytes.len()).ok_or_else(|| Error::new(Code::TooLarge, message))?;
                zip.add(name, bytes).map_err(Error::io("write", path))
            };
            add(MANIFEST, &json)?;
            pack.files().try_for_each(|(name, file)| add(&format!("playbook/{name}"), file.bytes()))?;
            for digest in manifest.digests() {
                add(&format!("files/{digest}"), &self.home.read(|db| Ok(db.run_file(id, digest)?))?)?;
            }
            zip.finish().map_err(Error::io("write", path))
        })?;
        self.home.write(Topic::Runs, |db| Ok(db.add_run_entry(id, position as u32, &handed)?))
    }

    pub fn preview_run_file(&self, caller: Caller, path: &Path) -> Result<RunOffer> {
        caller.require_user("open a run's file")?;
        let Opened { manifest, name, pack, .. } = open(path)?;
        let adds =
            self.home.read(|db| Ok(if known(db, &pack)?.is_some() { None } else { Some(db.free_name(&name)?) }))?;
        Ok(RunOffer {
            steps_over: manifest.steps.iter().filter(|(step, _)| step.status.is_over()).count() as u32,
            step_count: manifest.steps.len() as u32,
            title: record::label(&manifest.title),
            label: record::label(&manifest.label),
            from: manifest.from.as_deref().map(record::label),
            risks: if adds.is_some() { playbook_pack::risks(None, &pack) } else { Risks::default() },
            adds,
        })
    }

    /// Adds the run, and its playbook unless the library has it. Nothing runs until the user goes on with it.
    pub fn receive_run(&self, caller: Caller, path: &Path) -> Result<RunId> {
        caller.require_user("open a run's file")?;
        let Opened { manifest, name, pack, attached } = open(path)?;
        self.home.write(Topic::Runs, |db| {
            let (playbook, revision) = match known(db, &pack)? {
                Some(known) => (known.playbook, known.id),
                None => {
                    let (playbook, name) = (PlaybookId::generate(), &db.free_name(&name)?);
                    let new = NewRevision { playbook: &playbook, name, pack: &pack, origin: Origin::Import };
                    let revision = db.create_playbook(new)?;
                    db.announce(Topic::Library)?;
                    (playbook, revision)
                }
            };
            let (steps, entries): (Vec<_>, Vec<_>) = manifest.steps.into_iter().unzip();
            let summary = RunSummary {
                id: RunId::generate(),
                name: db.playbook(&playbook)?.call_name,
                playbook,
                title: record::label(&manifest.title),
                status: if manifest.status == RunStatus::Running { RunStatus::Paused } else { manifest.status },
                outcome: manifest.outcome,
                started_at: manifest.started_at,
                ended_at: manifest.ended_at,
                step_count: 0,
                steps_over: 0,
                steps_failed: 0,
                needs_you: false,
                label: record::label(&manifest.label),
                rolled_back: manifest.rolled_back,
            };
            let Manifest { inputs, on_failure, checks, around, .. } = manifest;
            let run = Run {
                summary,
                revision,
                inputs,
                on_failure,
                steps,
                checks,
                around: Around { received: true, ..around },
            };
            let id = &run.summary.id;
            db.add_run(&run, None)?;
            for (position, entries) in (0..).zip(&entries) {
                entries.iter().try_for_each(|entry| db.add_run_entry(id, position, entry))?;
            }
            db.add_run_entry(id, current_or_last(&run) as u32, &entry(Happening::Received))?;
            attached.iter().try_for_each(|(digest, bytes)| db.put_run_file(id, digest, bytes))?;
            Ok(run.summary.id)
        })
    }
}

/// A revision with exactly these files, of a playbook that is not in the trash.
fn known(db: &Db, pack: &Pack) -> Result<Option<Revision>> {
    let is_kept = |revision: &Revision| db.playbook(&revision.playbook).is_ok_and(|it| it.trashed_at.is_none());
    Ok(db.revisions_with(pack.digest())?.into_iter().find(is_kept))
}

impl Manifest {
    fn digests(&self) -> BTreeSet<&str> {
        let files = self.steps.iter().flat_map(|(_, entries)| entries).flat_map(|entry| match &entry.what {
            Happening::Note { files, .. } => &files[..],
            _ => &[],
        });
        files.map(|file| file.digest.as_str()).collect()
    }

    /// A step is done by its position, so a record that is out of step with its playbook would do another than it shows.
    fn fits(&self, plan: &Plan) -> bool {
        let own = || self.steps.iter().map(|(step, _)| step).chain(&self.around.rollback);
        let kind = |step: &playbook_pack::Step| match step.action {
            Action::Confirm { .. } => StepKind::Confirm,
            Action::Do { .. } => StepKind::Do,
            Action::Tool { .. } => StepKind::Tool,
        };
        let is_sound = |step: &RunStep| {
            step.status != StepStatus::Running
                && (step.kind != StepKind::Confirm || step.doer == playbook_store::Doer::Person)
        };
        let declared = plan.steps.iter().chain(&plan.rollback).map(kind);
        (1..=limits::STEPS * 2).contains(&self.steps.len())
            && own().all(is_sound)
            && if plan.steps.is_empty() {
                own().all(|step| step.kind == StepKind::Do)
            } else {
                own().map(|step| step.kind).eq(declared)
            }
    }
}

/// Everything is read and checked before anything is stored.
fn open(path: &Path) -> Result<Opened> {
    let damaged = |damage: Damage| {
        let message = format!("{} is damaged, or is not a run's file: {damage}. Ask for it again.", path.display());
        Error::new(Code::DamagedBundle, message)
    };
    let mut zip = Reader::open(path, damaged)?;
    let mut room = MOST_BYTES;
    let mut read =
        |name: &str, most: usize| zip.read(name, most.min(room)).inspect(|it| room -= it.len()).map_err(damaged);
    let json = read(MANIFEST, MOST_BYTES)?;
    let unreadable = |error| damaged(format!("{MANIFEST} cannot be read ({error})"));
    let header: Header = serde_json::from_slice(&json).map_err(unreadable)?;
    if header.format != FORMAT {
        return Err(damaged("it is of another kind".to_owned()));
    } else if header.version > VERSION {
        let message = format!("{} is from a newer version of Playbooks. Update the app to open it.", path.display());
        return Err(Error::new(Code::DamagedBundle, message));
    }
    let manifest: Manifest = serde_json::from_slice(&json).map_err(unreadable)?;
    let mut files = Vec::new();
    for (name, executable) in &manifest.files {
        let bytes = read(&format!("playbook/{name}"), limits::FILE_BYTES as usize)?;
        files.push((PackPath::parse(name)?, playbook_pack::File::new(bytes, *executable)));
    }
    let attached = manifest
        .digests()
        .into_iter()
        .map(|it| Ok((it.to_owned(), read(&format!("files/{it}"), MOST_FILE_BYTES * 2)?)));
    let (attached, pack) = (attached.collect::<Result<_>>()?, Pack::new(files)?);
    if !manifest.fits(&Plan::of(&pack)?) {
        return Err(damaged("its steps are not those of its playbook".to_owned()));
    }
    Ok(Opened { name: Name::parse(&manifest.name)?, manifest, pack, attached })
}
