//! `assignment.toml`.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use serde::{Deserialize, Serialize};
use toml::Spanned;
use ttt::Variant;

use super::Fixture;
use crate::judge::{Area, Kind};
use crate::run::Limits;
use crate::text::{pattern, suggestion};

const FORMAT: i64 = 1;

pub struct Settings {
    /// `None` for an assignment that only compares transcripts.
    pub variant: Option<Variant>,
    pub reference: Option<PathBuf>,
    pub build: Option<String>,
    pub run: Option<String>,
    pub end_input: bool,
    pub comparison: Comparison,
    pub differences: Differences,
    pub waived: Vec<Kind>,
    pub budget_seconds: Option<u32>,
    pub limits: Limits,
    pub items: Vec<Item>,
    hidden: Vec<Spanned<String>>,
    origin: Origin,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Comparison {
    #[default]
    IgnoreWhitespace,
    Exact,
}

/// What becomes of a difference that nobody has decided.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Differences {
    #[default]
    Review,
    Reject,
}

/// Its checks and its functions each earn an equal share of its points.
#[derive(Debug, Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Item {
    pub name: String,
    pub points: f64,
    #[serde(default)]
    pub title: String,
    #[serde(default)]
    pub checks: Vec<Check>,
    #[serde(default)]
    pub functions: Vec<String>,
    /// Stands for one such item for each fixture.
    #[serde(default)]
    pub each_fixture: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Check {
    Builds,
    Grid,
    Start,
    Board,
    Turns,
    Wins,
    Ties,
    BadMoves,
    Handout,
    Wording,
    Person,
}

impl Check {
    pub fn area(self) -> Option<Area> {
        Some(match self {
            Check::Grid => Area::Grid,
            Check::Start => Area::Start,
            Check::Board => Area::Board,
            Check::Turns => Area::Turns,
            Check::Wins => Area::Wins,
            Check::Ties => Area::Ties,
            Check::BadMoves => Area::BadMoves,
            Check::Handout => Area::Handout,
            Check::Builds | Check::Wording | Check::Person => return None,
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "format")]
    _format: i64,
    variant: Option<Spanned<String>>,
    reference: Option<PathBuf>,
    build: Option<Spanned<String>>,
    run: Option<String>,
    #[serde(default)]
    end_input: bool,
    #[serde(default)]
    compare: Comparison,
    #[serde(default)]
    differences: Differences,
    #[serde(default)]
    waive: Vec<Spanned<Kind>>,
    #[serde(default)]
    hidden: Vec<Spanned<String>>,
    budget_seconds: Option<std::num::NonZeroU32>,
    #[serde(default)]
    limits: Limits,
    item: Vec<Spanned<Item>>,
}

/// A TOML file, for pointing at its mistakes.
pub struct Origin {
    path: PathBuf,
    text: String,
}

impl Origin {
    /// Refuses a file from a later release before it stumbles over what is new there.
    pub fn parse<T: serde::de::DeserializeOwned>(text: &str, path: &Path, format: i64) -> Result<(T, Origin)> {
        let origin = Origin { path: path.to_owned(), text: text.to_owned() };
        let explain = |error: toml::de::Error| {
            origin.mistake(error.span().unwrap_or(0..0), &with_suggestion(error.message(), text))
        };
        let table: toml::Table = toml::from_str(text).map_err(explain)?;
        match table.get("format").and_then(toml::Value::as_integer) {
            Some(found) if found == format => Ok((toml::from_str(text).map_err(explain)?, origin)),
            Some(found) if found > format => {
                Err(origin.mistake_at_key(0, "format", "this format is from a later release; upgrade ttt-grade"))
            }
            _ => Err(origin.mistake_at_key(0, "format", &format!("the file must begin with `format = {format}`"))),
        }
    }

    pub fn mistake(&self, place: Range<usize>, message: &str) -> anyhow::Error {
        let number = self.text[..place.start.min(self.text.len())].matches('\n').count();
        let line = self.text.lines().nth(number).unwrap_or("");
        anyhow!("{}, line {}: {message}\n    {}", self.path.display(), number + 1, line.trim())
    }

    /// At the first line from `start` on that sets `key`.
    fn mistake_at_key(&self, start: usize, key: &str, message: &str) -> anyhow::Error {
        let settings = pattern!(r"(?m)^[ \t]*(\w+)[ \t]*=").captures_iter(&self.text[start..]);
        let offset =
            settings.filter_map(|found| found.get(1)).find(|name| name.as_str() == key).map_or(0, |name| name.start());
        self.mistake(start + offset..start + offset, message)
    }
}

fn with_suggestion(message: &str, text: &str) -> String {
    let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
    match (message.split_once(", expected"), quoted.split_first()) {
        (Some((problem, _)), Some((word, known))) if message.starts_with("unknown") => {
            format!(
                "{}; {}",
                problem.replace("variant", "value").replace("field", "setting"),
                suggestion(word, known.iter().copied())
            )
        }
        _ if message.starts_with("missing field") => format!("{}; add it", message.replace("field", "setting")),
        _ if message.starts_with("invalid") => {
            message.replace("f64", "a number, without quotes").replace("u64", "a whole number")
        }
        _ if text.contains(['“', '”']) => format!("{message}; use straight quotes, not curly ones"),
        _ => format!("{message}; a setting reads `name = \"text\"` or `name = 5`"),
    }
}

impl Settings {
    pub fn parse(text: &str, path: &Path) -> Result<Settings> {
        let (file, origin) = Origin::parse::<File>(text, path, FORMAT)?;
        let named = |name: &Spanned<String>| {
            let advice = || suggestion(name.get_ref(), Variant::ALL.iter().map(|variant| variant.name()));
            Variant::from_name(name.get_ref())
                .ok_or_else(|| origin.mistake(name.span(), &format!("unknown variant; {}", advice())))
        };
        let variant = file.variant.as_ref().map(named).transpose()?;
        if let (Some(build), None) = (&file.build, &file.run) {
            return Err(
                origin.mistake(build.span(), "`build` needs `run` too; add the command that starts the program")
            );
        }
        if let Some(kind) = file.waive.iter().find(|kind| !kind.get_ref().can_be_waived()) {
            let message = "this cannot be waived; use occupied-accepted, invalid-accepted, turn-lost, wrong-input-scheme, wrong-first-player or marker-not-named";
            return Err(origin.mistake(kind.span(), message));
        }
        if let Some(key) = file.limits.invalid() {
            return Err(origin.mistake_at_key(0, key, "a limit must be above 0 and at most 1000000"));
        }
        for (index, item) in file.item.iter().enumerate() {
            if let Some((key, message)) = fault_in(item.get_ref(), &file.item[..index], variant) {
                return Err(origin.mistake_at_key(item.span().start, key, message));
            }
        }
        Ok(Settings {
            variant,
            reference: file.reference,
            build: file.build.map(Spanned::into_inner),
            run: file.run,
            end_input: file.end_input,
            comparison: file.compare,
            differences: file.differences,
            waived: file.waive.into_iter().map(Spanned::into_inner).collect(),
            budget_seconds: file.budget_seconds.map(u32::from),
            limits: file.limits,
            items: file.item.into_iter().map(Spanned::into_inner).collect(),
            hidden: file.hidden,
            origin,
        })
    }

    pub(super) fn hides(&self, fixture: &str) -> bool {
        self.hidden.iter().any(|pattern| covers(pattern.get_ref(), fixture))
    }

    /// A slip in a name would show students what was meant to be hidden.
    pub(super) fn check_fixture_names(&self, fixtures: &[Fixture]) -> Result<()> {
        let names = || fixtures.iter().map(|fixture| &*fixture.name);
        match self.hidden.iter().find(|pattern| !names().any(|name| covers(pattern.get_ref(), name))) {
            Some(pattern) => Err(self.origin.mistake(
                pattern.span(),
                &format!("no fixture has this name; {}", suggestion(pattern.get_ref(), names())),
            )),
            None => Ok(()),
        }
    }
}

fn covers(pattern: &str, name: &str) -> bool {
    pattern.strip_suffix('*').map_or(pattern.trim_end_matches(".txt") == name, |start| name.starts_with(start))
}

/// The setting that is wrong, and why.
fn fault_in(item: &Item, earlier: &[Spanned<Item>], variant: Option<Variant>) -> Option<(&'static str, &'static str)> {
    let is_reserved = ["student", "name", "score", "max_score", "status", "pending_points", "verdict", "late", "note"]
        .contains(&&*item.name);
    let is_impossible = |check: &Check| match variant {
        None => check.area().is_some(),
        Some(Variant::Solo) => matches!(check, Check::Wins | Check::Ties),
        Some(_) => false,
    };
    let shares = item.checks.len() + item.functions.len();
    Some(
        if item.name.trim().is_empty() || is_reserved || earlier.iter().any(|other| other.get_ref().name == item.name) {
            ("name", "this name is empty or already in use, as an item or a column of grades.csv; choose another")
        } else if !(0.0..=1e6).contains(&item.points) {
            ("points", "points must be a number from 0 to 1000000")
        } else if shares == 0 {
            (
                "name",
                "this item checks nothing; give it `checks` or `functions`, or `checks = [\"person\"]` to score it by hand",
            )
        } else if item.checks.contains(&Check::Person) && shares > 1 {
            ("checks", "\"person\" must stand alone; move the rest to an item of their own")
        } else if item.checks.iter().any(is_impossible) {
            ("checks", "this assignment's game has no such rule; remove the check, or set `variant`")
        } else if item.each_fixture && !item.checks.contains(&Check::Wording) {
            ("each_fixture", "this needs `checks = [\"wording\"]`")
        } else {
            return None;
        },
    )
}
