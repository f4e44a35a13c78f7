//! A shader that is rewritten in ways that keep its meaning must compute the same values, with the same interface.
//!
//! The reference is the shader as it was, so this needs no evaluator and works on any HLSL.

mod outline;
mod rewrites;

use crate::generated;
use crate::harness::case::{Case, Slot, Target};
use crate::harness::seeds::Seeds;
use crate::harness::vulkan::{self, Shader};
use crate::harness::{self, Failure, Scratch, interpreter};
use fastrand::Rng;
use rewrites::{ADDED_SET, REWRITES};
use serde_json::Value;
use std::fs;

/// How many rewrites are applied, one after another.
const STEPS: usize = 4;

/// One stage of a shader.
struct Stage {
    text: String,
    flags: Vec<String>,
}

impl Stage {
    fn preprocess(case: &Case, flags: &[String], scratch: &Scratch) -> Result<Self, Failure> {
        let done = harness::compile(&case.path, &[flags, &["-P".into()]].concat(), scratch)?;
        let text = String::from_utf8(done.product.ok_or(done.messages)?)?;
        let kept = flags.iter().filter(|flag| *flag != "-WX").cloned();
        Ok(Stage { text, flags: kept.chain(["-no-warnings".into()]).collect() })
    }

    /// The module, and its reflection as JSON.
    fn compile(&self, scratch: &Scratch) -> Result<(Shader, String), Failure> {
        scratch.write("stage.hlsl", &self.text);
        let flags = [&self.flags[..], &["--reflect".into(), "stage.json".into()]].concat();
        let done = harness::compile(&scratch.0.join("stage.hlsl"), &flags, scratch)?;
        let words = harness::words(&done.product.ok_or(done.messages)?);
        Ok(((hlspv::Options::from_args(&self.flags)?, words), self.interface(&scratch.text("stage.json"))?))
    }

    /// A module that keeps unused resources is compared by those that were there before, whatever uses them and
    /// whatever that needs.
    fn interface(&self, reflection: &str) -> Result<String, Failure> {
        let mut json: Value = serde_json::from_str(reflection)?;
        if self.flags.iter().any(|flag| flag == "-fspv-preserve-bindings") {
            json["descriptors"].as_array_mut().unwrap().retain(|descriptor| descriptor["set"] != ADDED_SET);
            for entry in json["entry_points"].as_array_mut().unwrap() {
                (entry["descriptors"], entry["used_members"]) = (Value::Null, Value::Null);
            }
            ["capabilities", "extensions", "requirements"].into_iter().for_each(|needs| json[needs] = Value::Null);
        }
        Ok(format!("{json:#}"))
    }

    /// The module from before and from after, if they have one interface. The text is saved under `name`.
    fn rewrite(&self, case: &Case, name: &str, seed: u64, scratch: &Scratch) -> Result<[Shader; 2], Failure> {
        let ((before, interface), mut rng) = (self.compile(scratch)?, Rng::with_seed(seed));
        let mut text = self.text.clone();
        let fitting = REWRITES.iter().filter(|rewrite| !case.unfit_rewrites.iter().any(|unfit| unfit == rewrite.name));
        for rewrite in rng.choose_multiple(fitting, STEPS) {
            text = format!("// Rewritten: {}\n{}", rewrite.name, rewrite.apply(&text, before.0.entry(), &mut rng));
        }
        scratch.write(name, &text);
        let (after, new_interface) = Stage { text, flags: self.flags.clone() }.compile(scratch)?;
        match interface.lines().zip(new_interface.lines()).find(|(old, new)| old != new) {
            Some((old, new)) => Err(format!("the interface has `{}` for `{}`", new.trim(), old.trim()).into()),
            None => Ok([before, after]),
        }
    }
}

/// Runs a check that leaves its rewritten text under `name`, and keeps that text if it fails.
fn keeping(name: &str, scratch: &Scratch, check: impl FnOnce() -> Result<(), Failure>) -> Result<(), Failure> {
    let path = format!("{}/{name}", env!("CARGO_TARGET_TMPDIR"));
    check().inspect_err(|_| _ = fs::copy(scratch.0.join(name), &path)).map_err(|why| format!("{path}: {why}").into())
}

#[test]
fn rewritten_programs_keep_their_meaning() {
    Seeds::from_environment(0..60).check_each(|seed, scratch| {
        let (text, name) = (generated::test_file(seed), format!("rewritten-{seed}.hlsl"));
        let case = Case::parse(name.as_ref(), &text)?;
        // Much of such a program is dead, and how much of that is found may change with its form.
        let flags =
            [&case.flags[0][..], &["-fspv-preserve-bindings".into(), "-fspv-preserve-interface".into()]].concat();
        keeping(&name, scratch, || {
            let modules = Stage { text, flags }.rewrite(&case, &name, seed, scratch)?;
            let [before, after] = modules.map(|(_, words)| interpreter::execute(&case, &words));
            let (before, after) = (before?, after?);
            // These are the hashes and the words. A record may have padding, which a store leaves undefined.
            let is_exact = |target: &&Target| matches!(target, Target::Descriptor(Slot { binding: ..=6, .. }));
            match before.keys().filter(is_exact).find(|target| before[target] != after[target]) {
                Some(target) => Err(format!("the values in {target:?} differ").into()),
                None => Ok(()),
            }
        })
    });
}

/// Each seed is one shader test under one series of rewrites, and the seeds go through the tests in turn.
#[test]
fn rewritten_shaders_keep_their_meaning() {
    let mut cases: Vec<_> = harness::case::files().iter().map(|path| Case::read(path).unwrap()).collect();
    cases.retain(|case| !case.fails && case.validates && !case.flags[0].contains(&"-P".into()));
    Seeds::from_environment(0..cases.len() as u64).check_each(|seed, scratch| {
        let case = &cases[seed as usize % cases.len()];
        let name = format!("rewritten-{seed}-{}", case.path.file_name().unwrap().display());
        keeping(&name, scratch, || check_case(case, &name, seed, scratch))
    });
}

fn check_case(case: &Case, name: &str, seed: u64, scratch: &Scratch) -> Result<(), Failure> {
    let (mut before, mut after) = (Vec::new(), Vec::new());
    for flags in case.flags[..1].iter().chain(&case.stages) {
        let [old, new] = Stage::preprocess(case, flags, scratch)?.rewrite(case, name, seed, scratch)?;
        harness::validate(&new.1.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>(), flags)?;
        before.push(old);
        after.push(new);
    }
    if !case.runs() {
        return Ok(());
    }
    let results = vulkan::execute(case, &after)?;
    if !case.agreements.is_empty() {
        case.check_agreement(&results, &vulkan::execute(case, &before)?)?;
    }
    case.check_values(&results)
}
