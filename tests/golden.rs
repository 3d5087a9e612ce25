//! Plays every file in `fixtures/` and compares the whole transcript with `snapshots/`.
//!
//! With `TTT_PROGRAM` set, the fixtures of `TTT_VARIANT` are also played against that program.

use std::collections::BTreeSet;
use std::panic::catch_unwind;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use assert_cmd::cargo::cargo_bin_cmd;
use ttt::Variant;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");
const PATIENCE: Duration = Duration::from_secs(300);

struct Case {
    variant: Variant,
    name: String,
}

impl Case {
    fn fixture(&self) -> String {
        format!("fixtures/{}/{}.txt", self.variant, self.name)
    }

    fn moves(&self) -> Vec<u8> {
        fs::read(Path::new(ROOT).join(self.fixture())).unwrap()
    }

    fn golden_file(&self) -> PathBuf {
        Path::new(ROOT).join(format!("snapshots/{}/{}.snap", self.variant, self.name))
    }

    fn piped_transcript(&self) -> String {
        let mut game = cargo_bin_cmd!("ttt");
        game.args(["--variant", self.variant.name()]).write_stdin(self.moves()).timeout(PATIENCE);
        let output = game.output().unwrap();
        // The game writes to stderr only after its last word on stdout.
        let console = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        format!("{console}[exit {}]", output.status.code().unwrap())
    }

    /// Returns whether it matched, so that one run can report every differing case.
    fn matches_snapshot(&self, snapshot: &Path, transcript: &str, description: &str) -> bool {
        let mut settings = insta::Settings::new();
        settings.set_snapshot_path(snapshot.parent().unwrap());
        settings.set_prepend_module_to_snapshot(false);
        settings.set_omit_expression(true);
        settings.set_description(description);
        let name = snapshot.file_stem().unwrap().to_str().unwrap();
        let _bound = settings.bind_to_scope();
        catch_unwind(|| insta::assert_snapshot!(name, transcript)).is_ok()
    }
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = entries.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect();
    files.retain(|file| !file.file_name().unwrap().to_string_lossy().starts_with('.'));
    files.sort();
    files
}

fn cases() -> Vec<Case> {
    let case = |file: &PathBuf| {
        let folder = file.parent()?.strip_prefix(Path::new(ROOT).join("fixtures")).ok()?;
        let name = file.file_name()?.to_str()?.strip_suffix(".txt")?.to_owned();
        Some(Case { variant: Variant::from_name(folder.to_str()?)?, name })
    };
    let files = files_in(&Path::new(ROOT).join("fixtures"));
    assert!(!files.is_empty(), "fixtures/ is empty");
    let misplaced = |file: &PathBuf| panic!("{} must be named fixtures/<variant>/<what-it-shows>.txt", file.display());
    files.iter().map(|file| case(file).unwrap_or_else(|| misplaced(file))).collect()
}

fn assert_none_differ(differing: &[String]) {
    let list = differing.join("\n  ");
    assert!(differing.is_empty(), "{} cases differ; run `cargo insta review`:\n  {list}", differing.len());
}

#[test]
fn transcripts_match_their_snapshots() {
    let mut differing = Vec::new();
    for case in cases() {
        let transcript = case.piped_transcript();
        let description = format!("ttt --variant {} < {}", case.variant, case.fixture());
        if !case.matches_snapshot(&case.golden_file(), &transcript, &description) {
            differing.push(case.fixture());
        }
    }
    assert_none_differ(&differing);
}

#[test]
fn every_snapshot_has_a_fixture() {
    let expected: BTreeSet<_> = cases().iter().map(Case::golden_file).collect();
    let mut orphans = files_in(&Path::new(ROOT).join("snapshots"));
    orphans.retain(|file| file.extension().is_some_and(|ending| ending == "snap") && !expected.contains(file));
    assert!(orphans.is_empty(), "these snapshots have no fixture; delete them: {orphans:#?}");
}

#[cfg(all(target_os = "linux", feature = "grader"))]
mod through_the_runner {
    use super::*;

    impl Case {
        fn golden_text(&self) -> String {
            let snapshot = insta::Snapshot::from_file(&self.golden_file()).unwrap();
            snapshot.as_text().unwrap().to_string()
        }
    }

    /// A handout does not say what happens when the input ends early.
    fn finished_games() -> impl Iterator<Item = Case> {
        cases().into_iter().filter(|case| case.golden_file().exists() && case.golden_text().ends_with("[exit 0]"))
    }

    fn transcript(case: &Case, program: &[&str]) -> String {
        let mut grader = cargo_bin_cmd!("ttt-grade");
        let output = grader.arg("transcript").args(program).write_stdin(case.moves()).timeout(PATIENCE).unwrap();
        String::from_utf8(output.stdout).unwrap()
    }

    /// `transcripts_match_their_snapshots` holds the pipe to the snapshots, so the runner is held to them too,
    /// and a reworded prompt fails there alone.
    #[test]
    fn the_runner_sees_what_a_pipe_sees() {
        let mut compared = Vec::new();
        for case in cases() {
            let piped = case.piped_transcript();
            if piped.ends_with("[exit 0]") {
                let command = ["--", env!("CARGO_BIN_EXE_ttt"), "--variant", case.variant.name()];
                assert_eq!(transcript(&case, &command), piped + "\n", "{}", case.fixture());
                compared.push(case.fixture());
            }
        }
        assert!(!compared.is_empty(), "no fixture finishes a game");
        let left_out: Vec<_> = finished_games().map(|case| case.fixture()).filter(|f| !compared.contains(f)).collect();
        assert!(left_out.is_empty(), "these games no longer finish: {left_out:?}");
    }

    /// Without `TTT_PROGRAM`, our own game stands in, and leaves `student-snapshots/` alone.
    #[test]
    fn the_students_program_matches_the_snapshots() {
        let Ok(program) = env::var("TTT_PROGRAM") else {
            let scratch = tempfile::tempdir().unwrap();
            return assert_matches(env!("CARGO_BIN_EXE_ttt"), Variant::Classic, &scratch.path().join("copies"));
        };
        let variant = env::var("TTT_VARIANT").map_or(Some(Variant::Classic), |name| Variant::from_name(&name));
        let variant = variant.expect("TTT_VARIANT must be classic, solo, rowcol or named");
        assert_matches(&program, variant, &Path::new(ROOT).join("student-snapshots"));
    }

    fn assert_matches(program: &str, variant: Variant, folder: &Path) {
        let games: Vec<_> = finished_games().filter(|case| case.variant == variant).collect();
        assert!(!games.is_empty(), "no fixture of {variant} finishes a game");
        let copies = untracked_copies(program, &games, folder);
        let mut differing = Vec::new();
        for (case, copy) in games.iter().zip(&copies) {
            let description = format!("{} < {}", program.escape_debug(), case.fixture());
            if !case.matches_snapshot(copy, &transcript(case, &[program]), &description) {
                differing.push(case.fixture());
            }
        }
        assert_none_differ(&differing);
    }

    /// Real copies, as accepting writes through links. What was accepted lasts until the program's
    /// path or a golden file changes, so one student's output is never the standard for the next.
    fn untracked_copies(program: &str, games: &[Case], folder: &Path) -> Vec<PathBuf> {
        let copies: Vec<_> = games.iter().map(|case| folder.join(format!("{}.snap", case.name))).collect();
        let origin = games.iter().fold(format!("{program}\n"), |text, case| text + &case.golden_text());
        let origin_file = folder.join("origin.txt");
        if fs::read_to_string(&origin_file).ok().as_ref() != Some(&origin) {
            let _ = fs::remove_dir_all(folder);
            fs::create_dir(folder).unwrap();
            for (case, copy) in games.iter().zip(&copies) {
                fs::copy(case.golden_file(), copy).unwrap();
            }
            fs::write(origin_file, origin).unwrap();
        }
        copies
    }
}
