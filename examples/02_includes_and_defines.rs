//! Supplies headers from memory, and sets a macro. Needs no Vulkan driver.
//!
//! `cargo run --example 02_includes_and_defines`
//!
//! An `#include` with quotes is looked for beside the file that holds it, and then in each folder that `-I` names.
//! Here `fog.hlsli` is not in `shaders`, so it is found in `common`.
//!
//! `-D NAME=VALUE` defines a macro before the first line is read. The header gives `DENSITY` a value only if it has
//! none, so one source can be compiled into several shaders.

use hlspv::{Compiler, Options, Source};
use std::io;

const SHADER: &str = r#"
#include "fog.hlsli"
float4 main(float depth : DEPTH) : SV_Target { return fog(depth); }"#;

const FOG: &str = "
#ifndef DENSITY
#define DENSITY 1.0
#endif
float fog(float depth) { return exp(-DENSITY * depth); }";

/// The compiler does the searching, and asks for each place where a file might be. For files on disk, pass
/// `&|path: &str| std::fs::read(path)` instead.
fn archive(path: &str) -> io::Result<Vec<u8>> {
    println!("asked for {path}");
    if path == "common/fog.hlsli" { Ok(FOG.into()) } else { Err(io::ErrorKind::NotFound.into()) }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let source = Source::new("shaders/mist.hlsl", SHADER).with_includes(&archive);

    // As `-I common -D DENSITY=0.25`.
    let mut options = Options::new("ps_6_0".parse()?);
    options.include_paths.push("common".into());
    options.defines.push(("DENSITY".into(), "0.25".into()));

    // `compile` takes the same arguments. Preprocessing alone shows what the macro did.
    let outcome = Compiler::new().preprocess(&source, &options);

    // A build system wants this list, to know when to compile again.
    println!("read {:?}", outcome.files);
    outcome.into_result()?.lines().filter(|line| line.contains("exp")).for_each(|line| println!("{line}"));
    Ok(())
}

// It prints:
// asked for shaders/fog.hlsli
// asked for common/fog.hlsli
// read ["shaders/mist.hlsl", "common/fog.hlsli"]
// float fog(float depth) { return exp(-0.25 * depth); }
