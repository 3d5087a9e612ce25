//! Gives the supervisor its own processes, network and view of the files.
#![allow(unsafe_code)]

use std::os::unix::fs::symlink;
use std::path::Path;
use std::{env, fs, io};

use rustix::fs::{Mode, StatVfsMountFlags, statvfs};
use rustix::mount::{
    MountFlags, MountPropagationFlags, UnmountFlags, mount, mount_bind_recursive, mount_change, mount_remount, unmount,
};
use rustix::process::{WaitOptions, getegid, geteuid, pivot_root, umask, wait};
use rustix::thread::{UnshareFlags, unshare_unsafe};

use super::files::DEVICES;
use super::protocol::Setup;

/// Returns in a new process, the first of its namespace. The caller only waits for that one and exits.
pub fn enter() -> io::Result<()> {
    let (user, group) = (geteuid(), getegid());
    let mut flags = UnshareFlags::NEWNS | UnshareFlags::NEWPID | UnshareFlags::NEWNET | UnshareFlags::NEWIPC;
    flags.set(UnshareFlags::NEWUSER, !user.is_root());
    // SAFETY: only unsharing the table of open files is a hazard, and that is not asked for.
    unsafe { unshare_unsafe(flags)? };
    if !user.is_root() {
        fs::write("/proc/self/setgroups", "deny")?;
        fs::write("/proc/self/uid_map", format!("{0} {0} 1", user.as_raw()))?;
        fs::write("/proc/self/gid_map", format!("{0} {0} 1", group.as_raw()))?;
    }
    // SAFETY: the supervisor has one thread, so the child inherits no lock that is held.
    match unsafe { libc::fork() } {
        -1 => Err(io::Error::last_os_error()),
        0 => Ok(()),
        _ => {
            while wait(WaitOptions::empty()).is_ok() {}
            std::process::exit(0)
        }
    }
}

/// Replaces the root with one that holds only what is granted, at the usual paths.
pub fn hide_other_files(setup: &Setup) -> io::Result<()> {
    umask(Mode::from_raw_mode(0o022));
    mount_change("/", MountPropagationFlags::PRIVATE | MountPropagationFlags::REC)?;
    let root = setup.writable.with_file_name("root");
    fs::create_dir_all(&root)?;
    mount("tmpfs", &root, "tmpfs", MountFlags::NOSUID, c"mode=755,size=1m")?;
    let inside = |path: &Path| root.join(path.strip_prefix("/").unwrap_or(path));
    for path in setup.readable.iter().filter(|path| path.exists()) {
        let target = inside(path);
        if !target.exists() {
            bind(path, &target)?;
            make_read_only(&target)?;
        }
    }
    for path in DEVICES.iter().map(Path::new).chain([setup.writable.as_path()]).filter(|path| path.exists()) {
        bind(path, &inside(path))?;
    }
    for (name, target) in [("fd", ""), ("stdin", "/0"), ("stdout", "/1"), ("stderr", "/2")] {
        symlink(format!("/proc/self/fd{target}"), root.join("dev").join(name))?;
    }
    fs::create_dir(root.join("proc"))?;
    mount("proc", root.join("proc"), "proc", MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC, None)?;
    env::set_current_dir(&root)?;
    pivot_root(".", ".")?;
    unmount(".", UnmountFlags::DETACH)?;
    make_read_only(Path::new("/"))
}

fn bind(path: &Path, target: &Path) -> io::Result<()> {
    if path.is_dir() {
        fs::create_dir_all(target)?;
    } else if !target.exists() {
        fs::create_dir_all(target.parent().unwrap_or(target))?;
        fs::write(target, "")?;
    }
    Ok(mount_bind_recursive(path, target)?)
}

fn make_read_only(target: &Path) -> io::Result<()> {
    // An ordinary user may not lift a restriction that the original mount has.
    let mut flags = MountFlags::BIND | MountFlags::RDONLY | MountFlags::NOSUID | MountFlags::NODEV;
    flags.set(MountFlags::NOEXEC, statvfs(target)?.f_flag.contains(StatVfsMountFlags::NOEXEC));
    Ok(mount_remount(target, flags, "")?)
}
