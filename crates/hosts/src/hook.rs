//! Which projects an event is about, and which of our hooks answers it.

mod checkpoint_call;
mod guard;
mod project_event;
mod subagent;
mod wording;

use std::path::{Path, PathBuf};

use wtk_commands::{Project, Result, hook};
use wtk_model::{Caller, Digest};

use self::project_event::ProjectEvent;
use crate::environment::start_dir;
use crate::event::{Event, EventKind, Start};
use crate::host::adapter::Subfolder;
use crate::host::{Host, Scope};
use crate::install::{Site, has_hook, has_our_hooks};

/// One run of `wtk-handoff hook`.
#[derive(Debug)]
pub struct Hook {
    /// The host that the hook was installed for.
    pub host: Host,
    /// The settings that it was installed in.
    pub scope: Scope,
    /// Whether it is instead a part of the host's plugin or extension.
    pub is_in_plugin: bool,
    /// The folder that the command line names. It overrules the event's.
    pub dir: Option<PathBuf>,
    /// Where to look for the project if the event does not say.
    pub default_dir: PathBuf,
    /// Who is calling, as far as the environment tells.
    pub caller: Caller,
}

impl Hook {
    /// What to print in answer to `stdin`.
    ///
    /// Before each step that may be slow, `meanwhile` is given what to print if no answer comes.
    pub fn answer(&self, stdin: &[u8], meanwhile: &dyn Fn(String)) -> String {
        let event =
            Event::parse(self.host, stdin).unwrap_or_else(|| Event::assumed(self.host, stdin));
        meanwhile(event.reply(""));
        self.reply(&event, stdin, meanwhile).unwrap_or_else(|| event.reply(""))
    }

    fn reply(&self, event: &Event, stdin: &[u8], meanwhile: &dyn Fn(String)) -> Option<String> {
        if matches!(event.kind, EventKind::Other | EventKind::CompactionConsidered) {
            return None;
        }
        let folders = self.folders(event);
        if let Some(call) = guard::call_of(event, &folders[0]) {
            return self.guard(event, stdin, &call, &folders, meanwhile);
        }
        if self.is_spare(event, &folders) {
            return None;
        }
        self.follow_checkpoint(event, stdin, &folders);
        if event.from_subagent {
            return None;
        }

        let mut projects: Vec<Project> = Vec::new();
        for folder in &folders {
            match self.open(event, folder) {
                Ok(Some(project)) if projects.iter().all(|it| it.dir() != project.dir()) => {
                    projects.push(project);
                }
                Err(error)
                    if projects.is_empty() && matches!(event.kind, EventKind::SessionStart(_)) =>
                {
                    return Some(event.reply(&wording::failure(&error.report().error.message)));
                }
                _ => {}
            }
        }
        let may_have_tasks = !projects.is_empty();
        if !may_have_tasks && matters_with_no_task(event) {
            projects.extend(Project::open(&folders[0], event.caller(self.caller.clone())).ok());
        }
        if self.is_not_ours_to_answer(event, stdin, projects.first()?) {
            return None;
        }

        projects.iter().enumerate().find_map(|(index, project)| {
            let is_last = index + 1 == projects.len();
            ProjectEvent { event, project, may_have_tasks, is_last, meanwhile }.reply()
        })
    }

    /// Whether the event is a subagent's, or another hook's to answer. The first project decides.
    fn is_not_ours_to_answer(&self, event: &Event, stdin: &[u8], project: &Project) -> bool {
        subagent::keep_count(event, project);
        // What waits for a tool call is given once in any case, and those events are many.
        subagent::is_source_of(event, project)
            || (!is_about_tool(event) && self.comes_second(project, stdin))
    }

    fn open(&self, event: &Event, folder: &Path) -> Result<Option<Project>> {
        hook::open(folder, event.caller(self.caller.clone()))
    }

    /// Where to look for the session's work, best first.
    fn folders(&self, event: &Event) -> Vec<PathBuf> {
        let mut folders = match &self.dir {
            Some(dir) => return vec![dir.clone()],
            None if event.folders.is_empty() => vec![self.default_dir.clone()],
            None => event.folders.clone(),
        };
        if !is_about_tool(event) {
            self.add_start_dir(event, &mut folders);
        }
        folders
    }

    /// An agent may have left its work behind, for a nested repository or a new worktree.
    fn add_start_dir(&self, event: &Event, folders: &mut Vec<PathBuf>) {
        let Some(dir) = start_dir(event.host).filter(|dir| !folders.contains(dir)) else { return };
        let Ok(Some(start)) = self.open(event, &dir) else { return };
        let here = Project::open(&folders[0], start.caller.clone()).ok();
        // Within one repository, the session's link leads to its task from anywhere.
        if here.as_ref().is_some_and(|it| start.shares_repository_with(it)) {
            return;
        }
        let is_linked = |project: &Project| project.linked_folder().is_some();
        if is_linked(&start) && !here.as_ref().is_some_and(is_linked) {
            folders.insert(0, dir);
        } else {
            folders.push(dir);
        }
    }

    /// Whether this hook is another host's or a plugin's, and runs beside one in the host's settings.
    fn is_spare(&self, event: &Event, folders: &[PathBuf]) -> bool {
        if event.host == self.host && !self.is_in_plugin {
            return false;
        }
        let start = start_dir(event.host);
        let folders = start.as_ref().map_or(folders, std::slice::from_ref);
        let reads_above = matches!(event.host.adapter().in_subfolder, Subfolder::Nothing);
        let folders = folders
            .iter()
            .flat_map(|it| it.ancestors().take(if reads_above { usize::MAX } else { 1 }));
        let projects = folders.map(|folder| Site::project(folder, event.host));
        projects.chain(Site::user(event.host)).any(|site| has_hook(&site, &event.name))
    }

    /// Whether our hook in the other settings has already taken this event. That it is installed
    /// is not enough: a host skips hooks that the user has not trusted.
    fn comes_second(&self, project: &Project, stdin: &[u8]) -> bool {
        let may_have_twin = self.scope == Scope::User
            || Site::user(self.host).is_ok_and(|site| has_our_hooks(&site));
        may_have_twin && !hook::claim_event(project, Digest::of([stdin]), self.scope.into())
    }

    /// Links the session to the task of a checkpoint that its own agent made, and to no other.
    fn follow_checkpoint(&self, event: &Event, stdin: &[u8], folders: &[PathBuf]) {
        let Some(call) = checkpoint_call::of(event) else { return };
        for folder in folders {
            let dir = Some(folder.join(&call.dir)).filter(|dir| dir.is_dir());
            let dir = dir.as_ref().unwrap_or(folder);
            let Ok(Some(project)) = self.open(event, dir) else { continue };
            let own = self.open(event, folder).ok().flatten();
            if subagent::is_source_of(event, own.as_ref().unwrap_or(&project)) {
                if event.host.adapter().variables.is_shared_with_subagents
                    && !self.comes_second(&project, stdin)
                {
                    project.undo_link();
                }
                continue;
            }
            if matches!(event.kind, EventKind::AfterTool { .. }) {
                // The checkpoint may have been refused, or have been about another project.
                let _ = hook::link_checkpoint(&project, call.task.as_deref());
            }
            project.confirm_link();
        }
    }
}

fn is_about_tool(event: &Event) -> bool {
    matches!(
        event.kind,
        EventKind::BeforeTool { .. }
            | EventKind::AfterTool { .. }
            | EventKind::AfterFailedTool { .. }
    )
}

/// Whether the event may call for a brief from the log, or for the work to be saved.
fn matters_with_no_task(event: &Event) -> bool {
    let adapter = event.host.adapter();
    match event.kind {
        EventKind::BeforeCompaction
        | EventKind::SessionStart(Start::Resumed | Start::Compacted) => true,
        // A host that does not say when to give a brief has to be followed from event to event.
        _ => adapter.logs.is_some() && !adapter.events.restarts_after_compaction,
    }
}
