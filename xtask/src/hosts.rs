//! Runs the real agent hosts against a scripted model, and checks the requests that reach it.
//!
//! Each host has a module with one [`Host`]. It needs Node and npm, and no account.

mod claude;
mod codex;
mod copilot;
mod gemini;
mod messages;
mod model;
mod opencode;
mod stage;
mod story;

use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::{Map, Value, json};

use self::model::{Purpose, Reply};
use self::stage::{SETUPS, Stage};
use self::story::STORIES;
use crate::dist::Platform;
use crate::files;
use crate::process::Run as _;
use crate::project::Project;

const HOSTS: [&Host; 5] =
    [&claude::HOST, &codex::HOST, &gemini::HOST, &copilot::HOST, &opencode::HOST];

/// No model checks it, but hosts will not start without one.
const KEY: &str = "made-up-key-for-the-scripted-model";

/// How to get one host, start it with no terminal, and play its model.
struct Host {
    /// Its name for `wtk-handoff install`.
    name: &'static str,
    title: &'static str,
    package: &'static str,
    version: &'static str,
    /// What starts it, in `node_modules`. `PLATFORM` stands for this one's name in npm.
    program: &'static str,
    /// The commands, without the program, that install our plugin from `PLUGINS`.
    plugin: &'static [&'static str],
    /// The headings under which it may fall short of "Yes", each with what it gives then.
    limits: &'static [(&'static str, &'static str)],
    /// How many more steps the agent must take, for a host that compacts in the background.
    steps_while_compacting: usize,
    /// Writes the user's own settings, for a model at the given URL.
    configure: fn(&Project, &str) -> Result<()>,
    /// The variable that gives it the model's URL, if its settings do not.
    url_variable: Option<&'static str>,
    variables: &'static [(&'static str, &'static str)],
    /// Its arguments before a prompt, in a new session and in the latest one.
    new_session: &'static str,
    resumed_session: &'static str,
    /// What the request with this path and body is for; none if it asks no model.
    purpose: fn(&str, &Value) -> Option<Purpose>,
    /// The body of the model's answer to the request with this path.
    answer: fn(&str, &Reply) -> String,
}

/// Prints a row of Markdown for each host and setup, and fails if a brief was missing or doubled.
pub(crate) fn run(only: Option<&str>, folder: &Path, binary: &Path) -> Result<()> {
    let hosts: Vec<_> =
        HOSTS.into_iter().filter(|host| only.is_none_or(|name| name == host.name)).collect();
    ensure!(!hosts.is_empty(), "the hosts are {}", HOSTS.map(|host| host.name).join(", "));
    install(folder)?;

    let headings: Vec<_> = STORIES.iter().flat_map(|story| story.headings).copied().collect();
    println!("| Host | Installed | Started in | {} |", headings.join(" | "));
    println!("|{}", " --- |".repeat(3 + headings.len()));
    let mut kept = Vec::new();
    for host in hosts {
        let program = folder
            .join("node_modules")
            .join(host.program.replace("PLATFORM", &Platform::current()?.npm_name()));
        for setup in SETUPS.iter().filter(|setup| !setup.has_plugin || !host.plugin.is_empty()) {
            let mut row = Vec::new();
            for story in &STORIES {
                // Not under `folder`, where a host would find this repository's own instructions.
                let scratch = tempfile::tempdir()?;
                let stage = Stage::prepare(host, setup, &program, binary, scratch.path());
                let cells = stage.and_then(|stage| (story.play)(&stage));
                let cells = cells.unwrap_or_else(|error| vec![format!("{error:#}")]);
                let allowed = |heading: &str| {
                    host.limits
                        .iter()
                        .find(|(it, _)| *it == heading)
                        .map_or(story::PASSED, |(_, cell)| cell)
                };
                let is_right = |(cell, heading): (&String, &&str)| {
                    cell == story::PASSED || cell == allowed(heading)
                };
                if !cells.iter().zip(story.headings).all(is_right) {
                    kept.push(scratch.keep().display().to_string());
                }
                row.extend(cells);
            }
            println!("| {} {} | {} | {} |", host.title, host.version, setup.label, row.join(" | "));
        }
    }
    ensure!(kept.is_empty(), "some runs failed; their logs are in {}", kept.join(", "));
    Ok(())
}

fn install(folder: &Path) -> Result<()> {
    let pins: Map<_, _> =
        HOSTS.iter().map(|host| (host.package.to_owned(), host.version.into())).collect();
    let manifest = json!({ "private": true, "dependencies": pins });
    files::write(&folder.join("package.json"), manifest.to_string())?;
    let options = ["install", "--ignore-scripts", "--no-audit", "--no-fund"];
    Command::new("npm").args(options).current_dir(folder).read().map(drop)
}
