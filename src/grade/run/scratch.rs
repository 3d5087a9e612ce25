//! The one temporary folder of this process, and the cleaner that removes it however we end.

use std::fs::{self, File};
use std::io::{self, PipeWriter};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::{env, thread};

use anyhow::{Context, Result};
use rustix::process::{WaitOptions, geteuid, wait};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use super::tree;
use crate::base::executable::{RUNTIME_VARIABLE, own_executable};

const PREFIX: &str = "ttt-grade-";
/// A file in the folder, locked for as long as any process answers for it.
const LOCK: &str = ".in-use";

struct Scratch {
    root: PathBuf,
    /// The cleaner starts work once every copy of this is closed: ours and the supervisors'.
    in_use_pipe: PipeWriter,
    cleaner: Child,
    /// The cleaner holds it too.
    _lock: File,
}

static SCRATCH: Mutex<Option<Scratch>> = Mutex::new(None);

fn with_scratch<T>(use_it: impl FnOnce(&Scratch) -> io::Result<T>) -> Result<T> {
    let mut slot = SCRATCH.lock().expect("nothing panics under this lock");
    let scratch = match &mut *slot {
        Some(scratch) => scratch,
        empty => empty.insert(create().context("cannot make a scratch folder; set TMPDIR to a writable folder")?),
    };
    Ok(use_it(scratch)?)
}

fn create() -> io::Result<Scratch> {
    let mut parent = env::temp_dir().canonicalize()?;
    if geteuid().is_root() && !tree::anyone_can_reach(&parent) {
        parent = "/tmp".into();
    }
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGHUP])?;
    remove_abandoned(&parent);
    let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent)?;
    fs::set_permissions(&folder, fs::Permissions::from_mode(0o711))?;
    // It gets its name only once it is locked, or another run could take the folder for abandoned.
    let lock = tempfile::NamedTempFile::new_in(&folder)?;
    let _ = lock.as_file().lock();
    let lock = lock.persist(folder.path().join(LOCK))?;
    let (reader, in_use_pipe) = io::pipe()?;
    let cleaner = own_command()
        .arg("__cleaner")
        .arg(folder.path())
        .stdin(reader)
        .stdout(lock.try_clone()?)
        .process_group(0)
        .spawn()?;
    thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            // Replacing the process stops every thread at once and closes the supervisors' sockets.
            let _ = own_command().args(["__interrupted", &signal.to_string()]).exec();
            std::process::exit(128 + signal);
        }
    });
    Ok(Scratch { root: folder.keep(), in_use_pipe, cleaner, _lock: lock })
}

/// For when the cleaner was killed too, or the power failed.
fn remove_abandoned(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.metadata().is_ok_and(|folder| folder.is_dir() && folder.uid() == geteuid().as_raw())
            && let Ok(lock) = File::options().write(true).open(entry.path().join(LOCK))
            && lock.try_lock().is_ok()
        {
            let _ = remove(&entry.path());
        }
    }
}

/// The lock goes last, so that a removal that is cut short is taken up again.
fn remove(root: &Path) -> io::Result<()> {
    let others = fs::read_dir(root)?.flatten().filter(|entry| entry.file_name() != LOCK);
    others.map(|entry| entry.path()).try_for_each(|path| tree::remove(&path))?;
    tree::remove(root)
}

/// A new folder with these permissions.
pub fn new_folder(purpose: &str, mode: u32) -> Result<PathBuf> {
    static COUNT: AtomicUsize = AtomicUsize::new(0);
    with_scratch(|scratch| {
        let folder = scratch.root.join(format!("{purpose}{}", COUNT.fetch_add(1, Ordering::Relaxed)));
        fs::create_dir(&folder)?;
        fs::set_permissions(&folder, fs::Permissions::from_mode(mode))?;
        Ok(folder)
    })
}

pub(super) fn in_use_pipe() -> Result<PipeWriter> {
    with_scratch(|scratch| scratch.in_use_pipe.try_clone())
}

/// Returns when the scratch folder is gone. Every sandbox must have been dropped.
pub fn finish() {
    if let Some(Scratch { in_use_pipe, mut cleaner, .. }) = SCRATCH.lock().ok().and_then(|mut slot| slot.take()) {
        drop(in_use_pipe);
        let _ = cleaner.wait();
    }
}

/// This program again, with an empty environment.
pub(super) fn own_command() -> Command {
    let mut command = match env::var_os(RUNTIME_VARIABLE) {
        Some(runtime) => {
            let mut loader = Command::new(Path::new(&runtime).join("ld.so"));
            loader.arg("--library-path").arg(runtime).arg(own_executable());
            loader
        }
        None => Command::new(own_executable()),
    };
    command.arg0("ttt-grade").env_clear().current_dir("/");
    command
}

pub fn clean_up(root: &Path) -> Result<()> {
    io::copy(&mut io::stdin(), &mut io::sink())?;
    remove(root).with_context(|| format!("cannot remove {}; delete it by hand", root.display()))
}

/// Waits for the supervisors and the cleaner, then dies of the signal that asked us to.
pub fn finish_interrupted(signal: &str) -> Result<()> {
    while wait(WaitOptions::empty()).is_ok() {}
    Ok(signal_hook::low_level::emulate_default_handler(signal.parse()?)?)
}
