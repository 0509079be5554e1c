//! The rows of a brief that can list very many things: checks, files and references.

use std::collections::HashMap;

use wtk_model::report::{
    Binding, BindingKind, Build, Check, Evidence, EvidenceBasis, Git, GitState,
};
use wtk_model::{CheckStatus, words};

use super::ids::ranges;

/// A list of more than this many is folded, unless the brief is whole.
const LISTED: usize = 12;

/// The tally, then each check that is left to do.
pub(super) fn checks(checks: &[Check], is_whole: bool) -> Vec<String> {
    let (passed, mut left): (Vec<&Check>, Vec<&Check>) =
        checks.iter().partition(|it| it.status == CheckStatus::Passed);
    let mut groups = passes(&passed, is_whole);
    // A few checks that each have a line of their own need no place in the tally.
    for status in CheckStatus::ALL.into_iter().filter(|_| left.len() > 3) {
        let alike: Vec<&Check> = left.iter().copied().filter(|it| it.status == status).collect();
        groups.extend((!alike.is_empty()).then(|| format!("{} {status}", ids(&alike, is_whole))));
    }
    let mut lines = Vec::from_iter(Some(groups.join("; ")).filter(|tally| !tally.is_empty()));

    left.sort_by_key(|check| check.status);
    for Check { id, claim, status, reason, .. } in left {
        let claim = words::clip(claim, 160);
        lines.push(match reason {
            Some(reason) => format!("{id} {status} ({reason}): {claim}"),
            None => format!("{id} {status}: {claim}"),
        });
    }
    lines
}

/// The `passed` checks, grouped by what each pass rests on: `C1, C2 passed (exit code 0)`.
fn passes(passed: &[&Check], is_whole: bool) -> Vec<String> {
    let mut groups = grouped(passed, grounds);
    if groups.len() > LISTED && !is_whole {
        groups =
            grouped(passed, |evidence| grounds(&Evidence { counts: None, ..evidence.clone() }));
    }
    let phrase = |(grounds, alike): (String, Vec<&Check>)| {
        format!("{} passed ({grounds})", ids(&alike, is_whole))
    };
    groups.into_iter().map(phrase).collect()
}

fn grouped<'c>(
    checks: &[&'c Check],
    key: fn(&Evidence) -> String,
) -> Vec<(String, Vec<&'c Check>)> {
    let (mut groups, mut places) = (Vec::<(String, Vec<&Check>)>::new(), HashMap::new());
    for check in checks {
        let key = check.evidence.as_ref().map(key).unwrap_or_default();
        let place = *places.entry(key.clone()).or_insert(groups.len());
        if place == groups.len() {
            groups.push((key, Vec::new()));
        }
        groups[place].1.push(check);
    }
    groups
}

fn grounds(evidence: &Evidence) -> String {
    match (evidence.basis, evidence.counts) {
        (EvidenceBasis::Tests, Some(counts)) => format!("tests: {counts}"),
        (EvidenceBasis::Tests, None) => "tests".into(),
        (EvidenceBasis::ExitCode, _) => "exit code 0".into(),
        (EvidenceBasis::Report, _) => "report".into(),
        (EvidenceBasis::Manual, _) => "observed".into(),
    }
}

fn ids(checks: &[&Check], is_whole: bool) -> String {
    let ids: Vec<&str> = checks.iter().map(|check| check.id.0.as_str()).collect();
    if is_whole || ids.len() <= LISTED { words::list(ids) } else { ranges(&ids) }
}

pub(super) fn build(Build { command, status, reason }: &Build) -> String {
    let reason = reason.as_ref().map(|reason| format!(" ({reason})")).unwrap_or_default();
    format!("`{}` {status}{reason}", words::clip(command, 160))
}

/// The branch and the uncommitted files at the checkpoint, and now if they differ.
pub(super) fn git(Git { recorded, current }: &Git, is_whole: bool) -> Vec<String> {
    let describe = |state: &GitState| {
        let files = state.uncommitted_plans.iter().chain(&state.uncommitted);
        let files = match words::some_of(files, if is_whole { usize::MAX } else { LISTED }) {
            none if none.is_empty() => "nothing uncommitted".to_owned(),
            files if state.unlisted > 0 => {
                format!("uncommitted: {files}, and {} that are not listed", state.unlisted)
            }
            files => format!("uncommitted: {files}"),
        };
        let branch =
            state.branch.as_ref().map_or("a detached HEAD".into(), |it| format!("branch {it}"));
        format!("{branch}; {files}")
    };
    let (then, now) = (recorded.as_ref().map(describe), current.as_ref().map(describe));
    let now = now.filter(|now| Some(now) != then.as_ref()).map(|now| format!("Now on {now}"));
    then.map(|then| format!("Recorded on {then}")).into_iter().chain(now).collect()
}

/// The sections and project decisions that bind, grouped by the file that has them.
pub(super) fn also_binding(binding: &[Binding], is_whole: bool) -> Vec<String> {
    fn place(binding: &Binding) -> (&str, &str) {
        binding.source.rsplit_once(':').unwrap_or((&binding.source, ""))
    }
    let of_one_file = |group: &[Binding]| {
        let file = place(&group[0]).0;
        if group[0].kind == BindingKind::Decision && group.len() > LISTED && !is_whole {
            let lines = group.iter().filter_map(|it| place(it).1.parse::<usize>().ok());
            let (first, last) = (lines.clone().min().unwrap_or(1), lines.max().unwrap_or(1));
            return format!("{} active decisions, {file}:{first}-{last}", group.len());
        }
        let titles = group.iter().map(|it| format!("{} (line {})", it.title, place(it).1));
        format!("{file}: {}", words::list(titles))
    };
    let groups = binding.chunk_by(|a, b| (a.kind, place(a).0) == (b.kind, place(b).0));
    groups.filter(|group| group[0].kind != BindingKind::ProjectItem).map(of_one_file).collect()
}
