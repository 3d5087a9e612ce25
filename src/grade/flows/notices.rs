//! What a grader must be told after grading, at the terminal or at the desk.

use std::collections::HashSet;

use super::gradebook::Refreshed;
use crate::base::text::count;
use crate::model::{LateRule, Row, Rubric};
use crate::review::by_hand::{POINTS_FILE, SCORED_FILE, Store};
use crate::score::Lateness;

/// `None` if there is nobody to list.
fn list(heading: &str, names: impl IntoIterator<Item = impl AsRef<str>>) -> Option<String> {
    let names: Vec<String> = names.into_iter().map(|name| name.as_ref().to_owned()).collect();
    (!names.is_empty()).then(|| format!("{heading}: {}", names.join("; ")))
}

pub fn of_class(rubric: &Rubric, rows: &[Row], store: &Store) -> Vec<String> {
    let resubmitted = rows.iter().enumerate().filter(|(index, _)| !store.earlier(*index).is_empty());
    let resubmitted =
        list("Pending again, having other files than were scored by hand", resubmitted.map(|(_, row)| &row.student.id));
    let advice = format!(
        "Change or empty their cells, or keep them: press = at the desk, or delete their [[earlier]] entries in {SCORED_FILE}"
    );
    let mut notices: Vec<String> = resubmitted.map(|names| format!("{names}\n  {advice}")).into_iter().collect();
    notices.extend(of_restored(store));
    let strangers = store.strangers().into_iter();
    notices.extend(strangers.filter_map(|(file, ids)| list(&format!("In {file} but not in this class"), ids)));
    notices.extend(rubric.late.iter().flat_map(|rule| of_lateness(rule, rows)).flatten());
    notices
}

pub fn of_restored(store: &Store) -> Option<String> {
    list(&format!("An older copy of {POINTS_FILE} was saved over the desk's"), &store.restored)
}

fn of_lateness(rule: &LateRule, rows: &[Row]) -> [Option<String>; 4] {
    let students = || rows.iter().map(|row| row.student);
    let unknown = |has_time: bool| {
        let unknown = students().filter(|student| rule.lateness(student) == Lateness::Unknown);
        unknown.filter(move |student| rule.time_of(student).is_some() == has_time).map(|student| &student.id)
    };
    let untimed = students().filter(|student| rule.lateness(student) == Lateness::Untimed).count();
    let class: HashSet<&String> = students().map(|student| &student.id).collect();
    let named = rule.extensions.keys().chain(rule.handed_in.keys());
    [
        list("Late, and pending until `handed_in` under [late] says when", unknown(false)),
        list("Pending until `due` under [late] has its offset from UTC, such as -05:00", unknown(true)),
        (untimed > 0)
            .then(|| format!("Taken as on time, since the download gives no time: {}", count(untimed, "submission"))),
        list("Under [late] but not in this class", named.filter(|id| !class.contains(id))),
    ]
}

/// A heading, and what belongs under it.
pub fn of_gradebook(refreshed: &Refreshed) -> Vec<String> {
    let (copy, filled) = match refreshed {
        Refreshed::Nothing => return Vec::new(),
        Refreshed::Removed(reason) => {
            return vec![format!(
                "No filled gradebook is kept, as it would be out of date: {reason}. Give --gradebook again"
            )];
        }
        Refreshed::Filled(copy, filled) => (copy.display(), filled),
    };
    let lines = [
        Some(format!("Upload {copy}: {} in the column {:?}", count(filled.filled, "score"), filled.column)),
        filled.scaled.map(|(from, to)| format!("Scaled from {from} points to {to}")),
        list("Overwritten", &filled.overwritten),
        list("Left as they were, being pending or unscored", &filled.left_pending),
        list("Not found in the gradebook", &filled.not_in_gradebook),
        list("In the gradebook with no submission", &filled.without_submission),
    ];
    lines.into_iter().flatten().chain(filled.warnings.iter().map(|warning| format!("Warning: {warning}"))).collect()
}
