//! The teacher's drivers, and those that come with a built-in handout.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use super::{Fixture, Folder, golden};
use crate::base::files;
use crate::base::snapshot::Snapshot;
use crate::checks::tictactoe::Handout;
use crate::model::{Case, Driver, Setup, Step, Stop, Transcript};

const EXTENSIONS: [&str; 6] = ["c", "cpp", "cc", "cxx", "java", "py"];
const MOST_BYTES: u64 = 256 << 10;

/// `path` is within the folder.
pub(super) fn read(folder: &mut Folder, path: String) -> Result<Driver> {
    let extension = Path::new(&path).extension().unwrap_or_default().to_ascii_lowercase();
    ensure!(EXTENSIONS.iter().any(|known| extension == *known), "a driver is a source file in C, C++, Java or Python");
    let file = folder.using(&path);
    let size = file.metadata().ok().filter(|file| file.is_file()).map(|file| file.len());
    let size =
        size.with_context(|| format!("{} does not exist; put the driver there, or mend its name", file.display()))?;
    ensure!(size <= MOST_BYTES, "a driver holds at most {} kB; put its data in a file", MOST_BYTES >> 10);
    Ok(Driver { text: files::read_text(&file)?.unwrap_or_default(), path, is_hidden: false })
}

/// Marks the drivers that no visible case uses.
pub(super) fn hide(cases: &mut [Case]) {
    let visible: Vec<String> = cases
        .iter()
        .filter(|case| !case.is_hidden)
        .filter_map(|case| Some(case.setup.driver.as_ref()?.path.clone()))
        .collect();
    for driver in cases.iter_mut().filter_map(|case| case.setup.driver.as_mut()) {
        driver.is_hidden = !visible.contains(&driver.path);
    }
}

/// A fixture of a built-in handout, whose driver prints nothing until all is typed.
#[derive(Deserialize)]
struct Shipped {
    #[serde(default)]
    args: Vec<String>,
    #[serde(default)]
    input: Vec<String>,
    shows: String,
}

/// Each with its transcript.
pub(super) fn shipped(handout: &Handout) -> Vec<(Fixture, Transcript)> {
    let (drivers, table) = handout.drivers();
    let table: BTreeMap<String, Shipped> = toml::from_str(table).expect("the table is valid");
    let make = |(name, Shipped { args, input, shows }): (String, Shipped)| {
        let driver =
            drivers.iter().find(|driver| name.split('-').next().is_some_and(|stem| driver.tests(stem))).cloned();
        let waiting = Step { text: String::new(), stop: Stop::Waiting, took_keys: false };
        let mut steps = vec![waiting.clone(); input.len()];
        steps.push(Step { text: shows + "\n", stop: Stop::Exited(0), ..waiting });
        let transcript = Transcript { steps, typed: input.clone() };
        (Fixture { own: Setup { args, driver, ..Setup::default() }, ..Fixture::new(name, input) }, transcript)
    };
    table.into_iter().map(make).collect()
}

/// `None` unless the fixture and its driver are as they were shipped.
pub fn shipped_golden(handout: &Handout, fixture: &Fixture) -> Option<Snapshot> {
    fixture.own.driver.as_ref()?;
    let (_, transcript) =
        shipped(handout).into_iter().find(|(known, _)| known.lines == fixture.lines && known.own == fixture.own)?;
    Some(golden::of_transcript(fixture, &transcript))
}
