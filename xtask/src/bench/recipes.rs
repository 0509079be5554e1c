//! The repositories of the benchmarks. All state in them is written by the product itself.

use std::fmt::Write as _;
use std::fs;
use std::ops::Range;

use anyhow::{Context as _, Result};
use serde_json::json;

use super::fixtures::Fixtures;
use crate::files;
use crate::process::Run as _;
use crate::project::Project;

pub(super) const NEXT: &str = "Merge the feature";
pub(super) const LOST_DECISION: &str = "Retry from a queue";

/// A repository with one feature, `retry`, in progress: its checks are proven on uncommitted work,
/// and its next action needs the first of them.
#[derive(Clone, Copy)]
pub(super) struct ProjectSize {
    pub(super) files: usize,
    pub(super) edited: usize,
    pub(super) checks: usize,
    pub(super) constraints: usize,
    /// Kilobytes of prose in the plan, and as much again in the checklist.
    pub(super) prose: usize,
}

pub(super) const USUAL: ProjectSize =
    ProjectSize { files: 5_000, edited: 10, checks: 10, constraints: 3, prose: 4 };

impl ProjectSize {
    /// The repository of this shape, for cases that change nothing in it.
    pub(super) fn shared(self, fixtures: &Fixtures) -> Result<Project> {
        let Self { files, edited, checks, constraints, prose } = self;
        self.own(fixtures, &format!("feature-{files}-{edited}-{checks}-{constraints}-{prose}"))
    }

    /// A repository of this shape, for a case that changes it.
    pub(super) fn own(self, fixtures: &Fixtures, name: &str) -> Result<Project> {
        fixtures.get(name, |project| self.fill(project))
    }

    pub(super) fn fill(self, project: &Project) -> Result<()> {
        sources(project, self.files)?;
        self.plan(project, "retry")?;
        self.work(project)
    }

    fn plan(self, project: &Project, feature: &str) -> Result<()> {
        let sentence =
            "A failed upload waits in `queue`, and is **sent again** when its turn comes.\n";
        let mut prose = String::new();
        for part in 0..self.prose {
            write!(prose, "\n### Part {part}\n\n{}", sentence.repeat(1024 / sentence.len()))?;
        }
        let mut plan =
            "## Problem\n\nFailed uploads flood the server.\n\n## Criteria\n\n".to_owned();
        let mut checks = "Profile: light\n\n## Checks\n\n### S1 - Retries\n".to_owned();
        for n in 1..=self.checks {
            writeln!(plan, "{n}. An upload that fails in way {n} is retried")?;
            writeln!(
                checks,
                "\n**C{n}** - Failure {n} is retried (AC {n})\nProof: `test {n} -gt 0`"
            )?;
        }
        for (file, text) in [("plan", plan), ("checks", checks)] {
            let path = format!(".specs/features/{feature}/{file}.md");
            project.write(&path, format!("# {feature}\n\n{text}\n## Notes\n{prose}"))?;
        }
        Ok(())
    }

    /// Commits what is there, edits files, proves the checks and checkpoints.
    fn work(self, project: &Project) -> Result<()> {
        project.commit("Plan the work")?;
        for n in 0..self.edited {
            let n = n * (self.files / self.edited);
            project.write(&source_path(n), source(n) + "// Retried.\n")?;
        }
        let constraints = (0..self.constraints).map(|n| format!("Keep rule {n} of the queue"));
        let input = json!({
            "phase": "build",
            "next": NEXT,
            "needs": ["C1"],
            "constraints": constraints.collect::<Vec<_>>(),
            "limits": ["No push and no deploy"],
        });
        let path = project.home.join("checkpoint.json");
        files::write(&path, input.to_string())?;
        project.handoff("prove retry")?.read()?;
        project.handoff("checkpoint retry --input")?.arg(path).read().map(drop)
    }
}

/// The usual repository with this many tasks, each checkpointed.
pub(super) fn many_tasks(fixtures: &Fixtures, tasks: usize) -> Result<Project> {
    fixtures.get(&format!("tasks-{tasks}"), |project| {
        sources(project, USUAL.files)?;
        for n in 1..tasks {
            USUAL.plan(project, &format!("feature-{n}"))?;
            project.handoff(&format!("checkpoint feature-{n} --next 'Start on it'"))?.read()?;
            // Tasks of real projects were checkpointed at many different commits.
            if n % 10 == 0 {
                project.commit("Plan more")?;
            }
        }
        USUAL.plan(project, "retry")?;
        USUAL.work(project)
    })
}

/// The usual repository, whose task has had this many revisions before.
pub(super) fn many_revisions(fixtures: &Fixtures, revisions: usize) -> Result<Project> {
    fixtures.get(&format!("revisions-{revisions}"), |project| {
        // The revisions come before the source files, where they are quickest to make.
        USUAL.plan(project, "retry")?;
        project.commit("Plan the feature")?;
        for n in 0..revisions {
            project.handoff(&format!("checkpoint retry --next 'Take step {n}'"))?.read()?;
        }
        sources(project, USUAL.files)?;
        USUAL.work(project)
    })
}

/// The usual repository, with this many commits since its checkpoint, and proven again after them.
pub(super) fn many_commits(fixtures: &Fixtures, commits: usize) -> Result<Project> {
    fixtures.get(&format!("commits-{commits}"), |project| {
        USUAL.fill(project)?;
        edits(project, 0..commits)?;
        project.handoff("prove retry")?.read().map(drop)
    })
}

/// The usual repository, in which this many features were proven and removed before this many
/// commits. Every other one was also marked done.
pub(super) fn removed_features(
    fixtures: &Fixtures,
    features: usize,
    commits: usize,
) -> Result<Project> {
    fixtures.get(&format!("removed-{features}-{commits}"), |project| {
        for n in 0..features {
            ProjectSize { checks: 1, ..USUAL }.plan(project, &format!("old-{n}"))?;
            project.handoff(&format!("checkpoint old-{n} --next 'Finish it'"))?.read()?;
            project.handoff(&format!("prove old-{n}"))?.read()?;
            if n % 2 == 0 {
                project.handoff(&format!("checkpoint old-{n} --done"))?.read()?;
            }
            project.commit("Finish a feature")?;
            project.git("rm -r --quiet .specs")?.read()?;
            project.commit("Remove its files")?;
        }
        sources(project, USUAL.files)?;
        edits(project, 0..commits)?;
        USUAL.plan(project, "retry")?;
        USUAL.work(project)?;
        project.handoff("recover")?.read().map(drop)
    })
}

/// The usual repository, with an untracked file of this many bytes.
pub(super) fn large_untracked_file(fixtures: &Fixtures, bytes: u64) -> Result<Project> {
    fixtures.get(&format!("untracked-{bytes}"), |project| {
        USUAL.fill(project)?;
        fs::File::create(project.root.join("model.bin"))?.set_len(bytes)?;
        project.handoff("prove retry")?.read()?;
        project.handoff("checkpoint retry")?.read().map(drop)
    })
}

/// A repository of this size whose user has turned `core.untrackedCache` on.
pub(super) fn with_untracked_cache(fixtures: &Fixtures, size: ProjectSize) -> Result<Project> {
    fixtures.get(&format!("untracked-cache-{}", size.files), |project| {
        project.git("config core.untrackedCache true")?.read()?;
        size.fill(project)
    })
}

/// A fresh clone of the usual repository, whose task began this many commits ago and was
/// checkpointed in every hundredth. A last merge left [`LOST_DECISION`] out of the block.
pub(super) fn clone_of_old_task(fixtures: &Fixtures, commits: usize) -> Result<Project> {
    fixtures.get(&format!("clone-{commits}"), |project| {
        start_task(project)?;
        for first in (0..commits).step_by(100) {
            project.handoff(&format!("checkpoint retry --next 'Take step {first}'"))?.read()?;
            project.commit("Checkpoint")?;
            edits(project, first..first + 99)?;
        }
        project.git("clone . ../mate")?.read()?;
        project.handoff("-C ../mate checkpoint retry --decision")?.arg(LOST_DECISION).read()?;
        project.git("-C ../mate commit --all --message Decide")?.read()?;

        project.handoff("checkpoint retry --next 'Finish it'")?.read()?;
        USUAL.work(project)?;
        project.commit("Finish the work")?;
        project.git("pull --no-rebase --no-edit --strategy ours ../mate main")?.read()?;

        fs::rename(&project.root, project.root.with_file_name("origin"))?;
        fs::create_dir(&project.root)?;
        project.git("clone --no-local ../origin .")?.read().map(drop)
    })
}

/// The usual repository with this many more worktrees, each of which has recorded a decision.
pub(super) fn many_worktrees(fixtures: &Fixtures, worktrees: usize) -> Result<Project> {
    fixtures.get(&format!("worktrees-{worktrees}"), |project| {
        start_task(project)?;
        for n in 0..worktrees {
            project.git(&format!("worktree add ../tree-{n}"))?.read()?;
            let flags = format!("--next 'Build part {n}' --decision 'Part {n} has its own queue'");
            project.handoff(&format!("-C ../tree-{n} checkpoint retry {flags}"))?.read()?;
        }
        project.handoff("checkpoint retry --next 'Finish it'")?.read()?;
        USUAL.work(project)
    })
}

/// Commits the usual sources, the plan and a first checkpoint.
fn start_task(project: &Project) -> Result<()> {
    sources(project, USUAL.files)?;
    USUAL.plan(project, "retry")?;
    project.handoff("checkpoint retry --next 'Start on it'")?.read()?;
    project.commit("Start the feature")
}

/// The usual repository, whose feature has a frozen route and has changed hands.
pub(super) fn routed_and_owned(fixtures: &Fixtures) -> Result<Project> {
    fixtures.get("routed", |project| {
        sources(project, USUAL.files)?;
        USUAL.plan(project, "retry")?;
        route_settings(project)?;
        project.handoff("route freeze retry --native-provider claude")?.read()?;
        USUAL.work(project)?;
        project.handoff("--as first transfer offer --to implementer --reason Budget")?.read()?;
        let offer = project.json("--as second recover", 4)?;
        let token = offer["ownership"]["token"].as_str().context("the offer has no token")?;
        project.handoff("--as second transfer accept --token")?.arg(token).read().map(drop)
    })
}

fn route_settings(project: &Project) -> Result<()> {
    let mut settings = "version = 3\n".to_owned();
    for (provider, extension, agent) in [
        ("claude", "md", "---\nmodel: large\neffort: high\n---\n"),
        ("cursor", "md", "---\nmodel: large[effort=high]\n---\n"),
        (
            "codex",
            "toml",
            "model = \"large\"\nmodel_reasoning_effort = \"high\"\ndeveloper_instructions = \"Work.\"\n",
        ),
    ] {
        writeln!(settings, "[models.{provider}]")?;
        for role in ["planner", "implementer", "verifier", "explorer", "deep_reviewer", "designer"]
        {
            writeln!(settings, "{role} = {{ model = \"large\", effort = \"high\" }}")?;
            let name = role.replace('_', "-");
            project.write(&format!(".{provider}/agents/{name}.{extension}"), agent)?;
        }
    }
    project.write(".wtk.toml", settings)
}

/// A clean repository with an Agentit state and this many of its checkpoints.
pub(super) fn agentit(fixtures: &Fixtures, checkpoints: usize) -> Result<Project> {
    fixtures.get(&format!("agentit-{checkpoints}"), |project| {
        sources(project, USUAL.files)?;
        project.handoff("continuity init 'Retry failed uploads'")?.read()?;
        project.handoff(&format!("checkpoint agentit --next '{NEXT}'"))?.read()?;
        for n in 0..checkpoints {
            project.handoff(&format!("continuity checkpoint step-{n}"))?.read()?;
        }
        Ok(())
    })
}

/// The usual task, with this many guards on commands and on files.
pub(super) fn many_guards(fixtures: &Fixtures, count: usize) -> Result<Project> {
    fixtures.get("guards", |project| {
        USUAL.fill(project)?;
        let pattern = |n: usize| match n % 3 {
            _ if n == 0 => "git push".to_owned(),
            0 => format!("git task{n} --force"),
            1 => format!("tool{n} deploy"),
            _ => format!("edit:frozen{n}/**"),
        };
        let guards = (0..count).map(|n| format!("--guard={}", pattern(n)));
        project.handoff("checkpoint --limit 'None of these'")?.args(guards).read().map(drop)
    })
}

/// A repository with this many Spec Kit features of 60 steps. If there is one, a task follows it.
pub(super) fn plans(fixtures: &Fixtures, count: usize) -> Result<Project> {
    fixtures.get(&format!("plans-{count}"), |project| {
        sources(project, USUAL.files)?;
        let sentence =
            "a failed upload waits in `queue`, and is **sent again** when its turn comes";
        let (mut spec, mut tasks) = ("## Requirements\n\n".to_owned(), String::new());
        for n in 1..=60 {
            writeln!(spec, "- **FR-{n:03}**: In case {n}, {sentence}")?;
            writeln!(
                tasks,
                "- [{}] T{n:03} See that {sentence}, and {sentence} {n}",
                if n < 20 { 'x' } else { ' ' }
            )?;
        }
        let plan = format!("## Summary\n\n{}", format!("So {sentence}.\n\n").repeat(60));
        for n in 0..count {
            for (file, text) in [("spec", &spec), ("plan", &plan), ("tasks", &tasks)] {
                project.write(&format!("specs/{n:03}-retry/{file}.md"), text)?;
            }
        }
        project.commit("Plan")?;
        if count == 1 {
            project
                .handoff("checkpoint retry --plan specs/000-retry --check Works --proof true")?
                .read()?;
            project.handoff("prove")?.read()?;
            let tasks = tasks.replace("[ ] T020", "[x] T020");
            project.write("specs/000-retry/tasks.md", tasks)?;
        }
        Ok(())
    })
}

/// A clean repository that has no task.
pub(super) fn taskless(fixtures: &Fixtures) -> Result<Project> {
    fixtures.get("taskless", |project| sources(project, USUAL.files))
}

/// A small repository with a task whose one proof is `command`.
pub(super) fn one_proof(fixtures: &Fixtures, command: &str) -> Result<Project> {
    fixtures.get("one-proof", |project| {
        sources(project, 10)?;
        let checkpoint = "checkpoint loud --objective Print --next Print --check Prints --proof";
        project.handoff(checkpoint)?.arg(command).read().map(drop)
    })
}

/// Twenty files to a folder, and twenty folders to a package.
pub(super) fn source_path(n: usize) -> String {
    format!("src/package{}/module{}/file{}.rs", n / 400, n / 20 % 20, n % 20)
}

fn source(n: usize) -> String {
    format!("pub fn attempt_{n}(delay: u64) -> u64 {{\n    delay * {n}\n}}\n").repeat(20)
}

fn sources(project: &Project, count: usize) -> Result<()> {
    import(project, [(0..count).map(|n| (n, source(n))).collect()])
}

/// Adds a commit that edits one of the usual source files, for each of these numbers.
fn edits(project: &Project, numbers: Range<usize>) -> Result<()> {
    // Odd numbers: the uncommitted work is in other files.
    let edit = |n| (n * 2 + 1) % USUAL.files;
    import(project, numbers.map(|n| vec![(edit(n), source(edit(n)) + &format!("// {n}\n"))]))
}

/// Adds commits, each a list of source files, packed as in a clone, and checks out the last.
fn import(
    project: &Project,
    commits: impl IntoIterator<Item = Vec<(usize, String)>>,
) -> Result<()> {
    let mut parent = project.git("for-each-ref --format='from %(objectname)'")?.read()?;
    let mut stream = String::new();
    for commit in commits {
        stream += "commit refs/heads/imported\n";
        stream += "committer wtk-handoff <wtk-handoff@example.com> now\ndata 5\nWork\n";
        stream += &std::mem::take(&mut parent);
        for (n, text) in commit {
            writeln!(stream, "M 100644 inline {}\ndata {}\n{text}", source_path(n), text.len())?;
        }
    }
    project.git("fast-import --quiet --date-format=now")?.feed(stream.as_bytes())?;
    project.git("merge --quiet --ff-only imported")?.read()?;
    project.git("branch --delete imported")?.read().map(drop)
}
