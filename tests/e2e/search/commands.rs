//! What the commands find, and how it reads.

use super::logs::AGENTS;
use super::logs::Agent::{Claude, Codex};
use crate::sandbox::Sandbox;

#[test]
fn a_row_has_the_ref_the_time_the_prompt_and_the_marked_match() {
    let project = Sandbox::new();
    project.retry_policy_logs(Codex);

    let rows = project.ok("search --query passed --sort newest --save runs");

    let expected = "\
1  codex/synthetic-retry-policy/2  2026-01-02 11:00 UTC
   Test the retry-policy
   > 3 passed; 0 failed
2  codex/synthetic-retry-policy-old/1  2026-01-01 10:00 UTC  a tool failed
   Draft the retry-policy
   > 2 passed; 1 failed
Saved 2 records as @runs.
";
    assert_eq!((&*rows.stdout, &*rows.stderr), (expected, ""));
    project.ok("search all passed --color always").says("\u{1b}[33mpassed\u{1b}[0m; 0 failed");
    project.ok("search --query absent").says("No record matches.");
}

#[test]
fn times_are_read_in_the_local_zone_and_given_in_utc() {
    let project = Sandbox::new().with_env("TZ", "JST-9");
    project.retry_policy_logs(Claude);

    let found = project.json("search --since '2026-01-02 20:30:00' --until '2026-01-02 21:00:00'");

    found.has("/count", 1).has("/items/0/time", "2026-01-02T12:00:00Z");
}

#[test]
fn a_query_keeps_only_the_records_that_have_every_word() {
    let project = Sandbox::new();
    project.session_log(Codex, "s", &Codex.turns(&["retry soon", "RETRY with backoff", "backoff"]));

    assert_eq!(project.found("search --query 'backoff retry'"), ["codex/s/2"]);
}

#[test]
fn a_cut_result_gives_the_total_and_says_so() {
    let project = Sandbox::new();
    project.session_log(Codex, "s", &Codex.turns(&["again"; 25]));

    project.json("search").has("/count", 20).has("/total", 25);
    project.ok("search --limit 2").says("Kept 2 of 25 records");
    let bare = project.ok("search --limit 2 --refs");
    assert_eq!(bare.stdout, "codex/s/25\ncodex/s/24\n");
    assert!(bare.stderr.contains("Kept 2 of 25 records"), "{bare}");
}

#[test]
fn a_regex_reaches_all_that_show_returns() {
    for agent in AGENTS {
        let project = Sandbox::new();
        let lines = [agent.turn(1, "asked", "answered"), agent.shell(1, "make --all", 0, "built")];
        project.session_log(agent, "s", &lines.concat());

        for (flags, count) in [
            ("-m --all", 1),
            ("-m built", 1),
            ("-m asked --in input", 1),
            ("-m answered --in output", 1),
            ("-m ^make --in command", 1),
            ("-m asked --in output", 0),
            ("-m asked --exclude built", 0),
        ] {
            project.json(format!("search {flags}")).has("/count", count);
        }
    }
}

#[test]
fn status_and_exit_code_come_from_the_output_of_tools() {
    for agent in AGENTS {
        let project = Sandbox::new();
        project.retry_policy_logs(agent);
        let only = |turn| [format!("{}/synthetic-retry-policy{turn}", agent.name())];

        assert_eq!(project.found("search --status failure"), only("-old/1"));
        assert_eq!(project.found("search --exit-code 101"), only("-old/1"));
        assert_eq!(project.found("search --status success"), only("/2"));
    }
}

#[test]
fn a_ref_keeps_its_meaning_when_a_similar_id_appears() {
    let project = Sandbox::new();
    project.session_log(Codex, "0123456789", &Codex.turns(&["first"]));
    assert_eq!(project.found("show codex/0123/1"), ["codex/0123456789/1"]);

    project.session_log(Codex, "0123456789ab", &Codex.turns(&["second"]));

    project.ok("show codex/0123456789/1").says("first").never_says("second");
    project.ok("show codex/0123456789a/1").says("second");
    project.refuses("show codex/0123/1", 2, "ambiguous-session");
}

#[test]
fn zoom_lists_the_neighbours_in_the_order_of_the_session() {
    let project = Sandbox::new();
    project.session_log(Claude, "s", &Claude.turns(&["one", "two", "three", "four", "five"]));
    project.ok("search --query three");

    assert_eq!(project.found("zoom --context 1"), ["claude/s/2", "claude/s/3", "claude/s/4"]);
    assert_eq!(project.found("zoom claude/s/4 -B 0"), ["claude/s/4", "claude/s/5"]);
}

#[test]
fn the_scope_is_this_repository_with_its_subfolders_and_worktrees() {
    let project = Sandbox::new();
    project.inside("deep").session_log(Codex, "below", &Codex.turns(&["hello"]));
    project.worktree("side").session_log(Codex, "beside", &Codex.turns(&["hello"]));
    project.beside("app2").session_log(Codex, "foreign", &Codex.turns(&["hello"]));

    assert_eq!(project.inside("deep").found("search"), ["codex/below/1", "codex/beside/1"]);
    project.json("search --all-projects").has("/count", 3);
}

#[test]
fn the_running_session_can_be_left_out() {
    let project = Sandbox::new().with_env("CODEX_THREAD_ID", "now");
    project.session_log(Codex, "now", &Codex.turns(&["hello"]));
    project.session_log(Codex, "before", &Codex.turns(&["hello"]));

    assert_eq!(project.found("search --exclude-current"), ["codex/before/1"]);
}

#[test]
fn the_agents_own_variables_say_where_the_logs_are() {
    let project = Sandbox::new();
    for agent in AGENTS {
        project.session_log(agent, "moved", &agent.turns(&["hello"]));
    }
    project.sh("cd && mv .codex one && mv .claude two").exits(0);
    for agent in AGENTS {
        project.session_log(agent, "default", &agent.turns(&["hello"]));
    }
    let (one, two) = (project.home().join("one"), project.home().join("two"));

    let moved = project.with_env("CODEX_HOME", one).with_env("CLAUDE_CONFIG_DIR", &two);
    let unmoved = project.with_env("CODEX_HOME", "").with_env("CLAUDE_HOME", &two);

    assert_eq!(moved.found("search"), ["claude/moved/1", "codex/moved/1"]);
    assert_eq!(unmoved.found("search"), ["claude/default/1", "codex/default/1"]);
}

#[test]
fn the_journal_is_searched_with_the_logs() {
    let project = Sandbox::new();
    project.ok("checkpoint login --objective 'Users log in' --next 'Write the form'");
    project.ok("checkpoint login --next 'Reject empty passwords'");

    assert_eq!(project.found("search --query passwords"), ["handoff/login/2"]);
    project.ok("show handoff/login/1").says("Write the form");
}

#[test]
fn bad_input_is_refused_with_the_valid_form() {
    let project = Sandbox::new();
    project.retry_policy_logs(Codex).ok("search --save all");

    for (args, code, form) in [
        ("search retry-policy", "invalid-source", "`query`"),
        ("search --match-regex '('", "invalid-regex", "Rust regex"),
        ("search --since soon", "invalid-time", "2026-01-02"),
        ("search --last 5", "invalid-time", "90m"),
        ("search --save ../up", "invalid-set-name", "letters, digits"),
        ("search --semantic", "unsupported", "`query`"),
        ("search terminal", "unsupported", "shell"),
        ("search laptop:agent", "unsupported", "all:"),
        ("search --status fine", "usage", "success, failure, unknown"),
        ("show @", "invalid-source", "@last"),
        ("show @all[0]", "invalid-index", "count from 1"),
        ("show @all[6]", "invalid-index", "from 1 to 5"),
        ("filter @none", "unknown-set", "@all"),
        ("zoom codex/synthetic-color-theme/2", "unknown-record", "timeline"),
    ] {
        project.refuses(args, 2, code).says(form);
    }
}
