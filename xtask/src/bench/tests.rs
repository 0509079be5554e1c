//! The harness refuses wrong results, and its figures mean what they say.

use anyhow::Result;
use serde_json::json;

use super::cases::Goal;
use super::job::{Expect, Job};
use super::measure::{self, Figures, Measurement};
use super::report;
use crate::sample::{Sample, assert_fails};

#[test]
fn a_command_that_did_something_else_is_not_timed() -> Result<()> {
    let sample = Sample::new()?;
    sample.binary(r#"echo '{"n": 1, "none": [], "all": [{"k": "a"}, {"k": "b"}]}'; exit $1"#)?;
    let verify = |fact| Job::handoff(&sample.project, "0").expect(fact).verify();
    verify(Expect::Value("/n", json!(1)))?;
    verify(Expect::Any("/all", "k", "b"))?;
    for (wrong, message) in [
        (Expect::Value("/n", json!(2)), "expected 2 at /n"),
        (Expect::Length("/gone", 0), "expected something at /gone"),
        (Expect::Length("/all", 3), "expected 3 entries"),
        (Expect::Every("/all", "k", "a"), "expected every k"),
        (Expect::Every("/none", "k", "a"), "expected every k"),
        (Expect::Any("/all", "k", "c"), "expected some k"),
        (Expect::Lines(2), "expected 2 lines"),
        (Expect::Contains("absent"), "expected `absent`"),
        (Expect::Exactly(""), "expected just"),
    ] {
        assert_fails(verify(wrong), message);
    }
    assert_fails(Job::handoff(&sample.project, "3").verify(), "should exit with 0");
    Ok(())
}

#[test]
fn git_processes_are_counted() -> Result<()> {
    let sample = Sample::new()?;
    for (script, calls) in [("true", 0), ("git status; git rev-parse HEAD", 2)] {
        sample.binary(script)?;
        assert_eq!(measure::git_calls(&Job::handoff(&sample.project, ""))?, calls);
    }
    Ok(())
}

#[test]
#[cfg(target_os = "linux")]
fn memory_is_that_of_the_process_and_not_of_its_children() -> Result<()> {
    let sample = Sample::new()?;
    let hoard = "kept=$(yes | head -c 20000000); sleep 0.3";
    for (script, is_large) in [(hoard.to_owned(), true), (format!("({hoard}); true"), false)] {
        sample.binary(&script)?;
        let peak = measure::peak_megabytes(&Job::handoff(&sample.project, ""))?.unwrap();
        assert_eq!(peak > 19.0, is_large, "{script}: {peak}");
    }
    Ok(())
}

#[test]
fn a_goal_is_met_missed_or_not_measured() {
    let side = |peak_megabytes| Measurement { seconds: 1.0, peak_megabytes };
    let ratio = measure::median(vec![9.0, 1.0, 2.0, 0.5]);
    let figures =
        Figures { ours: side(Some(70.0)), baseline: side(None), ratio, pairs: 4, git_calls: 1 };
    for (goal, expected) in [
        (Goal::Time(1.5), "1.5× met"),
        (Goal::Time(1.4), "1.4× MISSED"),
        (Goal::Megabytes(64.0), "64 MB MISSED"),
        (Goal::Memory(10.0), "10× memory not measured"),
        (Goal::GitCalls(0), "0 Git MISSED"),
    ] {
        assert_eq!(report::judge(goal, &figures), expected);
    }
}
