//! One file for each format. They render the result record, and never judge.

pub mod csv;
pub mod html;
pub mod json;
pub mod text;

use anyhow::Result;

use crate::rubric::Grade;

/// The formats of one submission's result.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
}

impl Format {
    /// Text comes with colours, which the caller strips where they are not wanted.
    pub fn render(self, grade: &Grade) -> Result<String> {
        match self {
            Format::Text => Ok(text::coloured(grade)),
            Format::Json => json::render(grade),
        }
    }
}
