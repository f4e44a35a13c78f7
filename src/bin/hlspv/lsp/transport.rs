//! JSON-RPC over standard input and output. Any thread may send.

use gen_lsp_types::json_rpc::{Error, Id};
use gen_lsp_types::{ErrorCodes, LspErrorCodes, Notification, Request};
use serde::Serialize;
use serde_json::Value;
use std::io::{self, BufRead, Read, Write};
use std::sync::atomic::{AtomicI64, Ordering};

/// The longest message, and the longest line of its header.
const MESSAGE_BYTES: u64 = 256 << 20;
const HEADER_BYTES: u64 = 8 << 10;

pub enum Message {
    Request {
        id: Id,
        method: String,
        params: Value,
    },
    Notification {
        method: String,
        params: Value,
    },
    /// It has no result if the request failed.
    Response {
        id: Id,
        result: Option<Value>,
    },
}

pub type Answer<T> = Result<T, Error>;

pub fn error(code: ErrorCodes, message: impl Into<String>) -> Error {
    Error { code, message: message.into(), data: None }
}

/// The request was in order, but cannot be done.
pub fn failed(message: impl Into<String>) -> Error {
    error(ErrorCodes::Custom(LspErrorCodes::RequestFailed.into()), message)
}

pub fn cancelled() -> Error {
    error(ErrorCodes::Custom(LspErrorCodes::RequestCancelled.into()), "the request was cancelled")
}

/// The next message, until the input ends. Each that is malformed gets an error, and is passed over.
pub fn receive(input: &mut impl BufRead) -> Option<Message> {
    loop {
        let parsed =
            read_body(input)?.and_then(|body| serde_json::from_slice(&body).map_err(|error| error.to_string()));
        match parsed.map_err(|message| (Id::Null, error(ErrorCodes::ParseError, message))).and_then(classify) {
            Ok(message) => return Some(message),
            Err((id, error)) => respond::<()>(id, Err(error)),
        }
    }
}

fn read_body(input: &mut impl BufRead) -> Option<Result<Vec<u8>, String>> {
    let (mut length, mut has_lines) = (None, false);
    loop {
        let mut line = Vec::new();
        (input.take(HEADER_BYTES).read_until(b'\n', &mut line).ok()? > 0).then_some(())?;
        let line = String::from_utf8_lossy(&line).trim().to_ascii_lowercase();
        // After a wrong length, the next header follows the rest of a body on its line.
        if let Some((_, value)) = line.rsplit_once("content-length:") {
            length = value.trim().parse::<u64>().ok();
        } else if line.is_empty() && has_lines {
            break;
        }
        has_lines |= !line.is_empty();
    }
    let Some(length) = length else { return Some(Err("the header has no valid `Content-Length`".into())) };
    if length > MESSAGE_BYTES {
        return Some(Err(format!("the message is longer than the limit of {} MiB", MESSAGE_BYTES >> 20)));
    }
    let mut body = Vec::new();
    (input.take(length).read_to_end(&mut body).ok()? as u64 == length).then_some(Ok(body))
}

fn classify(mut value: Value) -> Result<Message, (Id, Error)> {
    let is_response = value.get("result").or(value.get("error")).is_some();
    let has_failed = !value["error"].is_null();
    let mut take = |key| value.get_mut(key).map(Value::take);
    let (id, method, params, result) = (take("id"), take("method"), take("params"), take("result"));
    let invalid = |id, message| Err((id, error(ErrorCodes::InvalidRequest, message)));
    let Ok(id) = id.map(serde_json::from_value::<Id>).transpose() else {
        return invalid(Id::Null, "an id is an integer or a string");
    };
    let params = params.unwrap_or_default();
    match (id, method) {
        (Some(id), Some(Value::String(method))) => Ok(Message::Request { id, method, params }),
        (None, Some(Value::String(method))) => Ok(Message::Notification { method, params }),
        (Some(id), None) if is_response => Ok(Message::Response { id, result: result.filter(|_| !has_failed) }),
        (id, _) => invalid(id.unwrap_or(Id::Null), "a message is an object with a `method`, or with a `result`"),
    }
}

#[derive(Serialize)]
struct Envelope<T> {
    jsonrpc: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    id: Option<Id>,
    #[serde(skip_serializing_if = "Option::is_none")]
    method: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    params: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    result: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Error>,
}

impl<T: Serialize> Envelope<T> {
    const EMPTY: Self = Envelope { jsonrpc: "2.0", id: None, method: None, params: None, result: None, error: None };

    fn send(self) {
        // A client that no longer reads will close the input too, which ends the server.
        _ = serde_json::to_vec(&self).map(|body| write(&body));
    }
}

fn write(body: &[u8]) -> io::Result<()> {
    let mut out = io::stdout().lock();
    out.write_all(&[format!("Content-Length: {}\r\n\r\n", body.len()).as_bytes(), body].concat())?;
    out.flush()
}

pub fn respond<T: Serialize>(id: Id, answer: Answer<T>) {
    let (result, error) = answer.map_or_else(|error| (None, Some(error)), |result| (Some(result), None));
    Envelope { id: Some(id), result, error, ..Envelope::EMPTY }.send();
}

pub fn notify<N: Notification>(params: N::Params) {
    Envelope { method: Some(N::METHOD.to_string()), params: Some(params), ..Envelope::EMPTY }.send();
}

/// Gives the id that the client's response will have.
pub fn request<R: Request>(params: R::Params) -> Id {
    static NEXT: AtomicI64 = AtomicI64::new(0);
    let id = Id::String(format!("hlspv-{}", NEXT.fetch_add(1, Ordering::Relaxed)));
    let params = Some(params).filter(|_| size_of::<R::Params>() > 0);
    Envelope { id: Some(id.clone()), method: Some(R::METHOD.into()), params, ..Envelope::EMPTY }.send();
    id
}
