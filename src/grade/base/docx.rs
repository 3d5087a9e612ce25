//! The paragraphs, tables and pictures of a Word document.

use std::collections::HashMap;
use std::io::{Cursor, Read};

use anyhow::{Context, Result, ensure};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};

use super::text::decode;

/// Of any one part, unpacked.
const LARGEST_PART: u64 = 16 << 20;

#[derive(Debug, PartialEq)]
pub enum Block {
    Heading(String),
    Bullet(String),
    Paragraph(String),
    /// Rows of cells.
    Table(Vec<Vec<String>>),
    /// The name of its part.
    Picture(String),
}

/// One of the files that the document is a zip of.
pub fn part(document: &[u8], name: &str) -> Result<Vec<u8>> {
    let damaged = "it is damaged, or is no Word document";
    let mut zip = zip::ZipArchive::new(Cursor::new(document)).ok().context(damaged)?;
    let mut bytes = Vec::new();
    zip.by_name(name)
        .ok()
        .and_then(|part| part.take(LARGEST_PART + 1).read_to_end(&mut bytes).ok())
        .context(damaged)?;
    ensure!(bytes.len() as u64 <= LARGEST_PART, "it unpacks to more than {} MiB", LARGEST_PART >> 20);
    Ok(bytes)
}

/// A line for each paragraph, with tabs and line breaks as they were typed.
pub fn text(document: &[u8]) -> Result<String> {
    let lines = blocks(document)?.into_iter().filter_map(|block| match block {
        Block::Heading(text) | Block::Bullet(text) | Block::Paragraph(text) => Some(text),
        Block::Table(rows) => Some(rows.iter().map(|row| row.join("\t")).collect::<Vec<_>>().join("\n")),
        Block::Picture(_) => None,
    });
    Ok(lines.map(|line| line + "\n").collect())
}

pub fn blocks(document: &[u8]) -> Result<Vec<Block>> {
    let xml = decode(&part(document, "word/document.xml")?);
    let mut builder = Builder { pictures: pictures(document), ..Builder::default() };
    builder.read(&xml).ok().context("its text is damaged")?;
    Ok(builder.blocks)
}

/// The names of parts, by the id that the text knows them by.
fn pictures(document: &[u8]) -> HashMap<String, String> {
    let xml = decode(&part(document, "word/_rels/document.xml.rels").unwrap_or_default());
    let mut reader = Reader::from_str(&xml);
    let events = std::iter::from_fn(|| reader.read_event().ok().filter(|event| *event != Event::Eof));
    let picture = |event| {
        let (Event::Start(tag) | Event::Empty(tag)) = event else { return None };
        let target = attribute(&tag, "Target")?;
        Some((attribute(&tag, "Id")?, target.strip_prefix('/').map_or(format!("word/{target}"), str::to_owned)))
    };
    events.filter_map(picture).collect()
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let mut attributes = tag.attributes();
    let found = attributes
        .with_checks(false)
        .map_while(Result::ok)
        .find(|found| found.key.local_name().as_ref() == name.as_bytes());
    found.map(|found| String::from_utf8_lossy(&found.value).into_owned())
}

#[derive(Default)]
struct Builder {
    pictures: HashMap<String, String>,
    blocks: Vec<Block>,
    text: String,
    /// What the present paragraph is, if not a plain one.
    kind: Option<fn(String) -> Block>,
    /// A table in a table is only text in the outer one's cell.
    table_depth: usize,
    rows: Vec<Vec<String>>,
}

impl Builder {
    fn read(&mut self, xml: &str) -> Result<()> {
        let mut reader = Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        loop {
            match reader.read_event()? {
                Event::Start(tag) => match tag.local_name().as_ref() {
                    b"t" => self.text += &escape::unescape(&reader.read_text(tag.name())?.decode()?)?,
                    // Tab stops, deleted text, and a second copy of a drawing for old versions of Word.
                    b"tabs" | b"del" | b"moveFrom" | b"Fallback" => _ = reader.read_to_end(tag.name())?,
                    _ => self.open(&tag),
                },
                Event::End(tag) => self.close(tag.local_name().as_ref()),
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    fn open(&mut self, tag: &BytesStart) {
        match tag.local_name().as_ref() {
            b"tab" => self.text.push('\t'),
            b"br" | b"cr" => self.text.push('\n'),
            b"noBreakHyphen" => self.text.push('-'),
            b"numPr" => self.kind = self.kind.or(Some(Block::Bullet)),
            b"pStyle" => match attribute(tag, "val").unwrap_or_default() {
                style if style.starts_with("Heading") || style == "Title" => self.kind = Some(Block::Heading),
                style if style.starts_with("List") => self.kind = Some(Block::Bullet),
                _ => {}
            },
            b"blip" | b"imagedata" => {
                let id = attribute(tag, "embed").or_else(|| attribute(tag, "id"));
                self.blocks.extend(id.and_then(|id| self.pictures.get(&id).cloned()).map(Block::Picture));
            }
            b"tbl" => self.table_depth += 1,
            b"tr" if self.table_depth == 1 => self.rows.push(Vec::new()),
            _ => {}
        }
    }

    fn close(&mut self, name: &[u8]) {
        match (name, self.table_depth) {
            (b"p", 0) => self.blocks.push(self.kind.take().unwrap_or(Block::Paragraph)(std::mem::take(&mut self.text))),
            (b"p", _) => self.text.push('\n'),
            (b"tc", 1) => {
                let cell = std::mem::take(&mut self.text).trim_end_matches('\n').to_owned();
                if let Some(row) = self.rows.last_mut() {
                    row.push(cell);
                }
            }
            (b"tbl", 1) => {
                (self.table_depth, self.kind) = (0, None);
                self.blocks.push(Block::Table(std::mem::take(&mut self.rows)));
            }
            (b"tbl", _) => self.table_depth = self.table_depth.saturating_sub(1),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn document(body: &str) -> Vec<u8> {
        let links = r#"<Relationships><Relationship Id="rId4" Target="media/image1.png"/></Relationships>"#;
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        for (name, xml) in [("word/document.xml", body), ("word/_rels/document.xml.rels", links)] {
            zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(xml.as_bytes()).unwrap();
        }
        zip.finish().unwrap().into_inner()
    }

    #[test]
    fn a_document_keeps_its_shape() {
        let body = r#"<w:body>
            <w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t>Re</w:t></w:r><w:r><w:t>port</w:t></w:r></w:p>
            <w:p><w:pPr><w:tabs><w:tab w:pos="1"/></w:tabs></w:pPr><w:tab/><w:t>a &lt; b</w:t><w:br/><w:t>c</w:t>
                <w:del><w:tab/></w:del></w:p>
            <w:p><w:pPr><w:numPr/></w:pPr><a:blip r:embed="rId4"/><w:t>one</w:t></w:p>
            <w:tbl><w:tr><w:tc><w:p><w:t>x</w:t></w:p><w:p><w:t>y</w:t></w:p></w:tc><w:tc><w:p/></w:tc></w:tr></w:tbl>
            </w:body>"#;
        let expected = [
            Block::Heading("Report".into()),
            Block::Paragraph("\ta < b\nc".into()),
            Block::Picture("word/media/image1.png".into()),
            Block::Bullet("one".into()),
            Block::Table(vec![vec!["x\ny".into(), String::new()]]),
        ];
        assert_eq!(blocks(&document(body)).unwrap(), expected);
        assert_eq!(text(&document(body)).unwrap(), "Report\n\ta < b\nc\none\nx\ny\t\n");
    }

    #[test]
    fn a_damaged_or_huge_document_is_refused() {
        let refusal = |bytes: &[u8]| text(bytes).unwrap_err().to_string();
        assert!(refusal(&document("<w:p/>")[..50]).contains("damaged"));
        assert!(refusal(&document("<w:p><w:t>&undefined;</w:t></w:r>")).contains("damaged"));
        assert!(refusal(&document(&" ".repeat(LARGEST_PART as usize + 1))).contains("more than 16 MiB"));
    }
}
