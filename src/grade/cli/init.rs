use std::path::PathBuf;

use anyhow::Result;

use super::options::variant_parser;
use crate::base::text::{printable, shell_word};
use crate::checks::tictactoe::Handout;
use crate::flows::record;

/// Make an assignment folder. Nothing is ever overwritten
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  ttt-grade init hw5 --variant solo\n  ttt-grade init lab2 --reference solution.py")]
pub struct Arguments {
    folder: PathBuf,
    /// The tic-tac-toe handout to grade by [default: classic, unless --reference is given]
    #[arg(long, value_parser = variant_parser())]
    variant: Option<&'static Handout>,
    /// Compare transcripts with this program's, whatever it does
    #[arg(long, value_name = "PATH")]
    reference: Option<PathBuf>,
    /// Send the end of input after each fixture
    #[arg(long, requires = "reference")]
    eof: bool,
}

pub fn run(Arguments { folder, variant, reference, eof }: Arguments) -> Result<u8> {
    let variant = variant.or(reference.is_none().then_some(Handout::ALL[0]));
    record::init(&folder, variant, reference.as_deref(), eof)?.iter().for_each(|note| super::note(note));
    let name = printable(&shell_word(&folder.to_string_lossy()));
    let recording = format!("put input files in {name}/fixtures, run `ttt-grade record {name}` and review them, then ");
    let first = if variant.is_some() { "" } else { &recording };
    super::print(&format!(
        "Made {name}. The rubric is in {name}/assignment.toml.\nNext: {first}ttt-grade class {name} SUBMISSIONS\n"
    ))?;
    Ok(0)
}
