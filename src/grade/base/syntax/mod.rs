//! Source code as tree-sitter reads it, whether or not it compiles.

mod functions;
mod outline;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::cell::Cell;
use std::ops::{ControlFlow, Range};

pub use functions::Function;
pub use outline::{Construct, Outline, Routine, Use, What};
use tree_sitter::{Node, ParseOptions, Parser, Tree};

use super::text::pattern;

/// A longer file is not parsed.
const LONGEST: usize = 1 << 20;
/// The parser is fed this many bytes at a time, so that its work can be counted.
const CHUNK: usize = 64;
/// Each unclosed comment is read to the end of the file, so the reading is bounded.
const MOST_READINGS: usize = 40;

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
pub enum Grammar {
    C,
    Cpp,
    Java,
    Python,
    Rust,
    JavaScript,
}

impl Grammar {
    pub const ALL: [Grammar; 6] =
        [Grammar::C, Grammar::Cpp, Grammar::Java, Grammar::Python, Grammar::Rust, Grammar::JavaScript];

    pub fn language(self) -> tree_sitter::Language {
        match self {
            Grammar::C => tree_sitter_c::LANGUAGE,
            Grammar::Cpp => tree_sitter_cpp::LANGUAGE,
            Grammar::Java => tree_sitter_java::LANGUAGE,
            Grammar::Python => tree_sitter_python::LANGUAGE,
            Grammar::Rust => tree_sitter_rust::LANGUAGE,
            Grammar::JavaScript => tree_sitter_javascript::LANGUAGE,
        }
        .into()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Name,
    /// A string or a character, whole.
    Quoted,
    /// Or code under `#if 0`.
    Comment,
    Other,
}

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub start: usize,
    pub kind: TokenKind,
}

impl Token<'_> {
    pub fn range(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }
}

pub struct Syntax<'a> {
    grammar: Grammar,
    text: &'a str,
    tree: Tree,
}

impl<'a> Syntax<'a> {
    /// `None` if the text is too long or too tangled to read in time that is in proportion to it.
    pub fn parse(grammar: Grammar, text: &'a str) -> Option<Syntax<'a>> {
        let mut parser = Parser::new();
        parser.set_language(&grammar.language()).expect("the grammars fit the parser");
        let joined = join_comments(grammar, text);
        let chunks_left = Cell::new(MOST_READINGS * (text.len() / CHUNK + CHUNK));
        let mut read = |start: usize, _| {
            chunks_left.set(chunks_left.get().saturating_sub(1));
            let end = if chunks_left.get() == 0 { start } else { text.len().min(start + CHUNK) };
            joined.as_bytes().get(start..end).unwrap_or_default()
        };
        let mut go_on = |_: &_| if chunks_left.get() == 0 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
        let options = ParseOptions::new().progress_callback(&mut go_on);
        let tree = (text.len() <= LONGEST).then(|| parser.parse_with_options(&mut read, None, Some(options)))??;
        (chunks_left.get() > 0).then_some(Syntax { grammar, text, tree })
    }

    fn text_of(&self, node: Node) -> &'a str {
        self.text.get(node.byte_range()).unwrap_or("")
    }

    /// In order, without the insides of tokens.
    fn nodes(&self) -> impl Iterator<Item = Node<'_>> {
        let (mut cursor, mut is_done) = (self.tree.walk(), false);
        std::iter::from_fn(move || {
            let node = (!is_done).then(|| cursor.node())?;
            if self.kind_of(node).is_some() || !cursor.goto_first_child() {
                while !is_done && !cursor.goto_next_sibling() {
                    is_done = !cursor.goto_parent();
                }
            }
            Some(node)
        })
    }

    /// `None` if it is made of several tokens.
    fn kind_of(&self, node: Node) -> Option<TokenKind> {
        let is_switched_off = || {
            let condition = node.child_by_field_name("condition");
            condition.is_some_and(|zero| self.text_of(zero) == "0") && node.child_by_field_name("alternative").is_none()
        };
        match node.kind() {
            "preproc_if" if is_switched_off() => Some(TokenKind::Comment),
            "comment" | "line_comment" | "block_comment" => Some(TokenKind::Comment),
            "string" | "template_string" | "string_literal" | "raw_string_literal" | "char_literal"
            | "character_literal" => Some(TokenKind::Quoted),
            _ if node.child_count() > 0 => None,
            kind if kind.ends_with("identifier") => Some(TokenKind::Name),
            _ => Some(TokenKind::Other),
        }
    }

    pub fn tokens(&self) -> Vec<Token<'a>> {
        let token = |node: Node| {
            let (text, kind) = (self.text_of(node), self.kind_of(node)?);
            (!text.trim_ascii().is_empty()).then_some(Token { text, start: node.start_byte(), kind })
        };
        self.nodes().filter_map(token).collect()
    }

    /// How much could not be parsed: one for each flaw, and one for each part that a flaw swallowed.
    pub fn damage(&self) -> usize {
        self.flaws().map(|node| 1 + node.child_count()).sum()
    }

    pub fn first_damage(&self) -> Option<usize> {
        self.flaws().next().map(|node| node.start_byte())
    }

    fn flaws(&self) -> impl Iterator<Item = Node<'_>> {
        let nodes = self.tree.root_node().has_error().then(|| self.nodes()).into_iter().flatten();
        nodes.filter(|node| node.is_error() || node.is_missing() || (node.has_error() && self.kind_of(*node).is_some()))
    }

    /// Those around one token, and those that are all that stands between two other delimiters.
    pub fn needless_parentheses(&self) -> usize {
        let is_needless = |node: &Node| {
            let is_statements = node.parent().is_some_and(|parent| parent.kind().ends_with("statement"));
            let is_fenced = self.text[..node.start_byte()].trim_end().ends_with(['(', '[', ',', '='])
                && self.text[node.end_byte()..].trim_start().starts_with([')', ']', ',', ';']);
            !is_statements && (is_fenced || node.named_child(0).is_some_and(|inner| self.kind_of(inner).is_some()))
        };
        self.nodes().filter(|node| node.kind() == "parenthesized_expression").filter(is_needless).count()
    }

    /// The text with a space for each comment and string.
    pub fn code(&self) -> String {
        let tokens = self.tokens().into_iter();
        let blanked = tokens.filter(|token| matches!(token.kind, TokenKind::Quoted | TokenKind::Comment));
        splice(self.text, blanked.map(|token| (token.range(), " ")))
    }
}

/// The text with each block of comment lines as one line of the same length. The grammars that have no need of
/// semicolons read to the end of such a block at each of its lines, which takes quadratic time.
pub fn join_comments(grammar: Grammar, text: &str) -> Cow<'_, str> {
    let block = match grammar {
        Grammar::Python => pattern!(r"(?m)^[ \t]*#.*(?:\n\s*#.*)+"),
        Grammar::JavaScript => pattern!(r"(?m)^[ \t]*//.*(?:\n\s*//.*)+"),
        _ => return text.into(),
    };
    block.replace_all(text, |found: &regex_lite::Captures| found[0].replace('\n', " "))
}

/// Of the program that some text holds, if it holds one.
pub fn guess_extension(text: &str) -> Option<&'static str> {
    [
        (pattern!(r"\bvoid\s+main\s*\(\s*(final\s+)?String"), "java"),
        (pattern!(r"#\s*include\s*<\w+>|\busing\s+namespace\b"), "cpp"),
        (pattern!(r"#\s*include\s*<"), "c"),
        (pattern!(r"(?m)^\s*(def \w+\(.*\):|[Pp]rint\(.*\)|\w+ ?=.*\binput\(.*)\s*$"), "py"),
    ]
    .into_iter()
    .find_map(|(sign, extension)| sign.is_match(text).then_some(extension))
}

/// Whether two names differ only as `initBoard`, `initboard` and `init_board` do.
pub fn is_same_name(one: &str, other: &str) -> bool {
    let letters = |name: &str| name.replace('_', "").to_lowercase();
    letters(one) == letters(other)
}

/// Replaces each range, in order. One that overlaps an earlier one is left out.
pub fn splice(text: &str, edits: impl IntoIterator<Item = (Range<usize>, impl AsRef<str>)>) -> String {
    let (mut spliced, mut copied) = (String::with_capacity(text.len()), 0);
    for (range, new) in edits {
        if let Some(kept) = text.get(copied..range.start).filter(|_| text.is_char_boundary(range.end)) {
            spliced += kept;
            spliced += new.as_ref();
            copied = range.end;
        }
    }
    spliced + &text[copied..]
}
