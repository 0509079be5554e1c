//! Which use case an event of the main agent calls for.

use wtk_commands::hook::{self, Briefing, KeptBrief, KeptRecap, Occasion, SessionLog, Transcript};
use wtk_commands::{Project, Result};

use super::wording::{self, Told};
use crate::event::{Event, EventKind, Start};
use crate::host::adapter::Age;

/// One event in one project.
pub(super) struct ProjectEvent<'a> {
    pub(super) event: &'a Event,
    pub(super) project: &'a Project,
    pub(super) may_have_tasks: bool,
    /// Whether no other project is left that could have the session's task.
    pub(super) is_last: bool,
    pub(super) meanwhile: &'a dyn Fn(String),
}

impl ProjectEvent<'_> {
    /// Takes note of the event, and gives what to print if the agent is to be told anything.
    pub(super) fn reply(&self) -> Option<String> {
        match self.text() {
            Some(text) => Some(self.event.reply(&text)),
            None if matches!(self.event.kind, EventKind::BeforeRequest(_)) => {
                self.event.request_with(&self.kept()?.whole(), Age::Repeated)
            }
            None => None,
        }
    }

    fn text(&self) -> Option<String> {
        let Self { event, project, .. } = *self;
        if let Some(percent) = self.context_percent() {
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
            | EventKind::BeforeTool { .. }
            | EventKind::CompactionConsidered
            | EventKind::StatusLine
            | EventKind::Other => None,
        }
    }

    /// How full the context is, if that matters and the host's own figures tell.
    fn context_percent(&self) -> Option<f64> {
        let Event { kind, context_percent, context_window, .. } = self.event;
        let is_logged = self.may_have_tasks && matches!(kind, EventKind::AfterTool { .. });
        context_percent
            .or_else(|| self.transcript().filter(|_| is_logged)?.context_percent(*context_window))
    }

    fn transcript(&self) -> Option<Transcript<'_>> {
        let Event { host, transcript, session, .. } = self.event;
        Some(Transcript {
            provider: host.adapter().logs?,
            path: transcript.as_deref(),
            session: session.as_deref(),
        })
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
        let adapter = self.event.host.adapter();
        if !adapter.events.restarts_after_compaction
            && (self.may_have_tasks || adapter.logs.is_some())
        {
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
        let log =
            self.transcript().filter(|_| occasion != Occasion::New).and_then(hook::session_log);
        let told = self.try_brief(occasion, log.as_ref()).unwrap_or_else(|error| {
            Some(wording::failure(&error.seen_from(self.project).report().error.message).into())
        });
        let whole = told.as_ref().map(Told::whole);
        let kept =
            told.zip(whole.as_deref()).and_then(|(told, whole)| self.to_keep(told, whole, log));
        hook::keep_brief(self.project, kept.as_ref());
        whole
    }

    /// What is kept of a brief for later events, on a host that may lose or change it.
    fn to_keep(
        &self,
        Told { text, recap }: Told,
        whole: &str,
        log: Option<SessionLog>,
    ) -> Option<KeptBrief> {
        let Event { host, kind, .. } = self.event;
        let adapter = host.adapter();
        let may_be_lost =
            *kind == EventKind::SessionStart(Start::Resumed) && !adapter.replies.heard_after_resume;
        let is_in_history = matches!(kind, EventKind::SessionStart(_));
        let needs_repeating =
            adapter.requests.as_ref().is_some_and(|it| !is_in_history || (it.alters)(whole));
        let recap =
            recap.zip(log).map(|(recap, log)| KeptRecap { since: recap.since, end: log.end });
        Some(KeptBrief { text, recap, may_be_lost }).filter(|_| may_be_lost || needs_repeating)
    }

    /// The brief that was kept, with its recap as it was then.
    fn kept(&self) -> Option<Told> {
        let KeptBrief { text, recap, .. } = hook::kept_brief(self.project)?;
        let again = |KeptRecap { since, end }| {
            let mut log = hook::session_log(self.transcript()?)?;
            log.end = log.end.min(end);
            hook::recap_again(self.project, &log, since)
        };
        Some(Told { text, recap: recap.and_then(again) })
    }

    fn try_brief(&self, occasion: Occasion, log: Option<&SessionLog>) -> Result<Option<Told>> {
        let meanwhile =
            |early| (self.meanwhile)(self.event.reply(&wording::brief(early, occasion).text));
        let mut briefing =
            if self.may_have_tasks { hook::briefing(self.project, log, &meanwhile)? } else { None };
        let others = match &briefing {
            None if self.is_last => Some(&[][..]),
            Some(Briefing::Others(tasks)) => Some(&tasks[..]),
            _ => None,
        };
        if let (Some(others), Some(log)) = (others, log) {
            briefing = hook::briefing_from_log(self.project, log, others)?.or(briefing);
        }
        let lacks_rules = self.may_have_tasks
            && match briefing {
                None => self.is_last,
                Some(Briefing::Others(_)) => true,
                Some(_) => false,
            };
        let told = briefing.map(|briefing| wording::brief(briefing, occasion));
        if lacks_rules {
            return Ok(wording::with_rules(told, &hook::rules(self.project)?));
        }
        Ok(told)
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
