//! One HTML page that needs no other file.

use std::collections::HashMap;

use pulldown_cmark::{Event, Parser, Tag, TagEnd, html};

use super::fill::data_url;
use super::layout::{DIALECT, body_start, with_line_feeds};
use super::obsidian::highlights;
use crate::draft::found::{Edit, spliced};

const STYLE: &str = include_str!("page.css");

/// Finished Markdown as a page. `name` is its title if it has none. `read_image` gets a path as the draft gives it.
pub(crate) fn page(markdown: &str, name: &str, read_image: &mut dyn FnMut(&str) -> Option<Vec<u8>>) -> String {
    let markdown = with_line_feeds(markdown);
    let (front_matter, body) = markdown.split_at(body_start(&markdown));
    let tag = |at: usize, tag: &str| Edit { range: at..at + "==".len(), text: tag.to_owned() };
    let marks =
        highlights(body).into_iter().flat_map(|range| [tag(range.start, "<mark>"), tag(range.end - 2, "</mark>")]);
    let body = spliced(body, &marks.collect::<Vec<_>>());
    let mut events = with_captions(Parser::new_ext(&body, DIALECT));
    let first_heading = name_headings(&mut events);
    for event in &mut events {
        if let Event::Start(Tag::Image { dest_url, .. }) = event
            && let Some(media_type) = image_type(dest_url)
            && let Some(bytes) = read_image(&percent_encoding::percent_decode_str(dest_url).decode_utf8_lossy())
        {
            *dest_url = data_url(media_type, &bytes).into();
        }
    }
    let title = escaped(setting(front_matter, "title").or(first_heading.as_deref()).unwrap_or(name));
    let language =
        setting(front_matter, "lang").filter(|tag| tag.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'));
    let language = language.map(|tag| format!(" lang=\"{tag}\"")).unwrap_or_default();
    let mut page = format!(
        "<!DOCTYPE html>\n<html{language}>\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n<main>\n"
    );
    if setting(front_matter, "title").is_some_and(|title| Some(title) != first_heading.as_deref()) {
        page += &format!("<header>{title}</header>\n");
    }
    let mut content = String::new();
    html::push_html(&mut content, events.into_iter().flat_map(with_scrolling_tables));
    page + &without_comments(&content) + "</main>\n</body>\n</html>\n"
}

/// The author's notes are not for players, who can read a page's source.
fn without_comments(html: &str) -> String {
    /// In these, as in a browser, `<!--` starts no comment.
    const LITERAL: [&str; 3] = ["script", "style", "textarea"];
    let (lower, mut kept, mut done, mut at) = (html.to_ascii_lowercase(), String::new(), 0, 0);
    while let Some(start) = lower[at..].find('<').map(|found| at + found) {
        let rest = &lower[start + 1..];
        let past = |end: &str| rest.find(end).map_or(html.len(), |found| start + 1 + found + end.len());
        at = LITERAL.iter().find(|name| rest.starts_with(**name)).map_or(start + 1, |name| past(&format!("</{name}")));
        if rest.starts_with("!--") {
            kept += &html[done..start];
            // After a blank line in some other HTML, Markdown takes the end of the comment for words.
            at = past("-->").min(past("--&gt;"));
            done = at;
        }
    }
    kept + &html[done..]
}

/// The path of each picture, whether Markdown, HTML or Obsidian shows it.
pub(crate) fn images(draft: &str) -> Vec<String> {
    let draft = with_line_feeds(draft);
    let linked = Parser::new_ext(&draft, DIALECT).filter_map(|event| match event {
        Event::Start(Tag::Image { dest_url, .. }) => Some(dest_url.into_string()),
        _ => None,
    });
    let marked = ["src=", "![["].into_iter().flat_map(|mark| draft.split(mark).skip(1));
    let marked =
        marked.filter_map(|rest| rest.trim_start_matches(['"', '\'']).split(['"', '\'', '>', ']', '|']).next());
    let paths = linked.chain(marked.map(str::to_owned)).filter(|path| image_type(path).is_some());
    paths.map(|path| percent_encoding::percent_decode_str(&path).decode_utf8_lossy().into_owned()).collect()
}

/// A paragraph that is all bold, straight above a table, becomes its caption.
fn with_captions<'a>(parsed: impl Iterator<Item = Event<'a>>) -> Vec<Event<'a>> {
    let mut events: Vec<Event> = Vec::new();
    for event in parsed {
        let (
            Event::Start(Tag::Table(columns)),
            [before @ .., Event::End(TagEnd::Strong), Event::End(TagEnd::Paragraph)],
        ) = (&event, &events[..])
        else {
            events.push(event);
            continue;
        };
        let words = before.len() - before.iter().rev().take_while(|event| matches!(event, Event::Text(_))).count();
        if !matches!(before[..words], [.., Event::Start(Tag::Paragraph), Event::Start(Tag::Strong)]) {
            events.push(event);
            continue;
        }
        let last = events.len() - 1;
        events[words - 2] = Event::Start(Tag::Table(columns.clone()));
        events[words - 1] = Event::InlineHtml("<caption>".into());
        events[last - 1] = Event::InlineHtml("</caption>".into());
        events.pop();
    }
    events
}

/// A wide table scrolls on a small screen, rather than widening the page.
fn with_scrolling_tables(event: Event) -> impl Iterator<Item = Event> {
    let before = matches!(event, Event::Start(Tag::Table(_))).then(|| Event::Html("<div class=\"table\">".into()));
    let after = matches!(event, Event::End(TagEnd::Table)).then(|| Event::Html("</div>\n".into()));
    [before, Some(event), after].into_iter().flatten()
}

/// Gives each heading the id that GitHub would, so that links within the draft work. Returns the first one's text.
fn name_headings(events: &mut [Event]) -> Option<String> {
    let (mut first, mut taken) = (None, HashMap::new());
    for index in 0..events.len() {
        let [Event::Start(Tag::Heading { id, .. }), rest @ ..] = &mut events[index..] else { continue };
        let inside = rest.iter().take_while(|event| !matches!(event, Event::End(TagEnd::Heading(_))));
        let words = inside
            .filter_map(|event| if let Event::Text(text) | Event::Code(text) = event { Some(&**text) } else { None });
        let text: String = words.collect();
        let slug =
            text.to_lowercase().replace(' ', "-").replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "");
        let earlier = *taken.entry(slug.clone()).and_modify(|count| *count += 1).or_insert(0usize);
        id.get_or_insert(if earlier == 0 { slug } else { format!("{slug}-{earlier}") }.into());
        first.get_or_insert(text);
    }
    first
}

/// A one-line value at the top level of YAML or TOML front matter.
fn setting<'a>(front_matter: &'a str, key: &str) -> Option<&'a str> {
    let value =
        front_matter.lines().find_map(|line| line.strip_prefix(key)?.trim_start().strip_prefix([':', '=']))?.trim();
    let unquoted = ['"', '\''].into_iter().find_map(|quote| value.strip_prefix(quote)?.strip_suffix(quote));
    unquoted.or(Some(value).filter(|value| !value.is_empty() && !value.starts_with(['|', '>'])))
}

fn escaped(text: &str) -> String {
    let mut escaped = String::new();
    html::push_html(&mut escaped, [Event::Text(text.into())].into_iter());
    escaped
}

/// The media type of an image that lies in a file.
fn image_type(address: &str) -> Option<&'static str> {
    let (_, extension) = address.rsplit_once('.').filter(|_| !address.contains(':') && !address.starts_with("//"))?;
    Some(match extension.to_ascii_lowercase().as_str() {
        "png" => "image/png",
        "jpg" | "jpeg" => "image/jpeg",
        "gif" => "image/gif",
        "svg" => "image/svg+xml",
        "webp" => "image/webp",
        "avif" => "image/avif",
        _ => return None,
    })
}
