//! The tools. A description is all that tells an agent when to call one.

mod custody;
mod history;
mod record;

use crate::tool::Tool;

pub(crate) fn all() -> Vec<Tool> {
    [record::tools(), custody::tools(), history::tools()].into_iter().flatten().collect()
}
