//! One bad file or line costs only itself, and says so.

use crate::sandbox::{CHECKS, Restricted, STATE, Sandbox, credential};

#[test]
fn audit_and_status_go_on_past_a_file_that_cannot_be_read() {
    let binary = b"\xff\xfe\0\0";
    for path in [
        ".specs/features/bad/checks.md",
        ".specs/features/bad/Checks.md",
        STATE,
        ".specs/handoff.md",
    ] {
        let project = Sandbox::checkpointed();
        project
            .replace(CHECKS, "revision=1 -->", "revision=1 -->\n<!-- wtk-handoff:end -->")
            .write(path, binary);

        let audit = project.json("audit").exits(3).finds(&["file-unreadable", "block-damaged"]);
        audit.explains("file-unreadable", path);
        let status = project.json("status").exits(0).says(path);
        assert_eq!(status.member("tasks", "name", "retry-policy")["verdict"], "blocked");
    }
}

#[test]
fn a_state_file_that_cannot_be_read_may_hide_a_limit() {
    let project = Sandbox::checkpointed();
    project.write(STATE, b"\xff\xfe\0\0").recover().verdict("stale").finds(&["file-unreadable"]);
}

#[test]
fn a_file_of_code_that_may_not_be_read_is_named() {
    let project = Sandbox::checkpointed();
    let Some(user) = Restricted::new(project.write("secret.txt", "a"), "0 secret.txt") else {
        return;
    };
    user.run("recover").verdict("ready").explains("file-unreadable", "secret.txt");
}

#[test]
fn an_approval_covers_a_file_of_any_size() {
    let project = Sandbox::checkpointed();
    let mut bytes = vec![0; 17 << 20];
    project
        .write(".gitignore", "data\n")
        .write("data/big.bin", &bytes)
        .ok("approve --scope Load --source chat --covers data");
    project.recover().verdict("ready");
    bytes[(17 << 20) - 1] = 1;
    project.write("data/big.bin", bytes).recover().has("/approvals/0/status", "outdated");
}

#[test]
fn yaml_that_loses_text_at_a_hash_says_so() {
    let project = Sandbox::checkpointed();
    for (yaml, is_cut) in [
        ("limits:\n  - Do not merge PR #42 before review\n", true),
        ("next: #42 comes first\n", true),
        ("# A comment\nlimits: # more\n  - \"Keep PR #42\"\n  - Keep PR\n", false),
        ("next: |\n  Review PR #42\n", false),
    ] {
        let output = project.feed("checkpoint --input -", yaml).exits(0);
        assert_eq!(output.stdout.contains("was not recorded"), is_cut, "{output}");
    }
}

#[test]
fn a_token_in_a_proof_or_a_source_reaches_no_private_file() {
    let (project, token) = (Sandbox::lean(), credential());
    project
        .replace(CHECKS, "grep -q '^max", &format!("T={token} grep -q '^max"))
        .ok("checkpoint --next Go --ask Push");
    project.run("prove").exits(3);
    let mate = project
        .replace(CHECKS, "pending:** Push", &format!("denied:** Push **Source:** {token}"))
        .commit("Edit")
        .clone_to("mate", "");
    for checkout in [project, mate] {
        checkout.ok("checkpoint --next Other");
        checkout
            .with_env("TOKEN", &token)
            .sh(r#"grep -r "$TOKEN" .wtk-handoff .git/wtk-handoff"#)
            .exits(1);
    }
}
