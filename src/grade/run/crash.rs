//! Names the way a program ended, from its status and its last words.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use super::{Limit, Stop};
use crate::text::{one_line, pattern};

pub fn name_ending(status: ExitStatus, last_words: &str) -> Stop {
    if status.success() {
        return Stop::Exited(0);
    }
    let out_of_memory =
        pattern!(r"MemoryError|std::bad_alloc|memory allocation of \d+ bytes failed|heap out of memory");
    match (status.signal(), uncaught_exception(last_words)) {
        (Some(libc::SIGXCPU), _) => Stop::Limited(Limit::Cpu),
        (Some(libc::SIGXFSZ), _) => Stop::Limited(Limit::Files),
        _ if out_of_memory.is_match(last_words) => Stop::Limited(Limit::Memory),
        (_, Some(_)) if last_words.contains("File too large") => Stop::Limited(Limit::Files),
        (_, Some(cause)) => Stop::Crashed { cause, missing_package: missing_package(last_words) },
        (Some(signal), None) => {
            let cause = signal_hook::low_level::signal_name(signal).map_or(format!("signal {signal}"), str::to_owned);
            Stop::Crashed { cause, missing_package: None }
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

fn uncaught_exception(text: &str) -> Option<String> {
    let python = || {
        let (_, trace) = text.rsplit_once("Traceback (most recent call last):\n")?;
        pattern!(r"(?m)^([\w.]+)(?::|$)").captures(trace)
    };
    let found = python()
        .or_else(|| pattern!(r#"Exception in thread "[^"]*" ([\w.$]+)"#).captures(text))
        .or_else(|| pattern!(r"terminate called after throwing an instance of '(.*)'").captures(text))
        .or_else(|| pattern!(r"thread '[^']*'.* (panic)ked at").captures(text))
        .or_else(|| pattern!(r"(?ms)^(\w*Error)\b.*^Node\.js v").captures(text))?;
    Some(one_line(&found[1]))
}

fn missing_package(text: &str) -> Option<String> {
    let missing = pattern!(r"(?:No module named|Cannot find (?:module|package)) '([\w@][^']*)'");
    Some(one_line(&missing.captures(text)?[1]))
}
