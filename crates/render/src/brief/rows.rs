//! What each row of a brief says.

use std::collections::HashSet;

use wtk_model::report::{self, ApprovalStatus, BindingKind, ChosenBy, Cited, Recovery, TaskRef};
use wtk_model::{Effect, Finding, FindingCode, Verdict, WitnessKind, words};

use super::budget::Rank::{Detail, Foremost, Weighty};
use super::budget::Row;
use super::lists::{also_binding, build, checks, git};
use super::plans;
use super::steps::{ASK, questions, repairs};

pub(super) fn of_no_task(recovery: &Recovery) -> Vec<Row> {
    if recovery.verdict == Verdict::Unrecorded {
        return vec![project(recovery), plan(recovery)];
    }
    let candidates = recovery.candidates.iter();
    let candidates =
        candidates.map(|task| format!("{} ({}, {})", task.argument, task.layout, task.handoff));
    let (label, command) = if recovery.verdict == Verdict::Ambiguous {
        ("Choose", "wtk-handoff recover TASK    (ask the user if you do not know which)")
    } else {
        (
            "Start one",
            "wtk-handoff checkpoint NAME --objective \"OBJECTIVE\" --next \"NEXT ACTION\"",
        )
    };
    let below = Some(words::some_of(&recovery.projects_below, 8)).filter(|it| !it.is_empty());
    let below = below.map(|folders| {
        format!("Projects of their own: {folders}. `wtk-handoff status --all` lists their tasks.")
    });
    let sessions = recovery.sessions.iter().map(|it| {
        format!("{} {} {}", it.reference, words::minute(it.updated), words::quoted(&it.title))
    });
    let go_on = recovery
        .sessions
        .first()
        .map(|_| "To go on with one that the user means: wtk-handoff recover --session REF".into());
    vec![
        project(recovery),
        Row::new("Candidates", Weighty, candidates),
        Row::new("Plans", Weighty, recovery.plans.iter().flat_map(|it| plans::open_plans(it))),
        Row::new("Sessions", Weighty, sessions.chain(go_on)),
        Row::new("Below", Weighty, below),
        Row::new(label, Foremost, [command.into()]),
    ]
}

fn plan(recovery: &Recovery) -> Row {
    let next = recovery.next.as_ref().map(|next| next.text.as_str());
    Row::new("Plan", Weighty, recovery.plan.iter().flat_map(|plan| plans::progress(plan, next)))
}

/// The task's limits, and the items of the project.
pub(super) fn of_limits(recovery: &Recovery) -> Vec<Row> {
    vec![Row::binding("Limits", recovery.limits.iter().map(with_id)), project(recovery)]
}

pub(super) fn project(recovery: &Recovery) -> Row {
    let items = recovery.binding.iter().filter(|it| it.kind == BindingKind::ProjectItem);
    Row::binding(
        "Project",
        items.map(|it| (None, format!("{} ({}){}", it.title, it.source, guards(&it.guards)))),
    )
}

/// What follows an item that has these `patterns`.
fn guards(patterns: &[String]) -> String {
    match words::some_of(patterns.iter().map(|pattern| format!("`{pattern}`")), 6) {
        none if none.is_empty() => none,
        patterns => format!(" [guards {patterns}]"),
    }
}

/// The next action, and what binds.
pub(super) fn of_record(recovery: &Recovery) -> Vec<Row> {
    let unchecked = recovery.next.iter().map(|it| format!("{} (unchecked)", next(it)));
    let mut rows = vec![
        Row::new("Where", Foremost, recovery.task.iter().filter_map(place)),
        Row::new("Next", Foremost, unchecked),
    ];
    rows.extend(binding(recovery));
    rows
}

fn binding(recovery: &Recovery) -> Vec<Row> {
    let set_aside = set_aside(recovery);
    let open = recovery.approvals.iter().filter(|approval| approval.status.is_open());
    let open = open.map(|it| (Some(it.id.clone()), approval(it, &set_aside)));
    let blockers =
        recovery.blockers.iter().map(|it| (Some(it.id.clone()), blocker(it, &set_aside)));
    let mut rows = vec![Row::binding("Constraints", recovery.constraints.iter().map(with_id))];
    rows.extend(of_limits(recovery));
    rows.extend([Row::binding("Approvals", open), Row::binding("Blockers", blockers)]);
    rows
}

/// Unless it `is_whole`, long lists of ids are folded.
pub(super) fn of_task(recovery: &Recovery, task: &TaskRef, is_whole: bool) -> Vec<Row> {
    let objective = Row::new("Objective", Weighty, recovery.objective.iter().map(cited));
    let cleanup =
        recovery.cleanup.iter().map(|it| format!("{} Turn the MCP server {} off", it.id, it.name));
    let cleanup = Row::new("Cleanup", Weighty, cleanup);
    let about = Row::new("Task", Detail, [about(recovery, task)]);
    let go_live = recovery
        .release_questions
        .iter()
        .map(|it| format!("No release until this is settled: {}", quoted(it)));
    let go_live = Row::new("Go-live", Weighty, go_live);
    if recovery.verdict == Verdict::Done {
        let left = recovery.plan.iter().map(plans::headline);
        return vec![
            objective,
            Row::new("Plan", Weighty, left),
            project(recovery),
            cleanup,
            go_live,
            about,
        ];
    }
    let pressing = || recovery.findings.iter().filter(|finding| finding.effect > Effect::Info);
    let settled = recovery.approvals.iter().filter(|approval| !approval.status.is_open());
    let set_aside = set_aside(recovery);
    let approval = |it: &report::Approval| approval(it, &set_aside);
    // What the user's own sections state is older than anything recorded.
    let (recorded, stated): (Vec<_>, Vec<_>) =
        recovery.decisions.iter().partition(|it| it.id.is_some());
    let since: Vec<_> = recovery.findings.iter().filter(|it| is_news(it)).collect();
    let mut rows = vec![
        Row::new(
            "Where",
            Foremost,
            place(task).map(|place| {
                format!("In {place}, not here. Work there; the paths below start from it.")
            }),
        ),
        Row::new("Next", Foremost, recovery.next.iter().map(next)),
        Row::new("Why", Weighty, pressing().flat_map(explain)),
        Row::new(ASK, Weighty, questions(pressing())),
        Row::new("Repair", Weighty, repairs(pressing())),
        objective,
        plan(recovery),
        Row::new("Ticked", Weighty, recovery.plan.iter().flat_map(plans::ticked)),
    ];
    rows.extend(binding(recovery));
    rows.extend([
        go_live,
        Row::growing("Answered", settled.map(|it| (Some(it.id.clone()), approval(it)))),
        Row::growing("Settled", stated.into_iter().chain(recorded).map(with_id)),
        Row::growing("Tried", recovery.tried.iter().map(with_id)),
        Row::new("Ended", Weighty, ended(recovery)),
        Row::new("Owner", Weighty, recovery.ownership.iter().map(owner)),
        Row::new("Delegates", Weighty, recovery.dispatches.iter().map(ToString::to_string)),
        cleanup,
        Row::new("Checks", Weighty, checks(&recovery.checks, is_whole)),
        Row::new("Build", Weighty, recovery.build.iter().map(build)),
        Row::new("Open task", Weighty, recovery.open_step.iter().map(quoted)),
        Row::new("Unverified", Detail, recovery.claims.iter().map(|claim| quoted(&claim.cited))),
        Row::new("Git", Weighty, git(&recovery.git, is_whole)),
        Row::new("Since", Weighty, self::since(&since)),
        Row::new("Runtime", Detail, recovery.runtime.iter().map(runtime)),
        Row::new(
            "Refs",
            Detail,
            recovery.refs.iter().map(|it| format!("{} {}: {}", it.id, it.kind, it.text)),
        ),
        Row::new(
            "Approach",
            Detail,
            recovery.approach.stated().map(|(label, text)| format!("{label}: {text}")),
        ),
        Row::new("Reselect", Detail, reselect(recovery)),
        Row::new("Route", Detail, recovery.route.iter().flat_map(|route| route.summary.clone())),
        Row::new("Also binding", Detail, also_binding(&recovery.binding, is_whole)),
        Row::new("Noted", Weighty, noted(recovery)),
        Row::new(
            "Notes",
            Detail,
            recovery
                .notes
                .lines()
                .filter(|it| !it.trim().is_empty())
                .map(|line| format!("> {line}")),
        ),
        Row::new("Reload", Weighty, listed(&recovery.reload)),
        about,
    ]);
    rows
}

fn listed<T: std::fmt::Display>(items: impl IntoIterator<Item = T>) -> Option<String> {
    Some(words::list(items)).filter(|list| !list.is_empty())
}

fn cited(Cited { text, source }: &Cited) -> String {
    format!("{text} ({source})")
}

/// What somebody else wrote, and where.
fn quoted(Cited { text, source }: &Cited) -> String {
    format!("{} ({source})", words::quoted(text))
}

fn next(next: &report::Next) -> String {
    let independent_of = next.independent_of.iter().filter(|id| !next.held_by.contains(id));
    next.text.clone() + &words::conditions(&next.needs, &next.after, independent_of)
}

fn explain(finding: &Finding) -> Vec<String> {
    let mut lines = vec![finding.message.clone()];
    // Lists of paths are named in the message already; a diff is not.
    if finding.code == FindingCode::ContractChanged {
        lines.extend(finding.detail.iter().map(|line| format!("  {line}")));
    }
    lines
}

fn with_id(item: &report::ItemReport) -> (Option<String>, String) {
    (item.id.clone(), entry(item))
}

fn entry(entry: &report::ItemReport) -> String {
    let cites =
        entry.cites.iter().map(|it| format!(" [{} ({})]", words::clip(&it.text, 160), it.source));
    match &entry.id {
        Some(id) => {
            format!("{id} {}{}{}", entry.text, words::joined(cites, ""), guards(&entry.guards))
        }
        None => format!("{} ({})", entry.text, entry.source),
    }
}

/// The approvals and blockers that the next action does not wait for.
fn set_aside(recovery: &Recovery) -> HashSet<&String> {
    let held_by: HashSet<_> = recovery.next.iter().flat_map(|next| &next.held_by).collect();
    let independent = recovery.next.iter().flat_map(|next| &next.independent_of);
    independent.filter(|id| !held_by.contains(id)).collect()
}

fn holding(id: &String, set_aside: &HashSet<&String>) -> &'static str {
    if set_aside.contains(id) { " It does not hold the next action." } else { "" }
}

fn approval(approval: &report::Approval, set_aside: &HashSet<&String>) -> String {
    let report::Approval { id, scope, status, source, reason, once, .. } = approval;
    let grounds =
        listed(source.iter().chain(reason)).map(|it| format!(" ({it})")).unwrap_or_default();
    let meaning = match status {
        ApprovalStatus::Granted => witness(approval),
        ApprovalStatus::Spent => " Its one call was made; another needs a new yes.".into(),
        ApprovalStatus::Withdrawn => " It is not authorized.".into(),
        _ => holding(id, set_aside).into(),
    };
    let once = if *once && *status == ApprovalStatus::Granted { " once" } else { "" };
    words::sentence(&format!("{id} {status}{once}: {scope}{grounds}"))
        + &meaning
        + &guards(&approval.guards)
}

/// Whose word a grant rests on.
fn witness(approval: &report::Approval) -> String {
    let Some(witness) = &approval.witness else {
        let is_in_contract = approval.id == report::RECEIPT;
        return if is_in_contract { "" } else { " No witness." }.into();
    };
    match (witness.kind, &witness.reference, &approval.quote) {
        (_, Some(reference), Some(quote)) => {
            format!(" Witnessed in {reference}: {}", words::quoted(quote))
        }
        (_, Some(reference), None) => format!(" Witnessed in {reference}, which is not at hand."),
        (WitnessKind::Terminal, ..) => " Witnessed: a person typed it at a terminal.".into(),
        _ => " Witnessed: a person answered the host's form.".into(),
    }
}

fn blocker(blocker: &report::Blocker, set_aside: &HashSet<&String>) -> String {
    let report::Blocker { id, text, until, .. } = blocker;
    format!(
        "{id} {} Until {}{}{}",
        words::sentence(text),
        words::sentence(until),
        holding(id, set_aside),
        guards(&blocker.guards)
    )
}

/// The latest few endings, newest first. A withdrawn request has its own row.
fn ended(recovery: &Recovery) -> Vec<String> {
    const SHOWN: usize = 5;
    let is_request = |id: &str| recovery.approvals.iter().any(|approval| approval.id == id);
    let mut ended = recovery.ended.iter().rev().filter(|it| !is_request(&it.id));
    let line = |report::Ended { id, text, because }: &report::Ended| {
        format!("{id} ({text}) was dropped: {}", words::sentence(&words::clip(because, 300)))
    };
    let mut lines: Vec<String> = ended.by_ref().take(SHOWN).map(line).collect();
    match ended.count() {
        0 => {}
        more => lines.push(format!("And {more} earlier, which `recover --json` lists.")),
    }
    lines
}

fn owner(ownership: &report::OwnershipReport) -> String {
    let offer = if ownership.token.is_some() { ", on offer" } else { "" };
    format!("{}, epoch {}{offer}", ownership.owner, ownership.epoch)
}

/// Whether a finding holds nothing and has no row of its own.
fn is_news(finding: &Finding) -> bool {
    finding.effect == Effect::Info
        && finding.subject.is_none()
        && finding.code != FindingCode::UnrecordedTurns
}

fn since(news: &[&Finding]) -> Vec<String> {
    let went_on = news
        .iter()
        .any(|it| matches!(it.code, FindingCode::HeadAdvanced | FindingCode::WorktreeChanged));
    let mut lines: Vec<_> = news.iter().map(|finding| finding.message.clone()).collect();
    if went_on {
        lines.push("Look before you start: the next action may be done already.".into());
    }
    lines
}

fn runtime(report::Runtime { id, text, last_seen }: &report::Runtime) -> String {
    let seen = last_seen.map_or_else(|| "at an unknown time".into(), words::minute);
    format!("{id} {text} (last seen {seen}; it may have ended)")
}

fn reselect(recovery: &Recovery) -> Option<String> {
    listed(&recovery.reselect)
        .map(|list| format!("Chosen earlier and not active now; choose afresh: {list}"))
}

/// What hand-written notes say comes next, for as long as no checkpoint says so.
fn noted(recovery: &Recovery) -> Vec<String> {
    if recovery.next.is_some() {
        return Vec::new();
    }
    let fields = [("Next step", &recovery.noted_next), ("Blockers", &recovery.noted_blockers)];
    fields
        .into_iter()
        .filter_map(|(label, field)| Some(format!("{label}: {}", quoted(field.as_ref()?))))
        .collect()
}

fn about(recovery: &Recovery, task: &TaskRef) -> String {
    let phase = recovery.phase.as_ref().map(|phase| format!("phase {phase}"));
    let revision = recovery.revision.map(|revision| format!("revision {revision}"));
    let time = recovery.checkpointed_at.map(|at| format!("checkpointed {}", words::minute(at)));
    let facts = [Some(task.layout.to_string()), phase, revision, time];
    let rule = why_chosen(task).map(|rule| format!("; {rule}")).unwrap_or_default();
    words::list(facts.into_iter().flatten()) + &rule
}

/// The other worktree or project that has `task`.
pub fn place(task: &TaskRef) -> Option<String> {
    let folder =
        task.project.as_ref().filter(|folder| *folder != ".").map(|it| format!("the folder {it}"));
    let worktree = task.checkout.as_ref().map(|root| format!("the worktree {root}"));
    Some(words::joined(folder.into_iter().chain(worktree), " of ")).filter(|it| !it.is_empty())
}

/// The rule that chose `task`, unless it was named.
fn why_chosen(task: &TaskRef) -> Option<String> {
    let rule = match task.chosen_by? {
        ChosenBy::Name => return None,
        ChosenBy::Session => "this session checkpointed it last",
        ChosenBy::Branch => "it is the one checkpointed on this branch",
        ChosenBy::Pointer => "the project's handoff points to it",
        ChosenBy::Only => "it is the only unfinished task",
        ChosenBy::Project => "it is the project's own handoff",
    };
    Some(format!("chosen because {rule}"))
}
