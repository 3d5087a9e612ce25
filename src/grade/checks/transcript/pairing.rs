//! Links the lines that no answer has linked, and gathers linked lines into groups.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::align::{self, Close, Masked};
use super::line::{Line, in_common};
use super::play::{nearest, prompt_of};
use super::reference::Reference;
use super::{Links, Segment};

/// Lines of the two sides that stand for one another.
#[derive(Default)]
pub struct Group {
    pub expected: BTreeSet<usize>,
    pub actual: BTreeSet<usize>,
    /// Where the values went.
    pub places: BTreeSet<String>,
}

pub fn link_all(reference: &Reference, segments: &[Segment], links: &mut [Links]) {
    segments.iter().zip(links.iter_mut()).for_each(|(segment, links)| link_the_obvious(reference, segment, links));
    link_the_rest(segments, links);
    segments.iter().zip(links.iter_mut()).for_each(|(segment, links)| link_pieces(segment, links));
}

/// For each of the student's templates, a hash of the segments on which it stands.
pub fn places(segments: &[Segment]) -> HashMap<usize, u64> {
    let mut places = HashMap::<usize, DefaultHasher>::new();
    for (index, segment) in segments.iter().enumerate() {
        segment.shown.lines.iter().for_each(|line| index.hash(places.entry(line.id).or_default()));
    }
    places.into_iter().map(|(id, hasher)| (id, hasher.finish())).collect()
}

/// The expected and the actual lines that have no partner.
fn unlinked(segment: &Segment, links: &Links) -> [Vec<usize>; 2] {
    let (old, new): (BTreeSet<usize>, BTreeSet<usize>) =
        links.pairs.iter().map(|pair| (pair.expected, pair.actual)).unzip();
    [(segment.expected.len(), old), (segment.shown.lines.len(), new)]
        .map(|(count, linked)| (0..count).filter(|index| !linked.contains(index)).collect())
}

/// Copies of a line, wherever they stand, and the two prompts.
fn link_the_obvious(reference: &Reference, segment: &Segment, links: &mut Links) {
    let [old, new] = unlinked(segment, links);
    let ids = [
        old.iter().map(|&index| segment.expected[index].id).collect::<Vec<_>>(),
        new.iter().map(|&index| segment.shown.lines[index].id).collect(),
    ];
    in_common(&ids[0], &ids[1]).into_iter().for_each(|(i, j)| links.link(old[i], new[j], ""));
    let [old, new] = unlinked(segment, links);
    let mut copies = HashMap::<usize, Vec<usize>>::new();
    new.into_iter().rev().for_each(|index| copies.entry(segment.shown.lines[index].id).or_default().push(index));
    for index in old {
        copies
            .get_mut(&segment.expected[index].id)
            .and_then(Vec::pop)
            .into_iter()
            .for_each(|copy| links.link(index, copy, ""));
    }
    if segment.is_regrouped {
        let [old, new] = unlinked(segment, links);
        let prompts = old.into_iter().filter(|&index| reference.messages[segment.expected[index].id].is_prompt);
        let mut prompts: BTreeMap<String, usize> =
            prompts.map(|index| (prompt_of(&segment.expected[index].text), index)).collect();
        for index in new {
            let prompt = nearest(&prompt_of(&segment.shown.lines[index].text), prompts.keys()).cloned();
            prompt.and_then(|prompt| prompts.remove(&prompt)).into_iter().for_each(|old| links.link(old, index, ""));
        }
    }
    link_pieces(segment, links);
    let [old, new] = unlinked(segment, links);
    if let (Some(&old), Some(&new)) = (old.last(), new.last())
        && (old + 1, new + 1) == (segment.expected.len(), segment.shown.lines.len())
        && reference.messages[segment.expected[old].id].is_prompt
        && segment.waits
    {
        links.link(old, new, "");
        link_pieces(segment, links);
    }
}

/// A line whose words the other side has on a neighbour's line was joined to it, or split from it.
fn link_pieces(segment: &Segment, links: &mut Links) {
    let line =
        |side: usize, index: usize| if side == 0 { segment.expected[index] } else { &segment.shown.lines[index] };
    for (side, alone) in unlinked(segment, links).into_iter().enumerate().filter(|(_, alone)| !alone.is_empty()) {
        let mut partners: HashMap<usize, usize> = links
            .pairs
            .iter()
            .map(|pair| if side == 0 { (pair.expected, pair.actual) } else { (pair.actual, pair.expected) })
            .collect();
        for index in alone {
            let words: BTreeSet<String> = line(side, index).words().collect();
            let holds_it = |neighbour: usize| {
                let partner = *partners.get(&neighbour)?;
                let mut spare: Vec<String> = line(1 - side, partner).words().collect();
                line(side, neighbour)
                    .words()
                    .for_each(|word| drop(spare.iter().position(|other| *other == word).map(|at| spare.remove(at))));
                (!words.is_empty() && words.iter().all(|word| spare.contains(word))).then_some(partner)
            };
            if let Some(partner) = holds_it(index.wrapping_sub(1)).or_else(|| holds_it(index + 1)) {
                partners.insert(index, partner);
                if side == 0 { links.link(index, partner, "") } else { links.link(partner, index, "") }
            }
        }
    }
}

/// What is left between two linked lines is paired by where else it turns up, and by its looks.
fn link_the_rest(segments: &[Segment], links: &mut [Links]) {
    let mut gaps = BTreeMap::<(usize, Option<usize>), [Vec<usize>; 2]>::new();
    for (index, (segment, links)) in segments.iter().zip(links.iter()).enumerate() {
        let partners: BTreeMap<usize, usize> = links.pairs.iter().map(|pair| (pair.expected, pair.actual)).collect();
        let linked: BTreeSet<usize> = links.pairs.iter().map(|pair| pair.actual).collect();
        let [old, new] = unlinked(segment, links);
        old.into_iter().for_each(|line| {
            gaps.entry((index, partners.range(..line).next_back().map(|(_, &shown)| shown))).or_default()[0].push(line)
        });
        new.into_iter()
            .for_each(|line| gaps.entry((index, linked.range(..line).next_back().copied())).or_default()[1].push(line));
    }
    let masked = |line: &Line| Masked {
        text: String::new(),
        shape: line.template.clone(),
        values: Vec::new(),
        is_drawing: false,
    };
    let screen = |(&(index, _), [old, new]): (&(usize, _), &[Vec<usize>; 2])| align::Screen {
        expected: old.iter().map(|&line| masked(segments[index].expected[line])).collect(),
        actual: new.iter().map(|&line| masked(&segments[index].shown.lines[line])).collect(),
        close: Close::Finished,
    };
    for ((&(index, _), [old, new]), pairs) in
        gaps.iter().zip(align::align(&gaps.iter().map(screen).collect::<Vec<_>>()))
    {
        pairs
            .into_iter()
            .flatten()
            .filter_map(|(i, j)| i.zip(j))
            .for_each(|(i, j)| links[index].link(old[i], new[j], ""));
    }
}

pub fn groups(reference: &Reference, segment: &Segment, links: &Links, places: &HashMap<usize, u64>) -> Vec<Group> {
    let offset = segment.expected.len();
    let mut leaders: Vec<usize> = (0..offset + segment.shown.lines.len()).collect();
    let leader = |leaders: &mut Vec<usize>, mut node: usize| {
        while leaders[node] != node {
            (leaders[node], node) = (leaders[leaders[node]], leaders[node]);
        }
        node
    };
    // Neighbours that are extra or missing together wherever they come, such as the lines of a banner, are one change.
    let [old, new] = unlinked(segment, links);
    let are_missing = |pair: &&[usize]| {
        reference.messages[segment.expected[pair[0]].id].company
            == reference.messages[segment.expected[pair[1]].id].company
    };
    let are_extra =
        |pair: &&[usize]| places[&segment.shown.lines[pair[0]].id] == places[&segment.shown.lines[pair[1]].id];
    let are_neighbours = |pair: &&[usize]| pair[0] + 1 == pair[1];
    let missing = old.windows(2).filter(are_neighbours).filter(are_missing).map(|pair| (pair[0], pair[1]));
    let extra =
        new.windows(2).filter(are_neighbours).filter(are_extra).map(|pair| (offset + pair[0], offset + pair[1]));
    for (first, second) in
        links.pairs.iter().map(|pair| (pair.expected, offset + pair.actual)).chain(missing).chain(extra)
    {
        let (old, new) = (leader(&mut leaders, first), leader(&mut leaders, second));
        leaders[old.max(new)] = old.min(new);
    }
    let mut groups = BTreeMap::<usize, Group>::new();
    for node in 0..leaders.len() {
        let group = groups.entry(leader(&mut leaders, node)).or_default();
        if node < offset {
            group.expected.insert(node)
        } else {
            group.actual.insert(node - offset)
        };
    }
    for pair in links.pairs.iter().filter(|pair| !pair.place.is_empty()) {
        groups.entry(leader(&mut leaders, pair.expected)).or_default().places.insert(pair.place.clone());
    }
    groups.into_values().collect()
}
