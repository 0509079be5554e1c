//! Keeping a session's link its own, where a subagent's checkpoint is made under the same session.
//!
//! The checkpoint cannot tell who made it. The hook that follows can, and confirms or undoes its link.

use serde::{Deserialize, Serialize};

use super::Note;
use super::link::Link;
use crate::Project;

/// The link's note in full. It reads as a plain [`Link`] too.
#[derive(Serialize, Deserialize)]
struct Links {
    #[serde(flatten)]
    current: Link,
    /// As it was before the last checkpoint.
    former: Option<Link>,
    /// As the session's own agent last made it. Subagents that run at once overwrite only `former`.
    confirmed: Option<Link>,
}

impl Project {
    /// The session's own agent made the last checkpoint.
    pub fn confirm_link(&self) {
        if let Some(links) = self.noted::<Links>(Note::Link) {
            self.note(Note::Link, &Links { confirmed: Some(links.current.clone()), ..links });
        }
    }

    /// A subagent made the last checkpoint, so the session gets back the link that it had.
    pub fn undo_link(&self) {
        let Some(Links { former, confirmed, .. }) = self.noted(Note::Link) else { return };
        if let Some((mirror, name)) =
            self.place_of_copy().filter(|(mirror, name)| mirror.path(name).exists())
        {
            let _ = mirror.remove(name);
        }
        match confirmed.clone().or(former) {
            Some(current) => self.note(Note::Link, &Links { current, former: None, confirmed }),
            None => self.take_note(Note::Link),
        };
    }

    pub(super) fn replace_link(&self, current: Link) {
        let old = self.noted::<Links>(Note::Link);
        let (former, confirmed) = old.map_or((None, None), |it| (Some(it.current), it.confirmed));
        self.note(Note::Link, &Links { current, former, confirmed });
    }
}
