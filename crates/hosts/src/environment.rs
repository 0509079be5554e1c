//! What the hosts' variables say about this process.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::host::Host;
use crate::host::adapter::{SessionVariable, Variables};

/// Names the caller's session where no host does, and overrules any that does.
const OWN_VARIABLE: SessionVariable = SessionVariable::CallerId("WTK_HANDOFF_SESSION");

/// Looks a variable up.
type Lookup<'a> = &'a dyn Fn(&str) -> Option<OsString>;

/// The host's id for the agent session that started this process.
pub fn caller_session() -> Option<String> {
    caller_session_in(&variable)
}

/// Whether any host's marker or session variable shows that an agent started this process.
pub fn is_in_a_host() -> bool {
    let of_sessions = session_variables().map(
        |(SessionVariable::Id(name)
         | SessionVariable::CallerId(name)
         | SessionVariable::LogId(name)
         | SessionVariable::LogPath(name))| name,
    );
    let markers = Host::ALL.into_iter().flat_map(|host| host.adapter().variables.markers).copied();
    of_sessions.chain(markers).any(|name| variable(name).is_some())
}

/// The sessions that this process runs in. One agent may have started another.
pub fn running_sessions() -> Vec<String> {
    running_sessions_in(&variable)
}

/// The project that a host names to its hooks. It may be running another host's.
pub fn hook_dir() -> Option<PathBuf> {
    named_dir(|variables| variables.hook_dir)
}

/// The project that a host names to its MCP servers.
pub fn server_dir() -> Option<PathBuf> {
    named_dir(|variables| variables.start_dir)
}

/// The folder in which a session of `host` began, if the host says.
pub(crate) fn start_dir(host: Host) -> Option<PathBuf> {
    variable(host.adapter().variables.start_dir?).map(PathBuf::from)
}

fn caller_session_in(lookup: Lookup<'_>) -> Option<String> {
    session_variables().find_map(|variable| match variable {
        SessionVariable::Id(name) | SessionVariable::CallerId(name) => {
            lookup(name)?.into_string().ok()
        }
        SessionVariable::LogId(_) | SessionVariable::LogPath(_) => None,
    })
}

fn running_sessions_in(lookup: Lookup<'_>) -> Vec<String> {
    let ids = session_variables().filter_map(|variable| match variable {
        SessionVariable::Id(name) | SessionVariable::LogId(name) => lookup(name),
        SessionVariable::LogPath(name) => Some(Path::new(&lookup(name)?).file_stem()?.to_owned()),
        SessionVariable::CallerId(_) => None,
    });
    ids.map(|id| id.display().to_string()).collect()
}

/// Every variable that names a session, the likeliest to be the caller's first.
fn session_variables() -> impl Iterator<Item = SessionVariable> {
    let mut hosts = Host::ALL.map(|host| &host.adapter().variables);
    hosts.sort_by_key(|variables| !variables.is_likely_inner);
    let of_hosts = hosts.into_iter().flat_map(|variables| variables.session).copied();
    [OWN_VARIABLE].into_iter().chain(of_hosts)
}

fn named_dir(name: fn(&Variables) -> Option<&'static str>) -> Option<PathBuf> {
    let names = Host::ALL.into_iter().filter_map(|host| name(&host.adapter().variables));
    names.filter_map(variable).map(PathBuf::from).next()
}

pub(crate) fn variable(name: &str) -> Option<OsString> {
    env::var_os(name).filter(|value| !value.is_empty())
}

#[cfg(test)]
mod tests {
    use super::{caller_session_in, running_sessions_in};

    #[test]
    fn each_variable_counts_for_what_it_is_trusted_for() {
        // Each row gives the result once the variables of the rows above it are unset.
        let rows: [(&str, &str, Option<&str>, &[&str]); 7] = [
            ("WTK_HANDOFF_SESSION", "a", Some("a"), &["b", "d", "f", "g"]),
            ("CODEX_THREAD_ID", "b", Some("b"), &["b", "d", "f", "g"]),
            ("CODEX_SESSION_ID", "c", Some("c"), &["d", "f", "g"]),
            ("CLAUDE_CODE_SESSION_ID", "d", Some("d"), &["d", "f", "g"]),
            ("CURSOR_CONVERSATION_ID", "e", Some("e"), &["f", "g"]),
            ("CLAUDE_SESSION_ID", "f", None, &["f", "g"]),
            ("CLAUDE_TRANSCRIPT_PATH", "/logs/g.jsonl", None, &["g"]),
        ];
        for (index, &(first, _, caller, running)) in rows.iter().enumerate() {
            let lookup =
                |name: &str| Some(rows[index..].iter().find(|row| row.0 == name)?.1.into());

            assert_eq!(caller_session_in(&lookup).as_deref(), caller, "{first}");
            assert_eq!(running_sessions_in(&lookup), running, "{first}");
        }
    }
}
