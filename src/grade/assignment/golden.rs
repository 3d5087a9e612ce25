//! A golden transcript, cut at the places where a line was typed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use ttt::{Ending, Variant};

use super::Fixture;
use crate::run::Transcript;
use crate::snapshot::Snapshot;
use crate::text::{printable, shell_word};

#[derive(Debug, Clone, serde::Serialize)]
pub struct Golden {
    /// What is shown before each typed line, then what is shown after the last.
    pub screens: Vec<String>,
    pub ending: String,
}

pub fn path(assignment: &Path, fixture: &Fixture) -> PathBuf {
    assignment.join("snapshots").join(format!("{}.snap", fixture.name))
}

fn snapshot(fixture: &Fixture, body: String, typed_at: &[usize]) -> Snapshot {
    let places: Vec<String> = typed_at.iter().map(usize::to_string).collect();
    let info = vec![
        ("input".to_owned(), format!("fixture {}", fixture.digest())),
        ("typed_at".to_owned(), format!("lines {}", places.join(" "))),
    ];
    Snapshot { description: format!("The golden transcript of fixtures/{}.txt", fixture.name), info, body }
}

pub fn of_transcript(fixture: &Fixture, transcript: &Transcript) -> Snapshot {
    let ends = transcript.passages().take(transcript.typed.len()).scan(0, |lines, passage| {
        *lines += passage.matches('\n').count();
        Some(*lines)
    });
    snapshot(fixture, transcript.render(), &ends.collect::<Vec<_>>())
}

pub fn of_game(variant: Variant, fixture: &Fixture) -> Result<Snapshot> {
    let mut screen = Vec::new();
    let ending = match ttt::play(variant, &mut ttt::Lines::new(fixture.lines.join("\n").as_bytes()), &mut screen, true)?
    {
        Ending::OutOfInput { message, .. } => format!("ttt: {message}\n[exit 1]"),
        _ => "[exit 0]".to_owned(),
    };
    let body = String::from_utf8(screen)? + &ending;
    let typed_at = find_typed_lines(&body.lines().collect::<Vec<_>>(), &fixture.lines);
    Ok(snapshot(fixture, body, &typed_at))
}

/// For a transcript that does not say, or that was edited by hand: a typed line stands alone or after a prompt.
fn find_typed_lines(lines: &[&str], typed: &[String]) -> Vec<usize> {
    let mut next = 0;
    let places = typed.iter().map_while(|entry| {
        let entry = printable(entry);
        let holds_it = |line: &&str| {
            line.strip_suffix(&entry).is_some_and(|prompt| {
                prompt.is_empty() || prompt.contains(|c: char| c.is_lowercase() || ":?>".contains(c))
            })
        };
        next += lines[next..lines.len() - 1].iter().position(holds_it)? + 1;
        Some(next)
    });
    places.collect()
}

impl Golden {
    pub(super) fn from_game(variant: Variant, fixture: &Fixture) -> Result<Golden> {
        Golden::cut(&of_game(variant, fixture)?, fixture).context("the game's own transcript lacks its input")
    }

    pub(super) fn read(assignment: &Path, fixture: &Fixture) -> Result<Golden> {
        let path = path(assignment, fixture);
        let remedy = format!(
            "run `ttt-grade record {}`, then `cargo insta review` there",
            shell_word(&assignment.to_string_lossy())
        );
        let Some(snapshot) = Snapshot::read(&path)? else {
            bail!("fixtures/{}.txt has no golden transcript; {remedy}", fixture.name)
        };
        let is_current = snapshot.info("input").is_none_or(|input| input.ends_with(&fixture.digest()));
        let golden = Golden::cut(&snapshot, fixture).filter(|_| is_current);
        golden.with_context(|| format!("{} does not fit fixtures/{}.txt; {remedy}", path.display(), fixture.name))
    }

    fn cut(snapshot: &Snapshot, fixture: &Fixture) -> Option<Golden> {
        let lines: Vec<&str> = snapshot.body.lines().collect();
        let (ending, shown) = lines.split_last().filter(|(ending, _)| ending.starts_with('['))?;
        let stated = snapshot
            .info("typed_at")
            .map(|text| text.split(' ').filter_map(|word| word.parse().ok()).collect::<Vec<usize>>());
        let cut_at = |places: &[usize]| -> Option<Vec<String>> {
            let (mut screens, mut start) = (Vec::new(), 0);
            for (&end, typed) in places.iter().zip(&fixture.lines) {
                screens.push(
                    shown
                        .get(start..end)
                        .filter(|lines| !lines.is_empty())?
                        .join("\n")
                        .strip_suffix(&printable(typed))?
                        .to_owned(),
                );
                start = end;
            }
            screens.push(shown[start..].join("\n"));
            Some(screens)
        };
        let found = || {
            Some(find_typed_lines(&lines, &fixture.lines))
                .filter(|found| found.len() >= stated.as_ref().map_or(0, Vec::len))
        };
        let screens = stated.as_deref().and_then(cut_at).or_else(|| cut_at(&found()?))?;
        Some(Golden { screens, ending: ending.to_string() })
    }
}
