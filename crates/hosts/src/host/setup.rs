//! What an install puts where, as plain data. Nothing in it names a path on this machine.

use serde_json::Value;
use strum::IntoStaticStr;

use crate::instructions::SKILL;

/// The skill, where several hosts look for it.
pub(super) const SHARED_SKILL: Part = Part::sealed(".agents/skills/wtk-handoff/SKILL.md", SKILL);

/// Whose settings an installation is in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr)]
pub enum Scope {
    /// One project's, which can be committed.
    Project,
    /// The user's own, for every project.
    User,
}

/// One host's installation under one folder, to which all its paths are relative.
pub(crate) struct Setup {
    pub parts: &'static [Part],
    /// The settings that can keep the host from running our hooks.
    pub switches: &'static [Switch],
    /// The variables that put its files somewhere else.
    pub moves: &'static [Move],
    /// What only the user can do after an install.
    pub steps: &'static [&'static str],
}

/// How a host wants a package that has the hooks, the server and the skill of a project's [`Setup`].
pub(crate) struct Package {
    pub folder: &'static str,
    /// The folder in that one which has `hooks/` and `skills/`; empty or with a final `/`.
    pub content: &'static str,
    /// Its other files, given our entry for `mcpServers`.
    pub manifests: fn(servers: Value) -> Vec<(&'static str, Value)>,
    /// The file in the user's settings that names us once the package is installed.
    pub listed_in: &'static str,
}

/// Where `variable` is set, what would be at `from` is at `to` in the folder that it names.
pub(crate) struct Move {
    pub variable: &'static str,
    pub from: &'static str,
    pub to: &'static str,
}

/// One file's share of an installation.
pub(crate) struct Part {
    pub path: &'static str,
    pub content: Content,
}

#[derive(Clone, Copy)]
pub(crate) enum Content {
    /// Settings of ours among the user's own, in JSON.
    Json(&'static [Setting]),
    /// Our MCP server under `mcp_servers`, in TOML.
    TomlServer,
    /// A whole file of ours, with this text.
    Sealed(&'static str),
    /// The same for a script that stands for our hooks and our server.
    Script(&'static str),
}

/// One thing that we add to JSON settings. Its `json` is written on one line.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Setting {
    /// Our hook in the list of this event.
    Hook { event: &'static str, json: &'static str },
    /// Our MCP server.
    Server { json: &'static str },
    /// The format version, for a host that reads no hook without it.
    Version,
}

/// A setting of the user's that turns hooks off.
pub(crate) struct Switch {
    /// The first of these that has the setting decides.
    pub files: &'static [&'static str],
    pub keys: &'static [&'static str],
    pub off_when: OffWhen,
}

#[derive(Clone, Copy)]
pub(crate) enum OffWhen {
    JsonIs(bool),
    TomlIs(bool),
    /// It is a JSON list that holds our name.
    JsonListsUs,
}

impl Part {
    pub(super) const fn json(path: &'static str, settings: &'static [Setting]) -> Self {
        Self { path, content: Content::Json(settings) }
    }

    pub(super) const fn sealed(path: &'static str, text: &'static str) -> Self {
        Self { path, content: Content::Sealed(text) }
    }

    /// Hooks name their host, whereas instructions or a server can serve several.
    pub(crate) fn has_hooks(&self) -> bool {
        match self.content {
            Content::Json(settings) => settings.iter().any(|it| matches!(it, Setting::Hook { .. })),
            Content::Script(_) => true,
            Content::TomlServer | Content::Sealed(_) => false,
        }
    }
}
