//! Our entries among a host's JSON settings: finding, adding and removing them.

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;

use super::error::Problem;
use super::jsonc::{self, as_str, find, get, interior, members};
use super::layout::{self, NAME};
use super::receipt::{Original, Version};
use super::text::{is_blank, line_ending, whole_lines};
use crate::Host;

const HOOKS: &str = "hooks";
const SERVERS: &str = "mcpServers";
const VERSION: &str = "version";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Entry {
    /// Our hook in the list of this event.
    Hook(&'static str),
    /// Our MCP server.
    Server,
    /// The format version, without which Cursor reads no hook.
    Version,
}

/// A place in a document: the position of a member at each level, from the root down.
type Place = Vec<usize>;

impl Entry {
    /// A server of our name counts even if the user has wrapped it in another command.
    pub(super) fn is_in(self, root: &Value, host: Host) -> bool {
        match self {
            Self::Hook(_) => {
                find(root, &self.keys()).and_then(|list| our_hook(list, host)).is_some()
            }
            Self::Server | Self::Version => find(root, &self.keys()).is_some(),
        }
    }

    fn keys(self) -> Vec<&'static str> {
        match self {
            Self::Hook(event) => vec![HOOKS, event],
            Self::Server => vec![SERVERS, NAME],
            Self::Version => vec![VERSION],
        }
    }

    /// Where an entry of this kind runs our program. A hook counts under any event, since the user
    /// or another release may have put it there.
    fn ours(self, root: &Value, host: Host) -> Option<Place> {
        match self {
            Self::Hook(_) => {
                let (hooks, events) = get(root, HOOKS)?;
                members(events).iter().enumerate().find_map(|(event, list)| {
                    Some([vec![hooks, event], our_hook(list.value, host)?].concat())
                })
            }
            Self::Server => {
                let (servers, all) = get(root, SERVERS)?;
                let (position, server) = get(all, NAME)?;
                layout::is_our_program(command(server)?).then(|| vec![servers, position])
            }
            Self::Version => None,
        }
    }
}

fn command<'v>(object: &'v Value) -> Option<&'v str> {
    as_str(get(object, "command")?.1)
}

/// Where our hook is in an event's list: directly in it for Cursor, in a group for the others.
fn our_hook(list: &Value, host: Host) -> Option<Place> {
    let is_ours =
        |hook: &Value| command(hook).is_some_and(|command| layout::is_our_hook(command, host));
    list.as_array()?.elements.iter().enumerate().find_map(|(position, element)| {
        match get(element, HOOKS) {
            Some((key, group)) => {
                Some(vec![position, key, group.as_array()?.elements.iter().position(is_ours)?])
            }
            None => is_ours(element).then(|| vec![position]),
        }
    })
}

/// Adds the entries that are missing, noting in `original` what a removal must restore.
pub(super) fn add(
    text: Option<&str>,
    entries: &[Entry],
    host: Host,
    original: &mut Original,
) -> Result<String, Problem> {
    let existed = text.is_some();
    let mut text = text.unwrap_or_default().to_owned();
    let had_value = jsonc::parse(&text)?.is_some();
    if had_value {
        // Before any splice, so that a fault's place is its place in the user's file.
        let root = root_of(&text)?;
        entries.iter().try_for_each(|&entry| deepest(&root, entry).map(drop))?;
        if entries.contains(&Entry::Version) {
            original.version = version_of(&root).or(original.version);
        }
    } else {
        original.blank = existed;
        text.insert_str(0, &format!("{{}}{}", line_ending(&text)));
    }

    for &entry in entries {
        let root = root_of(&text)?;
        if entry.is_in(&root, host) {
            continue;
        }
        let keys = entry.keys();
        let (depth, container) = deepest(&root, entry)?;
        let inside = &text[interior(container)];
        if had_value && is_blank(inside) {
            original.empty.insert(pointer(keys[..depth].iter().copied()), inside.to_owned());
        }
        let value = match entry {
            Entry::Hook(_) if depth == keys.len() => layout::hook(host).to_owned(),
            Entry::Hook(_) => format!("[{}]", layout::hook(host)),
            Entry::Server => layout::server(host).to_owned(),
            Entry::Version => "1".to_owned(),
        };
        let nested = keys
            .iter()
            .skip(depth + 1)
            .rfold(value, |inner, key| format!("{{\"{key}\": {inner}}}"));
        text = jsonc::append(&text, container, keys.get(depth).copied(), &nested);
    }
    Ok(text)
}

/// Removes our entries, and each container that this leaves empty and `original` does not know.
/// The result is empty if the whole document goes.
pub(super) fn remove(
    text: &str,
    entries: &[Entry],
    host: Host,
    original: &Original,
) -> Result<String, Problem> {
    let mut edited = text.to_owned();
    while let Some(root) = jsonc::parse(&edited)? {
        let mut added = entries.iter().filter(|it| **it != Entry::Server || !original.had_server);
        let ours = added.find_map(|entry| entry.ours(&root, host));
        let may_drop_version = entries.contains(&Entry::Version) && edited != text;
        let Some(place) =
            ours.or_else(|| spare_version(&root, original).filter(|_| may_drop_version))
        else {
            break;
        };
        edited = remove_at(&edited, &place, original)?;
    }
    Ok(edited)
}

fn root_of(text: &str) -> Result<Value<'_>, Problem> {
    jsonc::parse(text)?
        .ok_or_else(|| Problem { message: "the settings are empty".to_owned(), span: 0..0 })
}

/// The innermost container that exists on the way to `entry`, and how many keys lead to it.
fn deepest<'v, 'a>(root: &'v Value<'a>, entry: Entry) -> Result<(usize, &'v Value<'a>), Problem> {
    let keys = entry.keys();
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
    if matches!(entry, Entry::Hook(_)) && value.as_array().is_none() {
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
        Some(_) => (members(root).len() == 1).then_some(Version::Alone),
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
