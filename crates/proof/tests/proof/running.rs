//! The process, its group and its log.

use std::{
    fs,
    os::unix::fs::{PermissionsExt, symlink},
    process::Command,
    thread,
    time::Duration,
};

use wtk_proof::{Error, Interrupt, Job, Outcome, Termination};

use crate::{Sandbox, run};

fn assert_ends(pid: &str) {
    let is_gone = || {
        let state = Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output().unwrap();
        matches!(state.stdout.trim_ascii(), [] | [b'Z', ..])
    };
    let ended = (0..500).any(|_| {
        thread::sleep(Duration::from_millis(10));
        is_gone()
    });
    assert!(ended, "process {pid} still runs");
}

#[test]
fn each_ending_is_told_apart() {
    for (command, termination, outcome, reason) in [
        ("true", Termination::Exited(0), Outcome::Passed, "exit code 0"),
        ("cat; ! read line", Termination::Exited(0), Outcome::Passed, "exit code 0"),
        (
            "exec >&- 2>&-; sleep 0.1; exit 3",
            Termination::Exited(3),
            Outcome::Failed,
            "exit code 3",
        ),
        ("kill -KILL $$", Termination::Signalled(9), Outcome::Failed, "ended by SIGKILL"),
        ("no-such-program", Termination::NotFound, Outcome::Failed, "program not found"),
        ("-x", Termination::NotFound, Outcome::Failed, "program not found"),
        (
            "no-such-program | cat",
            Termination::Exited(0),
            Outcome::Failed,
            "program not found: `no-such-program`, though the line exits 0",
        ),
        (
            "true\0",
            Termination::Unusable,
            Outcome::Failed,
            "the command is too long or holds a NUL byte",
        ),
    ] {
        let run = Sandbox::new().run(command);
        assert_eq!(
            (run.termination, run.judgement.outcome, &*run.judgement.reason),
            (termination, outcome, reason)
        );
    }
}

#[test]
fn the_command_leads_its_own_group_and_has_no_terminal() {
    let run = Sandbox::new().run("echo $$; ps -o pgid= -p $$; ps -o stat= -p $$");
    assert_eq!(run.last_lines[0], run.last_lines[1].trim());
    assert!(run.last_lines[2].contains('s'), "not a session leader: {:?}", run.last_lines);
}

#[test]
fn a_timeout_ends_a_command_that_never_stops_printing() {
    let sandbox = Sandbox::new();
    let limit = Duration::from_millis(200);
    let run = run(&Job { timeout: Some(limit), ..sandbox.job("yes") });
    assert_eq!(
        (run.termination, run.judgement.outcome),
        (Termination::TimedOut(limit), Outcome::Failed)
    );
}

#[test]
fn an_interrupt_asks_first_then_kills_the_group_and_starts_no_more() {
    let sandbox = Sandbox::new();
    let interrupt = Interrupt::install().unwrap();
    let job = sandbox.job(
        "trap 'echo tidied; exit 0' TERM; sh -c 'trap \"\" TERM; echo $$ >pid; exec sleep 99' & wait",
    );
    let run = wtk_proof::run(&job, &interrupt, |_| {
        if fs::metadata(job.dir.join("pid")).is_ok_and(|file| file.len() > 0) {
            signal_hook::low_level::raise(signal_hook::consts::SIGHUP).unwrap();
        }
    })
    .unwrap();

    assert_eq!(
        (run.termination, run.judgement.outcome),
        (Termination::Interrupted, Outcome::ProvedNothing)
    );
    assert_eq!(run.last_lines, ["tidied"]);
    assert_ends(&sandbox.read("pid"));

    wtk_proof::run(&sandbox.job("touch later"), &interrupt, |_| {}).unwrap();
    assert!(!job.dir.join("later").exists());
}

#[test]
fn a_child_left_holding_the_pipe_is_ended() {
    let run = Sandbox::new().run("sleep 99 & echo $!");
    assert_eq!(run.termination, Termination::Exited(0));
    assert_ends(&run.last_lines[0]);
}

#[test]
fn a_child_in_a_group_of_its_own_is_ended() {
    let sandbox = Sandbox::new();
    sandbox.run("bash -c 'set -m; sleep 99 & echo $! > pid'");
    assert_ends(&sandbox.read("pid"));
}

#[test]
fn the_log_is_private_merged_and_masked() {
    let sandbox = Sandbox::new();
    let job =
        sandbox.job(r"printf 'out\377\a\n'; printf 'gh''p_\033[1m%018d' 7 >&2; printf '%018d!' 7");
    fs::create_dir(job.dir.join("logs")).unwrap();
    fs::write(job.dir.join("other"), "kept").unwrap();
    symlink("../other", &job.log).unwrap();

    assert_eq!(run(&job).last_lines, ["out\u{fffd}", "[masked]!"]);
    assert_eq!(sandbox.read("logs/proof.log"), "out\u{fffd}\x07\n[masked]!");
    assert_eq!(fs::metadata(&job.log).unwrap().permissions().mode() & 0o777, 0o600);
    assert_eq!(sandbox.read("other"), "kept");
}

#[test]
fn the_log_keeps_both_ends_and_the_judge_sees_the_middle() {
    const MIB: usize = 1 << 20;
    let sandbox = Sandbox::new();
    let endless = "head -c 3000000 /dev/zero | tr '\\0' a; echo";
    let run = sandbox
        .run(&format!("echo first; {endless}; echo '1 skipped in 0.01s'; {endless}; echo last"));

    assert_eq!(run.judgement.outcome, Outcome::ProvedNothing);
    assert_eq!(run.last_lines, ["a".repeat(400) + "…", "last".to_owned()]);
    let (head, tail) = ("a".repeat(MIB - 6), "a".repeat(MIB - 6));
    let left_out = 6_000_032 - 2 * MIB;
    let expected = format!("first\n{head}\n[{left_out} bytes left out]\n{tail}\nlast\n");
    assert!(sandbox.read("logs/proof.log") == expected);

    sandbox.run("yes 123456789 | head -n 150000");
    assert!(sandbox.read("logs/proof.log") == "123456789\n".repeat(150_000));
}

#[test]
fn a_missing_folder_or_an_unwritable_log_is_an_error() {
    let sandbox = Sandbox::new();
    let job = sandbox.job("true");
    let fails = |job: &Job<'_>| wtk_proof::run(job, &Interrupt::default(), |_| {}).unwrap_err();
    assert!(matches!(
        fails(&Job { dir: &job.dir.join("gone"), ..job.clone() }),
        Error::Start { .. }
    ));
    assert!(matches!(fails(&Job { log: job.log.join("below"), ..job.clone() }), Error::Log { .. }));
}
