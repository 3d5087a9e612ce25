//! Python.

use super::site::{Site, operand};
use super::source::ranked;
use super::{Failure, Language, Launchable, Outcome, Source, kit, toolchain};
use crate::run::{Invocation, Shortcut};
use crate::text::pattern;

const CHECK_SYNTAX: &str =
    "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";

pub fn build(site: &mut Site, sources: &[Source]) -> Outcome<Launchable> {
    let python = toolchain::find(Language::Python)?.command();
    let scripts = || sources.iter().filter(|source| source.language == Language::Python);
    let programs = ranked(scripts());
    let is_imported = |module: &Source| {
        programs.iter().any(|other| other.path != module.path && imports(&other.code).any(|name| name == module.stem()))
    };
    let mains = ranked(programs.iter().copied().filter(|source| !is_imported(source)));
    let Some(main) = mains.first().or(programs.first()) else { return Ok(Err(Failure::NoProgram)) };
    let (folder, name) = main.folder_and_name();
    let name = operand(name);
    let in_folder = |words: &[&str]| Invocation { subfolder: folder.into(), ..site.invocation(words.to_vec()) };
    if let Err(log) = site.run(&in_folder(&[&python, "-S", "-c", CHECK_SYNTAX, &name]))? {
        return Ok(Err(Failure::Errors(log)));
    }

    // Installed modules are loaded once. The student's own run again in every game.
    let is_own =
        |module: &str| scripts().any(|source| source.stem() == module || source.path.split('/').any(|p| p == module));
    let harness = kit::file("warm.py")?;
    let mut warm = vec![&*python, &harness, &name];
    warm.extend(programs.iter().flat_map(|source| imports(&source.code)).filter(|module| !is_own(module)));
    Ok(Ok(Launchable {
        ordinary: in_folder(&[&python, &name]),
        shortcut: site.many_games.then(|| Shortcut { invocation: in_folder(&warm), is_warm: true }),
        entry_points: mains.iter().map(|source| source.path.clone()).collect(),
    }))
}

/// Every word of every import statement.
pub fn imports(code: &str) -> impl Iterator<Item = &str> {
    let statements = pattern!(r"(?m)^\s*(?:from|import)\s.*").find_iter(code);
    let words = statements.flat_map(|statement| statement.as_str().split(|c: char| !c.is_alphanumeric() && c != '_'));
    words.filter(|word| !["", "from", "import", "as"].contains(word))
}
