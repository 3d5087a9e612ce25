//! Console tic-tac-toe in the dialogues of four course handouts.
//!
//! ```
//! use ttt::{Ending, Lines, Variant};
//!
//! let mut moves = Lines::new("1\n4\n2\n5\n3\n".as_bytes());
//! let mut screen = Vec::new();
//! let ending = ttt::play(Variant::Classic, &mut moves, &mut screen, true)?;
//! assert_eq!(ending, Ending::Finished);
//! assert!(screen.ends_with(b"Player X wins!\n"));
//! # Ok::<(), ttt::Error>(())
//! ```
#![warn(missing_docs)]

mod game;

pub use game::{Ending, Error, Lines, Variant, play};
