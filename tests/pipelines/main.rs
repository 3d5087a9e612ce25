//! The grader as autograder platforms, CI systems and readers of the README meet it.
#![cfg(all(target_os = "linux", feature = "grader"))]

#[path = "../common/mod.rs"]
mod common;

mod bundle;
mod consumers;
mod course;
mod faults;
mod formats;
mod gradescope;
mod help;
mod readme;
mod recipes;
