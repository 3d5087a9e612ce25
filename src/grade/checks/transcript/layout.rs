//! How one program's way of drawing stands for another's.

use std::collections::{BTreeMap, BTreeSet};

use super::screen::Drawing;
use crate::model::Change;

/// With fewer columns than this to go by, another spacing cannot be told from a mark out of place.
const FEWEST_COLUMNS: usize = 3;

/// What may stand between the cells of a plan whose size varies, as in `[ ][X]`.
const WALLS: &str = "[]()|│";

const EMPTY: char = '␣';

type Cells = BTreeMap<(usize, usize), char>;

fn cells(drawing: &Drawing, walls: &[char]) -> Cells {
    let marks =
        drawing.iter().enumerate().flat_map(|(y, row)| row.chars().enumerate().map(move |(x, mark)| ((y, x), mark)));
    marks.filter(|(_, mark)| !mark.is_whitespace() && !walls.contains(mark)).collect()
}

/// The middles of the spaces that have a wall on each side, apart from those between two cells.
fn empty_cells(drawing: &Drawing, walls: &[char]) -> impl Iterator<Item = (usize, usize)> {
    let in_row = |(y, row): (usize, &String)| {
        let marks = Vec::from_iter(row.chars().enumerate().filter(|(_, mark)| !mark.is_whitespace()));
        let is_a_cell = |pair: &&[(usize, char)]| {
            pair.iter().all(|(_, mark)| walls.contains(mark)) && pair[1].0 > pair[0].0 + 1 && !"])".contains(pair[0].1)
        };
        Vec::from_iter(marks.windows(2).filter(is_a_cell).map(|pair| (y, pair[0].0.midpoint(pair[1].0))))
    };
    drawing.iter().enumerate().flat_map(in_row)
}

/// How one program lays its drawings out.
struct Layout {
    /// What is the same in all of them.
    frame: Cells,
    rows: Vec<usize>,
    columns: Vec<usize>,
    /// Digits that only name their cell.
    labels: Cells,
    marks: BTreeSet<char>,
    walls: Vec<char>,
}

impl Layout {
    fn of(drawings: &[&Drawing], as_grid: Option<bool>, walls: &[char]) -> (Layout, bool) {
        let all: Vec<Cells> = drawings
            .iter()
            .copied()
            .collect::<BTreeSet<_>>()
            .into_iter()
            .map(|drawing| cells(drawing, walls))
            .collect();
        let mut counts = BTreeMap::<((usize, usize), char), usize>::new();
        all.iter().flatten().for_each(|(&place, &mark)| *counts.entry((place, mark)).or_default() += 1);
        let (constant, varying): (Vec<_>, Vec<_>) = counts.iter().partition(|(_, count)| **count == all.len());
        let mut frame: Cells = constant.into_iter().map(|(&cell, _)| cell).collect();
        let mut varying: Vec<((usize, usize), char)> = varying.into_iter().map(|(&cell, _)| cell).collect();
        let marks: BTreeSet<char> = varying.iter().map(|&(_, mark)| mark).collect();
        let is_framed = frame.is_empty()
            || frame.values().any(|mark| !marks.contains(mark))
            || marks.iter().any(|mark| mark.is_alphanumeric());
        let is_grid = as_grid
            .unwrap_or(all.len() > 1 && is_framed && drawings.iter().all(|drawing| drawing.len() == drawings[0].len()));
        if !is_grid {
            varying.extend(std::mem::take(&mut frame));
        }
        let is_label = |&&(_, mark): &&(_, char)| {
            is_grid && mark.is_ascii_digit() && varying.iter().filter(|(_, other)| *other == mark).count() == 1
        };
        let labels = varying.iter().filter(is_label).copied().collect();
        // An empty cell shows only by the walls round it.
        varying.extend(drawings.iter().flat_map(|drawing| empty_cells(drawing, walls)).map(|place| (place, EMPTY)));
        let rows = varying.iter().map(|&((row, _), _)| row).collect::<BTreeSet<_>>().into_iter().collect();
        let mut columns: Vec<usize> =
            varying.iter().map(|&((_, column), _)| column).collect::<BTreeSet<_>>().into_iter().collect();
        if let (false, &[first, .., last]) = (is_grid, &columns[..]) {
            // In a figure, an empty column counts too.
            let step = columns.iter().fold(0, |step, column| greatest_divisor(step, column - first));
            columns = (first..=last).step_by(step).collect();
        }
        (
            Layout {
                frame,
                rows,
                columns,
                labels,
                marks: varying.iter().map(|&(_, mark)| mark).collect(),
                walls: walls.to_vec(),
            },
            is_grid,
        )
    }

    /// The marks by row and column of the layout; `None` if one stands outside it, or the frame is broken.
    fn read(&self, drawing: &Drawing) -> Option<Cells> {
        let is_mark =
            |(place, mark): &(_, char)| ![&self.frame, &self.labels].iter().any(|fixed| fixed.get(place) == Some(mark));
        let place =
            |((y, x), mark)| Some(((self.rows.binary_search(&y).ok()?, self.columns.binary_search(&x).ok()?), mark));
        let mut cells = cells(drawing, &self.walls);
        cells.extend(empty_cells(drawing, &self.walls).map(|place| (place, EMPTY)));
        let has_frame = self.frame.iter().all(|(place, mark)| cells.get(place) == Some(mark));
        cells.into_iter().filter(is_mark).map(place).collect::<Option<_>>().filter(|_| has_frame)
    }

    /// What tells this layout from others: the look of its rows of cells, and that of the rows round them.
    fn looks(&self, is_grid: bool) -> [String; 2] {
        let spacing = self.columns.windows(2).next().map(|pair| pair[1] - pair[0]);
        let (within, round): (Vec<_>, Vec<_>) = self.frame.iter().partition(|((row, _), _)| self.rows.contains(row));
        let first_row = within.iter().filter(|((row, _), _)| Some(row) == self.rows.first()).map(|(_, mark)| **mark);
        let indent = if is_grid { None } else { self.columns.first() };
        let round: BTreeSet<char> = round.into_iter().map(|(_, mark)| *mark).collect();
        let labels: String = self.labels.values().collect();
        [format!("{} {labels} {spacing:?} {indent:?}", String::from_iter(first_row)), String::from_iter(round)]
    }
}

fn greatest_divisor(a: usize, b: usize) -> usize {
    if b == 0 { a } else { greatest_divisor(b, a % b) }
}

/// How a student's drawings stand for the reference's.
pub struct Translation {
    layouts: [Layout; 2],
    is_grid: bool,
    /// From the reference's marks to the student's. A space is an empty cell.
    marks: BTreeMap<char, char>,
}

impl Translation {
    /// `None` if the student draws just as the reference does, so that any change is a mistake.
    pub fn learn(pairs: &[(&Drawing, &Drawing)]) -> Option<Translation> {
        // One drawing with a broken frame must not hide the frame of the others.
        let outline = |drawing: &Drawing| drawing.iter().map(|row| row.chars().count()).collect::<Vec<_>>();
        let mut alike = BTreeMap::<_, Vec<_>>::new();
        pairs.iter().for_each(|&pair| alike.entry(outline(pair.1)).or_default().push(pair));
        let usual = alike.into_values().find(|usual| usual.len() * 2 > pairs.len() && usual.len() < pairs.len());
        let of_all = Translation::explaining(pairs, false)?;
        let fit = |translation: &Translation| pairs.iter().filter(|(old, new)| translation.agrees(old, new)).count();
        let of_usual = usual.and_then(|usual| Translation::explaining(&usual, false)).filter(|other| other.is_grid);
        let with_walls = Translation::explaining(pairs, true).filter(|other| !other.is_grid);
        // Of equals, the last is taken.
        with_walls.into_iter().chain(of_usual).chain([of_all]).max_by_key(fit)
    }

    fn explaining(pairs: &[(&Drawing, &Drawing)], has_walls: bool) -> Option<Translation> {
        let (expected, actual): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
        let (ours, is_grid) = Layout::of(&expected, None, &[]);
        let walls = Vec::from_iter(WALLS.chars().filter(|wall| has_walls && !ours.marks.contains(wall)));
        let (theirs, _) = Layout::of(&actual, Some(is_grid), &walls);
        let is_alike = !ours.frame.is_empty()
            && ours.frame == theirs.frame
            && theirs.marks.is_subset(&ours.marks)
            && ours.labels == theirs.labels;
        let is_mostly_equal = pairs.iter().filter(|(old, new)| old == new).count() * 2 >= pairs.len();
        let mut translation = Translation { layouts: [ours, theirs], is_grid, marks: BTreeMap::new() };
        let mut votes = BTreeMap::<(char, char), usize>::new();
        pairs
            .iter()
            .filter_map(|(old, new)| translation.pair_marks(old, new))
            .flatten()
            .for_each(|pair| *votes.entry(pair).or_default() += 1);
        let mut votes: Vec<_> = votes.into_iter().collect();
        votes.sort_by_key(|&((old, new), count)| (std::cmp::Reverse(count), old != new));
        for ((old, new), _) in votes {
            // A mark that the reference uses keeps its meaning, and only a filler such as a dot may be left out.
            let is_swap = !old.eq_ignore_ascii_case(&new)
                && translation.layouts[0].marks.iter().any(|mark| mark.eq_ignore_ascii_case(&new));
            let is_lost = (old == ' ') != (new == ' ') && (!is_grid || old.is_alphanumeric());
            if !is_swap && !is_lost && !translation.marks.values().any(|&taken| taken == new) {
                translation.marks.entry(old).or_insert(new);
            }
        }
        let keeps_marks = translation.marks.iter().all(|(old, new)| old == new);
        (!(is_mostly_equal || (is_alike && keeps_marks))).then_some(translation)
    }

    fn pair_marks(&self, expected: &Drawing, actual: &Drawing) -> Option<Vec<(char, char)>> {
        let (old, new) = (self.layouts[0].read(expected)?, self.layouts[1].read(actual)?);
        let places: BTreeSet<_> = old.keys().chain(new.keys()).collect();
        let mark = |cells: &Cells, place| cells.get(place).copied().unwrap_or(' ');
        Some(places.into_iter().map(|place| (mark(&old, place), mark(&new, place))).collect())
    }

    pub fn agrees(&self, expected: &Drawing, actual: &Drawing) -> bool {
        self.pair_marks(expected, actual)
            .is_some_and(|pairs| pairs.iter().all(|(old, new)| self.marks.get(old) == Some(new)))
    }

    /// Each way in which it departs from the reference, as a question's key and its sort.
    pub fn changes(&self) -> Vec<(String, Change)> {
        let ([ours, theirs], [old, new]) =
            (&self.layouts, self.layouts.each_ref().map(|layout| layout.looks(self.is_grid)));
        let others: Vec<_> = self.marks.iter().filter(|(old, new)| old != new).collect();
        let steps =
            |layout: &Layout| layout.columns.windows(2).map(|pair| pair[1] - pair[0]).collect::<BTreeSet<_>>().len();
        let is_sure = ours.columns.len() >= FEWEST_COLUMNS && steps(ours) == steps(theirs) && others.len() <= 1;
        let sort = if is_sure { Change::Wording } else { Change::Unclear };
        let is_spacing = is_sure
            && others.is_empty()
            && theirs.walls.is_empty()
            && old[0].split(' ').take(2).eq(new[0].split(' ').take(2));
        let mut changes = Vec::from_iter((old[1] != new[1]).then(|| (format!("frame {}", new[1]), sort)));
        if !is_spacing {
            changes.push((format!("cells {} {others:?}", new[0]), sort));
        }
        changes
    }
}
