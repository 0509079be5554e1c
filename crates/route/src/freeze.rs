//! Freezing a route, or resuming the frozen one. Steps run in WTK's order, so that both tools
//! report the same fault first.

use std::path::Path;

use serde::Serialize;
use serde_json::Value;

use crate::checklist::Checklist;
use crate::config::Config;
use crate::diff::{self, Difference};
use crate::resource_provider::ResourceProvider;
use crate::setting::{self, CONFIG_PATH};
use crate::snapshot::{self, Choices, DeepReview, Snapshot};
use crate::words::{Provider, Role, VerificationProfile, Word};
use crate::{Error, Generation, agent_file, file};

/// The flags of `route freeze`, as typed: a resume ignores most of them, even invalid ones.
#[derive(Clone, Debug, Default)]
pub struct FreezeRequest {
    /// The feature's slug.
    pub feature: String,
    /// The provider of every role that no override or profile names.
    pub native_provider: String,
    /// A table under `profiles` in `.wtk.toml`.
    pub profile: Option<String>,
    /// `light`, `standard` or `ui`; it must agree with the checklist.
    pub verification_profile: Option<String>,
    /// Each is `ROLE=PROVIDER`.
    pub overrides: Vec<String>,
    /// The number of slices that the checklist is expected to have.
    pub slices: Option<i64>,
    /// Replace a stored snapshot, forgetting its profile and overrides.
    pub refresh: bool,
}

/// A feature's route, and what must be stored for it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Frozen {
    /// Where the snapshot belongs, relative to the project. Its folder may not exist yet.
    pub path: String,
    /// Whether the route is new, resumed or refreshed.
    pub outcome: Outcome,
    /// The exact bytes to store at `path`; `None` when the stored file stays as it is.
    pub bytes: Option<Vec<u8>>,
    /// The snapshot.
    pub snapshot: Value,
    /// The bound on fruitless repair attempts, 0 for none. It is read afresh and never stored.
    pub stall_attempts: u64,
}

/// How a route came about. Only a refresh has anything to say in JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub enum Outcome {
    /// There was no snapshot.
    Created,
    /// The stored snapshot stands.
    Resumed,
    /// The stored snapshot is replaced on request.
    Refreshed {
        /// One line for each value that changes.
        changes: Vec<String>,
    },
}

/// Resumes the feature's snapshot, or resolves a new one at the commit `head`.
///
/// Nothing is written. Hold the project's lock from this call until [`Frozen::bytes`] are stored.
pub fn freeze(root: &Path, request: &FreezeRequest, head: Option<&str>) -> Result<Frozen, Error> {
    let native = Provider::parse(&request.native_provider)
        .ok_or_else(|| Error::UnknownProvider(request.native_provider.clone()))?;
    let text = file::read_text(root, CONFIG_PATH)?.ok_or(Error::ConfigMissing)?;
    let document = setting::parse(&text)?;
    let config = Config::new(&document)?;
    if !is_slug(&request.feature) {
        return Err(Error::InvalidFeature(request.feature.clone()));
    }

    let path = snapshot::path(&request.feature);
    let (outcome, bytes, snapshot) = match file::read(root, &path).transpose() {
        Some(stored) if !request.refresh => {
            (Outcome::Resumed, None, resume(root, &request.feature, &stored?)?)
        }
        stored => {
            let snapshot = resolve(root, request, &config, native, head)?;
            let (bytes, json) = (snapshot.to_bytes(), snapshot.to_json());
            match stored.map(Result::ok) {
                None => (Outcome::Created, Some(bytes), json),
                Some(old) => {
                    let changes = refresh_changes(old.as_deref(), &json);
                    (
                        Outcome::Refreshed { changes },
                        Some(bytes).filter(|new| old.as_ref() != Some(new)),
                        json,
                    )
                }
            }
        }
    };
    Ok(Frozen { path, outcome, bytes, snapshot, stall_attempts: config.stall_attempts })
}

fn is_slug(name: &str) -> bool {
    let fits = |byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-');
    !name.is_empty() && name.bytes().all(fits) && name.trim_matches('-') == name
}

fn resolve(
    root: &Path,
    request: &FreezeRequest,
    config: &Config,
    native: Provider,
    head: Option<&str>,
) -> Result<Snapshot, Error> {
    let checklist = Checklist::load(root, &request.feature)?;
    if let Some(given) =
        request.slices.filter(|&given| usize::try_from(given) != Ok(checklist.slices))
    {
        return Err(Error::SlicesMismatch { path: checklist.path, given, found: checklist.slices });
    }
    let verification_profile =
        verification_profile(request.verification_profile.as_deref(), &checklist)?;
    let parallelization = config.parallelization(|path| path.check_on_disk(root))?;
    let profile = config.profile(request.profile.as_deref())?;
    let overrides = overrides(&request.overrides)?;
    for (&(provider, role), model) in &config.models {
        agent_file::verify(root, provider, role, &model.name, model.effort)?;
    }
    Ok(Snapshot {
        deep_review: DeepReview {
            cadence: config.cadence.clone(),
            groups: config.cadence.groups(checklist.slices),
        },
        feature: request.feature.clone(),
        git_head: head.ok_or(Error::NoCommit)?.to_owned(),
        roles: config.assign(&overrides, profile, native),
        overrides,
        parallelization,
        profile: request.profile.clone(),
        verification_profile,
        version: snapshot::VERSION,
    })
}

fn verification_profile(
    flag: Option<&str>,
    checklist: &Checklist,
) -> Result<VerificationProfile, Error> {
    let parse = |flag| {
        VerificationProfile::parse(flag)
            .ok_or_else(|| Error::UnknownVerificationProfile(flag.to_owned()))
    };
    match (flag.map(parse).transpose()?, checklist.profile) {
        (Some(given), Some(stated)) if given != stated => Err(Error::VerificationProfileMismatch {
            path: checklist.path.clone(),
            given: given.as_str(),
            stated: stated.as_str(),
        }),
        (given, stated) => Ok(given.or(stated).unwrap_or(VerificationProfile::Standard)),
    }
}

fn overrides(flags: &[String]) -> Result<Choices, Error> {
    let mut choices = Choices::new();
    for flag in flags {
        let invalid = |problem| Error::InvalidOverride { given: flag.clone(), problem };
        let (role, provider) = flag.split_once('=').ok_or_else(|| invalid("has no `=`"))?;
        let role = Role::parse(role)
            .filter(|role| Role::DELEGATED.contains(role))
            .ok_or_else(|| invalid("does not name a delegated role"))?;
        let provider =
            Provider::parse(provider).ok_or_else(|| invalid("does not name a provider"))?;
        if choices.insert(role, provider).is_some() {
            return Err(invalid("names a role a second time"));
        }
    }
    Ok(choices)
}

/// Checks that the stored route can still be followed, and returns it.
fn resume(root: &Path, feature: &str, stored: &[u8]) -> Result<Value, Error> {
    let refuse = |problem: String| Error::NotResumable {
        path: snapshot::path(feature),
        problem: diff::one_line(&problem),
    };
    let json = snapshot::parse_json(stored).map_err(refuse)?;
    if Generation::of(&json).is_some_and(|generation| generation != Generation::A) {
        return Err(refuse("a later WTK wrote it, without .wtk.toml".to_owned()));
    }
    let snapshot = Snapshot::from_json(&json).map_err(refuse)?;
    if snapshot.feature != feature {
        return Err(refuse(format!("it was frozen for the feature `{}`", snapshot.feature)));
    }
    let frozen = snapshot.verification_profile;
    if let Some(stated) = Checklist::load(root, feature)?.profile.filter(|&stated| stated != frozen)
    {
        return Err(refuse(format!(
            "its verification profile is `{frozen}`, but checks.md says `{stated}`"
        )));
    }
    if let Some(written) = &snapshot.parallelization.resource_provider {
        ResourceProvider::parse(written)
            .and_then(|path| path.check_on_disk(root))
            .map_err(|problem| refuse(format!("its resource provider `{written}` {problem}")))?;
    }
    for (&role, assigned) in &snapshot.roles {
        agent_file::verify(root, assigned.provider, role, &assigned.model, assigned.effort)
            .map_err(|error| if error.is_io() { error } else { refuse(error.to_string()) })?;
    }
    Ok(json)
}

fn refresh_changes(old: Option<&[u8]>, new: &Value) -> Vec<String> {
    let describe = |Difference { name, old, new }| format!("{name}: {old} -> {new}");
    match old.and_then(|bytes| snapshot::parse_json(bytes).ok()).filter(Value::is_object) {
        Some(old) => diff::changes(&old, new).into_iter().map(describe).collect(),
        None => vec!["the old snapshot cannot be read, and is replaced whole".to_owned()],
    }
}
