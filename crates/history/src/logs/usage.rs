//! How full a session's context is, by the host's own figures at the end of its log.

use super::deed::Usage;
use super::file::LogFile;
use super::line::Line;
use super::marks::Marks;

/// Figures that lie further from the end than this are not looked for.
const REACH: u64 = 8 << 20;

impl LogFile {
    /// The share of the context that is in use, from 0 to 100. `window` is its size, if the host has
    /// given that elsewhere.
    pub(crate) fn context_percent(&self, mut window: Option<u32>) -> Option<f64> {
        let activity = &self.format.activity;
        if activity.usage_marks.is_empty() {
            return None;
        }
        let (marks, end) = (Marks::new(activity.usage_marks), self.end());
        let mut tokens = None;
        for stretch in self.backwards(end.saturating_sub(REACH)..end).filter(|_| end < u64::MAX) {
            let mut lines = Vec::new();
            self.skim(
                stretch,
                |_, line| marks.are_in(line).then(|| line.to_vec()),
                |it| lines.push(it),
            );
            for line in lines.iter().rev() {
                match Line::parse(line).document.and_then(|it| (activity.usage)(it.root())) {
                    Some(Usage::Compacted) if tokens.is_none() => return None,
                    Some(Usage::Reported { tokens: in_use, window: size }) => {
                        (tokens, window) = (tokens.or(in_use), window.or(size));
                    }
                    _ => {}
                }
                if let (Some(tokens), Some(window @ 1..)) = (tokens, window) {
                    return Some(100.0 * f64::from(tokens) / f64::from(window));
                }
            }
        }
        None
    }
}
