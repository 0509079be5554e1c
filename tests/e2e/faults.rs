//! What the machine, Git and people's files can throw at us: nothing is lost, and nothing crashes.

mod disk;
mod escapes;
mod kills;
mod layouts;
mod names;
mod races;
mod saved;
mod sizes;

use walkdir::WalkDir;

use crate::sandbox::{Output, Sandbox};

/// The journal of the Lean feature.
const JOURNAL: &str = ".wtk-handoff/journal/lean/retry-policy.jsonl";

/// The steps of a write that come before its rename.
const BEFORE_THE_RENAME: [&str; 4] = ["locked", "staged", "intended", "synced"];

impl Sandbox {
    /// This sandbox with a fault, such as `kill:staged`, in every write.
    fn with_fault(&self, fault: &str) -> Self {
        self.with_env("WTK_HANDOFF_FAULT", fault)
    }

    /// A recovery that finds nothing amiss, from a block that the journal agrees with.
    #[track_caller]
    fn recover_in_order(&self) -> Output {
        let recovery = self.recover().verdict("ready").finds(&[]);
        let log = self.json("log").exits(0);
        let revisions = log.at("/revisions").as_array().unwrap();
        let mut numbers: Vec<_> =
            revisions.iter().filter_map(|it| it["revision"].as_u64()).collect();
        numbers.sort_unstable();
        assert_eq!(numbers, (1..=recovery.at("/revision").as_u64().unwrap()).collect::<Vec<_>>());
        recovery
    }

    /// All that `git status` lists.
    fn git_status(&self) -> String {
        self.git("status --porcelain --untracked-files=all")
    }

    /// Asserts that no unfinished copy of a file is left anywhere, our private folders included.
    #[track_caller]
    fn assert_no_stray_file(&self) {
        for entry in WalkDir::new(self.dir()).into_iter().map(Result::unwrap) {
            let name = entry.file_name().to_string_lossy();
            assert!(name != "staged" && !name.starts_with(".wtk-handoff-"), "{entry:?}");
        }
    }
}

/// Whether the binary obeys [`Sandbox::with_fault`]. If not, this prints that the test skips.
fn faults_can_be_injected() -> bool {
    if !cfg!(debug_assertions) {
        wtk_skip::because("a release build injects no faults");
    }
    cfg!(debug_assertions)
}
