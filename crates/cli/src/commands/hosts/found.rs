//! `wtk-handoff install` with no host.

use schemars::JsonSchema;
use serde::Serialize;
use wtk_commands::Result;
use wtk_hosts::{FoundHost, Host, found_hosts};
use wtk_model::words;

use crate::context::Context;
use crate::exit::Exit;
use crate::printout::{BOLD, PLAIN, Present, Printout};

#[derive(Serialize, JsonSchema)]
pub(crate) struct Hosts {
    /// The hosts that were found.
    hosts: Vec<Found>,
}

#[derive(Serialize, JsonSchema)]
struct Found {
    /// Its name for `install`.
    host: &'static str,
    /// Where wtk-handoff is installed for it: `project`, `user` or `plugin`.
    installed: Vec<&'static str>,
}

pub(super) fn list(context: &Context) -> Result<Exit> {
    let found = found_hosts(context.project()?.dir()).into_iter();
    let hosts = found.map(|FoundHost { host, installed }| Found { host: host.name(), installed });
    context.output.print(&Hosts { hosts: hosts.collect() })?;
    Ok(Exit::Success)
}

impl Present for Hosts {
    fn present(&self, printout: &mut Printout) {
        if self.hosts.is_empty() {
            let known = words::list(Host::ALL.map(Host::name));
            return printout.line(
                PLAIN,
                format_args!(
                    "No host was found. To install all the same, name one of these: {known}."
                ),
            );
        }
        let row = |Found { host, installed }: &Found| {
            let installed =
                if installed.is_empty() { "no".to_owned() } else { words::list(installed) };
            [(*host).to_owned(), installed, format!("wtk-handoff install {host} --user")]
                .map(|cell| (PLAIN, cell))
        };
        let header = ["HOST", "INSTALLED", "FOR EVERY PROJECT"].map(|it| (BOLD, it.to_owned()));
        printout.table(&[header].into_iter().chain(self.hosts.iter().map(row)).collect::<Vec<_>>());
        printout
            .line(PLAIN, "Nothing was changed. Leave out --user to install in this project alone.");
    }
}
