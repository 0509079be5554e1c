//! Any text as the files of every route: what is read is well formed, and is the same with other
//! line endings or with our block in it. A form feed parts the handoff file from all the others.

#![no_main]

use std::collections::HashSet;
use std::io;

use wtk_artifacts::{Artifacts, Files, decisions, place_block, read};
use wtk_fuzz::{BLOCK, has_markers};
use wtk_model::{Decision, Layout, Task, TaskId};

const HANDOFF: &str = ".specs/STATE.md";
const TASKS: [(Layout, &str); 6] = [
    (Layout::Lean, "a"),
    (Layout::Modular, "a"),
    (Layout::Project, "a"),
    (Layout::Project, "project"),
    (Layout::Agentit, "agentit"),
    (Layout::Private, "a"),
];

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (handoff, other) = input.split_once('\x0c').unwrap_or((input, ""));
    let Some(plain) = read_all(handoff, other) else { return };
    if !handoff.contains('\r') {
        let windows = read_all(&handoff.replace('\n', "\r\n"), other);
        assert_same(&format!("{windows:?}"), &format!("{:?}", Some(&plain)));
    }
    if !has_markers(handoff) && !handoff.starts_with('\u{feff}') {
        let written = read_all(&place_block(handoff, BLOCK), other);
        assert_same(&without_lines(written.as_ref()), &without_lines(Some(&plain)));
    }
});

type Read = (Vec<Artifacts>, Vec<Decision>);

struct Project<'a> {
    handoff: &'a str,
    other: &'a str,
}

impl Files for Project<'_> {
    fn read(&self, path: &str) -> io::Result<Option<Vec<u8>>> {
        assert!(!path.starts_with('/') && path.split('/').all(|part| part != ".."), "{path}");
        let text = if path == HANDOFF { self.handoff } else { self.other };
        Ok((path == HANDOFF || !text.is_empty()).then(|| text.into()))
    }
}

fn read_all(handoff: &str, other: &str) -> Option<Read> {
    // A NUL makes a file UTF-16 or binary, which the `splice` target covers.
    if handoff.contains('\0') {
        return None;
    }
    let files = Project { handoff, other };
    let all = TASKS.into_iter().map(|(route, name)| {
        let task = Task { id: TaskId::new(route, name), handoff: HANDOFF.into() };
        let artifacts = read(&task, &files).ok()?;
        assert_well_formed(&artifacts, &files);
        Some(artifacts)
    });
    Some((all.collect::<Option<_>>()?, decisions(HANDOFF, &files).ok()?))
}

fn assert_well_formed(Artifacts { contract, notes }: &Artifacts, files: &Project) {
    let checks: HashSet<_> = contract.checks.iter().map(|check| &check.id).collect();
    assert_eq!(checks.len(), contract.checks.len());
    assert!(contract.slices.iter().flat_map(|slice| &slice.checks).all(|id| checks.contains(id)));
    let criteria: HashSet<_> = contract.criteria.iter().map(|criterion| &criterion.id).collect();
    assert_eq!(criteria.len(), contract.criteria.len());

    let statements = (contract.checks.iter().map(|check| &check.claim))
        .chain(contract.criteria.iter().map(|criterion| &criterion.statement))
        .chain(contract.binding.iter().flat_map(|binding| &binding.entries))
        .chain(
            [&contract.constraints, &contract.questions, &contract.problems].into_iter().flatten(),
        )
        .chain(&notes.blockers)
        .chain([&contract.objective, &notes.next].into_iter().flatten());
    for statement in statements {
        assert!(!statement.text.contains(['\n', '\r', '\0']), "{statement:?}");
        let text = if statement.source.path == HANDOFF { files.handoff } else { files.other };
        let lines = text.matches(['\n', '\r']).count() + 1;
        assert!((1..=lines).contains(&statement.source.line), "{statement:?}");
    }
}

fn without_lines(read: Option<&Read>) -> String {
    let all = format!("{read:?}");
    all.split("line")
        .map(|part| part.trim_start_matches(|c| matches!(c, ':' | ' ' | '0'..='9')))
        .collect()
}

/// Names the first field that differs, since the whole fills pages.
fn assert_same(left: &str, right: &str) {
    for (left, right) in left.split(", ").zip(right.split(", ")) {
        assert_eq!(left, right);
    }
    assert_eq!(left.len(), right.len());
}
