//! Checks written as lines: `**C1** - claim`, `Proof: …`, `Inputs: …` and `Run NAME: …`.

use std::collections::HashSet;

use wtk_markdown::{Node, NodeKind};

use super::handoff;
use super::proof::{self, SharedCommands};
use crate::page::{Page, is_heading, is_item};
use crate::prose::status::{self, StatusMark};
use crate::prose::words::{self, Names};
use crate::prose::{fields, ids};

pub(super) const PROOF: Names = &["proof", "proofs", "prova", "provas", "prueba", "pruebas"];

/// A line or row that may be a check.
pub(super) struct CheckDraft<'a> {
    pub(super) id: &'a str,
    pub(super) claim: &'a str,
    /// A table's cell of criteria.
    pub(super) cites: &'a str,
    pub(super) proofs: Vec<&'a str>,
    /// What follows each `Inputs:`.
    pub(super) inputs: Vec<&'a str>,
    pub(super) status: Option<StatusMark>,
    /// Whether it stands where a check with no proof is still a check, and not a note on one.
    pub(super) stands_alone: bool,
}

/// Reads the lines that define checks, proofs and shared commands, anywhere in a file.
pub(super) struct Lines<'a> {
    page: &'a Page<'a>,
    is_id: fn(&str) -> bool,
    pub(super) drafts: Vec<CheckDraft<'a>>,
    pub(super) runs: SharedCommands<'a>,
    /// The lines on which a `Proof:` was read.
    pub(super) proofs_at: HashSet<usize>,
    /// The line of the last `Run` with no code span, whose command is all the rest of that line.
    bare_run_line: usize,
    /// Whether a `Proof:` now belongs to the last draft.
    open: bool,
    /// Whether the last piece was of an `Inputs:` line, which a list may go on with.
    is_in_inputs: bool,
}

/// What a piece of a node starts with.
#[derive(Clone, Copy, PartialEq)]
enum Opener {
    Check,
    Proof,
    Inputs,
    Run,
    Text,
}

impl Opener {
    fn follows_a_claim(self) -> bool {
        matches!(self, Self::Proof | Self::Inputs)
    }
}

impl<'a> Lines<'a> {
    pub(super) fn read(page: &'a Page, is_id: fn(&str) -> bool) -> Self {
        let mut lines = Self {
            page,
            is_id,
            drafts: Vec::new(),
            runs: SharedCommands::new(),
            proofs_at: HashSet::new(),
            bare_run_line: 0,
            open: false,
            is_in_inputs: false,
        };
        let notes = handoff::range(page);
        let checks = page.section(&["checks", "checklist"]).map_or(0..0, |section| section.range());
        for node in page.document.nodes() {
            if node.quoted || matches!(node.kind, NodeKind::Header | NodeKind::Row) {
                continue;
            }
            lines.open &= !matches!(node.kind, NodeKind::Heading(1 | 2));
            let stands_alone = checks.contains(&node.offset)
                || node.kind == NodeKind::Paragraph && !notes.contains(&node.offset);
            for (opener, piece) in lines.pieces(&node) {
                lines.take(opener, piece, &node, stands_alone);
            }
        }
        lines
    }

    fn take(&mut self, opener: Opener, piece: &'a str, node: &Node, stands_alone: bool) {
        if opener == Opener::Proof {
            self.proofs_at.insert(self.page.line(piece));
        }

        let lists_inputs =
            self.is_in_inputs && opener == Opener::Text && is_item(node) && piece.starts_with('`');
        self.is_in_inputs = opener == Opener::Inputs || lists_inputs;

        let last = if self.open { self.drafts.last_mut() } else { None };
        match (opener, last) {
            (Opener::Proof, Some(draft)) => {
                draft.proofs.extend(split_proof(piece).filter(|p| !p.is_empty()));
            }
            (Opener::Inputs, Some(draft)) => {
                draft.inputs.extend(split_inputs(piece).filter(|it| !it.is_empty()));
            }
            (Opener::Text, Some(draft)) if lists_inputs => draft.inputs.push(piece),
            (Opener::Text, Some(draft)) if !is_heading(node) && !mentions_id(piece) => {
                draft.status = draft.status.or_else(|| proof::remark(self.page, piece));
            }
            (Opener::Run, _) => {
                let Some((name, value)) = proof::split_run(piece) else { return };
                let line = self.page.line(piece);
                if line != self.bare_run_line {
                    self.bare_run_line = if value.starts_with('`') { 0 } else { line };
                    if let Some(command) = proof::command(self.page, value) {
                        self.runs.insert(name, command);
                    }
                }
            }
            (Opener::Check, _) => {
                let Some((id, claim, mark)) = self.split_check(piece, true) else { return };
                let ticked = matches!(node.kind, NodeKind::Item { ticked: true, .. })
                    && piece.as_ptr() == node.text.as_ptr();
                let status = if ticked { Some(StatusMark::Done) } else { mark };
                self.drafts.push(CheckDraft {
                    id,
                    claim,
                    cites: "",
                    proofs: Vec::new(),
                    inputs: Vec::new(),
                    status,
                    stands_alone,
                });
                self.open = true;
            }
            (Opener::Proof | Opener::Inputs | Opener::Text, _) => {}
        }
    }

    /// Cuts a node at each label. A formatter may have joined its lines or broken them elsewhere,
    /// so a label also counts in the middle of a line where prose would not have one.
    fn pieces(&self, node: &Node<'a>) -> Vec<(Opener, &'a str)> {
        const HEADER: Names = &["profile", "plan", "build", "risk", "run *"];
        let text = node.text;
        let is_bold = |piece| self.page.document.starts_bold(piece);
        let in_header =
            fields::split(text).is_some_and(|(label, _)| words::is_named(label, HEADER));
        let mut pieces = Vec::new();
        let (mut opener, mut start, mut bold_ids) = (Opener::Text, 0, false);
        for (at, word) in words::spaced(text) {
            let (rest, starts_line) = (&text[at..], words::starts_line(text, at));
            if !starts_line && !word.starts_with(|c: char| c.is_ascii_uppercase()) {
                continue;
            }
            // Wrapped prose may start a line with "run test:unit".
            let opens_run_line = word == "Run" && starts_line && opener != Opener::Check;
            let next = if word == "Proof:" || starts_line && split_proof(rest).is_some() {
                Opener::Proof
            } else if (starts_line || word == "Inputs:") && split_inputs(rest).is_some() {
                Opener::Inputs
            } else if !is_item(node)
                && (at == 0 || in_header || opens_run_line)
                && proof::split_run(rest).is_some()
            {
                Opener::Run
            } else if in_header
                && opener == Opener::Run
                && words::is_named(word, HEADER)
                && word.ends_with(':')
            {
                Opener::Text
            } else if (starts_line || opener.follows_a_claim() && is_bold(word))
                && let Some((id, ..)) = self.split_check(rest, at == 0)
                && (is_bold(id) || !bold_ids || opener.follows_a_claim())
            {
                bold_ids = is_bold(id);
                Opener::Check
            } else {
                continue;
            };
            if at > 0 {
                pieces.push((opener, &text[start..at]));
            }
            (opener, start) = (next, at);
        }
        pieces.push((opener, &text[start..]));
        pieces
    }

    /// Splits `C1 - claim`, with any marks around the id. `C1-C4 closed` is no check.
    ///
    /// A bold id that opens its paragraph needs no dash.
    fn split_check(
        &self,
        text: &'a str,
        opens: bool,
    ) -> Option<(&'a str, &'a str, Option<StatusMark>)> {
        /// Marks are short, and this runs on every line.
        const REACH: usize = 120;
        let is_bold = |piece: &str| self.page.document.starts_bold(piece);
        let head = &text[..text.floor_char_boundary(REACH)];
        let (head, before) = status::leading(head.trim_start_matches('~'), is_bold);
        let (id, rest) = ids::split(head).filter(|(id, _)| (self.is_id)(id))?;
        let (unmarked, after) = status::leading(rest, is_bold);
        let is_range = rest.starts_with(['-', '–']) && ids::split_range(head)?.1 != rest;
        let claim = match status::after_separator(unmarked) {
            _ if is_range => return None,
            _ if after.is_some() => unmarked,
            Some(claim) => claim,
            None if opens && is_bold(id) && rest.starts_with(['.', ' ', '\n']) => {
                unmarked.trim_start_matches(['.', '·', ' '])
            }
            None => return None,
        };
        Some((id, words::split_before(text, claim).1, before.max(after)))
    }
}

fn split_proof(text: &str) -> Option<&str> {
    let (label, rest) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
    rest.strip_prefix(':').filter(|_| words::is(label, PROOF)).map(str::trim)
}

/// What follows `Inputs:`, if that is a code span or nothing. In prose the word means a test's own data.
fn split_inputs(text: &str) -> Option<&str> {
    let (label, rest) = text.split_at_checked("Inputs:".len())?;
    Some(rest.trim()).filter(|rest| {
        label.eq_ignore_ascii_case("inputs:") && (rest.is_empty() || rest.starts_with('`'))
    })
}

fn mentions_id(text: &str) -> bool {
    words::of(text).any(|word| ids::split(word).is_some())
}
