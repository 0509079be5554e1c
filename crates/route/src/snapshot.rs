//! `workflow.json` in the one generation that comes from `.wtk.toml`.
//!
//! WTK writes keys in sorted order, so every struct here declares its fields alphabetically.

use std::collections::BTreeMap;
use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::cadence::Cadence;
use crate::words::{Effort, Model, ParallelMode, Provider, Role, VerificationProfile};
use crate::{agent_file, file};

pub(crate) const VERSION: u8 = 3;
const AUTOMATIC_BASELINE: u8 = 2;
const AUTOMATIC_CEILING: u8 = 4;

pub(crate) fn path(feature: &str) -> String {
    file::in_feature(feature, "workflow.json")
}

/// Parses a stored file of any generation.
pub(crate) fn parse_json(bytes: &[u8]) -> Result<Value, String> {
    serde_json::from_slice(bytes).map_err(|error| format!("it is not valid JSON: {error}"))
}

/// Providers for some of the delegated roles: a profile, or the overrides.
pub(crate) type Choices = BTreeMap<Role, Provider>;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Snapshot {
    pub(crate) deep_review: DeepReview,
    pub(crate) feature: String,
    pub(crate) git_head: String,
    pub(crate) overrides: Choices,
    pub(crate) parallelization: Parallelization,
    pub(crate) profile: Option<String>,
    pub(crate) roles: BTreeMap<Role, Assignment>,
    pub(crate) verification_profile: VerificationProfile,
    pub(crate) version: u8,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct DeepReview {
    pub(crate) cadence: Cadence,
    pub(crate) groups: Vec<Vec<usize>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Parallelization {
    automatic_baseline: u8,
    automatic_ceiling: u8,
    max_workers: MaxWorkers,
    mode: ParallelMode,
    pub(crate) resource_provider: Option<String>,
}

impl Parallelization {
    pub(crate) fn new(
        mode: ParallelMode,
        max_workers: MaxWorkers,
        resource_provider: Option<String>,
    ) -> Self {
        Self {
            automatic_baseline: AUTOMATIC_BASELINE,
            automatic_ceiling: AUTOMATIC_CEILING,
            max_workers,
            mode,
            resource_provider,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum MaxWorkers {
    Auto,
    #[serde(untagged)]
    AtMost(NonZeroU64),
}

/// Who does one role's work.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Assignment {
    agent_file: String,
    pub(crate) effort: Effort,
    pub(crate) model: String,
    pub(crate) provider: Provider,
}

impl Assignment {
    pub(crate) fn new(provider: Provider, role: Role, model: &Model) -> Self {
        Self {
            agent_file: agent_file::path(provider, role),
            effort: model.effort,
            model: model.name.clone(),
            provider,
        }
    }

    fn is_valid_for(&self, role: Role) -> bool {
        self.agent_file == agent_file::path(self.provider, role)
            && self.provider.supports(self.effort)
            && Model::is_valid_name(&self.model)
    }
}

impl Snapshot {
    /// Accepts exactly what a freeze could have written, or says what is wrong.
    pub(crate) fn from_json(json: &Value) -> Result<Self, String> {
        let snapshot = Self::deserialize(json).map_err(|error| error.to_string())?;
        let DeepReview { cadence, groups } = &snapshot.deep_review;
        let slices = groups.iter().map(Vec::len).sum::<usize>().max(1);
        let Parallelization { automatic_baseline, automatic_ceiling, .. } =
            snapshot.parallelization;
        let rules = [
            // Serde is more forgiving than WTK: it takes a missing key for null, and a list for an object.
            (snapshot.to_json() == *json, "a key is missing or has the wrong shape"),
            (snapshot.version == VERSION, "`version` is not 3"),
            (!snapshot.git_head.is_empty(), "`git_head` is empty"),
            (cadence.groups(slices) == *groups, "the review groups do not follow from the cadence"),
            (
                (automatic_baseline, automatic_ceiling) == (AUTOMATIC_BASELINE, AUTOMATIC_CEILING),
                "the automatic worker counts are not 2 and 4",
            ),
            (!snapshot.overrides.contains_key(&Role::Planner), "the planner has an override"),
            (snapshot.roles.keys().eq(&Role::DELEGATED), "`roles` is not the five delegated roles"),
            (
                snapshot.roles.iter().all(|(&role, assignment)| assignment.is_valid_for(role)),
                "a role's agent file, model or effort does not fit its provider",
            ),
        ];
        match rules.into_iter().find(|(holds, _)| !holds) {
            Some((_, problem)) => Err(problem.to_owned()),
            None => Ok(snapshot),
        }
    }

    pub(crate) fn to_json(&self) -> Value {
        serde_json::json!(self)
    }

    /// The file as WTK writes it: indented by two spaces, in pure ASCII, with a final newline.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for unit in format!("{:#}\n", self.to_json()).encode_utf16() {
            match u8::try_from(unit) {
                Ok(byte @ ..=b'~') => bytes.push(byte),
                _ => bytes.extend(format!("\\u{unit:04x}").bytes()),
            }
        }
        bytes
    }
}
