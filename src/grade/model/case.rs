//! One run of a program, and what it should show.

use serde::Serialize;

use super::{Setup, Stop};

#[derive(Debug, Clone, Serialize)]
pub struct Case {
    /// The fixture's.
    pub name: String,
    pub setup: Setup,
    pub input: Vec<String>,
    /// Whether the end of input follows the last line.
    pub end_input: bool,
    pub golden: Golden,
    pub is_hidden: bool,
}

/// The expected transcript, cut at the places where a line was typed.
#[derive(Debug, Clone, Serialize)]
pub struct Golden {
    /// What is shown before each typed line, then what is shown after the last.
    pub screens: Vec<String>,
    /// The last line, as `Stop::label` gave it.
    pub ending: String,
    /// It comes from a handout, so spaces may be lost, and how it ends is not known.
    pub is_pasted: bool,
}

impl Golden {
    pub fn ends_with(&self, stop: &Stop) -> bool {
        self.ending == stop.label()
    }

    pub fn is_exit(&self) -> bool {
        (0..=u8::MAX).any(|status| self.ends_with(&Stop::Exited(status.into())))
    }

    pub fn is_breakdown(&self) -> bool {
        !self.is_pasted && !self.is_exit() && !self.ends_with(&Stop::Waiting)
    }
}
