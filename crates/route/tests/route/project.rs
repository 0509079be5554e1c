//! A temporary project with a valid `.wtk.toml` and all its agent files.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use miette::Diagnostic;
use tempfile::TempDir;
use wtk_model::HasCode as _;
use wtk_route::{Error, FreezeRequest, Frozen, Inspection};

pub(crate) const HEAD: &str = "0123456789abcdef0123456789abcdef01234567";
pub(crate) const SNAPSHOT: &str = ".specs/features/export/workflow.json";
pub(crate) const CHECKS: &str = ".specs/features/export/checks.md";

pub(crate) struct Project(TempDir);

impl Project {
    pub(crate) fn empty() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// `settings` go between the version and the models. Each model is named `PROVIDER-ROLE`.
    pub(crate) fn new(settings: &str) -> Self {
        let project = Self::empty();
        let mut config = format!("version = 3\n{settings}\n");
        for provider in ["claude", "codex", "cursor"] {
            writeln!(config, "[models.{provider}]").unwrap();
            for role in
                ["planner", "implementer", "verifier", "explorer", "deep_reviewer", "designer"]
            {
                let model = format!("{provider}-{role}");
                writeln!(config, "{role} = {{ model = \"{model}\", effort = \"high\" }}").unwrap();
                let (extension, text) = match provider {
                    "claude" => ("md", format!("---\nmodel: {model}\neffort: high\n---\n")),
                    "cursor" => ("md", format!("---\nmodel: {model}[effort=high]\n---\n")),
                    _ => (
                        "toml",
                        format!(
                            "model = \"{model}\"\nmodel_reasoning_effort = \"high\"\ndeveloper_instructions = \"\"\n"
                        ),
                    ),
                };
                project.write(
                    &format!(".{provider}/agents/{}.{extension}", role.replace('_', "-")),
                    text,
                );
            }
        }
        project.write(".wtk.toml", config);
        project
    }

    pub(crate) fn root(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.root().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    }

    pub(crate) fn read(&self, path: &str) -> String {
        fs::read_to_string(self.root().join(path)).unwrap()
    }

    pub(crate) fn remove(&self, path: &str) {
        fs::remove_file(self.root().join(path)).unwrap();
    }

    pub(crate) fn edit(&self, path: &str, old: &str, new: &str) {
        let text = self.read(path);
        assert!(text.contains(old), "{path} has no {old:?}");
        self.write(path, text.replacen(old, new, 1));
    }

    /// Freezes `export` for Claude, unless `flags` say otherwise, and stores the result.
    pub(crate) fn freeze(&self, flags: &str) -> Result<Frozen, Error> {
        let frozen = wtk_route::freeze(self.root(), &request(flags), Some(HEAD))?;
        if let Some(bytes) = &frozen.bytes {
            self.write(&frozen.path, bytes);
        }
        Ok(frozen)
    }

    pub(crate) fn inspect(&self) -> Inspection {
        wtk_route::inspect(self.root(), "export").unwrap()
    }
}

pub(crate) fn request(flags: &str) -> FreezeRequest {
    let mut request = FreezeRequest {
        feature: "export".into(),
        native_provider: "claude".into(),
        ..FreezeRequest::default()
    };
    let mut words = flags.split_whitespace();
    while let Some(flag) = words.next() {
        let mut value = || words.next().unwrap().to_owned();
        match flag {
            "--feature" => request.feature = value(),
            "--native-provider" => request.native_provider = value(),
            "--profile" => request.profile = Some(value()),
            "--verification-profile" => request.verification_profile = Some(value()),
            "--override" => request.overrides.push(value()),
            "--slices" => request.slices = Some(value().parse().unwrap()),
            "--refresh" => request.refresh = true,
            _ => panic!("unknown flag {flag}"),
        }
    }
    request
}

pub(crate) fn code(result: Result<Frozen, Error>) -> String {
    let error = result.unwrap_err();
    assert!(!error.is_io() && error.help().is_some(), "{error}");
    error.error_code().to_string()
}
