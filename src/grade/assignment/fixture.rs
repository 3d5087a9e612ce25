//! The input files in `fixtures/`.

use std::fs::File;
use std::io::{BufReader, Read};

use anyhow::{Context, Result, ensure};

use super::{Folder, golden};
use crate::base::text::decode;
use crate::checks::tictactoe::Handout;

/// A terminal holds 4,095 bytes of an unfinished line and silently drops the rest.
const LONGEST_LINE: usize = 4000;
const MOST_LINES: usize = 100_000;
const MOST_BYTES: u64 = 64 << 20;

pub struct Fixture {
    pub name: String,
    pub lines: Vec<String>,
}

impl Fixture {
    pub fn digest(&self) -> String {
        crate::base::files::digest(&self.lines.iter().map(String::as_str).collect::<Vec<_>>())
    }
}

/// The lines to type, whatever the file's encoding and line ends.
pub fn read_input(source: impl Read, handout: Option<&Handout>) -> Result<Vec<String>> {
    let mut bytes = Vec::new();
    source.take(MOST_BYTES + 1).read_to_end(&mut bytes)?;
    let lines: Vec<String> = decode(&bytes).lines().take(MOST_LINES + 1).map(str::to_owned).collect();
    for (line, number) in lines.iter().zip(1..) {
        ensure!(!line.contains('\0'), "line {number} is not text; save the file as plain text, in UTF-8");
        ensure!(
            line.len() <= LONGEST_LINE,
            "line {number} is longer than the {LONGEST_LINE} bytes that a terminal takes; split it"
        );
    }
    ensure!(lines.len() <= MOST_LINES, "the input has more than {MOST_LINES} lines; give a shorter move file");
    ensure!(bytes.len() as u64 <= MOST_BYTES, "the input has more than {} MB; give a shorter one", MOST_BYTES >> 20);
    Ok(as_typed(lines, handout))
}

pub fn built_in(handout: &Handout) -> Result<Vec<Fixture>> {
    let fixture = |(name, bytes)| Ok(Fixture { name, lines: read_input(bytes, Some(handout))? });
    let mut fixtures: Vec<_> = handout.fixtures().map(fixture).collect::<Result<_>>()?;
    fixtures.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(fixtures)
}

pub fn read_all(folder: &mut Folder, handout: Option<&Handout>) -> Result<Vec<Fixture>> {
    let mut fixtures = Vec::new();
    for entry in std::fs::read_dir(folder.path.join("fixtures")).into_iter().flatten() {
        let path = entry?.path();
        let file = path.file_name().unwrap_or_default().to_string_lossy();
        if file.starts_with('.') || file.ends_with('~') {
            continue;
        }
        let name = file.strip_suffix(".txt").filter(|_| path.is_file()).with_context(|| {
            format!("{} is not a fixture; name it NAME.txt, directly in fixtures/, or move it away", path.display())
        })?;
        let open = || File::open(&path).with_context(|| format!("cannot read {}", path.display()));
        let lines = match as_first_recorded(folder, name, open()?, handout) {
            Some(lines) => lines,
            None => read_input(open()?, handout).with_context(|| path.display().to_string())?,
        };
        folder.using(format!("fixtures/{file}"));
        fixtures.push(Fixture { name: name.to_owned(), lines });
    }
    fixtures.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(fixtures)
}

/// The first release decoded a fixture as `ttt` does. That reading stands if the golden transcript was made from it.
fn as_first_recorded(folder: &Folder, name: &str, file: File, handout: Option<&Handout>) -> Option<Vec<String>> {
    let mut reader = ttt::Lines::new(BufReader::new(file.take(MOST_BYTES)));
    let lines = std::iter::from_fn(|| reader.next_line().transpose()).take(MOST_LINES + 1);
    let fixture = Fixture { name: name.to_owned(), lines: as_typed(lines.collect::<Result<_, _>>().ok()?, handout) };
    golden::was_recorded_from(folder, &fixture).then_some(fixture.lines)
}

fn as_typed(lines: Vec<String>, handout: Option<&Handout>) -> Vec<String> {
    if let Some(handout) = handout { handout.tidy(lines) } else { lines }
}
