//! The comparison on whole assignments, with programs in memory.

mod mutations;
mod questions;
