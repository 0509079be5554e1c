//! What an agent is told about using this program.

/// What an agent is told about when and how to checkpoint, as one page of Markdown.
///
/// Its `sh` examples run in order in a new Git repository.
pub const INSTRUCTIONS: &str = include_str!("instructions.md");

/// The same, as a skill that hosts load when its description fits.
pub(crate) const SKILL: &str = concat!(
    "\
---
name: wtk-handoff
description: Checkpoint long coding work and recover it, checked against the repository. Use when a phase ends, the scope changes, \
you stop or hand work to another agent, and after a compaction or a resumed session. Not for trivial work.
---

",
    include_str!("instructions.md")
);
