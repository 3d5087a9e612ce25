//! Schema 1, which lists the issues about transcripts as `differences` and the others as `queries`.

use anyhow::Result;
use serde::Serialize;

use crate::base::text::one_line;
use crate::model::{Cause, Decision, Difference, Grade, Issue};

#[derive(Serialize)]
struct Record<'a> {
    #[serde(flatten)]
    grade: &'a Grade,
    differences: Vec<DifferenceRecord<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    queries: Vec<QueryRecord<'a>>,
}

/// If only hidden fixtures have it, all that would show them is left empty.
#[derive(Serialize)]
struct DifferenceRecord<'a> {
    id: &'a str,
    decision: Option<Decision>,
    hidden: bool,
    fixture: Option<String>,
    input: Vec<String>,
    expected: Option<&'a str>,
    actual: Option<&'a str>,
    whitespace_only: bool,
    change: Cause,
}

#[derive(Serialize)]
struct QueryRecord<'a> {
    id: &'a str,
    kind: Cause,
    summary: &'a str,
    decision: Option<Decision>,
}

pub fn render(grade: &Grade) -> Result<String> {
    let differences = grade.issues.iter().filter_map(|issue| Some(difference(issue, issue.difference.as_ref()?)));
    let queries = grade.issues.iter().filter(|issue| issue.difference.is_none());
    let queries = queries.map(|Issue { id, cause, summary, decision, .. }| QueryRecord {
        id,
        kind: *cause,
        summary,
        decision: *decision,
    });
    Ok(serde_json::to_string_pretty(&Record { grade, differences: differences.collect(), queries: queries.collect() })?
        + "\n")
}

fn difference<'a>(issue: &'a Issue, difference: &'a Difference) -> DifferenceRecord<'a> {
    let shown = Some(difference).filter(|difference| !difference.is_hidden);
    DifferenceRecord {
        id: &issue.id,
        decision: issue.decision,
        hidden: difference.is_hidden,
        fixture: shown.map(|shown| one_line(&shown.fixture)),
        input: shown.iter().flat_map(|shown| &shown.input).map(|line| one_line(line)).collect(),
        expected: shown.and_then(|shown| shown.lines[0].as_deref()),
        actual: shown.and_then(|shown| shown.lines[1].as_deref()),
        whitespace_only: difference.is_whitespace_only(),
        change: if issue.cause == Cause::Fixture { Cause::Unclear } else { issue.cause },
    }
}
