//! Tells the client how far some work has got.

use super::transport::{notify, request};
use gen_lsp_types::*;
use std::cell::Cell;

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
        request::<WorkDoneProgressCreateRequest>(WorkDoneProgressCreateParams { token: name.clone().into() });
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
        notify::<ProgressNotification>(ProgressParams { token: self.token.clone(), value });
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.send(WorkDoneProgressEnd::default());
    }
}
