//! Saved sets.

use super::logs::Agent::Codex;
use super::logs::jsonl;
use crate::sandbox::Sandbox;

#[test]
fn an_index_means_the_same_record_as_the_logs_grow() {
    let project = Sandbox::new();
    project.session_log(Codex, "s", &Codex.turns(&["retry one", "retry two"]));
    project.ok("search --query retry --save kept");

    project.extend_log(Codex, "s", jsonl(&[Codex.reply(3, "More."), Codex.prompt(4, "retry")]));

    assert_eq!(project.found("show @kept[1]"), ["codex/s/2"]);
    assert_eq!(project.found("filter @kept --query one"), ["codex/s/1"]);
}

#[test]
fn a_record_that_is_gone_or_altered_is_named_and_never_replaced() {
    let project = Sandbox::new();
    for id in ["a", "b", "c"] {
        project.session_log(Codex, id, &Codex.turns(&["cap 2"]));
    }
    project.ok("search --save kept");

    project.remove(project.log_path(Codex, "a")).session_log(Codex, "b", &Codex.turns(&["cap 5"]));

    project.refuses("show @kept[1]", 2, "record-gone");
    project.refuses("show @kept[2]", 2, "record-altered");
    assert_eq!(project.found("show @kept[3]"), ["codex/c/1"]);
    project.ok("show @kept").says("codex/a/1, is gone from the logs").never_says("cap 5");
}

#[test]
fn show_keeps_the_order_of_a_ranked_set() {
    let project = Sandbox::new();
    let prompts = ["retry retry retry", "a long prompt that has a retry among many other words"];
    project.session_log(Codex, "s", &Codex.turns(&prompts));

    let ranked = project.found("search --query retry --save ranked");

    assert_eq!(ranked, ["codex/s/1", "codex/s/2"]);
    assert_eq!(project.found("show @ranked"), ranked);
}

#[test]
fn a_set_is_private_to_its_project_and_holds_no_text() {
    let project = Sandbox::new();
    project.session_log(Codex, "s", &Codex.turns(&["unmistakable"])).ok("search --save kept");
    let other = project.clone_to("other", "");

    other.refuses("show @kept", 2, "unknown-set");
    assert!(!project.read(".wtk-handoff/sets/kept.json").contains("unmistakable"));
    project.sh("ls -ld .wtk-handoff").says("drwx------");
    assert_eq!(project.git("status --porcelain"), "");
}

#[test]
fn sets_are_listed_and_deleted() {
    let project = Sandbox::new();
    project.ok("sets").says("No set is saved here.");
    project.retry_policy_logs(Codex).ok("search --save kept");

    project.ok("sets").says("@kept  5 records");
    project.ok("sets --delete kept").says("Deleted @kept.");

    assert_eq!(project.json("sets").each("sets", "name"), ["last"]);
    project.refuses("sets --delete kept", 2, "unknown-set");
}

#[test]
fn a_search_outside_any_project_leaves_nothing_behind_unless_it_saves() {
    let folder = Sandbox::without_git();
    folder.session_log(Codex, "s", &Codex.turns(&["retry"]));

    assert_eq!(folder.found("search --query retry"), ["codex/s/1"]);
    assert!(!folder.exists(".wtk-handoff"));

    folder.ok("search --query retry --save kept");
    assert_eq!(folder.found("show @kept"), ["codex/s/1"]);
}

#[test]
fn a_set_that_sivtr_saved_is_read_after_its_log_is_gone() {
    let project = Sandbox::new();
    let prompt =
        r#"{"kind": "message", "role": "user", "content": {"Text": {"content": "cap 2"}}}"#;
    let set = format!(r#"{{"records": [{{"work_ref": "codex/s/1", "parts": [{prompt}]}}]}}"#);
    let home = project.scratch().join("sivtr");
    project.write(home.join("sets/kept.json"), set);

    project.with_env("SIVTR_HOME", home).ok("show @kept[1]").says("cap 2").says("sivtr's copy");
}
