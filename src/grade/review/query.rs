//! How the questions of partial credit are put.

use super::question::{Question, Topic, ask};
use crate::model::{Grade, Query, QueryKind};

pub fn open(grade: &Grade) -> impl Iterator<Item = Question> {
    grade.queries.iter().filter(|query| query.decision.is_none()).map(|Query { id, kind, summary, sides, .. }| {
        let [expected, actual] = sides.clone();
        ask(id, Topic::Query(*kind), summary.clone(), expected, actual)
    })
}

/// The heading, and what accepting and rejecting mean.
pub fn words(kind: QueryKind) -> (&'static str, &'static str, &'static str) {
    match kind {
        QueryKind::Mend => ("Mend", "grade the mended program", "grade it as it was handed in"),
        QueryKind::NameCase => ("Name", "such names are fine", "they cost a little"),
        QueryKind::FailsAlone => ("Function", "the function is fine", "it loses what its failed tests are worth"),
        QueryKind::NoMend => (
            "No mend",
            "the points so far are final",
            "the same. To give more, skip, and put a mend of your own under mends/ or points in points.csv",
        ),
    }
}
