//! Writing files so that a killed run leaves the old contents or the new, never a mixture.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result};

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let contents = contents.as_ref();
    if fs::read(path).is_ok_and(|old| old == contents) {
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
        // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
        if fs::metadata(path).is_ok_and(|file| !file.is_file()) {
            return write_to(&File::create(path)?);
        }
        let real = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = real.parent().unwrap_or(&real);
        fs::create_dir_all(folder)?;
        let draft = tempfile::Builder::new().permissions(fs::Permissions::from_mode(0o666)).tempfile_in(folder)?;
        write_to(draft.as_file())?;
        Ok(draft.persist(&real).map(drop)?)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// Leaves a file that is already there as it is.
pub fn write_if_absent(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    if path.symlink_metadata().is_ok() { Ok(()) } else { write(path, contents) }
}

/// `None` if there is no such file.
pub fn read_text(path: &Path) -> Result<Option<String>> {
    match fs::read(path) {
        Ok(bytes) => Ok(Some(crate::base::text::decode(&bytes))),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// A short name for some content. Stored files hold these, so the recipe must never change.
pub fn digest(parts: &[&str]) -> String {
    blake3::hash(parts.join("\0").as_bytes()).to_hex()[..16].to_owned()
}
