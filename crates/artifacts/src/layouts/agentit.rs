//! Agentit's state file, in either of its forms and as agents have reshaped it.

use wtk_markdown::Node;
use wtk_model::{Approach, Binding, Contract, Layout, Notes, Source, Statement, TaskId};

use super::{Artifacts, Home, LayoutRow};
use crate::agentit::{STATE_FILE, is_unfilled, sections};
use crate::folder::Folder;
use crate::page::Page;
use crate::parts::{criteria, handoff, objective, terms};
use crate::prose::fields::{self, Field};
use crate::prose::words::{self, Names};

pub(super) const ROW: LayoutRow = LayoutRow {
    layout: Layout::Agentit,
    home: Home::OwnFile,
    marks_a_project: |dir| dir.join(STATE_FILE).is_file(),
    discover: |folder, found| {
        if folder.settings.state_file.is_some() || folder.has(STATE_FILE) {
            found.add(TaskId::new(Layout::Agentit, NAME), folder.is_linked(state_file(folder)));
        }
        Ok(())
    },
    handoff: |folder, _| state_file(folder).to_owned(),
    extent: |folder, _| vec![state_file(folder).to_owned()],
    name_at: |folder, path| (path == state_file(folder)).then_some(NAME),
    require_spelling: |_, _, _| Ok(()),
    read: |task, page, _| Ok(page.map_or_else(|| Artifacts::missing(task), read)),
    verifications: |_| Vec::new(),
};

/// The name of the one task.
const NAME: &str = "agentit";

const CONSTRAINTS: Names =
    &["constraint*", "explicit user constraint*", "user constraint*", "preserve"];
const QUESTIONS: Names = &["open questions*", "blockers*", "open decisions*"];

/// The fields that record a choice, and the kind of thing chosen.
const SELECTIONS: [(Names, &str); 6] = [
    (&["relevant packs", "pack", "packs", "domain pack"], "pack"),
    (&["selected skills*", "skill", "skills"], "skill"),
    (&["selected tools", "tool", "tools"], "tool"),
    (&["selected references", "reference", "references"], "reference"),
    (&["worker ownership", "worker", "workers"], "worker"),
    (&["mcp set", "mcp", "mcps", "mcp servers"], "mcp"),
];

fn state_file(folder: &Folder) -> &str {
    folder.settings.state_file.as_deref().unwrap_or(STATE_FILE)
}

fn read(page: &Page) -> Artifacts {
    let fields = fields::of(page, page.document.nodes());
    let labelled = |names| fields.iter().filter(move |field| field.is(names));
    let in_sections =
        |names| page.sections(names).flat_map(|section| filled(page, section.nodes()));
    let stated = |labels, titles| {
        labelled(labels).flat_map(|field| values(page, field)).chain(in_sections(titles)).collect()
    };

    let non_goals = labelled(&["non goals"]).map(|field| (field.label, values(page, field)));
    let headed = page.sections(&["non goals", "out of scope"]);
    let non_goals = non_goals.chain(headed.map(|s| (s.title(), filled(page, s.nodes()))));
    let mut questions: Vec<_> = page
        .sections(QUESTIONS)
        .flat_map(|section| handoff::blockers(page, section.nodes()))
        .collect();
    if questions.is_empty() {
        questions.extend(labelled(&["blocked"]).flat_map(|field| values(page, field)));
        questions.retain(|question| !words::is_none(&question.text));
    }
    let contract = Contract {
        files: vec![page.path.to_owned()],
        objective: goal(page).or_else(|| objective::stated(page)),
        criteria: criteria::number(stated(&["success criteria"], &["success criteria"])),
        constraints: stated(CONSTRAINTS, terms::CONSTRAINTS),
        binding: non_goals
            .filter(|(_, entries)| !entries.is_empty())
            .map(|(title, entries)| Binding { title: page.statement(title), entries })
            .collect(),
        questions,
        problems: missing_sections(page).into_iter().collect(),
        ..Contract::default()
    };
    let claims = in_sections(&["verification", "verification so far"]);
    let first = |labels| labelled(labels).flat_map(|field| values(page, field)).next();
    let approach = Approach {
        complexity: first(&["complexity"]).map(|it| it.text),
        risk: first(&["risk"]).map(|it| it.text),
        topology: first(&["topology", "implementation topology"]).map(|it| it.text),
        review: None,
    };
    let notes = Notes {
        approach,
        next_is_the_action: true,
        // They are the contract's questions here, and count once.
        blockers: Vec::new(),
        decisions: in_sections(&["decisions", "user direction", "user decisions"]).collect(),
        claims: claims.filter(|claim| !words::is_named(&claim.text, &["still needed"])).collect(),
        selections: fields.iter().flat_map(selections).collect(),
        ..handoff::of_state(page)
    };
    Artifacts { contract, notes }
}

/// The whole section is the goal, which often goes on in a list.
fn goal(page: &Page) -> Option<Statement> {
    let parts = page.statements(page.section(&["goal"])?.nodes());
    parts.into_iter().reduce(|mut all, next| {
        let is_closed = all.text.ends_with(['.', ':', ';', ',', '!', '?']);
        all.text.extend([if is_closed { " " } else { "; " }, &next.text]);
        all
    })
}

/// A team shapes its own document as it likes, so only Agentit's file is held to its form.
fn missing_sections(page: &Page) -> Option<Statement> {
    let missing = sections(page.document.source()).missing();
    if page.path != STATE_FILE || missing.is_empty() {
        return None;
    }
    Some(Statement {
        text: format!("Agentit needs sections with exactly these names: {}", missing.join(", ")),
        source: Source { path: page.path.to_owned(), line: 1 },
    })
}

/// The entries of `nodes` that are not as the template left them.
fn filled<'a>(page: &Page, nodes: impl Iterator<Item = Node<'a>>) -> Vec<Statement> {
    let says_none = |text| fields::split(text).is_some_and(|(_, value)| words::is_only_none(value));
    page.statements(nodes.filter(|node| !is_unfilled(node.text) && !says_none(node.text)))
}

/// A field's value, or each item under it.
fn values(page: &Page, field: &Field) -> Vec<Statement> {
    let (inline, _) = page.unmarked(field.inline);
    let mut values = filled(page, field.below.iter().copied());
    if !words::is_placeholder(inline) && !words::is_only_none(inline) {
        values.push(page.statement(inline));
    }
    values
}

/// The kinds and names of what `field` says was chosen.
fn selections(field: &Field) -> Vec<(String, String)> {
    let kind_of = |label| SELECTIONS.iter().find(|(names, _)| words::is_named(label, names));
    let Some(&(_, kind)) = kind_of(field.label) else { return Vec::new() };
    let value = words::one_line(&field.value());
    let mut chosen = Vec::new();
    for group in value.split(';').map(str::trim) {
        // One field holds three kinds: `skills: a, b; tools: c`.
        let own = fields::split(group).and_then(|(label, rest)| Some((kind_of(label)?.1, rest)));
        let (kind, group) = own.unwrap_or((kind, group));
        let names: Vec<_> = match kind {
            _ if words::is_none(group) || words::is_placeholder(group) => continue,
            "worker" => vec![group],
            _ if group.contains('`') => words::code_spans(group).collect(),
            _ => {
                group.split(['(', ')']).step_by(2).flat_map(|part| part.split([',', '+'])).collect()
            }
        };
        for name in names.iter().map(|name| name.trim().trim_end_matches('.')) {
            let is_document = name.contains("://") || name.rsplit('.').next() == Some("md");
            let kind =
                if kind == "skill" && own.is_none() && is_document { "reference" } else { kind };
            if !name.is_empty() {
                chosen.push((kind.to_owned(), name.to_owned()));
            }
        }
    }
    chosen
}
