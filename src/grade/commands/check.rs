use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use ttt::Variant;

use super::options::{Confinement, Effort, Target, progress_bar, variant_parser};
use crate::assignment::Assignment;
use crate::examine::Subject;
use crate::report::Format;
use crate::rubric::{self, Context, Decisions, Verdict};
use crate::text::shell_word;
use crate::{files, intake, review};

/// Judge one program by the rules of tic-tac-toe, or by an assignment
#[derive(clap::Args)]
#[command(after_help = "Examples:
  ttt-grade check game.py
  ttt-grade check student/ --assignment hw5 --format json
  ttt-grade check --variant rowcol -- java Main")]
pub struct Arguments {
    #[command(flatten)]
    target: Target,
    /// Also hold it to this handout, and score it by that handout's rubric
    #[arg(long, value_parser = variant_parser(), conflicts_with = "assignment")]
    variant: Option<Variant>,
    /// Grade it by this assignment folder
    #[arg(long, value_name = "DIR")]
    assignment: Option<PathBuf>,
    /// The form of the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Write the result to this file instead of stdout
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    confinement: Confinement,
}

pub fn run(arguments: Arguments) -> Result<u8> {
    let (assignment, decisions) = match (&arguments.assignment, arguments.variant) {
        (Some(folder), _) => (Some(Assignment::open(folder)?), review::collect_decisions(folder, false)?),
        (None, variant) => (variant.map(Assignment::built_in).transpose()?, Decisions::new()),
    };
    let assignment = assignment.as_ref();
    let limits =
        arguments.confinement.apply(assignment.map(|assignment| assignment.settings.limits).unwrap_or_default())?;
    let Target { path, command } = &arguments.target;
    if let Some(path) = path.as_ref().filter(|path| !path.exists()) {
        bail!("{} does not exist; give a source file, a folder, a zip or an executable", path.display());
    }

    let bar = progress_bar(0, "games");
    let on_game = |planned: usize| {
        bar.set_length(planned as u64);
        bar.inc(1);
    };
    let examiner = arguments.effort.examiner(assignment, limits, &on_game);
    let (name, target, evidence) = match path {
        Some(path) => (
            name_of(path),
            shell_word(&path.to_string_lossy()),
            examiner.examine(&Subject::Files(&intake::single(path))),
        ),
        None => {
            let words: Vec<String> = command.iter().map(|word| shell_word(word)).collect();
            (command.join(" "), format!("-- {}", words.join(" ")), examiner.examine(&Subject::Command(command)))
        }
    };
    bar.finish_and_clear();

    let own_commands = arguments
        .assignment
        .as_ref()
        .filter(|_| assignment.is_some_and(|assignment| assignment.settings.run.is_some()));
    let target = own_commands
        .map_or(target.clone(), |folder| format!("--assignment {} {target}", shell_word(&folder.to_string_lossy())));
    let grade = rubric::grade(
        &name,
        &evidence,
        Context { assignment, decisions: &decisions, given_points: None, target: &target },
    );
    if let (Verdict::Error, Some(reason)) = (grade.verdict, &grade.reason) {
        super::note(reason);
    }
    let result = arguments.format.render(&grade)?;
    match &arguments.output {
        Some(file) => files::write(file, anstream::adapter::strip_str(&result).to_string())?,
        None => super::print(&result)?,
    }
    Ok(grade.exit_code())
}

fn name_of(path: &Path) -> String {
    let real = if path.file_name().is_some() { path.to_owned() } else { path.canonicalize().unwrap_or_default() };
    if real.is_dir() { real.file_name() } else { real.file_stem() }.unwrap_or_default().to_string_lossy().into_owned()
}
