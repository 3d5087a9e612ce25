//! Text that has been through a word processor or a web page.

use super::text::pattern;

/// Undoes what word processors and web pages do to a console's text.
pub fn as_typed(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    // A transcript has no colours.
    for c in pattern!(r"\x1b\[[\d;]*m").replace_all(text, "").chars() {
        match c {
            '\u{ad}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{1a}' => {}
            '\u{b}' | '\u{c}' | '\u{2028}' | '\u{2029}' => out.push('\n'),
            '‘' | '’' => out.push('\''),
            '“' | '”' => out.push('"'),
            '‐' | '‑' | '–' | '−' => out.push('-'),
            '—' => out += "--",
            // Word's arrow, in Wingdings.
            '\u{f0e0}' => out += "-->",
            '…' => out += "...",
            '\u{fb00}'..='\u{fb04}' => out += ["ff", "fi", "fl", "ffi", "ffl"][c as usize - 0xfb00],
            _ if c.is_whitespace() && !c.is_ascii() => out.push(' '),
            _ => out.push(c),
        }
    }
    out
}
