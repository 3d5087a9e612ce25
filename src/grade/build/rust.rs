//! Rust.

use std::path::PathBuf;

use super::site::{Site, operand};
use super::source::ranked;
use super::{Failure, Language, Launchable, Outcome, Source, toolchain};
use crate::run::tree;
use crate::text::pattern;

const OUTPUT: &str = "./ttt-program";

pub fn build(site: &mut Site, sources: &[Source]) -> Outcome<Launchable> {
    let rustc = toolchain::find(Language::Rust)?;
    // It is the linker.
    toolchain::find(Language::C)?;
    let modules = || sources.iter().filter(|source| source.language == Language::Rust);
    let mains = ranked(modules().filter(|source| source.can_start()));
    let Some(main) = mains.first().copied().or(modules().next()) else { return Ok(Err(Failure::NoProgram)) };
    let main_file = site.folder().join(&main.path);
    let mut folders = main_file.ancestors().skip(1).take_while(|folder| folder.starts_with(site.folder()));
    let package = folders.find(|folder| folder.join("Cargo.toml").exists());
    let built = if let Some(package) = package {
        let script = "exec cargo install --quiet --offline --debug --color never --path . --root \"$HOME/.installed\" \
                      --target-dir \"$HOME/.target\"";
        let mut cargo = site.invocation(["/bin/sh", "-c", script]);
        cargo.subfolder = package.to_owned();
        cargo.environment.push(("RUSTFLAGS".into(), "-Awarnings -Cstrip=debuginfo".into()));
        site.run(&cargo)?
    } else {
        site.run_any(["2021", "2015", "2024"].map(|edition| {
            let options = ["--crate-name=program", "-Awarnings", "-Cstrip=debuginfo", "--color=never", "-o", OUTPUT];
            site.invocation([&[&*rustc.command(), "--edition", edition, &operand(&main.path)][..], &options].concat())
        }))?
    };
    if let Err(log) = built {
        return Ok(Err(explain(log)));
    }
    let _ = tree::remove(&site.folder().join(".target"));
    let installed = tree::files(&site.folder().join(".installed/bin"));
    let is_side_program = |program: &&PathBuf| {
        let is_its_source = |source: &&Source| program.ends_with(source.stem()) && source.path != main.path;
        mains.iter().any(is_its_source)
    };
    let is_the_main = |program: &&PathBuf| program.ends_with(main.stem());
    let chosen = installed.iter().min_by_key(|program| (!is_the_main(program), is_side_program(program)));
    let name = chosen.and_then(|path| path.file_name());
    let program = name.map_or(OUTPUT.to_owned(), |name| format!("./.installed/bin/{}", name.display()));
    let entry_points = mains.iter().map(|source| source.path.clone()).collect();
    Ok(Ok(Launchable { ordinary: site.invocation([program]), shortcut: None, entry_points }))
}

fn explain(log: String) -> Failure {
    let missing = pattern!(r"(?:no matching package named|can't find crate for|unresolved import) `([\w-]+)");
    let is_foreign = |name: &String| !["std", "core", "crate", "self", "super"].contains(&&**name);
    match missing.captures(&log).map(|found| found[1].to_owned()).filter(is_foreign) {
        Some(package) => Failure::MissingPackage { package, log },
        None => Failure::Errors(log),
    }
}
