use std::fmt;

use super::dialogue::{self, Dialogue};
use super::rules::Players;

/// The handout whose dialogue the game speaks.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Variant {
    /// Two players type spots 1 to 9.
    #[default]
    Classic,
    /// One player marks spots 1 to 9 with a zero until the board is full.
    Solo,
    /// Two players type a row and a column from 0.
    Rowcol,
    /// As `Rowcol`, after asking for both players' names.
    Named,
}

impl Variant {
    /// Every variant.
    pub const ALL: &[Variant] = &[Variant::Classic, Variant::Solo, Variant::Rowcol, Variant::Named];

    /// The name that `--variant` takes.
    pub fn name(self) -> &'static str {
        match self {
            Variant::Classic => "classic",
            Variant::Solo => "solo",
            Variant::Rowcol => "rowcol",
            Variant::Named => "named",
        }
    }

    /// The variant with this name.
    pub fn from_name(name: &str) -> Option<Variant> {
        Variant::ALL.iter().copied().find(|variant| variant.name() == name)
    }

    pub(super) fn players(self) -> Players {
        if self == Variant::Solo { Players::One } else { Players::Two }
    }

    pub(super) fn dialogue(self) -> &'static Dialogue {
        match self {
            Variant::Classic => &dialogue::CLASSIC,
            Variant::Solo => &dialogue::SOLO,
            Variant::Rowcol => &dialogue::ROWCOL,
            Variant::Named => &dialogue::NAMED,
        }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.name())
    }
}
