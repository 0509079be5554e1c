//! Which use case each event calls for.

mod checkpoint_call;
mod wording;

use std::path::PathBuf;

use wtk_commands::hook::{self, Occasion, Transcript};
use wtk_commands::{Project, Result};
use wtk_model::Caller;

use crate::event::{Event, EventKind, Start};
use crate::host::Host;
use crate::install::has_hook;

/// One run of `wtk-handoff hook`.
#[derive(Debug)]
pub struct Hook {
    /// The host that the hook was installed for.
    pub host: Host,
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
        let folders = self.folders(&event);
        // A host that runs another's hooks beside its own must get one answer.
        let is_echo = event.host != self.host
            && folders.iter().any(|folder| has_hook(folder, event.host, &event.name));
        let calls_for_nothing =
            matches!(event.kind, EventKind::Other | EventKind::CompactionConsidered);
        if event.from_subagent || is_echo || calls_for_nothing {
            return event.reply("");
        }

        let mut seen = Vec::new();
        let text = folders.iter().find_map(|folder| {
            match hook::open(folder, event.caller(self.caller.clone())).transpose()? {
                Ok(project) if seen.iter().any(|dir| dir == project.dir()) => None,
                Ok(project) => {
                    seen.push(project.dir().to_owned());
                    ProjectEvent { event: &event, project: &project, meanwhile }.text()
                }
                Err(error) if matches!(event.kind, EventKind::SessionStart(_)) => {
                    Some(wording::failure(&error.report().error.message))
                }
                Err(_) => None,
            }
        });
        event.reply(&text.unwrap_or_default())
    }

    fn folders(&self, event: &Event) -> Vec<PathBuf> {
        match &self.dir {
            Some(dir) => vec![dir.clone()],
            None if event.folders.is_empty() => vec![self.default_dir.clone()],
            None => event.folders.clone(),
        }
    }
}

/// One event in one project that may have tasks.
struct ProjectEvent<'a> {
    event: &'a Event,
    project: &'a Project,
    meanwhile: &'a dyn Fn(String),
}

impl ProjectEvent<'_> {
    /// Takes note of the event, and gives what the agent is to be told.
    fn text(&self) -> Option<String> {
        let Self { event, project, .. } = *self;
        if let Some(percent) = event.context_percent {
            hook::report_context_use(project, percent);
        }
        match &event.kind {
            EventKind::SessionStart(start) => self.start(*start),
            EventKind::BeforeCompaction => {
                self.compaction();
                None
            }
            EventKind::Prompt => self.pending(),
            EventKind::AfterTool { tool, input } => {
                if let Some(call) = checkpoint_call::find(tool, input) {
                    // The checkpoint may have been refused, or have been about another project.
                    let _ = hook::link_checkpoint(project, call.task.as_deref());
                }
                self.pending()
            }
            EventKind::CompactionConsidered | EventKind::StatusLine | EventKind::Other => None,
        }
    }

    fn start(&self, start: Start) -> Option<String> {
        let occasion = match start {
            Start::New | Start::Cleared => Occasion::New,
            Start::Resumed => Occasion::Resumed,
            Start::Compacted => Occasion::Compacted,
        };
        // This brief answers for every compaction before it.
        self.log_shows_new_compaction();
        hook::take_owed_brief(self.project);
        if !self.event.accepts_context() {
            hook::owe_brief(self.project, occasion);
            return None;
        }
        self.brief(occasion)
    }

    fn compaction(&self) {
        if !self.event.host.adapter().events.restarts_after_compaction {
            hook::owe_brief(self.project, Occasion::Compacted);
        }
        // Nobody is listening at this event. If the task cannot be read, the brief will say so.
        let _ = hook::note_compaction(self.project);
    }

    /// What has been waiting for an event that can carry it.
    fn pending(&self) -> Option<String> {
        let was_compacted = self.log_shows_new_compaction();
        if let Some(occasion) = hook::take_owed_brief(self.project) {
            self.brief(occasion)
        } else if was_compacted {
            let _ = hook::note_compaction(self.project);
            self.brief(Occasion::Compacted)
        } else if hook::is_context_full(self.project) {
            hook::call_for_checkpoint(self.project).ok()?.map(|task| wording::reminder(&task))
        } else {
            None
        }
    }

    fn brief(&self, occasion: Occasion) -> Option<String> {
        (self.meanwhile)(self.event.reply(&wording::failure("it did not finish")));
        self.try_brief(occasion).unwrap_or_else(|error| {
            Some(wording::failure(&error.seen_from(self.project).report().error.message))
        })
    }

    fn try_brief(&self, occasion: Occasion) -> Result<Option<String>> {
        let Event { host, transcript, session, .. } = self.event;
        let transcript = match host.adapter().logs {
            Some(provider) if occasion != Occasion::New => Some(Transcript {
                provider,
                path: transcript.as_deref(),
                session: session.as_deref(),
            }),
            _ => None,
        };
        let meanwhile =
            |early| (self.meanwhile)(self.event.reply(&wording::brief(&early, occasion)));
        let briefing = hook::briefing(self.project, transcript, &meanwhile)?;
        Ok(briefing.map(|briefing| wording::brief(&briefing, occasion)))
    }

    fn log_shows_new_compaction(&self) -> bool {
        let Event { host, transcript, .. } = self.event;
        let (Some(find), Some(log)) = (host.adapter().events.find_compaction, transcript) else {
            return false;
        };
        let from = hook::bookmark(self.project);
        let Ok(to) = find(log, from) else { return false };
        to != from && hook::move_bookmark(self.project, from, to) && to.summary != from.summary
    }
}
