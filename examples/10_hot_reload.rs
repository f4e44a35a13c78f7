//! Keeps the permutations of a shader up to date while its headers change. Needs no Vulkan driver.
//!
//! `cargo run --example 10_hot_reload`
//!
//! For shaders that are compiled ahead of time, `hlspv build --watch` does all of this.

use hlspv::{Compiler, Module, Options, Source};
use std::collections::HashMap;
use std::io;

const SHADER: &str = r#"
#if FOG
#include "fog.hlsli"
#endif
float4 main(float4 color : COLOR) : SV_Target {
#if FOG
    color = lerp(color, FOG_COLOR, color.a);
#endif
    return GAMMA ? sqrt(color) : color;
}"#;

/// Stands in for the disk.
type Files = HashMap<&'static str, &'static str>;

struct Permutation {
    name: String,
    options: Options,
    /// The last module that compiled.
    module: Option<Module>,
    /// The files that the last compile read.
    reads: Vec<String>,
}

impl Permutation {
    fn compile(&mut self, compiler: &mut Compiler, files: &Files) {
        let includes = |path: &str| files.get(path).map(|&text| text.into()).ok_or(io::ErrorKind::NotFound.into());
        let outcome = compiler.compile(&Source::new("sky.hlsl", SHADER).with_includes(&includes), &self.options);

        // A failed compile lists its files too, so saving the repair starts another.
        self.reads = outcome.files;
        match outcome.value {
            // Equal input gives equal words, so comparing them spares the pipeline.
            same if same.is_some() && same == self.module => println!("  {}: unchanged", self.name),
            Some(module) => {
                self.module = Some(module);
                println!("  {}: new module", self.name);
            }
            None => println!("  {}: keeps its module, as {}", self.name, outcome.diagnostics[0]),
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut files = Files::from([("fog.hlsli", "static const float4 FOG_COLOR = 0.5;")]);

    // One compiler keeps the tokens of the files that it has seen, and never serves stale ones. Use one on each thread.
    let mut compiler = Compiler::new();

    println!("Starting");
    let mut permutations = Vec::new();
    for name in ["-DFOG=0 -DGAMMA=0", "-DFOG=0 -DGAMMA=1", "-DFOG=1 -DGAMMA=0", "-DFOG=1 -DGAMMA=1"] {
        let options = Options::from_args(name.split(' ').chain(["-T", "ps_6_0"]))?;
        let mut permutation = Permutation { name: name.into(), options, module: None, reads: Vec::new() };
        permutation.compile(&mut compiler, &files);
        permutations.push(permutation);
    }

    for saved in [
        "static const float4 FOG_COLOR = grey;",
        "static const float4 FOG_COLOR = 0.5; // As before.",
        "static const float4 FOG_COLOR = 0.75;",
    ] {
        println!("Saving fog.hlsli: {saved}");
        files.insert("fog.hlsli", saved);
        for permutation in permutations.iter_mut().filter(|it| it.reads.iter().any(|file| file == "fog.hlsli")) {
            permutation.compile(&mut compiler, &files);
        }
    }
    Ok(())
}

// It prints:
// Starting
//   -DFOG=0 -DGAMMA=0: new module
//   -DFOG=0 -DGAMMA=1: new module
//   -DFOG=1 -DGAMMA=0: new module
//   -DFOG=1 -DGAMMA=1: new module
// Saving fog.hlsli: static const float4 FOG_COLOR = grey;
//   -DFOG=1 -DGAMMA=0: keeps its module, as fog.hlsli:1:33: error[E0301]: unknown name `grey`
//   -DFOG=1 -DGAMMA=1: keeps its module, as fog.hlsli:1:33: error[E0301]: unknown name `grey`
// Saving fog.hlsli: static const float4 FOG_COLOR = 0.5; // As before.
//   -DFOG=1 -DGAMMA=0: unchanged
//   -DFOG=1 -DGAMMA=1: unchanged
// Saving fog.hlsli: static const float4 FOG_COLOR = 0.75;
//   -DFOG=1 -DGAMMA=0: new module
//   -DFOG=1 -DGAMMA=1: new module
