//! A file of ours that Git never sees. It has notes and no contract: the record states that.

use wtk_model::Layout;

use super::{Artifacts, Home, LayoutRow};
use crate::page::Page;
use crate::parts::handoff;

/// Private tasks belong to a checkout, so whoever keeps that lists them.
pub(super) const ROW: LayoutRow = LayoutRow {
    layout: Layout::Private,
    home: Home::OwnFile,
    marks_a_project: |_| false,
    discover: |_, _| Ok(()),
    handoff: |_, name| format!(".wtk-handoff/tasks/{name}.md"),
    extent: |_, _| Vec::new(),
    name_at: |_, _| None,
    require_spelling: |_, _, _| Ok(()),
    read: |_, page, _| Ok(read(page)),
    verifications: |_| Vec::new(),
};

fn read(page: Option<&Page>) -> Artifacts {
    Artifacts { notes: page.map(handoff::of_checklist).unwrap_or_default(), ..Artifacts::default() }
}
