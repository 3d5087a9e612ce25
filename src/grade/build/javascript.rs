//! JavaScript, on Node.js.

use super::site::{Site, operand};
use super::source::ranked;
use super::{Failure, Language, Launchable, Outcome, Source, kit, toolchain};
use crate::run::{Invocation, Shortcut};
use crate::text::pattern;

pub fn build(site: &mut Site, sources: &[Source]) -> Outcome<Launchable> {
    let node = toolchain::find(Language::JavaScript)?.command();
    let programs = ranked(sources.iter().filter(|source| source.language == Language::JavaScript));
    let is_imported =
        |module: &Source| programs.iter().any(|other| imports(&other.text).any(|name| name == module.stem()));
    let mains = ranked(programs.iter().copied().filter(|source| !is_imported(source)));
    let Some(main) = mains.first().or(programs.first()) else { return Ok(Err(Failure::NoProgram)) };
    let (folder, name) = main.folder_and_name();
    let name = operand(name);
    let in_folder = |words: &[&str]| Invocation { subfolder: folder.into(), ..site.invocation(words.to_vec()) };
    if let Err(log) = site.run(&in_folder(&[&node, "--check", &name]))? {
        let own_lines: Vec<&str> = log.lines().take_while(|line| !line.starts_with("    at ")).collect();
        return Ok(Err(Failure::Errors(own_lines.join("\n"))));
    }
    let invocation = in_folder(&[&node, "--require", &kit::file("hurry.cjs")?, &name]);
    Ok(Ok(Launchable {
        ordinary: in_folder(&[&node, &name]),
        shortcut: site.many_games.then_some(Shortcut { invocation, is_warm: false }),
        entry_points: mains.iter().map(|source| source.path.clone()).collect(),
    }))
}

/// The stems of the files that are imported by a relative path.
fn imports(text: &str) -> impl Iterator<Item = &str> {
    let names = imported_paths(text).filter_map(|path| path.rsplit('/').next());
    names.map(|name| [".js", ".cjs", ".mjs"].iter().find_map(|ending| name.strip_suffix(ending)).unwrap_or(name))
}

/// The relative paths that are imported, as written.
pub fn imported_paths(text: &str) -> impl Iterator<Item = &str> {
    let relative = pattern!(r#"(?:require\s*\(|from|import)\s*["'](\.[^"']*)["']"#);
    relative.captures_iter(text).filter_map(|found| Some(found.get(1)?.as_str()))
}
