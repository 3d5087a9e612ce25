use std::{fmt, io};

use super::lines::LINE_LIMIT;

/// Why a game could not go on.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The input could not be read.
    Read(io::Error),
    /// The output could not be written.
    Write(io::Error),
    /// The line with this number is over 64 KiB.
    LineTooLong(usize),
    /// The line with this number holds a NUL, so the input is not text.
    NotText(usize),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const REMEDY: &str = "give a plain text file with one move on each line";
        match self {
            Error::Read(error) => write!(f, "cannot read the input: {error}; {REMEDY}"),
            Error::Write(error) => write!(f, "cannot write the output: {error}"),
            Error::LineTooLong(line) => {
                write!(f, "line {line} is longer than {} KiB; {REMEDY}", LINE_LIMIT / 1024)
            }
            Error::NotText(line) => write!(f, "line {line} is binary data, not text; {REMEDY}"),
        }
    }
}

impl std::error::Error for Error {}
