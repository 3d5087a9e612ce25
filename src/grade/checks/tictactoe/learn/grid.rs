//! Finds the board by playing all nine first moves: its cells are the places where just one of them leaves a mark.

use std::collections::{BTreeMap, BTreeSet};

use super::layout::{Layout, Spacing, VARYING};

type Screen = Vec<Vec<char>>;

/// For programs that choose at random who starts.
const MARK_PAIRS: [[char; 2]; 6] = [['X', 'O'], ['x', 'o'], ['X', 'o'], ['x', 'O'], ['X', '0'], ['x', '0']];
const MOST_LINES: usize = 200;

pub struct Grid {
    /// Its second mark is not known yet.
    pub layout: Layout,
    /// For each cell, the entry that alone marked it.
    pub marked_by: [Option<usize>; 9],
}

impl Grid {
    pub fn reach(&self) -> usize {
        self.marked_by.iter().flatten().count()
    }

    /// How many different entries left a mark. A board that a message pushed down a line seems all marked by one.
    pub fn entries_seen(&self) -> usize {
        self.marked_by.iter().flatten().collect::<BTreeSet<_>>().len()
    }
}

/// `texts` are the screens after each of the nine entries.
pub fn find(texts: &[String], spacing: Spacing) -> Option<Grid> {
    let from_top: Vec<Screen> = texts
        .iter()
        .map(|text| text.split('\n').take(MOST_LINES).map(|line| spacing.columns(line)).collect())
        .collect();
    let height = from_top.iter().map(Vec::len).max()?;
    let from_bottom: Vec<Screen> =
        from_top.iter().map(|lines| [vec![Vec::new(); height - lines.len()], lines.clone()].concat()).collect();
    let mut best: Option<Grid> = None;
    for screens in [&from_top, &from_bottom] {
        let lone = lone_characters(screens);
        let mut singles: Vec<char> =
            lone.iter().map(|place| place.character).collect::<BTreeSet<_>>().into_iter().collect();
        singles.sort_by_key(|c| (!"XOxo".contains(*c), c.is_ascii_punctuation() || c.is_whitespace()));
        for marks in singles.into_iter().map(|c| [c, c]).chain(MARK_PAIRS) {
            let is_alone = |place: &&Place| {
                (0..9).filter(|&run| marks.contains(&at(&screens[run], place.line, place.column))).count() == 1
            };
            let places: Vec<&Place> =
                lone.iter().filter(|place| marks.contains(&place.character)).filter(is_alone).collect();
            for cells in arrangements(&places) {
                let grid = describe(screens, &places, cells, spacing);
                let fit = |grid: &Grid| (grid.entries_seen(), grid.reach());
                if grid.reach() > 5 && fit(&grid) > best.as_ref().map_or((2, 9), fit) {
                    best = Some(grid);
                }
            }
            if best.as_ref().is_some_and(|grid| grid.entries_seen() == 9) {
                return best;
            }
        }
    }
    best
}

struct Place {
    line: usize,
    column: usize,
    run: usize,
    character: char,
}

fn at(screen: &Screen, line: usize, column: usize) -> char {
    screen.get(line).and_then(|line| line.get(column)).copied().unwrap_or(' ')
}

/// A row with a mark in it still looks like that row in another run. A refusal in its place does not.
fn is_like_another(screens: &[Screen], run: usize, line: usize) -> bool {
    const MOST_CHANGES: usize = 5;
    let changes = |other: usize| {
        let width = [run, other].map(|run| screens[run].get(line).map_or(0, Vec::len));
        let columns = 0..width[0].max(width[1]).min(MOST_LINES);
        columns.filter(|&column| at(&screens[run], line, column) != at(&screens[other], line, column)).count()
    };
    (0..9).any(|other| other != run && changes(other) <= MOST_CHANGES)
}

/// The characters that one run alone shows at their place.
fn lone_characters(screens: &[Screen]) -> Vec<Place> {
    let mut places = Vec::new();
    for (run, screen) in screens.iter().enumerate() {
        for (line, text) in screen.iter().enumerate().filter(|&(line, _)| is_like_another(screens, run, line)) {
            for (column, &character) in text.iter().enumerate().take(MOST_LINES) {
                if !(0..9).any(|other| other != run && at(&screens[other], line, column) == character) {
                    places.push(Place { line, column, run, character });
                }
            }
        }
    }
    places
}

/// The ways to see three rows of three in these places. A bug may keep a cell, a row or a column from showing.
fn arrangements(places: &[&Place]) -> Vec<[(usize, usize); 9]> {
    let mut lines: BTreeMap<usize, Vec<&Place>> = BTreeMap::new();
    for place in places {
        lines.entry(place.line).or_default().push(place);
    }
    lines.values_mut().for_each(|line| line.sort_by_key(|place| place.column));
    let rows: Vec<&Vec<&Place>> = lines.values().filter(|line| (2..=3).contains(&line.len())).collect();
    let mut found = Vec::new();
    let mut add = |rows: &[&Vec<&Place>], numbers: Option<[usize; 3]>| {
        let columns =
            |row: &Vec<&Place>| <[usize; 3]>::try_from(row.iter().map(|place| place.column).collect::<Vec<_>>()).ok();
        let spaced = || evenly_spaced([0, 1].map(|i| (rows[0][i].run % 3, rows[0][i].column)));
        let (Some(numbers), Some(usual)) = (numbers, rows.iter().find_map(|row| columns(row)).or_else(spaced)) else {
            return;
        };
        let columns_of =
            |line| rows.iter().find(|row| row[0].line == line).and_then(|row| columns(row)).unwrap_or(usual);
        found.push(std::array::from_fn(|cell| (numbers[cell / 3], columns_of(numbers[cell / 3])[cell % 3])));
    };
    for three in rows.windows(3) {
        add(three, Some([0, 1, 2].map(|row| three[row][0].line)));
    }
    if let [first, second] = rows[..] {
        add(&rows, evenly_spaced([first, second].map(|row| (row[0].run / 3, row[0].line))));
    }
    let whole_boards = lines.values().filter(|line| line.len() == 9);
    found.extend(whole_boards.map(|line| std::array::from_fn(|cell| (line[cell].line, line[cell].column))));
    found
}

/// Three coordinates in order, from two of them and their indices.
fn evenly_spaced([(i, a), (j, b)]: [(usize, usize); 2]) -> Option<[usize; 3]> {
    let step = (b as isize - a as isize).checked_div(j as isize - i as isize).filter(|&step| step != 0)?;
    let mut all = [0, 1, 2].map(|index| a as isize + (index - i as isize) * step);
    all.sort();
    (all[0] >= 0).then(|| all.map(|coordinate| coordinate as usize))
}

fn describe(screens: &[Screen], places: &[&Place], cells: [(usize, usize); 9], spacing: Spacing) -> Grid {
    let found = cells.map(|cell| places.iter().find(|place| (place.line, place.column) == cell));
    let marked_by = found.map(|place| place.map(|place| place.run));
    let witnesses: Vec<usize> = marked_by.iter().flatten().copied().collect();
    let shown = |line, column, but: Option<usize>| {
        witnesses.iter().filter(move |&&run| Some(run) != but).map(move |&run| at(&screens[run], line, column))
    };
    let constant = |line, column, but| {
        let mut all = shown(line, column, but);
        all.next().filter(|&first| all.all(|other| other == first))
    };
    let blanks: [Option<char>; 9] = std::array::from_fn(|cell| constant(cells[cell].0, cells[cell].1, marked_by[cell]));
    let (top, bottom) = (cells[0].0, cells[8].0);
    let last_column = cells.iter().map(|cell| cell.1).max().unwrap_or(0);
    let template = (top..=bottom).map(|line| {
        let is_frame = |column: &usize| constant(line, *column, None).is_some_and(|c| !c.is_alphanumeric());
        let width = last_column + 1 + (last_column + 1..last_column + 3).take_while(is_frame).count();
        // Digits by the board may count turns, and a mark there may tell whose turn it is.
        let is_fixed = |c: &char| !c.is_alphanumeric();
        let fixed = |column| constant(line, column, None).filter(is_fixed).filter(|_| !cells.contains(&(line, column)));
        let mut pattern: Vec<Option<char>> = (0..width).map(fixed).collect();
        while pattern.len() > last_column + 1 && pattern.last() == Some(&Some(' ')) {
            pattern.pop();
        }
        pattern
    });
    let mark = found.iter().flatten().next().map_or('X', |place| place.character);
    let is_short =
        |run: usize, &(line, column): &(usize, usize)| screens[run].get(line).is_none_or(|text| text.len() <= column);
    let distinct: BTreeSet<char> = blanks.iter().flatten().copied().collect();
    let layout = Layout {
        spacing,
        template: template.collect(),
        cells: cells.map(|(line, column)| (line - top, column)),
        blanks: blanks.map(|blank| blank.unwrap_or(VARYING)),
        blanks_vary: blanks.contains(&None)
            || (distinct.len() > 1 && distinct.iter().any(|c| c.is_control() || ('\u{f700}'..='\u{f7ff}').contains(c))),
        trims_lines: witnesses.iter().any(|&run| cells.iter().any(|cell| is_short(run, cell))),
        marks: [mark, mark],
    };
    Grid { layout, marked_by }
}
