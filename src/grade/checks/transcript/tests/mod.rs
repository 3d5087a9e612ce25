//! The comparison, on programs in memory.

mod answers;
mod drawings;
mod habits;
mod invariant;

use std::collections::BTreeMap;

use super::{AnyProgram, Comparer};
use crate::model::scripted::{Console, Scripted};
use crate::model::{Case, Change, Comparison, Evidence, Mode, Pace};

/// A program's terminal.
struct Io<'a, 'c> {
    console: &'a mut Console<'c>,
    shown: String,
}

impl Io<'_, '_> {
    fn say(&mut self, line: impl AsRef<str>) -> Option<()> {
        self.shown += &format!("{}\n", line.as_ref());
        Some(())
    }

    fn ask(&mut self, prompt: &str) -> Option<String> {
        (self.console)(&(std::mem::take(&mut self.shown) + prompt))
    }

    /// What is no number counts as 0.
    fn number(&mut self, prompt: &str) -> Option<i64> {
        Some(self.ask(prompt)?.parse().unwrap_or(0))
    }
}

fn scripted(main: impl Fn(&mut Io) -> Option<()> + Send) -> Scripted<impl Fn(&mut Console) -> Option<String> + Send> {
    Scripted::new(move |console: &mut Console| {
        let mut io = Io { console, shown: String::new() };
        main(&mut io).map(|()| io.shown)
    })
}

struct Lab {
    cases: Vec<Case>,
    comparison: Comparison,
}

#[derive(Debug)]
struct Outcome {
    /// The numbers of the fixtures that were lost.
    wrong: Vec<usize>,
    questions: BTreeMap<String, Change>,
    evidence: Evidence,
}

impl Lab {
    /// In each fixture, `/` parts the lines.
    fn new(fixtures: &[&str], reference: impl Fn(&mut Io) -> Option<()> + Send) -> Lab {
        let mut reference = scripted(reference);
        let case =
            |(number, input): (usize, &&str)| reference.case(&number.to_string(), &(input.replace('/', "\n") + "\n"));
        Lab { cases: fixtures.iter().enumerate().map(case).collect(), comparison: Comparison::default() }
    }

    fn answers_only(mut self) -> Lab {
        self.comparison.mode = Mode::Answers;
        self
    }

    fn grade(&self, program: impl Fn(&mut Io) -> Option<()> + Send) -> Outcome {
        let (comparer, mut evidence) =
            (Comparer { cases: &self.cases, comparison: &self.comparison, notation: &AnyProgram }, Evidence::default());
        comparer.compare(&mut scripted(program), Pace::Fresh, &mut evidence).unwrap();
        let wrong = evidence.findings.iter().map(|finding| finding.mismatch.as_ref().unwrap().fixture.parse().unwrap());
        let questions = evidence.differences.iter().map(|difference| (difference.id.clone(), difference.change));
        Outcome { wrong: wrong.collect(), questions: questions.collect(), evidence }
    }

    #[track_caller]
    fn expect(&self, wrong: &[usize], questions: &[Change], program: impl Fn(&mut Io) -> Option<()> + Send) -> Outcome {
        let outcome = self.grade(program);
        let mut asked: Vec<Change> = outcome.questions.values().copied().collect();
        asked.sort();
        assert!(outcome.wrong == wrong && asked == questions, "{:?} {asked:?}\n{}", outcome.wrong, outcome.told());
        outcome
    }
}

impl Outcome {
    fn told(&self) -> String {
        let differences = self
            .evidence
            .differences
            .iter()
            .map(|difference| format!("{:?} {}", difference.change, difference.summary()));
        self.evidence
            .findings
            .iter()
            .map(|finding| format!("{}\n{}", finding.message, finding.screen))
            .chain(differences)
            .collect::<Vec<_>>()
            .join("\n")
    }
}
