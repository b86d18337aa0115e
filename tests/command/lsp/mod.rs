//! `oddsmith lsp`.

mod client;

use serde_json::{Value, json};

use client::{Editor, span};

fn labels(hints: &[(u64, &str)]) -> Vec<(u64, String)> {
    hints.iter().map(|(line, label)| (*line, label.to_string())).collect()
}

#[test]
fn an_error_and_its_fix_are_placed_in_utf_16_units() {
    let mut editor = Editor::among(&[], &[]);
    editor.open("a.odds", "# é\r\nx = [\"🎲é\", 2 d6]\r\nP(d6 > 4)\r\n");
    let problems = editor.problems("a.odds", 1);
    assert_eq!((&problems[0]["range"]["start"]["line"], &problems[0]["severity"]), (&json!(1), &json!(1)));
    assert_eq!(editor.hints("a.odds", 0), labels(&[(2, "→ 33.33%")]));
    let actions = editor.ask_at("codeAction", "a.odds", [1, 0]);
    let edit = &actions[0]["edit"]["changes"][editor.uri("a.odds")][0];
    assert_eq!((&edit["range"], &edit["newText"]), (&span(1, 12, 16), &json!("2d6")));
    editor.edit("a.odds", edit["range"].clone(), "2d6");
    editor.problems("a.odds", 0);
}

#[test]
fn an_unsaved_buffer_counts_for_the_files_that_use_it_and_the_disk_again_once_it_is_closed() {
    let mut editor = Editor::among(&[("rules.odds", "veteran = d8\n")], &[]);
    editor.open("book.md", "<!-- odds: use \"rules.odds\" -->\n\nÇa gagne 56%<!-- odds: P(veteran > d6) -->.\n");
    editor.open("rules.odds", "veteran = d8\n");
    editor.problems("book.md", 0);
    editor.edit("rules.odds", span(0, 11, 12), "10");
    assert_eq!(editor.problems("book.md", 1)[0]["range"]["start"], json!({ "line": 2, "character": 9 }));
    let actions = editor.ask_at("codeAction", "book.md", [2, 0]);
    // A d10 beats a d6 in 39 ways of 60.
    assert!(actions[0]["edit"]["changes"][editor.uri("book.md")][0]["newText"].as_str().unwrap().starts_with("65"));
    assert_eq!(actions[1]["kind"], "source.fixAll");

    editor.tell("textDocument/didClose", json!({ "textDocument": { "uri": editor.uri("rules.odds") } }));
    editor.problems("book.md", 0);
    std::fs::write(editor.folder.path().join("rules.odds"), "veteran = d12\n").unwrap();
    editor.problems("book.md", 1);
}

#[test]
fn a_stale_figure_in_an_included_file_is_mended_there() {
    let mut editor = Editor::among(&[("part.md", "One.\n\nIt is 10%<!-- odds: P(d2 == 1) -->.\n")], &[]);
    editor.open("book.md", "# Book\n\n{{#include part.md}}\n");
    assert_eq!(editor.problems("book.md", 1)[0]["relatedInformation"][0]["location"]["uri"], editor.uri("part.md"));
    let changes = editor.ask_at("codeAction", "book.md", [0, 0])[0]["edit"]["changes"].take();
    assert_eq!(changes.as_object().unwrap().len(), 1);
    assert_eq!(changes[editor.uri("part.md")][0]["range"]["start"], json!({ "line": 2, "character": 6 }));
}

#[test]
fn a_runaway_rule_hides_nothing_and_an_edit_stops_it() {
    let mut editor = Editor::among(&[], &["--effort", "1000000"]);
    let runaway = "sum([sum([median((n)d100 + m) for n in 1..9999]) for m in 1..9999])";
    editor.open("a.odds", &format!("{runaway}\nmean(2d6)\ncheck 1 == 2\n"));
    editor.open("b.odds", "mean(d4)\n");
    assert_eq!(editor.hints("a.odds", 1), labels(&[(0, "…"), (1, "→ 7"), (2, "→ fails")]));
    assert_eq!(editor.hints("b.odds", 0), labels(&[(0, "→ 2.5")]));
    assert!(editor.ask_at("hover", "a.odds", [1, 1])["contents"]["value"].as_str().unwrap().contains("mean("));
    editor.edit("a.odds", span(0, 0, 999), "mean(d6)");
    assert_eq!(editor.hints("a.odds", 0)[0].1, "→ 3.5");
}

#[test]
fn a_name_leads_to_its_definition_through_use() {
    let mut editor = Editor::among(&[("rules.odds", "# Seasoned *twice*.\n\"🎲\"; skill = 3\n")], &[]);
    let script = "use \"rules.odds\"\nbucket 9 skill+\nf(skill) = skill\nn = 1\nn + 1\nn = 2\n{skill: 1}.skill\n";
    editor.open("a.odds", script);
    let found = editor.ask_at("definition", "a.odds", [1, 11]);
    assert_eq!(found, json!({ "uri": editor.uri("rules.odds"), "range": span(1, 6, 15) }));
    assert_eq!(editor.ask_at("definition", "a.odds", [0, 7])["uri"], editor.uri("rules.odds"));
    assert_eq!(editor.ask_at("definition", "a.odds", [4, 0])["range"], span(3, 0, 5));
    for hidden in [[2, 13], [6, 13]] {
        assert_eq!(editor.ask_at("definition", "a.odds", hidden), Value::Null);
    }

    editor.open("b.md", "Été.\n\n<!-- odds: hit = d6 > 3 -->\n\nÉ 50%<!-- odds: P(hit) -->\n");
    assert_eq!(editor.ask_at("definition", "b.md", [4, 19])["range"], span(2, 11, 23));
    assert_eq!(editor.ask_at("hover", "b.md", [0, 1]), Value::Null);
}

#[test]
fn completion_knows_locals_fields_and_files() {
    let mut editor = Editor::among(&[("army list.csv", "Name\nLevy\n")], &[]);
    editor.open("a.odds", "bonus_max = 5\nunit = {move: 6}\nf(bonus) = bon\nunit.mo\nsheet(\"ar\nmean(");
    let mut words = |at| {
        let items = editor.ask_at("completion", "a.odds", at)["items"].take();
        items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap().to_owned()).collect::<Vec<_>>()
    };
    assert_eq!(words([2, 14]), ["bonus", "bonus_max"]);
    assert_eq!(words([3, 7]), ["move"]);
    assert_eq!(words([4, 9]), ["army list.csv"]);
    let signature = editor.ask_at("signatureHelp", "a.odds", [5, 5]);
    assert!(signature["signatures"][0]["label"].as_str().unwrap().starts_with("mean("));
}

#[test]
fn only_the_code_of_a_draft_is_coloured() {
    let mut editor = Editor::among(&[], &[]);
    editor.open("a.md", "2d6 is prose.\n\n🎲 7<!-- odds: mean(2d6) -->\n");
    let data = editor.ask_at("semanticTokens/full", "a.md", [0, 0])["data"].take();
    assert_eq!(data, json!([2, 15, 4, 8, 0, 0, 5, 3, 1, 0]));
}

#[test]
fn a_malformed_message_gets_an_error_and_the_server_goes_on() {
    let mut editor = Editor::among(&[], &[]);
    let framed = |body: &[u8]| [format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat();
    let cases: [(Vec<u8>, i32); 7] = [
        (framed(b"{\"id\": 1,"), -32700),
        (framed(b"\"\xff\""), -32700),
        (framed(b"[]"), -32600),
        (framed(br#"{"id": 1.5, "method": "shutdown"}"#), -32600),
        (b"Content-Length: 99999999999999\r\n\r\n".to_vec(), -32700),
        (b"Content-Length: many\r\n\r\n".to_vec(), -32700),
        (b"Content-Type: text\r\n\r\n{\"no\": \"length\"}".to_vec(), -32700),
    ];
    for (bytes, code) in cases {
        editor.write(&bytes);
        assert_eq!(editor.wait_for(|_| true)["error"]["code"], code, "{}", String::from_utf8_lossy(&bytes));
    }
    assert_eq!(editor.ask("textDocument/hover", json!({ "position": 3 }))["error"]["code"], -32602);
    assert_eq!(editor.ask("no/such", json!({}))["error"]["code"], -32601);
    editor.tell("textDocument/didChange", json!(7));
    editor.edit("never opened.odds", span(0, 0, 0), "1");
    editor.open("a.odds", "é");
    editor.edit(
        "a.odds",
        json!({ "start": { "line": 0, "character": 0 }, "end": { "line": 9, "character": 9 } }),
        "1 + 1",
    );
    assert_eq!(editor.hints("a.odds", 0), labels(&[(0, "→ 2")]));
    assert_eq!(editor.ask("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(editor.exit(), Some(0));
    assert_eq!(Editor::among(&[], &[]).exit(), Some(1));
}

#[test]
#[ignore = "needs Neovim 0.12"]
fn neovim_works_with_the_manuals_set_up() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let manual = std::fs::read_to_string(root.join("docs/editors.md")).unwrap();
    let set_up = manual.split("```lua\n").nth(1).and_then(|rest| rest.split("```").next()).unwrap();
    let folder = tempfile::Builder::new().prefix("règles ").tempdir().unwrap();
    std::fs::write(folder.path().join("init.lua"), set_up).unwrap();
    let command = std::path::Path::new(crate::BINARY).parent().unwrap().to_owned();
    let path =
        std::iter::once(command).chain(std::env::split_paths(&std::env::var_os("PATH").unwrap()).collect::<Vec<_>>());
    let mut neovim = assert_cmd::Command::new("nvim");
    neovim
        .args(["--headless", "-n", "-i", "NONE", "-u", "init.lua", "-l"])
        .arg(root.join("tests/command/lsp/neovim.lua"));
    neovim.env("PATH", std::env::join_paths(path).unwrap()).env("XDG_STATE_HOME", folder.path()).current_dir(&folder);
    let ran = crate::Ran::from(neovim.timeout(std::time::Duration::from_secs(300)).output().unwrap());
    assert_eq!((ran.status, &*ran.out), (Some(0), "all is well\n"), "{}", ran.err);
}
