//! Whether the hosts of a project can reach us.

use std::env;
use std::path::Path;

use regex::Regex;
use wtk_commands::Project;
use wtk_commands::doctor::Diagnosis;
use wtk_model::words;

use crate::host::adapter::{Moment, Subfolder};
use crate::host::{Host, Scope};
use crate::install::{
    Installation, InstalledHook, Site, has_hook, has_our_hooks, has_package, installation,
    our_hooks, turned_off,
};
use crate::program::NAME;

/// A diagnosis of each installation, whole or not, in the project and in the user's settings.
pub fn examine(project: &Project) -> Vec<Diagnosis> {
    let mut found: Vec<_> =
        Host::ALL.into_iter().flat_map(|it| examine_host(project, it)).collect();
    if found.is_empty() {
        let fix = install_in_any_host();
        found.push(Diagnosis::note("hosts", "none is installed, so no brief comes by itself", fix));
    }
    found.extend(examine_guards(project));
    found
}

/// Where guards are on record, whether each host that we are installed in asks before a tool call.
fn examine_guards(project: &Project) -> Option<Diagnosis> {
    let items = project.compile_guards().ok()?.tasks.into_iter().flat_map(|task| task.items);
    let count: usize = items.map(|item| item.patterns.len()).sum();
    if count == 0 {
        return None;
    }
    let on_record = format!("{} on record", words::count(count, "guard"));
    let (mut guarded, mut unguarded) = (Vec::new(), Vec::new());
    for host in Host::ALL {
        let sites = [Some(Site::project(project.dir(), host)), Site::user(host).ok()];
        let sites: Vec<Site> = sites.into_iter().flatten().filter(has_our_hooks).collect();
        let mut events =
            host.adapter().events.names.iter().filter(|(_, it)| *it == Moment::BeforeTool);
        if has_package(host)
            || events.any(|(event, _)| sites.iter().any(|site| has_hook(site, event)))
        {
            guarded.push(host);
        } else {
            unguarded.extend(sites.into_iter().next());
        }
    }
    Some(match unguarded.first() {
        Some(site) => Diagnosis::problem(
            "guards",
            format!(
                "{on_record}, and {} lacks the hook that stops a call",
                words::list(unguarded.iter().map(|it| it.host))
            ),
            install_command(site.host, site.scope),
        ),
        None if guarded.is_empty() => Diagnosis::problem(
            "guards",
            format!("{on_record}, and no host has the hook that stops a call"),
            install_in_any_host(),
        ),
        None => Diagnosis::ok(
            "guards",
            format!("{on_record}, with the hook in {}", words::list(guarded)),
        ),
    })
}

fn examine_host(project: &Project, host: Host) -> Vec<Diagnosis> {
    let own = Site::project(project.dir(), host);
    // The user's settings are no concern of ours until we are in them.
    let user = Site::user(host).ok().filter(has_our_hooks);
    let in_project = examine_site(project, &own, || {
        let scope = if user.is_some() { Scope::User } else { Scope::Project };
        subfolder_note(project, host, scope).unwrap_or_else(|| in_place(host, ""))
    });
    let in_project = in_project.filter(|_| !own.is_in_home());
    let for_user = user.and_then(|user| {
        examine_site(project, &user, || {
            let here = turned_off(&own).map(|switch| hooks_off(host, &switch));
            let here = here.or_else(|| subfolder_note(project, host, Scope::User));
            // The project's own row has said that already.
            here.filter(|_| in_project.is_none())
                .unwrap_or_else(|| in_place(host, " for every project"))
        })
    });
    let as_plugin = has_package(host).then(|| in_place(host, ", as a plugin"));
    in_project.into_iter().chain(for_user).chain(as_plugin).collect()
}

fn examine_site(
    project: &Project,
    site: &Site,
    if_complete: impl FnOnce() -> Diagnosis,
) -> Option<Diagnosis> {
    let host = site.host;
    Some(match installation(site) {
        Ok(Installation::Absent) => return None,
        Ok(Installation::Complete) => {
            let fault = our_hooks(site).iter().find_map(|hook| examine_hook(host, hook));
            fault.unwrap_or_else(if_complete)
        }
        Ok(Installation::Partial { missing }) => {
            let message = format!("missing: {}", words::list(missing));
            Diagnosis::problem(host.name(), message, install_command(host, site.scope))
        }
        Ok(Installation::HooksDisabled { switch }) => hooks_off(host, &switch),
        Err(error) => {
            let error = wtk_commands::Error::from(error).seen_from_folder(project.dir());
            Diagnosis::failed(host.name(), &error)
        }
    })
}

/// What an edit has broken in `hook`. Installing again would not mend it, because that keeps edits.
fn examine_hook(host: Host, hook: &InstalledHook) -> Option<Diagnosis> {
    let InstalledHook { event, matcher, program, .. } = hook;
    if program.starts_with('/') && !Path::new(program).is_file() {
        let message = format!("the {event} hook runs {program}, which does not exist");
        let fix = format!("in the host's settings, change that path to `{NAME}`");
        return Some(Diagnosis::problem(host.name(), message, fix));
    }
    let (events, shell) = (host.adapter().events.names, host.adapter().tools.shell);
    // `*` is no regular expression, and stands for every tool.
    let matcher = Regex::new(matcher.as_ref()?).ok()?;
    if !events.contains(&(event, Moment::BeforeTool)) || shell.iter().any(|it| matcher.is_match(it))
    {
        return None;
    }
    let message = format!("the {event} hook is only for `{matcher}`, so no guard stops a command");
    Some(Diagnosis::note(host.name(), message, format!("add {} to its matcher", shell.first()?)))
}

/// What a session in a subfolder lacks, with the host installed as widely as `scope`.
fn subfolder_note(project: &Project, host: Host, scope: Scope) -> Option<Diagnosis> {
    let fix = install_command(host, Scope::User);
    match host.adapter().in_subfolder {
        Subfolder::Nothing => None,
        Subfolder::NoProjectHooks if scope == Scope::User => None,
        Subfolder::NoProjectHooks if project.start == project.dir() => {
            Some(in_place(host, &format!("; a session that starts in a subfolder needs `{fix}`")))
        }
        Subfolder::NoProjectHooks => {
            let message =
                "a session that starts in this subfolder runs none of the project's hooks";
            Some(Diagnosis::note(host.name(), message, fix))
        }
        Subfolder::ShellIsConfined { .. } if project.start == project.root() => None,
        Subfolder::ShellIsConfined { flag } => {
            let message = "a session that starts in this subfolder can checkpoint only by MCP";
            let root = words::shell_word(&project.root().to_string_lossy());
            Some(Diagnosis::note(host.name(), message, format!("start it with `{flag} {root}`")))
        }
    }
}

fn in_place(host: Host, more: &str) -> Diagnosis {
    let message = format!("the hooks, the MCP server and the instructions are in place{more}");
    Diagnosis::ok(host.name(), message)
}

fn hooks_off(host: Host, switch: &str) -> Diagnosis {
    Diagnosis::problem(host.name(), format!("hooks are off: {switch}"), "remove that setting")
}

fn install_in_any_host() -> String {
    format!("{NAME} install {} [--user]", Host::ALL.map(Host::name).join("|"))
}

fn install_command(host: Host, scope: Scope) -> String {
    match scope {
        Scope::Project => format!("{NAME} install {host}"),
        Scope::User => format!("{NAME} install {host} --user"),
    }
}

/// Whether a host finds this program. Shared settings give its name alone.
pub fn examine_path() -> Diagnosis {
    let own = env::current_exe().and_then(|own| own.canonicalize()).ok();
    let folder = own.as_deref().and_then(Path::parent);
    let folder = folder.map_or_else(|| "its folder".into(), Path::to_string_lossy);
    // `npx` and its like put a project's packages on `PATH` for one command, and not for the host.
    let is_lent = |file: &Path| {
        env::var_os("npm_config_user_agent").is_some()
            && file.parent().is_some_and(|folder| folder.ends_with("node_modules/.bin"))
    };
    let (lent, lasting): (Vec<_>, Vec<_>) =
        which::which_all(NAME).into_iter().flatten().partition(|file| is_lent(file));
    match lasting.first() {
        None if !lent.is_empty() => {
            let message =
                format!("{NAME} is on PATH for this command alone, so no host can run it");
            Diagnosis::problem("path", message, "install the npm packages with --global")
        }
        None => {
            let message = format!("{NAME} is not on PATH, so no host can run it");
            Diagnosis::problem("path", message, format!("add {folder} to PATH"))
        }
        Some(file) if own.as_ref().is_some_and(|own| starts(file, own)) => {
            Diagnosis::ok("path", format!("hosts run {}", file.display()))
        }
        Some(file) => {
            let message = format!("hosts run {}, which is another copy", file.display());
            Diagnosis::note("path", message, format!("to use this one, put {folder} first on PATH"))
        }
    }
}

/// Whether `file` is the program `own`, or the script that starts it from an npm package.
fn starts(file: &Path, own: &Path) -> bool {
    let Ok(real) = file.canonicalize() else { return false };
    let packages = real.ancestors().find(|folder| folder.ends_with("node_modules"));
    real == own || packages.is_some_and(|packages| own.starts_with(packages))
}
