//! The socket over which a warm runtime plays. A terminal would cost two kernel threads' work for every move.
//!
//! It is the runtime's standard output, and also what its announced reads take from. `docs/architecture.md` has the protocol.

use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

pub const START: &[u8] = b"\x01start\n";
pub const ABANDON: &[u8] = b"\x01abandon\n";
pub const END_OF_INPUT: &[u8] = b"\x01end\n";
const PREFIX: &[u8] = b"\x1b_ttt;";
const SUFFIX: &[u8] = b"\x1b\\";

pub struct Wire {
    ours: UnixStream,
    /// Kept open, so that a program which closes its output looks silent rather than always readable.
    theirs: UnixStream,
}

pub enum Announcement {
    Reading,
    /// The game is over. Unless the runtime `is_clean`, it cannot be trusted with another.
    Over {
        status: ExitStatus,
        is_clean: bool,
    },
}

impl Wire {
    pub fn open() -> io::Result<Wire> {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_nonblocking(true)?;
        Ok(Wire { ours, theirs })
    }

    pub fn ours(&self) -> BorrowedFd<'_> {
        self.ours.as_fd()
    }

    pub fn theirs(&self) -> BorrowedFd<'_> {
        self.theirs.as_fd()
    }

    pub fn send(&self, bytes: &[u8]) -> io::Result<()> {
        (&self.ours).write_all(bytes)
    }
}

/// Removes the announcement that `output` ends with.
pub fn take_announcement(output: &mut Vec<u8>) -> Option<Announcement> {
    let body = output.strip_suffix(SUFFIX)?;
    let start = body.windows(PREFIX.len()).rposition(|window| window == PREFIX)?;
    let announcement = match str::from_utf8(&body[start + PREFIX.len()..]).ok()?.split_once(';') {
        Some((state, status)) => {
            Announcement::Over { status: ExitStatus::from_raw(status.parse().ok()?), is_clean: state == "idle" }
        }
        None => Announcement::Reading,
    };
    output.truncate(start);
    Some(announcement)
}
