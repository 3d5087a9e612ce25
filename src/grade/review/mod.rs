//! What people decide: open questions, put through `cargo insta review`, their answers, and points given by hand.

pub mod by_hand;
mod decisions;
mod query;
mod question;
mod queue;

use decisions::read_decisions;
pub use decisions::{DECISIONS_FILE, decide};
pub use question::{Question, Topic};
pub use queue::{Queue, collect_decisions};
