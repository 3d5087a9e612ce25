//! Writing files so that a killed run leaves the old contents or the new, never a mixture.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};

pub fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let contents = contents.as_ref();
    if fs::read(path).is_ok_and(|old| old == contents) {
        return Ok(());
    }
    write_with(path, |file| Ok(file.write_all(contents)?))
}

pub fn write_with(path: &Path, fill: impl FnOnce(&mut BufWriter<File>) -> Result<()>) -> Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    // A device or a pipe, such as /dev/stdout, must be written to and not replaced.
    let is_special = fs::metadata(path).is_ok_and(|file| !file.is_file());
    let draft = if is_special { path.to_owned() } else { path.with_file_name(format!(".{name}.draft")) };
    let attempt = || -> Result<()> {
        fs::create_dir_all(path.parent().unwrap_or(path))?;
        let mut file = BufWriter::new(File::create(&draft)?);
        fill(&mut file)?;
        file.flush()?;
        if !is_special {
            fs::rename(&draft, path)?;
        }
        Ok(())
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
        Ok(bytes) => Ok(Some(crate::text::decode(&bytes))),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error).with_context(|| format!("cannot read {}", path.display())),
    }
}

/// A short name for some content. Stored files hold these, so the recipe must never change.
pub fn digest(parts: &[&str]) -> String {
    blake3::hash(parts.join("\0").as_bytes()).to_hex()[..16].to_owned()
}
