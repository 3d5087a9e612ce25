//! Temporary files beside the user's own. Each is locked while it is in use, so those of a killed run can be told.

use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use tempfile::NamedTempFile;

const PREFIX: &str = ".tmp-ttt-grade-";

pub fn create(folder: &Path, ending: &str, mode: u32) -> io::Result<NamedTempFile> {
    static SWEPT: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());
    if SWEPT.lock().unwrap_or_else(PoisonError::into_inner).insert(folder.to_owned()) {
        sweep(folder, PREFIX);
    }
    loop {
        let mut builder = tempfile::Builder::new();
        let draft =
            builder.prefix(PREFIX).suffix(ending).permissions(Permissions::from_mode(mode)).tempfile_in(folder)?;
        // Where files cannot be locked, none is swept either. Another run may have swept this one before the lock.
        if draft.as_file().lock().is_err() || draft.path().exists() {
            return Ok(draft);
        }
    }
}

/// Removes those that killed runs left anywhere in an assignment folder.
pub fn sweep_assignment(folder: &Path) {
    let mut waiting = vec![folder.to_owned()];
    while let Some(next) = waiting.pop() {
        // In the folders that only the grader writes to, any temporary file is its own.
        let is_ours = ["results", "results/.cache", "review"].iter().any(|name| folder.join(name) == next);
        waiting.extend(sweep(&next, if is_ours { ".tmp" } else { PREFIX }));
    }
}

/// Returns the folders inside.
fn sweep(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let Ok(kind) = entry.file_type() else { continue };
        if kind.is_dir() {
            folders.push(entry.path());
        } else if kind.is_file()
            && entry.file_name().to_string_lossy().starts_with(prefix)
            && let Ok(draft) = File::options().write(true).open(entry.path())
            && draft.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
    folders
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_drafts_that_nobody_holds_are_swept() {
        let root = tempfile::tempdir().unwrap();
        let mend = root.path().join("mends/ann");
        fs::create_dir_all(&mend).unwrap();
        fs::write(mend.join(".tmpnotes"), "the teacher's").unwrap();
        let in_use = create(&mend, "", 0o600).unwrap();
        let (file, left) = create(&mend, "", 0o600).unwrap().keep().unwrap();
        file.unlock().unwrap();
        sweep_assignment(root.path());
        assert_eq!([in_use.path(), &left, &mend.join(".tmpnotes")].map(Path::exists), [true, false, true]);
    }
}
