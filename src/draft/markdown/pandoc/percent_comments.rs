//! Pandoc reads Obsidian's `%% odds: ... %%` as words. This makes a comment of them again.

use serde_json::{Value, json};

use crate::diagnostic::Diagnostic;
use crate::draft::found::labelled_code;
use crate::draft::markdown::marks::{CLOSE, OPEN};

pub(super) fn restore(value: &mut Value) -> Result<(), Diagnostic> {
    match value {
        Value::Object(node) => {
            node.values_mut().try_for_each(restore)?;
            let alone = value["c"].as_array().is_some_and(|inlines| inlines.len() == 1);
            if alone && value["t"] == "Para" && value["c"][0]["t"] == "RawInline" && value["c"][0]["c"][0] == "html" {
                *value = json!({"t": "RawBlock", "c": value["c"][0]["c"].take()});
            }
        }
        Value::Array(items) => {
            items.iter_mut().try_for_each(restore)?;
            let mut at = 0;
            while at < items.len() {
                restore_at(items, at)?;
                at += 1;
            }
        }
        _ => {}
    }
    Ok(())
}

fn restore_at(inlines: &mut Vec<Value>, at: usize) -> Result<(), Diagnostic> {
    let Some(word) = inlines[at]["c"].as_str().filter(|_| inlines[at]["t"] == "Str") else { return Ok(()) };
    // The first of `50%%%` is the figure's own sign.
    let opens = |(before, rest)| Some((before, str::strip_prefix(rest, "%%").filter(|rest| !rest.starts_with('%'))?));
    let Some((before, rest)) = word.match_indices('%').map(|(at, _)| word.split_at(at)).find_map(opens) else {
        return Ok(());
    };
    let opening: String = inlines[at + 1..].iter().take(4).map_while(typed).collect();
    if labelled_code(&format!("{rest}{opening}")).is_none() {
        return Ok(());
    }
    let (mut inside, mut end) = (rest.to_owned(), at + 1);
    while !inside.contains("%%") {
        inside += &inlines.get(end).and_then(typed).ok_or_else(|| {
            Diagnostic::error(format!("Pandoc has taken some of `%%{inside}…` for Markdown"))
                .with_help("write this comment as <!-- odds: ... -->")
        })?;
        end += 1;
    }
    let (code, after) = inside.rsplit_once("%%").unwrap_or_default();
    let word = |text: &str| (!text.is_empty()).then(|| json!({"t": "Str", "c": text}));
    let comment = json!({"t": "RawInline", "c": ["html", format!("{OPEN}{code}{CLOSE}")]});
    let nodes: Vec<_> = [word(before), Some(comment), word(after)].into_iter().flatten().collect();
    inlines.splice(at..end, nodes);
    Ok(())
}

/// What the author typed for a node, where that is certain.
fn typed(inline: &Value) -> Option<String> {
    Some(match inline["t"].as_str()? {
        "Str" => inline["c"].as_str()?.replace('\u{a0}', " ").replace('’', "'"),
        "Space" => " ".to_owned(),
        "SoftBreak" => "\n".to_owned(),
        "Quoted" => {
            let quote = if inline["c"][0]["t"] == "DoubleQuote" { '"' } else { '\'' };
            format!("{quote}{}{quote}", inline["c"][1].as_array()?.iter().map(typed).collect::<Option<String>>()?)
        }
        _ => return None,
    })
}
