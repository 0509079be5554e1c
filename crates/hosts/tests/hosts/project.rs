//! A temporary project.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use wtk_hosts::{Host, Installation, Plan, Site};

pub(crate) const SKILL: &str = ".agents/skills/wtk-handoff/SKILL.md";

/// Every path in a project, with its text if it is a file.
pub(crate) type Tree = BTreeMap<PathBuf, Option<String>>;

pub(crate) struct Project(TempDir);

impl Project {
    pub(crate) fn with(files: &[(&str, &str)]) -> Self {
        let project = Self(TempDir::new().unwrap());
        for (path, text) in files {
            project.write(path, text);
        }
        project
    }

    pub(crate) fn root(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn site(&self, host: Host) -> Site {
        Site::project(self.root(), host)
    }

    pub(crate) fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root().join(path)).unwrap()
    }

    pub(crate) fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{old:?} is not in {text}");
        self.write(path, text.replacen(old, new, 1));
    }

    pub(crate) fn tree(&self) -> Tree {
        let entries =
            walkdir::WalkDir::new(self.root()).min_depth(1).into_iter().map(Result::unwrap);
        let row = |path: &Path| {
            (path.strip_prefix(self.root()).unwrap().to_owned(), fs::read_to_string(path).ok())
        };
        entries.map(|entry| row(entry.path())).collect()
    }

    pub(crate) fn install(&self, host: Host) -> Plan {
        let plan = Plan::install(&self.site(host)).unwrap();
        plan.apply().unwrap();
        plan
    }

    pub(crate) fn uninstall(&self, host: Host) -> Plan {
        let plan = Plan::uninstall(&self.site(host)).unwrap();
        plan.apply().unwrap();
        plan
    }

    pub(crate) fn state(&self, host: Host) -> Installation {
        wtk_hosts::installation(&self.site(host)).unwrap()
    }
}
