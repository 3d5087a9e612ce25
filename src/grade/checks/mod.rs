//! The ways of finding out whether a program is right. They reach it only through `Program`.

pub mod functions;
pub mod tictactoe;
pub mod transcript;
