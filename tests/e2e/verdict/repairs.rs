//! Every repair works, from wherever the caller stands.

use super::C3_PROOF;
use crate::sandbox::{CANCELLATION, CHECKS, PLAN, SOURCE, STATE, Sandbox, credential, texts};

/// A finding, the shell script that provokes it in a checkpointed and committed project, and what
/// its repair's editor is to do with the file.
type Case = (&'static str, &'static str, &'static str);

const CASES: &[Case] = &[
    ("worktree-changed", "echo >>$SOURCE", ""),
    ("head-advanced", "echo >>$SOURCE; ci", ""),
    ("head-rewritten", "echo >>$SOURCE; ci; w checkpoint; git commit --amend -m Again", ""),
    (
        "head-diverged",
        "echo a >a; ci; w checkpoint; git reset --keep HEAD~ || { git reset HEAD~; rm a; }",
        "",
    ),
    (
        "head-diverged",
        "git switch -c b; echo a >a; ci; w checkpoint; git switch -m main; git branch -D b",
        "",
    ),
    (
        "head-diverged",
        "git switch -c b; echo a >a; git add a; git commit -m A; w checkpoint; git switch main",
        "",
    ),
    (
        "head-unknown",
        "echo a >a; git add a; git commit -m A; w checkpoint; git reset --keep HEAD~; git reflog expire --expire=now --all; git gc --prune=now",
        "",
    ),
    ("branch-changed", "git switch -c b", ""),
    ("work-lost", "echo a >a; w checkpoint; rm a", ""),
    ("work-lost", "echo a >a; w checkpoint; git stash -u -- a", ""),
    (
        "work-elsewhere",
        "echo a >a; w checkpoint; git commit -m B .specs; mv ../app ../old; git clone ../old ../app; cd ../app; git remote remove origin",
        "",
    ),
    (
        "work-landed",
        "git switch -c b; echo a >a; w checkpoint; ci; git switch main; git merge b",
        "",
    ),
    ("operation-in-progress", "git bisect start", ""),
    (
        "operation-in-progress",
        "git switch -c b; echo a >a; ci; git switch main; git merge --no-ff --no-commit b",
        "",
    ),
    ("no-git", "rm -rf .git", ""),
    ("check-open", "w checkpoint --needs C1", ""),
    ("check-stale", "w prove --check C1; echo >>$SOURCE", ""),
    ("check-unsupported", "sed -i.old 's/(AC 1)/(AC 1) - done/' $CHECKS", ""),
    ("check-weakened", "w prove; sed -i.old 's/on_cancel/backoff/' $CHECKS", ""),
    (
        "build-not-passed",
        "sed -i.old 's/^Profile.*/Build: `true`/' $CHECKS; echo $CANCEL >>$SOURCE; w prove; echo >>$SOURCE",
        "",
    ),
    (
        "tests-shrunk",
        "sed -i.old 's/grep -q .^on_cancel.*/sh t`/' $CHECKS; echo 'printf \"TAP version 13\\\\n1..2\\\\nok 1\\\\nnot ok 2\\\\n\"' >t; w prove; echo 'printf \"TAP version 13\\\\n1..1\\\\nok 1\\\\n\"' >t; w prove",
        "",
    ),
    ("ref-missing", "w checkpoint --ref artifact=gone.md", ""),
    ("checks-unreadable", "w checkpoint; sed -i.old 's/^[*P].*//' $CHECKS", "mv $1.old $1"),
    ("approval-open", "w checkpoint --ask Push", ""),
    ("approval-open", "w approve --scope Push --source chat --deny", ""),
    (
        "approval-open",
        "echo 1 >./-x; echo 1 >b; w approve --scope Push --source chat --covers=-x --covers b; echo 2 >./-x; rm b",
        "",
    ),
    (
        "approval-open",
        "mkdir src/src; echo 1 >src/$SOURCE; w approve --scope Push --source chat --covers $SOURCE; echo >>$SOURCE",
        "",
    ),
    ("blocker-open", "w checkpoint --blocker Release --until Monday", ""),
    ("contract-missing", "rm $PLAN", ""),
    ("contract-missing", "git rm -r .specs/features; ci", ""),
    ("contract-changed", "sed -i.old s/twice/once/ $PLAN", ""),
    (
        "contract-problem",
        "cp $CHECKS $CHECKS.old; printf '\\n## More\\n\\n**C9** - It logs\\n' >>$CHECKS",
        "mv $1.old $1",
    ),
    ("file-unreadable", "mv $STATE $STATE.old; printf 'a\\0\\0\\0' >$STATE", "mv $1.old $1"),
    ("decision-superseded", "w checkpoint --decision 'Follow AD-003'", ""),
    ("review-stale", "w checkpoint --review Fine; w checkpoint --decision Other", ""),
    ("no-checkpoint", "git reset --hard HEAD~; rm -r .wtk-handoff .git/wtk-handoff", ""),
    ("block-missing", "git checkout HEAD~ -- $CHECKS", ""),
    ("block-incomplete", "w checkpoint --limit Push; git switch -c b; git checkout -- $CHECKS", ""),
    ("binding-edited", "w checkpoint --limit Push; sed -i.old '/Limit L1/d' $CHECKS", ""),
    ("block-damaged", "sed -i.old '/wtk-handoff:end/d' $CHECKS", ""),
    (
        "block-damaged",
        "cp $CHECKS $CHECKS.old; printf '<<<<<<< a\\nb\\n=======\\nc\\n>>>>>>> d\\n' | cat - $CHECKS.old >$CHECKS",
        "mv $1.old $1",
    ),
    ("notes-changed", "echo A note >>$CHECKS", ""),
    ("edited-by-hand", "sed -i.old 's/Add the cancellation/Add a/' $CHECKS", ""),
    (
        "route-changed",
        "echo {} >.specs/features/retry-policy/workflow.json; w checkpoint; rm .specs/features/*/workflow.json",
        "",
    ),
    ("transfer-open", "w --as one transfer offer --to implementer --reason Leaving", ""),
    (
        "transfer-open",
        "w --as one transfer offer --to implementer --reason Leaving; echo >>$SOURCE",
        "",
    ),
    (
        "transfer-open",
        "w --as me transfer offer --to implementer --reason Leaving; echo >>$SOURCE",
        "",
    ),
    (
        "not-owner",
        "w --as me transfer take --source chat; w --as two transfer take --source chat",
        "",
    ),
    (
        "ownership-conflict",
        "git clone . ../b; w --as one transfer take --source chat; ci; (cd ../b; w --as two transfer take --source chat; ci); git pull --no-rebase -Xours ../b",
        "",
    ),
];

/// The findings that only `audit --release` gives.
const AUDITED: &[Case] = &[
    ("credential", "cp $CHECKS $CHECKS.old; echo $TOKEN >>$CHECKS", "mv $1.old $1"),
    ("private-state-tracked", "git add -f .wtk-handoff", ""),
    ("dispatch-live", "w --as me dispatch start --work S1 --role implementer", ""),
    ("cleanup-owed", "w checkpoint --enabled-mcp browser", ""),
];

/// The findings whose repair only shows something: what to mend, or what there is to know.
const ONLY_SHOWN: [&str; 5] = [
    "check-failed",
    "verification-failed",
    "copy-unreadable",
    "route-config-changed",
    "unrecorded-turns",
];

/// Each folder that a caller stands in, from the project's, and the flags that it then gives.
const STANDPOINTS: [(&str, &str); 3] = [(".", ""), ("src", ""), ("../home", "-C ../app/src")];

fn assert_repaired(command: &str, (folder, flags): (&str, &str), (code, script, edit): Case) {
    let mut project = Sandbox::checkpointed();
    let paths = [("SOURCE", SOURCE), ("CHECKS", CHECKS), ("PLAN", PLAN), ("STATE", STATE)];
    for (name, value) in
        paths.into_iter().chain([("CANCEL", CANCELLATION), ("TOKEN", &credential())])
    {
        project = project.with_env(name, value);
    }
    let helpers = "w() { wtk-handoff \"$@\"; }; ci() { git add -A; git commit -m Work; }";
    project.commit("Checkpoint").sh(&format!("{helpers}; {script}"));
    project.write("../editor", format!("#!/bin/sh\n{edit}\n")).sh("chmod +x ../editor");

    let caller = project.inside(folder).with_env("EDITOR", project.path("../editor"));
    let ask = || caller.json(format!("{flags} --as me {command}"));
    let repaired = caller.repair(&ask(), code);
    let after = ask();
    assert!(!after.codes().contains(&code), "{code} after `{script}`\n{repaired}\n{after}");
}

fn assert_all_repaired(standpoint: (&str, &str)) {
    for case in CASES {
        assert_repaired("recover retry-policy", standpoint, *case);
    }
    for case in AUDITED {
        assert_repaired("audit --release", standpoint, *case);
    }
}

#[test]
fn every_repair_works_in_the_project() {
    assert_all_repaired(STANDPOINTS[0]);
}

#[test]
fn every_repair_works_in_a_subfolder() {
    assert_all_repaired(STANDPOINTS[1]);
}

#[test]
fn every_repair_works_from_outside() {
    assert_all_repaired(STANDPOINTS[2]);
}

#[test]
fn every_finding_has_a_case() {
    let schema: serde_json::Value =
        serde_json::from_str(include_str!("../../../docs/schemas/recover.json")).unwrap();
    for code in texts(&schema["$defs"]["Code"]["enum"]) {
        let mut known = CASES.iter().chain(AUDITED).map(|(code, ..)| *code).chain(ONLY_SHOWN);
        assert!(known.any(|it| it == code), "{code}");
    }
}

#[test]
fn the_repair_of_a_failed_check_shows_its_log() {
    let project = Sandbox::lean();
    project.replace(CHECKS, C3_PROOF, "echo expected stop; false").run("prove").exits(3);
    for (folder, flags) in STANDPOINTS {
        let caller = project.inside(folder);
        let recovery =
            caller.json(format!("{flags} recover")).explains("check-failed", "mend the code");
        caller.repair(&recovery, "check-failed").says("expected stop");
    }
}
