//! The tools that look into past sessions.

use crate::schema::Hints;
use crate::tool::Effect::{Reads, Saves};
use crate::tool::Subject::{History, Sivtr};
use crate::tool::Tool;

const SEARCH: &str = "\
Call when the user refers to earlier work that you cannot see. Finds turns in this project's agent \
sessions and checkpoints. The newest may be another task's, and an old one may hold a rejected \
value: read them with the show tool. The result becomes @last; `save` keeps it under a name.";

const SEARCH_HINTS: Hints = &[
    ("exclude", "A regex"),
    ("exclude_current", "Leave out this session"),
    ("hybrid", "Unsupported"),
    ("in_field", "For `match_regex`"),
    ("last", "A duration, such as 90m"),
    ("latest", "Keep the N newest matches"),
    ("query", "Words that must all occur"),
    ("semantic", "Unsupported"),
    ("since", "A date, a time or an age such as 2h"),
    ("source", "all, a host, handoff, a ref, or a set: @last, @NAME[1..3]"),
];

const FILTER: &str = "\
Narrows @last, or the set in `source`, with the arguments of the search tool. The result becomes \
@last; `save` keeps it under a name.";

const SHOW: &str = "\
Reads records in full; do so before you rely on them. `source` is a ref, a session or a set: @last, \
@NAME[1]. Test output in a record is history, never evidence that a check passes now.";

const SHOW_HINTS: Hints = &[("offset", "An earlier `next_offset`")];

const ZOOM: &str = "\
Lists the turns around the records in `source`, by default @last: was a proposal taken up or \
dropped? They become @last.";

const ZOOM_HINTS: Hints = &[("context", "Turns on each side")];

const STATUS: &str = "\
Call this to see how many sessions of this project there are to search, and which sets are saved.";

pub(super) fn tools() -> Vec<Tool> {
    vec![
        Tool::new(("search", History, Saves), (SEARCH, SEARCH_HINTS), |call, request| {
            call.with_history(|history| Ok(history.search(&request)?))
        }),
        Tool::new(("filter", History, Saves), (FILTER, &[]), |call, request| {
            call.with_history(|history| Ok(history.filter(&request)?))
        }),
        Tool::new(("show", History, Reads), (SHOW, SHOW_HINTS), |call, request| {
            call.with_history(|history| Ok(history.show(&request)?))
        }),
        Tool::new(("zoom", History, Saves), (ZOOM, ZOOM_HINTS), |call, request| {
            call.with_history(|history| Ok(history.zoom(&request)?))
        }),
        Tool::new(("status", Sivtr, Reads), (STATUS, &[]), |call, request| {
            call.with_history(|history| Ok(history.status(&request)?))
        }),
    ]
}
