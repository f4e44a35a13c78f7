//! Every test that uses the compiler from outside, in one binary so that it links once. See `docs/testing.md`.

mod diagnostics;
mod generated;
mod harness;
mod inline_operands;
mod language_server;
mod reflection;
mod shaders;
