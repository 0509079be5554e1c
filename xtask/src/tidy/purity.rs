//! The pure crates map values to values.

use anyhow::Result;

use super::holds;
use crate::files;
use crate::workspace::Workspace;

const PURE: [&str; 6] =
    ["wtk-markdown", "wtk-model", "wtk-reconcile", "wtk-render", "wtk-secrets", "wtk-shell"];

/// Modules of `std` that reach the world.
const MODULES: [&str; 6] = ["env", "fs", "net", "os", "process", "thread"];

/// Other ways to reach it: clocks, the standard streams, and the methods of `Path` that ask the disk.
const CALLS: [&str; 14] = [
    "::now(",
    "::now)",
    ".elapsed(",
    "TimeZone::system",
    "stdin(",
    "stdout(",
    "stderr(",
    ".canonicalize(",
    ".exists(",
    ".is_dir(",
    ".is_file(",
    ".metadata(",
    ".read_dir(",
    ".read_link(",
];

fn impurities(workspace: &Workspace) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    for package in workspace.crates()?.iter().filter(|it| PURE.contains(&it.name.as_str())) {
        let sources = package.folder.join("src");
        for file in files::of_kind(&sources, "rs")? {
            let text = files::read(&sources.join(&file))?;
            let code = text.lines().filter(|line| !line.trim_start().starts_with("//"));
            let code = code.collect::<Vec<_>>().join("\n");
            let modules = MODULES.into_iter().filter(|module| names_std_module(&code, module));
            for found in modules.chain(CALLS.into_iter().filter(|call| code.contains(call))) {
                faults.push(format!(
                    "{} is pure, but {} uses `{found}`",
                    package.name,
                    file.display()
                ));
            }
        }
    }
    Ok(faults)
}

/// Whether `code` has `std::module`, or the module in a group such as `std::{fmt, module}`.
fn names_std_module(code: &str, module: &str) -> bool {
    code.split("std::").skip(1).any(|path| {
        let mut words = path.split(|it: char| !it.is_alphanumeric() && it != '_');
        match path.strip_prefix('{').and_then(|group| group.split_once(';')) {
            Some((group, _)) => group.split([',', ':', '}', ' ', '\n']).any(|it| it == module),
            None => words.next() == Some(module),
        }
    })
}

#[test]
fn pure_crates_use_no_files_processes_environment_or_clock() -> Result<()> {
    let edit = |code, message| ["crates/model/src/lib.rs", "pub const", code, message];
    let edits = [
        edit("std::fs::read(path)", "lib.rs uses `fs`"),
        edit("use std::{fmt, env};", "`env`"),
        edit("use std::{\n    process::Command,\n};", "`process`"),
        edit("Timestamp::now()", "`::now(`"),
        edit("path.exists()", "`.exists(`"),
    ];
    holds(impurities, &edits)
}
