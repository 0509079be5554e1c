//! Our settings among the user's own JSON: finding, adding and removing them.

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;

use super::error::Problem;
use super::hook_command;
use super::jsonc::{self, Member, as_str, find, get, interior, members};
use super::receipt::{Original, Version};
use super::site::Site;
use super::text::{is_blank, line_ending, whole_lines};
use crate::host::setup::Setting;
use crate::host::{Host, Scope};
use crate::program::{NAME, is_our_program};

const HOOKS: &str = "hooks";
const SERVERS: &str = "mcpServers";
const VERSION: &str = "version";
/// Tells a hook in the user's settings from its twin in a project's.
const USER_FLAG: &str = "--user";

/// A place in a document: the position of a member at each level, from the root down.
type Place = Vec<usize>;

/// Whether `root` has the setting. A server of our name counts even if the user has wrapped it in
/// another command.
pub(super) fn has(root: &Value, setting: Setting, host: Host) -> bool {
    match setting {
        Setting::Hook { event, .. } => has_hook(root, event, host),
        Setting::Server { .. } | Setting::Version => find(root, &keys_to(setting)).is_some(),
    }
}

/// One of our hooks, as it stands in the settings.
pub(crate) struct InstalledHook {
    pub event: String,
    /// The pattern of the tools that it is for.
    pub matcher: Option<String>,
    /// Our program's name, or a path to it.
    pub program: String,
    command: String,
    place: Place,
}

pub(super) fn has_hook(root: &Value, event: &str, host: Host) -> bool {
    let mut named = events(root).filter(|(_, it)| it.key == Some(event));
    named.any(|(place, event)| !hooks_of_event(&place, &event, host).is_empty())
}

/// Our hooks under any event, since the user or another release may have put one there. Each
/// event's command lines are parsed only when it is reached.
pub(super) fn hooks(root: &Value, host: Host) -> impl Iterator<Item = InstalledHook> {
    events(root).flat_map(move |(place, event)| hooks_of_event(&place, &event, host))
}

fn events<'v, 'a>(root: &'v Value<'a>) -> impl Iterator<Item = (Place, Member<'v, 'a>)> {
    get(root, HOOKS).into_iter().flat_map(|(top, events)| {
        members(events).into_iter().enumerate().map(move |(at, event)| (vec![top, at], event))
    })
}

fn hooks_of_event(place: &[usize], event: &Member, host: Host) -> Vec<InstalledHook> {
    let mut found = Vec::new();
    for (at, entry) in elements(event.value).iter().enumerate() {
        let matcher = get(entry, "matcher").and_then(|(_, matcher)| as_str(matcher));
        for (inside, hook) in hooks_of_entry(entry) {
            let Some(command) = command(hook) else { continue };
            let Some(program) = hook_command::program(command, host) else { continue };
            found.push(InstalledHook {
                event: event.key.unwrap_or_default().to_owned(),
                matcher: matcher.map(str::to_owned),
                program,
                command: command.to_owned(),
                place: [place, &[at], &inside].concat(),
            });
        }
    }
    found
}

/// An entry in an event's list is a hook, or a group of them. Each comes with its place in the entry.
fn hooks_of_entry<'v, 'a>(entry: &'v Value<'a>) -> Vec<(Place, &'v Value<'a>)> {
    let Some((key, group)) = get(entry, HOOKS) else { return vec![(Place::new(), entry)] };
    elements(group).iter().enumerate().map(|(at, hook)| (vec![key, at], hook)).collect()
}

fn elements<'v, 'a>(list: &'v Value<'a>) -> &'v [Value<'a>] {
    list.as_array().map_or(&[], |list| &list.elements)
}

fn keys_to(setting: Setting) -> Vec<&'static str> {
    match setting {
        Setting::Hook { event, .. } => vec![HOOKS, event],
        Setting::Server { .. } => vec![SERVERS, NAME],
        Setting::Version => vec![VERSION],
    }
}

/// Where a setting of this kind is ours to remove.
fn removable(root: &Value, setting: Setting, host: Host, original: &Original) -> Option<Place> {
    match setting {
        Setting::Hook { .. } => Some(
            hooks(root, host).find(|hook| hook_command::is_only_ours(&hook.command, host))?.place,
        ),
        Setting::Server { .. } if !original.had_server => {
            let (servers, all) = get(root, SERVERS)?;
            let (position, server) = get(all, NAME)?;
            if is_our_program(command(server)?) { Some(vec![servers, position]) } else { None }
        }
        Setting::Server { .. } | Setting::Version => None,
    }
}

fn command<'v>(object: &'v Value) -> Option<&'v str> {
    as_str(get(object, "command").or_else(|| get(object, "bash"))?.1)
}

/// Adds the settings that are missing, noting in `original` what a removal must restore.
pub(super) fn add(
    text: Option<&str>,
    settings: &[Setting],
    &Site { host, scope, .. }: &Site,
    original: &mut Original,
) -> Result<String, Problem> {
    let existed = text.is_some();
    let mut text = text.unwrap_or_default().to_owned();
    let had_value = jsonc::parse(&text)?.is_some();
    if had_value {
        // Before any splice, so that a fault's place is its place in the user's file.
        let root = root_of(&text)?;
        settings.iter().try_for_each(|&setting| deepest(&root, setting).map(drop))?;
        if settings.contains(&Setting::Version) {
            original.version = version_of(&root).or(original.version);
        }
    } else {
        original.blank = existed;
        text.insert_str(0, &format!("{{}}{}", line_ending(&text)));
    }

    for &setting in settings {
        let root = root_of(&text)?;
        if has(&root, setting, host) {
            continue;
        }
        let keys = keys_to(setting);
        let (depth, container) = deepest(&root, setting)?;
        let inside = &text[interior(container)];
        if had_value && is_blank(inside) {
            original.empty.insert(pointer(keys[..depth].iter().copied()), inside.to_owned());
        }
        let mut value = match setting {
            Setting::Hook { json, .. } if depth < keys.len() => format!("[{json}]"),
            Setting::Hook { json, .. } | Setting::Server { json } => json.to_owned(),
            Setting::Version => "1".to_owned(),
        };
        if scope == Scope::User {
            let command = format!("{NAME} hook {host}");
            value = value.replace(&command, &format!("{command} {USER_FLAG}"));
        }
        let nested = keys
            .iter()
            .skip(depth + 1)
            .rfold(value, |inner, key| format!("{{\"{key}\": {inner}}}"));
        text = jsonc::append(&text, container, keys.get(depth).copied(), &nested);
    }
    Ok(text)
}

/// Removes our settings, and each container that this leaves empty and `original` does not know.
/// The result is empty if the whole document goes.
pub(super) fn remove(
    text: &str,
    settings: &[Setting],
    host: Host,
    original: &Original,
) -> Result<String, Problem> {
    let mut edited = text.to_owned();
    while let Some(root) = jsonc::parse(&edited)? {
        let mut place =
            settings.iter().find_map(|&setting| removable(&root, setting, host, original));
        if place.is_none() && settings.contains(&Setting::Version) && edited != text {
            place = spare_version(&root, original);
        }
        let Some(place) = place else { break };
        edited = remove_at(&edited, &place, original)?;
    }
    Ok(edited)
}

fn root_of(text: &str) -> Result<Value<'_>, Problem> {
    jsonc::parse(text)?
        .ok_or_else(|| Problem { message: "the settings are empty".to_owned(), span: 0..0 })
}

/// The innermost container that exists on the way to `setting`, and how many keys lead to it.
fn deepest<'v, 'a>(
    root: &'v Value<'a>,
    setting: Setting,
) -> Result<(usize, &'v Value<'a>), Problem> {
    let keys = keys_to(setting);
    let must_be = |kind, depth: usize, value: &Value| {
        let name = if depth == 0 {
            "the settings".to_owned()
        } else {
            format!("`{}`", keys[..depth].join("."))
        };
        Err(Problem { message: format!("{name} must be {kind}"), span: jsonc::span(value) })
    };
    let mut value = root;
    for (depth, key) in keys.iter().enumerate() {
        match get(value, key) {
            Some((_, inner)) => value = inner,
            None if value.as_object().is_some() => return Ok((depth, value)),
            None => return must_be("an object", depth, value),
        }
    }
    if matches!(setting, Setting::Hook { .. }) && value.as_array().is_none() {
        return must_be("a list", keys.len(), value);
    }
    Ok((keys.len(), value))
}

/// Removes the member at `place`, then tidies the container that held it.
fn remove_at(text: &str, place: &[usize], original: &Original) -> Result<String, Problem> {
    let Some((&position, parent)) = place.split_last() else { return Ok(text.to_owned()) };
    let mut text = jsonc::remove(text, descend(&root_of(text)?, parent).0, position);

    let root = root_of(&text)?;
    let (container, keys) = descend(&root, parent);
    let inside = interior(container);
    if !is_blank(&text[inside.clone()]) {
        return Ok(text);
    }
    let (span, replacement) = match (original.empty.get(&pointer(keys.iter().copied())), &keys[..])
    {
        (Some(blank), _) if is_blank(blank) => (inside, blank.as_str()),
        // A group with no hooks left has no use, whatever its matcher.
        (_, [HOOKS, _, "", HOOKS]) => return remove_at(&text, &parent[..3], original),
        (_, [_, ..]) => return remove_at(&text, parent, original),
        _ if original.blank
            && text[whole_lines(&text, jsonc::span(&root))].trim() == &text[jsonc::span(&root)] =>
        {
            (whole_lines(&text, jsonc::span(&root)), "")
        }
        _ if is_blank(&text[..root.start()]) && is_blank(&text[root.end()..]) => {
            (0..text.len(), "")
        }
        // Comments alone are not valid settings.
        _ => (inside, ""),
    };
    text.replace_range(span, replacement);
    Ok(text)
}

/// The value at `place`, and the keys that lead there; a list's element has an empty one.
fn descend<'v, 'a>(root: &'v Value<'a>, place: &[usize]) -> (&'v Value<'a>, Vec<&'v str>) {
    place.iter().fold((root, Vec::new()), |(container, mut keys), &position| {
        let member = members(container).swap_remove(position);
        keys.push(member.key.unwrap_or_default());
        (member.value, keys)
    })
}

fn pointer<'k>(keys: impl Iterator<Item = &'k str>) -> String {
    keys.flat_map(|key| ["/", key]).collect()
}

fn version_of(root: &Value) -> Option<Version> {
    match get(root, VERSION) {
        None => Some(Version::Absent { hooks: count_hooks(root) }),
        Some(_) if members(root).len() == 1 => Some(Version::Alone),
        Some(_) => None,
    }
}

/// Where the version is, if it is ours and no hook that the user has added since depends on it.
fn spare_version(root: &Value, original: &Original) -> Option<Place> {
    let is_spare = match original.version {
        Some(Version::Alone) => false,
        Some(Version::Absent { hooks }) => count_hooks(root) == hooks,
        None => members(root).len() == 1,
    };
    get(root, VERSION).filter(|_| is_spare).map(|(position, _)| vec![position])
}

fn count_hooks(root: &Value) -> usize {
    let events = find(root, &[HOOKS]).map(members).unwrap_or_default();
    events.iter().map(|event| members(event.value).len()).sum()
}
