//! What `/proc` says of the processes in a sandbox.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

/// A JVM's own threads may work on while the program waits; they never read or print.
const JVM_THREADS: &[&str] = &["C1 Compiler", "C2 Compiler", "VM ", "GC Thread", "G1 ", "Cleaner", "Service Thread"];

#[derive(Default)]
pub struct Usage {
    /// Each as (process, thread).
    pub sleeping: Vec<(u32, u32)>,
    pub any_busy: bool,
    pub threads: u64,
    pub cpu_seconds: f64,
    pub resident_bytes: u64,
    processes: Vec<u32>,
}

impl Usage {
    /// Counts the descendants of `ancestor`, and gives up past `most_threads`.
    pub fn measure(ancestor: u32, most_threads: u64) -> Usage {
        let mut usage = Usage::default();
        let mut unvisited = children(ancestor, ancestor);
        while let Some(process) = unvisited.pop() {
            let Some(stat) = Stat::read(&format!("/proc/{process}/stat")) else { continue };
            usage.processes.push(process);
            usage.threads += stat.threads;
            usage.cpu_seconds += stat.ticks as f64 / rustix::param::clock_ticks_per_second() as f64;
            usage.resident_bytes += stat.resident_pages * rustix::param::page_size() as u64;
            if usage.threads > most_threads {
                break;
            }
            if stat.threads == 1 {
                usage.note_thread(process, process, &stat);
                unvisited.extend(children(process, process));
                continue;
            }
            for thread in numbered_entries(&format!("/proc/{process}/task")) {
                if let Some(stat) = Stat::read(&format!("/proc/{process}/task/{thread}/stat"))
                    && !stat.is_jvm_thread
                {
                    usage.note_thread(process, thread, &stat);
                    unvisited.extend(children(process, thread));
                }
            }
        }
        usage
    }

    fn note_thread(&mut self, process: u32, thread: u32, stat: &Stat) {
        match stat.state {
            'R' | 'D' => self.any_busy = true,
            'S' => self.sleeping.push((process, thread)),
            _ => {}
        }
    }

    /// The most memory that one process has asked for, used or not.
    pub fn most_reserved_bytes(&self) -> u64 {
        let pages = |process| read(&format!("/proc/{process}/statm"))?.split(' ').nth(5)?.parse::<u64>().ok();
        self.processes.iter().filter_map(pages).max().unwrap_or(0) * rustix::param::page_size() as u64
    }
}

struct Stat {
    is_jvm_thread: bool,
    state: char,
    parent: u32,
    ticks: u64,
    threads: u64,
    resident_pages: u64,
}

impl Stat {
    fn read(path: &str) -> Option<Stat> {
        let text = read(path)?;
        let (name, rest) = text.split_once('(')?.1.rsplit_once(") ")?;
        let fields: Vec<&str> = rest.split(' ').collect();
        // Numbered as in proc(5).
        let field = |number: usize| fields.get(number - 3)?.parse::<u64>().ok();
        Some(Stat {
            is_jvm_thread: JVM_THREADS.iter().any(|prefix| name.starts_with(prefix)),
            state: rest.chars().next()?,
            parent: field(4)? as u32,
            ticks: field(14)? + field(15)? + field(16)? + field(17)?,
            threads: field(20)?,
            resident_pages: field(24)?,
        })
    }
}

/// One read is enough for these files, and a process may give itself a name that is not UTF-8.
pub fn read(path: &str) -> Option<String> {
    let mut buffer = [0; 4096];
    let length = File::open(path).ok()?.read(&mut buffer).ok()?;
    Some(String::from_utf8_lossy(&buffer[..length]).into_owned())
}

fn numbered_entries(folder: &str) -> impl Iterator<Item = u32> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().filter_map(|entry| entry.file_name().to_str()?.parse().ok())
}

pub fn children(process: u32, thread: u32) -> Vec<u32> {
    static KERNEL_LISTS_THEM: LazyLock<bool> = LazyLock::new(|| Path::new("/proc/thread-self/children").exists());
    if *KERNEL_LISTS_THEM {
        let list = read(&format!("/proc/{process}/task/{thread}/children")).unwrap_or_default();
        return list.split_terminator(' ').filter_map(|word| word.parse().ok()).collect();
    }
    let is_child = |other: &u32| Stat::read(&format!("/proc/{other}/stat")).is_some_and(|stat| stat.parent == process);
    if thread == process { numbered_entries("/proc").filter(is_child).collect() } else { Vec::new() }
}

/// The threads that the current user already has, which the kernel counts against a process limit.
pub fn own_threads() -> u64 {
    use std::os::unix::fs::MetadataExt;
    let user = rustix::process::getuid().as_raw();
    let own = numbered_entries("/proc").filter(|id| fs::metadata(format!("/proc/{id}")).is_ok_and(|p| p.uid() == user));
    own.filter_map(|process| Stat::read(&format!("/proc/{process}/stat"))).map(|stat| stat.threads).sum()
}
