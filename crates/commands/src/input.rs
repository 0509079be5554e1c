//! A checkpoint's fields, given as JSON or YAML.

use std::collections::HashSet;
use std::io::Read;

use miette::{Diagnostic, NamedSource, SourceOffset, SourceSpan};
use serde_yaml::Value;
use wtk_markdown::Text;
use wtk_model::limits::FILE_BYTES;
use wtk_model::{ErrorCode, words};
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

/// What an input gave.
#[derive(Debug, Default)]
pub struct Input {
    /// The fields.
    pub request: CheckpointRequest,
    /// What its writer should know about how it was read.
    pub notices: Vec<String>,
}

/// Reads the fields of a checkpoint from `input`, which errors call `name`.
pub fn read_input(name: &str, input: impl Read) -> Result<Input> {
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
        Some(Ok(request)) => return Ok(Input { request, notices: Vec::new() }),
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
    let request = serde_yaml::from_str(text).map_err(|error: serde_yaml::Error| {
        let place = error.location().map(|place| (place.line(), place.column()));
        not_json.map_or_else(|| bad(name, text, &error, place), json_fault)
    })?;
    Ok(Input { request, notices: cut_at_comments(name, text) })
}

/// A notice for each line of `yaml` on which a `#` cut a bare text short.
fn cut_at_comments(name: &str, yaml: &str) -> Vec<String> {
    const LISTED: usize = 12;
    let parsed = serde_yaml::from_str(yaml).unwrap_or_default();
    let mut texts = Vec::new();
    collect_texts(&parsed, &mut texts);
    let last_words: HashSet<&str> =
        texts.iter().filter_map(|it| it.split_whitespace().last()).collect();

    let notice = |(number, line): (usize, &str)| {
        let (at, _) = line.match_indices('#').find(|(at, _)| line[..*at].ends_with([' ', '\t']))?;
        let (kept, lost) = (line[..at].trim(), line[at..].trim_end());
        let last_word = kept.split_whitespace().last()?;
        let is_whole_value = last_word.ends_with([':', '-']) && !lost.starts_with("# ");
        let is_cut = is_whole_value || last_words.contains(last_word);
        // In quotes and under `|` or `>`, a `#` is text.
        let is_kept = || texts.iter().any(|text| text.contains(lost.trim_end_matches(['"', '\''])));
        if !is_cut || is_kept() {
            return None;
        }
        let lost = words::quoted(&words::clip(&wtk_secrets::mask(lost), 120));
        Some(format!(
            "YAML takes a # for the start of a comment, so {lost} at {name}:{number} was not recorded. \
             If it belongs to the text, put that in quotes and record it again."
        ))
    };
    (1..).zip(yaml.lines()).filter_map(notice).take(LISTED).collect()
}

fn collect_texts<'a>(value: &'a Value, texts: &mut Vec<&'a str>) {
    match value {
        Value::String(text) => texts.push(text),
        Value::Sequence(list) => list.iter().for_each(|it| collect_texts(it, texts)),
        Value::Mapping(fields) => fields.values().for_each(|it| collect_texts(it, texts)),
        _ => {}
    }
}

fn bad(name: &str, text: &str, problem: &dyn ToString, place: Option<(usize, usize)>) -> Error {
    let place = place.map(|(line, column)| SourceOffset::from_location(text, line, column).into());
    let problem = words::clip(&wtk_secrets::mask(&problem.to_string()), 700);
    Error::explained(
        ErrorCode::BadInput,
        BadInput { problem, file: NamedSource::new(name, text.to_owned()), place },
    )
}
