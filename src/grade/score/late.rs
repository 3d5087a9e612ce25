//! Whether work was late, and what that costs.

use crate::base::text::count;
use crate::model::{Adjustment, LateRule, Moment, Penalty, Period, Student};

const HOUR: u64 = 60;
const DAY: u64 = 24 * HOUR;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Lateness {
    OnTime,
    /// The download has no time and does not call it late, so it costs nothing.
    Untimed,
    /// It may cost points, but only a person can say how many.
    Unknown,
    /// By this many minutes, if that is known.
    Late(Option<u64>),
}

impl LateRule {
    pub fn time_of(&self, student: &Student) -> Option<Moment> {
        self.handed_in.get(&student.id).copied().or(student.handed_in)
    }

    pub fn lateness(&self, student: &Student) -> Lateness {
        let extension = self.extensions.get(&student.id);
        let due = extension.map_or(self.due, |due| Moment { offset: due.offset.or(self.due.offset), ..*due });
        match self.time_of(student).map(|time| time.minutes_after(due)) {
            Some(Some(minutes)) if minutes <= i64::from(self.grace_minutes) => Lateness::OnTime,
            Some(Some(minutes)) => Lateness::Late(Some(minutes.unsigned_abs())),
            None if !student.late => Lateness::Untimed,
            None if self.per == Period::Once && extension.is_none() && self.grace_minutes == 0 => Lateness::Late(None),
            _ => Lateness::Unknown,
        }
    }

    pub(super) fn adjustment(&self, minutes: Option<u64>, max_score: f64) -> Adjustment {
        let points = |penalty| match penalty {
            Penalty::Points(points) => points,
            Penalty::Percent(percent) => max_score * percent / 100.0,
        };
        let periods = match (self.per, minutes) {
            (Period::Day, Some(minutes)) => minutes.div_ceil(DAY),
            (Period::Hour, Some(minutes)) => minutes.div_ceil(HOUR),
            _ => 1,
        };
        let cost = (points(self.penalty) * periods as f64).min(self.most.map_or(max_score, points));
        let reason = minutes.map_or("Handed in late".into(), |minutes| format!("Handed in {} late", duration(minutes)));
        Adjustment { reason, points: -cost }
    }
}

fn duration(minutes: u64) -> String {
    let parts = [(minutes / DAY, "day"), (minutes % DAY / HOUR, "hour"), (minutes % HOUR, "minute")];
    let parts = parts.into_iter().filter(|&(number, _)| number > 0);
    parts.map(|(number, unit)| count(number as usize, unit)).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rule(due: &str) -> LateRule {
        LateRule {
            due: Moment::parse(due).unwrap(),
            grace_minutes: 0,
            penalty: Penalty::Percent(10.0),
            per: Period::Day,
            most: Some(Penalty::Points(5.0)),
            extensions: [("bob".into(), Moment::parse("2026-03-03").unwrap())].into(),
            handed_in: [("cy".into(), Moment::parse("2026-03-02 00:09").unwrap())].into(),
        }
    }

    fn student(id: &str, time: &str, late: bool) -> Student {
        Student { id: id.into(), handed_in: Moment::parse(time), late, ..Student::default() }
    }

    #[test]
    fn lateness_goes_by_the_students_own_due_time() {
        for (id, time, flagged, expected) in [
            ("ann", "2026-03-01-23-59-59", false, Lateness::OnTime),
            ("ann", "2026-03-02-00-00-00", false, Lateness::Late(Some(1))),
            ("ann", "2026-03-02 04:59:10.123456 Z", false, Lateness::OnTime),
            ("ann", "2026-03-01 22:00:00 -0800", false, Lateness::Late(Some(61))),
            ("bob", "2026-03-04T04:59:00Z", true, Lateness::OnTime),
            ("bob", "", true, Lateness::Unknown),
            ("cy", "", true, Lateness::Late(Some(10))),
            ("ann", "", true, Lateness::Unknown),
            ("ann", "", false, Lateness::Untimed),
        ] {
            assert_eq!(rule("2026-03-01T23:59:00-05:00").lateness(&student(id, time, flagged)), expected, "{time}");
        }
    }

    #[test]
    fn nothing_is_guessed() {
        let local = rule("2026-03-01");
        assert_eq!(local.lateness(&student("ann", "2026-03-02 01:00 Z", false)), Lateness::Unknown);
        let once = LateRule { per: Period::Once, ..local };
        assert_eq!(once.lateness(&student("ann", "", true)), Lateness::Late(None));
        assert_eq!(once.lateness(&student("bob", "", true)), Lateness::Unknown);
        assert_eq!([Moment::parse("1/2/2026"), Moment::parse("2026-02-30")], [None, None]);
    }

    #[test]
    fn each_period_begun_costs_up_to_the_most() {
        let cost = |minutes| rule("2026-03-01").adjustment(Some(minutes), 20.0);
        assert_eq!([1, DAY, DAY + 1, 9 * DAY].map(|minutes| cost(minutes).points), [-2.0, -2.0, -4.0, -5.0]);
        assert_eq!(cost(DAY + 2).reason, "Handed in 1 day 2 minutes late");
    }
}
