//! Drawings, in which a mark's place is an answer.

use super::{Io, Lab};

fn figure(row: impl Fn(usize, usize) -> String + Send) -> impl Fn(&mut Io) -> Option<()> + Send {
    move |io| {
        let size = io.number("Size? ")? as usize;
        (1..=size).try_for_each(|number| io.say(row(number, size)))
    }
}

#[test]
fn a_figure_may_have_other_marks_but_not_another_shape() {
    let lab = Lab::new(&["2", "3", "5"], figure(|row, size| " ".repeat(size - row) + &"*".repeat(row)));
    lab.expect("www", figure(|row, size| " ".repeat(size - row) + &"#".repeat(row)));
    lab.expect("...", figure(|row, size| "  ".repeat(size - row) + &"* ".repeat(row)));
    lab.expect("???", figure(|row, _| "*".repeat(row)));
    let rule = |row, size| if row == size { "\n--------" } else { "" };
    lab.expect("www", figure(move |row, size| " ".repeat(size - row) + &"*".repeat(row) + rule(row, size)));
    lab.expect("wwx", figure(|row, size| " ".repeat(size - row) + &"#".repeat(row.min(4))));
}

#[test]
fn a_figure_of_one_row_is_no_rule() {
    let lab = Lab::new(&["1", "2", "3"], figure(|_, _| "*****".into()));
    lab.expect("x..", figure(|_, size| "*".repeat(if size == 1 { 4 } else { 5 })));
}

#[test]
fn a_marks_column_counts() {
    let dial = |shift: usize| {
        figure(
            move |row, size| {
                if row == 1 { format!("|{:<3}|", " ".repeat((size + shift) % 3) + "*") } else { String::new() }
            },
        )
    };
    for fixtures in [&["2"][..], &["2", "3"], &["1", "2", "3"]] {
        Lab::new(fixtures, dial(0)).expect(&"?".repeat(fixtures.len()), dial(1));
    }
}

#[test]
fn the_length_of_a_bar_counts() {
    let chart = |mark: &'static str, most: usize| {
        figure(move |row, size| format!("Day {row}: {}", mark.repeat((row * size).min(most))))
    };
    let lab = Lab::new(&["2", "3"], chart("*", 9));
    lab.expect(".?", chart("*", 8));
    lab.expect("??", chart("#", 8));
}

fn board(
    row: fn(&[char]) -> String,
    blank: fn(usize) -> char,
    rule: &'static str,
    slip: usize,
) -> impl Fn(&mut Io) -> Option<()> + Send {
    move |io| {
        let mut cells: Vec<char> = (0..9).map(blank).collect();
        for mark in "XOXO".chars() {
            io.say(cells.chunks(3).map(row).collect::<Vec<_>>().join(rule));
            let cell = io.number("Cell? ")? as usize;
            cells[if cell == slip { cell - 1 } else { cell }] = mark;
        }
        io.say(cells.chunks(3).map(row).collect::<Vec<_>>().join(rule))
    }
}

#[test]
fn a_board_in_another_style_is_one_question_and_is_checked_cell_by_cell() {
    let plain = |row: &[char]| format!("| {} {} {} |", row[0], row[1], row[2]);
    let boxed = |row: &[char]| format!("[{}][{}][{}]", row[0], row[1], row[2]);
    let lab = Lab::new(&["0/4/8/2", "1/3/5/7", "6/0/4/1", "2/8/3/6"], board(plain, |_| ' ', "\n", 9));
    lab.expect(".x..", board(plain, |_| ' ', "\n", 7));
    let right = lab.expect("wwww", board(boxed, |_| ' ', "\n", 9));
    assert_eq!(lab.expect("w?ww", board(boxed, |_| ' ', "\n", 7)).questions, right.questions);
    lab.expect("w?ww", board(plain, |_| '.', "\n", 7));
    lab.expect("w?ww", board(plain, |_| ' ', "\n|-------|\n", 7));
    lab.expect("w?ww", board(boxed, |cell| (b'1' + cell as u8) as char, "\n", 7));
}

#[test]
fn a_count_beside_a_bar_does_not_stand_for_it() {
    let lab = Lab::new(&["2", "3"], figure(|row, size| format!("{row} | {}", "*".repeat(row * size))));
    let counted = |most: usize| {
        figure(move |row, size| format!("{row} | {} ({})", "*".repeat((row * size).min(most)), row * size))
    };
    lab.expect("??", counted(9));
    lab.expect("??", counted(8));
}

#[test]
fn a_plan_of_any_size_may_have_walls_or_labels() {
    let plan = |cell: fn(bool) -> &'static str, label: &'static str, slip: usize| {
        figure(move |row, size| {
            let is_taken = |seat| seat == row + usize::from(size == slip);
            label.replace('#', &row.to_string()) + &String::from_iter((1..=size).map(|seat| cell(is_taken(seat))))
        })
    };
    let [plain, walled]: [fn(bool) -> &'static str; 2] =
        [|taken| if taken { "X " } else { ". " }, |taken| if taken { "[X] " } else { "[ ] " }];
    let lab = Lab::new(&["2", "3", "4"], plan(plain, "", 0));
    lab.expect("???", plan(walled, "", 0));
    lab.expect("???", plan(walled, "", 3));
    lab.expect("???", plan(plain, "Row #: ", 0));
}

#[test]
fn a_framed_drawing_may_be_shown_twice_running() {
    let dial = |times: usize| {
        figure(
            move |row, size| {
                if row == 1 { format!("-----\n|{:>size$}\n-----\n", "*").repeat(times) } else { String::new() }
            },
        )
    };
    Lab::new(&["1", "2", "3"], dial(1)).expect("www", dial(2));
}
