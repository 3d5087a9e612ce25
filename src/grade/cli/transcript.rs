use std::io::{self, IsTerminal};

use anyhow::{Context, Result, bail};

use super::options::{Confinement, Target};
use crate::assignment::{Folder, Settings, fixture};
use crate::base::text::printable;
use crate::intake;
use crate::languages::{self, Failure};
use crate::model::{Pace, Program, Refusal};

/// Build a program, type the lines of stdin to it, and print what its screen showed
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  ttt-grade transcript game.c < game.txt\n  ttt-grade transcript -- python3 game.py < game.txt"
)]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// Send the end of input after the last line
    #[arg(long)]
    eof: bool,
    /// Build and run as this assignment says
    #[arg(long, value_name = "DIR")]
    assignment: Option<std::path::PathBuf>,
    #[command(flatten)]
    confinement: Confinement,
}

pub fn run(arguments: Arguments) -> Result<u8> {
    let settings = arguments.assignment.as_deref().map(|path| Settings::read(&mut Folder::new(path))).transpose()?;
    let mut recipe = settings.map(|settings| settings.recipe()).unwrap_or_default();
    arguments.confinement.apply(&mut recipe.limits)?;
    let submission = match arguments.target.path.as_deref().map(intake::single) {
        Some(Err(Refusal::Unreadable(reason))) => bail!(reason),
        other => other,
    };
    if io::stdin().is_terminal() {
        super::note("type the moves, then Ctrl-D; or give a file, as in `ttt-grade transcript PATH < game.txt`");
    }
    let moves = fixture::read_input(io::stdin().lock(), None).context("the move file")?;
    let built = match submission {
        Some(Ok(submission)) => languages::build(&submission, &recipe)?,
        Some(Err(Refusal::Student(reason) | Refusal::Unreadable(reason))) => Err(Failure::Errors(printable(&reason))),
        None => languages::from_command(&arguments.target.command, &recipe)?,
    };
    super::print(&match built {
        Ok(mut built) => built.runner.play(Pace::Fresh, &moves, arguments.eof)?.render(),
        Err(failure) => failure.transcript(),
    })?;
    Ok(0)
}
