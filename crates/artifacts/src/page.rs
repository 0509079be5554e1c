//! One parsed file, and the ways in which every reader looks into it.

use std::ops::Range;

use wtk_markdown::{Document, Node, NodeKind, Section, Text};
use wtk_model::{Source, Statement};

use crate::prose::archive;
use crate::prose::status::{self, StatusMark};
use crate::prose::words::{self, Names};
use crate::{Error, Files};

/// A file that exists.
pub(crate) struct File {
    pub(crate) path: String,
    text: Text,
}

impl File {
    pub(crate) fn load(files: &dyn Files, path: String) -> Result<Option<Self>, Error> {
        Ok(files.text(&path)?.map(|text| Self { path, text }))
    }

    pub(crate) fn text(&self) -> &str {
        self.text.as_str()
    }

    pub(crate) fn page(&self) -> Page<'_> {
        let document = Document::parse(self.text.as_str());
        let has_title = document.sections().filter(|section| section.level() == 1).count() == 1;
        Page { path: &self.path, document, has_title, archived: Vec::new() }
    }
}

/// A parsed file. Every `piece` given to it is a slice of one of its nodes.
pub(crate) struct Page<'a> {
    pub(crate) path: &'a str,
    pub(crate) document: Document<'a>,
    /// Whether level 1 is the file's title, and not the level of its sections.
    has_title: bool,
    /// The bytes that give no section, entry or field, in order.
    archived: Vec<Range<usize>>,
}

impl Page<'_> {
    /// The same page, less what it keeps only as history.
    pub(crate) fn without_archive(self) -> Self {
        Self { archived: archive::ranges(&self.document, self.has_title), ..self }
    }

    /// Whether the byte at `offset` is not archived.
    pub(crate) fn is_current(&self, offset: usize) -> bool {
        let before = &self.archived[..self.archived.partition_point(|range| range.start <= offset)];
        before.last().is_none_or(|range| range.end <= offset)
    }

    /// Whether nothing before the byte at `offset` is archived.
    pub(crate) fn is_above_archive(&self, offset: usize) -> bool {
        self.archived.first().is_none_or(|first| offset < first.start)
    }

    /// The source of `range`, less what is archived.
    pub(crate) fn current_source(&self, Range { mut start, end }: Range<usize>) -> String {
        let (source, mut kept) = (self.document.source(), String::new());
        for archived in self.archived.iter().filter(|it| it.start < end) {
            kept += source.get(start..archived.start).unwrap_or_default();
            start = start.max(archived.end);
        }
        kept + source.get(start..end).unwrap_or_default()
    }

    /// The section with the earliest of `names` that any has.
    pub(crate) fn section(&self, names: Names) -> Option<Section<'_>> {
        let ranked = self.document.sections().filter_map(|s| Some((self.rank(&s, names)?, s)));
        ranked.min_by_key(|(rank, _)| *rank).map(|(_, section)| section)
    }

    /// The sections with any of `names`, less those inside another of them.
    pub(crate) fn sections(&self, names: Names) -> impl Iterator<Item = Section<'_>> {
        let mut end = 0;
        self.document.sections().filter(move |section| {
            let wanted = section.range().start >= end && self.rank(section, names).is_some();
            if wanted {
                end = section.range().end;
            }
            wanted
        })
    }

    /// A file's title often starts with a section's name, as in `Goal tracker - plan`.
    fn rank(&self, section: &Section, names: Names) -> Option<usize> {
        if self.has_title && section.level() == 1 {
            return None;
        }
        words::rank(section.title(), names).filter(|_| self.is_current(section.range().start))
    }

    /// The nodes above the first heading that is not the title.
    pub(crate) fn intro(&self) -> impl Iterator<Item = Node<'_>> + Clone {
        let is_title = |node: &Node| node.kind == NodeKind::Heading(1);
        let mut nodes = self.document.nodes().peekable();
        nodes.next_if(is_title);
        nodes.take_while(|node| !is_heading(node))
    }

    pub(crate) fn line(&self, piece: &str) -> usize {
        self.document.line_at(self.document.offset_of(piece).unwrap_or_default())
    }

    pub(crate) fn source(&self, piece: &str) -> Source {
        Source { path: self.path.to_owned(), line: self.line(piece) }
    }

    pub(crate) fn statement(&self, piece: &str) -> Statement {
        self.statement_at(piece, piece)
    }

    /// `text`, said where `piece` is.
    pub(crate) fn statement_at(&self, piece: &str, text: &str) -> Statement {
        Statement { text: words::one_line(text), source: self.source(piece) }
    }

    /// `piece` without the status marks at its ends, and what they said.
    pub(crate) fn unmarked<'p>(&self, piece: &'p str) -> (&'p str, Option<StatusMark>) {
        status::unmark(piece, |word| self.document.starts_bold(word))
    }

    /// What `nodes` say, one statement for each row, item and paragraph that says something.
    pub(crate) fn entries<'p>(&self, nodes: impl Iterator<Item = Node<'p>>) -> Vec<PageEntry<'p>> {
        const BOOKKEEPING: Names = &["status", "estado", "done", "result", "n", "no"];
        let mut kept = Vec::new();
        let entries = nodes.filter(|node| self.is_current(node.offset)).filter_map(|node| {
            let mut done = matches!(node.kind, NodeKind::Item { ticked: true, .. });
            match node.kind {
                NodeKind::Heading(_) => return None,
                NodeKind::Header => {
                    let tells = |title: &str| title != "#" && !words::is_named(title, BOOKKEEPING);
                    kept = node.cells().map(tells).collect();
                    return None;
                }
                NodeKind::Paragraph | NodeKind::Item { .. } | NodeKind::Row => {}
            }
            let mut said = Vec::new();
            for (column, cell) in node.cells().enumerate() {
                let (text, status) = self.unmarked(cell);
                done |= status == Some(StatusMark::Done);
                if !text.is_empty()
                    && (node.kind != NodeKind::Row || kept.get(column) == Some(&true))
                {
                    said.push(text);
                }
            }
            let first = said.first().filter(|first| !words::is_placeholder(first))?;
            Some(PageEntry { node, statement: self.statement_at(first, &said.join(" | ")), done })
        });
        entries.collect()
    }

    /// The same, less the entries that only say "none".
    pub(crate) fn statements<'p>(&self, nodes: impl Iterator<Item = Node<'p>>) -> Vec<Statement> {
        let statements = self.entries(nodes).into_iter().map(|entry| entry.statement);
        statements.filter(|statement| !words::is_only_none(&statement.text)).collect()
    }
}

/// A row, item or paragraph.
pub(crate) struct PageEntry<'a> {
    pub(crate) node: Node<'a>,
    pub(crate) statement: Statement,
    /// Whether it is ticked or marked as done.
    pub(crate) done: bool,
}

/// A table's row, with the header that names its columns.
#[derive(Clone, Copy)]
pub(crate) struct TableRow<'a> {
    pub(crate) node: Node<'a>,
    header: Node<'a>,
}

impl<'a> TableRow<'a> {
    pub(crate) fn first(&self) -> &'a str {
        self.node.cells().next().unwrap_or_default()
    }

    /// The cell in the column with the earliest of `names` that any has.
    pub(crate) fn cell(&self, names: Names) -> Option<&'a str> {
        self.cell_after(0, names)
    }

    /// The same, not counting the first `skipped` columns.
    pub(crate) fn cell_after(&self, skipped: usize, names: Names) -> Option<&'a str> {
        let cells = self.header.cells().zip(self.node.cells()).skip(skipped);
        let ranked = cells.filter_map(|(title, cell)| Some((words::rank(title, names)?, cell)));
        ranked.min_by_key(|(rank, _)| *rank).map(|(_, cell)| cell)
    }
}

/// The rows of every table in `nodes` that has a column with one of `names`.
pub(crate) fn rows<'a>(
    nodes: impl Iterator<Item = Node<'a>>,
    names: Names,
) -> impl Iterator<Item = TableRow<'a>> {
    /// No title is this long, and each row looks at all of them.
    const LONGEST_HEADER: usize = 1_000;
    let mut header = None;
    nodes.filter_map(move |node| {
        if node.kind == NodeKind::Header {
            let wanted = node.cells().any(|title| words::is_named(title, names));
            header = (wanted && node.text.len() <= LONGEST_HEADER).then_some(node);
        }
        if node.kind != NodeKind::Row {
            return None;
        }
        Some(TableRow { node, header: header? })
    })
}

pub(crate) fn is_heading(node: &Node) -> bool {
    matches!(node.kind, NodeKind::Heading(_))
}

pub(crate) fn is_item(node: &Node) -> bool {
    matches!(node.kind, NodeKind::Item { .. })
}
