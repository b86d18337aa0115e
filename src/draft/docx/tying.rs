//! Writes new comments into a document.

use std::ops::Range;

use quick_xml::escape::partial_escape;

use super::mending::{atoms_in, typed_in};
use super::package::{CONTENT_TYPES, Package, Part, relationships_of, resolved};
use super::runs::{AUTHOR, Added, Cut, Cutter};
use super::text::{Atom, AtomKind, Text};
use super::xml::{Element, WORD};
use crate::diagnostic::Diagnostic;
use crate::draft::found::{Edit, spliced};

/// The atoms at which a comment on these words would start and end. Word shows none in a header or a footer.
pub(super) fn ends<'a>(text: &'a Text, parts: &[Part], range: &Range<usize>) -> Option<[&'a Atom; 2]> {
    let is_text =
        |atom: &&Atom| atom.kind != AtomKind::Blank && parts[atom.part].xml.element(atom.element).name() == "t";
    let mut atoms = atoms_in(&text.atoms, range).iter().filter(is_text);
    let first = atoms.next().filter(|atom| !matches!(parts[atom.part].role.as_str(), "header" | "footer"))?;
    Some([first, atoms.rfind(|atom| atom.part == first.part).unwrap_or(first)])
}

/// Each part that changes or is new, by name, with its text.
pub(super) fn with_comments(
    comments: &[(Range<usize>, String)],
    text: &Text,
    parts: &[Part],
    cutter: &mut Cutter,
    package: &mut Package,
) -> Result<Vec<(String, String)>, Diagnostic> {
    let list = parts.iter().find(|part| part.role == "comments");
    let (mut cuts, mut written) = (Vec::new(), String::new());
    for (range, code) in comments {
        let Some([first, last]) = ends(text, parts, range) else { continue };
        let (id, w) = (cutter.new_id(), parts[first.part].xml.prefix());
        let mark = |name: &str| format!("<{w}comment{name} {w}id=\"{id}\"/>");
        let cut = |atom: &Atom, at, marks| Cut {
            part: atom.part,
            element: atom.element,
            removed: at..at,
            added: Added::Marks(marks),
        };
        cuts.push(cut(first, typed_in(first, range).start, mark("RangeStart")));
        cuts.push(cut(
            last,
            typed_in(last, range).end,
            format!("{}<{w}r>{}</{w}r>", mark("RangeEnd"), mark("Reference")),
        ));
        let w = list.map_or("w:", |list| list.xml.prefix());
        let paragraph = |line: &str| {
            format!("<{w}p><{w}r><{w}t xml:space=\"preserve\">{}</{w}t></{w}r></{w}p>", partial_escape(line))
        };
        let paragraphs: String = format!("odds: {code}").lines().map(paragraph).collect();
        written += &format!("<{w}comment {w}id=\"{id}\" {w}author=\"{AUTHOR}\">{paragraphs}</{w}comment>");
    }
    let mut changed = cutter.apply(parts, cuts);
    match list {
        Some(list) => changed.push(appended(list, &written)),
        None => changed.extend(first_comments(&parts[0], &written, package)?),
    }
    Ok(changed)
}

fn appended(part: &Part, content: &str) -> (String, String) {
    let (range, text) = part.xml.root().appending(content);
    (part.name.clone(), spliced(&part.xml.text, [&Edit { range, text }]))
}

/// The part for a document's comments, and the two lists that must name it.
fn first_comments(main: &Part, comments: &str, package: &mut Package) -> Result<Vec<(String, String)>, Diagnostic> {
    const KIND: &str = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml";
    const ROLES: [&str; 2] = [
        "http://schemas.openxmlformats.org/officeDocument/2006/relationships/comments",
        "http://purl.oclc.org/ooxml/officeDocument/relationships/comments",
    ];
    const DECLARATION: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\" standalone=\"yes\"?>\n";
    let (name, dialect) =
        (resolved("comments.xml", &main.name), usize::from(main.xml.root().opening_tag().contains(WORD[1])));
    let prefix = |root: Element| root.closing_tag().replace(root.local_name(), "").replace(['<', '/', '>'], "");
    let mut changed =
        vec![(name.clone(), format!("{DECLARATION}<w:comments xmlns:w=\"{}\">{comments}</w:comments>", WORD[dialect]))];
    let (list_name, whole_name) = (relationships_of(&main.name), format!("/{name}"));
    let entry = format!("Relationship Id=\"rIdOdds\" Type=\"{}\" Target=\"comments.xml\"", ROLES[dialect]);
    changed.push(match package.part(&list_name, "")? {
        Some(list) => appended(&list, &format!("<{}{entry}/>", prefix(list.xml.root()))),
        None => {
            let namespace = "http://schemas.openxmlformats.org/package/2006/relationships";
            (list_name, format!("{DECLARATION}<Relationships xmlns=\"{namespace}\"><{entry}/></Relationships>"))
        }
    });
    let lacks_it =
        |types: &Part| types.xml.root().children().all(|one| one.attribute("PartName").as_deref() != Some(&whole_name));
    if let Some(types) = package.part(CONTENT_TYPES, "")?.filter(lacks_it) {
        let entry = format!("<{}Override PartName=\"{whole_name}\" ContentType=\"{KIND}\"/>", prefix(types.xml.root()));
        changed.push(appended(&types, &entry));
    }
    Ok(changed)
}
