//! The command line of `ttt`.

use lexopt::Arg::{Long, Short};
use lexopt::ValueExt;
use ttt::Variant;

const HELP: &str = "\
Console tic-tac-toe, in the dialogue of your course's handout.

Usage: ttt [--variant classic|solo|rowcol|named] [--echo|--no-echo]

Options:
      --variant NAME  The handout to follow [default: $TTT_VARIANT, else classic]
                        classic  two players, spots 1 to 9
                        solo     one player marks spots 1 to 9 with a 0
                        rowcol   two players, row and column from 0
                        named    as rowcol, after asking for two names
      --echo          Print each entry as it is read [default unless stdin is a terminal]
      --no-echo       Do not print the entries
  -h, --help          Print this help
  -V, --version       Print the version

Example: ttt --variant rowcol < game.txt
  A move file has one entry on each line. Blank lines and # comment lines are skipped.

Exit status: 0 the game finished, 1 the input ended first, 2 a wrong call or unreadable input.
";

pub enum Request {
    Play { variant: Variant, echo: Option<bool> },
    Print(&'static str),
}

pub fn parse() -> Result<Request, lexopt::Error> {
    let mut parser = lexopt::Parser::from_env();
    let (mut variant, mut echo) = (None, None);
    while let Some(argument) = parser.next()? {
        match argument {
            Long("variant") => variant = Some(named(&parser.value()?.string()?, "--variant")?),
            Long("echo") => echo = Some(true),
            Long("no-echo") => echo = Some(false),
            Short('h') | Long("help") => return Ok(Request::Print(HELP)),
            Short('V') | Long("version") => {
                return Ok(Request::Print(concat!("ttt ", env!("CARGO_PKG_VERSION"), "\n")));
            }
            lexopt::Arg::Value(file) => {
                return Err(format!("unexpected argument {file:?}: to play a file, use ttt < {file:?}").into());
            }
            _ => return Err(argument.unexpected()),
        }
    }
    let variant = match (variant, std::env::var_os("TTT_VARIANT")) {
        (Some(variant), _) => variant,
        (None, Some(name)) if !name.is_empty() => named(&name.to_string_lossy(), "TTT_VARIANT")?,
        (None, _) => Variant::default(),
    };
    Ok(Request::Play { variant, echo })
}

fn named(name: &str, source: &str) -> Result<Variant, lexopt::Error> {
    Variant::from_name(name)
        .ok_or_else(|| format!("{source} is {name:?}, but must be classic, solo, rowcol or named").into())
}
