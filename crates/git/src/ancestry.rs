//! Tells whether one commit descends from another, and by how much.

use wtk_model::HeadMove;

use crate::cache::Cache;
use crate::history::ids;
use crate::id::Id;
use crate::process::Git;
use crate::{Error, Repository, Result};

/// How many of the added commits are named.
const NAMED: usize = 5;

/// Reading this many commits costs about as much as starting Git.
const SHORT_WALK: usize = 64;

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
            newest = match ancestor.and_then(|ancestor| self.short_walk(ancestor, tip)) {
                Some(added) => added,
                None => self.newest(ancestor, tip)?,
            };
        }
        let newest =
            newest.into_iter().take(NAMED).map(|id| self.objects().commit(id).map(Into::into));
        Ok(Some(HeadMove::Advanced { count, newest: newest.collect::<Result<_>>()? }))
    }

    /// The latest few commits that `tip` adds to `ancestor`, as Git orders them.
    fn newest(&self, ancestor: Option<Id>, tip: Id) -> Result<Vec<Id>> {
        let since = ancestor.map(|id| id.to_string()).unwrap_or_default();
        let question = format!("the newest commits since {since}, the tip first");
        let kept = self
            .cache
            .as_ref()
            .and_then(|cache| cache.recall(question.as_bytes()))
            .unwrap_or_default();
        let kept: Vec<Id> = kept.chunks(tip.as_bytes().len()).filter_map(Id::from_bytes).collect();
        if kept.first() == Some(&tip) {
            return Ok(kept);
        }
        let newest = ids(self.walk(ancestor, tip).arg(format!("--max-count={NAMED}")).arg("--"))?;
        if let Some(cache) = self.lasting_cache() {
            cache.keep(
                question.as_bytes(),
                &newest.iter().flat_map(Id::as_bytes).copied().collect::<Vec<_>>(),
            );
        }
        Ok(newest)
    }

    /// The last commit that both have, if any.
    pub(crate) fn merge_base(&self, one: Id, other: Id) -> Result<Option<Id>> {
        let question = format!("the merge base of {one} and {other}");
        let cached = self.cache.as_ref().and_then(|cache| cache.recall(question.as_bytes()));
        if let Some(base) = cached.and_then(|hex| Id::from_hex(&hex)) {
            return Ok(Some(base));
        }
        if self.straight_line(one).take(SHORT_WALK).any(|id| id == other) {
            return Ok(Some(other));
        }
        let hex = self.git("merge-base").args([one, other].map(|id| id.to_string())).ask()?;
        if let (Some(cache), Some(hex)) = (self.lasting_cache(), &hex) {
            cache.keep(question.as_bytes(), hex);
        }
        Ok(hex.and_then(|hex| Id::from_hex(&hex)))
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
        for (known, count) in cached.into_iter().chain([(ancestor, 0)]) {
            if let Some(added) = self.short_walk(known, tip) {
                return Ok(Some(count + added.len()));
            }
        }

        let (0, count) = self.count_sides(&format!("{ancestor}...{tip}"))? else { return Ok(None) };
        if let Some(cache) = self.lasting_cache() {
            cache.keep(question.as_bytes(), format!("{tip} {count}").as_bytes());
        }
        Ok(Some(count))
    }

    /// The cache, unless the clone is shallow: its answers about ancestry change when it is deepened.
    fn lasting_cache(&self) -> Option<&Cache> {
        self.cache.as_ref().filter(|_| !self.common_dir.join("shallow").exists())
    }

    /// The commits that `tip` adds to `ancestor`, nearest first, if they are few and every line of
    /// parents leads there.
    fn short_walk(&self, ancestor: Id, tip: Id) -> Option<Vec<Id>> {
        let mut added = Vec::from_iter(Some(tip).filter(|tip| *tip != ancestor));
        let mut read = 0;
        while let Some(&id) = added.get(read) {
            let parents = self.objects().commit(id).ok()?.parents;
            if parents.is_empty() || read == SHORT_WALK {
                return None;
            }
            for parent in parents {
                if parent != ancestor && !added.contains(&parent) {
                    added.push(parent);
                }
            }
            read += 1;
        }
        Some(added)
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
