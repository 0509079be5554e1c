//! `.wtk.toml`, validated whole, and the routes that it resolves to.

use std::collections::BTreeMap;

use strum::VariantArray as _;
use toml_edit::{Document, Item};

use crate::Error;
use crate::cadence::{self, Cadence};
use crate::resource_provider::{self, ResourceProvider};
use crate::setting::{Checked, Setting};
use crate::snapshot::{Assignment, Choices, MaxWorkers, Parallelization};
use crate::words::{BrowserAdapter, Model, ParallelMode, Provider, Role, Word};

const KEYS: [&str; 7] =
    ["version", "deep_review", "parallelization", "remediation", "qa", "profiles", "models"];
const DEFAULT_STALL_ATTEMPTS: u64 = 3;

pub(crate) struct Config<'a> {
    pub(crate) cadence: Cadence,
    pub(crate) stall_attempts: u64,
    /// Has every pair of provider and role.
    pub(crate) models: BTreeMap<(Provider, Role), Model>,
    profiles: BTreeMap<&'a str, Choices>,
    mode: ParallelMode,
    max_workers: MaxWorkers,
    /// Judged only when it is used, since a fault here does not stop a resume.
    resource_provider: Option<Setting<'a>>,
}

impl<'a> Config<'a> {
    pub(crate) fn new(document: &'a Document<&str>) -> Checked<Self> {
        let root = Setting::root(document).table(&KEYS)?;
        root.require("version")?
            .read("the integer 3", |item| count(item).filter(|&version| version == 3))?;
        let [cadence] = root.section("deep_review", ["cadence"])?;
        let [mode, max_workers, resource_provider] =
            root.section("parallelization", ["mode", "max_workers", "resource_provider"])?;
        let [stall_attempts] = root.section("remediation", ["stall_attempts"])?;
        if let [Some(adapter)] = root.section("qa", ["browser_adapter"])? {
            adapter.word::<BrowserAdapter>()?;
        }
        Ok(Self {
            cadence: cadence.map_or_else(
                || Ok(Cadence::default()),
                |it| it.read(cadence::CHOICES, |item| Cadence::parse(item.as_str()?)),
            )?,
            mode: mode.map_or(Ok(ParallelMode::Disabled), |it| it.word())?,
            max_workers: max_workers.map_or(Ok(MaxWorkers::Auto), |it| {
                it.read("\"auto\" or an integer of at least 1", workers)
            })?,
            stall_attempts: stall_attempts.map_or(Ok(DEFAULT_STALL_ATTEMPTS), |it| {
                it.read("an integer of at least 0", count)
            })?,
            profiles: root.get("profiles").as_ref().map(profiles).transpose()?.unwrap_or_default(),
            models: models(&root.require("models")?)?,
            resource_provider,
        })
    }

    /// The settings for parallel work. `check` may refuse the resource provider, giving the reason.
    pub(crate) fn parallelization(
        &self,
        check: impl FnOnce(&ResourceProvider) -> Result<(), &'static str>,
    ) -> Checked<Parallelization> {
        let read = |setting: &Setting| {
            let written = setting.read(resource_provider::RULE, Item::as_str)?;
            ResourceProvider::parse(written)
                .and_then(|path| check(&path).map(|()| path.into()))
                .map_err(|problem| setting.invalid(problem, resource_provider::RULE))
        };
        let path = self.resource_provider.as_ref().map(read).transpose()?;
        Ok(Parallelization::new(self.mode, self.max_workers, path))
    }

    pub(crate) fn profile(&self, name: Option<&str>) -> Result<&Choices, Error> {
        const NO_PROFILE: &Choices = &Choices::new();
        let Some(name) = name else { return Ok(NO_PROFILE) };
        self.profiles.get(name).ok_or_else(|| Error::UnknownProfile {
            name: name.to_owned(),
            known: self.profiles.keys().map(ToString::to_string).collect(),
        })
    }

    /// Gives each delegated role its override, else the profile's provider, else the native one.
    pub(crate) fn assign(
        &self,
        overrides: &Choices,
        profile: &Choices,
        native: Provider,
    ) -> BTreeMap<Role, Assignment> {
        let assign = |role| {
            let provider = *overrides.get(&role).or(profile.get(&role)).unwrap_or(&native);
            (role, Assignment::new(provider, role, &self.models[&(provider, role)]))
        };
        Role::DELEGATED.map(assign).into()
    }
}

fn count(item: &Item) -> Option<u64> {
    item.as_integer()?.try_into().ok()
}

fn workers(item: &Item) -> Option<MaxWorkers> {
    match item.as_str() {
        Some("auto") => Some(MaxWorkers::Auto),
        _ => count(item)?.try_into().ok().map(MaxWorkers::AtMost),
    }
}

fn profiles<'a>(setting: &Setting<'a>) -> Checked<BTreeMap<&'a str, Choices>> {
    let table = setting.open_table()?;
    let profile = |name| {
        let roles = table.require(name)?.table(&Role::DELEGATED.map(Role::as_str))?;
        let choice =
            |role: Role| Some(roles.get(role.as_str())?.word().map(|provider| (role, provider)));
        Ok((name, Role::DELEGATED.into_iter().filter_map(choice).collect::<Checked<_>>()?))
    };
    table.keys().map(profile).collect()
}

fn models(setting: &Setting) -> Checked<BTreeMap<(Provider, Role), Model>> {
    const NAME: &str =
        "a name with no whitespace, control character, square bracket, backslash or double quote";
    let providers = setting.table(&spellings::<Provider>())?;
    let mut models = BTreeMap::new();
    for &provider in Provider::VARIANTS {
        let roles = providers.require(provider.as_str())?.table(&spellings::<Role>())?;
        for &role in Role::VARIANTS {
            let entry = roles.require(role.as_str())?.table(&["model", "effort"])?;
            let name = entry
                .require("model")?
                .read(NAME, |item| item.as_str().filter(|name| Model::is_valid_name(name)))?;
            let effort =
                entry.require("effort")?.word_where(|&effort| provider.supports(effort))?;
            models.insert((provider, role), Model { name: name.to_owned(), effort });
        }
    }
    Ok(models)
}

fn spellings<W: Word>() -> Vec<&'static str> {
    W::VARIANTS.iter().map(|word| word.as_str()).collect()
}
