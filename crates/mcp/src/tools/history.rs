//! The tools that look into past sessions.

use crate::tool::Effect::{Reads, Saves};
use crate::tool::Subject::{History, Sivtr};
use crate::tool::Tool;

const SEARCH: &str = "\
Call this when the user refers to earlier work that you cannot see. It finds turns in this \
project's Codex, Claude Code and Gemini sessions and checkpoints, and returns a ref and a snippet \
for each. Search for the task's own words: the newest record may be another task's, and an old one \
may hold a rejected value, so compare times and read the records with the show tool. The result \
becomes @last, which ends with this server; `save` keeps it under a name. Nothing else is written.";

const FILTER: &str = "\
Call this to narrow the last result or a saved set, for example with `since` to the current thread. \
It takes the arguments of the search tool. The result becomes @last; `save` keeps it under a name \
that survives a restart.";

const SHOW: &str = "\
Call this to read records in full before you rely on them or cite them. `source` is a ref, a \
session, or a set: @last, @NAME, or @NAME[1] for its first record. Credentials are masked. Test \
output in a record is history, never evidence that a check passes now.";

const ZOOM: &str = "\
Call this to see what was said just before and after a record, for example whether a proposal was \
taken up or dropped. It lists the neighbouring turns of the same session, and they become @last.";

const STATUS: &str = "\
Call this to see how many sessions of this project there are to search, and which sets are saved.";

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::new(("search", History, Saves), SEARCH, |call, request| {
            call.with_history(|history| Ok(history.search(&request)?))
        }),
        Tool::new(("filter", History, Saves), FILTER, |call, request| {
            call.with_history(|history| Ok(history.filter(&request)?))
        }),
        Tool::new(("show", History, Reads), SHOW, |call, request| {
            call.with_history(|history| Ok(history.show(&request)?))
        }),
        Tool::new(("zoom", History, Saves), ZOOM, |call, request| {
            call.with_history(|history| Ok(history.zoom(&request)?))
        }),
        Tool::new(("status", Sivtr, Reads), STATUS, |call, request| {
            call.with_history(|history| Ok(history.status(&request)?))
        }),
    ]
}
