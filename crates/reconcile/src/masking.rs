//! Keeps the credentials in users' files out of recoveries and records.
//!
//! Text that comes through a command is refused if it has one. Files and commit messages are
//! written by others, and so is a hand edit of the block.

use std::borrow::Cow;

use wtk_model::report::Recovery;
use wtk_model::{Approach, Detail, Finding, Item, Ledger, Record, Standpoint};

/// Masks every text of `recovery` that can come from a file or a commit, its findings aside.
pub(crate) fn mask_credentials(recovery: &mut Recovery) {
    // No `..` here: a new field must be thought about.
    let Recovery {
        phase,
        objective,
        next,
        plan: _,
        plans: _,
        finished,
        constraints,
        limits,
        decisions,
        tried,
        ended,
        runtime,
        refs,
        approvals,
        blockers,
        release_questions,
        checks,
        build,
        open_step,
        claims,
        binding,
        approach,
        reselect,
        cleanup,
        notes,
        noted_next,
        noted_blockers,
        findings: _,
        verdict: _,
        landed: _,
        revision: _,
        checkpointed_at: _,
        task: _,
        candidates: _,
        projects_below: _,
        sessions: _,
        session: _,
        git: _,
        route: _,
        ownership: _,
        dispatches: _,
        reload,
    } = recovery;

    mask(reload.iter_mut().chain([notes]));
    mask([phase, finished, &mut approach.risk, &mut approach.topology].into_iter().flatten());
    mask(&mut approach.review);
    let cited = [objective, noted_next, noted_blockers, open_step].into_iter().flatten();
    mask(cited.chain(release_questions).map(|it| &mut it.text));
    mask(build.iter_mut().flat_map(|it| it.reason.iter_mut().chain([&mut it.command])));
    mask(next.iter_mut().map(|it| &mut it.text));
    mask(ended.iter_mut().flat_map(|it| [&mut it.text, &mut it.because]));
    mask(runtime.iter_mut().map(|it| &mut it.text));
    mask(refs.iter_mut().map(|it| &mut it.text));
    mask(blockers.iter_mut().flat_map(|it| [&mut it.text, &mut it.until]));
    mask(claims.iter_mut().map(|it| &mut it.cited.text));
    mask(binding.iter_mut().map(|it| &mut it.title));
    mask(reselect.iter_mut().map(|it| &mut it.name));
    mask(cleanup.iter_mut().map(|it| &mut it.name));
    for entry in [constraints, limits, decisions, tried].into_iter().flatten() {
        mask(entry.cites.iter_mut().map(|it| &mut it.text).chain([&mut entry.text]));
    }
    for approval in approvals {
        mask(approval.source.iter_mut().chain(&mut approval.reason).chain([&mut approval.scope]));
    }
    for check in checks {
        mask(check.reason.iter_mut().chain(&mut check.inputs).chain([&mut check.claim]));
    }
}

/// `finding` as it is shown to a caller at `standpoint`. It may quote a user's file.
pub fn presented(mut finding: Finding, standpoint: &Standpoint) -> Finding {
    mask(finding.detail.iter_mut().chain(&mut finding.question).chain([&mut finding.message]));
    Finding { repair: finding.repair.seen_from(standpoint), ..finding }
}

/// Masks what a hand edit may have typed into `record`, so that no later revision keeps it.
pub(crate) fn mask_hand_edits(record: &mut Record) {
    let Record { next, phase, objective, items, approach, remarks, .. } = record;
    let Approach { complexity, risk, topology, review } = approach;
    mask([next, phase, objective, complexity, risk, topology, review].into_iter().flatten());
    mask(remarks);
    for Item { text, detail, .. } in items {
        mask([text]);
        if let Detail::Blocker { until: more } | Detail::Check { proof: more, .. } = detail {
            mask([more]);
        }
    }
}

/// Masks the facts of a copy, which anybody may have written.
pub(crate) fn mask_ledger(ledger: &mut Ledger) {
    mask(ledger.texts_mut());
}

fn mask<'a>(texts: impl IntoIterator<Item = &'a mut String>) {
    for text in texts {
        if let Cow::Owned(masked) = wtk_secrets::mask(text) {
            *text = masked;
        }
    }
}
