//! The encoding of a source, in which one misread byte can change what the compiler sees.

use encoding_rs::{BIG5, Encoding, GBK, SHIFT_JIS};

use super::Language;
use crate::base::syntax::Syntax;
use crate::base::text::{decode_as, encoding_of};
use crate::model::SubmittedFile;

/// A few East Asian characters are too little to tell an encoding by, yet many end in the byte of a backslash. Read as
/// one, it would swallow the line after a comment, or the end of a string. There the grammar decides.
pub fn of(file: &SubmittedFile) -> &'static Encoding {
    let guess = encoding_of(&file.bytes);
    let swallows = |three: &[u8]| matches!(three, [0x81..=0xfe, b'\\', b'\r' | b'\n' | b'"']);
    let is_in_doubt = guess.is_single_byte() && file.bytes.windows(3).any(swallows);
    let Some(language) = Language::of_file(&file.path).filter(|_| is_in_doubt) else { return guess };
    let backslashes = file.bytes.iter().filter(|&&byte| byte == b'\\').count();
    let fits = |encoding: &&'static Encoding| {
        let (text, has_errors) = encoding.decode_without_bom_handling(&file.bytes);
        !has_errors && text.matches('\\').count() < backslashes
    };
    let damage = |encoding: &&'static Encoding| {
        Syntax::parse(language.grammar, &decode_as(encoding, &file.bytes)).map_or(usize::MAX, |syntax| syntax.damage())
    };
    [SHIFT_JIS, BIG5, GBK].into_iter().filter(fits).chain([guess]).min_by_key(damage).unwrap_or(guess)
}

/// The text of a submitted file as it is built.
pub fn text_of(file: &SubmittedFile) -> String {
    decode_as(of(file), &file.bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(path: &str, bytes: &[u8]) -> String {
        text_of(&SubmittedFile { path: path.into(), bytes: bytes.into(), executable: false })
    }

    #[test]
    fn half_a_character_is_no_backslash() {
        assert_eq!(read("a.c", b"// \x95\x5c\nint a;"), "// 表\nint a;");
        assert_eq!(read("a.py", b"print(\"\x95\x5c\")"), "print(\"表\")");
        assert_eq!(read("a.c", b"// \xa5\x5c\nint a;"), "// 功\nint a;");
    }

    #[test]
    fn a_backslash_after_an_accent_is_one() {
        assert_eq!(read("a.c", b"char *a = \"un \\\"caf\xe9\\\" noir\";"), r#"char *a = "un \"café\" noir";"#);
        assert_eq!(read("a.py", b"print(\"\\\"caf\xe9\\\"\")"), r#"print("\"café\"")"#);
        assert_eq!(read("a.py", b"print(\"\\\"CAF\xc9\\\"\")"), r#"print("\"CAFÉ\"")"#);
        assert_eq!(read("a.c", b"char *a = \"Ol\xe9\\n\";"), r#"char *a = "Olé\n";"#);
    }
}
