//! CSV and TSV. `chardetng` finds the encoding, and `csv_nose` the separator.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use csv_nose::Sniffer;
use encoding_rs::{Encoding, UTF_8};

use super::grid::{Grid, Stored};
use crate::diagnostic::{Fault, Result};

/// What the detectors see of a long file.
const SAMPLE_LINES: usize = 60;
const SAMPLE_BYTES: usize = 32 << 10;

pub(super) fn grid(name: &str, bytes: &[u8]) -> Result<Grid> {
    let text = decoded(bytes).replace("\r\n", "\n").replace('\r', "\n");
    if text.contains('\0') {
        return Err(Fault::new(format!("{name} has zero bytes in it, so it is not a text file or a workbook"))
            .help("save it as xlsx, ods or CSV (UTF-8)"));
    }
    let separator = separator(&text);
    let mut reader =
        csv::ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes());
    let (mut grid, mut record, mut row) = (Grid::new(name.to_owned(), Some(separator.into())), Default::default(), 0);
    loop {
        // The reader passes over empty lines, which a spreadsheet counts.
        row += 1 + text.bytes().skip(reader.position().byte() as usize).take_while(|&byte| byte == b'\n').count();
        if !reader.read_record(&mut record).map_err(|error| Fault::new(format!("cannot read {name}: {error}")))? {
            return Ok(grid);
        }
        record.iter().enumerate().try_for_each(|(column, field)| {
            // `="1-3"` is how a file keeps a spreadsheet from making a date of a text.
            let guarded = field.strip_prefix("=\"").and_then(|rest| rest.strip_suffix('"'));
            grid.add(row, column, guarded.filter(|text| !text.contains('"')).unwrap_or(field), Stored::Text)
        })?;
        if let Some(line) = grid.lines.last_mut().filter(|line| line.number == row) {
            line.fields = record.len();
        }
    }
}

fn decoded(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    let guess = || {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        let sample = &bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(100)..];
        detector.feed(&sample[..sample.len().min(SAMPLE_BYTES)], sample.len() <= SAMPLE_BYTES);
        detector.guess(None, Utf8Detection::Deny)
    };
    // A byte-order mark overrides either.
    if str::from_utf8(bytes).is_ok() { UTF_8 } else { guess() }.decode(bytes).0
}

/// The sniffer favours commas, and knows separators that no roster has, such as the space. So it is first shown the
/// text without those, and without the punctuation of `12,5` and `Cannon, heavy`.
fn separator(text: &str) -> u8 {
    let lines = text.split_inclusive('\n').filter(|line| !line.trim().is_empty()).take(SAMPLE_LINES);
    let sample: Vec<u8> = lines.flat_map(str::bytes).take(SAMPLE_BYTES).collect();
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b",;\t|\"\n.".contains(byte);
    let is_punctuation = |at: usize| {
        matches!(sample[at.saturating_sub(1)..], [b'0'..=b'9', b',', b'0'..=b'9', ..] | [_, b',' | b';', b' ', ..])
    };
    let sniffed = |with_punctuation: bool| {
        let shown = (0..sample.len()).filter(|&at| with_punctuation || !is_punctuation(at)).map(|at| sample[at]);
        let shown: Vec<u8> = shown.filter(is_plain).collect();
        let found = Sniffer::new().sniff_bytes(&shown).ok()?.dialect.delimiter;
        shown.contains(&found).then_some(found)
    };
    sniffed(false).or_else(|| sniffed(true)).unwrap_or(b',')
}
