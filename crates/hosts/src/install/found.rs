//! Which hosts the user has, and where we are installed for each.

use std::path::Path;

use super::package::has_package;
use super::site::Site;
use super::state::has_our_hooks;
use crate::host::{Host, Scope};
use crate::program::NAME;

/// A host that is on this machine, or that we are installed in.
#[derive(Debug)]
pub struct FoundHost {
    /// Which one.
    pub host: Host,
    /// Where we are installed for it: `project`, `user` or `plugin`.
    pub installed: Vec<&'static str>,
}

/// The hosts whose program is on `PATH`, whose folder is in the home, or that have us in `project`.
pub fn found_hosts(project: &Path) -> Vec<FoundHost> {
    let examine = |host: Host| {
        let (adapter, user, own) =
            (host.adapter(), Site::user(host).ok(), Site::project(project, host));
        let places = [
            ("project", !own.is_in_home() && has_our_hooks(&own)),
            ("user", user.as_ref().is_some_and(has_our_hooks)),
            ("plugin", has_package(host)),
        ];
        let installed: Vec<_> =
            places.into_iter().filter(|(_, is_there)| *is_there).map(|(place, _)| place).collect();
        let is_here = adapter.programs.iter().any(|program| which::which(program).is_ok())
            || user.is_some_and(|user| user.locate(adapter.home_folder).is_dir());
        (is_here || !installed.is_empty()).then_some(FoundHost { host, installed })
    };
    Host::ALL.into_iter().filter_map(examine).collect()
}

/// A sentence for each installation of the same host that stays when the one at `site` is removed.
pub fn ways_to_remove_the_rest(site: &Site, project: Option<&Path>) -> Vec<String> {
    let host = site.host;
    let (other, place, flag) = match site.scope {
        Scope::Project => (Site::user(host).ok(), "for every project", " --user"),
        Scope::User => (project.map(|it| Site::project(it, host)), "in this project", ""),
    };
    let mut steps = Vec::new();
    if other.is_some_and(|other| !other.is_in_home() && has_our_hooks(&other)) {
        steps.push(format!(
            "It stays installed {place}; `{NAME} uninstall {host}{flag}` removes that."
        ));
    }
    if has_package(host) {
        steps.push(format!(
            "It stays installed as a plugin or an extension; remove that in {host}."
        ));
    }
    steps
}
