//! What can be told about a source file without compiling it.

use std::cmp::Reverse;

use super::Language;
use super::native::{C, CPP};
use crate::base::text::{decode, pattern};
use crate::model::{Submission, is_dependency};

pub struct Source {
    pub path: String,
    pub language: &'static Language,
    pub text: String,
    /// The text with comments and the insides of strings blanked out.
    pub code: String,
}

/// The student's own sources, without installed packages.
pub fn sources(submission: &Submission) -> Vec<Source> {
    let own = submission.files.iter().filter(|file| !is_dependency(&file.path));
    own.filter_map(|file| Some(Source::new(&file.path, Language::of_file(&file.path)?, decode(&file.bytes)))).collect()
}

/// The likeliest first. Tests are left out unless there is nothing else.
pub fn ranked<'a>(candidates: impl Iterator<Item = &'a Source>) -> Vec<&'a Source> {
    let mut candidates: Vec<_> = candidates.collect();
    candidates.sort_by_key(|source| source.rank());
    if candidates.first().is_some_and(|first| !first.is_test()) {
        candidates.retain(|source| !source.is_test());
    }
    candidates
}

impl Source {
    pub fn new(path: &str, language: &'static Language, text: String) -> Source {
        let is_cpp = language == &C && pattern!(r"#\s*include\s*<iostream>").is_match(&text);
        let language = if is_cpp { &CPP } else { language };
        Source {
            path: path.to_owned(),
            language,
            code: (language.not_code)().replace_all(&text, " ").into_owned(),
            text,
        }
    }

    pub fn folder_and_name(&self) -> (&str, &str) {
        self.path.rsplit_once('/').unwrap_or(("", &self.path))
    }

    pub fn stem(&self) -> &str {
        let (_, name) = self.folder_and_name();
        name.rsplit_once('.').map_or(name, |(stem, _)| stem)
    }

    pub fn is_header(&self) -> bool {
        pattern!(r"(?i)\.h(h|pp)?$").is_match(&self.path)
    }

    pub fn can_start(&self) -> bool {
        (self.language.is_entry_point)(self)
    }

    pub(super) fn reads_input(&self) -> bool {
        pattern!(r"scanf|getch|fgets|\bcin\b|System\.in|input\s*\(|stdin|readline|prompt").is_match(&self.code)
    }

    fn is_test(&self) -> bool {
        pattern!(r"(?i)(^|/)(tests?[/_]|(setup|conftest|__init__)\.py)|[._](test|spec)\.\w+$").is_match(&self.path)
    }

    pub(super) fn rank(&self) -> impl Ord + use<> {
        let is_called_main = ["main", "__main__", "index"].contains(&&*self.stem().to_ascii_lowercase());
        (self.is_test(), !self.reads_input(), !is_called_main, Reverse(self.code.len()))
    }

    pub fn uses_windows_headers(&self) -> bool {
        pattern!(r#"(?im)^\s*#\s*include\s*[<"](conio|windows|dos)\.h"#).is_match(&self.text)
    }

    pub fn defines(&self, function: &str) -> bool {
        (self.language.defines)(self, function)
    }

    pub(super) fn has_main(&self) -> bool {
        !self.is_header() && self.defines("main")
    }

    /// For languages in which `def` or `fn` begins a function. They may spell its name in snake case.
    pub(super) fn defines_by_keyword(&self, function: &str) -> bool {
        let plain = |name: &str| name.replace('_', "").to_ascii_lowercase();
        pattern!(r"\b(?:def|fn)\s+(\w+)").captures_iter(&self.code).any(|found| plain(&found[1]) == plain(function))
    }

    /// For languages in which only a body tells a definition from a call.
    pub(super) fn defines_by_body(&self, function: &str) -> bool {
        self.code.match_indices(function).any(|(start, _)| {
            let is_whole_name = !self.code[..start].ends_with(|c: char| c.is_alphanumeric() || c == '_' || c == '.');
            is_whole_name && has_body(&self.code[start + function.len()..])
        })
    }
}

fn has_body(after_name: &str) -> bool {
    let parameters_then_block =
        pattern!(r"\A\s*\((?:[^(){};]|\([^()]*\))*\)\s*(?:const|noexcept|throws[\w\s.,]+)?\s*\{");
    let assigned_function = pattern!(r"\A\s*=\s*(?:async\s*)?(?:function\b|(?:\([^()]*\)|\w+)\s*=>)");
    parameters_then_block.is_match(after_name) || assigned_function.is_match(after_name)
}

#[cfg(test)]
mod tests {
    use super::super::{java::JAVA, javascript::JAVASCRIPT, python::PYTHON, rust::RUST};
    use super::*;

    #[test]
    fn only_a_body_defines_a_function() {
        for (language, text, is_defined) in [
            (&C, "void markBoard( void )\n{ }", true),
            (&C, "void markBoard(void); int main() { markBoard(); }", false),
            (&C, "/* void markBoard() { } */ // markBoard() {", false),
            (&C, "char *s = \"markBoard() {\"; void remarkBoard() {}", false),
            (&C, "#if 0\nvoid markBoard() {}\n#endif", false),
            (&C, "int main() { if (markBoard()) { } }", false),
            (&C, "char c = '\"'; void markBoard() {} char d = '\"';", true),
            (&JAVA, "static void markBoard(char[][] b) throws IOException {}", true),
            (&PYTHON, "def mark_board():\n  pass", true),
            (&PYTHON, "'''\ndef markBoard():\n'''\n# def markBoard()", false),
            (&JAVASCRIPT, "const markBoard = (b) => {}", true),
            (&RUST, "fn f<'a>() {} fn mark_board<'b>() {}", true),
        ] {
            assert_eq!(Source::new("a", language, text.into()).defines("markBoard"), is_defined, "{text}");
        }
    }
}
