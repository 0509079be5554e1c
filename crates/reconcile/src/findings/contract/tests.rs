use wtk_model::report::FrozenRoute;
use wtk_model::{Decision, DecisionStatus, Detail, ItemKind, Record, TaskId};

use crate::fixture::{
    CHECKLIST, Fixture, Row, assert_findings, check, digest, object, said, source,
};
use crate::{Kept, Missing, RouteFacts};

fn assert_rows(rows: &[Row<&[&str]>]) {
    assert_findings(|it| it.state().contract_findings(), rows);
}

#[test]
fn a_term_may_be_added_or_ticked_but_not_changed() {
    const CHANGED: &[&str] = &["contract-changed Stale: checkpoint retry"];
    assert_rows(&[
        ("nothing happened", |_| {}, &[]),
        ("a check is ticked", |it| it.contract.checks[0].ticked = Some(source()), &[]),
        ("a check is added", |it| it.contract.checks.insert(0, check("C2")), &[]),
        ("a line is wrapped", |it| it.contract.objective = Some(said("Uploads\nretry")), &[]),
        ("a new objective", |it| it.contract.objective = Some(said("Uploads fail")), CHANGED),
        ("a check is reworded", Fixture::reword_check, CHANGED),
        ("a proof is removed", |it| it.contract.checks[0].proofs.clear(), CHANGED),
        ("a check is removed", |it| it.contract.checks.clear(), CHANGED),
        (
            "no check can be read",
            |it| it.contract.unreadable = Some(source()),
            &[r#"checks-unreadable Info: "$EDITOR" retry/checks.md"#],
        ),
        (
            "a part cannot be read",
            |it| it.contract.problems.push(said("C1 is used twice")),
            &[r#"contract-problem Info: "$EDITOR" retry/checks.md"#],
        ),
    ]);
}

/// The file's terms go with it, and that must not be found as a change too.
fn lose(it: &mut Fixture, path: &str, kept: Option<Kept>) {
    it.contract.checks.clear();
    it.observed.missing.push(Missing { path: path.into(), kept });
}

fn start_without_objective(it: &mut Fixture) -> &mut Fixture {
    it.record = Record::default();
    it.contract.objective = None;
    it
}

#[test]
fn a_missing_contract_blocks() {
    const RESTATE: &[&str] =
        &[r#"contract-missing Blocked: checkpoint retry --objective "OBJECTIVE""#];
    assert_rows(&[
        (
            "a commit has the file",
            |it| lose(it, CHECKLIST, Some(Kept::InCommit(object(1)))),
            &["contract-missing Blocked: git restore --source=1111111 -- retry/checks.md"],
        ),
        (
            "a sparse checkout leaves it out",
            |it| lose(it, CHECKLIST, Some(Kept::OutsideCheckout)),
            &["contract-missing Blocked: git sparse-checkout add retry"],
        ),
        (
            "the block's own file is lost",
            |it| lose(it, CHECKLIST, None),
            &[r#"contract-missing Blocked: checkpoint retry --done --because "WHY""#],
        ),
        ("another file is lost", |it| lose(it, "retry/plan.md", None), RESTATE),
        ("the objective is gone", |it| it.contract.objective = None, RESTATE),
        (
            "there never was one",
            |it| _ = start_without_objective(it),
            &[concat!(
                "contract-missing Blocked: ",
                r#"checkpoint retry --objective "OBJECTIVE" --next "NEXT ACTION""#
            )],
        ),
        (
            "the project needs none",
            |it| start_without_objective(it).task.id = TaskId::project(),
            &[],
        ),
    ]);
}

/// Gives AD-001 this status, in a log where AD-002 holds.
fn log_decision(it: &mut Fixture, status: DecisionStatus) -> &mut Fixture {
    let logged = |id: &str, status| Decision { id: id.into(), statement: said("Back off"), status };
    it.decisions = vec![logged("AD-001", status), logged("AD-002", DecisionStatus::Active)];
    it
}

fn supersede(it: &mut Fixture) -> &mut Fixture {
    log_decision(it, DecisionStatus::Superseded(Some("AD-002".into())))
}

fn decide(it: &mut Fixture, text: &str) {
    it.add(text, Detail::Plain(ItemKind::Decision));
}

#[test]
fn a_cited_decision_must_still_hold() {
    use DecisionStatus::{Active, PartlySuperseded};

    assert_rows(&[
        ("it holds", |it| decide(log_decision(it, Active), "See AD-001"), &[]),
        ("a part holds", |it| decide(log_decision(it, PartlySuperseded(None)), "See AD-001"), &[]),
        ("nobody cites it", |it| _ = supersede(it), &[]),
        ("its successor is cited too", |it| decide(supersede(it), "AD-002 ends AD-001"), &[]),
        ("the project has no log", |it| decide(it, "See AD-001"), &[]),
        (
            "an item cites one that is superseded",
            |it| decide(supersede(it), "See AD-001"),
            &[concat!(
                "decision-superseded Stale: checkpoint retry --drop D1 ",
                r#"--because "AD-001 was superseded by AD-002" --decision "WHAT HOLDS NOW""#
            )],
        ),
        (
            "an item cites one that the log lacks",
            |it| decide(log_decision(it, Active), "See AD-009"),
            &[concat!(
                "decision-superseded Stale: checkpoint retry --drop D1 ",
                r#"--because "AD-009 is not in the decision log" --decision "WHAT HOLDS NOW""#
            )],
        ),
        (
            "the contract cites one that is superseded",
            |it| {
                it.contract.constraints.push(said("Follow AD-001"));
                supersede(log_decision(it, Active).checkpoint());
            },
            &["decision-superseded Stale: checkpoint retry"],
        ),
    ]);
}

fn review(it: &mut Fixture) -> &mut Fixture {
    it.record.books.reviewed = Some(it.state().under_review());
    it
}

#[test]
fn a_review_speaks_for_the_decisions_and_the_approach_that_it_saw() {
    const STALE: &[&str] =
        &[r#"review-stale Stale: checkpoint retry --review "WHO REVIEWED IT, AND THEIR VERDICT""#];
    assert_rows(&[
        ("no review", |it| decide(it, "Use a queue"), &[]),
        ("the code changed", |it| _ = review(it).edit_code(), &[]),
        ("a new decision", |it| decide(review(it), "Use a queue"), STALE),
        ("a new risk", |it| review(it).record.approach.risk = Some("Data loss".into()), STALE),
    ]);
}

fn freeze<'a>(it: &'a mut Fixture, provider: &str, differences: &[&str]) -> &'a mut Fixture {
    let differences = differences.iter().map(ToString::to_string).collect();
    let frozen = FrozenRoute { snapshot: provider.into(), differences, summary: Vec::new() };
    it.route = Some(RouteFacts { path: "workflow.json".into(), digest: digest(provider), frozen });
    it
}

fn checkpoint_route(it: &mut Fixture) -> &mut Fixture {
    freeze(it, "claude", &[]).checkpoint()
}

#[test]
fn the_frozen_route_must_stay_and_the_settings_need_not() {
    const CHANGED: &[&str] = &["route-changed Stale: checkpoint retry"];
    assert_rows(&[
        ("frozen before the checkpoint", |it| _ = checkpoint_route(it), &[]),
        ("frozen after it", |it| _ = freeze(it, "claude", &[]), &[]),
        ("replaced", |it| _ = freeze(checkpoint_route(it), "codex", &[]), CHANGED),
        ("gone", |it| checkpoint_route(it).route = None, CHANGED),
        (
            "the settings differ",
            |it| _ = freeze(checkpoint_route(it), "claude", &["the model"]),
            &["route-config-changed Info: route show retry"],
        ),
    ]);
}
