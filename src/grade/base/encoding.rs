//! Turns the bytes of a saved file into text. Builds, the desk and the report all read a file this one way.

use std::borrow::Cow;
use std::sync::{PoisonError, RwLock};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// One process serves one course.
static OF_THE_COURSE: RwLock<Option<&'static Encoding>> = RwLock::new(None);

/// Names the encoding of all files that are not Unicode. Returns whether that is a change.
pub fn set_for_course(encoding: Option<&'static Encoding>) -> bool {
    std::mem::replace(&mut *OF_THE_COURSE.write().unwrap_or_else(PoisonError::into_inner), encoding) != encoding
}

pub fn of_course() -> Option<&'static Encoding> {
    *OF_THE_COURSE.read().unwrap_or_else(PoisonError::into_inner)
}

/// A byte-order mark overrules this when the file is decoded.
pub fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    of_course().unwrap_or_else(|| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        detector.guess(None, Utf8Detection::Deny)
    })
}

/// `None` if the file is in Unicode.
pub fn code_page_of(bytes: &[u8]) -> Option<&'static Encoding> {
    Some(encoding_of(bytes)).filter(|&encoding| encoding != UTF_8 && Encoding::for_bom(bytes).is_none())
}

/// A file in a code page, saved again as UTF-8. One with a NUL is no text, and stays as it is.
pub fn as_utf8(bytes: &[u8]) -> Cow<'_, [u8]> {
    let code_page = (!bytes.contains(&0)).then(|| code_page_of(bytes)).flatten();
    code_page.map_or(bytes.into(), |code_page| code_page.decode(bytes).0.into_owned().into_bytes().into())
}

/// The text of any file that a person saved, with plain line ends.
pub fn decode(bytes: &[u8]) -> String {
    plain_line_ends(&encoding_of(bytes).decode(bytes).0)
}

pub fn plain_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252, WINDOWS_1254};

    use super::*;

    #[test]
    fn files_read_as_they_were_saved() {
        for (encoding, text) in [
            (WINDOWS_1252, "it’s José"),
            (WINDOWS_1252, "Introduce un número pequeño: "),
            (WINDOWS_1250, "Podaj liczbę całkowitą, którą chcesz użyć: "),
            (WINDOWS_1251, "Введите число: "),
            (WINDOWS_1254, "Lütfen bir sayı giriniz, sonuç aşağıdadır: "),
            (SHIFT_JIS, "あなたの勝ちです。"),
        ] {
            assert_eq!(decode(&encoding.encode(text).0), text);
        }
        assert_eq!(decode("\u{feff}Åse\r\n\r".as_bytes()), "Åse\n\n");
        assert_eq!(decode(b"\xff\xfeh\0\xe9\0"), "hé");
    }
}
