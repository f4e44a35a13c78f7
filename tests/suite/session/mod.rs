//! A compiler that has seen other shaders gives what a new one gives, byte for byte.

mod orders;
mod project;
mod seams;
mod unreached;

use crate::generated;
use crate::harness::case::{self, Case};
use crate::harness::seeds::Seeds;
use crate::harness::{Failure, Memory};
use hlspv::{Compiler, Module, Options, Outcome, Source};
use project::Project;
use std::sync::Mutex;
use std::{fs, io, thread};

const EDITS: usize = 60;
const THREADS: usize = 3;

fn compile_project(project: &Project, compiler: Option<&mut Compiler>) -> Outcome<Module> {
    let read = |path: &str| project.file(path).map(String::into_bytes).ok_or(io::Error::from(io::ErrorKind::NotFound));
    let (text, flags) = (project.file("main.hlsl").unwrap(), project.file("flags").unwrap());
    let source = Source::new("main.hlsl", &text).with_includes(&read);
    let options = Options::from_args(flags.split_whitespace()).unwrap();
    compiler.map_or_else(|| hlspv::compile(&source, &options), |compiler| compiler.compile(&source, &options))
}

fn compare(found: &Outcome<Module>, alone: &Outcome<Module>) -> Result<(), Failure> {
    let messages = |outcome: &Outcome<Module>| format!("{:#?}", outcome.diagnostics);
    if found.diagnostics != alone.diagnostics {
        return Err(format!("the session says {}, but a new compiler {}", messages(found), messages(alone)).into());
    }
    let text = |outcome: &Outcome<Module>| outcome.value.as_ref().map(Module::disassemble).unwrap_or_default();
    if (&found.value, &found.files) != (&alone.value, &alone.files) {
        return Err(format!("the session gives\n{}\nbut a new compiler\n{}", text(found), text(alone)).into());
    }
    Ok(())
}

fn has_run(outcome: &Outcome<Module>, stage: &str) -> bool {
    outcome.timings.iter().any(|&(name, _)| name == stage)
}

#[test]
fn edits_of_headers_macros_and_flags_are_never_missed() {
    let counts = Mutex::new([0; 3]);
    Seeds::from_environment(0..12).check_each(|seed, _| {
        let (mut random, mut valid, mut steps) = (fastrand::Rng::with_seed(seed), Project::new(), Vec::new());
        for _ in 0..EDITS {
            let project = (0..random.u32(1..4)).fold(valid.clone(), |project, _| project.edited(&mut random));
            let alone = compile_project(&project, None);
            counts.lock().unwrap()[alone.value.as_ref().map_or(0, |_| 1 + alone.diagnostics.len().min(1))] += 1;
            if alone.value.is_some() {
                valid = project.clone();
            }
            steps.push((project, alone));
        }
        let check = |steps: &[(Project, Outcome<Module>)], mut compiler: Compiler| {
            steps.iter().try_for_each(|(project, alone)| -> Result<(), Failure> {
                let found = compile_project(project, Some(&mut compiler));
                compare(&found, alone).map_err(|why| format!("{project}{why}").into())
            })
        };
        check(&steps, Compiler::new())?;
        random.shuffle(&mut steps);
        let first = Compiler::new();
        thread::scope(|scope| {
            let (check, first) = (&check, &first);
            let start = |steps| scope.spawn(move || check(steps, first.share()));
            let threads: Vec<_> = steps.chunks(EDITS / THREADS).map(start).collect();
            threads.into_iter().try_for_each(|thread| thread.join().unwrap())
        })
    });
    let [failed, silent, warned] = counts.into_inner().unwrap();
    let least = (failed + silent + warned) / 20;
    assert!(failed.min(silent).min(warned) > least, "{failed} failed, {silent} were silent and {warned} warned");
}

/// The second compile leaves out all that it can, and its other options keep it from taking the first one's module.
fn compile_twice(compiler: &mut Compiler, source: &Source, flags: &[String]) -> Result<(), Failure> {
    let mut options = Options::from_args(flags)?;
    for _ in 0..2 {
        compare(&compiler.compile(source, &options), &hlspv::compile(source, &options))?;
        options.reflection = !options.reflection;
    }
    Ok(())
}

#[test]
fn every_shader_test_compiles_as_it_does_alone() {
    let mut compiler = Compiler::new();
    for path in case::files() {
        let (case, text, name) = (Case::read(&path).unwrap(), fs::read(&path).unwrap(), path.to_string_lossy());
        let source = Source::new(&name, &text).with_includes(&|path: &str| fs::read(path));
        for flags in case.flags.iter().chain(&case.stages).filter(|flags| Options::from_args(*flags).is_ok()) {
            compile_twice(&mut compiler, &source, flags).unwrap_or_else(|why| panic!("{name}, {flags:?}: {why}"));
        }
    }
}

#[test]
fn generated_programs_compile_as_they_do_alone() {
    let first = Compiler::new();
    Seeds::from_environment(0..20).check_each(|seed, scratch| {
        let text = generated::test_file(seed);
        let case = Case::parse(&scratch.0.join("generated.hlsl"), &text)?;
        compile_twice(&mut first.share(), &Source::new("generated.hlsl", &text), &case.flags[0])
    });
}

#[test]
fn permutations_that_reach_the_same_code_share_a_module() {
    let files = Memory(&[("a.h", b"float used() { return USED; }\nfloat unused() { return UNUSED; }")]);
    let source = Source::new("a.hlsl", "#include \"a.h\"\nfloat main() : SV_Target { return used(); }");
    let first = Compiler::new();
    let stages = |flags: &str| {
        let options = Options::from_args(["-Tps_6_0"].into_iter().chain(flags.split(' '))).unwrap();
        let outcome = first.share().compile(&source.with_includes(&files), &options);
        (outcome.value.is_some(), has_run(&outcome, "analyze"), has_run(&outcome, "lower"))
    };
    assert_eq!(stages("-DUSED=1 -DUNUSED=1"), (true, true, true));
    assert_eq!(stages("-DUSED=1 -DUNUSED=1 -DUNREAD"), (true, false, false));
    assert_eq!(stages("-DUSED=1 -DUNUSED=2"), (true, true, false));
    assert_eq!(stages("-DUSED=1 -DUNUSED=missing"), (false, true, false));
    assert_eq!(stages("-DUSED=2 -DUNUSED=2"), (true, true, true));
    assert_eq!(stages("-DUSED=2 -DUNUSED=1"), (true, false, false));
    assert_eq!(stages("-DUSED=2 -DUNUSED=1 -O0"), (true, true, true));
}

#[test]
fn a_module_that_was_dropped_is_kept_once_it_is_wanted_again() {
    let text = "RWBuffer<uint> data;\n[numthreads(1, 1, 1)] void main() { printf(TEXT); data[0] = NUMBER; }";
    let text = text.replace("TEXT", &format!("\"{}\"", "x".repeat(60_000)));
    let mut compiler = Compiler::new();
    let mut is_made = |number: u32| {
        let options = Options::from_args(["-Tcs_6_0", &format!("-DNUMBER={number}")]).unwrap();
        let outcome = compiler.compile(&Source::new("a.hlsl", &text), &options);
        assert!(outcome.value.is_some());
        has_run(&outcome, "lower")
    };
    assert_eq!([0, 1, 1].map(&mut is_made), [true, true, false]);
    assert!((100..140).all(&mut is_made));
    assert_eq!([0, 1].map(&mut is_made), [true, false]);
    assert!((200..240).all(&mut is_made));
    assert_eq!([0, 1].map(&mut is_made), [false, false]);
}
