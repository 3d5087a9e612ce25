use std::io::{Cursor, Write};

use super::*;

/// As Word for the web saves it. Each of `parts` is linked to by its kind, which is its name and id too.
fn document(body: &str, parts: &[(&str, &str)]) -> Vec<u8> {
    let link = |kind, target| format!(r#"<Relationship Id="{kind}" Type="x/{kind}" Target="{target}"/>"#);
    let links: String = parts.iter().map(|(kind, _)| link(*kind, *kind)).collect();
    let mut files = vec![
        ("_rels/.rels".to_owned(), link("officeDocument", "/word/document2.xml")),
        ("word/_rels/document2.xml.rels".to_owned(), links),
        ("word/document2.xml".to_owned(), format!("<w:body>{body}</w:body>")),
    ];
    files.extend(parts.iter().map(|(kind, xml)| (format!("word/{kind}"), xml.to_string())));
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, xml) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        write!(zip, "<?xml version=\"1.0\"?><root>{xml}</root>").unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn run(settings: &str, text: &str) -> String {
    format!("<w:r><w:rPr>{settings}</w:rPr><w:t>{text}</w:t></w:r>")
}

fn paragraph(settings: &str, text: &str) -> String {
    format!("<w:p><w:pPr>{settings}</w:pPr>{}</w:p>", run("", text))
}

fn line(content: &str) -> String {
    shown(&document(&format!("<w:p>{content}</w:p>"), &[])).unwrap().trim_end().to_owned()
}

#[test]
fn a_document_keeps_its_shape() {
    let styles = r#"<w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style>
        <w:style w:styleId="Mein"><w:basedOn w:val="berschrift1"/></w:style>"#;
    let body = r#"<w:p><w:pPr><w:pStyle w:val="Mein"/></w:pPr><w:r><w:t>Re</w:t></w:r><w:r><w:t>port</w:t></w:r></w:p>
        <w:p><w:pPr><w:tabs><w:tab w:pos="1"/></w:tabs></w:pPr><w:tab/><w:t>a &lt; b</w:t><w:br/><w:t>c</w:t>
            <w:del><w:tab/></w:del><w:drawing><a:blip r:embed="image"/></w:drawing></w:p>
        <w:tbl><w:tr><w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr><w:p><w:t>x</w:t></w:p><w:p><w:t>y</w:t></w:p></w:tc>
            <w:sdt><w:tc><w:p><w:t>z</w:t></w:p></w:tc></w:sdt></w:tr></w:tbl>"#;
    let expected = [
        Block::Heading("Report".into()),
        Block::Paragraph("\ta < b\nc".into()),
        Block::Picture("word/image".into()),
        Block::Table(vec![vec!["x\ny".into(), String::new(), "z".into()]]),
    ];
    let document = document(body, &[("styles", styles), ("image", "")]);
    assert_eq!(blocks(&document).unwrap(), expected);
    assert_eq!(shown(&document).unwrap(), "Report\n\ta < b\nc\n[picture]\nx\ny\t\tz\n");
    assert_eq!(text(&document).unwrap(), "Report\n\ta < b\nc\nx\ny\t\tz\n");
}

#[test]
fn raised_struck_and_hidden_text_does_not_run_into_its_neighbours() {
    let (up, down) = (r#"<w:vertAlign w:val="superscript"/>"#, r#"<w:vertAlign w:val="subscript"/>"#);
    for (settings, text, expected) in [
        (up, "9", "3⁹⁹"),
        (up, "k", "3^(kk)"),
        (down, "2", "3₂₂"),
        ("<w:strike/>", "4", "3[struck out: 44]"),
        ("<w:vanish/>", "4", "3[hidden text]"),
        (r#"<w:vanish w:val="0"/>"#, "4", "344"),
        (r#"<w:rFonts w:ascii="Symbol"/>"#, "p", "3ππ"),
    ] {
        assert_eq!(line(&(run("", "3") + &run(settings, text).repeat(2))), expected);
    }
}

#[test]
fn a_symbol_is_shown_or_marked() {
    for (font, code, expected) in [
        ("Wingdings", "F0E0", "→"),
        ("Wingdings", "F021", "[symbol]"),
        ("Symbol", "F0A3", "≤"),
        ("Symbol", "F0B9", "≠"),
        ("Symbol", "F0D6", "√"),
        ("Symbol", "F0E5", "∑"),
        ("Symbol", "F07E", "∼"),
        ("Calibri", "00BD", "½"),
    ] {
        assert_eq!(line(&format!(r#"<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>"#)), expected);
    }
    let emoji = r#"<mc:AlternateContent><mc:Choice><w16se:symEx w16se:char="274C"/></mc:Choice>
        <mc:Fallback><w:t>❌</w:t></mc:Fallback></mc:AlternateContent>"#;
    assert_eq!(line(emoji), "❌");
}

#[test]
fn an_equation_keeps_its_meaning() {
    let m = |name: &str, inner: &str| match inner.starts_with('<') {
        true => format!("<m:{name}>{inner}</m:{name}>"),
        false => format!("<m:{name}><m:r><m:t>{inner}</m:t></m:r></m:{name}>"),
    };
    let fraction = |above, below| m("f", &(m("num", above) + &m("den", below)));
    let power = |base: &str, exponent| m("sSup", &(m("e", base) + &m("sup", exponent)));
    let sum =
        r#"<m:naryPr><m:chr m:val="∑"/></m:naryPr>"#.to_owned() + &m("sub", "i=1") + &m("sup", "n") + &m("e", "i");
    for (equation, expected) in [
        (fraction("1", "2"), "1/2"),
        (fraction("a+b", "2c"), "(a+b)/(2c)"),
        (m("box", "2") + &fraction("1", "2"), "2(1/2)"),
        (power("n", "2"), "n²"),
        (m("box", "n") + r#"<m:r><m:rPr><m:sty m:val="p"/></m:rPr><m:t>log</m:t></m:r>"# + &m("box", "n"), "n log n"),
        (power(&m("d", &m("e", "a+b")), "k+1"), "(a+b)^(k+1)"),
        (m("rad", &(m("deg", "3") + &m("e", "x+1"))), "³√(x+1)"),
        (m("nary", &sum), "∑ᵢ₌₁ⁿ i"),
        (m("m", &m("mr", &(m("e", "1") + &m("e", "2"))).repeat(2)), "[1, 2; 1, 2]"),
    ] {
        assert_eq!(line(&m("oMath", &equation)), expected);
    }
}

#[test]
fn a_list_keeps_its_numbers() {
    let level = |level, format, text| {
        format!(r#"<w:lvl w:ilvl="{level}"><w:numFmt w:val="{format}"/><w:lvlText w:val="{text}"/></w:lvl>"#)
    };
    let numbering = format!(
        r#"<w:abstractNum w:abstractNumId="7">{}{}{}</w:abstractNum>
        <w:num w:numId="1"><w:abstractNumId w:val="7"/></w:num>
        <w:num w:numId="2"><w:abstractNumId w:val="7"/>
            <w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num>"#,
        level(0, "decimal", "%1."),
        level(1, "lowerLetter", "%1%2)"),
        level(2, "bullet", "\u{f0b7}"),
    );
    let item = |(list, level)| {
        paragraph(&format!(r#"<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list}"/></w:numPr>"#), "x")
    };
    let body = [(1, 0), (1, 1), (1, 1), (1, 2), (0, 0), (1, 0), (1, 1), (2, 0), (2, 0)].map(item).concat();
    let document = document(&body, &[("numbering", &numbering)]);
    let expected = "1. x\n    1a) x\n    1b) x\n        • x\nx\n2. x\n    2a) x\n1. x\n2. x\n";
    assert_eq!(shown(&document).unwrap(), expected);
    assert_eq!(text(&document).unwrap(), "x\n".repeat(9));
}

#[test]
fn what_stands_beside_the_text_is_shown_apart_or_marked() {
    let body = format!(
        r#"<w:p><w:t>Before</w:t><w:pict><w:txbxContent>{}</w:txbxContent></w:pict><w:t> after</w:t>
        <w:footnoteReference w:id="5"/></w:p><w:p><w:drawing><c:chart r:id="x"/></w:drawing></w:p><w:altChunk/>"#,
        paragraph("", "Boxed")
    );
    let note = |id| format!(r#"<w:footnote w:id="{id}">{}</w:footnote>"#, paragraph("", "See the book."));
    let document = document(&body, &[("footnotes", &(note(0) + &note(5))), ("header", &paragraph("", "Ann"))]);
    let expected = "Before after[footnote 1]\n[text box]\nBoxed\n[a drawing or chart, left out]\n\
                    [an inserted document, left out]\n[header] Ann\n[footnote 1] See the book.\n";
    assert_eq!(shown(&document).unwrap(), expected);
}

#[test]
fn a_damaged_or_huge_document_is_refused() {
    let refusal = |body: &str| text(&document(body, &[])).unwrap_err().to_string();
    assert!(text(&document("<w:p/>", &[])[..50]).unwrap_err().to_string().contains("damaged"));
    assert!(refusal("<w:p><w:t>&undefined;</w:t></w:p>").contains("damaged"));
    assert!(refusal("<w:p></w:r>").contains("damaged"));
    assert!(refusal(&" ".repeat(package::MOST_BYTES as usize)).contains("more than 16 MiB"));
    assert!(refusal(&"<w:p>".repeat(100_000)).contains("too deeply nested"));
}
