//! Source as lines of escaped, coloured HTML.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{OnceLock, mpsc};
use std::time::Duration;

use askama::filters::{Html, escape};
use tree_sitter_highlight::{HighlightConfiguration, Highlighter, HtmlRenderer};

use crate::base::syntax::{Grammar, join_comments};

/// Each is a class in `desk.css`.
const STYLES: [&str; 8] = ["comment", "keyword", "string", "number", "constant", "type", "function", "escape"];
/// Source that is too tangled to colour in this time is shown plain.
const LONGEST_WAIT: Duration = Duration::from_secs(2);

fn configuration(grammar: Grammar) -> Option<&'static HighlightConfiguration> {
    static READY: [OnceLock<Option<HighlightConfiguration>>; Grammar::ALL.len()] =
        [const { OnceLock::new() }; Grammar::ALL.len()];
    let prepare = || {
        let queries: &[&str] = match grammar {
            Grammar::C => &[tree_sitter_c::HIGHLIGHT_QUERY],
            Grammar::Cpp => &[tree_sitter_c::HIGHLIGHT_QUERY, tree_sitter_cpp::HIGHLIGHT_QUERY],
            Grammar::Java => &[tree_sitter_java::HIGHLIGHTS_QUERY],
            Grammar::Python => &[tree_sitter_python::HIGHLIGHTS_QUERY],
            Grammar::Rust => &[tree_sitter_rust::HIGHLIGHTS_QUERY],
            Grammar::JavaScript => &[tree_sitter_javascript::HIGHLIGHT_QUERY],
        };
        let mut configuration = HighlightConfiguration::new(grammar.language(), "", &queries.concat(), "", "").ok()?;
        configuration.configure(&STYLES);
        Some(configuration)
    };
    READY[grammar as usize].get_or_init(prepare).as_ref()
}

/// Preparing a grammar takes longer than a student's page may.
pub fn warm_up(grammars: Vec<Grammar>) {
    std::thread::spawn(|| grammars.into_iter().for_each(|grammar| _ = configuration(grammar)));
}

pub fn lines(grammar: Option<Grammar>, text: &str) -> Vec<String> {
    let plain = |line| escape(line, Html).map(|line| line.to_string()).unwrap_or_default();
    grammar.and_then(|grammar| coloured(grammar, text)).unwrap_or_else(|| text.lines().map(plain).collect())
}

fn coloured(grammar: Grammar, text: &str) -> Option<Vec<String>> {
    let (configuration, is_late) = (configuration(grammar)?, &AtomicUsize::new(0));
    std::thread::scope(|scope| {
        let (_running, ended) = mpsc::channel::<()>();
        scope.spawn(move || is_late.store(usize::from(ended.recv_timeout(LONGEST_WAIT).is_err()), Relaxed));
        let (mut highlighter, mut renderer) = (Highlighter::new(), HtmlRenderer::new());
        let joined = join_comments(grammar, text);
        let events = highlighter.highlight(configuration, joined.as_bytes(), Some(is_late), |_| None).ok()?;
        let class = |style: tree_sitter_highlight::Highlight, tag: &mut Vec<u8>| {
            tag.extend(format!("class=\"{}\"", STYLES[style.0]).bytes())
        };
        renderer.render(events, text.as_bytes(), &class).ok()?;
        Some(renderer.lines().take(text.lines().count()).map(|line| line.replace('\n', "")).collect())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_language_is_coloured_line_by_line_and_escaped() {
        for grammar in Grammar::ALL {
            let comment = if grammar == Grammar::Python { "#" } else { "//" };
            let lines = lines(Some(grammar), &format!("\n{comment} <b>\n"));
            assert_eq!(lines, ["", &format!("<span class=\"comment\">{comment} &lt;b&gt;</span>")], "{grammar:?}");
        }
        assert_eq!(lines(Some(Grammar::C), "/* a\nb */")[1], "<span class=\"comment\">b */</span>");
        assert_eq!(lines(None, "<b>\n"), ["&#60;b&#62;"]);
    }
}
