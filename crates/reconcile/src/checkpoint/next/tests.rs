use wtk_model::ErrorCode::{self, MissingNext, UnknownCheck, UnknownId, Usage};
use wtk_model::{Completion, Detail, ItemKind, Outcome, Record};

use crate::fixture::Fixture;
use crate::{CheckpointRequest, Many};

/// The next action that a checkpoint leaves, or why it is refused.
type Left = Result<Option<&'static str>, ErrorCode>;

/// The request that these flags make. No value has a space in it.
fn request(flags: &str) -> CheckpointRequest {
    let mut request = CheckpointRequest::default();
    for flag in flags.split_whitespace() {
        let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
        let (one, many) = (Some(value.to_owned()), Many(vec![value.to_owned()]));
        match name {
            "--next" => request.next = one,
            "--phase" => request.phase = one,
            "--because" => request.because = one,
            "--needs" => request.needs = many,
            "--independent-of" => request.independent_of = many,
            "--limit" => request.limits = many,
            "--drop" => request.drop = many,
            "--done" => request.done = true,
            _ => panic!("no row has needed {name} yet"),
        }
    }
    request
}

#[test]
fn when_a_checkpoint_needs_a_next_action() {
    let new = Fixture::after(|it| it.record = Record::default());
    let building = Fixture::after(|it| it.prove(Outcome::Pass).record.phase = Some("build".into()));
    let idle = Fixture::after(|it| it.record.next = None);
    let finished = Fixture::after(|it| {
        it.add("browser", Detail::Plain(ItemKind::Cleanup));
        it.record.next = None;
        it.record.books.done = Some(Completion { because: None });
    });

    let rows: &[(&str, &Fixture, &str, Left)] = &[
        ("new", &new, "", Err(MissingNext)),
        ("new", &new, "--next=Plan", Ok(Some("Plan"))),
        ("new", &new, "--done --because=Dropped", Ok(None)),
        ("building", &building, "", Ok(Some("Build"))),
        ("building", &building, "--limit=Push", Ok(Some("Build"))),
        ("building", &building, "--phase=build", Ok(Some("Build"))),
        ("building", &building, "--phase=verify", Err(MissingNext)),
        ("building", &building, "--phase=verify --next=Verify", Ok(Some("Verify"))),
        ("building", &building, "--needs=C1", Ok(Some("Build"))),
        ("building", &building, "--needs=C9", Err(UnknownCheck)),
        ("building", &building, "--independent-of=A9", Err(UnknownId)),
        ("building", &building, "--done", Ok(None)),
        ("building", &building, "--done --next=More", Err(Usage)),
        ("idle", &idle, "", Ok(None)),
        ("idle", &idle, "--needs=C1", Err(MissingNext)),
        ("finished", &finished, "", Err(MissingNext)),
        ("finished", &finished, "--done", Ok(None)),
        ("finished", &finished, "--drop=M1 --because=Off", Ok(None)),
        ("finished", &finished, "--done --limit=Push", Err(MissingNext)),
        ("finished", &finished, "--next=More", Ok(Some("More"))),
    ];
    for (task, fixture, flags, expected) in rows {
        let result = fixture.try_checkpoint(&request(flags));
        let left = result.as_ref().map(|record| record.next.as_deref()).map_err(|it| it.code);
        assert_eq!(left, *expected, "a {task} task: checkpoint {flags}");
    }
}
