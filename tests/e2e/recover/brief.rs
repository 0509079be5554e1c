//! The brief: what it says, and what it gives up when its budget is short.

use regex::Regex;

use crate::sandbox::{CANCELLATION, CHECKS, NEXT, PLAN, SOURCE, Sandbox, credential};

/// The brief, with one time in the place of every other.
fn brief(project: &Sandbox) -> String {
    let time = Regex::new(r"\d{4}-\d\d-\d\d \d\d:\d\d").unwrap();
    time.replace_all(&project.run("recover").stdout, "2026-01-02 12:00").into_owned()
}

fn in_full_swing() -> Sandbox {
    let project = Sandbox::lean();
    project.append(CHECKS, "\n## Handoff\n\nBoundary: S1 and S2 go to one builder.\n");
    project.ok("checkpoint --phase build --next 'Add the cancellation case' \
         --constraint 'Cap retries at 2 and keep the backoff (AD-004)' \
         --limit 'No push and no deploy' --decision 'Jitter is full, not equal' \
         --ask 'Remove the legacy endpoint' --independent-of A1 \
         --runtime 'Mock server on port 8081' --ref pr=#41");
    project
}

#[test]
fn a_ready_brief() {
    let project = in_full_swing();
    project.append(SOURCE, "jitter=on\n").git("commit -qm 'Add jitter' src");
    project.append(SOURCE, CANCELLATION);
    insta::assert_snapshot!(brief(&project));
}

#[test]
fn a_stale_brief() {
    let project = in_full_swing();
    project.ok("checkpoint --next 'Merge the branch' --needs C1,C2 --independent-of A1");
    project.replace(PLAN, "at most twice", "at most five times");
    insta::assert_snapshot!(brief(&project));
}

#[test]
fn a_blocked_brief() {
    let project = in_full_swing();
    project
        .ok("checkpoint --next 'Delete the endpoint' --blocker 'Staging is down' --until Monday");
    insta::assert_snapshot!(brief(&project));
}

#[test]
fn a_long_brief_gives_up_detail_first_and_says_so() {
    let project = in_full_swing();
    let notes = "Una línea más de notas, que no obliga a nada.\n".repeat(2_000);
    project.append(CHECKS, &notes).append(CHECKS, "The last line.\n");

    for (flags, budget) in [("", 8_000), ("--max-bytes 2000", 2_000), ("--max-bytes 700", 700)] {
        let brief = project.ok(format!("recover {flags}")).says("Left out").says("--full");

        assert!(brief.stdout.len() <= budget, "{brief}");
        let brief = brief.says("READY").says("Add the cancellation case").says("Cap retries at 2");
        brief.says("No push and no deploy").says("Remove the legacy endpoint");
    }
    project.ok("recover --full").says("The last line.").never_says("Left out");
    project.json("recover --max-bytes 700").says("The last line.");
}

#[test]
fn when_what_binds_does_not_fit_the_first_line_says_so() {
    let project = Sandbox::checkpointed();
    let rule = |number| format!("--constraint=Rule {number} {}", "is long ".repeat(20));
    project.ok(["checkpoint".to_owned()].into_iter().chain((1..=60).map(rule)).collect::<Vec<_>>());

    let brief = project.ok("recover");

    let first = brief.stdout.lines().next().unwrap();
    assert!(brief.stdout.len() <= 8_000 && first.contains("READY") && first.contains("--full"));
    project.ok("recover --full").says("K60 Rule 60");
}

#[test]
fn each_kind_that_binds_gets_its_share_and_what_is_cut_is_named() {
    let project = Sandbox::checkpointed();
    let many = |flag: &'static str, count| {
        (1..=count).map(move |number| format!("--{flag}=No {number} {}", "is long ".repeat(20)))
    };
    let blocker = ["checkpoint", "--blocker=Staging is down", "--until=Monday"].map(String::from);
    let items = many("constraint", 200).chain(many("limit", 90)).chain(many("ask", 2));
    project.ok(blocker.into_iter().chain(items).collect::<Vec<_>>());
    project.ok("checkpoint --drop K150 --because Obsolete");

    for budget in [8_000, 2_000] {
        let brief = project.run(format!("recover --max-bytes {budget}")).says("INCOMPLETE");

        let brief = brief.says(NEXT).says("K1 No 1").says("L1 No 1").says("A1 pending");
        brief.says("B1 Staging is down").says("-K149, K151-K200; L").says("-L90");
    }
    for budget in (200..1_000).step_by(53) {
        let brief = project.run(format!("recover --max-bytes {budget}")).says("BLOCKED");
        assert!(brief.stdout.len() <= budget, "{brief}");
    }
}

#[test]
fn a_budget_too_small_for_a_verdict_is_refused() {
    Sandbox::checkpointed().run("recover --max-bytes 10").exits(2).says("200");
}

#[test]
fn a_note_can_neither_steer_the_terminal_nor_leak_a_credential() {
    let project = Sandbox::checkpointed();
    let token = credential();
    project.append(CHECKS, &format!("\nUse {token} \u{1b}[2J to log in.\n"));
    project.replace(CHECKS, "grows exponentially", &format!("grows with {token}"));

    project.run("recover").says("to log in").never_says(&token).never_says("\u{1b}");
    project.recover().never_says(&token);
}
