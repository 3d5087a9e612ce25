//! `ttt-grade`: builds, runs and judges students' console programs. `docs/architecture.md` is the map.

#[cfg(target_os = "linux")]
mod assignment;
#[cfg(target_os = "linux")]
mod build;
#[cfg(target_os = "linux")]
mod bundle;
#[cfg(target_os = "linux")]
mod class;
#[cfg(target_os = "linux")]
mod commands;
#[cfg(target_os = "linux")]
mod examine;
#[cfg(target_os = "linux")]
mod files;
#[cfg(target_os = "linux")]
mod gradebook;
#[cfg(target_os = "linux")]
mod intake;
#[cfg(target_os = "linux")]
mod judge;
#[cfg(target_os = "linux")]
mod parallel;
#[cfg(target_os = "linux")]
mod report;
#[cfg(target_os = "linux")]
mod review;
#[cfg(target_os = "linux")]
mod rubric;
#[cfg(target_os = "linux")]
mod run;
#[cfg(target_os = "linux")]
mod snapshot;
#[cfg(target_os = "linux")]
mod text;

#[cfg(target_os = "linux")]
fn main() -> std::process::ExitCode {
    commands::main()
}

#[cfg(not(target_os = "linux"))]
fn main() -> std::process::ExitCode {
    eprintln!(
        "ttt-grade: the sandbox for students' programs needs Linux.\n\
         On Windows, run `wsl --install`, and install ttt-grade inside WSL.\n\
         On macOS, run `docker run -it --rm -v \"$PWD:/course\" -w /course rust`, and install it there.\n\
         docs/install.md has both recipes. The game, `ttt`, works here as it is."
    );
    2.into()
}
