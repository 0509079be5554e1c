//! Going on in spite of a finding that no other checkpoint clears.

use wtk_model::{CheckId, ErrorCode, FindingCode, words};

use super::Checkpointing;
use crate::Refusal;
use crate::marks::accept_change;
use crate::text::clean;

const ACCEPTABLE: [FindingCode; 3] =
    [FindingCode::WorkElsewhere, FindingCode::CheckWeakened, FindingCode::TestsShrunk];

impl Checkpointing<'_> {
    pub(super) fn accept(&mut self) -> Result<(), Refusal> {
        for typed in self.request.accept.ids() {
            let code = acceptable(typed)?;
            let Some(because) = &self.request.because else {
                let (message, help) = ("--accept needs a reason", "add --because \"WHY\"");
                return Err(Refusal::new(ErrorCode::MissingBecause, message, help));
            };
            let because = clean("--because", because)?;
            let about = match code {
                FindingCode::CheckWeakened => self.accept_weakened_checks(),
                FindingCode::TestsShrunk => self.accept_fewer_tests(),
                _ => self.work_elsewhere(),
            };
            if about.is_empty() {
                self.notices.push(format!("There is no {code} to accept."));
            } else {
                self.accepted.push(code);
                self.changes.push(format!("Accepted {code} ({about}): {because}"));
            }
        }
        Ok(())
    }

    /// Gives their ids.
    fn accept_weakened_checks(&mut self) -> String {
        let checks: Vec<CheckId> = self.state().weakened().into_iter().cloned().collect();
        for check in &checks {
            accept_change(&mut self.record, check);
        }
        words::some_of(checks, 12)
    }

    /// Gives the ids of their checks.
    fn accept_fewer_tests(&mut self) -> String {
        let checks = self.before.checks();
        let ids: Vec<&CheckId> = self.before.shrunk(&checks).map(|(check, _)| &check.id).collect();
        for id in &ids {
            self.record.ledger.mark(id, |mark| mark.tests = 0);
        }
        words::some_of(ids, 12)
    }

    /// The paths of the work that was left in other checkouts.
    fn work_elsewhere(&self) -> String {
        let gone = self.context.observed.gone.iter().filter(|gone| self.is_elsewhere(gone));
        let paths = gone.flat_map(|gone| &gone.paths);
        words::some_of(paths.map(|it| self.before.shown(&it.path)), 12)
    }
}

fn acceptable(typed: &str) -> Result<FindingCode, Refusal> {
    ACCEPTABLE.into_iter().find(|code| code.to_string() == typed).ok_or_else(|| {
        let message = format!("`{}` is no finding that can be accepted", words::clip(typed, 60));
        Refusal::new(
            ErrorCode::Usage,
            message,
            format!("--accept takes {}", words::list(ACCEPTABLE)),
        )
    })
}
