//! The project's decision log.

use std::collections::HashMap;

use wtk_markdown::{Node, NodeKind};
use wtk_model::{Decision, DecisionStatus, cited_decisions};

use crate::page::{self, File, Page, is_heading};
use crate::paths::SPECS;
use crate::prose::words::{self, Names};
use crate::prose::{fields, ids, status};
use crate::{Error, Files};

const ARCHIVE: &str = "DECISIONS-ARCHIVE.md";
const DECISION: Names = &["decision", "decisão", "decisión", "title", "summary"];
const STATUS: Names = &["status", "estado", "superseded by"];
const PARTLY: Names = &["partial*", "partly", "part", "parts", "parcial*"];

/// The decisions in `state_file` and in its archive, each id once.
pub fn decisions(state_file: &str, files: &dyn Files) -> Result<Vec<Decision>, Error> {
    let folder = state_file.rsplit_once('/').map_or(SPECS, |(folder, _)| folder);
    let mut paths =
        vec![state_file.to_owned(), format!("{folder}/{ARCHIVE}"), format!("{SPECS}/{ARCHIVE}")];
    paths.dedup();
    let mut log = DecisionLog::default();
    for path in paths {
        if let Some(file) = File::load(files, path)? {
            log.read(&file.page());
        }
    }
    for (old, status) in log.replaced {
        let known = log.places.get(&old).map(|&place| &mut log.decisions[place]);
        if let Some(old) = known.filter(|old| old.status == DecisionStatus::Active) {
            old.status = status;
        }
    }
    Ok(log.decisions)
}

#[derive(Default)]
struct DecisionLog {
    decisions: Vec<Decision>,
    places: HashMap<String, usize>,
    /// What later decisions say has become of earlier ones.
    replaced: Vec<(String, DecisionStatus)>,
}

/// One decision as it is written.
struct WrittenDecision<'a> {
    id: &'a str,
    text: &'a str,
    /// Its status, and any other remark on the entry itself, such as one in its heading.
    remarks: Vec<String>,
}

impl DecisionLog {
    fn read(&mut self, page: &Page) {
        let mut entries: Vec<_> = table(page).chain(headed(page)).collect();
        let logs = page.document.sections().filter(|section| {
            section.level() <= 2 && words::has(section.title(), &["decision*", "decisõ*"])
        });
        let bullets = logs.flat_map(|section| section.nodes()).filter_map(|node| bullet(&node));
        entries.extend(bullets);
        for entry in entries {
            self.add(page, &entry);
        }
    }

    fn add(&mut self, page: &Page, WrittenDecision { id, text, remarks }: &WrittenDecision) {
        if self.places.contains_key(*id) || words::is_placeholder(text) {
            return;
        }
        let statement = page.statement_at(id, text);
        let status = remarks
            .iter()
            .find_map(|remark| superseded(remark))
            .or_else(|| status_in_text(id, text));
        for said in remarks.iter().chain([&statement.text]) {
            self.replaced.extend(replaces(id, said));
        }
        self.places.insert((*id).to_owned(), self.decisions.len());
        let status = status.unwrap_or(DecisionStatus::Active);
        self.decisions.push(Decision { id: (*id).to_owned(), statement, status });
    }
}

/// What the text of decision `id` says has become of it.
fn status_in_text(id: &str, text: &str) -> Option<DecisionStatus> {
    let is_struck = text.starts_with("~~");
    // "Tokens are replaced daily" is a decision, and no remark on one.
    if !is_struck && !words::has(text, &["superseded"]) {
        return None;
    }

    let status = superseded(text)?;
    let (DecisionStatus::Superseded(by) | DecisionStatus::PartlySuperseded(by)) = &status else {
        return None;
    };
    let names_another = by.as_ref().is_some_and(|by| by != id);
    if is_struck || names_another { Some(status) } else { None }
}

fn table<'a>(page: &'a Page) -> impl Iterator<Item = WrittenDecision<'a>> {
    page::rows(page.document.nodes(), DECISION).filter_map(|row| {
        let (id, _, struck) = split_id(row.cell(&["id"]).unwrap_or(row.first()))?;
        let supersedes = row.cell(&["supersedes"]).map(|old| format!("supersedes {old}"));
        let remarks =
            row.cell(STATUS).map(str::to_owned).into_iter().chain(supersedes).chain(struck);
        Some(WrittenDecision { id, text: row.cell_after(1, DECISION)?, remarks: remarks.collect() })
    })
}

/// `### AD-007`, with or without a title, and fields or prose under it.
fn headed<'a>(page: &'a Page) -> impl Iterator<Item = WrittenDecision<'a>> {
    page.document.sections().filter_map(|section| {
        let (id, rest, struck) = split_id(section.title())?;
        let fields = fields::of(page, section.nodes());
        let title = Some(after_remark(rest).1).filter(|title| !title.is_empty());
        let prose = || section.nodes().find(|node| !is_heading(node)).map(|node| node.text);
        let field = fields::find(&fields, DECISION).map(|field| field.inline);
        let text = field.filter(|text| !text.is_empty()).or(title).or_else(prose)?;
        let said = fields.iter().filter(|field| field.is(STATUS) || field.is(&["supersedes"]));
        let said = said.filter(|field| !words::is_only_none(field.inline));
        let mut remarks: Vec<_> =
            said.map(|field| format!("{} {}", field.label, field.inline)).collect();
        remarks.extend(rest.split(['(', '[']).skip(1).map(str::to_owned));
        if words::is_named(rest, &["superseded*"]) {
            remarks.push(rest.to_owned());
        }
        remarks.extend(struck);
        Some(WrittenDecision { id, text, remarks })
    })
}

/// `- **AD-007 (2026-01-02):** text`
fn bullet<'a>(node: &Node<'a>) -> Option<WrittenDecision<'a>> {
    let is_prose = page::is_item(node) && node.depth == 1 || node.kind == NodeKind::Paragraph;
    if !is_prose {
        return None;
    }

    let (id, rest, struck) = split_id(node.text)?;
    let (remark, text) = after_remark(rest);
    let status = text.rsplit_once("Status:").map(|(_, status)| status);
    let remarks = [remark].into_iter().chain(status).map(str::to_owned).chain(struck).collect();
    Some(WrittenDecision { id, text, remarks })
}

/// Splits off a decision's id. One that is struck through comes with the remark "superseded".
fn split_id(text: &str) -> Option<(&str, &str, Option<String>)> {
    let (id, rest) = ids::split_hyphenated(text.trim_start_matches(['~', '`']))?;
    if !["AD-", "ADR-", "D-", "DEC-"].iter().any(|prefix| id.starts_with(prefix)) {
        return None;
    }
    let struck = text.starts_with("~~").then(|| format!("superseded {rest}"));
    Some((id, rest.trim_start_matches(['~', '`']), struck))
}

/// Splits ` (remark): text`.
fn after_remark(rest: &str) -> (&str, &str) {
    let bracketed = rest.trim_start().strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let (remark, text) = bracketed.unwrap_or(("", rest));
    (remark, status::after_separator(text).unwrap_or(text).trim())
}

/// The status, if `text` says that its decision no longer wholly holds.
fn superseded(text: &str) -> Option<DecisionStatus> {
    const GONE: Names = &[
        "superseded",
        "superceded",
        "replaced",
        "deprecated",
        "revoked",
        "reverted",
        "reversed",
        "obsolete",
        "withdrawn",
        "retired",
        "rejected",
        "substituíd*",
        "superad*",
        "revogad*",
        "reemplazad*",
        "sustituid*",
    ];
    let word = words::of(text).find(|word| words::is(word, GONE))?;
    let (before, after) = words::split_before(text, word);
    if words::of(before).last().is_some_and(|last| words::is(last, &["not", "não"])) {
        return None;
    }
    let near = &after[..after.floor_char_boundary(word.len() + 32)];
    let by = cited_decisions(after).next().filter(|_| near.contains("AD-")).map(str::to_owned);
    let partly =
        words::has(before, PARTLY) || words::has(near, PARTLY) || words::has(before, &["active"]);
    Some(if partly { DecisionStatus::PartlySuperseded(by) } else { DecisionStatus::Superseded(by) })
}

/// The decisions that `text`, a part of the decision `id`, says it supersedes.
fn replaces(id: &str, text: &str) -> Vec<(String, DecisionStatus)> {
    let verb = words::of(text).find(|word| words::is(word, &["supersedes", "substitui"]));
    let Some(verb) = verb else { return Vec::new() };
    let (before, after) = words::split_before(text, verb);
    let object = after[verb.len()..].split(['.', ';', ')']).next().unwrap_or_default();
    // Any word besides the ids narrows it: "supersedes the retry limit of AD-004".
    let is_id = |word: &str| words::is(word, &["ad", "and", "e"]) || ids::number(word).is_some();
    let partly = !words::of(object).all(is_id)
        || words::of(before).last().is_some_and(|w| words::is(w, PARTLY));
    let status = if partly { DecisionStatus::PartlySuperseded } else { DecisionStatus::Superseded };
    let old = cited_decisions(object).filter(|old| *old != id);
    old.map(|old| (old.to_owned(), status(Some(id.to_owned())))).collect()
}
