//! A Gradescope autograder: two scripts, the assignment, and this very grader.

mod runtime;

use std::fs;
use std::io::{Cursor, ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::assignment::{SETTINGS_FILE, Settings};
use crate::files;
use crate::review::DECISIONS_FILE;

/// Of the platform's 768 MB; the grader and the platform's harness need the rest.
const MOST_MEMORY_MB: u64 = 512;
/// Of the platform's ten minutes; the build and the fixtures need the rest.
const MOST_BUDGET_SECONDS: u32 = 300;

/// Returns notes for the teacher.
pub fn write(folder: &Path, settings: &Settings, output: &Path) -> Result<Vec<String>> {
    let (options, notes) = platform_limits(settings);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, mode: u32, contents: &[u8]| -> Result<()> {
        zip.start_file(name, SimpleFileOptions::default().unix_permissions(mode))?;
        Ok(zip.write_all(contents)?)
    };
    let read = |path: &Path| fs::read(path).with_context(|| format!("cannot read {}", path.display()));
    add("setup.sh", 0o755, include_bytes!("setup.sh"))?;
    add("run_autograder", 0o755, include_str!("run_autograder.sh").replace("@LIMITS@", &options).as_bytes())?;
    for name in assignment_files(folder)? {
        add(&format!("assignment/{}", name.display()), 0o600, &read(&folder.join(&name))?)?;
    }
    for (name, path) in runtime::files()? {
        add(&format!("runtime/{name}"), 0o755, &read(&path)?)?;
    }
    files::write(output, zip.finish()?.into_inner())?;
    Ok(notes)
}

/// The options that hold an assignment to the platform's defaults, and a note for each that it asked more of.
fn platform_limits(settings: &Settings) -> (String, Vec<String>) {
    let (mut options, mut notes) = (Vec::new(), Vec::new());
    if settings.limits.memory_mb > MOST_MEMORY_MB {
        options.push(format!("--memory-mb={MOST_MEMORY_MB}"));
        notes.push(format!("memory_mb is lowered to {MOST_MEMORY_MB} in the bundle, to fit Gradescope's 768 MB"));
    }
    // The usual default is too tight for a slow runtime on half a CPU, where nobody is at hand to review.
    let budget = settings.budget_seconds.unwrap_or(MOST_BUDGET_SECONDS).min(MOST_BUDGET_SECONDS);
    options.push(format!("--budget-seconds={budget}"));
    if settings.budget_seconds > Some(budget) {
        notes.push(format!(
            "budget_seconds is lowered to {MOST_BUDGET_SECONDS} in the bundle, to fit Gradescope's 10 minutes"
        ));
    }
    (options.join(" "), notes)
}

/// Only what grading reads, so that no student's work, no points and no solution is uploaded.
fn assignment_files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut names: Vec<PathBuf> = vec![SETTINGS_FILE.into(), DECISIONS_FILE.into()];
    for (subfolder, extension) in [("fixtures", "txt"), ("snapshots", "snap")] {
        let entries = match fs::read_dir(folder.join(subfolder)) {
            Err(error) if error.kind() == ErrorKind::NotFound => continue,
            entries => entries.with_context(|| format!("cannot list {}", folder.join(subfolder).display()))?,
        };
        for entry in entries {
            let name = Path::new(subfolder).join(entry?.file_name());
            if name.extension().is_some_and(|found| found == extension) {
                names.push(name);
            }
        }
    }
    names.retain(|name| folder.join(name).is_file());
    names.sort();
    Ok(names)
}
