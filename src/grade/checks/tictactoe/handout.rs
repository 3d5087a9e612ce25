//! The four built-in handouts: what each asks of a program, its fixtures and its rubric.

use anyhow::Result;
use include_dir::{Dir, include_dir};
use ttt::{Ending, Variant};

use super::position::Rules;
use crate::model::Stop;

static FIXTURES: Dir = include_dir!("$CARGO_MANIFEST_DIR/fixtures");

#[derive(Debug, serde::Serialize)]
pub struct Handout {
    pub name: &'static str,
    #[serde(skip)]
    pub(super) rules: Rules,
    /// A spot from 1 to 9, or else a row and a column from 0.
    pub(super) takes_spots: bool,
    /// How many players' names come before the first move.
    pub(super) names: usize,
    /// Each prompt must say which mark is next.
    pub(super) prompts_name_the_mark: bool,
    pub(super) prescribes_tie_line: bool,
    /// The items of `assignment.toml`.
    pub rubric: &'static str,
}

const CLASSIC: Handout = Handout {
    name: "classic",
    rules: Rules::TwoPlayers,
    takes_spots: true,
    names: 0,
    prompts_name_the_mark: true,
    prescribes_tie_line: false,
    rubric: include_str!("rubrics/classic.toml"),
};
const ROWCOL: Handout = Handout {
    name: "rowcol",
    takes_spots: false,
    prescribes_tie_line: true,
    rubric: include_str!("rubrics/rowcol.toml"),
    ..CLASSIC
};
const SOLO: Handout = Handout {
    name: "solo",
    rules: Rules::Solo,
    prompts_name_the_mark: false,
    rubric: include_str!("rubrics/solo.toml"),
    ..CLASSIC
};
const NAMED: Handout = Handout {
    name: "named",
    names: 2,
    prompts_name_the_mark: false,
    rubric: include_str!("rubrics/named.toml"),
    ..ROWCOL
};

impl Handout {
    /// The first is the default.
    pub const ALL: [&Handout; 4] = [&CLASSIC, &SOLO, &ROWCOL, &NAMED];

    pub fn named(name: &str) -> Option<&'static Handout> {
        Handout::ALL.into_iter().find(|handout| handout.name == name)
    }

    /// Each as its name and its file.
    pub fn fixtures(&self) -> impl Iterator<Item = (String, &'static [u8])> {
        let files = FIXTURES.get_dir(self.name).into_iter().flat_map(Dir::files);
        files.map(|file| (file.path().file_stem().unwrap_or_default().to_string_lossy().into_owned(), file.contents()))
    }

    /// What `ttt` shows for these lines.
    pub fn transcript(&self, lines: &[String]) -> Result<String> {
        let (mut screen, input) = (Vec::new(), lines.join("\n"));
        let variant = Variant::from_name(self.name).expect("the game speaks every handout");
        let ending = match ttt::play(variant, &mut ttt::Lines::new(input.as_bytes()), &mut screen, true)? {
            Ending::OutOfInput { message, .. } => format!("ttt: {message}\n{}", Stop::Exited(1).label()),
            _ => Stop::Exited(0).label(),
        };
        Ok(String::from_utf8(screen)? + &ending)
    }
}
