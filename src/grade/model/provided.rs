//! The teacher's files that join every build.

use std::path::PathBuf;

use serde::Serialize;

use super::{DataFile, Submission, SubmittedFile};
use crate::base::encoding::decode;
use crate::base::text::pattern;

#[derive(Debug, Clone, Default, Serialize)]
pub struct Provided {
    /// By their paths within the assignment's `provided/`.
    pub files: Vec<DataFile>,
    /// The teacher's own answer, which shows whether they build. A bundle does not hold it.
    #[serde(skip)]
    pub reference: Option<PathBuf>,
}

impl Provided {
    /// The one that takes the place of a student's file.
    pub fn replacing(&self, own: &SubmittedFile) -> Option<&DataFile> {
        let namesakes = self.files.iter().filter(|file| is_same_file(file, own));
        namesakes.max_by_key(|file| (file.path == own.path, shared_parts(&file.path, &own.path)))
    }

    /// The paths of a student's files that are replaced by something else.
    pub fn changed_in<'a>(&self, submission: &'a Submission) -> Vec<&'a str> {
        let lines = |bytes| decode(bytes).trim_end().lines().map(|line| line.trim_end().to_owned()).collect::<Vec<_>>();
        let differs =
            |own: &&'a SubmittedFile| self.replacing(own).is_some_and(|file| lines(&file.bytes) != lines(&own.bytes));
        submission.files.iter().filter(differs).map(|own| &*own.path).collect()
    }

    /// What is left of a submission without the files that are replaced.
    pub fn own_part(&self, submission: &Submission) -> Submission {
        let files = submission.files.iter().filter(|own| self.replacing(own).is_none()).cloned().collect();
        Submission { files, report: submission.report.clone() }
    }
}

/// How many names two paths share, counted from the end. Windows and macOS ignore letter case, and `make` takes either.
pub fn shared_parts(one: &str, other: &str) -> usize {
    let plain = |name: &str| name.to_lowercase().replace("gnumakefile", "makefile");
    one.rsplit('/').zip(other.rsplit('/')).take_while(|(a, b)| plain(a) == plain(b)).count()
}

/// `list.h` is `lab3/list.h`. So are `include/list.h` and `src/list.h`, but not `cards/util.py` and `dice/util.py`.
fn is_same_file(file: &DataFile, own: &SubmittedFile) -> bool {
    let package =
        |bytes| pattern!(r"(?m)^\s*package\s+([\w.]+)").captures(&decode(bytes)).map(|found| found[1].to_owned());
    let depth = |path: &str| path.split('/').count();
    match shared_parts(&file.path, &own.path) {
        0 => false,
        shared if shared == depth(&file.path).min(depth(&own.path)) => true,
        _ if own.path.ends_with(".java") => package(&file.bytes) == package(&own.bytes),
        _ => pattern!(r"(?i)\.(c|cc|cpp|cxx|h|hh|hpp)$").is_match(&own.path),
    }
}
