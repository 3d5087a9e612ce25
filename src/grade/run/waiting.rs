//! Whether sleeping threads are waiting for the terminal in `read`, `poll`, `select` or `epoll`.
#![allow(unsafe_code)]

use std::fs::{self, File};
use std::os::unix::fs::{FileExt, MetadataExt};
use std::time::Duration;

use super::processes;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum WaitDetection {
    /// Look at what each thread is blocked on, where the system allows it
    #[default]
    Auto,
    /// Never look: take a program that is asleep and silent to be waiting
    Idle,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Interest {
    None,
    /// Only input will wake it.
    Only,
    /// Input, or a timer of at most this length.
    Also(Duration),
    /// The system does not let us look.
    Hidden,
}

/// `owner` is the user that the threads run as, if it is not us.
pub fn interest_in(terminal_device: u64, threads: &[(u32, u32)], owner: Option<u32>) -> Interest {
    let _identity = owner.map(FileIdentity::new);
    let interests = threads.iter().map(|&(process, thread)| Thread { process, thread, terminal_device }.interest());
    interests.into_iter().find(|interest| *interest != Interest::None).unwrap_or(Interest::None)
}

pub fn can_inspect_threads() -> bool {
    processes::read("/proc/thread-self/syscall").is_some()
}

/// In Docker, root may not inspect another user's process, but a thread with that user's file identity may.
struct FileIdentity;

impl FileIdentity {
    fn new(user: u32) -> FileIdentity {
        set_file_identity(user, user);
        FileIdentity
    }
}

impl Drop for FileIdentity {
    fn drop(&mut self) {
        set_file_identity(rustix::process::geteuid().as_raw(), rustix::process::getegid().as_raw());
    }
}

fn set_file_identity(user: u32, group: u32) {
    // SAFETY: both calls take a number and change the calling thread alone; no safe crate wraps them.
    unsafe {
        libc::setfsgid(group);
        libc::setfsuid(user);
    }
}

struct Thread {
    process: u32,
    thread: u32,
    terminal_device: u64,
}

impl Thread {
    fn interest(&self) -> Interest {
        let task = format!("/proc/{}/task/{}", self.process, self.thread);
        let Some(call) = processes::read(&format!("{task}/syscall")) else {
            return if fs::exists(task).unwrap_or(false) { Interest::Hidden } else { Interest::None };
        };
        let mut words = call.split_whitespace();
        let Some(number) = words.next().and_then(|word| word.parse::<libc::c_long>().ok()) else {
            return Interest::None;
        };
        let arguments: Vec<u64> = words.filter_map(|word| u64::from_str_radix(word.get(2..)?, 16).ok()).collect();
        let [first, second, third, fourth, fifth, ..] = arguments[..] else { return Interest::None };
        let milliseconds = |value: u64| u64::try_from(value as i32).ok().map(Duration::from_millis);
        let (watches_terminal, timeout) = match number {
            libc::SYS_read | libc::SYS_readv => (self.is_terminal(first), None),
            libc::SYS_epoll_pwait => (self.epolls_terminal(first), milliseconds(fourth)),
            libc::SYS_epoll_pwait2 => (self.epolls_terminal(first), self.timeout_at(fourth)),
            libc::SYS_ppoll => (self.polls_terminal(first, second), self.timeout_at(third)),
            libc::SYS_pselect6 => (self.selects_terminal(first, second), self.timeout_at(fifth)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait => (self.epolls_terminal(first), milliseconds(fourth)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll => (self.polls_terminal(first, second), milliseconds(third)),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select => (self.selects_terminal(first, second), self.timeout_at(fifth)),
            _ => (false, None),
        };
        if watches_terminal { timeout.map_or(Interest::Only, Interest::Also) } else { Interest::None }
    }

    fn is_terminal(&self, descriptor: u64) -> bool {
        let devices = [self.terminal_device, rustix::fs::makedev(5, 0)];
        fs::metadata(format!("/proc/{}/fd/{descriptor}", self.process)).is_ok_and(|file| devices.contains(&file.rdev()))
    }

    fn memory(&self, address: u64, length: u64) -> Vec<u8> {
        let mut bytes = vec![0; length.min(512) as usize];
        let read = File::open(format!("/proc/{}/mem", self.process)).and_then(|m| m.read_exact_at(&mut bytes, address));
        if read.is_ok() { bytes } else { Vec::new() }
    }

    /// Rounded up to whole seconds, which come first in every kind of timeout.
    fn timeout_at(&self, address: u64) -> Option<Duration> {
        let seconds = || self.memory(address, 8).try_into().map_or(0, u64::from_ne_bytes);
        (address != 0).then(|| Duration::from_secs(seconds().saturating_add(1)))
    }

    fn epolls_terminal(&self, descriptor: u64) -> bool {
        let list = processes::read(&format!("/proc/{}/fdinfo/{descriptor}", self.process)).unwrap_or_default();
        list.lines().any(|line| match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["tfd:", watched, "events:", events, ..] => {
                u32::from_str_radix(events, 16).is_ok_and(|events| events & libc::EPOLLIN as u32 != 0)
                    && watched.parse().is_ok_and(|watched| self.is_terminal(watched))
            }
            _ => false,
        })
    }

    fn polls_terminal(&self, address: u64, count: u64) -> bool {
        self.memory(address, count.saturating_mul(8)).chunks_exact(8).any(|request| {
            let watched = u32::from_ne_bytes([request[0], request[1], request[2], request[3]]);
            i16::from_ne_bytes([request[4], request[5]]) & libc::POLLIN != 0 && self.is_terminal(watched.into())
        })
    }

    fn selects_terminal(&self, count: u64, address: u64) -> bool {
        let bits = self.memory(address, count.div_ceil(8));
        (0..bits.len() * 8).any(|bit| bits[bit / 8] >> (bit % 8) & 1 == 1 && self.is_terminal(bit as u64))
    }
}
