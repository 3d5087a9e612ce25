use std::env::consts::ARCH;
use std::path::PathBuf;

use anyhow::Result;

use crate::assignment::Assignment;
use crate::class::Grading;
use crate::text::printable;
use crate::{bundle, rubric};

/// Pack an assignment and this grader as a Gradescope autograder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  ttt-grade bundle hw5 -o autograder.zip")]
pub struct Arguments {
    /// The assignment folder
    assignment: PathBuf,
    /// The zip to write
    #[arg(short, long, value_name = "FILE", default_value = "autograder.zip")]
    output: PathBuf,
}

pub fn run(Arguments { assignment: folder, output }: Arguments) -> Result<u8> {
    let assignment = Assignment::open(&folder)?;
    // Taking the lock also saves the decisions that were just made in review.
    let _hold = Grading::lock(&assignment, &folder, super::class::say_waiting)?;
    bundle::write(&folder, &assignment.settings, &output)?.iter().for_each(|note| super::note(note));
    if ARCH != "x86_64" {
        super::note(&format!("warning: this bundle runs only on {ARCH}; for an x86-64 platform, make it on x86-64"));
    }
    let items = rubric::item_names(&assignment);
    let points = items.iter().filter(|(_, _, by_person)| !by_person).fold(0.0, |sum, (_, points, _)| sum + points);
    super::print(&printable(&format!(
        "Made {}. Upload it to a programming assignment whose autograder is worth {} points.\n",
        output.display(),
        (points * 100.0).round() / 100.0
    )))?;
    Ok(0)
}
