//! Gemini CLI's edits and to-do lists.

use crate::logs::deed::{Deed, Done};
use crate::logs::json::Json;
use crate::logs::reader::Activity;

pub(super) const ACTIVITY: Activity = Activity {
    deed_marks: &[r#""write_file""#, r#""replace""#, r#""write_todos""#],
    deeds,
    command_marks: &[super::SHELL_TOOL],
    // Its counts are of no use, since it reports no size for the window.
    usage_marks: &[],
    usage: |_| None,
};

fn deeds(line: Json<'_>) -> Vec<Done> {
    let read = |call: Json<'_>| {
        let arguments = call.get("args");
        let deed = match (&*call.get("name").text(), &*call.get("status").text()) {
            (_, "error" | "cancelled") => return None,
            ("write_file" | "replace", _) => Deed::edit(arguments)?,
            ("write_todos", _) => Deed::list(arguments.get("todos"), "description"),
            _ => return None,
        };
        Some((call.get("id").text().into_owned(), deed))
    };
    line.get("toolCalls").items().filter_map(read).collect()
}
