//! Move files, and what the handout says of each.

use std::fs::{self, File};
use std::io::BufReader;
use std::path::Path;

use anyhow::{Context, Result};
use include_dir::{Dir, include_dir};
use ttt::Variant;

use crate::judge::{Action, Mistake};
use crate::run::read_moves;

static BUILT_IN: Dir = include_dir!("$CARGO_MANIFEST_DIR/fixtures");

#[derive(Debug, Clone, Default)]
pub struct Fixture {
    pub name: String,
    pub lines: Vec<String>,
    /// The players' names among the lines.
    pub names: Vec<String>,
    /// The game as the judge would play it, each action with the number of lines before it.
    pub actions: Vec<(Action, usize)>,
    /// The handout does not say what should happen.
    pub is_left_open: bool,
}

pub fn built_in(variant: Variant) -> Result<Vec<Fixture>> {
    let files = BUILT_IN.get_dir(variant.name()).into_iter().flat_map(Dir::files);
    let mut fixtures: Vec<_> = files
        .map(|file| Ok(Fixture::new(file.path(), read_moves(file.contents())?, Some(variant))))
        .collect::<Result<_>>()?;
    fixtures.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(fixtures)
}

pub fn read_all(assignment: &Path, variant: Option<Variant>) -> Result<Vec<Fixture>> {
    let mut fixtures = Vec::new();
    for entry in fs::read_dir(assignment.join("fixtures")).into_iter().flatten() {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if name.starts_with('.') || name.ends_with('~') {
            continue;
        }
        anyhow::ensure!(
            name.ends_with(".txt") && path.is_file(),
            "{} is not a fixture; name it NAME.txt, directly in fixtures/, or move it away",
            path.display()
        );
        let lines = File::open(&path).map_err(Into::into).and_then(|file| read_moves(BufReader::new(file)));
        fixtures.push(Fixture::new(&path, lines.with_context(|| path.display().to_string())?, variant));
    }
    fixtures.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(fixtures)
}

impl Fixture {
    fn new(path: &Path, mut lines: Vec<String>, variant: Option<Variant>) -> Fixture {
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let Some(variant) = variant else { return Fixture { name, lines, ..Fixture::default() } };
        // The game forgives blank lines, comments and commas. A student's program need not.
        lines.retain(|line| !line.trim().is_empty() && !line.trim().starts_with('#'));
        let name_count = if variant == Variant::Named { lines.len().min(2) } else { 0 };
        for (index, line) in lines.iter_mut().enumerate() {
            let entry = if index < name_count { line.clone() } else { line.replace(',', " ") };
            *line = entry.split_whitespace().collect::<Vec<_>>().join(" ");
        }
        let names = lines[..name_count].to_vec();
        let actions = interpret(&lines, name_count, variant);
        // The handout's own program reads one word for a name.
        let is_left_open = actions.is_none() || names.iter().any(|name| name.contains(' '));
        Fixture { name, lines, names, actions: actions.unwrap_or_default(), is_left_open }
    }

    pub fn digest(&self) -> String {
        crate::files::digest(&self.lines.iter().map(String::as_str).collect::<Vec<_>>())
    }
}

/// `None` for letters, huge numbers, two spots on a line, or a re-marked spot in `solo`.
fn interpret(lines: &[String], mut next: usize, variant: Variant) -> Option<Vec<(Action, usize)>> {
    let parts = if matches!(variant, Variant::Classic | Variant::Solo) { 1 } else { 2 };
    let (mut actions, mut taken) = (Vec::new(), [false; 9]);
    while next < lines.len() {
        let (start, mut numbers) = (next, Vec::new());
        while numbers.len() < parts {
            numbers
                .extend(lines.get(next)?.split(' ').map(|word| word.parse::<i16>().ok()).collect::<Option<Vec<_>>>()?);
            next += 1;
        }
        let range = if parts == 1 { 1..=9 } else { 0..=2 };
        let action = match (numbers.iter().position(|number| !range.contains(number)), &numbers[..]) {
            _ if numbers.len() != parts => return None,
            (Some(part), _) if numbers[part] < *range.start() => Action::Bad(Mistake::TooLow(part)),
            (Some(part), _) => Action::Bad(Mistake::TooHigh(part)),
            (None, numbers) => {
                let cell = if parts == 1 { numbers[0] - 1 } else { numbers[0] * 3 + numbers[1] } as usize;
                match std::mem::replace(&mut taken[cell], true) {
                    true if variant == Variant::Solo => return None,
                    true => Action::Bad(Mistake::Taken(cell)),
                    false => Action::Move(cell),
                }
            }
        };
        actions.push((action, start));
    }
    Some(actions)
}
