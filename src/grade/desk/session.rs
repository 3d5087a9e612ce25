//! The class as the desk last saw it on disk, and the changes that it makes there.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::assignment::{Assignment, SETTINGS_FILE};
use crate::base::files;
use crate::flows::class::{self, Examined, Graded, Grading};
use crate::flows::{gradebook, notices};
use crate::intake::Class;
use crate::model::{Decisions, Row};
use crate::review::by_hand::{POINTS_FILE, REMARKS_FILE, SCORED_FILE, Step, Store};
use crate::review::{self, DECISIONS_FILE, Queue};

/// How long a change waits for a `class` run to end.
const PATIENCE: Duration = Duration::from_secs(15);
/// What others may change under the desk. A `class` run shows in `review`, which it writes afresh.
const WATCHED: [&str; 6] = [SETTINGS_FILE, POINTS_FILE, REMARKS_FILE, SCORED_FILE, DECISIONS_FILE, "review"];

/// Differs once a file has been written.
type Stamp = Option<(u64, u64, i64, i64)>;

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Change {
    ByHand(Step),
}

pub struct Session<'a> {
    pub(super) folder: PathBuf,
    pub(super) assignment: Rc<Assignment>,
    pub(super) class: &'a Class,
    pub(super) examined: Examined,
    pub(super) rows: Vec<Row<'a>>,
    pub(super) store: Store<'a>,
    pub(super) decisions: Decisions,
    pub(super) queue: Queue,
    /// What to tell of the gradebook.
    pub(super) gradebook: Vec<String>,
    /// Each time that a spreadsheet's copy overwrote the desk's points, since the desk started.
    restored: Vec<String>,
    /// Why the files as they are now cannot be used.
    pub(super) trouble: Option<String>,
    stamps: [Stamp; WATCHED.len()],
    /// Our own writes are in `stamps`, and might hide someone else's of the same moment.
    is_recheck_due: bool,
    settings_stamp: Stamp,
    /// The rubric has changed, or the last change failed half-way.
    is_regrade_due: bool,
    is_report_due: bool,
}

fn stamp(path: &Path) -> Stamp {
    path.metadata().ok().map(|file| (file.ino(), file.len(), file.ctime(), file.ctime_nsec()))
}

fn stamps(folder: &Path) -> [Stamp; WATCHED.len()] {
    WATCHED.map(|name| stamp(&folder.join(name)))
}

impl<'a> Session<'a> {
    /// Grades the class as `class` does, and then lets go of the folder.
    pub fn start(
        folder: &Path,
        assignment: Rc<Assignment>,
        grading: Grading,
        class: &'a Class,
        examined: Examined,
    ) -> Result<Session<'a>> {
        let Graded { rows, queue, decisions, store } = grading.grade(class, &examined, false)?;
        let stamps = stamps(folder);
        let refreshed = grading.write_results(&rows, &rows, gradebook::withdraw(&grading.results())?)?;
        files::remove(&grading.report())?;
        Ok(Session {
            folder: folder.to_owned(),
            gradebook: notices::of_gradebook(&refreshed),
            restored: Vec::new(),
            trouble: None,
            is_recheck_due: true,
            settings_stamp: stamp(&folder.join(SETTINGS_FILE)),
            is_regrade_due: false,
            is_report_due: true,
            assignment,
            class,
            examined,
            rows,
            store,
            decisions,
            queue,
            stamps,
        })
    }

    pub fn notices(&self) -> Vec<String> {
        [self.restored.clone(), notices::of_class(&self.assignment.rubric, &self.rows, &self.store)].concat()
    }

    /// Takes in whatever others have changed.
    pub(super) fn fresh(&mut self) -> &Self {
        if stamps(&self.folder) != self.stamps {
            self.reread();
        }
        self
    }

    /// While a `class` run has the folder, this is left for later.
    fn reread(&mut self) {
        let before = stamps(&self.folder);
        match self.update(Vec::new(), Duration::ZERO) {
            Ok(None) => return,
            outcome => self.trouble = outcome.err().map(|error| format!("{error:#}")),
        }
        (self.stamps, self.is_recheck_due) = (before, false);
    }

    /// The report takes long, so it is written only while nobody waits, and is absent rather than out of date.
    pub(super) fn catch_up(&mut self, is_idle: &dyn Fn() -> bool) {
        if self.is_recheck_due || stamps(&self.folder) != self.stamps {
            self.reread();
        }
        if self.is_report_due
            && self.trouble.is_none()
            && let Ok(Some(grading)) = Grading::try_lock(&self.assignment, &self.folder, Duration::ZERO)
        {
            self.is_report_due = grading.write_report(self.class, &self.rows, is_idle).is_err() && !is_idle();
        }
    }

    /// All of the changes or none. Returns those that undo them.
    pub(super) fn change(&mut self, changes: Vec<Change>) -> Result<Vec<Change>> {
        let undo = self.update(changes, PATIENCE)?;
        let undo =
            undo.context("a `class` run is using this assignment, so nothing was saved; try again when it ends")?;
        (self.stamps, self.is_recheck_due, self.trouble) = (stamps(&self.folder), true, None);
        Ok(undo)
    }

    /// Reads the files afresh, changes them, and brings `results/` into line. `None` if another run has the folder.
    fn update(&mut self, changes: Vec<Change>, patience: Duration) -> Result<Option<Vec<Change>>> {
        self.reopen_assignment()?;
        let (assignment, folder) = (self.assignment.clone(), self.folder.clone());
        let Some(grading) = Grading::try_lock(&assignment, &folder, patience)? else { return Ok(None) };
        let mut store = Store::open(&self.folder, &self.assignment.rubric, self.class.students())?;
        ensure!(
            store.has_same_files_as(&self.store),
            "other submissions have been graded since this desk started; stop it, and start it on those"
        );
        store.tie_to_files(&self.examined.fingerprints);
        let decisions = review::collect_decisions(&self.folder, true)?;
        let mut undo = Vec::new();
        for change in changes {
            let steps = match change {
                Change::ByHand(step) => store.apply(step)?.into_iter().map(Change::ByHand).collect::<Vec<_>>(),
            };
            undo.push(steps);
        }
        let is_all_new = self.is_regrade_due || decisions != self.decisions;
        let is_changed = |&index: &usize| is_all_new || store.of(index) != self.store.of(index);
        let changed: Vec<usize> = (0..self.rows.len()).filter(is_changed).collect();
        self.is_regrade_due = true;
        self.publish(&grading, store, decisions, &changed)?;
        self.is_regrade_due = false;
        Ok(Some(undo.into_iter().rev().flatten().collect()))
    }

    fn reopen_assignment(&mut self) -> Result<()> {
        let now = stamp(&self.folder.join(SETTINGS_FILE));
        if now == self.settings_stamp {
            return Ok(());
        }
        let mut assignment = Assignment::open(&self.folder)?;
        // The command line may have set these.
        assignment.spec.recipe.limits = self.assignment.spec.recipe.limits;
        ensure!(
            serde_json::to_string(&assignment.spec)? == serde_json::to_string(&self.assignment.spec)?,
            "the assignment has changed so that programs must run again; stop the desk and start it again"
        );
        (self.assignment, self.settings_stamp, self.is_regrade_due) = (Rc::new(assignment), now, true);
        Ok(())
    }

    fn publish(
        &mut self,
        grading: &Grading,
        mut store: Store<'a>,
        decisions: Decisions,
        changed: &[usize],
    ) -> Result<()> {
        if !changed.is_empty() {
            gradebook::withdraw(&grading.results())?;
            files::remove(&grading.report())?;
            self.is_report_due = true;
        }
        store.save()?;
        let open_ids =
            |row: &Row| row.grade.questions(false).into_iter().map(|question| question.id).collect::<Vec<_>>();
        let mut is_queue_new = false;
        for &index in changed {
            let (evidence, rubric) = (&self.examined.evidence[index], &self.assignment.rubric);
            let row = class::grade_one(self.class, index, evidence, rubric, &decisions, &store.of(index));
            is_queue_new = is_queue_new || open_ids(&row) != open_ids(&self.rows[index]);
            self.rows[index] = row;
        }
        // Writing it for no reason would pull the pairs from under `cargo insta review`.
        if is_queue_new {
            self.queue = class::queue_of(&self.rows, &self.examined.evidence, false);
            self.queue.write(&self.folder)?;
        }
        let refreshed = grading.write_results(&self.rows, changed.iter().map(|&index| &self.rows[index]), false)?;
        self.gradebook = notices::of_gradebook(&refreshed);
        self.restored.extend(notices::of_restored(&self.store));
        (self.store, self.decisions) = (store, decisions);
        Ok(())
    }

    /// Whether a person has yet to score this student.
    pub(super) fn is_to_score(&self, index: usize) -> bool {
        self.rows[index].grade.awaits_points_by_hand() || !self.store.earlier(index).is_empty()
    }

    /// The first from `start` on, going round.
    pub(super) fn next_to_score(&self, start: usize) -> Option<usize> {
        (start..self.rows.len()).chain(0..start).find(|&index| self.is_to_score(index))
    }
}
