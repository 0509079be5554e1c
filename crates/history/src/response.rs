//! The results of each use case. A key with nothing to say is left out, never null.

use std::ops::Range;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::logs::Provider;
use crate::request::Outcome;
use crate::skipped::Skipped;

/// The result of a search, filter, show or zoom.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Found {
    /// How many records are returned.
    pub count: usize,
    /// How many matched.
    pub total: usize,
    /// The refs of those returned, in order.
    pub anchors: Vec<String>,
    /// A row for each.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Vec<LogRecordSummary>>,
    /// The text of each.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub contents: Option<Vec<Content>>,
    /// The result as one document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub workset: Option<WorkSet>,
    /// The name of the set that was saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub saved_as: Option<String>,
    /// Records of the source set that can no longer be read.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<Missing>,
    /// What could not be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skipped: Option<Skipped>,
    /// All that was left out, and how to get it, a sentence each.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// One record, in brief.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Item")]
pub struct LogRecordSummary {
    /// What to cite and show.
    #[serde(rename = "ref")]
    pub reference: String,
    /// The prompt's first line.
    pub title: String,
    /// When the turn ended: RFC 3339, UTC.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub time: Option<Timestamp>,
    /// Whose log it is.
    pub source: Provider,
    /// How its tools ended, where the log says.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Outcome>,
    /// Set for a turn that did not run its course.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<TurnState>,
    /// The line that matched, or else the start of the last reply.
    pub snippet: String,
    /// Where the match is in `snippet`, in UTF-8 bytes, in order and without overlap.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub highlights: Vec<Range<usize>>,
}

/// Why a turn may not be the last word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum TurnState {
    /// It was stopped, or the next prompt came before any reply.
    Interrupted,
    /// The user withdrew it.
    RolledBack,
}

/// One record's text.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Content {
    /// What to cite.
    #[serde(rename = "ref")]
    pub reference: String,
    /// Its messages, calls and outputs, between blank lines.
    pub content: String,
    /// Set for a turn that did not run its course.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub state: Option<TurnState>,
    /// Set when the text was cut: show this ref with this `offset` to read on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub next_offset: Option<usize>,
}

/// A result in the shape of sivtr's `workset`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WorkSet {
    /// Always 2.
    pub schema_version: u32,
    /// When it was made: RFC 3339, UTC.
    #[schemars(with = "String")]
    pub created_at: Timestamp,
    /// The project's folder.
    pub cwd: String,
    /// The name under which it was saved.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// A row for each record.
    pub records: Vec<LogRecordSummary>,
    /// Their refs.
    pub anchors: Vec<String>,
}

/// A saved record that can no longer be read. No other record takes its index.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Missing {
    /// Its index in the set, from 1.
    pub index: usize,
    /// Its ref.
    #[serde(rename = "ref")]
    pub reference: String,
    /// What became of it.
    pub reason: Loss,
}

/// What became of a saved record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Loss {
    /// Its log, or its turn, is no longer there.
    Gone,
    /// Its ref now leads to other text.
    Altered,
}

/// The project's sets.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SetList {
    /// Each set, `last` included, by name.
    pub sets: Vec<SetSummary>,
    /// The name of the set that was deleted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deleted: Option<String>,
}

/// One set, in brief.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SetSummary {
    /// Its name, without `@`.
    pub name: String,
    /// How many records it holds.
    pub items: usize,
    /// When it was saved: RFC 3339, UTC.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<String>")]
    pub created_at: Option<Timestamp>,
    /// Why it cannot be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}

/// What there is to search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Overview {
    /// This program's version.
    pub version: String,
    /// The project's sessions, by provider.
    pub providers: Vec<ProviderCount>,
    /// The project's sets.
    pub vars: Vec<SetSummary>,
}

/// One provider's share of the project's history.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProviderCount {
    /// The provider.
    pub name: Provider,
    /// How many sessions it has of this project.
    pub sessions: usize,
    /// Set when some of its files cannot be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
}
