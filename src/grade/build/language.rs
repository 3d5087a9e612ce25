use std::cmp::Reverse;

use super::Source;
use crate::text::pattern;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Language {
    C,
    Cpp,
    Java,
    Python,
    Rust,
    JavaScript,
}

impl Language {
    pub const ALL: [Language; 6] =
        [Language::C, Language::Cpp, Language::Java, Language::Python, Language::Rust, Language::JavaScript];

    pub fn name(self) -> &'static str {
        ["C", "C++", "Java", "Python", "Rust", "JavaScript"][self as usize]
    }

    pub fn of_file(path: &str) -> Option<Language> {
        let (_, extension) = path.rsplit_once('.')?;
        Some(match &*extension.to_ascii_lowercase() {
            "c" | "h" => Language::C,
            "cpp" | "cc" | "cxx" | "c++" | "hpp" | "hh" => Language::Cpp,
            "java" => Language::Java,
            "py" => Language::Python,
            "rs" => Language::Rust,
            "js" | "mjs" | "cjs" => Language::JavaScript,
            _ => return None,
        })
    }

    /// The languages whose tools a shell command or a script names.
    pub fn named_in(text: &str) -> Vec<Language> {
        let tools = [
            pattern!(r"\b(gcc|cc|clang|make)\b"),
            pattern!(r"\b(g|c|clang)\+\+|\bmake\b"),
            pattern!(r"\bjavac?\b"),
            pattern!(r"\bpython"),
            pattern!(r"\b(rustc|cargo)\b"),
            pattern!(r"\bnode(js)?\b"),
        ];
        Language::ALL.into_iter().filter(|&language| tools[language as usize].is_match(text)).collect()
    }
}

/// The language of the source that is most like a program.
pub fn choose(sources: &[Source]) -> Option<Language> {
    let best = sources.iter().min_by_key(|source| (!source.can_start(), Reverse(source.reads_input()), source.rank()));
    best.map(|source| source.language)
}
