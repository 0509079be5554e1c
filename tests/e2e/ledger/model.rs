//! Random sequences of writes and Git commands, with `recover` held against a model after each.
//!
//! [`facts`] is the model, [`world`] drives it and the binary side by side, and [`writes`] and
//! [`git`] are the steps. A longer run, or one seed alone:
//!
//! ```text
//! WTK_HANDOFF_SEQUENCES=2000 cargo test --test e2e ledger::model -- --ignored --nocapture
//! WTK_HANDOFF_SEED=17 cargo test --test e2e ledger::model -- --ignored --nocapture
//! ```
//!
//! `WTK_HANDOFF_BINARY` is the absolute path of another binary to test, such as a release build.

mod facts;
mod git;
mod world;
mod writes;

use std::collections::BTreeMap;
use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;
use std::{env, fmt, thread};

use self::world::World;

/// How many steps a sequence takes, not counting those that were skipped.
const LENGTH: usize = 30;

/// A kind of step, and its weight among the others. It gives `None` if it cannot be taken now.
type Step = (&'static str, usize, fn(&mut World) -> Option<()>);

const STEPS: &[Step] = &[
    ("add", 12, World::add),
    ("drop", 10, World::drop_item),
    ("ask", 5, World::ask),
    ("grant", 7, World::grant),
    ("deny", 5, World::deny),
    ("prove", 3, World::prove),
    ("dispatch", 3, World::dispatch),
    ("dispatch end", 4, World::end_dispatch),
    ("commit", 10, World::commit),
    ("branch", 5, World::branch),
    ("switch", 8, World::switch),
    ("rename", 2, World::rename),
    ("merge", 8, World::merge),
    ("rebase", 3, World::rebase),
    ("squash", 3, World::squash),
    ("cherry-pick", 4, World::cherry_pick),
    ("revert", 4, World::revert),
    ("stash", 4, World::stash),
    ("stash pop", 4, World::pop_stash),
    ("reset", 5, World::reset),
    ("clean", 3, World::clean),
    ("worktree add", 3, World::add_worktree),
    ("worktree remove", 4, World::remove_worktree),
    ("pull", 8, World::pull),
    ("try a fetched branch", 3, World::try_fetched_branch),
];

/// What some sequences did.
#[derive(Default)]
struct Report {
    sequences: usize,
    steps: BTreeMap<&'static str, usize>,
    conflicts: BTreeMap<&'static str, usize>,
    /// The script of each seed that failed.
    failures: BTreeMap<u64, String>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (seed, script) in &self.failures {
            writeln!(f, "=== WTK_HANDOFF_SEED={seed}\n{script}\n")?;
        }
        let (total, failed) = (self.steps.values().sum::<usize>(), self.failures.len());
        writeln!(f, "Steps: {:?}\nConflicts resolved by: {:?}", self.steps, self.conflicts)?;
        write!(f, "{} sequences, {total} steps, {failed} failed", self.sequences)
    }
}

fn take_steps(world: &mut World, taken: &mut Vec<&'static str>) {
    let weighted: Vec<_> = STEPS.iter().flat_map(|step| vec![step; step.1]).collect();
    world.begin();
    while taken.len() < LENGTH {
        if world.rng.usize(..4) == 0 {
            world.visit_any();
        }

        let (name, _, step) = world.rng.choice(&weighted).unwrap();
        if step(world).is_some() {
            taken.push(name);
        }
        world.compare();
    }
    world.visit_all();
}

fn run_sequence(seed: u64, report: &Mutex<Report>) {
    let (mut world, mut taken) = (World::new(seed), Vec::new());
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| take_steps(&mut world, &mut taken)));

    let mut report = report.lock().unwrap();
    report.sequences += 1;
    for name in taken {
        *report.steps.entry(name).or_default() += 1;
    }
    for name in &world.conflicts {
        *report.conflicts.entry(name).or_default() += 1;
    }
    if let Err(failure) = outcome {
        let cause = failure.downcast_ref::<String>().map_or("a step panicked", String::as_str);
        report.failures.insert(seed, format!("{}\n# {cause}", world.script.join("\n")));
    }
}

fn run(seeds: Range<u64>, threads: usize) -> Report {
    let (seeds, report) = (Mutex::new(seeds), Mutex::default());
    let next_seed = || seeds.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..threads {
            scope.spawn(|| {
                while let Some(seed) = next_seed() {
                    run_sequence(seed, &report);
                }
            });
        }
    });
    report.into_inner().unwrap()
}

#[track_caller]
fn agree_with_the_model(seeds: Range<u64>) {
    let report = run(seeds, 1);
    assert!(report.failures.is_empty(), "{report}");
}

#[test]
fn seeds_0_to_5_lose_nothing_and_bring_nothing_back() {
    agree_with_the_model(0..6);
}

#[test]
fn seeds_6_to_11_lose_nothing_and_bring_nothing_back() {
    agree_with_the_model(6..12);
}

#[test]
fn seeds_12_to_17_lose_nothing_and_bring_nothing_back() {
    agree_with_the_model(12..18);
}

#[test]
fn seeds_18_to_23_lose_nothing_and_bring_nothing_back() {
    agree_with_the_model(18..24);
}

#[test]
#[ignore = "runs WTK_HANDOFF_SEQUENCES sequences, from WTK_HANDOFF_SEED on"]
fn any_seeds_lose_nothing_and_bring_nothing_back() {
    let number = |name, default| env::var(name).map_or(default, |text| text.parse().unwrap());
    let first = number("WTK_HANDOFF_SEED", 0);
    let seeds = first..first + number("WTK_HANDOFF_SEQUENCES", 1);

    let report = run(seeds, thread::available_parallelism().unwrap().get());

    println!("{report}");
    assert!(report.failures.is_empty(), "these seeds failed: {:?}", report.failures.keys());
}
