//! When work was due, when it came, and what the difference costs.

use std::collections::BTreeMap;
use std::fmt;

use chrono::{DateTime, Days, FixedOffset, LocalResult, NaiveDate, NaiveDateTime, Offset, TimeZone};
use chrono_tz::Tz;
use serde::Deserialize;

use crate::base::text::pattern;

/// To the minute, so that 23:59:30 meets a due time of 23:59.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Moment {
    pub clock: NaiveDateTime,
    /// `None` is the course's own time.
    pub offset: Option<FixedOffset>,
}

impl Moment {
    /// Year first, as in `2026-03-01 23:59 -05:00`. A date alone is the end of that day.
    pub fn parse(text: &str) -> Option<Moment> {
        let form = pattern!(
            r"^(\d{4})-(\d\d)-(\d\d)(?:[Tt -](\d\d?)[:-](\d\d)(?:[:-]\d\d(?:\.\d+)?)? ?([Zz]|UTC|[+-]\d\d:?\d\d)?)?$"
        );
        let parts = form.captures(text.trim())?;
        let number = |group| parts.get(group).and_then(|digits| digits.as_str().parse::<u32>().ok());
        let date = NaiveDate::from_ymd_opt(number(1)? as i32, number(2)?, number(3)?)?;
        let offset = match parts.get(6).map(|zone| zone.as_str()) {
            None => None,
            Some("Z" | "z" | "UTC") => FixedOffset::east_opt(0),
            Some(offset) => Some(offset.parse().ok()?),
        };
        Some(Moment { clock: date.and_hms_opt(number(4).unwrap_or(23), number(5).unwrap_or(59), 0)?, offset })
    }

    /// The first and the last time that this can mean. They differ in the hour that comes twice when clocks go back.
    pub fn in_zone(self, zone: Tz) -> [DateTime<Tz>; 2] {
        let at = |offset: FixedOffset| zone.from_utc_datetime(&(self.clock - offset));
        match (self.offset, zone.from_local_datetime(&self.clock)) {
            (Some(offset), _) => [at(offset); 2],
            (None, LocalResult::Single(time)) => [time; 2],
            (None, LocalResult::Ambiguous(first, last)) => [first, last],
            // The clocks skipped it.
            (None, LocalResult::None) => [at(zone.offset_from_utc_datetime(&(self.clock - Days::new(1))).fix()); 2],
        }
    }
}

impl From<NaiveDateTime> for Moment {
    fn from(clock: NaiveDateTime) -> Moment {
        Moment { clock, offset: None }
    }
}

impl fmt::Display for Moment {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}", self.clock.format("%Y-%m-%d %H:%M"))?;
        self.offset.map_or(Ok(()), |offset| write!(formatter, " {offset}"))
    }
}

#[derive(Debug, Clone)]
pub struct LateRule {
    pub due: Moment,
    /// Those that the course may be in: the one that it names, or else all that fit `due`.
    pub zones: Vec<Tz>,
    pub grace_minutes: u32,
    /// For each period that has begun.
    pub penalty: Penalty,
    pub per: Period,
    pub most: Option<Penalty>,
    /// Other due times, by student.
    pub extensions: BTreeMap<String, Moment>,
    /// By student, for where the download has no time or the wrong one.
    pub handed_in: BTreeMap<String, Moment>,
    /// Whether the course has a late policy in Canvas. `None` until the teacher has said.
    pub canvas_deducts: Option<bool>,
}

#[derive(Debug, Clone, Copy)]
pub enum Penalty {
    Points(f64),
    /// Of the assignment's maximum.
    Percent(f64),
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Period {
    #[default]
    Day,
    Hour,
    Once,
}
