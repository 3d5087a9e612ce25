//! Reword a right program, spoil one value, and accept every question: the spoiled run must not get its point.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::{Io, Lab};

const FIXTURES: [&str; 6] =
    ["red fox/3/8", "big old owl/70/20", "one cat/41/52", "the last word/9/4", "so it is/66/90", "no way/25/50"];
const BANDS: [&str; 3] = ["fail", "pass", "merit"];
/// For each answer the reference's wording, then others. `{}` is the answer and `{a}` a number that was typed.
const WORDINGS: [[&str; 6]; 5] = [
    ["Larger: {}", "larger = {}.0", "The larger of {a} and {b} is {}", "{} is on top", "Maximum {}!", "Larger:\n{}"],
    ["Sum: {}", "SUM {}", "{a} + {b} = {}", "Together they make {}.", "{}", "Your sum is {} points"],
    ["Result: {}", "result - {}", "That is a {}", "{}!", "You earned a {} today", "Band 1 of 1: {}"],
    [
        "Reversed: {}",
        "reversed {}",
        "Backwards it is {}",
        "{} is the reverse",
        "Result of reversing: {}",
        "REVERSED:\n{}",
    ],
    ["|{}|", "|{}|", "[{}]", "|{}|  ", "<{}>", "|{}|"],
];

#[derive(Debug, Clone, Copy, Default)]
struct Style {
    wordings: [usize; 5],
    joins_numbers: bool,
    greets: bool,
    asks_a_name: bool,
    echoes: bool,
    rewords_prompts: bool,
    pauses: bool,
}

#[derive(Debug, Clone, Copy)]
struct Slip {
    fixture: usize,
    answer: usize,
    /// 0 leaves the value out, 1 its whole line, and the others change it.
    way: usize,
}

fn program(style: Style, slip: Option<Slip>) -> impl Fn(&mut Io) -> Option<()> + Send {
    move |io| {
        style.greets.then(|| io.say("*** Welcome to version 2 ***"));
        if style.asks_a_name {
            io.ask("What is your name? ")?;
        }
        let prompts = if style.rewords_prompts {
            ["Some words> ", "Number 1> ", "Number 2> "]
        } else {
            ["Text: ", "First: ", "Second: "]
        };
        let (text, a, b) = (io.ask(prompts[0])?, io.number(prompts[1])?, io.number(prompts[2])?);
        style.echoes.then(|| io.say(format!("You typed {a} and {b}")));
        let band = ((a + b) as usize / 46).min(2).min(if a + b > 100 { 2 } else { 1 + usize::from(a == 70) });
        let reversed: String = text.chars().rev().collect();
        let dial = |column: i64| format!("{:<4}", " ".repeat(column.rem_euclid(4) as usize) + "*");
        let right = [a.max(b).to_string(), (a + b).to_string(), BANDS[band].into(), reversed.clone(), dial(a + b / 50)];
        let wrong = [
            [a.min(b).to_string(), format!("-{}", a.max(b))],
            [(a + b + 1).to_string(), format!("{}0", a + b)],
            [BANDS[(band + 1) % 3].into(), "error".into()],
            [text.clone(), reversed.chars().skip(1).collect()],
            [dial(a + b / 50 + 1), dial(a + b / 50).replace(' ', "*")],
        ];
        let slip = slip.filter(|slip| FIXTURES[slip.fixture].starts_with(&text));
        let line = |answer: usize| {
            let wording =
                WORDINGS[answer][style.wordings[answer]].replace("{a}", &a.to_string()).replace("{b}", &b.to_string());
            match slip.filter(|slip| slip.answer == answer).map(|slip| slip.way) {
                None => wording.replace("{}", &right[answer]),
                Some(0) => wording.replace("{}.0", "").replace("{}", ""),
                Some(1) => String::new(),
                Some(way) => wording.replace("{}", &wrong[answer][way - 2]),
            }
        };
        io.say([line(0), line(1)].join(if style.joins_numbers { "; " } else { "\n" }));
        (2..5).try_for_each(|answer| io.say(line(answer)));
        if style.pauses { io.ask("Press Enter to leave").map(drop) } else { Some(()) }
    }
}

proptest! {
    #![proptest_config(Config { cases: 800, rng_seed: RngSeed::Fixed(11), failure_persistence: None, ..Config::default() })]

    #[test]
    fn no_rewording_hides_a_wrong_or_missing_value(
        wordings in prop::array::uniform5(0..6usize),
        [joins_numbers, greets, asks_a_name, echoes, rewords_prompts, pauses] in any::<[bool; 6]>(),
        (fixture, answer, way) in (0..FIXTURES.len(), 0..5usize, 0..4usize),
    ) {
        let lab = Lab::new(&FIXTURES, program(Style::default(), None));
        let style = Style { wordings, joins_numbers, greets, asks_a_name, echoes, rewords_prompts, pauses };
        let right = lab.grade(program(style, None));
        prop_assert!(right.wrong.is_empty(), "{}", right.told());
        let spoiled = lab.grade(program(style, Some(Slip { fixture, answer, way })));
        // A drawing in a style of its own may no longer be understood once a mark is out of place.
        let spoils_the_style = answer == 4 && !WORDINGS[4][wordings[4]].starts_with('|');
        prop_assert!(spoiled.wrong.contains(&fixture), "{}", spoiled.told());
        prop_assert!(spoiled.wrong.len() == 1 || spoils_the_style, "{:?}\n{}", spoiled.wrong, spoiled.told());
    }
}
