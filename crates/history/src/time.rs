//! The spellings of `since`, `until` and `last`.

use jiff::civil::{Date, DateTime, Time};
use jiff::{SignedDuration, Timestamp, ToSpan, ZonedDateTime};

use crate::error::Error;
use crate::request::Search;

/// A stretch of time that includes both its ends.
#[derive(Default)]
pub(crate) struct Period {
    since: Option<Timestamp>,
    until: Option<Timestamp>,
}

impl Period {
    pub(crate) fn new(request: &Search, now: &ZonedDateTime) -> Result<Self, Error> {
        let bound = |text: Option<&str>, time_of_day| {
            text.map(|text| {
                instant(text.trim(), time_of_day, now)
                    .ok_or_else(|| Error::InvalidTime(text.into()))
            })
            .transpose()
        };
        let last = request.last.as_deref().map(|text| {
            ago(text.trim(), now).ok_or_else(|| Error::InvalidDuration(text.to_owned()))
        });
        let since = bound(request.since.as_deref(), Time::MIN)?.max(last.transpose()?);
        let until = bound(request.until.as_deref(), Time::MAX)?;
        match (since, until) {
            (Some(since), Some(until)) if since > until => Err(Error::EmptyPeriod { since, until }),
            _ => Ok(Self { since, until }),
        }
    }

    /// A record with no time fails any bound.
    pub(crate) fn contains(&self, time: Option<Timestamp>) -> bool {
        self.since.is_none_or(|since| time.is_some_and(|time| time >= since))
            && self.until.is_none_or(|until| time.is_some_and(|time| time <= until))
    }
}

/// `time_of_day` is the moment that a word for a whole day stands for.
fn instant(text: &str, time_of_day: Time, now: &ZonedDateTime) -> Option<Timestamp> {
    let local =
        |at: DateTime| Some(at.to_zoned_datetime(now.time_zone().clone()).ok()?.timestamp());
    let day =
        |shift: i8| local(now.date().checked_add(shift.days()).ok()?.to_datetime(time_of_day));
    let hour = |hour| local(now.date().at(hour, 0, 0, 0));
    match text.to_ascii_lowercase().as_str() {
        "now" => Some(now.timestamp()),
        "today" | "td" => day(0),
        "yesterday" | "yd" => day(-1),
        "tomorrow" | "tmr" => day(1),
        "day-before-yesterday" => day(-2),
        "morning" => hour(6),
        "afternoon" => hour(12),
        "evening" => hour(18),
        "tonight" => hour(20),
        digits if digits.bytes().all(|byte| byte.is_ascii_digit()) => match digits.len() {
            ..13 => Timestamp::from_second(digits.parse().ok()?).ok(),
            _ => Timestamp::from_millisecond(digits.parse().ok()?).ok(),
        },
        _ => ago(text, now)
            .or_else(|| text.parse().ok())
            .or_else(|| local(text.parse().ok()?))
            .or_else(|| local(text.parse::<Date>().ok()?.into())),
    }
}

fn ago(text: &str, now: &ZonedDateTime) -> Option<Timestamp> {
    let (count, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit())?);
    let seconds: i64 = match unit.trim_start().to_ascii_lowercase().as_str() {
        "s" | "sec" | "secs" | "second" | "seconds" => 1,
        "m" | "min" | "mins" | "minute" | "minutes" => 60,
        "h" | "hr" | "hrs" | "hour" | "hours" => 60 * 60,
        "d" | "day" | "days" => 24 * 60 * 60,
        "w" | "week" | "weeks" => 7 * 24 * 60 * 60,
        _ => return None,
    };
    let duration = SignedDuration::from_secs(seconds.checked_mul(count.parse().ok()?)?);
    now.timestamp().checked_sub(duration).ok()
}

#[cfg(test)]
mod tests {
    use jiff::tz::{TimeZone, offset};

    use super::*;

    #[test]
    fn every_spelling_names_its_instant() {
        let now: Timestamp = "2026-01-10T12:00:00Z".parse().unwrap();
        let now = now.to_zoned_datetime(TimeZone::fixed(offset(1)));
        for (text, time_of_day, expected) in [
            ("90 min", Time::MIN, Some("2026-01-10T10:30:00Z")),
            ("1w", Time::MIN, Some("2026-01-03T12:00:00Z")),
            ("2026-01-02T00:00:00-03:00", Time::MIN, Some("2026-01-02T03:00:00Z")),
            ("1767225600", Time::MIN, Some("2026-01-01T00:00:00Z")),
            ("1767225600500", Time::MIN, Some("2026-01-01T00:00:00.5Z")),
            ("2026-01-02", Time::MAX, Some("2026-01-01T23:00:00Z")),
            ("2026-01-02 08:30:00", Time::MIN, Some("2026-01-02T07:30:00Z")),
            ("yd", Time::MIN, Some("2026-01-08T23:00:00Z")),
            ("Yesterday", Time::MAX, Some("2026-01-09T22:59:59.999999999Z")),
            ("evening", Time::MAX, Some("2026-01-10T17:00:00Z")),
            ("", Time::MIN, None),
            ("-1d", Time::MIN, None),
            ("1h30m", Time::MIN, None),
            ("2026-02-30", Time::MIN, None),
            ("9999999999999999w", Time::MIN, None),
        ] {
            let found = instant(text, time_of_day, &now).map(|at| at.to_string());
            assert_eq!(found.as_deref(), expected, "{text}");
        }
    }
}
