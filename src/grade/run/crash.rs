//! Names the way a program ended.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use crate::base::text::pattern;
use crate::model::{Limit, Stop};

/// Finds a runtime's report of a crash in the last that a program printed.
pub type CrashReader = fn(&str) -> Option<Stop>;

/// A report counts only if the exit status agrees that something went wrong.
pub fn name_ending(status: ExitStatus, report: impl FnOnce() -> Option<Stop>) -> Stop {
    match (status.signal(), (!status.success()).then(report).flatten()) {
        (Some(libc::SIGXCPU), _) => Stop::Limited(Limit::Cpu),
        (Some(libc::SIGXFSZ), _) => Stop::Limited(Limit::Files),
        (_, Some(stop)) => stop,
        (Some(signal), None) => {
            let cause = signal_hook::low_level::signal_name(signal).map_or(format!("signal {signal}"), str::to_owned);
            Stop::Crashed { cause, lacks: None }
        }
        (None, None) => Stop::Exited(status.code().unwrap_or(1)),
    }
}

/// A Rust panic gives its thread's number, which differs from run to run.
pub fn without_thread_ids(text: String) -> String {
    if !text.contains(") panicked at") {
        return text;
    }
    pattern!(r"(thread '[^']*') \(\d+\)( panicked at)").replace_all(&text, "$1$2").into_owned()
}
