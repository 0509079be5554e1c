//! Whether a passage meets a request, and where.

use std::ops::Range;

use jiff::ZonedDateTime;
use regex::{Regex, RegexBuilder};

use crate::error::Error;
use crate::prefilter::Prefilter;
use crate::record::{COMMAND_PREFIX, Exit, Part, Passage, Role};
use crate::request::{Field, Kind, Outcome, Search};
use crate::time::Period;
use crate::words::Query;

/// The conditions of a request, checked and compiled. The default admits everything.
#[derive(Default)]
pub(crate) struct Criteria {
    period: Period,
    query: Option<Query>,
    pattern: Option<Regex>,
    field: Field,
    exclude: Option<Regex>,
    roles: Option<&'static [Role]>,
    outcome: Option<Outcome>,
    exit_code: Option<i32>,
}

impl Criteria {
    pub(crate) fn new(request: &Search, now: &ZonedDateTime) -> Result<Self, Error> {
        if request.semantic || request.hybrid {
            return Err(Error::EmbeddingRank(if request.semantic { "semantic" } else { "hybrid" }));
        }
        // Agents fill in optional arguments with empty strings.
        let query = request.query.as_deref().filter(|query| !query.trim().is_empty());
        Ok(Self {
            period: Period::new(request, now)?,
            query: query.map(Query::parse).transpose()?,
            pattern: regex("match_regex", request.match_regex.as_deref())?,
            field: request.in_field.unwrap_or_default(),
            exclude: regex("exclude", request.exclude.as_deref())?,
            roles: request.kind.map(roles).transpose()?,
            outcome: request.status,
            exit_code: request.exit_code,
        })
    }

    pub(crate) fn prefilter(&self) -> Prefilter {
        // A session's id may come from its file's name alone.
        let in_bytes = !matches!(self.field, Field::Session | Field::All);
        let pattern = self.pattern.as_ref().filter(|_| in_bytes).map(Regex::as_str);
        Prefilter::new(self.query.as_ref().map_or(&[], Query::words), pattern)
    }

    /// The passage's score if it meets every condition: 0 where there is no query.
    pub(crate) fn judge(&self, session: &str, passage: Passage<'_>) -> Option<f64> {
        let Passage { record, parts, .. } = passage;
        let has_line = |regex: &Regex, field| {
            texts(field, session, passage).flat_map(str::lines).any(|line| regex.is_match(line))
        };
        let is_met = self.period.contains(record.time)
            && self.roles.is_none_or(|roles| parts.iter().any(|part| roles.contains(&part.role)))
            && self.outcome.is_none_or(|outcome| passage.outcome() == outcome)
            && self.exit_code.is_none_or(|code| parts.iter().any(|p| p.exit == Exit::Code(code)))
            && self.pattern.as_ref().is_none_or(|pattern| has_line(pattern, self.field))
            && self.exclude.as_ref().is_none_or(|exclude| !has_line(exclude, Field::Content));
        if !is_met {
            return None;
        }
        match &self.query {
            Some(query) => query.score(texts(Field::Content, session, passage)),
            None => Some(0.0),
        }
    }

    /// The line that best shows why the passage matched, and the matches in it.
    ///
    /// The title is shown anyway, so an equally good line elsewhere wins over it.
    pub(crate) fn best_line<'a>(
        &self,
        session: &'a str,
        passage: Passage<'a>,
    ) -> Option<(&'a str, Vec<Range<usize>>)> {
        let field = if self.pattern.is_some() { self.field } else { Field::Content };
        let lines = texts(field, session, passage).flat_map(str::lines);
        let marked = lines.filter_map(|line| {
            let (ranges, weight) = if let Some(pattern) = &self.pattern {
                let ranges: Vec<_> = pattern.find_iter(line).map(|found| found.range()).collect();
                Some((ranges, 1)).filter(|(ranges, _)| !ranges.is_empty())?
            } else {
                Some(self.query.as_ref()?.locate(line)).filter(|(_, words)| *words > 0)?
            };
            Some((std::cmp::Reverse((weight, line.trim() != passage.record.title())), line, ranges))
        });
        marked.min_by_key(|(rank, ..)| *rank).map(|(_, line, ranges)| (line, ranges))
    }
}

fn regex(argument: &'static str, pattern: Option<&str>) -> Result<Option<Regex>, Error> {
    let build = |pattern| RegexBuilder::new(pattern).case_insensitive(true).build();
    let regex = pattern.filter(|pattern| !pattern.is_empty()).map(build).transpose();
    regex.map_err(|cause| Error::InvalidRegex { argument, cause })
}

fn roles(kind: Kind) -> Result<&'static [Role], Error> {
    Ok(match kind {
        Kind::Message => &[Role::Prompt, Role::Notice, Role::Reply],
        Kind::Action => &[Role::Command, Role::CommandOutput, Role::Call, Role::CallResult],
        Kind::User => &[Role::Prompt],
        Kind::Assistant => &[Role::Reply],
        Kind::Shell => &[Role::Command, Role::CommandOutput],
        Kind::Tool => &[Role::Call, Role::CallResult],
        Kind::Reasoning | Kind::System => return Err(Error::UnreadKind),
    })
}

fn texts<'a>(
    field: Field,
    session: &'a str,
    passage: Passage<'a>,
) -> impl Iterator<Item = &'a str> {
    let of_part = move |part: &'a Part| {
        let is_input =
            matches!(part.role, Role::Prompt | Role::Notice | Role::Command | Role::Call);
        match field {
            Field::Content | Field::All => [part.text(), part.tool()],
            Field::Input if is_input => [part.text(), part.tool()],
            Field::Output if !is_input => [part.text(), ""],
            Field::Command if part.role == Role::Command => {
                [part.text().strip_prefix(COMMAND_PREFIX).unwrap_or_default(), ""]
            }
            _ => ["", ""],
        }
    };
    let of_record = match field {
        Field::Title => passage.record.title(),
        Field::Session | Field::All => session,
        _ => "",
    };
    passage.parts.iter().flat_map(of_part).chain([of_record])
}
