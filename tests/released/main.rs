#![cfg(all(target_os = "linux", feature = "grader"))]
//! Snapshots of what the grader writes. Teachers' scripts, platforms and stored decisions depend on all of it.
//!
//! The programs are in Python and never end in a traceback, whose form depends on the version.

#[path = "../common/mod.rs"]
mod common;

mod course;
mod games;
mod lab;
