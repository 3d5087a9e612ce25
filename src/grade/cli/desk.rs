use std::path::PathBuf;
use std::rc::Rc;

use anyhow::Result;

use super::class::{examine, open_class, say_waiting};
use super::gradebook::GradebookOptions;
use super::options::{Confinement, Effort};
use crate::assignment::Assignment;
use crate::base::text::printable;
use crate::desk::{Desk, Session};
use crate::flows::class::Grading;

/// Grade a class, then score style and reports, comment and review in your browser
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttt-grade desk hw5 submissions.zip --gradebook download.csv
  ttt-grade desk hw5 submissions.zip --no-open --port 8700

Each change is saved at once, in the assignment folder. Stop the desk with Ctrl-C.")]
pub struct Arguments {
    /// The assignment folder
    assignment: PathBuf,
    /// The course system's zip, or a folder of submissions
    submissions: PathBuf,
    /// Only print the link
    #[arg(long)]
    no_open: bool,
    /// The port to listen on, at 127.0.0.1 [default: any free one]
    #[arg(long)]
    port: Option<u16>,
    #[command(flatten)]
    gradebook: GradebookOptions,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    confinement: Confinement,
}

pub fn run(arguments: Arguments) -> Result<u8> {
    let folder = &arguments.assignment;
    let mut assignment = Assignment::open(folder)?;
    arguments.confinement.apply(&mut assignment.spec.recipe.limits)?;
    let (assignment, class) = (Rc::new(assignment), open_class(&arguments.submissions)?);
    let book = arguments.gradebook.open(&assignment)?;
    let desk = Desk::listen(arguments.port.unwrap_or(0))?;

    let grading = Grading::lock(&assignment, folder, say_waiting)?;
    let examiner = arguments.effort.examiner(&assignment.spec, &|_| {});
    let examined = examine(&grading, &class, examiner)?;
    book.map(|book| book.remember(&grading.results())).transpose()?;
    let mut session = Session::start(folder, assignment.clone(), grading, &class, (examiner, examined))?;

    let (notices, link): (String, _) =
        (session.notices().into_iter().map(|notice| notice + "\n").collect(), desk.link());
    super::print(&printable(&format!(
        "{notices}The desk is at {link}\nEach change is saved at once. Ctrl-C stops it.\n"
    )))?;
    if !arguments.no_open {
        // Some browsers return only when they are closed.
        std::thread::spawn(|| open::that(link).map_err(|_| super::note("no browser opened; paste the link into one")));
    }
    desk.serve(&mut session);
    Ok(0)
}
