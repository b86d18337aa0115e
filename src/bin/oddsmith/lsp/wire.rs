//! Messages in and out. `lsp_server`'s own reader gives up at the first malformed one, so they are framed here.

use std::io::{self, BufRead, Read, Write};

use lsp_server::{ErrorCode, Message, Notification};
use serde_json::{Value, json};

/// Room for the longest file that the command reads, with its escapes.
const MOST_BYTES: u64 = 256 << 20;

/// The next sound message, or None at the end. Each malformed one before it gets an error.
pub(super) fn receive(input: &mut impl BufRead) -> io::Result<Option<Message>> {
    let (mut length, mut is_begun) = (None, false);
    loop {
        let mut line = Vec::new();
        if input.by_ref().take(MOST_BYTES).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        // The body of a message that gave no length runs into the next one's header.
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse::<u64>().ok().filter(|&length| length <= MOST_BYTES);
        }
        if !line.is_empty() {
            is_begun = true;
        } else if let (true, Some(length)) = (is_begun, length.take()) {
            let mut body = Vec::new();
            input.by_ref().take(length).read_to_end(&mut body)?;
            if let Some(message) = understood(&body) {
                return Ok(Some(message));
            }
            is_begun = false;
        } else if std::mem::take(&mut is_begun) {
            refuse(&Value::Null, ErrorCode::ParseError, "a message needs a Content-Length of at most 256 MB");
        }
    }
}

fn understood(body: &[u8]) -> Option<Message> {
    let json: Value = serde_json::from_slice(body)
        .map_err(|error| refuse(&Value::Null, ErrorCode::ParseError, &format!("this is not JSON: {error}")))
        .ok()?;
    let (id, has_method) = (json.get("id").cloned(), json.get("method").is_some());
    match (serde_json::from_value(json), id) {
        (Ok(message @ Message::Request(_)), _) | (Ok(message @ Message::Notification(_)), None) => Some(message),
        // No reply to us needs reading, and answering one could start an endless exchange.
        (_, Some(_)) if !has_method => None,
        (_, id) => {
            let id = id.filter(|id| id.is_number() || id.is_string()).unwrap_or_default();
            refuse(&id, ErrorCode::InvalidRequest, "this is no request or notification");
            None
        }
    }
}

/// A `Response` cannot have the null id of a message that could not be read.
fn refuse(id: &Value, code: ErrorCode, why: &str) {
    let body = json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code as i32, "message": why } }).to_string();
    let mut output = io::stdout().lock();
    _ = write!(output, "Content-Length: {}\r\n\r\n{body}", body.len()).and_then(|()| output.flush());
}

/// If the editor has gone, the end of the input soon says so.
pub(super) fn send(message: impl Into<Message>) {
    _ = message.into().write(&mut io::stdout().lock());
}

/// For a mistake in a notification, which can have no reply.
pub(super) fn log(text: &str) {
    send(Notification::new("window/logMessage".to_owned(), json!({ "type": 1, "message": text })));
}
