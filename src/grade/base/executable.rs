//! Where the grader's own file is.

use std::env;
use std::path::{Path, PathBuf};

/// Set by a bundle's launcher to the folder that holds the grader, its loader and its libraries.
pub const RUNTIME_VARIABLE: &str = "TTT_GRADE_RUNTIME";

pub fn own_executable() -> PathBuf {
    env::var_os(RUNTIME_VARIABLE).map_or("/proc/self/exe".into(), |runtime| Path::new(&runtime).join("ttt-grade"))
}
