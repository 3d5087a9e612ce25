//! Applies decisions to differences.

use std::collections::BTreeMap;

use crate::model::{Decision, Decisions, Difference, Occurrence, ShownDifference};

/// A difference that stands one way in some fixtures and another way in others is listed once for each.
pub fn decide(difference: &Difference, decisions: &Decisions, by_default: Option<Decision>) -> Vec<ShownDifference> {
    let mut by_decision = BTreeMap::<Option<bool>, Vec<Occurrence>>::new();
    for place in &difference.occurrences {
        let decision = decided_earlier(place, decisions).or(decisions.get(&difference.id).copied()).or(by_default);
        by_decision.entry(decision.map(|decision| decision == Decision::Accept)).or_default().push(place.clone());
    }
    let shown = |(is_accepted, places): (Option<bool>, _)| {
        let decision = is_accepted.map(|is_accepted| if is_accepted { Decision::Accept } else { Decision::Reject });
        ShownDifference::new(&Difference { occurrences: places, ..difference.clone() }, difference.is_hidden, decision)
    };
    by_decision.into_iter().map(shown).collect()
}

/// Under the first release's ids, where one rejection was enough.
fn decided_earlier(place: &Occurrence, decisions: &Decisions) -> Option<Decision> {
    let earlier: Vec<Option<Decision>> = place.earlier_ids.iter().map(|id| decisions.get(id).copied()).collect();
    match () {
        _ if earlier.contains(&Some(Decision::Reject)) => Some(Decision::Reject),
        _ => (!earlier.is_empty() && !earlier.contains(&None)).then_some(Decision::Accept),
    }
}
