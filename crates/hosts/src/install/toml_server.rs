//! Our MCP server in Codex's `config.toml`.
//!
//! `toml_edit` only finds the places: printing its document would change the file's line endings.

use std::ops::Range;

use toml_edit::{Document, InlineTable, Item, Table};

use super::error::Problem;
use super::text::{is_blank, line_ending, line_start, strip_line_ending, whole_lines};
use crate::program::{NAME, is_our_program};

const SERVERS: &str = "mcp_servers";

/// An approval is a person's answer, so Codex is to ask the person each time.
const TABLES: &str = r#"[mcp_servers.wtk-handoff]
command = "wtk-handoff"
args = ["mcp", "serve"]

[mcp_servers.wtk-handoff.tools.handoff_approve]
approval_mode = "prompt""#;

/// The same, for an inline `mcp_servers`, which no later table may extend.
const INLINE: &str = r#" wtk-handoff = { command = "wtk-handoff", args = ["mcp", "serve"], tools.handoff_approve.approval_mode = "prompt" }"#;

pub(super) fn parse(text: &str) -> Result<Document<&str>, Problem> {
    Document::parse(text).map_err(|error| Problem {
        message: error.message().to_owned(),
        span: error.span().unwrap_or_default(),
    })
}

pub(super) fn server<'d>(document: &'d Document<&str>) -> Option<&'d Item> {
    document.get(SERVERS)?.get(NAME)
}

pub(super) fn add(text: &str) -> Result<String, Problem> {
    let document = parse(text)?;
    if server(&document).is_some() {
        return Ok(text.to_owned());
    }
    let Some(servers) = document.get(SERVERS).filter(|servers| !servers.is_table()) else {
        let eol = line_ending(text);
        let tables = TABLES.replace('\n', eol);
        return Ok(match text.chars().next_back() {
            None => format!("{tables}{eol}"),
            Some('\n') => format!("{text}{eol}{tables}{eol}"),
            // The file goes on lacking a final line ending, so that a removal can tell.
            Some(_) => format!("{text}{eol}{eol}{tables}"),
        });
    };
    let span = servers.span().unwrap_or_default();
    let Some(inline) = servers.as_inline_table() else {
        return Err(Problem { message: format!("`{SERVERS}` must be a table"), span });
    };
    let (before, after) = text.split_at(span.start + 1);
    Ok(format!("{before}{INLINE}{}{after}", if inline.is_empty() { "" } else { "," }))
}

pub(super) fn remove(text: &str) -> Result<String, Problem> {
    let document = parse(text)?;
    let is_ours =
        |server: &&Item| server.get("command").and_then(Item::as_str).is_some_and(is_our_program);
    let Some(server) = server(&document).filter(is_ours) else { return Ok(text.to_owned()) };

    let mut edited = text.to_owned();
    if let Some(inline) = document[SERVERS].as_inline_table() {
        let span = inline_member(text, inline).ok_or_else(|| Problem {
            message: format!("`{NAME}` is written in a form that must be removed by hand"),
            span: inline.span().unwrap_or_default(),
        })?;
        edited.replace_range(span, "");
        return Ok(edited);
    }

    let mut lines = Vec::new();
    collect_lines(text, server, &mut lines);
    lines.sort_by_key(|span| span.start);
    for span in lines.iter().rev() {
        edited.replace_range(span.clone(), "");
    }
    if !text.ends_with('\n') && lines.last().is_some_and(|span| span.end == text.len()) {
        edited.truncate(strip_line_ending(&edited).unwrap_or(&edited).len());
    }
    Ok(edited)
}

/// Our key and value in an inline table, with the spaces before them and one comma.
fn inline_member(text: &str, table: &InlineTable) -> Option<Range<usize>> {
    let (key, item) = table.get_key_value(NAME)?;
    let value = item.as_inline_table().filter(|value| !value.is_dotted())?.span()?;
    let before = text[..key.span()?.start].trim_end_matches(' ');
    match text[value.end..].trim_start_matches(' ').strip_prefix(',') {
        Some(rest) => Some(before.len()..text.len() - rest.len()),
        None => Some(before.strip_suffix(',').unwrap_or(before).len()..value.end),
    }
}

/// The lines that define `item`. A comment on a line of its own is the user's, and is not among them.
fn collect_lines(text: &str, item: &Item, lines: &mut Vec<Range<usize>>) {
    let tables: Vec<&Table> = match item {
        Item::Table(table) => vec![table],
        Item::ArrayOfTables(tables) => tables.iter().collect(),
        Item::Value(_) | Item::None => {
            return lines.extend(item.span().map(|span| whole_lines(text, span)));
        }
    };
    for table in tables {
        if let Some(span) = table.span().filter(|_| !table.is_implicit() && !table.is_dotted()) {
            let header = whole_lines(text, span.start..span.start);
            let line_above = line_start(text, header.start.saturating_sub(1));
            let start =
                if is_blank(&text[line_above..header.start]) { line_above } else { header.start };
            lines.push(start..header.end);
        }
        for (_, item) in table {
            collect_lines(text, item, lines);
        }
    }
}
