//! `ttt`: the game on stdin and stdout.

mod arguments;

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::process::ExitCode;

use arguments::Request;
use ttt::{Ending, Error, Lines};

fn main() -> ExitCode {
    let (variant, echo) = match arguments::parse() {
        Ok(Request::Play { variant, echo }) => (variant, echo),
        Ok(Request::Print(text)) => {
            return io::stdout().write_all(text.as_bytes()).map_or_else(|e| fail(Error::Write(e)), |()| 0.into());
        }
        Err(error) => return complain(&format!("{error}; see ttt --help"), 2),
    };
    let at_terminal = io::stdin().is_terminal();
    let mut input = Lines::new(io::stdin().lock());
    let mut output = BufWriter::new(io::stdout().lock());
    match ttt::play(variant, &mut input, &mut output, echo.unwrap_or(!at_terminal)) {
        Ok(Ending::OutOfInput { message, .. }) => complain(&message, 1),
        Ok(_) if !at_terminal && input.has_entries_left(stdin_is_a_file()) => {
            complain("warning: the game ended with moves left over, which were not played", 0)
        }
        Ok(_) => ExitCode::SUCCESS,
        Err(error) => fail(error),
    }
}

fn fail(error: Error) -> ExitCode {
    match error {
        // The reader has seen all it wants, as in `ttt < game.txt | head`.
        Error::Write(cause) if cause.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        _ => complain(&error.to_string(), 2),
    }
}

fn complain(message: &str, status: u8) -> ExitCode {
    let _ = writeln!(io::stderr(), "ttt: {message}");
    status.into()
}

/// Only a file can be read to its end without the risk of waiting.
fn stdin_is_a_file() -> bool {
    #[cfg(unix)]
    let handle = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned();
    #[cfg(windows)]
    let handle = std::os::windows::io::AsHandle::as_handle(&io::stdin()).try_clone_to_owned();
    handle.and_then(|handle| std::fs::File::from(handle).metadata()).is_ok_and(|metadata| metadata.is_file())
}
