//! The ways in which programs take a move.

use crate::checks::tictactoe::plan::Mistake;

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Scheme {
    Spot {
        first: i32,
    },
    /// A separator of `\n` means two prompts.
    Pair {
        axes: [Axis; 2],
        separator: &'static str,
    },
    /// Words that the program's own picture of the board gives.
    Labels(Vec<String>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Axis {
    From(i32),
    Letters(u8),
}

impl Axis {
    fn value(self, index: i32) -> String {
        match self {
            Axis::From(first) => (first + index).to_string(),
            // There is no letter before the first.
            Axis::Letters(first) => char::from(first + if index < 0 { 4 } else { index as u8 }).to_string(),
        }
    }
}

impl Scheme {
    /// Each with how unusual it is. Counting from 1 comes first, because 0 often wraps round.
    pub fn known() -> Vec<(Scheme, u32)> {
        let mut schemes = vec![(Scheme::Spot { first: 1 }, 0), (Scheme::Spot { first: 0 }, 1)];
        for (separator, cost) in [("\n", 1), (" ", 1), (",", 2), ("", 3), (", ", 4), ("-", 7)] {
            schemes.extend([1, 0].map(|first| (Scheme::Pair { axes: [Axis::From(first); 2], separator }, cost)));
        }
        for (separator, cost) in [("", 3), ("\n", 4), (" ", 5), (",", 7)] {
            for (letter, first, extra) in [(b'A', 1, 0), (b'a', 1, 1), (b'A', 0, 2), (b'a', 0, 3)] {
                let axes = [Axis::Letters(letter), Axis::From(first)];
                schemes.push((Scheme::Pair { axes, separator }, cost + extra));
                schemes.push((Scheme::Pair { axes: [axes[1], axes[0]], separator }, cost + extra + 1));
            }
        }
        schemes.extend(
            ["abcdefghi", "qweasdzxc"].map(|keys| (Scheme::Labels(keys.chars().map(String::from).collect()), 6)),
        );
        schemes
    }

    pub fn entry(&self, index: usize) -> Vec<String> {
        match self {
            Scheme::Spot { first } => vec![(first + index as i32).to_string()],
            Scheme::Pair { .. } => self.pair([index as i32 / 3, index as i32 % 3]),
            Scheme::Labels(labels) => vec![labels[index].clone()],
        }
    }

    fn pair(&self, indices: [i32; 2]) -> Vec<String> {
        let Scheme::Pair { axes, separator } = self else { return Vec::new() };
        [axes[0].value(indices[0]), axes[1].value(indices[1])].join(separator).split('\n').map(String::from).collect()
    }

    pub fn has_two_parts(&self) -> bool {
        matches!(self, Scheme::Pair { .. })
    }

    /// The lines for a number just out of range; `None` where this scheme cannot spell one.
    /// The other half of a pair is the centre's, so that whatever the program makes of the halves does no harm.
    pub fn out_of_range(&self, mistake: Mistake) -> Option<Vec<String>> {
        let (part, is_high) = match mistake {
            Mistake::TooLow(part) => (part, false),
            Mistake::TooHigh(part) => (part, true),
            _ => return None,
        };
        match self {
            Scheme::Spot { first } => Some(vec![(first + if is_high { 9 } else { -1 }).to_string()]),
            Scheme::Pair { axes, separator } => {
                let Axis::From(first) = axes[part] else { return None };
                let is_garbled = first == 0 && !is_high && (["", "-"].contains(separator) || axes[0] != axes[1]);
                let mut indices = [1, 1];
                indices[part] = if is_high { 3 } else { -1 };
                (!is_garbled).then(|| self.pair(indices))
            }
            Scheme::Labels(_) => None,
        }
    }

    pub fn describe(&self) -> String {
        match self {
            Scheme::Spot { first } => format!("one number from {first} to {}", first + 8),
            _ => format!("entries like `{}`", self.entry(5).join("` then `")),
        }
    }
}
