//! Reporting a stored snapshot, whatever state it and `.wtk.toml` are in.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;
use strum::VariantArray as _;

use crate::config::Config;
use crate::diff::{self, Difference, show};
use crate::setting::{self, CONFIG_PATH};
use crate::snapshot::{self, Snapshot};
use crate::words::{Provider, Role, Word};
use crate::{Error, file};

/// The number of stages that WTK has, and so the most rows that a real snapshot holds.
const MAX_ROWS: usize = 9;

/// A known shape of `workflow.json`, oldest first. Version numbers restart, so keys tell them apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Generation {
    /// Roles with models, resolved from `.wtk.toml`. Only this one can be frozen or resumed.
    A,
    /// Roles with providers alone.
    B,
    /// Stages, with an approval of their models.
    C,
    /// Stages.
    D,
    /// Stages that name their roles.
    E,
}

impl Generation {
    pub(crate) fn of(json: &Value) -> Option<Self> {
        match (json["version"].as_u64()?, json["roles"].is_object(), json["stages"].is_object()) {
            (3, true, false) => Some(Self::A),
            (1, true, false) if json["roles"]["implementer"]["model"].is_null() => Some(Self::B),
            (2, false, true) => Some(Self::C),
            (3, false, true) => Some(Self::D),
            (4, false, true) => Some(Self::E),
            _ => None,
        }
    }
}

/// A feature's stored snapshot.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inspection {
    /// The snapshot's path, relative to the project.
    pub path: String,
    /// The file as stored; empty when it could not be read at all.
    pub bytes: Vec<u8>,
    /// The file's JSON as stored, or why there is none.
    pub snapshot: Result<Value, String>,
    /// How `.wtk.toml` now resolves otherwise, a line each. The frozen route stands regardless.
    pub differences: Vec<String>,
}

/// Reads the feature's snapshot, if it has one.
pub fn inspect(root: &Path, feature: &str) -> Option<Inspection> {
    if matches!(feature, "" | "." | "..") || feature.contains(['/', '\0']) {
        return None;
    }
    let path = snapshot::path(feature);
    let (snapshot, bytes) = match file::read(root, &path).transpose()? {
        Ok(bytes) => (snapshot::parse_json(&bytes), bytes),
        Err(error) => (Err(error.to_string()), Vec::new()),
    };
    let differences = match snapshot.as_ref().map(Snapshot::from_json) {
        Ok(Ok(frozen)) => differences(root, &frozen)
            .unwrap_or_else(|error| vec![diff::one_line(&error.to_string())]),
        _ => Vec::new(),
    };
    Some(Inspection { path, bytes, snapshot, differences })
}

impl Inspection {
    /// The snapshot's generation; `None` for an unknown shape or an unreadable file.
    pub fn generation(&self) -> Option<Generation> {
        Generation::of(self.snapshot.as_ref().ok()?)
    }

    /// A few short lines for a brief: the settings, then one for each role or stage.
    pub fn summary(&self) -> Vec<String> {
        let json = match &self.snapshot {
            Ok(json) if self.generation().is_some() => json,
            Ok(_) => {
                return vec!["the snapshot has a shape that this version does not know".to_owned()];
            }
            Err(reason) => {
                return vec![diff::one_line(&format!("the snapshot cannot be read: {reason}"))];
            }
        };
        let head = json["git_head"].as_str().map(|id| id.chars().take(7).collect::<String>());
        let settings = labelled([
            ("frozen at ", &head.into()),
            ("profile ", &json["profile"]),
            ("verification ", &json["verification_profile"]),
            ("deep review ", &json["deep_review"]["cadence"]),
            ("parallel work ", &json["parallelization"]["mode"]),
        ]);
        let rows = self.rows().take(MAX_ROWS).map(|(name, row)| {
            let assigned = labelled([
                ("", &row["provider"]),
                ("model ", &row["model"]),
                ("effort ", &row["effort"]),
            ]);
            diff::one_line(&format!("{name}: {assigned}"))
        });
        std::iter::once(settings).chain(rows).collect()
    }

    /// The provider that a role, or the stage that it works on, is frozen to.
    pub fn provider(&self, role: &str) -> Option<&str> {
        // WTK's guides call the implementer a builder.
        let role = role.to_lowercase().replace(['-', ' '], "_").replace("builder", "implementer");
        let stage = Role::parse(&role).map(Role::stage);
        let is_named = |name: &str| {
            name == role
                || Some(name) == stage
                || Role::parse(name).is_some_and(|it| it.stage() == role)
        };
        let has_role =
            |row: &Value| row["role"].as_str().is_some_and(|name| name.replace('-', "_") == role);
        let (_, row) = self
            .rows()
            .find(|(name, _)| is_named(name))
            .or_else(|| self.rows().find(|(_, row)| has_role(row)))?;
        row["provider"].as_str()
    }

    /// The providers that may take `role`: its own or, if it is not frozen, those that the route
    /// uses. Empty when any may, as for the planner, whose provider no snapshot has to store.
    pub fn providers_for(&self, role: &str) -> BTreeSet<&str> {
        match self.provider(role) {
            Some(frozen) => [frozen].into(),
            None if role.eq_ignore_ascii_case(Role::Planner.as_str()) => BTreeSet::new(),
            None => self.rows().filter_map(|(_, row)| row["provider"].as_str()).collect(),
        }
    }

    /// Whether the route lets `provider` take `role`.
    pub fn permits(&self, role: &str, provider: &str) -> bool {
        // Stage snapshots name providers in free text, and spell Claude both ways.
        let plain = |name: &str| name.to_ascii_lowercase().replace("claude-code", "claude");
        let allowed = self.providers_for(role);
        allowed.is_empty() || allowed.into_iter().any(|frozen| plain(frozen) == plain(provider))
    }

    fn rows(&self) -> impl Iterator<Item = (&String, &Value)> {
        let json = self.snapshot.as_ref().ok();
        json.and_then(|json| json["roles"].as_object().or(json["stages"].as_object()))
            .into_iter()
            .flatten()
    }
}

fn labelled<const N: usize>(values: [(&str, &Value); N]) -> String {
    let present = values.into_iter().filter(|(_, value)| !value.is_null());
    present.map(|(label, value)| format!("{label}{}", show(value))).collect::<Vec<_>>().join(", ")
}

/// Resolves `.wtk.toml` again with the snapshot's own profile and overrides, and compares.
fn differences(root: &Path, frozen: &Snapshot) -> Result<Vec<String>, Error> {
    let Some(text) = file::read_text(root, CONFIG_PATH)? else { return Ok(Vec::new()) };
    let document = setting::parse(&text)?;
    let config = Config::new(&document)?;
    let profile = config.profile(frozen.profile.as_deref())?;

    let mut now = frozen.clone();
    now.parallelization = config.parallelization(|_| Ok(()))?;
    // The native provider is not stored: take the one that explains the most frozen roles.
    let candidates =
        Provider::VARIANTS.iter().map(|&native| config.assign(&frozen.overrides, profile, native));
    let closest = candidates.min_by_key(|roles| {
        roles
            .values()
            .zip(frozen.roles.values())
            .filter(|(now, then)| now.provider != then.provider)
            .count()
    });
    now.roles = closest.unwrap_or_default();
    now.deep_review.cadence = config.cadence;
    if now == *frozen {
        return Ok(Vec::new());
    }
    let describe = |Difference { name, old, new }| format!("{name}: frozen as {old}, now {new}");
    Ok(diff::changes(&frozen.to_json(), &now.to_json()).into_iter().map(describe).collect())
}
