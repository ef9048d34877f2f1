//! Runs a simulation for many seeds, on every core. `PLAYBOOK_SEEDS=FROM..TO` picks them.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};

const MOST_STORIES: usize = 10;

/// How often each thing happened, to show that the runs reach what they claim to test.
pub type Tally = BTreeMap<&'static str, usize>;

pub fn run_seeds<W>(must_occur: &[&str], new: fn(u64) -> W, run: fn(&W), story: fn(&W) -> (Vec<String>, Tally)) {
    let seeds = std::env::var("PLAYBOOK_SEEDS").unwrap_or_else(|_| "0..200".into());
    let (from, to) = seeds.split_once("..").expect("PLAYBOOK_SEEDS is FROM..TO");
    let (from, to): (u64, u64) = (from.parse().unwrap(), to.parse().unwrap());
    let (next, failed, total) = (AtomicU64::new(from), Mutex::new(Vec::new()), Mutex::new(Tally::new()));
    let work = || {
        while let Some(seed) = Some(next.fetch_add(1, Ordering::Relaxed)).filter(|seed| *seed < to) {
            let world = new(seed);
            let has_failed = catch_unwind(AssertUnwindSafe(|| run(&world))).is_err();
            let (log, tally) = story(&world);
            if has_failed {
                let mut failed = failed.lock().unwrap();
                // Ids and keys are random, so a seed may not fail the same way twice.
                println!(
                    "seed {seed} failed\n{}",
                    if failed.len() < MOST_STORIES { log.join("\n") } else { String::new() }
                );
                failed.push(seed);
            }
            for (what, count) in tally {
                *total.lock().unwrap().entry(what).or_default() += count;
            }
        }
    };
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().unwrap().get() {
            scope.spawn(work);
        }
    });
    let (failed, total) = (failed.into_inner().unwrap(), total.into_inner().unwrap());
    println!("{} seeds, {} failed\n{total:#?}", to - from, failed.len());
    assert!(failed.is_empty(), "these seeds failed: {failed:?}");
    for what in must_occur.iter().filter(|_| to - from >= 100) {
        assert!(total.contains_key(what), "no seed came to: {what}");
    }
}
