//! Grades every submission of a class, and writes `results/`.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyhow::{Context as _, Result};

use super::cache::Cache;
use super::examine::{Examiner, Subject};
use crate::assignment::Assignment;
use crate::base::files;
use crate::base::parallel::share_out;
use crate::export;
use crate::intake::Class;
use crate::model::{Evidence, Row};
use crate::review::points::{self, GivenPoints};
use crate::review::{self, Queue};
use crate::score::{self, Context};

/// One run's hold on an assignment folder.
pub struct Grading<'a> {
    assignment: &'a Assignment,
    folder: &'a Path,
    _lock: File,
}

pub struct Examined {
    pub evidence: Vec<Evidence>,
    pub from_cache: usize,
}

impl<'a> Grading<'a> {
    /// Waits for any other run on the folder, after calling `on_wait`.
    pub fn lock(assignment: &'a Assignment, folder: &'a Path, on_wait: impl FnOnce()) -> Result<Grading<'a>> {
        let path = folder.join("results/.lock");
        let open = || fs::create_dir_all(folder.join("results")).and_then(|()| File::create(&path));
        let lock = open().with_context(|| format!("cannot write to {}", folder.display()))?;
        if lock.try_lock().is_err() {
            on_wait();
            lock.lock().with_context(|| format!("cannot lock {}", path.display()))?;
        }
        // Mistakes in these should not wait for the end of a long run.
        review::collect_decisions(folder, true)?;
        GivenPoints::read(folder, &assignment.rubric)?;
        Ok(Grading { assignment, folder, _lock: lock })
    }

    pub fn results(&self) -> PathBuf {
        self.folder.join("results")
    }

    /// `examiner.jobs` submissions are examined at a time.
    pub fn examine(&self, class: &Class, examiner: Examiner, on_done: &(dyn Fn() + Sync)) -> Result<Examined> {
        let cache = Cache::open(&self.results(), &examiner)?;
        let from_cache = AtomicUsize::new(0);
        let examine = |index: usize| -> Result<Evidence> {
            let submission = class.load(index);
            let digest = submission.as_ref().ok().map(|submission| submission.digest());
            if let Some(digest) = &digest
                && let Some(evidence) = cache.get(digest)
            {
                from_cache.fetch_add(usize::from(!cache.is_from_this_run(digest)), Relaxed);
                return Ok(evidence);
            }
            let evidence = Examiner { jobs: 1, ..examiner }.examine(&Subject::Files(&submission));
            digest.map(|digest| cache.put(&digest, &evidence)).transpose()?;
            Ok(evidence)
        };
        let indices: Vec<usize> = (0..class.students().len()).collect();
        let evidence =
            share_out(&mut vec![(); examiner.jobs], &indices, |(), &index| examine(index).inspect(|_| on_done()))?;
        Ok(Examined { evidence, from_cache: from_cache.into_inner() })
    }

    /// Applies what people have decided, and queues what they have not. Also returns the length of the queue.
    pub fn grade<'c>(
        &self,
        class: &'c Class,
        evidence: Vec<Evidence>,
        review_all: bool,
    ) -> Result<(Vec<Row<'c>>, usize)> {
        let given = GivenPoints::read(self.folder, &self.assignment.rubric)?;
        let decisions = review::collect_decisions(self.folder, true)?;
        let mut queue = Queue::default();
        let mut rows = Vec::new();
        for (student, evidence) in class.students().iter().zip(evidence) {
            let context = Context {
                rubric: Some(&self.assignment.rubric),
                decisions: &decisions,
                given_points: given.of(&student.id),
                target: ".",
            };
            let grade = score::grade(&student.id, &evidence, context);
            if evidence.refusal.is_none() {
                grade.questions(review_all).into_iter().for_each(|question| queue.add(&grade.submission, question));
            }
            rows.push(Row { student, grade });
        }
        queue.write(self.folder)?;
        Ok((rows, queue.len()))
    }

    pub fn write_results(&self, class: &Class, rows: &[Row]) -> Result<()> {
        let results = self.results();
        for Row { student, grade } in rows {
            files::write(&results.join(format!("{}.json", student.id)), export::json::render(grade)?)?;
            files::write(&results.join(format!("{}.txt", student.id)), export::text::plain(grade))?;
        }
        files::write(&results.join("grades.csv"), export::csv::render(rows)?)?;
        points::write_blank_if_absent(self.folder, &self.assignment.rubric, rows)?;
        files::write_with(&results.join("report.html"), |file| {
            export::html::write(file, &self.assignment.name, rows, &|index| class.load(index).ok())
        })
    }
}
