//! Measures the comparison on labs in which every run is labelled right or wrong. The programs and labels are a model's.
//!
//! `cargo test --test labs -- --nocapture` prints the figures. `LABS=FOLDER` takes other labs of the same shape.
#![cfg(all(target_os = "linux", feature = "grader"))]

#[path = "../common/mod.rs"]
mod common;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use common::{grader, has};
use serde_json::Value;

/// One student on one fixture.
struct Run {
    name: String,
    is_right: bool,
    item: Value,
}

#[derive(Debug, Default)]
struct Tally {
    students: usize,
    decisions: usize,
    runs: usize,
    wrong_but_given: Vec<String>,
    right_but_lost: Vec<String>,
}

fn runs(lab: &Path) -> Vec<Run> {
    let labels =
        csv::ReaderBuilder::new().delimiter(b'\t').quoting(false).flexible(true).from_path(lab.join("labels.tsv"));
    let mut runs = Vec::new();
    for label in labels.unwrap().deserialize::<BTreeMap<String, String>>().map(Result::unwrap) {
        let (student, wrong) = (&label["student"], label["wrong_fixtures"].split(' ').collect::<Vec<_>>());
        let result: Value =
            serde_json::from_slice(&fs::read(lab.join(format!("results/{student}.json"))).unwrap()).unwrap();
        for item in result["items"].as_array().unwrap() {
            let Some(fixture) = item["name"].as_str().unwrap().strip_prefix("transcript: ") else { continue };
            let is_right = !wrong.contains(&fixture) && !wrong.contains(&"*");
            runs.push(Run { name: format!("{student}/{fixture}"), is_right, item: item.clone() });
        }
    }
    runs
}

/// The reviewer accepts just what some right run waits for, and rejects the rest, until nothing waits.
fn review(source: &Path, tally: &mut Tally) {
    let scratch = tempfile::tempdir().unwrap();
    let (lab, name) = (scratch.path().join("lab"), source.file_name().unwrap().display());
    assert!(Command::new("cp").arg("-r").arg(source).arg(&lab).status().unwrap().success());
    let mut decided = BTreeMap::<String, bool>::new();
    let graded = loop {
        grader().arg("class").arg(&lab).arg(lab.join("submissions")).assert().success();
        let (graded, before) = (runs(&lab), decided.clone());
        for run in graded.iter().filter(|run| run.item["status"] == "pending") {
            let causes = run.item["causes"].as_array().unwrap().iter().map(|cause| cause.as_str().unwrap().to_owned());
            causes.filter(|id| !before.contains_key(id)).for_each(|id| *decided.entry(id).or_default() |= run.is_right);
        }
        if decided == before {
            break graded;
        }
        let entry = |(id, &is_accepted): (&String, &bool)| {
            format!("[[decided]]\nid = \"{id}\"\ndecision = \"{}\"\n", if is_accepted { "accept" } else { "reject" })
        };
        fs::write(lab.join("decisions.toml"), format!("format = 1\n{}", decided.iter().map(entry).collect::<String>()))
            .unwrap();
    };
    let students = fs::read_dir(lab.join("submissions")).unwrap().count();
    println!("{name}: {students} students, {} decisions", decided.len());
    (tally.students, tally.decisions, tally.runs) =
        (tally.students + students, tally.decisions + decided.len(), tally.runs + graded.len());
    for run in graded.iter().filter(|run| run.is_right != (run.item["status"] == "passed")) {
        let list = if run.is_right { &mut tally.right_but_lost } else { &mut tally.wrong_but_given };
        list.push(format!("{name}/{}", run.name));
    }
}

#[test]
fn no_run_is_misgraded_and_the_review_is_short() {
    if !has(&["python3", "gcc"]) {
        return;
    }
    let folder =
        std::env::var_os("LABS").map_or(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/labs/data"), PathBuf::from);
    let mut tally = Tally::default();
    fs::read_dir(folder).unwrap().for_each(|lab| review(&lab.unwrap().path(), &mut tally));
    println!("{tally:#?}");
    assert!(tally.runs > 0 && tally.wrong_but_given.is_empty() && tally.right_but_lost.is_empty(), "{tally:#?}");
    assert!(tally.decisions <= tally.students, "{tally:#?}");
}
