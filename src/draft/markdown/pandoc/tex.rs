//! Signs that pdfLaTeX's text fonts lack, and that would stop it. Both answers and claimed figures hold them.

use serde_json::{Value, json};

/// Each with its mathematics, and its spelling in code.
const SIGNS: [(char, &str, &str); 9] = [
    ('≈', "\\approx", "~"),
    ('≤', "\\leq", "<="),
    ('≥', "\\geq", ">="),
    ('≠', "\\neq", "!="),
    ('−', "-", "-"),
    ('∞', "\\infty", "infinity"),
    ('″', "{}''", "\""),
    ('\u{2009}', "\\,", " "),
    ('\u{202f}', "\\,", " "),
];

/// Sets every such sign in the document's words as mathematics, and spells it out in code that oddsmith shows.
pub(super) fn make_safe(value: &mut Value) {
    match value {
        Value::Object(node) if node.get("t").is_some_and(|kind| kind == "CodeBlock") => {
            if let Some([attributes, Value::String(code)]) = value["c"].as_array_mut().map(Vec::as_mut_slice)
                && attributes[1][0] == "oddsmith"
            {
                *code = SIGNS.iter().fold(code.clone(), |code, (sign, _, spelt)| code.replace(*sign, spelt));
            }
        }
        Value::Object(node) => node.values_mut().for_each(make_safe),
        Value::Array(items) => {
            for mut item in std::mem::take(items) {
                match item["c"].as_str().filter(|word| item["t"] == "Str" && !word.is_ascii()) {
                    Some(word) => items.extend(parted(word)),
                    None => {
                        make_safe(&mut item);
                        items.push(item);
                    }
                }
            }
        }
        _ => {}
    }
}

fn parted(word: &str) -> Vec<Value> {
    let math = |c: char| SIGNS.iter().find(|(sign, ..)| *sign == c).map(|(_, math, _)| *math);
    let mut nodes = Vec::new();
    for part in word.split_inclusive(|c| math(c).is_some()) {
        let letters = part.trim_end_matches(|c| math(c).is_some());
        nodes.extend((!letters.is_empty()).then(|| json!({"t": "Str", "c": letters})));
        nodes.extend(
            part.chars().next_back().and_then(math).map(|tex| json!({"t": "Math", "c": [{"t": "InlineMath"}, tex]})),
        );
    }
    nodes
}
