//! Which content a result speaks for: the whole checkout, or the inputs that its check declares.

use std::borrow::Cow;
use std::collections::HashSet;

use wtk_model::{
    Check, Digest, ErrorCode, Evidence, Fingerprint, Globs, Matched, Plan, Run, Statement, words,
};

use crate::{Refusal, TaskState};

/// One state of the code, as far as one check depends on it.
#[derive(Clone, Copy)]
pub(crate) struct Code<'a> {
    pub(crate) fingerprint: Option<&'a Fingerprint>,
    pub(crate) inputs: Option<Digest>,
}

impl Code<'_> {
    pub(crate) fn is_same_as(self, other: Self) -> bool {
        self.fingerprint == other.fingerprint
            || (self.inputs.is_some() && self.inputs == other.inputs)
    }
}

impl TaskState<'_> {
    /// Each distinct list of inputs among the checks and the build.
    pub fn globs(&self) -> Result<Vec<Globs>, Refusal> {
        let mut seen = HashSet::new();
        let lists = self.contract.gate().map(|check| self.inputs_of(check));
        let distinct = lists.filter(|list| !list.is_empty() && seen.insert(Globs::id_of(list)));
        let help = "mend it; `src/**`, `**/*.rs` and `!docs` are globs";
        let refuse = |message| Refusal::new(ErrorCode::BadGlob, message, help);
        distinct.map(|list| Globs::parse(&list, self.proof_folder()).map_err(refuse)).collect()
    }

    /// The folder that proofs run in, from the checkout's root.
    pub(crate) fn proof_folder(&self) -> &str {
        if self.context.task.id.is_private() { "" } else { self.context.project }
    }

    /// The globs that `check` declares, or else those of the settings.
    pub(crate) fn declared_inputs<'c>(&'c self, check: &'c Check) -> &'c [Statement] {
        if check.inputs.is_empty() { self.context.default_inputs } else { &check.inputs }
    }

    /// The same, less the files of the plan that the task follows. That leaves the fingerprint alone.
    pub(crate) fn inputs_of<'c>(&'c self, check: &'c Check) -> Cow<'c, [Statement]> {
        let mut inputs = Cow::Borrowed(self.declared_inputs(check));
        for text in self.contract.plan.iter().flat_map(Plan::exclusions) {
            inputs.to_mut().push(Statement { text, source: check.claim.source.clone() });
        }
        inputs
    }

    /// The glob among the inputs of `check` that matches no file.
    pub(crate) fn unmatched_glob(&self, check: &Check) -> Option<&str> {
        match self.context.observed.matches.of(&self.inputs_of(check))? {
            Matched::Nothing(glob) => Some(glob),
            Matched::Files(_) => None,
        }
    }

    /// Why no run of `check` could say anything of this checkout.
    pub(crate) fn why_unprovable(&self, check: &Check) -> Option<String> {
        if let Some(folder) = self.context.observed.elsewhere.get(&check.id) {
            let folder = words::clip(folder, 120);
            return Some(format!(
                "it is not run, because it changes to {folder}, which is not in this checkout"
            ));
        }
        let glob = words::clip(self.unmatched_glob(check)?, 120);
        Some(format!("its input `{glob}` matches no file that is watched"))
    }

    /// The code as it is now, for `check`.
    pub(crate) fn code_for(&self, check: &Check) -> Code<'_> {
        let inputs = self.context.observed.matches.digest(&self.inputs_of(check));
        Code { fingerprint: self.fingerprint(), inputs }
    }

    /// Our own result for `check`, as it is worded now, on `code`.
    pub(crate) fn result_on(&self, check: &Check, code: Code<'_>) -> Option<&Evidence> {
        let wording = check.wording();
        let is_on_it = |run: &Run, evidence: &Evidence| {
            code.is_same_as(Code { fingerprint: run.fingerprint(), inputs: evidence.inputs })
        };
        self.record.books.runs.iter().find_map(|run| {
            let evidence = run.results.get(&check.id)?;
            let counts = evidence.wording == wording && evidence.disturbed.is_none();
            (counts && is_on_it(run, evidence)).then_some(evidence)
        })
    }
}
