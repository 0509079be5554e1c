//! What is measured, against what, and toward which goal.

use std::fs::File;
use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;
use serde_json::json;

use self::Goal::{GitCalls, Megabytes, Memory, Time};
use super::fixtures::{Fixtures, let_files_age};
use super::job::Expect::{Any, Contains, Every, Exactly, Length, Lines, Value};
use super::job::Job;
use super::logs::{self, COMMON, RARE, RARITY};
use super::recipes::{self, LOST_DECISION, NEXT, ProjectSize, USUAL};
use crate::project::Project;

pub(crate) struct Benchmark {
    pub(super) name: &'static str,
    /// What the second job is, for the reader.
    pub(super) baseline: &'static str,
    /// A program without which the case is skipped.
    pub(super) needs: Option<&'static str>,
    pub(super) goals: &'static [Goal],
    pub(super) jobs: fn(&Fixtures) -> Result<Pair>,
}

/// Our job, and its baseline.
type Pair = (Job, Job);

/// The most that our job may take.
#[derive(Clone, Copy)]
pub(super) enum Goal {
    /// Times the baseline's time.
    Time(f64),
    /// Times the baseline's memory.
    Memory(f64),
    Megabytes(f64),
    GitCalls(usize),
}

const fn case(
    name: &'static str,
    baseline: &'static str,
    goals: &'static [Goal],
    jobs: fn(&Fixtures) -> Result<Pair>,
) -> Benchmark {
    Benchmark { name, baseline, needs: None, goals, jobs }
}

const fn beside_rg(
    name: &'static str,
    goals: &'static [Goal],
    jobs: fn(&Fixtures) -> Result<Pair>,
) -> Benchmark {
    Benchmark { needs: Some("rg"), ..case(name, "rg -il", goals, jobs) }
}

const LINEAR: &[Goal] = &[Time(10.0), Memory(10.0)];

/// Few files, so that Git's share does not hide how the rest grows.
const SMALL: ProjectSize = ProjectSize { files: 100, ..USUAL };

pub(super) const BENCHMARKS: &[Benchmark] = &[
    case("recover-5k", "git status", &[Time(1.5)], |it| recover_beside_git(it, USUAL)),
    case("recover-100k", "git status", &[Time(1.15), Megabytes(64.0)], |it| {
        recover_beside_git(it, ProjectSize { files: 100_000, ..USUAL })
    }),
    case("recover-revisions", "usual recover", &[Time(2.0)], |it| {
        let project = recipes::many_revisions(it, 10_000)?;
        Ok((recover(&project, USUAL).expect(Value("/revision", json!(10_002))), usual(it)?))
    }),
    case("recover-commits", "usual recover", &[Time(1.5)], |it| {
        let ours = recover(&recipes::many_commits(it, 10_000)?, USUAL);
        Ok((ours.expect(Any("/findings", "code", "head-advanced")), usual(it)?))
    }),
    case("unnamed-30", "named recover", &[Time(1.5), GitCalls(2)], |it| {
        unnamed_beside_named(it, 30)
    }),
    case("unnamed-300", "named recover", &[Time(1.5), GitCalls(2)], |it| {
        unnamed_beside_named(it, 300)
    }),
    case("untracked-1gb", "git status", &[Time(2.0)], |it| {
        let project = recipes::large_untracked_file(it, 1 << 30)?;
        let size = ProjectSize { edited: USUAL.edited + 1, ..USUAL };
        Ok((recover(&project, size), git_status(&project, size.edited + 1)))
    }),
    case("untracked-cache", "git status", &[Time(1.25)], |it| {
        let size = ProjectSize { files: 100_000, ..USUAL };
        let project = recipes::with_untracked_cache(it, size)?;
        Ok((recover(&project, size), git_status(&project, size.edited + 1)))
    }),
    case("clone-first", "git status", &[Time(3.0)], |it| {
        let (ours, baseline) = clone_beside_git(it)?;
        Ok((ours.without_cache(), baseline))
    }),
    case("clone-later", "git status", &[Time(1.6)], clone_beside_git),
    case("recover-worktrees", "usual recover", &[Time(1.2)], |it| {
        let ours = recover(&recipes::many_worktrees(it, 20)?, USUAL);
        Ok((ours.expect(Length("/decisions", 20)), usual(it)?))
    }),
    case("recover-touched", "usual recover", &[Time(2.0)], |it| {
        let project = USUAL.own(it, "touched")?;
        touch_every_file(&project)?;
        Ok((recover(&project, USUAL), usual(it)?))
    }),
    case("recover-owned", "usual recover", &[Time(1.1)], |it| {
        let ours = recover(&recipes::routed_and_owned(it)?, USUAL)
            .expect(Value("/route/snapshot/feature", json!("retry")))
            .expect(Value("/ownership/owner", json!("second")));
        Ok((ours, usual(it)?))
    }),
    case("checkpoint", "git status", &[Time(2.0)], |it| {
        let project = USUAL.own(it, "checkpoint")?;
        let ours = Job::handoff(&project, "checkpoint --next 'Take step {run}'");
        Ok((ours.expect(Value("/changed", json!(true))), git_status(&project, USUAL.edited + 1)))
    }),
    case("checkpoint-new-work", "git status", &[Time(2.0)], |it| {
        let project = USUAL.own(it, "checkpoint-new-work")?;
        let ours =
            Job::handoff(&project, "checkpoint --next 'Take step {run}'").without_saved_work();
        Ok((ours.expect(Value("/changed", json!(true))), git_status(&project, USUAL.edited + 1)))
    }),
    case("status-200", "one recover", &[Time(3.0), GitCalls(1)], |it| {
        let project = recipes::many_tasks(it, 200)?;
        let ours = Job::handoff(&project, "status").expect(Length("/tasks", 200));
        Ok((ours.expect(Every("/tasks", "verdict", "ready")), recover(&project, USUAL)))
    }),
    case("status-all", "20 git status", &[Time(1.5)], |it| {
        let project = recipes::many_worktrees(it, 20)?;
        let ours = Job::handoff(&project, "status --all").expect(Length("/tasks", 21));
        let each = "ls -d . ../tree-* | xargs -P 2 -I {} git -C {} status --porcelain";
        Ok((
            ours,
            Job::other(&project, "sh", &format!("-c '{each}'")).expect(Lines(USUAL.edited + 21)),
        ))
    }),
    case("prove-idle", "recover", &[Time(1.2)], |it| {
        let ours = Job::handoff(&USUAL.shared(it)?, "prove retry").expect(Length("/ran", 0));
        Ok((ours.expect(Every("/checks", "status", "passed")), usual(it)?))
    }),
    case("prove-1gb", "the bare command", &[Megabytes(64.0)], |it| {
        let flood = "yes compiling one more module of the project | head -c 1073741824";
        let project = recipes::one_proof(it, flood)?;
        let ours = Job::handoff(&project, "prove --force").expect(Length("/ran", 1));
        let bare = Job::other(&project, "sh", &format!("-c '{flood} | wc -c'"));
        Ok((ours.expect(Every("/checks", "status", "passed")), bare.expect(Exactly("1073741824"))))
    }),
    case("scale-size", "a tenth", LINEAR, |it| {
        tenfold(it, |n| ProjectSize { prose: n * 400, ..SMALL })
    }),
    case("scale-checks", "a tenth", LINEAR, |it| {
        tenfold(it, |n| ProjectSize { checks: n * 99, ..SMALL })
    }),
    case("scale-items", "a tenth", LINEAR, |it| {
        tenfold(it, |n| ProjectSize { constraints: n * 99, ..SMALL })
    }),
    case("scale-changes", "a tenth", LINEAR, |it| {
        tenfold(it, |n| ProjectSize { edited: n * 500, ..USUAL })
    }),
    case("continuity-save", "git status", &[Time(2.0)], |it| {
        let project = recipes::agentit(it, 0)?;
        let ours = Job::handoff(&project, "continuity checkpoint step-{run}");
        Ok((ours.expect(Value("/action", json!("checkpoint"))), git_status(&project, 0)))
    }),
    case("continuity-status", "git status", &[Time(2.0)], |it| {
        let project = recipes::agentit(it, 1_000)?;
        let ours = Job::handoff(&project, "continuity status").expect(Length("/checkpoints", 20));
        Ok((ours.expect(Value("/verdict", json!("ready"))), git_status(&project, 0)))
    }),
    beside_rg("search-2k", &[Time(1.5), Megabytes(128.0)], |it| search_beside_rg(it, 2_000, RARE)),
    beside_rg("search-20k", &[Time(1.5), Megabytes(128.0)], |it| {
        search_beside_rg(it, 20_000, RARE)
    }),
    Benchmark {
        needs: Some("rg"),
        ..case("search-common", "rg -ic", &[Time(2.0), Megabytes(128.0)], |it| {
            let (ours, _) = search_beside_rg(it, 20_000, COMMON)?;
            let rg = Job::other(
                &ours.project,
                "rg",
                &format!("-ic {COMMON} ../home/.codex ../home/.claude"),
            );
            Ok((ours, rg.expect(Lines(20_000))))
        })
    },
    case("search-hits", "a rare word", &[Memory(1.5)], |it| {
        Ok((search_beside_rg(it, 20_000, COMMON)?.0, search_beside_rg(it, 20_000, RARE)?.0))
    }),
    case("recover-plan", "git status", &[Time(1.5)], |it| {
        let project = recipes::plans(it, 1)?;
        let ours = Job::handoff(&project, "recover").expect(Value("/plan/steps/ticked", json!(20)));
        Ok((ours.expect(Every("/checks", "status", "passed")), git_status(&project, 1)))
    }),
    case("plans-200", "recover", &[Time(3.0)], |it| {
        let ours = Job::handoff(&recipes::plans(it, 200)?, "status");
        Ok((ours.expect(Length("/plans", 200)), usual(it)?))
    }),
    case("hook-no-task", "--version", &[Time(1.5), GitCalls(0)], |it| {
        let project = recipes::taskless(it)?;
        Ok((after_compaction(&project, None)?.expect(Exactly("")), version(&project)))
    }),
    case("hook-after-tool", "--version", &[Time(1.5), GitCalls(0)], |it| {
        let project = USUAL.shared(it)?;
        let ours = Job::handoff(&project, "hook cursor").with_input(&json!({
            "hook_event_name": "postToolUse",
            "conversation_id": logs::session_id(0),
            "cursor_version": "3.12.17",
            "workspace_roots": [project.root],
        }))?;
        Ok((ours.expect(Exactly("{}")), version(&project)))
    }),
    case("guard-none", "--version", &[Time(1.5), GitCalls(0)], |it| {
        let project = USUAL.shared(it)?;
        Ok((
            before_tool(&project, "cargo test 2>&1 | tail")?.expect(Exactly("")),
            version(&project),
        ))
    }),
    case("guard-100", "--version", &[Time(1.5), GitCalls(0)], |it| {
        let project = recipes::many_guards(it, 100)?;
        let ours = before_tool(&project, "git add -A && git commit -m 'Retry' > out.txt")?;
        Ok((ours.expect(Exactly("")), version(&project)))
    }),
    case("guard-denial", "--version", &[GitCalls(0)], |it| {
        let project = recipes::many_guards(it, 100)?;
        Ok((before_tool(&project, "git push")?.expect(Contains("deny")), version(&project)))
    }),
    case("hook-brief", "recover", &[Time(1.2)], |it| {
        let project = USUAL.own(it, "hook")?;
        Ok((after_compaction(&project, None)?.expect(Contains(NEXT)), recover(&project, USUAL)))
    }),
    case("hook-transcript", "recover", &[Time(2.0)], |it| {
        let (project, transcript) = logs::long_transcript(it)?;
        let ours = after_compaction(&project, Some(&transcript))?.expect(Contains(NEXT));
        Ok((ours.expect(Contains("claude/00000000-")), recover(&project, USUAL)))
    }),
    case("hook-log-1mb", "recover", &[Time(1.2)], |it| {
        let (project, transcript) = logs::taskless_transcript(it, 1)?;
        Ok((after_compaction(&project, Some(&transcript))?.expect(Contains(RARE)), usual(it)?))
    }),
    Benchmark {
        needs: Some("rg"),
        ..case("hook-log-100mb", "recover, rg -c twice", &[Time(1.0), Megabytes(64.0)], |it| {
            let (project, transcript) = logs::taskless_transcript(it, 100)?;
            let ours = after_compaction(&project, Some(&transcript))?.expect(Contains(RARE));
            let script =
                r#"-c '"$0" recover retry >/dev/null && rg -c user "$1" && rg -c user "$1"'"#;
            let usual = USUAL.shared(it)?;
            let [binary, log] = [&usual.binary, &transcript].map(|it| it.display().to_string());
            let words = shlex::try_join([&*binary, &log])?;
            Ok((ours, Job::other(&usual, "sh", &format!("{script} {words}")).expect(Lines(2))))
        })
    },
];

fn recover(project: &Project, shape: ProjectSize) -> Job {
    Job::handoff(project, "recover retry")
        .expect(Value("/verdict", json!("ready")))
        .expect(Length("/checks", shape.checks))
        .expect(Every("/checks", "status", "passed"))
        .expect(Length("/constraints", shape.constraints))
        .expect(Length("/git/current/uncommitted", shape.edited))
}

fn usual(fixtures: &Fixtures) -> Result<Job> {
    Ok(recover(&USUAL.shared(fixtures)?, USUAL))
}

fn git_status(project: &Project, changed: usize) -> Job {
    Job::other(project, "git", "status --porcelain").expect(Lines(changed))
}

fn version(project: &Project) -> Job {
    Job::handoff(project, "--version").expect(Contains("wtk-handoff"))
}

fn recover_beside_git(fixtures: &Fixtures, shape: ProjectSize) -> Result<Pair> {
    let project = shape.shared(fixtures)?;
    // Git also counts the checklist, which holds the block.
    Ok((recover(&project, shape), git_status(&project, shape.edited + 1)))
}

fn unnamed_beside_named(fixtures: &Fixtures, features: usize) -> Result<Pair> {
    let project = recipes::removed_features(fixtures, features, 3_000)?;
    let ours = Job::handoff(&project, "recover").expect(Value("/task/name", json!("retry")));
    Ok((ours.expect(Value("/verdict", json!("ready"))), recover(&project, USUAL)))
}

fn clone_beside_git(fixtures: &Fixtures) -> Result<Pair> {
    let project = recipes::clone_of_old_task(fixtures, 3_000)?;
    let ours = recover(&project, ProjectSize { edited: 0, ..USUAL });
    // Only history has this decision, so a run that skips history does not count.
    Ok((ours.expect(Any("/decisions", "text", LOST_DECISION)), git_status(&project, 0)))
}

fn tenfold(fixtures: &Fixtures, shape: fn(usize) -> ProjectSize) -> Result<Pair> {
    let job = |shape: ProjectSize| anyhow::Ok(recover(&shape.shared(fixtures)?, shape));
    Ok((job(shape(10))?, job(shape(1))?))
}

/// Nothing after this may run a plain `git status`, which would refresh the index.
fn touch_every_file(project: &Project) -> Result<()> {
    for path in (0..USUAL.files).map(recipes::source_path) {
        File::open(project.root.join(path))?.set_modified(SystemTime::now())?;
    }
    let_files_age();
    Ok(())
}

fn search_beside_rg(fixtures: &Fixtures, sessions: usize, word: &str) -> Result<Pair> {
    let project = logs::sessions(fixtures, sessions)?;
    let hits = if word == RARE { sessions / RARITY } else { sessions };
    let ours = Job::handoff(&project, &format!("search --query {word} --limit 5")).without_state();
    let rg = Job::other(&project, "rg", &format!("-il {word} ../home/.codex ../home/.claude"));
    Ok((ours.expect(Value("/total", json!(hits))), rg.expect(Lines(hits))))
}

fn after_compaction(project: &Project, transcript: Option<&Path>) -> Result<Job> {
    Job::handoff(project, "hook claude").with_input(&json!({
        "hook_event_name": "SessionStart",
        "source": "compact",
        "session_id": logs::session_id(0),
        "transcript_path": transcript,
        "cwd": project.root,
    }))
}

fn before_tool(project: &Project, command: &str) -> Result<Job> {
    Job::handoff(project, "hook claude").with_input(&json!({
        "hook_event_name": "PreToolUse",
        "session_id": logs::session_id(0),
        "cwd": project.root,
        "tool_name": "Bash",
        "tool_input": { "command": command },
    }))
}
