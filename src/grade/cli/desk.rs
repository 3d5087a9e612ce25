use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use anyhow::Result;
use tempfile::NamedTempFile;

use super::class::{examine, open_class, say_waiting, set_aside};
use super::gradebook::GradebookOptions;
use super::options::{Confinement, Effort};
use crate::assignment::Assignment;
use crate::base::drafts;
use crate::base::text::printable;
use crate::desk::{Desk, Session};
use crate::flows::class::Grading;
use crate::run::scratch;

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
    let book = arguments.gradebook.open(&assignment)?;
    let (assignment, class) = (Rc::new(assignment), open_class(&arguments.submissions, folder, book.as_ref())?);
    let desk = Desk::listen(arguments.port.unwrap_or(0))?;

    let grading = Grading::lock(&assignment, folder, say_waiting)?;
    let examiner = arguments.effort.examiner(&assignment.spec, &|_| {});
    let examined = examine(&grading, &class, examiner)?;
    let (set_aside, results) = (set_aside(folder, &grading, &class)?, grading.results());
    book.map(|book| book.remember(&grading.results())).transpose()?;
    let mut session = Session::start(folder, assignment.clone(), grading, &class, (examiner, examined))?;

    let (notices, link): (String, _) =
        (session.notices().into_iter().chain(set_aside).map(|notice| notice + "\n").collect(), desk.link());
    super::print(&printable(&format!(
        "{notices}The desk is at {link}\nEach change is saved at once. Ctrl-C stops it.\n"
    )))?;
    let no_browser = || super::note("no browser opened; paste the link into one");
    let mut page = (!arguments.no_open).then(|| redirect_to(&link, &results).map_err(|_| no_browser()).ok()).flatten();
    if let Some(path) = page.as_ref().map(|page| page.path().to_owned()) {
        // Some browsers return only when they are closed.
        std::thread::spawn(move || open::that(path).map_err(|_| no_browser()));
    }
    desk.serve(&mut session, &mut || page = None);
    Ok(0)
}

/// A page that only this user can read. Every user can read the browser's command line, so the link stays off it.
fn redirect_to(link: &str, results: &Path) -> Result<NamedTempFile> {
    // A browser that is a snap cannot see /tmp, and a Windows drive keeps no file private.
    let mut page = drafts::create(results, ".html", 0o600)?;
    if page.as_file().metadata()?.permissions().mode() & 0o077 != 0 {
        page = drafts::create(&scratch::new_folder("desk", 0o700)?, ".html", 0o600)?;
    }
    let head = format!(r#"<title>The desk</title><meta http-equiv="refresh" content="0; url={link}">"#);
    writeln!(page, r#"<!doctype html>{head}<a href="{link}">Open the desk</a>"#)?;
    Ok(page)
}
