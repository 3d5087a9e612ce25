//! Makes an assignment folder, and records its golden transcripts.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use crate::assignment::{Fixture, Folder, SETTINGS_FILE, Settings, fixture, golden, setup, template};
use crate::base::files;
use crate::base::snapshot::{Snapshot, pending_path};
use crate::checks::tictactoe::Handout;
use crate::model::{Pace, Program, Refusal, Stop};
use crate::{intake, languages};

/// Files that are already there stay as they are. Returns notes for the teacher.
pub fn init(
    folder: &Path,
    handout: Option<&Handout>,
    reference: Option<&Path>,
    end_input: bool,
) -> Result<Vec<String>> {
    anyhow::ensure!(!folder.is_file(), "{} is a file; name a folder for init to make", folder.display());
    let settings_path = folder.join(SETTINGS_FILE);
    if settings_path.symlink_metadata().is_ok() {
        bail!(
            "{} already exists, and init never overwrites; edit it, or choose another folder",
            settings_path.display()
        );
    }
    let mut own_settings = String::new();
    if let Some(reference) = reference {
        let real =
            reference.canonicalize().with_context(|| format!("cannot find the reference {}", reference.display()))?;
        let inside = folder.canonicalize().ok().and_then(|folder| real.strip_prefix(folder).ok().map(Path::to_owned));
        let path = toml::Value::from(inside.unwrap_or(real).to_string_lossy().into_owned());
        own_settings = format!(
            "\n# The program that `ttt-grade record` plays the fixtures against.\nreference = {path}\n\n\
             # Whether the end of input follows a fixture's last line, for programs that read until it.\nend_input = {end_input}\n"
        );
    }
    let text = template::settings(handout, &own_settings);
    let settings = Settings::parse(&text, &settings_path)?;
    for fixture in handout.map(fixture::built_in).transpose()?.unwrap_or_default() {
        files::write_if_absent(
            &folder.join(format!("fixtures/{}.txt", fixture.name)),
            fixture.lines.join("\n") + "\n",
        )?;
    }
    let (snapshots, notes) = play_fixtures(folder, &settings)?;
    for (fixture, snapshot) in snapshots {
        files::write_if_absent(&folder.join(golden::file_name(&fixture)), snapshot.render())?;
    }
    for (name, contents) in template::SUPPORT_FILES {
        files::write_if_absent(&folder.join(name), contents)?;
    }
    ["fixtures", "snapshots"].iter().try_for_each(|name| fs::create_dir_all(folder.join(name)))?;
    files::write(&settings_path, text)?;
    Ok(notes)
}

/// Leaves each new or changed transcript pending. Returns how many there are, and notes for the teacher.
pub fn record(folder: &Path) -> Result<(usize, Vec<String>)> {
    let (snapshots, notes) = play_fixtures(folder, &Settings::read(&mut Folder::new(folder))?)?;
    anyhow::ensure!(
        !snapshots.is_empty(),
        "{} holds no fixture; put input files there, each named NAME.txt",
        folder.join("fixtures").display()
    );
    let mut pending = 0;
    for (fixture, snapshot) in snapshots {
        let path = folder.join(golden::file_name(&fixture));
        let is_same = |old: &Snapshot| {
            old.body == snapshot.body.trim_end()
                && ["input", "setup", "files"].iter().all(|key| old.info(key) == snapshot.info(key))
        };
        if Snapshot::read(&path)?.is_some_and(|old| is_same(&old)) {
            let _ = fs::remove_file(pending_path(&path));
        } else {
            files::write(&pending_path(&path), snapshot.render())?;
            pending += 1;
        }
    }
    Ok((pending, notes))
}

type Recordings = Vec<(Fixture, Snapshot)>;

fn play_fixtures(folder: &Path, settings: &Settings) -> Result<(Recordings, Vec<String>)> {
    let shared = setup::read_shared(&mut Folder::new(folder))?;
    let fixtures = fixture::read_all(&mut Folder::new(folder), settings.handout(), &shared)?;
    let (mut snapshots, mut notes) = (Vec::new(), Vec::new());
    // A reference may need `build` and `run`, which the teacher can only set after `init`.
    if fixtures.is_empty() {
        return Ok((snapshots, notes));
    }
    let Some(reference) = &settings.reference else {
        let handout =
            settings.handout().context("assignment.toml names neither a `variant` nor a `reference`; add one")?;
        let recorded = fixtures
            .into_iter()
            .map(|fixture| golden::of_handout(handout, &fixture).map(|snapshot| (fixture, snapshot)));
        return Ok((recorded.collect::<Result<_>>()?, notes));
    };
    let path = if reference.is_absolute() { reference.clone() } else { folder.join(reference) };
    let submission = intake::single(&path)
        .map_err(|(Refusal::Student(why) | Refusal::Unreadable(why))| anyhow!("the reference: {why}"))?;
    let built = languages::build(&submission, &settings.recipe())?;
    let mut runner = built
        .map_err(|failure| {
            anyhow!("the reference does not build; mend it first:\n{}", failure.transcript().trim_end())
        })?
        .runner;
    for fixture in fixtures {
        runner.set_up(&fixture.setup())?;
        let transcript = runner.play(Pace::Fresh, &fixture.lines, settings.end_input)?;
        match transcript.stop() {
            _ if settings.leaves_open(&fixture) => {}
            Stop::Exited(_) => {}
            Stop::Waiting => notes.push(format!(
                "{}: the reference still waits for input; add lines, or set `end_input = true`",
                fixture.name
            )),
            stop => notes.push(format!("{}: the reference ends with {}", fixture.name, stop.label())),
        }
        let snapshot = golden::of_transcript(&fixture, &transcript);
        snapshots.push((fixture, snapshot));
    }
    Ok((snapshots, notes))
}
