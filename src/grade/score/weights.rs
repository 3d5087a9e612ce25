//! What each of an item's fixtures is worth.

use std::collections::BTreeMap;

use super::checks::Scorer;
use super::share::Share;
use crate::model::Item;

impl Scorer<'_> {
    /// `tried` has the share of each of `fixtures` that was. One that a doubt kept from being tried waits for its answer.
    pub(super) fn weighed(
        &self,
        fixtures: &[String],
        mut tried: BTreeMap<&String, Share>,
        item: &Item,
    ) -> Option<Share> {
        tried.first_key_value()?;
        let in_doubt = Some(self.doubts(None)).filter(|doubts| !doubts.is_empty()).map(Share::unless);
        let weighed = |name| Some((*item.weights.get(name).unwrap_or(&1.0), tried.remove(name).or(in_doubt.clone())?));
        Share::weighted(fixtures.iter().filter_map(weighed).collect(), item.deducts.then_some(item.points))
    }
}
