//! Bazel's persistent worker protocol, in its JSON form. One process serves many builds, so its session stays warm.

use super::console::Console;
use super::request::{Action, Request};
use super::round::Round;
use crate::inputs::Inputs;
use crate::{Failure, files, render};
use hlspv::Compiler;
use serde::Deserialize;
use serde_json::json;
use std::process::ExitCode;

/// A field that has its default value may be absent. The list of inputs is not needed, as files are known by content.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct WorkRequest {
    arguments: Vec<String>,
    request_id: i64,
    cancel: bool,
}

/// Serves until the standard input ends.
pub fn serve() -> Result<ExitCode, Failure> {
    let (home, mut compilers) = (std::env::current_dir()?, vec![Compiler::new()]);
    for work in serde_json::Deserializer::from_reader(std::io::stdin().lock()).into_iter() {
        let work: WorkRequest = work.map_err(|error| format!("this is not a work request in JSON: {error}"))?;
        // Requests are served in turn, so the one to cancel has had its answer.
        if work.cancel {
            continue;
        }
        let (succeeded, output) =
            build(&work.arguments, &mut compilers).unwrap_or_else(|it| (false, render::failure(&it)));
        std::env::set_current_dir(&home)?;
        let response = json!({ "requestId": work.request_id, "exitCode": i32::from(!succeeded), "output": output });
        files::write("-", render::json_line(&response).as_bytes())?;
    }
    Ok(ExitCode::SUCCESS)
}

fn build(args: &[String], compilers: &mut Vec<Compiler>) -> Result<(bool, String), Failure> {
    let request = Request::parse(args)?;
    if request.action != Action::Build || request.watches || request.prints_json {
        return Err("a worker only builds once for each request, and prints nothing".into());
    }
    request.enter_folder()?;
    let threads = request.threads();
    while compilers.len() < threads {
        compilers.push(compilers[0].share());
    }
    let mut round = Round::new(&request, Inputs::default(), Console::new(true));
    let result = round.run(&mut compilers[..threads]);
    Ok((round.conclude(&result)?, round.console.take_captured()))
}
