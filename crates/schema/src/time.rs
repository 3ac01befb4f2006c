//! Instants and half-open intervals, in UTC, to the second.

use std::{borrow::Cow, fmt, str::FromStr};

use jiff::{Timestamp, civil, tz::TimeZone};
use serde::{Deserialize, Serialize};

/// Seconds since 1970.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Time(pub i64);

#[derive(Debug, thiserror::Error, PartialEq, Eq)]
#[error("{0:?} is not a date that can be read; write it as 2026-03-31 or 2026-03-31T09:00:00Z")]
pub struct TimeError(pub String);

impl Time {
    pub const DAY: i64 = 86_400;
    /// Sentinels stay far from the ends of `i64`, where a store's index would compare them wrongly.
    pub const UNKNOWN: Time = Time(-(1 << 40));
    pub const NEVER: Time = Time(1 << 40);

    /// The start of a day, if the calendar has it.
    pub fn from_ymd(year: i32, month: u32, day: u32) -> Option<Time> {
        let date = civil::Date::new(year.try_into().ok()?, month.try_into().ok()?, day.try_into().ok()?).ok()?;
        Time::from_civil(date.at(0, 0, 0, 0))
    }

    fn from_civil(at: civil::DateTime) -> Option<Time> {
        Some(Time(TimeZone::UTC.to_timestamp(at).ok()?.as_second()))
    }

    pub fn civil(self) -> civil::DateTime {
        let second = self.0.clamp(Timestamp::MIN.as_second(), Timestamp::MAX.as_second());
        TimeZone::UTC.to_datetime(Timestamp::from_second(second).unwrap_or_default())
    }

    /// `2026-03-31`.
    pub fn date(self) -> String {
        self.civil().date().to_string()
    }

    pub fn start_of_day(self) -> Time {
        Time(self.0 - self.0.rem_euclid(Time::DAY))
    }

    /// The last second of the day.
    pub fn end_of_day(self) -> Time {
        Time(self.start_of_day().0 + Time::DAY - 1)
    }

    pub fn plus_days(self, days: i64) -> Time {
        Time(self.0.saturating_add(days.saturating_mul(Time::DAY)))
    }

    /// Calendar days from `earlier` to this.
    pub fn days_since(self, earlier: Time) -> i64 {
        self.0.div_euclid(Time::DAY) - earlier.0.div_euclid(Time::DAY)
    }

    /// `None` for the two sentinels.
    pub fn known(self) -> Option<Time> {
        (self > Time::UNKNOWN && self < Time::NEVER).then_some(self)
    }

    /// Like `parse`, but a bare date means the end of that day.
    pub fn parse_as_of(text: &str) -> Result<Time, TimeError> {
        let time: Time = text.parse()?;
        Ok(if text.contains(':') { time } else { time.end_of_day() })
    }
}

impl FromStr for Time {
    type Err = TimeError;

    /// RFC 3339; with no offset, UTC; a bare date is the start of that day.
    fn from_str(text: &str) -> Result<Time, TimeError> {
        let trimmed = text.trim();
        if let Ok(stamp) = trimmed.parse::<Timestamp>() {
            return Ok(Time(stamp.as_second()));
        }
        trimmed.parse().ok().and_then(Time::from_civil).ok_or_else(|| TimeError(text.chars().take(60).collect()))
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}Z", self.civil())
    }
}

impl fmt::Debug for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.known() {
            Some(time) => write!(f, "{time}"),
            None => f.write_str(".."),
        }
    }
}

impl Serialize for Time {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Time {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Time, D::Error> {
        Cow::<str>::deserialize(deserializer)?.parse().map_err(serde::de::Error::custom)
    }
}

impl schemars::JsonSchema for Time {
    fn schema_name() -> Cow<'static, str> {
        "Time".into()
    }

    fn inline_schema() -> bool {
        true
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"type": "string", "format": "date-time"})
    }
}

/// `from` is included and `to` is not. An unknown start and an open end are the sentinels of [`Time`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "(Option<Time>, Option<Time>)", into = "(Option<Time>, Option<Time>)")]
pub struct Interval {
    pub from: Time,
    pub to: Time,
}

impl Interval {
    pub const ALWAYS: Interval = Interval { from: Time::UNKNOWN, to: Time::NEVER };

    pub fn new(from: Option<Time>, to: Option<Time>) -> Interval {
        Interval { from: from.unwrap_or(Time::UNKNOWN), to: to.unwrap_or(Time::NEVER) }
    }

    pub fn since(from: Time) -> Interval {
        Interval { from, to: Time::NEVER }
    }

    pub fn start(self) -> Option<Time> {
        self.from.known()
    }

    pub fn end(self) -> Option<Time> {
        self.to.known()
    }

    pub fn is_empty(self) -> bool {
        self.from >= self.to
    }

    pub fn contains(self, time: Time) -> bool {
        self.from <= time && time < self.to
    }

    pub fn intersect(self, other: Interval) -> Option<Interval> {
        Some(Interval { from: self.from.max(other.from), to: self.to.min(other.to) }).filter(|both| !both.is_empty())
    }

    /// The one interval that covers both, if they overlap or meet.
    pub fn join(self, other: Interval) -> Option<Interval> {
        (self.from <= other.to && other.from <= self.to)
            .then(|| Interval { from: self.from.min(other.from), to: self.to.max(other.to) })
    }
}

impl Default for Interval {
    fn default() -> Interval {
        Interval::ALWAYS
    }
}

impl fmt::Debug for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{:?}, {:?})", self.from, self.to)
    }
}

impl From<(Option<Time>, Option<Time>)> for Interval {
    fn from((from, to): (Option<Time>, Option<Time>)) -> Interval {
        Interval::new(from, to)
    }
}

impl From<Interval> for (Option<Time>, Option<Time>) {
    fn from(interval: Interval) -> Self {
        (interval.start(), interval.end())
    }
}

/// Which facts a read is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum When {
    /// Those that held at this moment.
    At(Time),
    /// Those that held at some moment of this period.
    During(Interval),
    /// Those that had begun by this moment, ended or not.
    UpTo(Time),
}

impl When {
    pub fn admits(self, valid: Interval) -> bool {
        match self {
            When::At(time) => valid.contains(time),
            When::During(period) => valid.intersect(period).is_some(),
            When::UpTo(time) => valid.from <= time && !valid.is_empty(),
        }
    }

    /// An event is known from its date on, and a period counts those that began in it.
    pub fn admits_event(self, began: Time) -> bool {
        match self {
            When::At(time) | When::UpTo(time) => began <= time,
            When::During(period) => period.contains(began),
        }
    }

    /// The last moment in view.
    pub fn moment(self) -> Time {
        match self {
            When::At(time) | When::UpTo(time) => time,
            When::During(period) => Time(period.to.0 - 1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bare_date_is_its_start_and_as_of_is_its_end() {
        assert_eq!("2026-03-31".parse::<Time>().unwrap().to_string(), "2026-03-31T00:00:00Z");
        assert_eq!(Time::parse_as_of("2026-03-31").unwrap().to_string(), "2026-03-31T23:59:59Z");
        assert_eq!(Time::parse_as_of("2026-03-31T09:00:00+02:00").unwrap().to_string(), "2026-03-31T07:00:00Z");
        assert!("2025-30-01".parse::<Time>().is_err());
    }

    #[test]
    fn intervals_are_half_open() {
        let (early, late) = (Interval { from: Time(0), to: Time(5) }, Interval { from: Time(5), to: Time(9) });
        assert!(early.contains(Time(0)) && !early.contains(Time(5)));
        assert_eq!(early.intersect(late), None);
        assert_eq!(early.join(late), Some(Interval { from: Time(0), to: Time(9) }));
        assert!(!When::During(late).admits(early) && When::UpTo(Time(7)).admits(early));
    }

    #[test]
    fn sentinels_are_null_in_json() {
        let json = serde_json::to_string(&Interval::ALWAYS).unwrap();
        assert_eq!(json, "[null,null]");
        assert_eq!(serde_json::from_str::<Interval>(&json).unwrap(), Interval::ALWAYS);
    }
}
