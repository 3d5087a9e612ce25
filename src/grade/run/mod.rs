//! Runs an untrusted program on a terminal and types to it. Knows nothing of tic-tac-toe.

mod crash;
mod fold;
mod limits;
mod meter;
mod processes;
mod runner;
pub mod sandbox;
pub mod scratch;
mod screen;
mod session;
mod terminal;
mod transcript;
pub mod tree;
mod waiting;
mod wire;

pub use limits::{Limit, Limits};
pub use runner::{Invocation, Pace, Runner, Shortcut, run_tool};
pub use screen::CLEARED;
pub use session::{Step, Stop};
pub use transcript::{Transcript, read_moves};
pub use waiting::{WaitDetection, can_inspect_threads};

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
