//! Puts open questions to a person through `cargo insta review`, and keeps the answers.

mod decisions;
mod queue;

pub use decisions::DECISIONS_FILE;
use decisions::read_decisions;
pub use queue::{Queue, collect_decisions};
