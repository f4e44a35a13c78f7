//! Every test that uses the compiler from outside, but for the shaders, in one binary so that it links once. See `docs/testing.md`.

mod address_space;
mod api;
mod build;
mod command;
mod diagnostics;
mod docs;
mod dxcompiler;
mod examples;
mod gen12;
mod generated;
#[allow(dead_code, reason = "the rest serves the shader tests")]
mod harness;
mod includes;
mod inline_operands;
mod language_server;
mod limits;
mod listing;
mod outputs;
mod reflection;
mod rewritten;
mod seeded;
mod session;
mod validator;
