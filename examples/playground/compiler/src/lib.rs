//! Answers the playground's questions, which `../src/compiler/protocol.ts` describes from the page's side.
//!
//! A question and its answer are JSON in one buffer. A panic or an overflow of the stack is a trap, after which the
//! page starts a new instance.

mod compile;
mod cost;
mod editor;
mod project;
mod run;

use project::Project;
use serde::Deserialize;
use serde_json::{Value, json};
use std::cell::RefCell;

#[derive(Deserialize)]
#[serde(tag = "ask", rename_all = "camelCase")]
enum Question {
    Compile { project: Project },
    Hover { project: Project, at: editor::Cursor },
    Complete { project: Project, at: editor::Cursor },
    Cost { project: Project },
    Run { project: Project, work: run::Work },
    Resume,
}

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

#[link(wasm_import_module = "page")]
unsafe extern "C" {
    /// Each hands over UTF-8, which the page copies at once.
    safe fn answered(text: *const u8, length: usize);
    safe fn panicked(text: *const u8, length: usize);
}

/// Where the page is to write a question of `length` bytes.
#[unsafe(no_mangle)]
pub extern "C" fn reserve(length: usize) -> *mut u8 {
    BUFFER.with_borrow_mut(|buffer| {
        buffer.resize(length, 0);
        buffer.as_mut_ptr()
    })
}

/// Answers the question that was written, with `{"value": ...}` or `{"refusal": "..."}`.
#[unsafe(no_mangle)]
pub extern "C" fn ask() {
    std::panic::set_hook(Box::new(|panic| {
        let text = panic.to_string();
        panicked(text.as_ptr(), text.len());
    }));
    let question = serde_json::from_slice(&BUFFER.take()).map_err(|error| error.to_string());
    let text = match question.and_then(answer) {
        Ok(value) => format!("{{\"value\":{value}}}"),
        Err(refusal) => json!({ "refusal": refusal }).to_string(),
    };
    answered(text.as_ptr(), text.len());
}

fn answer(question: Question) -> Result<Value, String> {
    match question {
        Question::Compile { project } => compile::compile(&project),
        Question::Hover { project, at } => editor::hover(&project, &at),
        Question::Complete { project, at } => editor::complete(&project, &at),
        Question::Cost { project } => cost::cost(&project),
        Question::Run { project, work } => run::run(&project, work),
        Question::Resume => run::resume(),
    }
}
