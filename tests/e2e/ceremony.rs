//! How little a task asks of an agent.

use crate::sandbox::Sandbox;

const START: &str = "checkpoint t --objective 'It retries' --next 'Add it' --limit 'No push' \
    --check 'It is there' --proof 'test -e retry'";

#[test]
fn a_tasks_life_takes_five_calls_and_each_says_the_verdict() {
    let project = Sandbox::new();

    project.ok(START).says("READY").never_says("It retries");
    project.ok("checkpoint --ask 'Drop the old one'").says("BLOCKED").says("A1");
    project.ok("approve --id A1 --source chat").says("READY");
    project.write("retry", "").ok("prove").says("READY");
    project.ok("checkpoint --done").says("DONE");
}

#[test]
fn a_write_that_changes_nothing_makes_no_revision() {
    let project = Sandbox::new();
    for write in [
        START,
        "prove",
        "checkpoint --ask Drop",
        "approve --id A1 --source chat",
        "approve --scope Rename --source chat",
        "checkpoint --check Works --proof true",
        "prove --check C2 --force",
        "restore",
        "dispatch start --as a --work Part --role helper",
        "dispatch update --as a --id W1 --state sent",
        "checkpoint --done --because 'Given up'",
    ] {
        let revision = project.json(write).at("/revision").clone();
        if write.starts_with("prove") {
            // Results have their time to the second.
            std::thread::sleep(std::time::Duration::from_millis(1_100));
        }

        project.json(write);

        assert_eq!(*project.json("recover t").at("/revision"), revision, "{write}");
    }
}
