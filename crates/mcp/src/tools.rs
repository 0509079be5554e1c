//! The tools. A description is all that tells an agent when to call one.

mod history;
mod ownership;
mod record;

use crate::tool::Tool;

pub(crate) fn all() -> Vec<Tool> {
    [record::tools(), ownership::tools(), history::tools()].into_iter().flatten().collect()
}
