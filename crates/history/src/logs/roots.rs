//! Where the agents keep their files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::provider::Provider;

const SIVTR: (Provider, &str, &str) = (Provider::Sivtr, "SIVTR_HOME", ".sivtr");

/// Each agent's root folder, and sivtr's. An agent with none has no sessions.
#[derive(Clone, Debug, Default)]
pub struct Roots(HashMap<Provider, PathBuf>);

impl Roots {
    /// For each agent, the folder that its own `variable` names, or else its usual one in `home`.
    pub fn locate(variable: impl Fn(&str) -> Option<PathBuf>, home: Option<&Path>) -> Self {
        let root = |provider: Provider| {
            let format = provider.file_format()?;
            Some((provider, format.root_variable, format.default_root))
        };
        let roots = Provider::agents().filter_map(root).chain([SIVTR]);
        let located = roots.filter_map(|(provider, name, usual)| {
            Some((provider, variable(name).or_else(|| Some(home?.join(usual)))?))
        });
        located.collect()
    }

    pub(crate) fn of(&self, provider: Provider) -> Option<&Path> {
        self.0.get(&provider).map(PathBuf::as_path)
    }
}

impl FromIterator<(Provider, PathBuf)> for Roots {
    fn from_iter<I: IntoIterator<Item = (Provider, PathBuf)>>(roots: I) -> Self {
        Self(roots.into_iter().collect())
    }
}
