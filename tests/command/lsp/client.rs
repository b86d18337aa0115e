//! The editor's end of the protocol.

use std::io::{BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

/// Only so that a broken server fails a test, and does not hang it.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Editor {
    pub folder: TempDir,
    server: Child,
    input: ChildStdin,
    output: Receiver<Value>,
    count: i64,
}

fn next_message(output: &mut impl std::io::BufRead) -> Option<Value> {
    let (mut header, mut blank) = (String::new(), String::new());
    output.read_line(&mut header).and_then(|_| output.read_line(&mut blank)).ok()?;
    let mut body = vec![0; header.strip_prefix("Content-Length: ")?.trim().parse().ok()?];
    output.read_exact(&mut body).ok()?;
    serde_json::from_slice(&body).ok()
}

impl Editor {
    pub fn among(files: &[(&str, &str)], options: &[&str]) -> Self {
        let folder = tempfile::Builder::new().prefix("règles d'été").tempdir().unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        let mut command = Command::new(crate::BINARY);
        let mut server = command.arg("lsp").args(options).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, mut replies) = (server.stdin.take().unwrap(), BufReader::new(server.stdout.take().unwrap()));
        let (sender, output) = channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| next_message(&mut replies)).try_for_each(|m| sender.send(m).ok())
        });
        let mut editor = Self { folder, server, input, output, count: 0 };
        editor.ask("initialize", json!({ "capabilities": {} }));
        editor
    }

    pub fn uri(&self, name: &str) -> String {
        let path = self.folder.path().join(name).to_str().unwrap().replace('\\', "/");
        let byte = |byte: u8| match byte {
            b'/' | b'.' | b'-' | b'_' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z' => char::from(byte).to_string(),
            _ => format!("%{byte:02X}"),
        };
        format!("file:///{}", path.trim_start_matches('/').bytes().map(byte).collect::<String>())
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.input.write_all(bytes).unwrap();
    }

    pub fn send(&mut self, body: &str) {
        self.write(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes());
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    #[track_caller]
    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        let mut passed = Vec::new();
        loop {
            let message = self.output.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("got only {passed:#?}"));
            if is_wanted(&message) {
                return message;
            }
            passed.push(message);
        }
    }

    /// The whole reply.
    #[track_caller]
    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.count += 1;
        let id = self.count;
        self.send(&json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }).to_string());
        self.wait_for(|message| message["id"] == id && message["method"].is_null())
    }

    /// The result of a request about a position, or about the lines from there on.
    #[track_caller]
    pub fn ask_at(&mut self, method: &str, name: &str, [line, character]: [u32; 2]) -> Value {
        let at = json!({ "line": line, "character": character });
        let range = json!({ "start": at, "end": { "line": 9999, "character": 0 } });
        let (document, context) = (json!({ "uri": self.uri(name) }), json!({ "diagnostics": [] }));
        let params = json!({ "textDocument": document, "position": at, "range": range, "context": context });
        self.ask(&format!("textDocument/{method}"), params)["result"].take()
    }

    pub fn open(&mut self, name: &str, text: &str) {
        let language = if Path::new(name).extension().is_some_and(|it| it == "md") { "markdown" } else { "oddsmith" };
        let document = json!({ "uri": self.uri(name), "languageId": language, "version": 0, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
    }

    pub fn edit(&mut self, name: &str, range: Value, text: &str) {
        self.count += 1;
        let (document, change) =
            (json!({ "uri": self.uri(name), "version": self.count }), json!({ "range": range, "text": text }));
        self.tell("textDocument/didChange", json!({ "textDocument": document, "contentChanges": [change] }));
    }

    /// The next list of this file's problems that has so many.
    #[track_caller]
    pub fn problems(&mut self, name: &str, count: usize) -> Value {
        let uri = self.uri(name);
        let fits = |params: &Value| params["uri"] == uri && params["diagnostics"].as_array().unwrap().len() == count;
        self.wait_for(|message| fits(&message["params"]))["params"]["diagnostics"].take()
    }

    /// Each hint's line and label, once no more than `unfinished` are being worked out.
    #[track_caller]
    pub fn hints(&mut self, name: &str, unfinished: usize) -> Vec<(u64, String)> {
        loop {
            let hints = self.ask_at("inlayHint", name, [0, 0]);
            let brief =
                |hint: &Value| (hint["position"]["line"].as_u64().unwrap(), hint["label"].as_str().unwrap().to_owned());
            let hints: Vec<_> = hints.as_array().unwrap().iter().map(brief).collect();
            if hints.iter().filter(|(_, label)| label == "…").count() <= unfinished {
                return hints;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub fn exit(mut self) -> Option<i32> {
        self.tell("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

pub fn span(line: u32, from: u32, to: u32) -> Value {
    json!({ "start": { "line": line, "character": from }, "end": { "line": line, "character": to } })
}
