//! Writing files so that a killed run leaves the old contents or the new, never a mixture.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let contents = contents.as_ref();
    // Reading a pipe would wait for ever.
    if path.is_file() && fs::read(path).is_ok_and(|old| old == contents) {
        return Ok(());
    }
    write_with(path, |file| Ok(file.write_all(contents)?))
}

pub fn write_with(path: &Path, fill: impl FnOnce(&mut BufWriter<&File>) -> Result<()>) -> Result<()> {
    let write_to = |file: &File| {
        let mut writer = BufWriter::new(file);
        fill(&mut writer).and_then(|()| Ok(writer.flush()?))
    };
    let attempt = || -> Result<()> {
        // A device or a pipe, such as /dev/stdout, must be written to and not replaced. So must a link to a new file.
        if path.symlink_metadata().is_ok() && !path.is_file() {
            return write_to(&File::create(path)?);
        }
        let real = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = real.parent().unwrap_or(&real);
        fs::create_dir_all(folder)?;
        let draft = super::drafts::create(folder, "", 0o666)?;
        write_to(draft.as_file())?;
        Ok(draft.persist(&real).map(drop)?)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// Leaves a file that is already there as it is.
pub fn write_if_absent(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    if path.symlink_metadata().is_ok() { Ok(()) } else { write(path, contents) }
}

/// For people's work, which must outlast a power cut too.
pub fn write_durably(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    write_with(path, |file| {
        file.write_all(contents.as_ref())?;
        file.flush()?;
        Ok(file.get_ref().sync_all()?)
    })
}

/// A file that is not there is no error.
pub fn remove(path: &Path) -> Result<()> {
    if_present(fs::remove_file(path)).map(drop).with_context(|| format!("cannot remove {}", path.display()))
}

/// `None` if there is no such file.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    if_present(fs::read(path)).with_context(|| format!("cannot read {}", path.display()))
}

pub fn read_text(path: &Path) -> Result<Option<String>> {
    Ok(read(path)?.map(|bytes| super::encoding::decode(&bytes)))
}

fn if_present<T>(outcome: std::io::Result<T>) -> std::io::Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        outcome => outcome.map(Some),
    }
}

/// A short name for some content. Stored files hold these, so the recipe must never change.
pub fn digest(parts: &[&str]) -> String {
    blake3::hash(parts.join("\0").as_bytes()).to_hex()[..16].to_owned()
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use rustix::fs::{CWD, Mode, mkfifoat};

    use super::*;

    #[test]
    fn links_and_pipes_are_written_through() {
        let folder = tempfile::tempdir().unwrap();
        let [link, target, pipe] = ["link", "target", "pipe"].map(|name| folder.path().join(name));
        symlink("target", &link).unwrap();
        for text in ["new", "replaced"] {
            write(&link, text).unwrap();
            assert_eq!(fs::read_to_string(&target).unwrap(), text);
        }
        mkfifoat(CWD, &pipe, Mode::RWXU).unwrap();
        std::thread::scope(|scope| {
            scope.spawn(|| write(&pipe, "piped").unwrap());
            assert_eq!(fs::read_to_string(&pipe).unwrap(), "piped");
        });
    }
}
