//! A grader's own mends: edited files under `mends/<student>/`, tied to the submission that they were made for.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::credit::diff;
use crate::base::files;
use crate::base::toml_file::TomlFile;
use crate::intake;
use crate::languages::text_of;
use crate::model::{Evidence, Mend, Refusal, Submission};

pub const FOLDER: &str = "mends";
const TIE: &str = "mend.toml";
const FORMAT: i64 = 1;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Tie {
    #[serde(rename = "format")]
    _format: i64,
    submission: String,
}

pub fn folder_of(assignment: &Path, student: &str) -> PathBuf {
    assignment.join(FOLDER).join(student)
}

/// Gives `evidence` the student's mend, if there is one. Returns a warning if it cannot be used.
pub fn add(
    assignment: &Path,
    student: &str,
    submission: &Submission,
    evidence: &mut Evidence,
    examine: impl FnOnce(Submission) -> Result<Evidence>,
) -> Result<Option<String>> {
    let folder = folder_of(assignment, student);
    if !folder.is_dir() {
        return Ok(None);
    }
    let mended = match read(&folder, submission) {
        Ok(mended) => mended,
        Err(error) => return Ok(Some(format!("{} is not used: {error:#}", folder.display()))),
    };
    let diff = diff(submission, &mended);
    let after = Evidence { mend: None, ..examine(mended)? };
    if !after.built {
        let why = after.error.as_deref().or(after.findings.first().map(|found| &*found.screen)).unwrap_or("");
        return Ok(Some(format!("{} is not used, since it does not build either:\n{why}", folder.display())));
    }
    let slips = vec!["A grader changed the program so that it could be tried.".to_owned()];
    evidence.mend = Some(Box::new(Mend { slips, diff, by_person: true, has_rivals: false, evidence: after }));
    Ok(None)
}

/// Whether the mend is tied yet. It is an error if it is tied to other files.
fn check_tie(folder: &Path, submission: &Submission) -> Result<bool> {
    let tie = folder.join(TIE);
    let tied_to = files::read_text(&tie)?.map(|text| TomlFile::parse::<Tie>(&text, &tie, FORMAT)).transpose()?;
    ensure!(
        tied_to.as_ref().is_none_or(|(tie, _)| tie.submission == submission.fingerprint()),
        "it was made for other files than those now handed in; delete it, or delete its {TIE} to use it for these"
    );
    Ok(tied_to.is_some())
}

/// A grader's copy of one of a student's files, which need not have been made yet.
pub struct Copy {
    folder: PathBuf,
    path: PathBuf,
    original: String,
}

impl Copy {
    /// `file` is an index into the submission's files.
    pub fn open(assignment: &Path, student: &str, submission: &Submission, file: usize) -> Result<Copy> {
        let folder = folder_of(assignment, student);
        let file = submission.files.get(file).filter(|file| file.path != TIE).context("that file cannot be mended")?;
        check_tie(&folder, submission).with_context(|| folder.display().to_string())?;
        Ok(Copy { path: folder.join(&file.path), original: text_of(file), folder })
    }

    pub fn text(&self) -> Result<String> {
        Ok(files::read_text(&self.path)?.unwrap_or_else(|| self.original.clone()))
    }

    /// A copy that is the student's own text again is removed, and with the last one the mend.
    pub fn write(&self, text: Option<&str>) -> Result<()> {
        if let Some(text) = text.filter(|&text| text != self.original) {
            return files::write_durably(&self.path, text);
        }
        files::remove(&self.path)?;
        // Only an empty folder can be removed.
        let inside = self.path.ancestors().skip(1).take_while(|&folder| folder != self.folder);
        inside.for_each(|folder| _ = fs::remove_dir(folder));
        if fs::read_dir(&self.folder).into_iter().flatten().flatten().all(|entry| entry.file_name() == TIE) {
            files::remove(&self.folder.join(TIE))?;
            _ = fs::remove_dir(&self.folder);
        }
        Ok(())
    }
}

/// A mend that is not yet tied is taken to be for this submission.
fn read(folder: &Path, submission: &Submission) -> Result<Submission> {
    let is_tied = check_tie(folder, submission)?;
    let edited =
        intake::single(folder).map_err(|(Refusal::Student(why) | Refusal::Unreadable(why))| anyhow::anyhow!(why))?;
    let mut mended = submission.clone();
    for file in edited.files.into_iter().filter(|file| file.path != TIE) {
        // A grader need not rebuild the student's folders around one file.
        let ending = format!("/{}", file.path);
        let mut alike = submission.files.iter().filter(|own| own.path.ends_with(&ending));
        let path = match (alike.next(), alike.next()) {
            (Some(only), None) if submission.files.iter().all(|own| own.path != file.path) => &only.path,
            _ => &file.path,
        };
        ensure!(
            mended.files.iter().any(|own| own.path == *path) || mended.has_room_for(path),
            "{path} clashes with a folder or file of the submission; rename it"
        );
        mended.put(path, file.bytes);
    }
    ensure!(mended != *submission, "it changes nothing; edit its files");
    if !is_tied {
        let note = "# Ties this mend to the files that were handed in. Delete this file to tie it to newer ones.";
        files::write(
            &folder.join(TIE),
            format!("{note}\nformat = {FORMAT}\nsubmission = \"{}\"\n", submission.fingerprint()),
        )?;
    }
    Ok(mended)
}

/// A warning for each entry of `mends/` that is not the folder of one of `students`.
pub fn strays<'a>(assignment: &Path, students: impl Iterator<Item = &'a str> + Clone) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    for entry in fs::read_dir(assignment.join(FOLDER)).into_iter().flatten() {
        let path = entry.context("cannot read the folder of mends")?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_a_mend = path.is_dir() && students.clone().any(|id| id == name);
        if !name.starts_with('.') && !is_a_mend {
            warnings.push(format!(
                "{} is not used: a mend is a folder named after a student of grades.csv",
                path.display()
            ));
        }
    }
    warnings.sort();
    Ok(warnings)
}
