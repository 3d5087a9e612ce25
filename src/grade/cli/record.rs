use std::path::PathBuf;

use anyhow::Result;

use crate::base::text::{count, printable, shell_word};
use crate::flows::record;

/// Play an assignment's fixtures against its reference, leaving new or changed transcripts for review
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ttt-grade record lab2 && cd lab2 && cargo insta review")]
pub struct Arguments {
    folder: PathBuf,
}

pub fn run(Arguments { folder }: Arguments) -> Result<u8> {
    let (pending, notes) = record::record(&folder)?;
    notes.iter().for_each(|note| super::note(note));
    let name = printable(&shell_word(&folder.to_string_lossy()));
    super::print(&match pending {
        0 => "Every golden transcript is up to date.\n".to_owned(),
        _ => format!("{} to review: cd {name} && cargo insta review\n", count(pending, "transcript")),
    })?;
    Ok(0)
}
