//! A teacher's file of unit tests.

use std::ops::Range;

use serde::Serialize;

use super::{Check, DataFile};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub enum Framework {
    Pytest,
    Unittest,
    Doctest,
    JUnit,
}

#[derive(Debug, Clone, Serialize)]
pub struct TestFile {
    /// Without its folder.
    pub name: String,
    pub framework: Framework,
    pub text: String,
    pub tests: Vec<UnitTest>,
    /// The names of the tests that the teacher has switched off.
    pub skipped: Vec<String>,
    /// The data files in its folder, and any `conftest.py`.
    pub helpers: Vec<DataFile>,
}

#[derive(Debug, Clone, Serialize)]
pub struct UnitTest {
    /// As the runner reports it, such as `TestArea.test_square`.
    pub name: String,
    /// What students are told: a short name, or a hidden test's number.
    pub label: String,
    /// Each test is a check of its own.
    pub check: Check,
    pub is_hidden: bool,
    /// Where it is in the file.
    pub span: Range<usize>,
}

impl TestFile {
    /// The text without the tests that `is_kept` refuses. Every line keeps its number.
    pub fn text_with(&self, is_kept: impl Fn(&UnitTest) -> bool) -> String {
        // Two classes may inherit one test.
        let is_needed = |span| self.tests.iter().any(|test| test.span == span && is_kept(test));
        let mut spans: Vec<_> = self.tests.iter().map(|test| test.span.clone()).collect();
        spans.retain(|span| !is_needed(span.clone()));
        spans.sort_by_key(|span| span.start);
        let filler = if self.framework == Framework::JUnit { "" } else { "pass" };
        let blank = |span: Range<usize>| {
            (span.clone(), filler.to_owned() + &"\n".repeat(self.text[span].matches('\n').count()))
        };
        crate::base::syntax::splice(&self.text, spans.into_iter().map(blank))
    }
}
