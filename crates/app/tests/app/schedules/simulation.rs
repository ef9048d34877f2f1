//! A seeded year of two processes, with sleep, clock changes and kills. `PLAYBOOK_SCHEDULE_SEEDS` says how many.
//!
//! What should fire is worked out here a second time, by walking the year's quarter hours and with no cron library.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::Ordering::SeqCst;

use futures_util::FutureExt;
use jiff::civil::{DateTime, Weekday};
use jiff::tz::TimeZone;
use playbook_app::Caller::User;
use playbook_app::{App, CancellationToken, Cause, Decision, FiringState, Rule, ScheduleId, Taken, Terms};

use super::{Device, HOUR, MINUTE, cron, terms};

const QUARTER: i64 = 15 * MINUTE;
const YEAR: i64 = 365 * 24 * HOUR;

type Fits = fn(DateTime) -> bool;

fn at(wall: DateTime, hour: i8, minute: i8) -> bool {
    wall.hour() == hour && wall.minute() == minute
}

/// A playbook, its rule, its zone, and that rule once more. `asks` waits for an approval each time.
const RULES: [(&str, &str, &str, Fits); 7] = [
    ("report", "30 2 * * 0", "America/New_York", |wall| at(wall, 2, 30) && wall.weekday() == Weekday::Sunday),
    ("report", "*/30 1-3 25-31 3,10 0", "Europe/Berlin", |wall| {
        let is_day = wall.day() >= 25 || wall.weekday() == Weekday::Sunday;
        is_day && [3, 10].contains(&wall.month()) && (1..=3).contains(&wall.hour()) && wall.minute() % 30 == 0
    }),
    ("report", "15,45 1,2 * 4,10 0", "Australia/Lord_Howe", |wall| {
        let is_day = wall.weekday() == Weekday::Sunday && [4, 10].contains(&wall.month());
        is_day && [1, 2].contains(&wall.hour()) && [15, 45].contains(&wall.minute())
    }),
    ("report", "0 0 * 9 *", "America/Santiago", |wall| at(wall, 0, 0) && wall.month() == 9),
    ("report", "0 17 * * 1-5", "Asia/Kathmandu", |wall| at(wall, 17, 0) && wall.weekday().to_monday_one_offset() < 6),
    ("report", "", "Europe/London", |wall| at(wall, 1, 30) && (wall.year(), wall.month(), wall.day()) == (2030, 3, 31)),
    ("asks", "0 9 * * 1,4", "Pacific/Auckland", |wall| {
        at(wall, 9, 0) && [Weekday::Monday, Weekday::Thursday].contains(&wall.weekday())
    }),
];

/// An instant is due if the wall clock then first reaches a time that fits, or jumps over one.
fn due_times(zone: &str, fits: Fits, from: i64) -> BTreeSet<i64> {
    let zone = TimeZone::get(zone).unwrap();
    let wall = |instant| zone.to_datetime(jiff::Timestamp::from_millisecond(instant).unwrap());
    let (mut reached, mut due) = (wall(from), BTreeSet::new());
    for instant in (from..from + 2 * YEAR).step_by(QUARTER as usize) {
        while reached < wall(instant) {
            reached += jiff::SignedDuration::from_mins(15);
            due.extend(fits(reached).then_some(instant));
        }
    }
    due
}

/// What the design says of one schedule.
struct Expected {
    id: ScheduleId,
    asks: bool,
    times: BTreeSet<i64>,
    settled: i64,
    fired: BTreeSet<i64>,
    missed: u32,
    last: Last,
    lapsed: u32,
    allowed: u32,
}

#[derive(PartialEq, Clone, Copy, Debug)]
enum Last {
    Ended,
    /// It is to be taken up, or some process has it.
    Open,
    Waiting,
}

impl Expected {
    /// The time that a look at `now` must claim.
    fn look(&mut self, now: i64) -> Option<i64> {
        self.settled = self.settled.min(now);
        let mut due: Vec<_> = self.times.range(self.settled..=now).copied().collect();
        due.retain(|time| *time > self.settled && !self.fired.contains(time));
        let latest = due.pop().filter(|_| self.last != Last::Open)?;
        self.lapsed += u32::from(self.last == Last::Waiting);
        (self.settled, self.last, self.missed) = (now, Last::Open, self.missed + due.len() as u32);
        self.fired.insert(latest);
        Some(latest)
    }
}

struct World {
    device: Device,
    random: fastrand::Rng,
    /// Each with what it has taken and not yet carried out.
    processes: [(App, Vec<Taken>); 2],
    expected: Vec<Expected>,
    /// How many firings were killed before they began, and in the middle.
    kills: [u32; 2],
}

impl World {
    fn new(seed: u64) -> Self {
        let device = Device::new();
        let write = serde_json::json!({"tool": "run_command", "with": {"command": format!("echo x >> {}", device.path("log").display())}});
        device.add_steps("asks", &format!("steps: [{write}]"));
        let now = device.now.load(SeqCst);
        let expect = |(name, line, zone, fits): (&str, &str, &str, Fits)| {
            let terms = if line.is_empty() { terms(Rule::Once { at: "2030-03-31 01:30".into() }) } else { cron(line) };
            let id = device.schedule(name, Terms { zone: zone.into(), ..terms }).id;
            let (times, fired, asks) = (due_times(zone, fits, now), BTreeSet::new(), name == "asks");
            Expected { id, asks, times, settled: now, fired, missed: 0, last: Last::Ended, lapsed: 0, allowed: 0 }
        };
        let (expected, processes) = (RULES.map(expect).into(), [(); 2].map(|()| (device.app(), Vec::new())));
        Self { device, random: fastrand::Rng::with_seed(seed), processes, expected, kills: [0; 2] }
    }

    fn move_clock(&mut self) {
        let now = self.device.now.load(SeqCst);
        let next = self.expected.iter().filter_map(|it| it.times.range(now + 1..).next()).min().unwrap();
        self.device.pass(match self.random.u32(0..100) {
            0..3 => self.random.i64(HOUR..100 * HOUR),
            3..8 => -self.random.i64(MINUTE..30 * HOUR).min(now - super::millis("2030-01-07T11:30:00Z")),
            8..20 => next - now - 1,
            _ => next - now + self.random.i64(0..2) * self.random.i64(0..MINUTE),
        });
    }

    /// Both processes look, at the same moment.
    fn look(&mut self) {
        let now = self.device.now.load(SeqCst);
        let expected: BTreeMap<_, _> =
            self.expected.iter_mut().filter_map(|it| Some((it.id.clone(), it.look(now)?))).collect();
        std::thread::scope(|scope| {
            for (app, taken) in &mut self.processes {
                scope.spawn(|| taken.extend(app.firings().take_due(User).unwrap()));
            }
        });
        let all: Vec<_> = self.processes.iter().flat_map(|(_, taken)| taken).map(Taken::firing).collect();
        let taken: BTreeMap<_, _> = all.iter().map(|firing| (firing.schedule.clone().unwrap(), firing.due.0)).collect();
        assert_eq!(taken.len(), all.len(), "a schedule overlaps itself at {now}");
        for schedule in &self.expected {
            assert_eq!(taken.contains_key(&schedule.id), schedule.last == Last::Open, "at {now}");
        }
        assert!(expected.iter().all(|(id, due)| taken[id] == *due), "at {now}: {expected:?}, but {taken:?}");
    }

    async fn work(&mut self, process: usize, may_kill: bool) {
        let cancel = CancellationToken::new();
        for taken in std::mem::take(&mut self.processes[process].1) {
            let expected =
                self.expected.iter_mut().find(|it| Some(&it.id) == taken.firing().schedule.as_ref()).unwrap();
            match self.random.u32(0..100) {
                0..10 if may_kill => self.processes[process].1.push(taken),
                10..15 if may_kill => self.kills[0] += 1,
                // A dropped future leaves what a kill does. Its own runtime takes its threads with it.
                15..22 if may_kill && !expected.asks && taken.firing().state == FiringState::Claimed => {
                    let polls = self.random.u32(1..5);
                    let ended = std::thread::scope(|scope| scope.spawn(|| cut_off(taken, polls)).join().unwrap());
                    let app = &self.processes[process].0;
                    let state = app.firings().history(User, &expected.id).unwrap()[0].state;
                    self.kills[1] += u32::from(!ended && state == FiringState::Running);
                    expected.last = if state == FiringState::Done { Last::Ended } else { Last::Open };
                }
                _ => {
                    let firing = taken.carry_out(&cancel).await.unwrap();
                    expected.last = if firing.state == FiringState::Waiting { Last::Waiting } else { Last::Ended };
                }
            }
        }
        if self.processes[process].1.is_empty() && self.random.u32(0..20) == 0 {
            self.processes[process].0 = self.device.app();
        }
    }

    /// Answers now and then. A schedule that kills have paused is resumed.
    fn be_the_user(&mut self) {
        let now = self.device.now.load(SeqCst);
        let schedules = self.processes[0].0.schedules();
        for (expected, schedule) in self.expected.iter_mut().zip(schedules.list(User).unwrap()) {
            if schedule.paused.is_some() {
                schedules.resume(User, &expected.id).unwrap();
                expected.settled = now;
            }
            if expected.last == Last::Waiting && self.random.u32(0..5) == 0 {
                self.device.answer(Decision::Once);
                (expected.last, expected.allowed) = (Last::Open, expected.allowed + 1);
            }
        }
    }

    fn check_the_record(&self) {
        let database = rusqlite::Connection::open(self.device.path("library/library.db")).unwrap();
        let count = |sql: &str| database.query_row(sql, [], |row| row.get::<_, u32>(0)).unwrap();
        let mut query = database.prepare("SELECT cause, due, state FROM firings WHERE schedule = ?").unwrap();
        for expected in &self.expected {
            let rows = query.query_map([expected.id.as_str()], |row| <(String, i64, String)>::try_from(row)).unwrap();
            let (mut fired, mut missed, mut lapsed) = (Vec::new(), 0, 0);
            for (cause, due, state) in rows.map(Result::unwrap) {
                if let Cause::Gap { times } = serde_json::from_str(&cause).unwrap() {
                    missed += times;
                } else {
                    fired.push(due);
                    lapsed += u32::from(state == "missed");
                }
            }
            fired.sort_unstable();
            assert_eq!(
                (fired, missed, lapsed),
                (expected.fired.iter().copied().collect(), expected.missed, expected.lapsed)
            );
        }
        let total = |of: fn(&Expected) -> u32| self.expected.iter().map(of).sum::<u32>();
        assert_eq!(count("SELECT count(*) FROM conversations"), total(|it| it.fired.len() as u32), "each began once");
        assert_eq!(
            self.device.read("log").lines().count() as u32,
            total(|it| it.allowed),
            "each yes had its one effect"
        );
        assert!(count("SELECT count(*) FROM firings WHERE state = 'failed'") <= self.kills[1]);
        let seen = [total(|it| it.missed), total(|it| it.lapsed), total(|it| it.allowed), self.kills[0], self.kills[1]];
        assert!(!seen.contains(&0), "missed, lapsed, allowed and both kills: {seen:?}");
        println!(
            "{} fired; missed, lapsed, allowed, killed before and during: {seen:?}",
            total(|it| it.fired.len() as u32)
        );
    }
}

/// Says whether it ended all the same.
fn cut_off(taken: Taken, polls: u32) -> bool {
    let (runtime, cancel) = (
        tokio::runtime::Builder::new_current_thread().enable_all().max_blocking_threads(1).build().unwrap(),
        CancellationToken::new(),
    );
    runtime.block_on(async {
        let mut work = Box::pin(taken.carry_out(&cancel));
        for _ in 0..polls {
            if (&mut work).now_or_never().is_some() {
                return true;
            }
            // The one blocking thread has then done what the poll gave it.
            tokio::task::spawn_blocking(|| {}).await.unwrap();
        }
        false
    })
}

#[tokio::test]
async fn a_year_fires_as_the_design_says() {
    let seeds = std::env::var("PLAYBOOK_SCHEDULE_SEEDS").map_or(2, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        println!("seed {seed}");
        let mut world = World::new(seed);
        let end = world.device.now.load(SeqCst) + YEAR;
        while world.device.now.load(SeqCst) < end {
            world.move_clock();
            world.look();
            for process in 0..2 {
                world.work(process, true).await;
            }
            world.be_the_user();
        }
        world.look();
        for process in 0..2 {
            world.work(process, false).await;
        }
        world.check_the_record();
    }
}
