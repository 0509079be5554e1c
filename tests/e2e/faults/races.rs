//! Others at work at the same moment: writers, readers, editors and Git.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::Write as _;
use std::panic::{self, AssertUnwindSafe};
use std::thread;
use std::time::{Duration, SystemTime};

use super::{BEFORE_THE_RENAME, faults_can_be_injected};
use crate::sandbox::{CHECKS, NEXT, Output, SOURCE, Sandbox};

impl Sandbox {
    /// Runs the binary, and calls `meanwhile` while its write stands at `step`.
    fn interrupted(&self, step: &str, args: &str, meanwhile: impl FnOnce()) -> Output {
        let gate = self.scratch().join(step);
        let mut writer = self.with_fault(&format!("wait:{step}:{}", gate.display())).spawn(args);
        while !gate.with_extension("reached").exists() {
            assert!(writer.child.try_wait().unwrap().is_none(), "{}", writer.wait());
            thread::sleep(Duration::from_millis(2));
        }
        // A failed assertion must not leave the writer waiting for ever.
        let outcome = panic::catch_unwind(AssertUnwindSafe(meanwhile));
        self.write(gate, "");
        let output = writer.wait();
        outcome.map_or_else(|failure| panic::resume_unwind(failure), |()| output)
    }
}

#[test]
fn sixteen_first_writers_keep_sixteen_items_while_others_read() {
    let project = Sandbox::lean();
    let start = |number| {
        let writer = project.spawn(format!("checkpoint --next Go --limit 'Rule {number}'"));
        (writer, project.spawn("recover --json"))
    };

    for (writer, reader) in (0..16).map(start).collect::<Vec<_>>() {
        writer.wait().exits(0);
        let seen = reader.wait();
        assert!(matches!(seen.codes()[..], [] | ["no-checkpoint"]), "{seen}");
    }

    let recovery = project.recover_in_order().has("/revision", 16);
    assert_eq!(BTreeSet::from_iter(recovery.each("limits", "text")).len(), 16);
    assert_eq!(project.git_status(), format!(" M {CHECKS}"));
    project.assert_no_stray_file();
}

#[test]
fn an_editors_save_at_any_step_of_a_write_survives() {
    for step in BEFORE_THE_RENAME.into_iter().filter(|_| faults_can_be_injected()) {
        for save in ["cat ../buffer > FILE", "mv ../buffer FILE"] {
            let project = Sandbox::checkpointed();
            // The length stays, so that only the content tells.
            project.write("../buffer", project.read(CHECKS).replace("standard", "thorough"));

            let save = || drop(project.sh(&save.replace("FILE", CHECKS)).exits(0));
            project.interrupted(step, "checkpoint --limit 'No push'", save).exits(0);

            assert!(project.read(CHECKS).contains("Profile: thorough"), "{step}");
            project.recover_in_order().has("/revision", 2).has("/limits/0/text", "No push");
        }
    }
}

#[test]
fn a_write_waits_for_an_editor_that_has_emptied_the_file_and_not_yet_filled_it() {
    if !faults_can_be_injected() {
        return;
    }
    let project = Sandbox::checkpointed();
    let buffer = project.read(CHECKS).replace("standard", "thorough");
    let mut file = File::create(project.path(CHECKS)).unwrap();
    // However late the writer starts, the save has only just begun.
    file.set_modified(SystemTime::now() + Duration::from_hours(1)).unwrap();

    let finish = || file.write_all(buffer.as_bytes()).unwrap();
    project.interrupted("emptied", "checkpoint --limit 'No push'", finish).exits(0);

    assert!(project.read(CHECKS).contains("Profile: thorough"));
    project.recover_in_order().has("/limits/0/text", "No push");
}

#[test]
fn a_writer_whose_lock_git_cleaned_away_installs_no_other_writers_file() {
    if !faults_can_be_injected() {
        return;
    }
    let project = Sandbox::checkpointed();

    let first = project.interrupted("synced", "checkpoint --limit A", || {
        project.git("clean -xdf");
        project.with_fault("kill:staged").run("checkpoint --limit B").exits(-1);
    });

    first.exits(1).says("removed meanwhile");
    project.recover_in_order().has("/revision", 1);
}

#[test]
fn a_save_from_a_buffer_older_than_the_write_is_noticed_and_mended() {
    let project = Sandbox::checkpointed();
    let buffer = project.read(CHECKS).replace("standard", "thorough");
    project.ok("checkpoint --limit 'No push'");

    let recovery = project.write(CHECKS, buffer).recover().finds(&["block-missing"]);

    project.repair(&recovery, "block-missing");
    project.recover().verdict("ready").has("/limits/0/text", "No push");
    assert!(project.read(CHECKS).contains("Profile: thorough"));
}

#[test]
fn neither_a_reader_nor_git_waits_for_a_writer() {
    for step in BEFORE_THE_RENAME.into_iter().filter(|_| faults_can_be_injected()) {
        let project = Sandbox::checkpointed();

        let written = project.interrupted(step, "checkpoint --next Later", || {
            project.recover_in_order().has("/next/text", NEXT);
            project.commit("Commit during a write");
        });

        written.exits(0);
        assert_eq!(project.git("show --name-only --format="), CHECKS);
        project.recover_in_order().has("/next/text", "Later");
    }
}

#[test]
fn commits_during_recoveries_never_meet_a_lock_of_ours() {
    let project = Sandbox::checkpointed();
    thread::scope(|scope| {
        let committer = scope.spawn(|| {
            for round in 0..30 {
                // A file that was only touched tempts `git status` to rewrite the index.
                project.sh("touch AGENTS.md").exits(0);
                project.append(SOURCE, &format!("round={round}\n")).commit("Go on");
            }
        });
        while !committer.is_finished() {
            project.recover().verdict("ready");
        }
    });
    project.recover().finds(&["head-advanced"]).explains("head-advanced", "30 commits");
}
