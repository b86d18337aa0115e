//! The zip archive that a `.docx` is, and the relationships that say which part is which (ECMA-376, part 2).

use std::io::{Cursor, Read, Write};

use percent_encoding::percent_decode_str;
use zip::result::ZipResult;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::xml::Xml;
use crate::diagnostic::Diagnostic;

/// The largest document that is read, packed or unpacked. A host need read no more than one byte past it.
pub const MOST_BYTES: usize = 500 << 20;
/// Pictures are never unpacked, but the XML is held whole.
const MOST_TEXT_BYTES: u64 = 100 << 20;
pub(super) const CONTENT_TYPES: &str = "[Content_Types].xml";

#[derive(Debug)]
pub(super) struct Part {
    pub name: String,
    /// The last word of its relationship's type, such as `footnotes`.
    pub role: String,
    pub xml: Xml,
}

pub(super) struct Package<'a> {
    name: &'a str,
    archive: ZipArchive<Cursor<&'a [u8]>>,
    room: u64,
}

/// An error that tells how to save a `.docx`, for a file that its name or its first bytes show to be some other kind
/// of document.
pub fn refusal(name: &str, bytes: &[u8]) -> Option<Diagnostic> {
    const FROM_WORD: &str = "open it in Word, choose File > Save As, and pick Word Document (.docx)";
    const FROM_WRITER: &str = "open it in LibreOffice, choose File > Save As, and pick Word 2007-365 (.docx)";
    let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase()).unwrap_or_default();
    let is_compound = bytes.starts_with(b"\xD0\xCF\x11\xE0");
    let is_open_document = bytes.get(30..).is_some_and(|rest| rest.starts_with(b"mimetypeapplication/vnd.oasis"));
    let (what, help) = match extension.as_str() {
        "gdoc" => ("only a link to a Google Doc", "open it, and choose File > Download > Microsoft Word (.docx)"),
        "pages" => ("a Pages document", "open it, and choose File > Export To > Word, to save a .docx"),
        _ if extension == "pdf" || bytes.starts_with(b"%PDF") => {
            ("a PDF, which cannot be mended", "open the document that it was made from, and save that as .docx")
        }
        _ if extension == "odt" || is_open_document => ("an OpenDocument file", FROM_WRITER),
        _ if extension == "rtf" || bytes.starts_with(br"{\rtf") => ("in Rich Text Format", FROM_WORD),
        "doc" => ("in Word's old format", FROM_WORD),
        _ if is_compound => (
            "encrypted with a password, or in Word's old format",
            "in Word, clear the password under File > Info > Protect Document, and save it as .docx",
        ),
        _ => return None,
    };
    Some(Diagnostic::error(format!("{name} is {what}")).with_help(help))
}

fn damaged(name: &str, why: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("cannot read {name} as a Word document: {why}"))
        .with_help("open it in your word processor, and save it again as .docx")
}

fn too_large(name: &str, limit: &str) -> Diagnostic {
    Diagnostic::error(format!("{name} passes the limit of {limit}")).with_help("split it into several documents")
}

/// The part that lists another's relationships.
pub(super) fn relationships_of(part: &str) -> String {
    let (folder, file) = part.split_at(part.rfind('/').map_or(0, |slash| slash + 1));
    format!("{folder}_rels/{file}.rels")
}

/// The part that a relationship of `from` names.
pub(super) fn resolved(target: &str, from: &str) -> String {
    let target = percent_decode_str(target).decode_utf8_lossy();
    let mut path: Vec<_> = if target.starts_with('/') { Vec::new() } else { from.split('/').collect() };
    path.pop();
    for step in target.split('/') {
        match step {
            "" | "." => {}
            ".." => _ = path.pop(),
            _ => path.push(step),
        }
    }
    path.join("/")
}

impl<'a> Package<'a> {
    pub fn open(name: &'a str, bytes: &'a [u8]) -> Result<Self, Diagnostic> {
        refusal(name, bytes).map_or(Ok(()), Err)?;
        let over = || too_large(name, "500 MB unpacked");
        (bytes.len() <= MOST_BYTES).then_some(()).ok_or_else(over)?;
        let archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(name, error))?;
        match archive.decompressed_size() {
            Some(stated) if stated > MOST_BYTES as u128 => Err(over()),
            _ => Ok(Self { name, archive, room: MOST_TEXT_BYTES }),
        }
    }

    /// The main document, and then the parts of these roles that it refers to.
    pub fn parts(&mut self, roles: &[&str]) -> Result<Vec<Part>, Diagnostic> {
        let main = self.related("", &["officeDocument"])?.into_iter().find(|part| part.xml.root().name() == "document");
        let main = main.ok_or_else(|| damaged(self.name, "it holds no text document"))?;
        let others = self.related(&main.name, roles)?;
        Ok([main].into_iter().chain(others).collect())
    }

    fn related(&mut self, from: &str, roles: &[&str]) -> Result<Vec<Part>, Diagnostic> {
        let (mut parts, list) = (Vec::<Part>::new(), self.part(&relationships_of(from), "")?);
        for relationship in list.iter().flat_map(|list| list.xml.root().children()) {
            let [kind, target] = ["Type", "Target"].map(|name| relationship.attribute(name).unwrap_or_default());
            let (role, name) = (kind.rsplit('/').next().unwrap_or_default(), resolved(&target, from));
            if roles.contains(&role) && parts.iter().all(|known| !known.name.eq_ignore_ascii_case(&name)) {
                parts.extend(self.part(&name, role)?);
            }
        }
        Ok(parts)
    }

    pub fn part(&mut self, wanted: &str, role: &str) -> Result<Option<Part>, Diagnostic> {
        let is_it = |index: &usize| {
            self.archive.name_for_index(*index).is_some_and(|it| it.is_ok_and(|it| it.eq_ignore_ascii_case(wanted)))
        };
        let Some(index) = self.archive.index_for_name(wanted).or_else(|| (0..self.archive.len()).find(is_it)) else {
            return Ok(None);
        };
        let (document, room) = (self.name, self.room);
        let over = || too_large(document, "100 MB of unpacked text");
        let file = self.archive.by_index(index).map_err(|error| damaged(document, error))?;
        let (name, stated) = (file.name().map_err(|error| damaged(document, error))?.into_owned(), file.size());
        let mut bytes = Vec::with_capacity(if stated <= room { stated as usize } else { return Err(over()) });
        // The stated size may be false.
        file.take(room + 1).read_to_end(&mut bytes).map_err(|error| damaged(document, error))?;
        self.room = room.checked_sub(bytes.len() as u64).ok_or_else(over)?;
        let xml = String::from_utf8(bytes).map_err(|_| "it is not UTF-8".to_owned()).and_then(Xml::parse);
        let xml = xml.map_err(|why| damaged(document, format_args!("in {name}, {why}")))?;
        Ok(Some(Part { name, role: role.to_owned(), xml }))
    }

    /// With these parts changed or added. The others are copied without being unpacked.
    pub fn with(mut self, mut changed: Vec<(String, String)>) -> Result<Vec<u8>, Diagnostic> {
        // Growing would hold the pictures twice over.
        let size =
            self.archive.central_directory_start() as usize + changed.iter().map(|(_, text)| text.len()).sum::<usize>();
        let mut write = || -> ZipResult<_> {
            let mut writer = ZipWriter::new(Cursor::new(Vec::with_capacity(size + (1 << 20))));
            let add = |writer: &mut ZipWriter<_>, (name, text): (String, String)| -> ZipResult<()> {
                writer.start_file(name, SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Deflated))?;
                Ok(writer.write_all(text.as_bytes())?)
            };
            for index in 0..self.archive.len() {
                let file = self.archive.by_index_raw(index)?;
                match changed.iter().position(|(name, _)| file.name().is_ok_and(|own| own == *name)) {
                    Some(at) => add(&mut writer, changed.remove(at))?,
                    None => writer.raw_copy_file(file)?,
                }
            }
            changed.drain(..).try_for_each(|part| add(&mut writer, part))?;
            Ok(writer.finish()?.into_inner())
        };
        write().map_err(|error| damaged(self.name, error))
    }
}
