//! Writes other systems' regular expressions in the syntax that a fixture's settings take.

use crate::base::text::pattern;

/// Where `regex_lite` reads the same text otherwise, or not at all.
pub fn from_javascript(source: &str) -> String {
    let piece = pattern!(r"(?s)\\.|\[(?:\\.|[^\]\\])*\]|\{\d+(?:,\d*)?\}|.");
    let in_a_class = |piece: &str| match piece {
        r"\b" => r"\x08".to_owned(),
        "[" | "&" | "~" => format!("\\{piece}"),
        _ => escape(piece),
    };
    let convert = |piece: &str| match piece {
        "[^]" => "(?s:.)".to_owned(),
        "{" | "}" | "]" => format!("\\{piece}"),
        _ if piece.len() > 1 && piece.starts_with('[') => {
            let inner = pattern!(r"(?s)\\.|.").find_iter(&piece[1..piece.len() - 1]);
            let inner: String = inner.map(|piece| in_a_class(piece.as_str())).collect();
            // Beside a class such as `\w`, a dash is no range.
            format!("[{}]", pattern!(r"(\\[dDsSwW])-").replace_all(&inner, r"$1\-"))
        }
        _ => escape(piece),
    };
    piece.find_iter(source).map(|piece| convert(piece.as_str())).collect()
}

/// In JavaScript, a backslash before a character that it gives no meaning is that character.
fn escape(piece: &str) -> String {
    match piece.strip_prefix('\\') {
        Some(c) if !c.is_empty() && !"bBdDsSwWfnrtvxuck0123456789".contains(c) => regex_lite::escape(c),
        _ => piece.to_owned(),
    }
}

/// POSIX's extended syntax, as the GNU C library has it. `by_line` is `REG_NEWLINE`.
pub fn from_posix(source: &str, ignores_case: bool, by_line: bool) -> String {
    let piece = pattern!(r"(?s)\\.|\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\{,|.");
    let convert = |piece: &str| match (piece, piece.strip_prefix('\\')) {
        (r"\`", _) => r"\A".to_owned(),
        (r"\'", _) => r"\z".to_owned(),
        ("{,", _) => "{0,".to_owned(),
        (_, Some(c)) if !c.is_empty() && !"bBsSwW<>123456789".contains(c) => regex_lite::escape(c),
        _ if piece.len() > 1 && piece.starts_with('[') => {
            let inner = &piece[1..piece.len() - 1];
            let (start, inner) =
                inner.strip_prefix('^').map_or(("", inner), |rest| (if by_line { r"^\n" } else { "^" }, rest));
            let plain = |found: &regex_lite::Captures| match found[0].len() {
                1 => format!("\\{}", &found[0]),
                _ => found[0].to_owned(),
            };
            format!("[{start}{}]", pattern!(r"\[:\w+:\]|[\\\[\]&~]|^-").replace_all(inner, plain))
        }
        _ => piece.to_owned(),
    };
    let body: String = piece.find_iter(source).map(|piece| convert(piece.as_str())).collect();
    format!("(?{}{}){body}", if ignores_case { "i" } else { "" }, if by_line { "m" } else { "s" })
}
