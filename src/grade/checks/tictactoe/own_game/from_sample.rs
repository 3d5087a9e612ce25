//! Learns a game from pasted sample runs: its way of typing moves is the one that explains every board shown.
//!
//! Pasting loses spaces, so a mark's column is read from the bars around it, if there are any.

use super::super::plan::Action;
use super::super::position::Position;
use super::OwnGame;
use crate::base::text::pattern;
use crate::model::Transcript;

const LONGEST_OPENING: usize = 7;
/// Fewer fit too many ways of numbering the cells.
const FEWEST_BOARDS: usize = 3;
/// The first side's and the second's. The same for both is a game of one player.
const MARKS: [[char; 2]; 6] = [['X', 'O'], ['O', 'X'], ['x', 'o'], ['o', 'x'], ['X', '0'], ['0', '0']];

/// With its column, where the row tells it.
type ShownMark = (Option<usize>, char);

/// `None` if no way that we know fits.
pub fn learn_from_sample(runs: &[&Transcript]) -> Option<OwnGame> {
    let typed: Vec<String> = runs.iter().map(|run| format!("\n{}\n", run.typed.join("\n"))).collect();
    let has_pauses = runs.iter().any(|run| run.typed.iter().any(String::is_empty));
    let boards: Vec<Vec<Vec<Vec<&str>>>> =
        runs.iter().map(|run| run.steps.iter().map(|step| rows(&step.text)).collect()).collect();
    let mut best: Option<((usize, usize), OwnGame)> = None;
    for (cells, opening_lines) in ways().iter().flat_map(|cells| (0..=LONGEST_OPENING).map(move |lines| (cells, lines)))
    {
        let mut game = OwnGame { opening_lines, has_pauses, ..OwnGame::with_moves(cells) };
        // The opening ends at the first move.
        if !runs
            .iter()
            .any(|run| matches!(game.entries(&run.typed).first(), Some((Some(_), start)) if *start == opening_lines))
        {
            continue;
        }
        let mut explained = Vec::new();
        for (run, boards) in runs.iter().zip(&boards) {
            let fit = |&marks: &[char; 2]| Some((boards_explained(&game, &run.typed, boards, marks)?, marks));
            explained.extend(MARKS.iter().filter_map(fit).rev().max_by_key(|(boards, _)| *boards));
        }
        let spelled_so =
            |cell: &String| typed.iter().map(|lines| lines.matches(&format!("\n{cell}\n")).count()).sum::<usize>();
        let fit = (explained.iter().map(|(boards, _)| boards).sum(), cells.iter().map(spelled_so).sum());
        if explained.len() == runs.len() && fit.0 >= FEWEST_BOARDS && best.as_ref().is_none_or(|(held, _)| fit > *held)
        {
            let marks = explained[0].1;
            let was_chosen =
                runs[0].typed.iter().take(opening_lines).any(|answer| super::from_reference::is_mark(answer));
            game.one_player = marks[0] == marks[1];
            game.first = Some(marks[0]).filter(|_| !was_chosen && explained.iter().all(|(_, other)| *other == marks));
            best = Some((fit, game));
        }
    }
    best.map(|(_, game)| game)
}

/// Each is the entries of the nine cells in reading order. The usual ones come first, and win a tie.
fn ways() -> Vec<Vec<String>> {
    let singles = ["123456789", "012345678", "789456123", "147258369", "abcdefghi", "ABCDEFGHI", "qweasdzxc"];
    let mut ways: Vec<Vec<String>> = singles.iter().map(|keys| keys.chars().map(String::from).collect()).collect();
    let axes = [["123", "123"], ["012", "012"], ["ABC", "123"], ["abc", "123"], ["ABC", "012"], ["abc", "012"]];
    for (row_is_first, is_from_below) in [(true, false), (false, false), (false, true), (true, true)] {
        for [first, second] in axes.into_iter().flat_map(|[first, second]| [[first, second], [second, first]]) {
            for separator in [" ", "", ",", ", ", "\n", "-"] {
                let entry = |cell: usize| {
                    let (row, column) = (if is_from_below { 2 - cell / 3 } else { cell / 3 }, cell % 3);
                    let (i, j) = if row_is_first { (row, column) } else { (column, row) };
                    format!("{}{separator}{}", &first[i..=i], &second[j..=j])
                };
                ways.push((0..9).map(entry).collect());
            }
        }
    }
    ways.dedup();
    ways
}

/// The lines of a screen that have no words, each cut at its bars.
fn rows(screen: &str) -> Vec<Vec<&str>> {
    let is_drawn =
        |line: &&str| !pattern!(r"[A-Za-z]*[A-NP-WYZa-np-wyz][A-Za-z]|[A-Za-z][A-NP-WYZa-np-wyz]|[:?>]").is_match(line);
    screen.lines().filter(is_drawn).map(|line| pattern!(r"[|│║┃]+|\]\s*\[").split(line).collect()).collect()
}

/// How many screens show the position that the moves lead to. `None` if one shows another.
fn boards_explained(game: &OwnGame, typed: &[String], screens: &[Vec<Vec<&str>>], marks: [char; 2]) -> Option<usize> {
    let game = OwnGame { one_player: marks[0] == marks[1], ..game.clone() };
    let entries = game.entries(typed);
    let (mut position, mut explained) = (Position::start(game.rules()), 0);
    // A header or a legend may hold a mark's character too.
    let at_first = screens.iter().take(game.opening_lines + 1).flatten();
    let fixed: Vec<&Vec<&str>> = at_first.filter(|row| !shown_marks(row, marks).is_empty()).collect();
    for (index, &(action, start)) in entries.iter().enumerate() {
        let Some(Action::Move(cell)) = action.filter(|_| position.outcome().is_none()) else { continue };
        position = position.after(cell);
        let end = entries.get(index + 1).map_or(typed.len(), |&(_, next)| next);
        let rows = screens[start + 1..=end].iter().flatten().filter(|row| !fixed.contains(row));
        let shown: Vec<_> = rows.map(|row| shown_marks(row, marks)).filter(|row| !row.is_empty()).collect();
        let due = (0..3)
            .map(|row| (0..3).filter_map(|column| Some((column, marks[position.owner(row * 3 + column)?]))).collect());
        let due: Vec<Vec<(usize, char)>> = due.filter(|row: &Vec<_>| !row.is_empty()).collect();
        let agree = |(shown, due): (&Vec<ShownMark>, &Vec<(usize, char)>)| {
            shown.len() == due.len()
                && shown
                    .iter()
                    .zip(due)
                    .all(|(shown, due)| shown.1 == due.1 && shown.0.is_none_or(|column| column == due.0))
        };
        // A last board is optional, and one may be drawn twice.
        if shown.len() % due.len() != 0 || !shown.iter().zip(due.iter().cycle()).all(agree) {
            return None;
        }
        explained += usize::from(!shown.is_empty());
    }
    Some(explained)
}

fn shown_marks(row: &[&str], marks: [char; 2]) -> Vec<ShownMark> {
    let words: Vec<&str> = row[0].split_whitespace().collect();
    let cells = match row.len() {
        5 => &row[1..4],
        3 | 4 => &row[row.len() - 3..],
        1 if words.len() >= 3 => &words[words.len() - 3..],
        _ => row,
    };
    let in_cell = |(column, text): (usize, &&str)| {
        let found = text.chars().filter(|c| marks.contains(c));
        found.map(move |mark| (Some(column).filter(|_| cells.len() == 3), mark)).collect::<Vec<_>>()
    };
    cells.iter().enumerate().flat_map(in_cell).collect()
}
