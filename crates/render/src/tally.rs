//! Checks in one line. A block stores this wording.

use std::borrow::Borrow;

use wtk_model::report::Check;
use wtk_model::{CheckStatus, words};

/// The checks by status: `C1, C2 passed; C3 open`.
pub(crate) fn tally(checks: &[impl Borrow<Check>]) -> String {
    let mut groups = Vec::new();
    for status in CheckStatus::ALL {
        let alike = checks.iter().map(Borrow::borrow).filter(|check| check.status == status);
        let ids = words::list(alike.map(|check| &check.id));
        if !ids.is_empty() {
            groups.push(format!("{ids} {status}"));
        }
    }
    groups.join("; ")
}
