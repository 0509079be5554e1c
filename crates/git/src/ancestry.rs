//! Tells whether one commit descends from another, and by how much.

use wtk_model::HeadMove;

use crate::history::ids;
use crate::id::Id;
use crate::process::Git;
use crate::{Error, Repository, Result};

/// How many of the added commits are named.
const NAMED: usize = 5;

/// Reading this many commits costs about as much as starting Git.
const SHORT_WALK: usize = 64;

/// From this many commits on, counting them again costs more than a file.
const LONG_WALK: usize = 500;

impl Repository {
    /// [`HeadMove::Advanced`], if `tip` descends from `ancestor`, which this clone has.
    pub(crate) fn advance(&self, ancestor: Option<Id>, tip: Id) -> Result<Option<HeadMove>> {
        let count = match ancestor {
            Some(ancestor) => self.distance(ancestor, tip)?,
            None => Some(self.count_sides(&tip.to_string())?.1),
        };
        let Some(count) = count else { return Ok(None) };
        let wanted = count.min(NAMED);
        let mut newest: Vec<Id> = self.straight_line(tip).take(wanted).collect();
        if newest.len() < wanted {
            newest = ids(self.walk(ancestor, tip).arg(format!("--max-count={NAMED}")).arg("--"))?;
        }
        let newest = newest.into_iter().map(|id| self.objects().commit(id).map(Into::into));
        Ok(Some(HeadMove::Advanced { count, newest: newest.collect::<Result<_>>()? }))
    }

    /// Lists the commits of `tip` that `other` lacks.
    pub(crate) fn walk(&self, other: Option<Id>, tip: Id) -> Git {
        self.git("rev-list").arg(tip.to_string()).args(other.map(|other| format!("^{other}")))
    }

    /// How many commits `tip` adds to `ancestor`; none if it does not descend from it.
    fn distance(&self, ancestor: Id, tip: Id) -> Result<Option<usize>> {
        let question = format!("a descendant of {ancestor}, and how far it is");
        let cached = self.cache.as_ref().and_then(|cache| {
            let answer = String::from_utf8(cache.recall(question.as_bytes())?).ok()?;
            let (descendant, count) = answer.split_once(' ')?;
            Some((Id::from_hex(descendant.as_bytes())?, count.parse().ok()?))
        });
        let known = [Some((ancestor, 0)), cached];
        for (steps, id) in self.straight_line(tip).take(SHORT_WALK).enumerate() {
            if let Some((_, count)) = known.iter().flatten().find(|(known, _)| *known == id) {
                return Ok(Some(count + steps));
            }
        }

        let (0, count) = self.count_sides(&format!("{ancestor}...{tip}"))? else { return Ok(None) };
        // A shallow clone's count grows when it is deepened.
        if let Some(cache) = &self.cache
            && count >= LONG_WALK
            && !self.common_dir.join("shallow").exists()
        {
            cache.keep(question.as_bytes(), format!("{tip} {count}").as_bytes());
        }
        Ok(Some(count))
    }

    /// `tip` and its ancestors, as far as the first merge or the first that cannot be read.
    fn straight_line(&self, tip: Id) -> impl Iterator<Item = Id> {
        let read = |id| self.objects().commit(id).ok();
        let line = std::iter::successors(read(tip), move |commit| match commit.parents[..] {
            [parent] => read(parent),
            _ => None,
        });
        line.map(|commit| commit.id)
    }

    /// The commits on the left and on the right of a range.
    fn count_sides(&self, range: &str) -> Result<(usize, usize)> {
        let output = self.git("rev-list").args(["--left-right", "--count", range, "--"]).run()?;
        let output = String::from_utf8_lossy(&output);
        let mut counts = output.split_whitespace().map_while(|count| count.parse().ok());
        counts.next().zip(counts.next()).ok_or_else(|| Error::garbled("rev-list"))
    }
}
