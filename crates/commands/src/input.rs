//! A checkpoint's fields, given as JSON or YAML.

use std::io::Read;

use miette::{Diagnostic, NamedSource, SourceOffset, SourceSpan};
use wtk_markdown::Text;
use wtk_model::ErrorCode;
use wtk_model::limits::FILE_BYTES;
use wtk_reconcile::CheckpointRequest;

use crate::{Error, Result};

/// The most that YAML's length, times the number of its `[`, `{` and `*`, may come to. The scanner
/// visits every open bracket at every token, and each alias may repeat nearly the whole text.
const MOST_YAML_WORK: usize = 64 << 20;

#[derive(Debug, thiserror::Error, Diagnostic)]
#[error("cannot read {}: {problem}", file.name())]
#[diagnostic(help(
    "give one JSON or YAML object with fields such as `next`, `constraints` and `asks`"
))]
struct BadInput {
    problem: String,
    #[source_code]
    file: NamedSource<String>,
    #[label("here")]
    place: Option<SourceSpan>,
}

/// Reads the fields of a checkpoint from `input`, which errors call `name`.
pub fn read_input(name: &str, input: impl Read) -> Result<CheckpointRequest> {
    let mut bytes = Vec::new();
    let read = input.take(FILE_BYTES + 1).read_to_end(&mut bytes);
    read.map_err(|cause| bad(name, "", &cause, None))?;
    if bytes.len() as u64 > FILE_BYTES {
        return Err(bad(name, "", &"it is larger than the limit of 16 MiB", None));
    }
    let text = Text::decode(&bytes).map_err(|cause| bad(name, "", &cause, None))?;
    let text = text.as_str();

    let as_json = text.trim_start().starts_with('{').then(|| serde_json::from_str(text));
    let not_json = match as_json {
        Some(Ok(request)) => return Ok(request),
        Some(Err(error)) => Some(error),
        None => None,
    };
    let json_fault = |it: serde_json::Error| bad(name, text, &it, Some((it.line(), it.column())));
    if text.matches(['[', '{', '*']).count().saturating_mul(text.len()) > MOST_YAML_WORK {
        let problem = "it has too many brackets or aliases for YAML of its size; give it as JSON";
        return Err(not_json.map_or_else(|| bad(name, "", &problem, None), json_fault));
    }
    if text.trim().is_empty() {
        return Err(bad(name, "", &"it is empty", None));
    }
    serde_yaml::from_str(text).map_err(|error| {
        let place = error.location().map(|place| (place.line(), place.column()));
        not_json.map_or_else(|| bad(name, text, &error, place), json_fault)
    })
}

fn bad(name: &str, text: &str, problem: &dyn ToString, place: Option<(usize, usize)>) -> Error {
    let place = place.map(|(line, column)| SourceOffset::from_location(text, line, column).into());
    let problem = wtk_model::words::clip(&wtk_secrets::mask(&problem.to_string()), 700);
    Error::explained(
        ErrorCode::BadInput,
        BadInput { problem, file: NamedSource::new(name, text.to_owned()), place },
    )
}
