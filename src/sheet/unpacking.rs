//! Measures a workbook before it is read, since by compression a small one can stand for a huge one.

use std::io::{self, BufReader, Cursor, Read};

use quick_xml::events::Event;
use zip::ZipArchive;

use super::grid::too_large;
use crate::diagnostic::{Fault, Result};

const MOST_UNPACKED: u64 = 100 << 20;

pub(super) enum Format {
    Xlsx {
        /// Whether it asks to be calculated when it is opened, as one does that a program wrote with 0 for each formula.
        uncalculated: bool,
    },
    Ods,
}

pub(super) fn damaged(name: &str, error: impl std::fmt::Display) -> Fault {
    Fault::new(format!("cannot read {name} as a workbook: {error}"))
        .help("save it again as xlsx, ods or CSV, with no password")
}

pub(super) fn checked_format(name: &str, bytes: &[u8]) -> Result<Format> {
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(name, error))?;
    let over = || too_large(name, "100 MB unpacked");
    if archive.decompressed_size().is_some_and(|stated| stated > MOST_UNPACKED.into()) {
        return Err(over());
    }
    // The stated sizes may be false.
    let mut room = MOST_UNPACKED;
    for part in 0..archive.len() {
        let part = archive.by_index(part).map_err(|error| damaged(name, error))?;
        let size = io::copy(&mut part.take(room + 1), &mut io::sink()).map_err(|error| damaged(name, error))?;
        room = room.checked_sub(size).ok_or_else(over)?;
    }
    if archive.by_name("content.xml").is_ok() {
        return Ok(Format::Ods);
    }
    Ok(Format::Xlsx { uncalculated: archive.by_name("xl/workbook.xml").is_ok_and(asks_for_calculation) })
}

fn asks_for_calculation(workbook: impl Read) -> bool {
    let (mut reader, mut buffer) = (quick_xml::Reader::from_reader(BufReader::new(workbook)), Vec::new());
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer) {
            Ok(Event::Start(element) | Event::Empty(element)) if element.local_name().as_ref() == "calcPr" => {
                let flag = element.try_get_attribute("fullCalcOnLoad").ok().flatten();
                return flag.is_some_and(|flag| matches!(&*flag.value, "1" | "true"));
            }
            Ok(Event::Eof) | Err(_) => return false,
            _ => {}
        }
    }
}
