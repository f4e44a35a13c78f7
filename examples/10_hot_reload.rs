//! Keeps the permutations of a shader up to date while its headers change. Needs no Vulkan driver.
//!
//! `cargo run --example 10_hot_reload`
//!
//! An engine compiles one shader many times, with macros that turn its features on and off. Each such set of macros is a
//! **permutation**. Their number doubles with every switch, but many come out the same: here, `THICK` is only read
//! when `FOG` is on. The compiler tells which macros a compile has read, so one compile can stand for every permutation
//! that agrees on those.
//!
//! When a header is saved, only the compiles that read it are made again. One that now fails keeps its last module, so
//! the engine goes on drawing while the mistake is corrected. For shaders that are compiled ahead of time,
//! `hlspv build --watch --json` does all of this.

use hlspv::{Compiler, Module, Options, Source};
use std::collections::HashMap;
use std::io;

const SHADER: &str = r#"
#if FOG
#include "fog.hlsli"
#endif

// A checkered floor that runs to a horizon at the top of the picture.
float4 main(float4 position : SV_Position) : SV_Target {
    float distance = 256 / position.y;
    int2 tile = floor(float2((position.x - 128) / 64, 4) * distance);
    float3 color = (tile.x + tile.y) & 1 ? float3(0.9, 0.5, 0.1) : 0.05;
#if FOG
    color = with_fog(color, distance);
#endif
#if GAMMA
    color = sqrt(color);
#endif
    return float4(color, 1);
}"#;

const FOG: &str = r#"
float3 with_fog(float3 color, float distance) {
#if THICK
    distance *= 3;
#endif
    return lerp(0.5, color, exp(-distance / 8));
}"#;

/// Each is on in the permutations whose number has its bit.
const SWITCHES: [&str; 3] = ["FOG", "THICK", "GAMMA"];

/// Stands in for the disk.
type Files = HashMap<&'static str, String>;

#[derive(Default)]
struct Permutation {
    /// The last module that compiled.
    module: Option<Module>,
    /// The files that the last compile read.
    reads: Vec<String>,
}

/// Brings up to date the permutations whose numbers are `pending`.
fn build(permutations: &mut [Permutation], mut pending: Vec<usize>, compiler: &mut Compiler, files: &Files) {
    let includes = |path: &str| files.get(path).map(|text| text.clone().into()).ok_or(io::ErrorKind::NotFound.into());
    let source = Source::new("floor.hlsl", SHADER).with_includes(&includes);
    while let Some(&number) = pending.first() {
        let is_on = |number: usize, switch: usize| number >> switch & 1 == 1;
        let mut options = Options::new("ps_6_0".parse().expect("it is a profile"));
        let on = (0..SWITCHES.len()).filter(|&switch| is_on(number, switch));
        options.defines.extend(on.map(|switch| (SWITCHES[switch].into(), "1".into())));
        let (outcome, was_read) = compiler.compile_watching(&source, &options, &SWITCHES);

        // Whatever agrees with this permutation on the switches that were read has the same outcome.
        let agrees = |other| (0..SWITCHES.len()).all(|it| !was_read[it] || is_on(other, it) == is_on(number, it));
        let alike: Vec<_> = pending.extract_if(.., |other| agrees(*other)).collect();
        match &outcome.value {
            None => println!("  {alike:?}: the old module stays, as {}", outcome.diagnostics[0]),
            // Equal input gives equal words, so comparing them spares the pipelines.
            same if *same == permutations[number].module => println!("  {alike:?}: unchanged"),
            Some(_) => println!("  {alike:?}: new module"),
        }
        for number in alike {
            let permutation = &mut permutations[number];
            // A failed compile lists its files too, so saving the repair starts another.
            permutation.reads = outcome.files.clone();
            permutation.module = outcome.value.clone().or(permutation.module.take());
        }
    }
}

fn main() {
    // One compiler keeps what it has learned of the files, and never serves anything stale. Use one on each thread.
    let (mut compiler, mut files) = (Compiler::new(), Files::from([("fog.hlsli", FOG.into())]));
    let all = 0..1 << SWITCHES.len();
    let mut permutations: Vec<_> = all.clone().map(|_| Permutation::default()).collect();
    println!("Starting");
    build(&mut permutations, all.clone().collect(), &mut compiler, &files);

    for (old, new) in [("*= 3", "*= thrice"), ("0.5", "0.5 /* grey */"), ("*= 3", "*= 4")] {
        println!("Saving fog.hlsli with `{new}` for `{old}`");
        files.insert("fog.hlsli", FOG.replace(old, new));
        let affected = all.clone().filter(|&number| permutations[number].reads.iter().any(|file| file == "fog.hlsli"));
        let affected = affected.collect();
        build(&mut permutations, affected, &mut compiler, &files);
    }
}

// It prints:
// Starting
//   [0, 2]: new module
//   [1]: new module
//   [3]: new module
//   [4, 6]: new module
//   [5]: new module
//   [7]: new module
// Saving fog.hlsli with `*= thrice` for `*= 3`
//   [1]: unchanged
//   [3]: the old module stays, as fog.hlsli:4:17: error[E0301]: unknown name `thrice`
//   [5]: unchanged
//   [7]: the old module stays, as fog.hlsli:4:17: error[E0301]: unknown name `thrice`
// Saving fog.hlsli with `0.5 /* grey */` for `0.5`
//   [1]: unchanged
//   [3]: unchanged
//   [5]: unchanged
//   [7]: unchanged
// Saving fog.hlsli with `*= 4` for `*= 3`
//   [1]: unchanged
//   [3]: new module
//   [5]: unchanged
//   [7]: new module
