//! Whether the hosts of a project can reach us.

use std::env;
use std::path::Path;

use wtk_commands::doctor::Diagnosis;
use wtk_model::words;

use crate::host::Host;
use crate::install::{Installation, installation};
use crate::program::NAME;

/// A diagnosis of each host that is installed in the project at `root`, wholly or in part.
pub fn examine(root: &Path) -> Vec<Diagnosis> {
    let mut found: Vec<_> = Host::ALL.into_iter().filter_map(|it| examine_host(root, it)).collect();
    if found.is_empty() {
        let fix = format!("{NAME} install {}", Host::ALL.map(Host::name).join("|"));
        found.push(Diagnosis::note("hosts", "none is installed, so no brief comes by itself", fix));
    }
    found
}

fn examine_host(root: &Path, host: Host) -> Option<Diagnosis> {
    let name = host.name();
    Some(match installation(root, host) {
        Ok(Installation::Absent) => return None,
        Ok(Installation::Complete) => {
            Diagnosis::ok(name, "the hooks, the MCP server and the instructions are in place")
        }
        Ok(Installation::Partial { missing }) => {
            let message = format!("missing: {}", words::list(missing));
            Diagnosis::problem(name, message, format!("{NAME} install {host}"))
        }
        Ok(Installation::HooksDisabled { switch }) => {
            Diagnosis::problem(name, format!("hooks are off: {switch}"), "remove that setting")
        }
        Err(error) => {
            Diagnosis::failed(name, &wtk_commands::Error::from(error).seen_from_folder(root))
        }
    })
}

/// Whether a host finds this program. Shared settings give its name alone.
pub fn examine_path() -> Diagnosis {
    let own = env::current_exe().and_then(|own| own.canonicalize()).ok();
    let folder = own.as_deref().and_then(Path::parent);
    let folder = folder.map_or_else(|| "its folder".into(), Path::to_string_lossy);
    match which::which(NAME).ok() {
        None => {
            let message = format!("{NAME} is not on PATH, so no host can run it");
            Diagnosis::problem("path", message, format!("add {folder} to PATH"))
        }
        Some(file) if file.canonicalize().ok() == own => {
            Diagnosis::ok("path", format!("hosts run {}", file.display()))
        }
        Some(file) => {
            let message = format!("hosts run {}, which is another copy", file.display());
            Diagnosis::note("path", message, format!("to use this one, put {folder} first on PATH"))
        }
    }
}
