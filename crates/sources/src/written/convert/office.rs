//! Word and PowerPoint files.

use std::{
    collections::HashMap,
    io::{Cursor, Read},
};

use quick_xml::{
    Reader, XmlVersion,
    events::{BytesStart, Event},
};
use wherefore_schema::limits::{Limits, exceeded};
use zip::{ZipArchive, result::ZipError};

struct Package<'a> {
    archive: ZipArchive<Cursor<&'a [u8]>>,
    limits: &'a Limits,
    unpacked: u64,
}

impl<'a> Package<'a> {
    fn open(bytes: &'a [u8], limits: &'a Limits) -> Result<Package<'a>, String> {
        if bytes.starts_with(b"\xd0\xcf\x11\xe0") {
            return Err("this file has a password, or is in Office's old format; save a copy without either".into());
        }
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        Ok(Package { archive, limits, unpacked: 0 })
    }

    fn part(&mut self, name: &str) -> Result<Option<String>, String> {
        let entry = match self.archive.by_name(name) {
            Err(ZipError::FileNotFound) => return Ok(None),
            entry => entry.map_err(damaged)?,
        };
        let (limit, mut bytes) = (self.limits.document_bytes, Vec::new());
        entry.take((limit - self.unpacked).saturating_add(1)).read_to_end(&mut bytes).map_err(damaged)?;
        self.unpacked += bytes.len() as u64;
        if self.unpacked > limit {
            return Err(exceeded("this document, unpacked,", "document_bytes", format!("{limit} bytes")));
        }
        let xml = crate::decode::text(&bytes).into_owned();
        match is_deeper_than(&xml, self.limits.nesting) {
            true => Err(exceeded("the depth of nesting", "nesting", self.limits.nesting)),
            false => Ok(Some(xml)),
        }
    }

    fn required(&mut self, name: &str) -> Result<String, String> {
        self.part(name)?.ok_or_else(|| damaged(format!("it has no {name}")))
    }

    /// What a part refers to, by id.
    fn targets(&mut self, part: &str) -> Result<HashMap<String, String>, String> {
        let (folder, name) = part.rsplit_once('/').unwrap_or(("", part));
        let xml = self.part(&format!("{folder}/_rels/{name}.rels"))?.unwrap_or_default();
        let pairs =
            elements(&xml, "Relationship").filter_map(|tag| attribute(&tag, "Id").zip(attribute(&tag, "Target")));
        Ok(pairs.collect())
    }
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("this file is damaged: {cause}")
}

fn is_deeper_than(xml: &str, levels: usize) -> bool {
    let (mut reader, mut depth) = (Reader::from_str(xml), 0usize);
    while depth <= levels {
        match reader.read_event() {
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth = depth.saturating_sub(1),
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
    true
}

fn elements<'x>(xml: &'x str, name: &'x str) -> impl Iterator<Item = BytesStart<'x>> {
    let mut reader = Reader::from_str(xml);
    let events = std::iter::from_fn(move || reader.read_event().ok().filter(|event| *event != Event::Eof));
    events.filter_map(move |event| match event {
        Event::Start(tag) | Event::Empty(tag) if tag.local_name().as_ref() == name => Some(tag),
        _ => None,
    })
}

fn attribute(tag: &BytesStart<'_>, name: &str) -> Option<String> {
    let found = tag.try_get_attribute(name).ok()??;
    Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
}

pub fn docx(bytes: &[u8], limits: &Limits) -> Result<String, String> {
    const BODY: &str = "word/document.xml";
    let mut package = Package::open(bytes, limits)?;
    let xml = package.required(BODY)?;
    // A style's id is in the author's language; its name is not.
    let styles = package.part("word/styles.xml")?.unwrap_or_default();
    let named = |style: &str| {
        let id = style.split_once("w:styleId=\"")?.1.split('"').next()?;
        Some((id.to_string(), style.split_once("<w:name w:val=\"")?.1.split('"').next()?.to_string()))
    };
    let styles = styles.split("<w:style ").filter_map(named).collect();
    Writer { styles, targets: package.targets(BODY)?, ..Writer::default() }.markdown(&xml)
}

/// The slides in the order shown, each with its notes, parted by form feeds.
pub fn pptx(bytes: &[u8], limits: &Limits) -> Result<String, String> {
    const DECK: &str = "ppt/presentation.xml";
    let mut package = Package::open(bytes, limits)?;
    let (deck, parts) = (package.required(DECK)?, package.targets(DECK)?);
    let mut slides = Vec::new();
    for target in elements(&deck, "sldId").filter_map(|tag| parts.get(&attribute(&tag, "r:id")?)) {
        let part = format!("ppt/{}", target.trim_start_matches("/ppt/"));
        let (xml, targets) = (package.required(&part)?, package.targets(&part)?);
        let notes = targets.values().find_map(|target| target.split_once("notesSlides/"));
        let notes = notes.map(|(_, name)| package.part(&format!("ppt/notesSlides/{name}"))).transpose()?.flatten();
        let writer = Writer { targets, is_first_slide: slides.is_empty(), ..Writer::default() };
        slides.push(writer.markdown(&xml)? + &Writer::default().markdown(&notes.unwrap_or_default())?);
    }
    Ok(slides.join("\n\x0c\n\n"))
}

/// Both formats hold paragraphs (`p`) of text (`t`), and tables (`tbl`) of rows (`tr`) of cells (`tc`).
#[derive(Default)]
struct Writer {
    styles: HashMap<String, String>,
    targets: HashMap<String, String>,
    is_first_slide: bool,
    /// What has been written: the page's, then that of each open table, row and cell.
    open: Vec<String>,
    paragraph: String,
    prefix: String,
    /// Where the open link's label starts, and its address.
    link: Option<(usize, String)>,
    /// The kind of placeholder that the open shape is.
    shape: String,
    in_text: bool,
    in_fallback: bool,
}

impl Writer {
    fn markdown(mut self, xml: &str) -> Result<String, String> {
        let mut reader = Reader::from_str(xml);
        self.open.push(String::new());
        loop {
            match reader.read_event().map_err(damaged)? {
                Event::Eof => return Ok(self.open.concat()),
                // The same text again, for older programs.
                Event::End(tag) if tag.local_name().as_ref() == "Fallback" => self.in_fallback = false,
                _ if self.in_fallback => {}
                Event::Start(tag) => self.start(&tag),
                Event::Empty(tag) => {
                    self.start(&tag);
                    self.end(tag.local_name().as_ref());
                }
                Event::End(tag) => self.end(tag.local_name().as_ref()),
                Event::Text(text) if self.in_text => self.paragraph.push_str(&text.xml10_content()),
                Event::GeneralRef(entity) if self.in_text => {
                    let written = format!("&{};", entity.xml10_content());
                    self.paragraph.push_str(&quick_xml::escape::unescape(&written).unwrap_or_default());
                }
                _ => {}
            }
        }
    }

    fn start(&mut self, tag: &BytesStart<'_>) {
        match tag.local_name().as_ref() {
            "t" => self.in_text = true,
            "tab" => self.paragraph.push(' '),
            "br" | "cr" => self.paragraph.push('\n'),
            "tbl" | "tr" | "tc" => self.open.push(String::new()),
            "Fallback" => self.in_fallback = true,
            "ph" => self.shape = attribute(tag, "type").unwrap_or_default(),
            "numPr" if self.prefix.is_empty() => self.prefix = "- ".into(),
            "pStyle" => {
                let id = attribute(tag, "w:val").unwrap_or_default();
                let style = self.styles.get(&id).unwrap_or(&id).to_lowercase();
                self.prefix = match style.strip_prefix("heading").and_then(|level| level.trim().parse::<usize>().ok()) {
                    Some(level) => "#".repeat(level.clamp(1, 5) + 1) + " ",
                    None if style == "title" => "# ".into(),
                    None if style.starts_with("list") => "- ".into(),
                    None => String::new(),
                };
            }
            "hyperlink" => {
                let address = attribute(tag, "r:id").and_then(|id| self.targets.get(&id).cloned());
                self.link = address.map(|address| (self.paragraph.len(), address));
            }
            _ => {}
        }
    }

    fn end(&mut self, name: &str) {
        match name {
            "t" => self.in_text = false,
            "sp" => self.shape.clear(),
            "Fallback" => self.in_fallback = false,
            "hyperlink" => {
                if let Some((start, address)) = self.link.take() {
                    self.paragraph.insert(start, '[');
                    self.paragraph += &format!("]({})", address.replace(' ', "%20"));
                }
            }
            "p" => self.end_paragraph(),
            "tbl" | "tr" | "tc" if self.open.len() > 1 => {
                let content = self.open.pop().unwrap_or_default();
                self.write(&match name {
                    "tc" => super::cell(&content),
                    "tr" => format!("|{content}\n"),
                    _ => super::table(&content),
                });
            }
            _ => {}
        }
    }

    fn end_paragraph(&mut self) {
        let (text, prefix) = (std::mem::take(&mut self.paragraph), std::mem::take(&mut self.prefix));
        self.link = None;
        let prefix = match self.shape.as_str() {
            "sldNum" | "dt" | "ftr" | "hdr" => return,
            "title" | "ctrTitle" if self.is_first_slide => "# ",
            "title" | "ctrTitle" => "## ",
            _ => &prefix,
        };
        let text = if prefix.starts_with('#') { text.replace('\n', " ") } else { text };
        if !text.trim().is_empty() {
            self.write(&format!("{prefix}{}\n\n", text.trim()));
        }
    }

    fn write(&mut self, text: &str) {
        if let Some(open) = self.open.last_mut() {
            open.push_str(text);
        }
    }
}
