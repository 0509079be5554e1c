//! The model and effort that each provider's agent files state.

use std::path::Path;

use toml_edit::Document;

use crate::words::{Effort, Provider, Role, Word};
use crate::{Error, file};

pub(crate) fn path(provider: Provider, role: Role) -> String {
    let extension = if provider == Provider::Codex { "toml" } else { "md" };
    format!(".{provider}/agents/{}.{extension}", role.as_str().replace('_', "-"))
}

/// Checks that the role's agent file states this model and effort.
pub(crate) fn verify(
    root: &Path,
    provider: Provider,
    role: Role,
    model: &str,
    effort: Effort,
) -> Result<(), Error> {
    let path = path(provider, role);
    let problem = match file::read_text(root, &path)?.map(|text| stated(provider, &text)) {
        None => "is missing".to_owned(),
        Some(None) => format!("must have {}", form(provider)),
        Some(Some(found)) if found.model == model && found.effort == effort.as_str() => {
            return Ok(());
        }
        Some(Some(found)) => format!(
            "states `{}` at effort `{}`, not `{model}` at `{effort}`",
            found.model.escape_debug(),
            found.effort.escape_debug()
        ),
    };
    Err(Error::AgentFileStale { path, problem })
}

#[derive(Debug, PartialEq)]
struct Stated {
    model: String,
    effort: String,
}

fn form(provider: Provider) -> &'static str {
    match provider {
        Provider::Claude => "front matter with one `model:` line and one `effort:` line",
        Provider::Cursor => "front matter with one `model: MODEL[effort=EFFORT]` line",
        Provider::Codex => {
            "valid TOML, with `model` and `model_reasoning_effort` in double quotes above `developer_instructions`"
        }
    }
}

fn stated(provider: Provider, text: &str) -> Option<Stated> {
    let found = |model: &str, effort: &str| {
        Some(Stated { model: model.to_owned(), effort: effort.to_owned() })
    };
    match provider {
        Provider::Claude => {
            found(front_matter_field(text, "model:")?, front_matter_field(text, "effort:")?)
        }
        Provider::Cursor => {
            let (model, effort) =
                front_matter_field(text, "model:")?.strip_suffix(']')?.split_once("[effort=")?;
            found(model, effort)
        }
        Provider::Codex => {
            let document = Document::parse(text).ok()?;
            found(
                codex_field(&document, "model")?,
                codex_field(&document, "model_reasoning_effort")?,
            )
        }
    }
}

/// The raw text after the only `label` in the front matter. WTK does not read it as YAML, so
/// quotes are part of the value.
fn front_matter_field<'a>(text: &'a str, label: &str) -> Option<&'a str> {
    let mut lines = text.lines();
    lines.next().filter(|&line| line == "---")?;
    let length = lines.clone().position(|line| line == "---")?;
    let mut values = lines.take(length).filter_map(|line| line.strip_prefix(label));
    values.next().filter(|_| values.next().is_none()).map(str::trim)
}

fn codex_field<'a>(document: &'a Document<&str>, key: &str) -> Option<&'a str> {
    let instructions = document.get("developer_instructions")?.as_value()?.span()?;
    let item = document.get(key)?;
    let span = item.span().filter(|span| span.end <= instructions.start)?;
    let written = &document.raw()[span];
    item.as_str().filter(|_| written.starts_with('"') && !written.starts_with("\"\"\""))
}

#[cfg(test)]
mod tests {
    use super::Provider::{Claude, Codex, Cursor};
    use super::{Stated, stated};

    #[test]
    fn each_provider_has_its_own_form() {
        let effort = "model_reasoning_effort = \"low\"\n";
        let prompt = "developer_instructions = \"\"\"\nmodel = \"other\"\n\"\"\"\n";
        for (provider, text, model) in [
            (
                Claude,
                "---\r\nname: x\r\nmodel:  m \r\neffort: low\r\n---\r\nmodel: body",
                Some("m"),
            ),
            (Claude, "---\nmodel: \"m\"\neffort: low\n---\n", Some("\"m\"")),
            (Claude, "---\nmodel: m\nmodel: m\neffort: low\n---\n", None),
            (Claude, "---\n model: m\neffort: low\n---\n", None),
            (Claude, "\n---\nmodel: m\neffort: low\n---\n", None),
            (Claude, "---\nmodel: m\neffort: low\n", None),
            (Cursor, "---\nmodel: m[effort=low]\n---", Some("m")),
            (Cursor, "---\nmodel: m\neffort: low\n---\n", None),
            (Codex, &format!("model = \"m\" # why\n{effort}{prompt}"), Some("m")),
            (Codex, &format!("model = 'm'\n{effort}{prompt}"), None),
            (Codex, &format!("{effort}{prompt}model = \"m\"\n"), None),
            (Codex, &format!("model = \"m\"\n{effort}"), None),
        ] {
            let expected = model.map(|model| Stated { model: model.into(), effort: "low".into() });
            assert_eq!(stated(provider, text), expected, "{text:?}");
        }
    }
}
