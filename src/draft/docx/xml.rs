//! A part's XML as a tree that knows the bytes of each element, so that a change leaves all the others as they were.

use std::borrow::Cow;
use std::ops::Range;

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::Event;
use quick_xml::events::attributes::Attributes;

/// WordprocessingML's namespace: the usual one, and that of "Strict Open XML".
pub(super) const WORD: [&str; 2] = [
    "http://schemas.openxmlformats.org/wordprocessingml/2006/main",
    "http://purl.oclc.org/ooxml/wordprocessingml/main",
];
const DEEPEST: usize = 250;
const MOST_ELEMENTS: usize = 10_000_000;

#[derive(Debug)]
pub(super) struct Xml {
    pub text: String,
    /// In the order in which they open.
    nodes: Vec<Node>,
    /// What stands before the names of WordprocessingML, such as `w:`.
    prefixes: Vec<String>,
}

#[derive(Debug)]
struct Node {
    outer: Range<u32>,
    inner: Range<u32>,
    name_length: u32,
    parent: u32,
    /// The first node that is not inside it.
    after: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    xml: &'a Xml,
    pub index: u32,
}

fn wide(range: &Range<u32>) -> Range<usize> {
    range.start as usize..range.end as usize
}

fn local(name: &str) -> &str {
    name.bytes().position(|byte| byte == b':').map_or(name, |colon| &name[colon + 1..])
}

impl Xml {
    pub fn parse(text: String) -> Result<Self, String> {
        let body = text.trim_start_matches('\u{feff}');
        let (mut reader, start) = (Reader::from_str(body), (text.len() - body.len()) as u32);
        let (mut nodes, mut open, mut at) = (Vec::<Node>::new(), Vec::new(), start);
        loop {
            let event = reader.read_event().map_err(|error| error.to_string())?;
            let (end, index) = (start + reader.buffer_position() as u32, nodes.len() as u32);
            match &event {
                Event::Start(tag) | Event::Empty(tag) => {
                    let (name_length, parent) = (tag.name().0.len() as u32, open.last().copied().unwrap_or(index));
                    nodes.push(Node { outer: at..end, inner: end..end, name_length, parent, after: index + 1 });
                    open.extend(matches!(event, Event::Start(_)).then_some(index));
                }
                Event::End(_) => {
                    let node = &mut nodes[open.pop().ok_or("a tag closes nothing")? as usize];
                    (node.inner.end, node.outer.end, node.after) = (at, end, index);
                }
                Event::Eof if open.is_empty() && !nodes.is_empty() => break,
                Event::Eof => return Err("it stops in the middle".to_owned()),
                _ => {}
            }
            if open.len() > DEEPEST || nodes.len() > MOST_ELEMENTS {
                return Err(format!("it passes the limit of 10 million elements, nested {DEEPEST} deep"));
            }
            at = end;
        }
        let mut xml = Self { text, nodes, prefixes: Vec::new() };
        let declared = xml.root().attributes().filter(|(_, value)| WORD.contains(&&**value));
        let prefixes = declared.filter_map(|(name, _)| name.strip_prefix("xmlns"));
        xml.prefixes =
            prefixes.map(|name| name.strip_prefix(':').map(|name| format!("{name}:")).unwrap_or_default()).collect();
        Ok(xml)
    }

    pub fn root(&self) -> Element<'_> {
        self.element(0)
    }

    pub fn element(&self, index: u32) -> Element<'_> {
        Element { xml: self, index }
    }

    /// For new elements and their attributes, which cannot do without one.
    pub fn prefix(&self) -> &str {
        self.prefixes.iter().find(|prefix| !prefix.is_empty()).map_or("", |prefix| prefix)
    }
}

impl<'a> Element<'a> {
    fn node(self) -> &'a Node {
        &self.xml.nodes[self.index as usize]
    }

    fn full_name(self) -> &'a str {
        let start = self.node().outer.start as usize + 1;
        &self.xml.text[start..start + self.node().name_length as usize]
    }

    /// Without its prefix, whatever the namespace.
    pub fn local_name(self) -> &'a str {
        local(self.full_name())
    }

    /// Empty unless it is WordprocessingML.
    pub fn name(self) -> &'a str {
        let (full, name) = (self.full_name(), self.local_name());
        if self.xml.prefixes.iter().any(|prefix| *prefix == full[..full.len() - name.len()]) { name } else { "" }
    }

    pub fn range(self) -> Range<usize> {
        wide(&self.node().outer)
    }

    pub fn outer(self) -> &'a str {
        &self.xml.text[self.range()]
    }

    pub fn opening_tag(self) -> &'a str {
        &self.xml.text[wide(&(self.node().outer.start..self.node().inner.start))]
    }

    pub fn closing_tag(self) -> String {
        format!("</{}>", self.full_name())
    }

    /// The bytes to replace, and with what, so that `content` comes last inside it.
    pub fn appending(self, content: &str) -> (Range<usize>, String) {
        let Node { outer, inner, .. } = self.node();
        match inner.end == outer.end {
            true => (wide(&(outer.end - 2..outer.end)), format!(">{content}{}", self.closing_tag())),
            false => (wide(&(inner.end..inner.end)), content.to_owned()),
        }
    }

    fn attributes(self) -> impl Iterator<Item = (&'a str, Cow<'a, str>)> {
        let tag = self.opening_tag();
        let inside = tag[1..tag.len() - 1].trim_end_matches('/');
        let mut attributes = Attributes::new(inside, self.node().name_length as usize);
        attributes.with_checks(false);
        attributes.map_while(Result::ok).map(|attribute| (attribute.key.0, attribute.value))
    }

    /// By its name without a prefix, and as it is written.
    pub fn attribute(self, name: &str) -> Option<Cow<'a, str>> {
        self.attributes().find(|(key, _)| local(key) == name).map(|(_, value)| value)
    }

    /// With another value for one attribute, or without it.
    pub fn opening_tag_with(self, name: &str, new: Option<&str>) -> String {
        let kept = self.attributes().filter_map(|(key, old)| {
            let value = if local(key) == name { new? } else { &*old };
            Some(format!(" {key}=\"{}\"", value.replace('"', "&quot;")))
        });
        let end = if self.opening_tag().ends_with("/>") { "/>" } else { ">" };
        format!("<{}{}{end}", self.full_name(), kept.collect::<String>())
    }

    pub fn parent(self) -> Self {
        self.xml.element(self.node().parent)
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        let inside = move |index: u32| (index < self.node().after).then(|| self.xml.element(index));
        std::iter::successors(inside(self.index + 1), move |child| inside(child.node().after))
    }

    /// The sibling before it.
    pub fn previous(self) -> Option<Self> {
        let mut before = self.xml.element(self.index.checked_sub(1).filter(|&index| index != self.node().parent)?);
        while before.node().parent != self.node().parent && before.node().parent != before.index {
            before = before.parent();
        }
        Some(before)
    }

    pub fn is_last(self) -> bool {
        self.node().after == self.parent().node().after
    }

    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index + 1..self.node().after).map(move |index| self.xml.element(index))
    }

    pub fn child(self, name: &str) -> Option<Self> {
        self.children().find(|child| child.name() == name)
    }

    /// One of the properties that its first child lists, as `pPr` does for a paragraph.
    pub fn property(self, list: &str, name: &str) -> Option<Self> {
        self.children().take(2).find(|child| child.name() == list)?.child(name)
    }

    pub fn value(self) -> Option<Cow<'a, str>> {
        self.attribute("val")
    }

    /// Whether a switch such as `<w:b/>` is on.
    pub fn is_on(self) -> bool {
        !matches!(self.value().as_deref(), Some("0" | "false" | "off" | "none"))
    }

    pub fn text(self) -> Cow<'a, str> {
        let inner = &self.xml.text[wide(&self.node().inner)];
        match inner.strip_prefix("<![CDATA[").and_then(|rest| rest.strip_suffix("]]>")) {
            Some(literal) => literal.into(),
            None => unescape(inner).unwrap_or(inner.into()),
        }
    }
}
