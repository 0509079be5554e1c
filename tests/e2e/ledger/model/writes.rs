//! The steps that write the task. Their ids come from `recover`, and never from the model.

#![expect(clippy::unnecessary_wraps, reason = "all steps have one type")]

use super::facts::Status;
use super::world::{Item, World};

impl World {
    pub(super) fn add(&mut self) -> Option<()> {
        let kind = self.rng.choice(["constraint", "limit", "blocker", "decision"]).unwrap();
        let until = if kind == "blocker" { " --until released" } else { "" };
        let text = self.fresh(kind);

        self.restore_if_missing();
        self.write(
            "checkpoint",
            &format!("--{kind} {text}{until}"),
            Some((&text, Status::Standing)),
        );
        Some(())
    }

    pub(super) fn drop_item(&mut self) -> Option<()> {
        let Item { list, id, text, .. } =
            self.choose(|item| item.list != "dispatches" && item.status != Status::Withdrawn)?;
        let status = if list == "approvals" { Status::Withdrawn } else { Status::Ended };

        self.write("checkpoint", &format!("--drop {id} --because lifted"), Some((&text, status)));
        Some(())
    }

    pub(super) fn ask(&mut self) -> Option<()> {
        let scope = self.fresh("request");

        self.restore_if_missing();
        self.write("checkpoint", &format!("--ask {scope}"), Some((&scope, Status::Pending)));
        Some(())
    }

    pub(super) fn grant(&mut self) -> Option<()> {
        self.answer("", Status::Granted)
    }

    pub(super) fn deny(&mut self) -> Option<()> {
        self.answer(" --deny", Status::Denied)
    }

    pub(super) fn prove(&mut self) -> Option<()> {
        self.restore_if_missing();
        self.write("prove", "--check C1 --force", None);
        Some(())
    }

    pub(super) fn dispatch(&mut self) -> Option<()> {
        self.restore_if_missing();

        // Nothing is dispatched while something holds the next action.
        let holds = |item: &&Item| {
            item.list == "blockers" || matches!(item.status, Status::Pending | Status::Denied)
        };
        let open: Vec<_> = self.items.iter().filter(holds).map(|item| item.id.as_str()).collect();
        if !open.is_empty() {
            let flags = format!("--next Delegate --independent-of {}", open.join(","));
            self.write("checkpoint", &flags, None);
        }

        let work = self.fresh("work");
        let flags = format!("--work {work} --role implementer");
        self.write("dispatch start", &flags, Some((&work, Status::Standing)));
        Some(())
    }

    pub(super) fn end_dispatch(&mut self) -> Option<()> {
        let Item { id, text, .. } = self.choose(|item| item.list == "dispatches")?;

        let flags = format!("--id {id} --state returned");
        self.write("dispatch update", &flags, Some((&text, Status::Ended)));
        Some(())
    }

    fn answer(&mut self, flag: &str, status: Status) -> Option<()> {
        let Item { id, text, .. } = self.choose(|item| item.list == "approvals")?;

        // With a new source, the same answer again is a new fact.
        let flags = format!("--id {id} --source {}{flag}", self.fresh("chat"));
        self.write("approve", &flags, Some((&text, status)));
        Some(())
    }

    /// Some item that `fits`, in a block that is ready to be written.
    fn choose(&mut self, fits: fn(&Item) -> bool) -> Option<Item> {
        let fitting: Vec<_> = self.items.iter().filter(|item| fits(item)).collect();
        let text = self.rng.choice(fitting)?.text.clone();

        // A write may give the item another id.
        self.restore_if_missing();
        self.items.iter().find(|item| item.text == text).cloned()
    }

    /// Any other write over a missing block may turn its grants into requests.
    fn restore_if_missing(&mut self) {
        if self.block_is_missing {
            self.write("restore", "", None);
        }
    }
}
