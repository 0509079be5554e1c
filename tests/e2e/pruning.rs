//! What is kept only for a while: notes on agent sessions, and the logs of proofs.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::time::{Duration, SystemTime};

use walkdir::WalkDir;

use crate::sandbox::Sandbox;

impl Sandbox {
    /// Makes every private file as old as `days`.
    fn age_by(&self, days: u64) {
        let then = SystemTime::now() - Duration::from_hours(24 * days);
        for entry in WalkDir::new(self.path(".wtk-handoff")).into_iter().map(Result::unwrap) {
            File::open(entry.path()).unwrap().set_modified(then).unwrap();
        }
    }

    fn count(&self, folder: &str) -> usize {
        fs::read_dir(self.path(".wtk-handoff").join(folder)).unwrap().count()
    }
}

#[test]
fn a_new_session_clears_away_the_notes_of_those_unused_for_a_month() {
    let project = Sandbox::checkpointed();
    let checkpoint = |session| project.with_env("WTK_HANDOFF_SESSION", session).ok("checkpoint");
    checkpoint("gone");
    project.age_by(29);
    checkpoint("lasting");
    assert_eq!(project.count("sessions"), 2);

    project.age_by(31);
    checkpoint("lasting");
    checkpoint("new");

    assert_eq!(project.count("sessions"), 2);
    project.with_env("WTK_HANDOFF_SESSION", "lasting").recover().has("/task/chosen_by", "session");
}

#[test]
fn a_proof_clears_away_old_logs_and_no_result() {
    let project = Sandbox::checkpointed();
    project.ok("prove --slice S1");
    project.age_by(31);

    project.ok("prove --check C1 --force");

    assert_eq!(project.count("logs"), 1);
    assert_eq!(project.recover().status("C2"), "passed");
}

#[test]
fn nothing_is_cleared_away_through_a_link() {
    let project = Sandbox::with_private_task();
    project.age_by(31);
    symlink("tasks", project.path(".wtk-handoff/sessions")).unwrap();

    project.with_env("WTK_HANDOFF_SESSION", "new").ok("checkpoint");

    assert!(project.exists(".wtk-handoff/tasks/uploads.md"));
}
