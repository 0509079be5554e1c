//! The instruction files that are wholly ours.
//!
//! Each ends in a seal: a digest of the text above it. A page whose seal holds was written by some
//! release of ours and may be replaced or removed. Any other is the user's work, and stays.

use wtk_model::Digest;

use crate::INSTRUCTIONS;

const SKILL_FRONT_MATTER: &str = "\
---
name: wtk-handoff
description: Checkpoint long coding work and recover it, checked against the repository. Use when a phase ends, the scope changes, \
you stop or hand work to another agent, and after a compaction or a resumed session. Not for trivial work.
---

";

/// Cursor can lose what a hook injects, and has no event for a resumed chat.
const CURSOR_RULE: &str = "\
---
description: Recover work in progress with wtk-handoff
alwaysApply: true
---

If this conversation was summarised or resumed and you have seen no wtk-handoff brief since, run
`wtk-handoff recover` before you continue. The wtk-handoff skill says when to checkpoint.
";

const SEAL_START: &str =
    "\n<!-- Written by `wtk-handoff install`, which leaves an edited copy alone. ";

#[derive(Clone, Copy)]
pub(super) enum Page {
    Skill,
    CursorRule,
}

impl Page {
    /// The text that should stand where `existing` does; `None` if that is the user's to keep.
    pub(super) fn install(self, existing: Option<&str>) -> Option<String> {
        let current = sealed(&match self {
            Self::Skill => format!("{SKILL_FRONT_MATTER}{INSTRUCTIONS}"),
            Self::CursorRule => CURSOR_RULE.to_owned(),
        });
        match existing {
            Some(text) if with_lf(text) == current => Some(text.to_owned()),
            Some(text) if !is_ours(text) => None,
            _ => Some(current),
        }
    }
}

pub(super) fn is_ours(text: &str) -> bool {
    let text = with_lf(text);
    text.rsplit_once(SEAL_START).is_some_and(|(body, _)| sealed(body) == text)
}

fn sealed(body: &str) -> String {
    let body = with_lf(body);
    format!("{body}{SEAL_START}{} -->\n", Digest::of([&body]))
}

/// Git may check a page out with either line ending.
fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n")
}

#[cfg(test)]
mod tests {
    use super::{Page, sealed};

    #[test]
    fn an_earlier_release_is_replaced_unless_it_was_edited() {
        let earlier = sealed("Earlier advice.\n");
        assert_eq!(Page::Skill.install(Some(&earlier)), Page::Skill.install(None));
        assert_eq!(Page::Skill.install(Some(&earlier.replace("advice", "orders"))), None);
        assert_eq!(Page::Skill.install(Some(&format!("{earlier}More.\n"))), None);
    }
}
