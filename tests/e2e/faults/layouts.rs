//! Every form of repository gives the same verdicts.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt as _;

use serde_json::json;

use crate::sandbox::{CANCELLATION, CHECKS, FEATURE, SOURCE, Sandbox};

/// A Lean project after `git init OPTIONS`, a commit and `setup`. If this Git cannot do that, it
/// prints that the test skips.
fn repository(options: &str, setup: &str) -> Option<Sandbox> {
    let project = Sandbox::without_git();
    if project.sh(&format!("git init -q -b main --template= {options}")).exit != 0 {
        wtk_skip::because(&format!("this Git lacks {options}"));
        return None;
    }
    project.add_code().add_lean(FEATURE).write("far/away.txt", "x\n").commit("Start");
    project.sh(setup).exits(0);
    Some(project)
}

/// Takes `project` through a proof, an edit, a stash, a commit, an amend and a reset.
fn assert_right_verdicts(project: &Sandbox) {
    project.append(SOURCE, CANCELLATION).ok("checkpoint --next Go");
    project.recover().verdict("ready").finds(&[]).has("/git/current/uncommitted", json!([SOURCE]));
    project.ok("prove --check C3");
    let last_proof = || project.recover().status("C3").to_owned();

    project.git(["stash", "--quiet", "--", SOURCE]);
    let recovery = project.recover().verdict("stale").finds(&["work-lost", "check-stale"]);
    project.repair(&recovery, "work-lost");
    assert_eq!(last_proof(), "passed");
    project.write("src/new.sh", "x\n").recover().explains("worktree-changed", "src/new.sh");
    assert_eq!(last_proof(), "stale");
    project.ok("prove --check C3");

    project.git("add src");
    project.git("commit --quiet --message Cancel");
    project.recover().verdict("ready").explains("head-advanced", "Cancel");
    project.ok("checkpoint");
    project.git("commit --quiet --amend --message Reworded");
    project.recover().verdict("ready").finds(&["head-rewritten"]);
    assert_eq!(last_proof(), "passed");

    project.git("reset --quiet --keep HEAD~");
    project.recover().verdict("stale").finds(&["head-diverged", "check-stale"]);
}

#[test]
fn sparse_checkouts_give_right_verdicts() {
    for index in ["--sparse-index", "--no-sparse-index"] {
        let project = repository("", &format!("git sparse-checkout set {index} src .specs"));
        assert_right_verdicts(&project.unwrap());
    }
}

#[test]
fn narrowing_a_sparse_checkout_changes_nothing() {
    let project = repository("", "wtk-handoff checkpoint --next Go").unwrap();
    project.git("sparse-checkout set --sparse-index src .specs");
    assert!(!project.exists("far"));
    project.recover().verdict("ready").finds(&[]);
}

#[test]
fn a_sparse_checkout_that_leaves_the_task_out_says_how_to_bring_it_in() {
    for mode in ["--sparse-index", "--no-sparse-index", "--no-cone"] {
        let project = Sandbox::checkpointed();
        project.commit("Keep the handoff").git(format!("sparse-checkout set {mode} src"));

        let recovery = project.recover().verdict("blocked").explains("contract-missing", "sparse");

        project.repair(&recovery, "contract-missing");
        project.recover().verdict("ready").finds(&[]);
    }
}

#[test]
fn a_split_index_gives_right_verdicts() {
    assert_right_verdicts(&repository("", "git update-index --split-index").unwrap());
}

#[test]
fn reftable_and_sha256_give_right_verdicts() {
    for options in ["--ref-format=reftable", "--object-format=sha256"] {
        repository(options, "").inspect(assert_right_verdicts);
    }
}

#[test]
fn a_linked_worktree_gives_right_verdicts_even_of_a_bare_repository() {
    let project = Sandbox::lean();
    assert_right_verdicts(&project.worktree("linked"));
    assert_right_verdicts(&project.clone_to("bare", "--bare").worktree("of-bare"));
}

#[test]
fn a_shallow_clone_gives_right_verdicts_and_says_what_it_lacks() {
    let project = Sandbox::checkpointed();
    project.commit("Keep the handoff");
    let same = project.clone_to("same", "--depth 1");
    same.recover().verdict("ready");
    assert_right_verdicts(&same);

    project.append(SOURCE, "jitter=on\n").commit("Add jitter");
    let later = project.clone_to("later", "--depth 1");
    later.recover().verdict("stale").finds(&["head-unknown"]);
    later.git("fetch --quiet --unshallow");
    later.recover().verdict("ready").finds(&["head-advanced"]);
}

fn with_submodule() -> (Sandbox, Sandbox) {
    let project = Sandbox::lean();
    project.clone_to("library", "");
    project.git("-c protocol.file.allow=always submodule add --quiet ../library vendor");
    project.commit("Add the library").git("config submodule.vendor.ignore all");
    (project.inside("vendor"), project)
}

#[test]
fn every_edit_inside_a_submodule_is_a_change() {
    let (submodule, project) = with_submodule();
    for edit in ["echo 1 >> AGENTS.md", "echo 2 >> AGENTS.md", "echo 3 > new"] {
        project.ok("checkpoint --next Go");
        project.recover().finds(&[]);

        submodule.sh(edit).exits(0);

        project.recover().verdict("ready").explains("worktree-changed", "vendor");
    }
}

#[test]
fn a_submodule_is_a_checkout_of_its_own() {
    let (submodule, project) = with_submodule();
    assert_right_verdicts(&submodule);
    project.recover().finds(&["no-checkpoint"]);
}

/// Names that need quoting somewhere. APFS refuses those that are not UTF-8.
fn odd_names() -> impl Iterator<Item = &'static OsStr> {
    let names: [&[u8]; 8] = [
        b"two words",
        b"line\nbreak",
        b"-rf",
        b"it's \"$(x)\" \\",
        b":(top)*[a]",
        b"x --> <!-- wtk-handoff:end -->",
        "ação 🦀".as_bytes(),
        b"latin\xe9",
    ];
    let is_allowed = |name: &&[u8]| cfg!(target_os = "linux") || str::from_utf8(name).is_ok();
    names.into_iter().filter(is_allowed).map(OsStr::from_bytes)
}

#[test]
fn work_in_a_file_of_any_name_is_followed_from_the_block_alone() {
    for name in odd_names() {
        let project = Sandbox::lean();
        project.write(name, "1\n").ok("checkpoint --next Go");
        assert_eq!(project.read(CHECKS).matches("<!--").count(), 3, "{name:?}");

        project.remove(".wtk-handoff").recover().verdict("ready").finds(&[]);
        project.write(name, "2\n").recover().verdict("ready").finds(&["worktree-changed"]);
        project.remove(name).recover().verdict("stale").finds(&["work-lost"]);
        project.write(name, "1\n").commit("Add it").recover().finds(&["head-advanced"]);
    }
}

#[test]
fn a_checkout_or_a_project_may_be_in_a_folder_of_any_name() {
    for name in odd_names() {
        let checkout = Sandbox::without_git().inside(name);
        checkout.git("init --quiet --template=");
        let project = checkout.inside(name);
        project.add_code().add_lean(FEATURE).commit("Start").append(SOURCE, CANCELLATION);

        project.ok("checkpoint --next Go --limit A");

        project.recover().finds(&[]).has("/git/current/uncommitted", json!([SOURCE]));
        project.git("checkout --quiet -- .specs");
        project.recover().finds(&["block-missing"]).has("/limits/0/text", "A");
    }
}

#[test]
fn a_feature_may_have_any_name_that_is_text() {
    for name in odd_names().filter_map(OsStr::to_str) {
        let project = Sandbox::new();
        project.add_lean(name).commit("Plan").ok("checkpoint --next Go");

        project.recover().verdict("ready").finds(&[]).has("/task/name", name);

        project.git("checkout --quiet -- .specs");
        project.repair(&project.recover(), "block-missing");
        project.recover().verdict("ready").finds(&[]);
    }
}
