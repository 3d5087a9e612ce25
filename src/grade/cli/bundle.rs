use std::env::consts::ARCH;
use std::path::PathBuf;

use anyhow::Result;

use crate::assignment::Assignment;
use crate::base::text::printable;
use crate::export::bundle;
use crate::flows::class::Grading;
use crate::model::round_points;
use crate::review::DECISIONS_FILE;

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
    assignment.unscored.notes(true).for_each(|note| super::note(&note));
    // Taking the lock also saves the decisions that were just made in review.
    let _hold = Grading::lock(&assignment, &folder, super::class::say_waiting)?;
    let Assignment { spec, rubric, files, .. } = &assignment;
    let mut files = files.clone();
    files.extend(folder.join(DECISIONS_FILE).exists().then(|| DECISIONS_FILE.into()));
    files.sort();
    bundle::write(&folder, &files, spec.recipe.limits, spec.budget_seconds, &output)?
        .iter()
        .for_each(|note| super::note(note));
    if ARCH != "x86_64" {
        super::note(&format!("warning: this bundle runs only on {ARCH}; for an x86-64 platform, make it on x86-64"));
    }
    let points = rubric.items.iter().filter(|item| !item.is_by_person()).fold(0.0, |sum, item| sum + item.points);
    super::print(&printable(&format!(
        "Made {}. Upload it to a programming assignment whose autograder is worth {} points.\n\
         If the grader fails there, the student has a 0 that is marked \"Not graded\". Regrade those before you publish.\n",
        output.display(),
        round_points(points)
    )))?;
    if rubric.late.is_some() {
        super::print(
            "[late] is not applied there: Gradescope's scores have no late penalty. To apply it, export the \
             submissions and grade them with `ttt-grade class`.\n",
        )?;
    }
    Ok(0)
}
