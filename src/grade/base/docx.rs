//! The text of a Word document.

use std::io::{Cursor, Read};

use anyhow::{Context, Result, ensure};
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;

use super::text::decode;

/// Of the document's markup, unpacked.
const MOST_BYTES: u64 = 32 << 20;

/// Tabs and line breaks within a paragraph are kept.
pub fn paragraphs(bytes: &[u8]) -> Result<Vec<String>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).context("it is not a Word document")?;
    let mut markup = Vec::new();
    let part = archive.by_name("word/document.xml").context("it is not a Word document")?;
    part.take(MOST_BYTES + 1).read_to_end(&mut markup).context("the document is corrupt")?;
    ensure!(markup.len() as u64 <= MOST_BYTES, "the document's text takes more than {} MB", MOST_BYTES >> 20);
    read(&decode(&markup)).context("the document is corrupt")
}

fn read(markup: &str) -> Result<Vec<String>> {
    let mut reader = Reader::from_str(markup);
    reader.config_mut().expand_empty_elements = true;
    let (mut paragraphs, mut text) = (Vec::new(), String::new());
    loop {
        match reader.read_event()? {
            Event::Start(tag) => match tag.local_name().as_ref() {
                b"t" => text += &unescape(&reader.read_text(tag.name())?.decode()?)?,
                b"tab" => text.push('\t'),
                b"br" | b"cr" => text.push('\n'),
                b"noBreakHyphen" => text.push('-'),
                // The first has tab stops, and the second repeats a text box for older readers.
                b"pPr" | b"Fallback" => _ = reader.read_to_end(tag.name())?,
                _ => {}
            },
            Event::End(tag) if tag.local_name().as_ref() == b"p" => paragraphs.push(std::mem::take(&mut text)),
            Event::Eof => return Ok(paragraphs),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_join_and_tab_stops_are_no_text() {
        let markup = "<w:body><w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>a &lt;</w:t></w:r>\
                      <w:r><w:t> b</w:t><w:br/><w:tab/><w:delText>x</w:delText><w:t>c</w:t></w:r></w:p><w:p/></w:body>";
        assert_eq!(read(markup).unwrap(), ["a < b\n\tc", ""]);
        assert!(paragraphs(b"no zip").is_err());
    }
}
