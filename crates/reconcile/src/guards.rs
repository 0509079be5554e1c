//! Guards: what a pattern means, which items stop a call, and the spending of a grant.

use serde::{Deserialize, Serialize};
use wtk_model::report::ApprovalStatus;
use wtk_model::{Answer, Detail, Glob, Grant, Item, ItemId, Record, words};
use wtk_shell::Pattern;

use crate::{Amended, TaskState};

/// How the pattern of a guard on files starts.
pub const EDIT: &str = "edit:";

/// The pattern of a guard.
#[derive(Clone, Debug)]
pub enum Guard {
    /// It stops the commands that fit.
    Command(Pattern),
    /// It stops a change to the files that fit.
    Edit(Glob),
}

impl Guard {
    /// Reads `typed`. A glob starts from `folder`, and is made one from the checkout's root.
    pub fn parse(typed: &str, folder: &str) -> Result<Self, String> {
        let bad = |why: &str| format!("the pattern `{}` {why}", words::clip(typed, 200));
        match typed.strip_prefix(EDIT).map(str::trim) {
            Some(glob) if glob.is_empty() || glob.starts_with(['/', '~', '!']) => {
                Err(bad("needs a path from the project's folder"))
            }
            Some(glob) => Glob::parse(glob, folder).map(Self::Edit),
            None => Pattern::parse(typed).map(Self::Command).map_err(bad),
        }
    }
}

/// An item whose guards may stop a call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct GuardedItem {
    /// Its id.
    pub id: ItemId,
    /// What it says.
    pub text: String,
    /// Its guards.
    pub patterns: Vec<String>,
    /// What becomes of a call that fits one.
    pub gate: Gate,
}

/// What becomes of a guarded call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Gate {
    /// It is denied. The text says how the item stands, as the rest of a sentence.
    Shut(String),
    /// It goes on, while the files that the grant covers are as they were.
    Covered,
    /// The same, and it spends the grant.
    Once,
}

impl TaskState<'_> {
    /// The items that have guards, but for those that are granted for good or withdrawn.
    ///
    /// What a grant covers changes with no word to us. Unless that `is_observed`, such a grant is
    /// taken to hold.
    pub fn guarded_items(&self, is_observed: bool) -> Vec<GuardedItem> {
        let approvals = self.approvals();
        let gate = |item: &Item| {
            let id = item.id().to_string();
            let Some(approval) = approvals.iter().find(|approval| approval.id == id) else {
                return Some(Gate::Shut(match &item.detail {
                    Detail::Blocker { until } => {
                        format!("stands until {}", words::clip(until, 300))
                    }
                    _ => "stands".into(),
                }));
            };
            let shut = |state: &str| Some(Gate::Shut(state.into()));
            match approval.status {
                ApprovalStatus::Withdrawn => None,
                ApprovalStatus::Pending => shut("has not been answered"),
                ApprovalStatus::Denied => shut("was denied"),
                ApprovalStatus::Spent => shut("was granted for one call, and that call was made"),
                ApprovalStatus::Unsupported => shut("has no yes on record that counts"),
                ApprovalStatus::Outdated if is_observed => {
                    shut("was granted for files that have since changed")
                }
                _ if approval.once => Some(Gate::Once),
                _ => (!approval.covers.is_empty()).then_some(Gate::Covered),
            }
        };
        let guarded = self.record.items.iter().filter(|item| !item.guards.is_empty());
        let describe = |item: &Item| {
            let (text, patterns) = (item.text.clone(), item.guards.clone());
            Some(GuardedItem { id: item.id(), text, patterns, gate: gate(item)? })
        };
        guarded.filter_map(describe).collect()
    }
}

/// The record after a call has spent the grant of `id`.
pub fn spend(record: &Record, id: ItemId) -> Amended {
    let (mut record, mut changes) = (record.clone(), Vec::new());
    if let Some(item) = record.item_mut(id)
        && let Detail::Approval(Answer::Granted(Grant { said, .. })) = &item.detail
    {
        changes.push(format!("{id} spent: {}", words::clip(&item.text, 200)));
        item.detail = Detail::Approval(Answer::Spent(said.clone()));
    }
    Amended { record, changes }
}
