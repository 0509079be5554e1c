//! The projects that tests start from.
//!
//! Every feature has three checks on [`SOURCE`]. C1 and C2 (slice S1) pass as it stands; C3 (slice
//! S2) fails until [`CANCELLATION`] is added to it.

use super::Sandbox;

/// The one source file.
pub(crate) const SOURCE: &str = "src/retry.sh";
/// The line of [`SOURCE`] that makes C3 pass.
pub(crate) const CANCELLATION: &str = "on_cancel=stop\n";
/// The name of the feature in [`Sandbox::lean`] and [`Sandbox::modular`].
pub(crate) const FEATURE: &str = "retry-policy";
/// The next action in [`Sandbox::checkpointed`].
pub(crate) const NEXT: &str = "Add the cancellation case";
/// The Lean feature's plan.
pub(crate) const PLAN: &str = ".specs/features/retry-policy/plan.md";
/// The Lean feature's checklist, which gets the block.
pub(crate) const CHECKS: &str = ".specs/features/retry-policy/checks.md";
/// The project's decisions: AD-003, superseded, and AD-004, active.
pub(crate) const STATE: &str = ".specs/STATE.md";
/// The Modular feature's task.
pub(crate) const MODULAR_TASK: &str = ".tasks/retry-policy.md";
/// The Modular feature's checklist, which gets the block.
pub(crate) const MODULAR_CHECKS: &str = ".checks/retry-policy.md";

const OBJECTIVE: &str = "Failed uploads retry without flooding the server.\n";

const TERMS: &str = "\
## Criteria

1. An upload is retried at most twice.
2. Each wait is longer than the one before.
3. A cancelled upload is not retried.

## Out of scope

- Resuming a partial upload.
";

const CHECK_LIST: &str = "\
## Checks

### S1 - Retries

**C1** - Retries stop after the second (AC 1)
Proof: `grep -q '^max_retries=2' src/retry.sh`

**C2** - The wait grows exponentially (AC 2)
Proof: `grep -q '^backoff=exponential' src/retry.sh`

### S2 - Cancellation

**C3** - Cancelling stops the retries (AC 3)
Proof: `grep -q '^on_cancel=stop' src/retry.sh`
";

const DECISIONS: &str = "\
# State

## Decisions

| ID | Decision | Rationale | Status | Date |
| --- | --- | --- | --- | --- |
| AD-003 | Retry at a fixed interval | Simple | superseded by AD-004 | 2025-11-03 |
| AD-004 | Back off exponentially | Spares the server | active | 2025-12-01 |
";

impl Sandbox {
    /// A repository with one commit on `main`: [`SOURCE`] and `AGENTS.md`, and no task.
    pub(crate) fn new() -> Self {
        Self::seeded(|sandbox| sandbox)
    }

    /// Like [`Sandbox::new`], with [`PLAN`], [`CHECKS`] and [`STATE`] in the commit.
    pub(crate) fn lean() -> Self {
        Self::seeded(|sandbox| sandbox.add_lean(FEATURE).add_decisions())
    }

    /// Like [`Sandbox::new`], with [`MODULAR_TASK`] and [`MODULAR_CHECKS`] in the commit.
    pub(crate) fn modular() -> Self {
        Self::seeded(|sandbox| sandbox.add_modular(FEATURE))
    }

    /// Like [`Sandbox::lean`], with a first checkpoint whose next action is [`NEXT`].
    pub(crate) fn checkpointed() -> Self {
        let sandbox = Self::lean();
        sandbox.ok(["checkpoint", "--phase", "build", "--next", NEXT]);
        sandbox
    }

    /// Like [`Sandbox::checkpointed`], with every check passed.
    pub(crate) fn proven() -> Self {
        let sandbox = Self::checkpointed();
        sandbox.append(SOURCE, CANCELLATION).ok("prove");
        sandbox
    }

    fn seeded(add: impl FnOnce(&Self) -> &Self) -> Self {
        let sandbox = Self::unborn();
        add(sandbox.add_code()).commit("Start the uploader");
        sandbox
    }

    /// Writes [`SOURCE`] and `AGENTS.md`.
    pub(crate) fn add_code(&self) -> &Self {
        self.write("AGENTS.md", "Keep commits small.\n");
        self.write(SOURCE, "max_retries=2\nbackoff=exponential\n")
    }

    /// Writes [`STATE`].
    pub(crate) fn add_decisions(&self) -> &Self {
        self.write(STATE, DECISIONS)
    }

    /// Writes the plan of a Lean feature, and no checklist.
    pub(crate) fn add_plan(&self, name: &str) -> &Self {
        let plan = format!("# {name}\n\n## Problem\n\n{OBJECTIVE}\n{TERMS}");
        self.write(format!(".specs/features/{name}/plan.md"), plan)
    }

    /// Writes the plan and the checklist of a Lean feature. The checklist has no `Handoff` section.
    pub(crate) fn add_lean(&self, name: &str) -> &Self {
        let folder = format!(".specs/features/{name}");
        let head = format!("# {name} checks\n\nProfile: standard\nPlan: `{folder}/plan.md`\n");
        self.add_plan(name).write(format!("{folder}/checks.md"), format!("{head}\n{CHECK_LIST}"))
    }

    /// Writes the task and the checklist of a Modular feature.
    pub(crate) fn add_modular(&self, name: &str) -> &Self {
        let task = format!(".tasks/{name}.md");
        self.write(&task, format!("# {name}\n\n## Intent\n\n{OBJECTIVE}\n{TERMS}"));
        let checklist = format!("# {name} checks\n\nSources:\n\n- {task}\n\n{CHECK_LIST}");
        self.write(format!(".checks/{name}.md"), checklist)
    }
}

/// A GitHub token. It is made up, and put together here so that no scanner takes this for a leak.
pub(crate) fn credential() -> String {
    ["ghp", "Zx8Qw3Er7Ty1Ui5Op9As2Df6Gh0Jk4Lz8Xc3V"].join("_")
}
