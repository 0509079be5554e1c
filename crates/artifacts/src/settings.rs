//! Our own settings file.

use std::ops::Range;
use std::path::Path;

use miette::NamedSource;
use wtk_model::{Glob, Source, Statement};

use crate::paths::{self, SETTINGS};
use crate::{BadSetting, Disk, Error, Files};

const NOT_GLOBS: &str = "`proof_inputs` must be a list of globs, such as [\"src/**\"]";

/// What `.config/wtk-handoff.toml` says.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// The team document that stands in for `.agentit/STATE.md`.
    pub state_file: Option<String>,
    /// The inputs of every check that declares none of its own.
    pub proof_inputs: Vec<Statement>,
    /// Whether `session_brief` is false, so that hooks say nothing where there is no task.
    pub is_session_brief_off: bool,
    /// Whether `approvals` is "witnessed", so that an agent's word grants nothing.
    pub needs_witness: bool,
}

impl Settings {
    /// Reads the settings of the project in `dir`. With no file, they are the defaults.
    pub fn load(dir: &Path) -> Result<Self, Error> {
        let Some(text) = Disk::new(dir).text(SETTINGS)? else { return Ok(Self::default()) };
        let refuse = |problem: &str, place: Option<Range<usize>>| {
            Error::Settings(Box::new(BadSetting {
                problem: problem.to_owned(),
                file: NamedSource::new(SETTINGS, text.as_str().to_owned()),
                place: place.map(Into::into),
            }))
        };
        let document = toml_edit::Document::parse(text.as_str())
            .map_err(|error| refuse(error.message(), error.span()))?;
        let mut settings = Self::default();
        let glob = |value: &toml_edit::Value| {
            let bad = |why: &str| refuse(why, value.span());
            let glob = value.as_str().ok_or_else(|| bad(NOT_GLOBS))?;
            Glob::parse(glob, &dir.to_string_lossy()).map_err(|why| bad(&why))?;
            let above = &text.as_str()[..value.span().unwrap_or_default().start];
            let source =
                Source { path: SETTINGS.to_owned(), line: above.matches('\n').count() + 1 };
            Ok::<_, Error>(Statement { text: glob.to_owned(), source })
        };
        for (key, value) in document.iter() {
            match key {
                "state_file" => {
                    let path =
                        value.as_str().ok_or("must be a string").and_then(|p| state_file(dir, p));
                    let path =
                        path.map_err(|why| refuse(&format!("`{key}` {why}"), value.span()))?;
                    settings.state_file = Some(path);
                }
                "session_brief" => {
                    let bad = || refuse("`session_brief` must be true or false", value.span());
                    settings.is_session_brief_off = !value.as_bool().ok_or_else(bad)?;
                }
                "approvals" => {
                    settings.needs_witness = match value.as_str() {
                        Some("witnessed") => true,
                        Some("any") => false,
                        _ => {
                            return Err(refuse(
                                "`approvals` must be \"witnessed\" or \"any\"",
                                value.span(),
                            ));
                        }
                    };
                }
                "proof_inputs" => {
                    let globs = value.as_array().ok_or_else(|| refuse(NOT_GLOBS, value.span()))?;
                    settings.proof_inputs = globs.iter().map(glob).collect::<Result<_, _>>()?;
                }
                _ => {
                    let place = document.key(key).and_then(toml_edit::Key::span);
                    return Err(refuse(
                        &format!("unknown setting `{}`", key.escape_debug()),
                        place,
                    ));
                }
            }
        }
        Ok(settings)
    }
}

/// The tidy form of `path`, or what is wrong with it.
fn state_file(dir: &Path, path: &str) -> Result<String, &'static str> {
    let path = paths::inside(path).ok_or("must be a relative path inside the project")?;
    let file = dir.join(&path);
    let extension = file.extension().unwrap_or_default().to_ascii_lowercase();
    if extension != "md" && extension != "markdown" || file.is_dir() {
        return Err("must name a Markdown file");
    }
    let existing = file.ancestors().find(|part| part.symlink_metadata().is_ok());
    match (existing.map(Path::canonicalize), dir.canonicalize()) {
        (Some(Ok(real)), Ok(project)) if real.starts_with(&project) => Ok(path),
        _ => Err("leads through a link that is broken or leaves the project"),
    }
}
