//! The `Handoff` section: where our block goes, and what people wrote beside it.

use std::ops::Range;

use wtk_markdown::{Document, Node, NodeKind, Section, closed, without_blocks};
use wtk_model::{Notes, Source, Statement};

use crate::agentit::is_unfilled;
use crate::page::{Page, is_heading};
use crate::prose::fields::{self, Field};
use crate::prose::ids;
use crate::prose::status::{self, StatusMark};
use crate::prose::words::{self, Names};

pub(crate) const FEATURE: Names =
    &["feature", "active feature", "current feature", "feature atual"];
const NEXT: Names = &[
    "next step*",
    "next action*",
    "next",
    "próximo passo",
    "próximos passos",
    "próxima ação",
    "próximo paso",
    "próximos pasos",
    "siguiente*",
    "next phase",
    "open items",
];
const BLOCKERS: Names = &[
    "blockers",
    "blocker",
    "current blockers",
    "active blockers",
    "open blockers",
    "blocked",
    "blocked by",
    "blocked on",
    "bloqueios*",
    "bloqueadores",
    "bloqueos",
    "impedimentos",
];
const BRANCH: Names = &["branch", "branch /*", "branch atual", "current branch", "rama"];
/// The parts of a state file that say where the work stands.
const STANDING: Names = &[
    "current*",
    "active*",
    "status",
    "project status",
    "in progress",
    "now",
    "focus",
    "next*",
    "recent progress",
    "progress",
    "pending",
    "todo*",
    "open*",
    "blockers",
    "sessão atual",
    "estado*",
    "foco*",
    "em andamento",
    "trabalho atual",
    "próxim*",
    "bloque*",
];

/// The section that holds a file's blocks.
///
/// That is `## Handoff`; or else the first of level 2 whose heading starts with `Handoff` or
/// `Session Handoff`; or else a `Handoff` of another level that is not the file's title. Letter
/// case does not count.
pub fn handoff_section<'a>(document: &'a Document) -> Option<Section<'a>> {
    let ranked = document.sections().filter_map(|section| {
        let title = section.title().trim_start_matches(|c: char| !c.is_alphanumeric());
        let is_exact = title.eq_ignore_ascii_case("handoff");
        let rank = match section.level() {
            2 if is_exact => 0,
            2 if words::is(title, &["handoff*", "session handoff*"]) => 1,
            1 if is_exact && !section.nodes().any(|node| is_heading(&node)) => 2,
            3.. if is_exact => 2,
            _ => return None,
        };
        Some((rank, section))
    });
    ranked.min_by_key(|(rank, _)| *rank).map(|(_, section)| section)
}

/// The bytes of the handoff section, or none.
pub(super) fn range(page: &Page) -> Range<usize> {
    handoff_section(&page.document).map_or(0..0, |section| section.range())
}

/// Inserts `block` at the top of the handoff section, which is added at the end if there is none.
pub fn place_block(text: &str, block: &str) -> String {
    match handoff_section(&Document::parse(text)) {
        Some(section) => wtk_markdown::insert_block(text, &section, block),
        None => wtk_markdown::append_section(text, "Handoff", block),
    }
}

/// The notes of a checklist. Each builder adds below the last, so the last of a field counts.
pub(crate) fn of_checklist(page: &Page) -> Notes {
    let Some(section) = handoff_section(&page.document) else { return Notes::default() };
    let mut fields = fields::of(page, section.nodes());
    fields.reverse();
    let mut notes = from_fields(page, &fields);
    add_section(page, &section, section.body(), &mut notes);
    notes
}

/// The notes of a state file, which may have sections of their own in place of fields.
pub(crate) fn of_state(page: &Page) -> Notes {
    let fields = state_fields(page);
    let mut notes = from_fields(page, &fields);
    if let Some(section) = handoff_section(&page.document) {
        add_section(page, &section, section.body(), &mut notes);
    }
    if notes.text.is_empty() {
        for field in fields.iter().filter(|field| field.is(STANDING) || field.is(FEATURE)) {
            if let Some(Statement { text, source }) = field.statement(page) {
                let line = format!("{}: {text}", words::one_line(field.label));
                add(&mut notes, &line, [line.as_str()], source);
            }
        }
        let handoff = range(page);
        for section in page.sections(STANDING).filter(|section| section.level() <= 2) {
            // A section of level 1 takes in the heading that our first write adds.
            let Range { start, end } = section.range();
            let end = if start < handoff.start { end.min(handoff.start) } else { end };
            if section.nodes().any(|node| !is_heading(&node) && !is_unfilled(node.text)) {
                add_section(page, &section, start..end, &mut notes);
            }
        }
    }
    if fields::find(&fields, NEXT).is_none() {
        notes.next = page.section(NEXT).and_then(|section| first_action(page, section.nodes()));
    }
    if fields::find(&fields, BLOCKERS).is_none() {
        let section = page.section(BLOCKERS);
        notes.blockers = section.map(|section| blockers(page, section.nodes())).unwrap_or_default();
    }
    notes
}

/// The fields of a state file's handoff section, then those at its top.
pub(crate) fn state_fields<'a>(page: &'a Page) -> Vec<Field<'a>> {
    let section = handoff_section(&page.document);
    let mut fields = section.map_or_else(Vec::new, |section| fields::of(page, section.nodes()));
    fields.extend(fields::of(page, page.intro()));
    fields
}

/// The blockers that `nodes` list, less those that are marked as over.
pub(crate) fn blockers<'a>(
    page: &Page,
    nodes: impl Iterator<Item = Node<'a>> + Clone,
) -> Vec<Statement> {
    // `### B-001: No API key` is one blocker, whatever stands under it.
    let numbered =
        nodes.clone().filter(|n| is_heading(n) && ids::split_hyphenated(n.text).is_some());
    let mut entries = page.entries(numbered.map(|node| Node { kind: NodeKind::Paragraph, ..node }));
    if entries.is_empty() {
        let says_none =
            |first: Node| first.kind == NodeKind::Paragraph && words::is_none(first.text);
        if nodes.clone().next().is_some_and(says_none) {
            return Vec::new();
        }
        let is_over =
            |node: &Node| is_heading(node) && status::of_value(node.text) == Some(StatusMark::Done);
        entries = page.entries(nodes.take_while(|node| !is_over(node)));
    }
    let open = entries.into_iter().filter(|entry| !entry.done).map(|entry| match entry.node.kind {
        NodeKind::Row => {
            Statement { text: blocker_in_row(&entry.statement.text), ..entry.statement }
        }
        _ => entry.statement,
    });
    open.filter(is_a_blocker).collect()
}

fn is_a_blocker(Statement { text, .. }: &Statement) -> bool {
    let has_exception = words::of(text).nth(1).is_some_and(|it| words::is(it, &["but", "except"]));
    let says_none = words::is_none(text) || words::is(text.trim_end_matches('.'), &["all clear"]);
    has_exception || !(says_none || text.starts_with("~~"))
}

/// What a table's row says is blocked, without its id, its date or the bars between its cells.
fn blocker_in_row(row: &str) -> String {
    let is_id = |cell: &str| {
        ids::split(cell).or(ids::split_hyphenated(cell)).is_some_and(|(_, rest)| rest.is_empty())
    };
    let says_something = |cell: &&str| cell.contains(char::is_alphabetic) && !is_id(cell);
    row.split(" | ").filter(says_something).collect::<Vec<_>>().join("; ")
}

/// A whole file of notes, as written.
pub(crate) fn sibling(page: &Page) -> Option<Statement> {
    let text = as_written(&page.current_source(0..page.document.source().len()));
    let source = Source { path: page.path.to_owned(), line: 1 };
    (!text.is_empty()).then_some(Statement { text, source })
}

fn from_fields(page: &Page, fields: &[Field]) -> Notes {
    let value = |names| fields::find(fields, names)?.statement(page);
    let blockers = fields::find(fields, BLOCKERS).map(|field| match field.inline {
        "" => blockers(page, field.below.iter().copied()),
        _ => Vec::from_iter(field.statement(page).filter(is_a_blocker)),
    });
    let says_more =
        |it: &Statement| !words::is_only_none(&it.text) || words::of(&it.text).nth(2).is_some();
    Notes {
        feature: value(FEATURE),
        next: value(NEXT).filter(says_more),
        is_idle: fields::find(fields, FEATURE).is_some_and(|field| says_idle(&field.value())),
        blockers: blockers.unwrap_or_default(),
        branch: value(BRANCH).and_then(branch_name),
        ..Notes::default()
    }
}

/// The name that a value such as `main, 34 commits` or ``on `feat/x` (pushed)`` starts with.
fn branch_name(Statement { text, source }: Statement) -> Option<Statement> {
    let word = text.split(' ').find(|word| !words::is(word, &["on", "branch"]))?;
    let name =
        words::code_spans(word).next().unwrap_or(word).trim_end_matches([',', ';', '.', ':']);
    let is_name =
        !words::is_none(&text) && !words::is(name, &["unknown", "detached", "not", "pending"]);
    is_name.then(|| Statement { text: name.to_owned(), source })
}

/// The first item that is not done; with no list, the first paragraph.
fn first_action<'a>(
    page: &Page,
    nodes: impl Iterator<Item = Node<'a>> + Clone,
) -> Option<Statement> {
    let has_list = nodes.clone().any(|node| node.depth > 0 && !node.quoted);
    let actions = nodes.filter(|node| !has_list || node.depth == 1 && !node.quoted);
    let action = page.entries(actions).into_iter().find(|entry| !entry.done)?.statement;
    (!words::is_only_none(&action.text)).then_some(action)
}

/// Whether the value of a `Feature` field says that there is none. An empty field says nothing.
fn says_idle(value: &str) -> bool {
    const IDLE: Names = &["idle", "no feature*", "sem feature*", "sin feature*"];
    !value.is_empty() && (words::is_none(value) || words::is_named(value, IDLE))
}

fn add_section(page: &Page, section: &Section, range: Range<usize>, notes: &mut Notes) {
    let text = as_written(&page.current_source(range.clone()));
    let has_heading = range.start == section.range().start;
    let first = if has_heading { None } else { section.nodes().next() };
    let line = page.document.line_at(first.map_or(section.range().start, |node| node.offset));
    let within = section.nodes().take_while(|node| node.offset < range.end);
    let words = within.filter(|node| page.is_current(node.offset)).flat_map(|node| node.cells());
    if !text.is_empty() {
        add(notes, &text, words, Source { path: page.path.to_owned(), line });
    }
}

fn add<'a>(
    notes: &mut Notes,
    text: &str,
    words: impl IntoIterator<Item = &'a str>,
    source: Source,
) {
    if !notes.text.is_empty() {
        notes.text.push_str("\n\n");
    }
    notes.text.push_str(text);

    for word in words.into_iter().flat_map(str::split_ascii_whitespace) {
        if !notes.words.is_empty() {
            notes.words.push(' ');
        }
        notes.words.push_str(word);
    }
    notes.source.get_or_insert(source);
}

/// A fence left open is closed, as our first write will close it.
fn as_written(source: &str) -> String {
    closed(&without_blocks(source)).trim().replace("\r\n", "\n").replace('\r', "\n")
}
