//! Only the `platform` crate is written for one operating system.

use anyhow::Result;

use super::holds;
use crate::files;
use crate::workspace::Workspace;

/// Also found in a group such as `std::{fmt, os::unix}`.
const UNIX_ONLY: [&str; 2] = ["os::unix", "rustix"];

fn unix_code_elsewhere(workspace: &Workspace) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    for package in workspace.packages()?.iter().filter(|it| it.name != "wtk-platform") {
        let sources = package.folder.join("src");
        for file in files::of_kind(&sources, "rs")? {
            // Tests may build what they need by any means, and these rules name what they forbid.
            if file.with_extension("").iter().any(|part| part == "tests" || part == "tidy") {
                continue;
            }
            let text = files::read(&sources.join(&file))?;
            let code =
                text.split_once("#[cfg(test)]\nmod tests {").map_or(&*text, |(code, _)| code);
            for name in UNIX_ONLY.into_iter().filter(|name| code.contains(name)) {
                faults.push(format!(
                    "{}: {} uses `{name}`; call wtk-platform",
                    package.name,
                    file.display()
                ));
            }
        }
    }
    Ok(faults)
}

#[test]
fn only_the_platform_crate_names_unix() -> Result<()> {
    let edit = |code, message| ["crates/store/src/lib.rs", "pub use", code, message];
    let edits = [
        edit("use std::os::unix::fs::FileExt;", "wtk-store: lib.rs uses `os::unix`"),
        edit("use std::{fmt, os::unix::process};", "`os::unix`"),
        edit("rustix::fs::access(path)", "`rustix`"),
    ];
    holds(unix_code_elsewhere, &edits)
}
