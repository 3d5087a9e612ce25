//! Without namespaces, a sandbox's user cannot walk through root's home to a toolchain in it.
//! It then gets a mirror in the scratch folder, made of hard links where possible.

use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{fs, io};

use anyhow::{Context, Result};

use crate::run::{scratch, tree};

/// The path by which confined code can reach `path`, once that path is granted.
pub fn within_reach(path: &Path) -> Result<PathBuf> {
    static ROOT: Mutex<Option<PathBuf>> = Mutex::new(None);
    let protections = super::protections()?;
    if protections.namespaces || !protections.own_user || !path.exists() || tree::anyone_can_reach(path) {
        return Ok(path.to_owned());
    }
    let mut slot = ROOT.lock().expect("nothing panics under this lock");
    let root = match &mut *slot {
        Some(root) => root,
        empty => empty.insert(scratch::new_folder("mirror", 0o755)?),
    };
    let mirrored = |path: &Path| root.join(path.strip_prefix("/").unwrap_or(path));
    let open_folder = |folder: &Path| {
        fs::create_dir_all(folder)?;
        fs::set_permissions(folder, fs::Permissions::from_mode(0o755))
    };
    let mut reflect = |path: &Path, metadata: &fs::Metadata| -> io::Result<()> {
        let target = mirrored(path);
        if target.symlink_metadata().is_ok() {
            Ok(())
        } else if metadata.is_dir() {
            open_folder(&target)
        } else if metadata.is_symlink() {
            let link = fs::read_link(path)?;
            symlink(if link.is_absolute() && !tree::anyone_can_reach(&link) { mirrored(&link) } else { link }, target)
        } else {
            fs::hard_link(path, &target).or_else(|_| fs::copy(path, &target).map(drop))
        }
    };
    if !mirrored(path).exists() {
        let mut parents = path.ancestors().skip(1);
        parents
            .try_for_each(|parent| open_folder(&mirrored(parent)))
            .and_then(|()| reflect(path, &fs::metadata(path)?))
            .and_then(|()| tree::walk(path, &mut reflect))
            .with_context(|| format!("cannot make {} readable for the sandbox's user", path.display()))?;
    }
    Ok(mirrored(path))
}
