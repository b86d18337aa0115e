//! The pictures and links of a draft, and those that lead nowhere.

use std::ops::Range;

use oddsmith::Source;
use oddsmith::draft::included;
use oddsmith_protocol::places::{Problem, Severity};
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use crate::files::{Folder, resolved};
use crate::places::Places;

struct Link {
    source: Source,
    range: Range<usize>,
    address: String,
    is_picture: bool,
}

impl Link {
    fn is_remote(&self) -> bool {
        self.address.contains(':') || self.address.starts_with("//")
    }

    /// What is wrong, and what to do. `page` is the draft's HTML.
    fn fault(&self, draft: &str, folder: &Folder, page: &str) -> Option<(String, &'static str)> {
        let address = &self.address;
        let (path, anchor) = address.split_once('#').unwrap_or((address, ""));
        let has = |path: &str| folder.files.contains_key(&resolved(path, draft));
        let is_named = |attribute| page.contains(&format!(" {attribute}=\"{anchor}\""));
        Some(match self.is_picture {
            true if address.starts_with("data:") || has(address) => return None,
            true if self.is_remote() => {
                ("a picture from the web is not shown".to_owned(), "save it as a file, and drop that here")
            }
            true => (format!("there is no picture named `{address}`"), "drop the file here, or mend its name"),
            // A book's chapters are published as HTML.
            false if self.is_remote() || has(path) || has(&path.replace(".html", ".md")) => return None,
            false if !path.is_empty() => {
                (format!("this links to `{path}`, and there is no such document"), "mend its name, or add the file")
            }
            false if ["", "top"].contains(&anchor) || is_named("id") || is_named("name") => return None,
            false => (
                format!("this links to `{address}`, and there is no such heading"),
                "write the heading in small letters, with a hyphen for each space",
            ),
        })
    }
}

/// Those of the draft, and of the files that it includes.
fn links(draft: &Source, folder: &Folder) -> Vec<Link> {
    let mut found = Vec::new();
    for source in std::iter::once(draft.clone()).chain(included(draft, folder)) {
        let options = Options::ENABLE_TABLES | Options::ENABLE_FOOTNOTES | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS;
        for (event, range) in Parser::new_ext(source.text(), options).into_offset_iter() {
            let (address, is_picture) = match event {
                Event::Start(Tag::Image { dest_url, .. }) => (dest_url, true),
                Event::Start(Tag::Link { dest_url, link_type, .. }) if link_type != LinkType::Email => {
                    (dest_url, false)
                }
                _ => continue,
            };
            let address = percent_decode_str(&address).decode_utf8_lossy().into_owned();
            found.push(Link { source: source.clone(), range, address, is_picture });
        }
    }
    found
}

/// The paths of its pictures, as it gives them.
pub fn pictures(draft: &Source, folder: &Folder) -> impl Iterator<Item = String> {
    links(draft, folder).into_iter().filter(|link| link.is_picture && !link.is_remote()).map(|link| link.address)
}

pub fn problems(draft: &Source, folder: &Folder, page: &str, places: &Places) -> Vec<Problem> {
    let problem = |link: Link| {
        let (message, help) = link.fault(draft.name(), folder, page)?;
        let place = places.in_source(&link.source, &link.range)?;
        let help = Some(help.to_owned());
        Some(Problem { place, severity: Severity::Warning, message, help, origin: None, fixes: Vec::new() })
    };
    links(draft, folder).into_iter().filter_map(problem).collect()
}
