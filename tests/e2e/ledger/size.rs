//! People review the block in pull requests, so what is not for them stays small.

use std::fmt::Write as _;

use regex::Regex;

use crate::sandbox::{CHECKS, Sandbox};

#[test]
fn the_comments_of_a_well_used_block_are_under_1500_bytes() {
    let mut checklist = "## Intent\n\nUploads retry.\n\n## Checks\n".to_owned();
    for n in 1..=10 {
        writeln!(checklist, "\n**C{n}** - Failure {n} is retried\nProof: `test {n} -gt 0`")
            .unwrap();
    }
    let project = Sandbox::new();
    project.write(CHECKS, checklist).commit("Plan the work").ok("checkpoint --next Build");

    // Each of four uncommitted files makes a new state, on which all ten checks are proven.
    for name in ["queue", "timer", "client", "errors"] {
        project.write(format!("src/{name}.sh"), name).ok("prove");
    }
    project.ok("checkpoint --next Merge");

    let block = project.block(CHECKS);
    let comment = Regex::new("(?s)<!--.*?-->").unwrap();
    let bytes: usize = comment.find_iter(&block).map(|found| found.len()).sum();
    assert!(bytes < 1500, "{bytes} bytes in\n{block}");

    let clone = project.commit("Build it").clone_to("ci", "--depth 1");
    clone.recover().verdict("ready").lists("checks", "status", &["passed"; 10]);
}
