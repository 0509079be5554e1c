//! Reads what a plan is for, and what binds it.

use wtk_markdown::{Node, NodeKind};
use wtk_model::{Binding, Source, Statement};

use crate::page::{Page, is_heading};
use crate::parts::objective;
use crate::prose::fields;
use crate::prose::words::{self, Names};
use crate::{Disk, paths};

/// The labels of the lines at the top of a plan, which change as it is worked on.
const HEADER: Names = &[
    "status",
    "date",
    "created",
    "updated",
    "last updated",
    "author",
    "owner",
    "branch",
    "progress",
];

/// The first paragraph under a heading or a label with one of `names`.
pub(super) fn stated(page: &Page, names: Names) -> Option<Statement> {
    let in_section = page.section(names).and_then(|it| objective::opening(page, it.nodes()));
    in_section.or_else(|| {
        let fields = fields::of(page, page.document.nodes().filter(|node| !is_heading(node)));
        objective::in_field(page, fields::find(&fields, names)?)
    })
}

/// The objective at the place with one of `names`; or else the first prose paragraph, or the title.
pub(super) fn objective(page: &Page, names: Names) -> Option<Statement> {
    let is_prose = |node: &Node| {
        let source = page.document.source();
        let line = &source[source[..node.offset].rfind(['\n', '\r']).map_or(0, |end| end + 1)..];
        let opens_plainly = !line.trim_start().starts_with(['*', '_', '<', '@']);
        let is_header =
            fields::split(node.text).is_some_and(|(label, _)| words::is_named(label, HEADER));
        node.kind == NodeKind::Paragraph
            && node.depth == 0
            && !node.quoted
            && opens_plainly
            && !is_header
    };
    let prose = || objective::opening(page, page.document.nodes().filter(is_prose));
    let title = || page.document.nodes().find(is_heading).map(|node| page.statement(node.text));
    stated(page, names).or_else(prose).or_else(title).filter(|it| !it.text.is_empty())
}

/// The section or the labelled text with one of `names`. None of its entries may change or go.
pub(super) fn requirements(page: &Page, names: Names) -> Option<Binding> {
    let binding = if let Some(section) = page.section(names) {
        Binding { title: title(page, section.title()), entries: page.statements(section.nodes()) }
    } else {
        let fields = fields::of(page, page.document.nodes());
        let field = fields::find(&fields, names)?;
        let mut entries = page.statements(field.below.iter().copied());
        entries.extend(field.statement(page).filter(|_| field.below.is_empty()));
        Binding { title: title(page, field.label), entries }
    };
    Some(binding).filter(|binding| !binding.entries.is_empty())
}

/// The same for a part that binds, and that may change as the work goes on.
pub(super) fn guidance(page: &Page, names: Names) -> Option<Binding> {
    requirements(page, names).map(|binding| Binding { entries: Vec::new(), ..binding })
}

/// `entries` as the requirements called `title`, which start where the first of them is.
pub(super) fn listed(title: &str, entries: Vec<Statement>) -> Option<Binding> {
    let source = entries.first()?.source.clone();
    Some(Binding { title: Statement { text: title.to_owned(), source }, entries })
}

/// A part of a file that binds, and that may change as the work goes on.
pub(super) fn reference(title: &str, path: String, line: usize) -> Binding {
    Binding {
        title: Statement { text: title.to_owned(), source: Source { path, line } },
        entries: Vec::new(),
    }
}

/// The same for the whole file `name` of `folder`, if it is there.
pub(super) fn whole_file(disk: &Disk, title: &str, folder: &str, name: &str) -> Option<Binding> {
    let path = Some(paths::join(folder, name)).filter(|path| disk.has(path))?;
    Some(reference(title, path, 1))
}

/// A heading without its remark, such as "(mandatory)".
fn title(page: &Page, heading: &str) -> Statement {
    page.statement_at(heading, &words::one_line(heading.split('(').next().unwrap_or(heading)))
}
