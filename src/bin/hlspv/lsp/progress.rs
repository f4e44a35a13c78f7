//! Tells the client how far some work has got.

use super::disk::locked;
use super::transport::{notify, request};
use gen_lsp_types::json_rpc::Id;
use gen_lsp_types::*;
use std::cell::Cell;
use std::sync::Mutex;

/// The tokens that the client has not accepted, and which must not be used.
static HELD: Mutex<Vec<Held>> = Mutex::new(Vec::new());

struct Held {
    request: Id,
    token: ProgressToken,
    /// What to send once it has.
    waiting: Vec<ProgressParams>,
}

/// Hears that the client has granted a request, which may be one for a token.
pub fn grant(request: &Id) {
    let mut held = locked(&HELD);
    held.extract_if(.., |it| it.request == *request).flat_map(|it| it.waiting).for_each(notify::<ProgressNotification>);
}

/// It ends when it is dropped.
pub struct Progress {
    token: ProgressToken,
    percentage: Cell<u32>,
}

impl Progress {
    /// For the token that came with a request.
    pub fn begin(token: ProgressToken, title: &str) -> Self {
        let progress = Progress { token, percentage: Cell::new(0) };
        progress.send(WorkDoneProgressBegin {
            title: title.into(),
            cancellable: Some(true),
            message: None,
            percentage: Some(0),
        });
        progress
    }

    /// For work that the server has begun by itself.
    pub fn create(name: String, title: &str) -> Self {
        let mut held = locked(&HELD);
        let id = request::<WorkDoneProgressCreateRequest>(WorkDoneProgressCreateParams { token: name.clone().into() });
        held.push(Held { request: id, token: name.clone().into(), waiting: Vec::new() });
        drop(held);
        Progress::begin(name.into(), title)
    }

    pub fn report(&self, done: usize, all: usize) {
        let percentage = (100 * done / all.max(1)) as u32;
        if percentage >= self.percentage.get() + 5 {
            let (message, percentage) = (Some(format!("{done} of {all}")), Some(percentage));
            self.percentage.set(percentage.unwrap_or(0));
            self.send(WorkDoneProgressReport { cancellable: Some(true), message, percentage });
        }
    }

    fn send(&self, value: impl serde::Serialize) {
        let value = serde_json::to_value(value).unwrap_or_default();
        let params = ProgressParams { token: self.token.clone(), value };
        match locked(&HELD).iter_mut().find(|it| it.token == self.token) {
            Some(held) => held.waiting.push(params),
            None => notify::<ProgressNotification>(params),
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.send(WorkDoneProgressEnd::default());
    }
}
