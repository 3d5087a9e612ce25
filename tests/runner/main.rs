#![cfg(all(target_os = "linux", feature = "grader"))]
//! Builds and runs small programs through `ttt-grade transcript` and `ttt-grade doctor`.

#[path = "../common/mod.rs"]
mod common;

mod building;
mod commands;
mod endings;
mod guards;
mod home;
mod limits;
mod machine;
mod play;
mod projects;
mod protections;
mod screen;
mod toolchains;
mod waiting;
