//! The terms on which work is done: constraints, binding sections and blocking questions.

use wtk_model::{Binding, Contract};

use crate::page::{self, Page};
use crate::prose::fields;
use crate::prose::status::{self, StatusMark};
use crate::prose::words::{self, Names};

pub(crate) const CONSTRAINTS: Names = &["constraints", "restrições", "restricciones"];
const BINDING: Names = &[
    "landing",
    "decided",
    "out of scope",
    "non goals",
    "fora de escopo",
    "fora do escopo",
    "fuera de alcance",
    "fuera del alcance",
];

/// Adds the terms that `page` states to `contract`.
pub(crate) fn read(page: &Page, contract: &mut Contract) {
    for section in page.sections(CONSTRAINTS) {
        contract.constraints.extend(page.statements(section.nodes()));
    }
    let sections = page.sections(BINDING).map(|section| Binding {
        title: page.statement(page.unmarked(section.title()).0),
        entries: page.statements(section.nodes()),
    });
    let binding = sections.chain(binding_sources(page));
    contract.binding.extend(binding.filter(|binding| !binding.entries.is_empty()));

    for row in page::rows(page.document.nodes(), &["kind"]) {
        let questions = match words::slug(row.cell(&["kind"]).unwrap_or_default()).as_str() {
            "blocks" => &mut contract.questions,
            "blocks-go-live" | "blocks-golive" | "blocks-release" => {
                &mut contract.release_questions
            }
            _ => continue,
        };
        let answered = row.cell(&["status"]).and_then(status::of_value) == Some(StatusMark::Done);
        if let Some((question, mark)) = row.cell(&["question"]).map(|cell| page.unmarked(cell))
            && !(answered || mark == Some(StatusMark::Done) || question.starts_with("~~"))
            && !(words::is_only_none(question) || words::is_placeholder(question))
        {
            questions.push(page.statement(question));
        }
    }
}

/// The entries of `Sources` that are marked as binding.
fn binding_sources(page: &Page) -> Option<Binding> {
    let (title, mut entries) = if let Some(section) = page.section(&["sources"]) {
        (section.title(), page.statements(section.nodes()))
    } else {
        let fields = fields::of(page, page.intro());
        let field = fields::find(&fields, &["sources"])?;
        (field.label, page.statements(field.below.iter().copied()))
    };
    entries.retain(|entry| {
        let previous = [""].into_iter().chain(words::of(&entry.text));
        let mut pairs = previous.zip(words::of(&entry.text));
        pairs.any(|(before, word)| {
            words::is(word, &["binding"]) && !words::is(before, &["non", "not"])
        })
    });
    Some(Binding { title: page.statement(title), entries })
}
