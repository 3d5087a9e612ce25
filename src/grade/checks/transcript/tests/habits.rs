//! Programs whose dialogue is not in step with the reference's.

use super::{Io, Lab};

/// With `slip`, it is wrong for a width of 5.
fn ratio(io: &mut Io, width: i64, height: i64, slip: bool) -> Option<()> {
    io.say(format!("Excess: {}", width * 10 - height + i64::from(slip && width == 5)))
}

fn sides(io: &mut Io, slip: bool) -> Option<()> {
    let (width, height) = (io.number("Width? ")?, io.number("Height? ")?);
    ratio(io, width, height, slip)
}

/// Without its slip `program` must have these `runs`, and with it lose just the second.
#[track_caller]
fn assert_checked(lab: &Lab, runs: &str, program: fn(&mut Io, bool) -> Option<()>) {
    let right = lab.expect(runs, move |io| program(io, false));
    assert_eq!(
        lab.expect(&format!("{}x{}", &runs[..1], &runs[2..]), move |io| program(io, true)).questions,
        right.questions
    );
}

#[test]
fn extra_questions_are_answered() {
    let lab = Lab::new(&["3/4", "5/6", "7/8"], |io| sides(io, false));
    assert_checked(&lab, "www", |io, slip| io.ask("Your name? ").and_then(|_| sides(io, slip)));
    assert_checked(&lab, "www", |io, slip| {
        io.ask("Name? ").and_then(|_| io.ask("Town? ")).and_then(|_| sides(io, slip))
    });
    assert_checked(&lab, "www", |io, slip| sides(io, slip).and_then(|()| io.ask("Press Enter").map(drop)));
    assert_checked(&lab, "www", |io, slip| {
        while io.ask("Ready (y/n)? ")? != "y" {}
        sides(io, slip)
    });
    assert_checked(&lab, "www", |io, slip| {
        let name = io.ask("Who is there? ")?;
        let (width, height) = (io.number(&format!("Hello {name}\nAcross: "))?, io.number("Up: ")?);
        ratio(io, width, height, slip)
    });
}

#[test]
fn questions_may_be_left_out_joined_or_split() {
    let lab = Lab::new(&["3/4/", "5/6/", "7/8/"], |io| sides(io, false).and_then(|()| io.ask("Press Enter").map(drop)));
    assert_checked(&lab, "www", sides);
    let lab = Lab::new(&["/3/4", "/5/6", "/7/8"], |io| io.ask("Press Enter").and_then(|_| sides(io, false)));
    assert_checked(&lab, "www", sides);
    fn on_one_line(io: &mut Io, slip: bool) -> Option<()> {
        let line = io.ask("Width and height? ")?;
        let (width, height) = line.split_once(' ').unwrap_or_default();
        ratio(io, width.parse().unwrap_or(0), height.parse().unwrap_or(0), slip)
    }
    assert_checked(&Lab::new(&["3/4", "5/6", "7/8"], |io| sides(io, false)).answers_only(), "...", on_one_line);
    assert_checked(&Lab::new(&["3 4", "5 6", "7 8"], |io| on_one_line(io, false)).answers_only(), "...", sides);
}

#[test]
fn questions_in_another_order_are_answered_by_prompt_and_always_shown() {
    let lab = Lab::new(&["3/4", "5/6", "7/8"], |io| sides(io, false)).answers_only();
    assert_checked(&lab, "???", |io, slip| {
        let (height, width) = (io.number("The height: ")?, io.number("The width: ")?);
        ratio(io, width, height, slip)
    });
}

#[test]
fn answers_may_come_after_all_input() {
    let squares = |is_late: bool, slip: i64| {
        move |io: &mut Io| {
            let mut held = Vec::new();
            while let number @ 1.. = io.number("Next? ")? {
                held.push(format!("Square: {}", number * number + i64::from(number == slip)));
                held.drain(..if is_late { 0 } else { 1 }).try_for_each(|line| io.say(line));
            }
            held.into_iter().try_for_each(|line| io.say(line))
        }
    };
    let lab = Lab::new(&["3/4/0", "5/6/7/0"], squares(false, 0));
    lab.expect("ww", squares(true, 0));
    lab.expect("wx", squares(true, 6));
}

#[test]
fn a_program_that_goes_on_asking_is_asked_about() {
    let until = |stop: i64| {
        move |io: &mut Io| loop {
            let number = io.number("Next? ")?;
            if number <= 0 {
                io.say("Done");
            }
            if number <= stop {
                return Some(());
            }
        }
    };
    Lab::new(&["3/-1", "4/0"], until(0)).expect(".?", until(-1));
}
