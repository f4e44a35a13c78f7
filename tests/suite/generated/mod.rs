//! Differential testing: generated programs must compute what an independent evaluator says they do.
//!
//! `HLSPV_SEEDS=FIRST..END` picks the programs. One that fails is saved as a shader test, and is first
//! reduced if `HLSPV_REDUCE` is set.

mod evaluate;
mod generate;
mod layout;
mod print;
mod program;
mod reduce;

use crate::harness::{Failure, Scratch};
use std::path::Path;
use std::{env, fs};

fn run(program: &program::Program, scratch: &Scratch) -> Result<(), Failure> {
    let path = scratch.0.join("generated.hlsl");
    fs::write(&path, print::test_file(program))?;
    crate::shaders::run(&path)
}

#[test]
fn programs_agree_with_the_evaluator() {
    let seeds = env::var("HLSPV_SEEDS").unwrap_or("0..60".into());
    let (first, end) = seeds.split_once("..").expect("HLSPV_SEEDS is a range such as 0..100");
    let (scratch, mut failures) = (Scratch::new(), Vec::new());
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let mut program = generate::program(seed);
        let Err(why) = run(&program, &scratch) else { continue };
        if env::var_os("HLSPV_REDUCE").is_some() {
            program = reduce::reduce(program, |smaller| run(smaller, &scratch).is_err());
        }
        let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("seed-{seed}.hlsl"));
        fs::write(&path, print::test_file(&program)).unwrap();
        eprintln!("{}: {why}", path.display());
        failures.push(seed);
    }
    assert!(failures.is_empty(), "these seeds fail: {failures:?}");
}
