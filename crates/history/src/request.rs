//! The arguments of each use case. Their doc comments are what an agent reads in a tool's schema.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use strum::VariantNames;

/// What to look for. A record must meet every condition given.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[allow(clippy::struct_excessive_bools, reason = "independent switches of a fixed wire format")]
pub struct Search {
    /// Where to look: `all`, `agent`, `codex`, `claude`, `gemini`, `handoff`,
    /// `PROVIDER/SESSION[/TURNS]`, or a set: `@last`, `@NAME`, `@NAME[1..3]`.
    /// Search defaults to `all`, filter to `@last`.
    pub source: Option<String>,
    /// Words that a record must all have, in any case. The best match comes first.
    pub query: Option<String>,
    /// A regex that one line of the record must match, ignoring case.
    pub match_regex: Option<String>,
    /// A regex that no line of the record may match, ignoring case.
    pub exclude: Option<String>,
    /// Where `match_regex` looks; `content` by default.
    pub in_field: Option<Field>,
    /// The record must have a part of this kind.
    pub kind: Option<Kind>,
    /// How the record's commands ended.
    pub status: Option<Outcome>,
    /// One of the record's commands must have exited with this code.
    pub exit_code: Option<i32>,
    /// The earliest time: RFC 3339, `2026-01-02`, Unix time, an age such as `2h`, or `yesterday`.
    pub since: Option<String>,
    /// The latest time, spelled like `since`. A bare date is the midnight that starts it.
    pub until: Option<String>,
    /// A duration that ends now, such as `90m` or `2 days`. Not a count.
    pub last: Option<String>,
    /// Keep only this many of the newest matches, before ranking.
    pub latest: Option<usize>,
    /// Return and save at most this many records. Search defaults to 20.
    pub limit: Option<usize>,
    /// The order; by default `relevance`, which without a query is `newest`.
    pub sort: Option<Sort>,
    /// Leave out the session that is running now.
    pub exclude_current: bool,
    /// Return the matching parts (`…/p2`) in place of whole records.
    pub parts: bool,
    /// Look in the sessions of every project on this machine.
    pub all_projects: bool,
    /// Keep the result as a set of this name, given without `@`. It replaces any set of that name.
    pub save: Option<String>,
    /// What to return beside the refs; `timeline` by default.
    pub detail: Option<Detail>,
    /// A folder of the project.
    pub cwd: Option<PathBuf>,
    /// Not supported: `true` is refused.
    pub semantic: bool,
    /// Not supported: `true` is refused.
    pub hybrid: bool,
}

/// The records to read.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Show {
    /// A ref, `PROVIDER/SESSION[/TURNS]`, or a set: `@last`, `@NAME`, `@NAME[1]`.
    #[serde(alias = "ref")]
    pub source: String,
    /// What to return beside the refs; `full` by default.
    pub mode: Option<Mode>,
    /// Go on reading one long record from the `next_offset` of an earlier result.
    pub offset: Option<usize>,
    /// Look in the sessions of every project on this machine.
    #[serde(default)]
    pub all_projects: bool,
    /// A folder of the project.
    pub cwd: Option<PathBuf>,
}

/// The records whose neighbouring turns are wanted.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Zoom {
    /// A ref, `PROVIDER/SESSION[/TURNS]`, or a set; `@last` by default.
    #[serde(alias = "ref")]
    pub source: Option<String>,
    /// Turns to add on each side; 3 by default.
    pub context: Option<usize>,
    /// Turns to add before, in place of `context`.
    pub before: Option<usize>,
    /// Turns to add after, in place of `context`.
    pub after: Option<usize>,
    /// Look in the sessions of every project on this machine.
    pub all_projects: bool,
    /// Keep the result as a set of this name, given without `@`. It replaces any set of that name.
    pub save: Option<String>,
    /// What to return beside the refs; `timeline` by default.
    pub detail: Option<Detail>,
    /// A folder of the project.
    pub cwd: Option<PathBuf>,
}

/// Lists the project's sets.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sets {
    /// Delete the set of this name first.
    pub delete: Option<String>,
}

/// Counts the project's sessions and lists its sets.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Status {
    /// A folder of the project.
    pub cwd: Option<PathBuf>,
}

/// A piece of a record.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Field {
    /// Every message, call and output.
    #[default]
    Content,
    /// The prompt's first line.
    Title,
    /// The session's id.
    Session,
    /// Prompts, commands and calls.
    Input,
    /// Replies and the output of tools.
    Output,
    /// Shell commands.
    Command,
    /// The content and the session's id.
    All,
}

/// A sort of part.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A prompt or a reply.
    Message,
    /// Any call or output.
    Action,
    /// A prompt, or an answer of the user's.
    User,
    /// A reply.
    Assistant,
    /// A shell command or its output.
    Shell,
    /// Another tool's call or its output.
    Tool,
    /// Never read, so refused.
    Reasoning,
    /// Never read, so refused.
    System,
}

/// How a record's tools ended, by the log's own account. It is history, never evidence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, VariantNames)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Outcome {
    /// A command exited with 0, and nothing failed.
    Success,
    /// At least one command or tool failed.
    Failure,
    /// The log does not say.
    Unknown,
}

/// An order of records.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Sort {
    /// The best answer to the query first, then the newest.
    #[default]
    Relevance,
    /// The newest first.
    Newest,
    /// The oldest first.
    Oldest,
}

/// How much a search, filter or zoom returns.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Detail {
    /// Adds `items`.
    #[default]
    Timeline,
    /// Adds nothing.
    Refs,
    /// Adds `workset`.
    Workset,
}

/// How much a show returns.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema, VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Mode {
    /// Adds `contents`.
    #[default]
    Full,
    /// Adds `items`.
    Timeline,
    /// The same as `timeline`.
    Compact,
    /// The same as `timeline`.
    Md,
    /// Adds nothing.
    Refs,
}
