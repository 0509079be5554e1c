//! Which use case an event of the main agent calls for.

use wtk_commands::hook::{self, KeptBrief, Occasion, Transcript};
use wtk_commands::{Project, Result};

use super::wording;
use crate::event::{Event, EventKind, Start};
use crate::host::adapter::Age;

/// One event in one project that may have tasks.
pub(super) struct ProjectEvent<'a> {
    pub(super) event: &'a Event,
    pub(super) project: &'a Project,
    pub(super) meanwhile: &'a dyn Fn(String),
}

impl ProjectEvent<'_> {
    /// Takes note of the event, and gives what to print if the agent is to be told anything.
    pub(super) fn reply(&self) -> Option<String> {
        match self.text() {
            Some(text) => Some(self.event.reply(&text)),
            None if matches!(self.event.kind, EventKind::BeforeRequest(_)) => {
                self.event.request_with(&hook::kept_brief(self.project)?.text, Age::Repeated)
            }
            None => None,
        }
    }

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
            EventKind::Prompt => self.pending().or_else(|| self.lost_brief()),
            EventKind::BeforeRequest(_) if !event.accepts_context() => None,
            EventKind::BeforeRequest(_) | EventKind::AfterTool { .. } => self.pending(),
            // What is said after a failed call is gone again by the request after the next.
            EventKind::AfterFailedTool { .. }
            | EventKind::BeforeTool(_)
            | EventKind::CompactionConsidered
            | EventKind::StatusLine
            | EventKind::Other => None,
        }
    }

    fn start(&self, start: Start) -> Option<String> {
        let occasion = match start {
            Start::New | Start::Cleared => Occasion::New,
            Start::Resumed => Occasion::Resumed,
            Start::Compacted => Occasion::Compacted,
        };
        // This brief answers for every compaction before it.
        self.sees_new_compaction();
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
        let was_compacted = self.sees_new_compaction();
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

    /// The brief of a resumed session again, unless the prompt shows that the host passed it on.
    fn lost_brief(&self) -> Option<String> {
        let kept = hook::kept_brief(self.project).filter(|kept| kept.may_be_lost)?;
        let heading = kept.text.lines().next()?;
        if self.event.prompt.as_ref().is_some_and(|prompt| prompt.contains(heading)) {
            hook::keep_brief(self.project, Some(&KeptBrief { may_be_lost: false, ..kept }));
            return None;
        }
        self.brief(Occasion::Resumed)
    }

    fn brief(&self, occasion: Occasion) -> Option<String> {
        (self.meanwhile)(self.event.reply(&wording::failure("it did not finish")));
        let text = self.try_brief(occasion).unwrap_or_else(|error| {
            Some(wording::failure(&error.seen_from(self.project).report().error.message))
        });
        self.keep(text.as_deref());
        text
    }

    /// Keeps the brief for later events, on a host that may lose or change it.
    fn keep(&self, text: Option<&str>) {
        let Event { host, kind, .. } = self.event;
        let adapter = host.adapter();
        let may_be_lost =
            *kind == EventKind::SessionStart(Start::Resumed) && !adapter.replies.heard_after_resume;
        let is_in_history = matches!(kind, EventKind::SessionStart(_));
        let needs_repeating =
            |text| adapter.requests.as_ref().is_some_and(|it| !is_in_history || (it.alters)(text));

        let text = text.filter(|&text| may_be_lost || needs_repeating(text));
        let kept = text.map(|text| KeptBrief { text: text.to_owned(), may_be_lost });
        hook::keep_brief(self.project, kept.as_ref());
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

    /// For a host that announces no compaction: whether its log or its request has a new summary.
    fn sees_new_compaction(&self) -> bool {
        let Event { host, transcript, kind, .. } = self.event;
        let Some(find) = host.adapter().events.find_compaction else { return false };
        let from = hook::bookmark(self.project);
        let mut to = transcript.as_ref().and_then(|log| find(log, from).ok()).unwrap_or(from);
        if let (EventKind::BeforeRequest(request), Some(requests)) =
            (kind, &host.adapter().requests)
        {
            to.summary = (requests.summary)(request).or(to.summary);
        }
        to != from && hook::move_bookmark(self.project, from, to) && to.summary != from.summary
    }
}
