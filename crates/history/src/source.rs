//! The grammar of `source`: selectors, refs and WorkSets.

use std::ops::RangeInclusive;

use crate::error::Error;
use crate::logs::Provider;
use crate::record::LogRecord;
use crate::reference::{PartId, Place};
use crate::sets::SetName;

pub(crate) enum Source {
    Logs(Selector),
    /// With no picks, the whole set.
    Set(SetName, Option<Vec<RangeInclusive<usize>>>),
}

pub(crate) struct Selector {
    pub providers: Vec<Provider>,
    /// An id or its prefix; `None` is every session.
    pub session: Option<String>,
    pub turns: Turns,
    pub all_projects: bool,
}

pub(crate) enum Turns {
    All,
    Ranges(Vec<RangeInclusive<usize>>),
    One { place: Place, part: Option<PartId> },
}

impl Turns {
    pub(crate) fn contains(&self, record: &LogRecord) -> bool {
        match self {
            Self::All => true,
            Self::Ranges(ranges) => ranges.iter().any(|range| range.contains(&record.turn)),
            Self::One { place, .. } => record.is_at(*place),
        }
    }

    pub(crate) fn part(&self) -> Option<PartId> {
        match self {
            Self::One { part, .. } => *part,
            Self::All | Self::Ranges(_) => None,
        }
    }

    fn parse(turns: &str, part: Option<&str>) -> Option<Self> {
        let place = match turns.strip_prefix('b') {
            Some(offset) => Some(Place::Byte(offset.parse().ok()?)),
            None => index(turns).map(Place::Turn),
        };
        match (place, part) {
            (Some(place), None) => Some(Self::One { place, part: None }),
            (Some(place), Some(part)) => Some(Self::One { place, part: Some(part_id(part)?) }),
            (None, None) if turns == "*" => Some(Self::All),
            (None, None) => ranges(turns, "-").map(Self::Ranges),
            (None, Some(_)) => None,
        }
    }
}

impl Selector {
    /// A full ref must name something, while a selector may match nothing.
    pub(crate) fn is_full_ref(&self) -> bool {
        self.session.is_some() && matches!(self.turns, Turns::One { .. })
    }

    fn parse(text: &str) -> Result<Self, Error> {
        let invalid = || Error::InvalidSource(text.to_owned());
        let (all_projects, path) = match text.split_once(':') {
            Some(("all", path)) => (true, path),
            Some((scope, _)) if !scope.contains('/') => {
                return Err(Error::OtherScope(scope.into()));
            }
            _ => (false, text),
        };
        let mut segments = path.split('/');
        let providers = match segments.next().unwrap_or_default() {
            "all" => Provider::with_logs().collect(),
            "agent" => Provider::agents().collect(),
            "terminal" => return Err(Error::TerminalRecords),
            name => vec![name.parse().map_err(|_| invalid())?],
        };
        let session = match segments.next() {
            None | Some("*") => None,
            Some("") => return Err(invalid()),
            Some(id) => Some(id.to_owned()),
        };
        let turns = Turns::parse(segments.next().unwrap_or("*"), segments.next());
        match (turns, segments.next()) {
            (Some(turns), None) => Ok(Self { providers, session, turns, all_projects }),
            _ => Err(invalid()),
        }
    }
}

impl Source {
    pub(crate) fn parse(text: &str) -> Result<Self, Error> {
        let Some(set) = text.strip_prefix('@').filter(|set| !set.is_empty()) else {
            return Selector::parse(text).map(Self::Logs);
        };
        let Some((name, picks)) = set.split_once('[') else {
            return Ok(Self::Set(SetName::parse(set)?, None));
        };
        let picks = picks.strip_suffix(']').and_then(|picks| ranges(picks, ".."));
        let picks = picks.ok_or_else(|| Error::InvalidPicks(text.to_owned()))?;
        Ok(Self::Set(SetName::parse(name)?, Some(picks)))
    }
}

fn index(text: &str) -> Option<usize> {
    text.parse().ok().filter(|&index| index > 0 && !text.starts_with('+'))
}

fn part_id(text: &str) -> Option<PartId> {
    match text.split_at_checked(1)? {
        ("p", number) => Some(PartId::Main(index(number)?)),
        ("a", number) => Some(PartId::Aside { aside: index(number)? }),
        _ => None,
    }
}

fn ranges(text: &str, separator: &str) -> Option<Vec<RangeInclusive<usize>>> {
    text.split(',')
        .map(|range| {
            let (first, last) = range.split_once(separator).unwrap_or((range, range));
            Some(index(first)?..=index(last)?).filter(|range| !range.is_empty())
        })
        .collect()
}
