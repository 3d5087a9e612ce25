//! An assignment folder: its settings, its fixtures and their golden transcripts.

mod create;
mod fixture;
mod golden;
mod settings;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
pub use create::{init, record};
pub use fixture::Fixture;
pub use golden::Golden;
pub use settings::{Check, Comparison, Differences, Item, Origin, Settings};
use ttt::Variant;

use crate::build::Recipe;
use crate::files;

pub const SETTINGS_FILE: &str = "assignment.toml";

pub struct Assignment {
    /// `None` for a variant's built-in one.
    pub folder: Option<PathBuf>,
    pub settings: Settings,
    /// Those that the rubric compares.
    pub cases: Vec<Case>,
}

pub struct Case {
    pub fixture: Fixture,
    pub golden: Golden,
    pub is_hidden: bool,
}

impl Assignment {
    pub fn open(folder: &Path) -> Result<Assignment> {
        let settings = read_settings(folder)?;
        let fixtures = fixture::read_all(folder, settings.variant)?;
        settings.check_fixture_names(&fixtures)?;
        Assignment::assemble(Some(folder), settings, fixtures, |fixture| Golden::read(folder, fixture))
    }

    pub fn built_in(variant: Variant) -> Result<Assignment> {
        let settings = Settings::parse(&create::template(Some(variant), ""), Path::new(SETTINGS_FILE))?;
        Assignment::assemble(None, settings, fixture::built_in(variant)?, |fixture| Golden::from_game(variant, fixture))
    }

    fn assemble(
        folder: Option<&Path>,
        settings: Settings,
        fixtures: Vec<Fixture>,
        golden: impl Fn(&Fixture) -> Result<Golden>,
    ) -> Result<Assignment> {
        let compares = settings.items.iter().any(|item| item.checks.contains(&Check::Wording));
        let mut cases = Vec::new();
        for fixture in fixtures.into_iter().filter(|fixture| compares && !fixture.is_left_open) {
            let golden = golden(&fixture)?;
            // A handout does not say what happens when the input ends early.
            if settings.variant.is_none() || golden.ending == "[exit 0]" {
                cases.push(Case { is_hidden: settings.hides(&fixture.name), fixture, golden });
            }
        }
        anyhow::ensure!(
            !compares || !cases.is_empty(),
            "the assignment has no fixture to compare; put input files in fixtures/ and run `ttt-grade record`"
        );
        Ok(Assignment { folder: folder.map(Path::to_owned), settings, cases })
    }

    /// The folder's name, or the variant's.
    pub fn name(&self) -> String {
        let folder = self.folder.as_ref().and_then(|folder| folder.canonicalize().ok());
        let name = folder.as_deref().and_then(Path::file_name).map(|name| name.to_string_lossy().into_owned());
        name.or(self.settings.variant.map(|variant| variant.to_string())).unwrap_or_default()
    }
}

pub fn read_settings(folder: &Path) -> Result<Settings> {
    anyhow::ensure!(
        !folder.is_file(),
        "{} is a file; give the assignment's folder here, the one that holds {SETTINGS_FILE}",
        folder.display()
    );
    let path = folder.join(SETTINGS_FILE);
    let text = files::read_text(&path)?
        .with_context(|| format!("{} does not exist; make the assignment with `ttt-grade init`", path.display()))?;
    Settings::parse(&text, &path)
}

impl Settings {
    pub fn recipe(&self) -> Recipe {
        Recipe { build: self.build.clone(), run: self.run.clone(), limits: self.limits, many_games: false }
    }
}
