//! Builds C and C++ with AddressSanitizer, and finds out whether that works here.

use std::fs;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Result, anyhow, ensure};

use super::native::{self, C};
use super::workspace::Workspace;
use super::{kit, toolchain};
use crate::base::text::{one_line, pattern, shorten};
use crate::model::{Limits, Pace, Program, Recipe, Stop, Submission};

/// Optimisation would remove a leaked block that is never read.
const FLAGS: [&str; 4] = ["-fsanitize=address", "-g", "-O0", "-fno-omit-frame-pointer"];
const LEAKS: &str = "#include <stdlib.h>\nint main(void) { char *lost = malloc(7); return !lost; }\n";

pub(super) fn compile_flags(workspace: &Workspace) -> Vec<String> {
    FLAGS.into_iter().filter(|_| workspace.limits.is_sanitized).map(String::from).collect()
}

pub(super) fn link_flags(workspace: &Workspace) -> Result<Vec<String>> {
    if !workspace.limits.is_sanitized {
        return Ok(Vec::new());
    }
    static OBJECT: OnceLock<Result<String, String>> = OnceLock::new();
    let arguments = ["-c", "-fPIC", "-fno-stack-protector", "memory.c", "-o", "memory.o"];
    let compile =
        || Ok::<_, anyhow::Error>(kit::compile(toolchain::find(&C)?, &arguments, "memory.o")?.display().to_string());
    let object = OBJECT.get_or_init(|| compile().map_err(|error| format!("{error:#}")));
    Ok(vec![object.clone().map_err(|reason| anyhow!(reason))?, "-Wl,--wrap=main".into()])
}

/// An assignment's own build command, with the sanitizer added where that is wanted.
pub(super) fn wrap(workspace: &mut Workspace, command: &str) -> Result<String> {
    if !workspace.limits.is_sanitized {
        return Ok(command.to_owned());
    }
    let linking = link_flags(workspace)?;
    native::wrap_compilers(workspace, |workspace, _| Ok(compile_flags(workspace)), linking)?;
    Ok(format!("PATH=$HOME/.compilers:$PATH\n{command}"))
}

/// Whether a program in `folder` was built with a sanitizer that reserves terabytes of addresses.
pub(super) fn is_in(folder: &Path) -> bool {
    let calls_one = |name: &[u8]| matches!(name.split_at(3), ([b'_', b'_', b'a' | b'l' | b'm' | b't'], b"san_init"));
    native::machine_code(folder).iter().any(|path| fs::read(path).is_ok_and(|bytes| bytes.windows(11).any(calls_one)))
}

pub(super) fn read_crash(text: &str) -> Option<Stop> {
    let found = pattern!(r"==\d+==ERROR: (\w+Sanitizer)").captures(text)?;
    Some(Stop::Crashed { cause: found[1].to_owned(), lacks: None })
}

/// Fails unless a leak is found, with its line, in a program that has one.
pub fn ensure_it_works() -> Result<()> {
    static OUTCOME: OnceLock<Result<(), String>> = OnceLock::new();
    OUTCOME
        .get_or_init(|| find_a_leak().map_err(|error| format!("{error:#}")))
        .clone()
        .map_err(|reason| anyhow!(reason))
}

fn find_a_leak() -> Result<()> {
    let mut submission = Submission { files: Vec::new(), report: None };
    submission.put("leaks.c", LEAKS);
    let recipe = Recipe { limits: Limits { is_sanitized: true, ..Limits::default() }, ..Recipe::default() };
    let said = |text: &str| one_line(&shorten(text.trim(), 400));
    let mut built = super::build(&submission, &recipe)?.map_err(|failure| {
        let log = said(&failure.transcript());
        anyhow!(
            "the C compiler lacks AddressSanitizer; install it (sudo apt install gcc, or dnf install libasan): {log}"
        )
    })?;
    let run = built.runner.play(Pace::Fresh, &[], false)?;
    ensure!(
        pattern!(r"Direct leak(?s:.*)leaks\.c:2").is_match(&run.render()),
        "AddressSanitizer cannot find a leak on this machine; see docs/memory.md for what it needs: {}",
        said(&run.render())
    );
    Ok(())
}
