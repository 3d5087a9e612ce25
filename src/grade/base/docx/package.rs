//! The zip of XML parts that a Word document is, and the links between them.

use std::io::{Cursor, Read};

use anyhow::{Context, Result, ensure};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, escape};
use zip::ZipArchive;

use crate::base::encoding::decode;

/// Of all the parts that are read, unpacked.
pub(super) const MOST_BYTES: u64 = 16 << 20;
const MOST_ELEMENTS: usize = 500_000;
const DEEPEST: usize = 100;
const DAMAGED: &str = "it is damaged, or is no Word document";

pub struct Package<'a> {
    zip: ZipArchive<Cursor<&'a [u8]>>,
    bytes_left: u64,
    elements_left: usize,
}

pub struct Link {
    pub id: String,
    /// Such as `styles` or `image`.
    pub kind: String,
    pub part: String,
}

impl<'a> Package<'a> {
    pub fn open(document: &'a [u8]) -> Result<Package<'a>> {
        let zip = ZipArchive::new(Cursor::new(document)).ok().context(DAMAGED)?;
        Ok(Package { zip, bytes_left: MOST_BYTES, elements_left: MOST_ELEMENTS })
    }

    pub fn has(&self, part: &str) -> bool {
        self.zip.index_for_name(part).is_some()
    }

    pub fn bytes(&mut self, part: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let file = self.zip.by_name(part).ok().context(DAMAGED)?;
        file.take(self.bytes_left + 1).read_to_end(&mut bytes).ok().context(DAMAGED)?;
        let left = self.bytes_left.checked_sub(bytes.len() as u64);
        self.bytes_left = left.with_context(|| format!("it unpacks to more than {} MiB", MOST_BYTES >> 20))?;
        Ok(bytes)
    }

    pub fn outermost(&mut self, part: &str) -> Result<Element> {
        self.xml(part)?.children.pop().context(DAMAGED)
    }

    /// An element without a name, which holds the part's own.
    pub fn xml(&mut self, part: &str) -> Result<Element> {
        let xml = decode(&self.bytes(part)?);
        let mut reader = Reader::from_str(&xml);
        reader.config_mut().expand_empty_elements = true;
        let mut open = vec![Element::default()];
        loop {
            match reader.read_event().ok().context(DAMAGED)? {
                Event::Start(tag) => {
                    let mut element = Element::of(&tag);
                    self.elements_left = self.elements_left.saturating_sub(1 + element.attributes.len() / 4);
                    ensure!(self.elements_left > 0 && open.len() < DEEPEST, "it is too long or too deeply nested");
                    if let Some(parent) = open.last_mut().filter(|_| element.name == "t") {
                        let raw = reader.read_text(tag.name()).ok().and_then(|raw| raw.decode().ok());
                        element.text =
                            raw.and_then(|raw| Some(escape::unescape(&raw).ok()?.into())).context(DAMAGED)?;
                        parent.children.push(element);
                    } else {
                        open.push(element);
                    }
                }
                Event::End(_) => {
                    let element = open.pop().context(DAMAGED)?;
                    open.last_mut().context(DAMAGED)?.children.push(element);
                }
                Event::Eof => return open.pop().filter(|_| open.is_empty()).context(DAMAGED),
                _ => {}
            }
        }
    }

    /// Those from `part`, or from the package itself if that is empty.
    pub fn links(&mut self, part: &str) -> Result<Vec<Link>> {
        let (folder, name) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
        let list = format!("{folder}_rels/{name}.rels");
        let list = if self.has(&list) { self.outermost(&list)? } else { Element::default() };
        let link = |link: &Element| {
            let target = link.get("Target")?;
            let target = target.strip_prefix("./").unwrap_or(target);
            Some(Link {
                id: link.get("Id")?.to_owned(),
                kind: link.get("Type").and_then(|kind| kind.rsplit('/').next()).unwrap_or("").to_owned(),
                part: target.strip_prefix('/').map_or(format!("{folder}{target}"), str::to_owned),
            })
        };
        Ok(list.children.iter().filter_map(link).collect())
    }
}

/// Names are without their prefixes: `p` for `w:p`.
#[derive(Default)]
pub struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    /// Only a `t` has any.
    pub text: String,
}

impl Element {
    fn of(tag: &BytesStart) -> Element {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let value = |raw: String| escape::unescape(&raw).map_or_else(|_| raw.clone(), String::from);
        let mut attributes = tag.attributes();
        let attributes = attributes.with_checks(false).map_while(Result::ok).take(64);
        Element {
            name: text(tag.local_name().as_ref()),
            attributes: attributes.map(|one| (text(one.key.local_name().as_ref()), value(text(&one.value)))).collect(),
            ..Element::default()
        }
    }

    pub fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == attribute).map(|(_, value)| &**value)
    }

    pub fn all<'a>(&'a self, name: &str) -> impl Iterator<Item = &'a Element> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The first down a path of names. Settings come first among an element's children, so the search is short.
    pub fn at(&self, path: &[&str]) -> Option<&Element> {
        path.iter().try_fold(self, |element, name| element.children.iter().take(100).find(|child| child.name == *name))
    }

    /// Word keeps most settings as the `val` of an element.
    pub fn value(&self, path: &[&str]) -> Option<&str> {
        self.at(path)?.get("val")
    }

    /// A switch that is there is on, unless it says otherwise.
    pub fn is_on(&self) -> bool {
        !matches!(self.get("val"), Some("0" | "false" | "off"))
    }
}
