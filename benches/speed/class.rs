//! A class against only compiling it, against itself, and against one ten times its size.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;
use std::{fs, thread};

use crate::measure::{grader, medians, report, run, seconds};
use crate::samples::Language;

struct Class {
    folder: PathBuf,
    students: Vec<(Language, PathBuf)>,
}

impl Class {
    /// Every submission differs, and one in three has a bug.
    fn write(scratch: &Path, size: usize) -> Class {
        let folder = scratch.join(format!("class-{size}"));
        let student = |number: usize| {
            let language = match number % 20 {
                0..8 => Language::C,
                8..13 => Language::Cpp,
                13..18 => Language::Java,
                _ => Language::Python,
            };
            let (right, wrong) = match number % 9 {
                0 => ("2, 5, 8", "2, 5, 7"),
                3 => ("moves < 9", "moves < 10"),
                6 => ("spot < 1", "spot < 0"),
                _ => ("", ""),
            };
            let own = folder.join(format!("submissions/s{number:04}"));
            language.write(&own, |source| source.replace("Welcome", &format!("Game {number}")).replace(right, wrong));
            (language, own)
        };
        let students = (0..size).map(student).collect();
        run(grader().arg("init").arg(folder.join("assignment")).args(["--variant", "classic"]));
        Class { folder, students }
    }

    fn compile(&self) -> f64 {
        let next = AtomicUsize::new(0);
        let work = || {
            let output = tempfile::tempdir_in(&self.folder).unwrap();
            while let Some((language, source)) = self.students.get(next.fetch_add(1, Relaxed)) {
                language.compiler(source, output.path()).iter_mut().for_each(run);
            }
        };
        let cores = thread::available_parallelism().unwrap().get();
        seconds(|| thread::scope(|scope| (0..cores).for_each(|_| drop(scope.spawn(work)))))
    }

    /// Seconds, and the most megabytes that the grader's own process held.
    fn grade(&self, options: &[&str]) -> (f64, f64) {
        let mut command = grader();
        command.arg("class").args(["assignment", "submissions"]).args(options).current_dir(&self.folder);
        let mut megabytes = 0.0;
        let time = seconds(|| {
            let mut child = command.stdout(std::process::Stdio::null()).spawn().unwrap();
            while child.try_wait().unwrap().is_none() {
                megabytes = peak_megabytes(child.id()).unwrap_or(megabytes);
                thread::sleep(Duration::from_millis(10));
            }
        });
        let grades = fs::read_to_string(self.folder.join("assignment/results/grades.csv")).unwrap();
        assert_eq!(grades.lines().count(), self.students.len() + 1);
        assert!(!grades.contains("error"), "the grader failed on some submissions");
        (time, megabytes)
    }
}

fn peak_megabytes(process: u32) -> Option<f64> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let line = status.lines().find(|line| line.starts_with("VmHWM:"))?;
    Some(line.split_whitespace().nth(1)?.parse::<f64>().ok()? / 1024.0)
}

pub fn class(scratch: &Path, also_tenfold: bool) {
    let [one_job, two_jobs] = ["1", "2"].map(|jobs| Class::write(&scratch.join(jobs), 40).grade(&["--jobs", jobs]).0);
    report("class of 40: --jobs 1 / --jobs 2", one_job, two_jobs, "s", "at least 1.6");
    let [compiling, first, again] = medians(|| {
        let round = tempfile::tempdir_in(scratch).unwrap();
        let class = Class::write(round.path(), 300);
        [class.compile(), class.grade(&[]).0, class.grade(&[]).0]
    });
    report("class of 300 / only compiling it", first, compiling, "s", "at most 1.5");
    report("the same class again / the first run", again, first, "s", "at most 0.03");
    if also_tenfold {
        let (time, megabytes) = Class::write(scratch, 3000).grade(&[]);
        report("class of 3,000 / class of 300", time, first, "s", "at most 11");
        println!("the grader's own memory for 3,000: {megabytes:.0} MB (under 300)");
    }
}
