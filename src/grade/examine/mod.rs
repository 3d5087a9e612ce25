//! Builds and plays one submission, and gathers the evidence that a rubric is then applied to.

mod align;
mod masking;
mod wording;

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use anyhow::Result;
use serde::{Deserialize, Serialize};
pub use wording::Difference;

use crate::assignment::Assignment;
use crate::build::{self, Built, Failure, Recipe};
use crate::intake::{Refusal, Submission};
use crate::judge::{self, Area, Doubt, Finding, Judgement, Kind, Player};
use crate::run::{Limits, Pace, Runner, Step};
use crate::text::{one_line, printable};

const STANDARD_BUDGET: u32 = 120;
const EXHAUSTIVE_BUDGET: u32 = 3600;

/// Nothing here names a student or depends on points or decisions, so it can be cached by content.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Evidence {
    /// Of the submission's contents.
    pub digest: String,
    pub built: bool,
    pub judgement: Judgement,
    /// The rubric's functions that are defined; `None` if there is no source to look in.
    pub defined: Option<BTreeSet<String>>,
    /// The fixtures whose transcripts were compared, at least in part.
    pub compared: BTreeSet<String>,
    pub differences: Vec<Difference>,
    pub report: Option<String>,
    /// Why the files could not be taken in.
    pub refusal: Option<String>,
    /// A fault of ours.
    pub error: Option<String>,
    /// Another run might find more, with more time or another package.
    pub is_provisional: bool,
}

pub enum Subject<'a> {
    Files(&'a Result<Submission, Refusal>),
    Command(&'a [String]),
}

#[derive(Clone, Copy)]
pub struct Examiner<'a> {
    pub assignment: Option<&'a Assignment>,
    pub limits: Limits,
    pub exhaustive: bool,
    pub cold: bool,
    pub jobs: usize,
    pub budget_seconds: Option<u32>,
    pub on_game: &'a (dyn Fn(usize) + Sync),
}

impl Player for Runner {
    fn start(&mut self, pace: Pace) -> Result<Step> {
        Runner::start(self, pace)
    }

    fn type_line(&mut self, line: &str) -> Result<Step> {
        Runner::type_line(self, line)
    }

    fn end_input(&mut self) -> Result<Step> {
        Runner::end_input(self)
    }
}

impl Evidence {
    pub fn of_error(error: &anyhow::Error) -> Evidence {
        Evidence { error: Some(printable(&format!("{error:#}"))), is_provisional: true, ..Evidence::default() }
    }

    fn doubt_all(&mut self, reason: String, transcript: String) {
        self.judgement.doubts.push(Doubt { reason, transcript, area: None });
    }
}

impl Examiner<'_> {
    /// Whatever goes wrong on our side becomes `Evidence::error`, so that one submission never stops a class.
    pub fn examine(&self, subject: &Subject) -> Evidence {
        let attempt = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| self.try_to_examine(subject)));
        let outcome =
            attempt.unwrap_or_else(|_| Err(anyhow::anyhow!("the grader hit a bug of its own; please report it")));
        outcome.unwrap_or_else(|error| Evidence::of_error(&error))
    }

    fn is_judged(&self) -> bool {
        self.assignment.is_none_or(|assignment| assignment.settings.variant.is_some())
    }

    fn try_to_examine(&self, subject: &Subject) -> Result<Evidence> {
        let base = self.assignment.map(|assignment| assignment.settings.recipe()).unwrap_or_default();
        let recipe = Recipe { limits: self.limits, many_games: self.is_judged() && !self.cold, ..base };
        let mut evidence = Evidence::default();
        let mut advice = None;
        let built = match subject {
            Subject::Command(words) => build::from_command(words, &recipe)?,
            Subject::Files(Err(Refusal::Unreadable(reason))) => anyhow::bail!("{reason}"),
            Subject::Files(Err(Refusal::Student(reason))) => {
                evidence.judgement.findings.push(Finding::plain(Kind::BuildFailed, Area::Turns, one_line(reason), ""));
                return Ok(Evidence { refusal: Some(one_line(reason)), defined: Some(BTreeSet::new()), ..evidence });
            }
            Subject::Files(Ok(submission)) => {
                advice = self.read_sources(submission, &mut evidence);
                build::build(submission, &recipe)?
            }
        };
        match built {
            Ok(built) => self.play(built, &mut evidence)?,
            Err(Failure::Errors(log)) => {
                let message = "The program does not build. Mend the first error first: the others may follow from it.";
                evidence.judgement.findings.push(Finding::plain(Kind::BuildFailed, Area::Turns, message, log));
            }
            Err(Failure::MissingPackage { package, log }) => {
                evidence.doubt_all(format!("It needs {}.", judge::missing(&package)), log);
            }
            Err(Failure::NoProgram) => evidence.doubt_all(build::NO_PROGRAM.to_owned(), String::new()),
        }
        evidence.judgement.findings.extend(advice);
        let lacks_a_package = evidence.judgement.doubts.iter().any(Doubt::is_about_a_package);
        evidence.is_provisional = evidence.judgement.ran_out_of_time || lacks_a_package;
        Ok(evidence)
    }

    /// Returns any advice on the sources.
    fn read_sources(&self, submission: &Submission, evidence: &mut Evidence) -> Option<Finding> {
        let sources = build::sources(submission);
        let items = self.assignment.iter().flat_map(|assignment| &assignment.settings.items);
        let defined =
            items.flat_map(|item| &item.functions).filter(|name| sources.iter().any(|source| source.defines(name)));
        evidence.defined = (!sources.is_empty()).then(|| defined.cloned().collect());
        (evidence.digest, evidence.report) = (submission.digest(), submission.report.as_deref().map(one_line));
        let message =
            "The program uses headers that only Windows has. Stand-ins were supplied, but it will not build elsewhere.";
        sources
            .iter()
            .any(build::Source::uses_windows_headers)
            .then(|| Finding::plain(Kind::WindowsOnly, Area::Turns, message, ""))
    }

    fn play(&self, built: Built, evidence: &mut Evidence) -> Result<()> {
        evidence.built = true;
        let mut runners = vec![built.runner];
        if self.is_judged() {
            for _ in 1..self.jobs {
                runners.push(runners[0].twin()?);
            }
            evidence.judgement = self.judge(&mut runners)?;
        }
        if let [chosen, other, ..] = &built.entry_points[..] {
            doubt_the_choice(&mut evidence.judgement, chosen, other);
        }
        match self.assignment {
            Some(assignment) => wording::compare(assignment, &mut runners[0], evidence),
            None => Ok(()),
        }
    }

    fn judge(&self, runners: &mut [Runner]) -> Result<Judgement> {
        let settings = self.assignment.map(|assignment| &assignment.settings);
        let default = if self.exhaustive {
            EXHAUSTIVE_BUDGET
        } else {
            settings.and_then(|s| s.budget_seconds).unwrap_or(STANDARD_BUDGET)
        };
        let deadline = Instant::now() + Duration::from_secs(self.budget_seconds.unwrap_or(default).into());
        let cases = self.assignment.iter().flat_map(|assignment| &assignment.cases);
        let examples: Vec<Vec<_>> =
            cases.map(|case| case.fixture.actions.iter().map(|&(action, _)| action).collect()).collect();
        let options = judge::Options {
            variant: settings.and_then(|settings| settings.variant),
            exhaustive: self.exhaustive,
            pace: if self.cold { Pace::Fresh } else { Pace::Quick },
            examples: &examples,
            out_of_time: &|| Instant::now() > deadline,
            on_game: self.on_game,
        };
        judge::judge(runners, &options)
    }
}

/// With a draft beside the real program, a failure may be the draft's.
fn doubt_the_choice(judgement: &mut Judgement, chosen: &str, other: &str) {
    if let Some(first) = judgement.findings.iter().find(|finding| !finding.advisory) {
        let (chosen, other) = (one_line(chosen), one_line(other));
        let reason =
            format!("Both {chosen} and {other} could be the program, and {chosen} was played. {}", first.message);
        let doubt = Doubt { reason, transcript: first.screen.clone(), area: None };
        *judgement = Judgement { games: judgement.games, doubts: vec![doubt], ..Judgement::default() };
    }
}
