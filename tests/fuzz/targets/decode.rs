//! The decoder of Gen code, which is private to the library and so is compiled in here.
#![no_main]

#[allow(dead_code, unused_imports)]
#[path = "../../../src/gen12/isa/mod.rs"]
mod isa;

use hlspv_fuzz::{Failure, check};

libfuzzer_sys::fuzz_target!(|input: &[u8]| check(input, || decode(input)));

/// What decodes can be printed. What also keeps the hardware's rules is encoded as the same instructions.
fn decode(code: &[u8]) -> Result<(), Failure> {
    let Ok(mut decoded) = isa::decode(code) else { return Ok(()) };
    let is_valid = isa::validate(&decoded.insts).is_ok();
    isa::listing(&decoded);
    let before = texts(&mut decoded);
    if is_valid {
        let after = texts(&mut isa::decode(&isa::encode(&decoded.insts))?);
        // Labels and compaction follow from the sizes, which the encoder chooses.
        let plain = |text: &String| text.replace("Compacted", "").replace(|c: char| !c.is_alphanumeric(), "");
        let pairs = before.iter().zip(&after).zip(&decoded.insts).filter(|(_, inst)| !inst.op.is_branch());
        if let Some(((before, after), _)) = { pairs }.find(|((before, after), _)| plain(before) != plain(after)) {
            return Err(format!("encoding turned `{before}` into `{after}`").into());
        }
    }
    Ok(())
}

/// The listing, after giving one form to regions that name the same elements.
fn texts(decoded: &mut isa::Decoded) -> Vec<String> {
    for source in decoded.insts.iter_mut().filter(|inst| inst.op.is_ternary()).flat_map(|inst| &mut inst.src) {
        source.region = isa::Region::strided(source.region.step().unwrap_or(0));
    }
    isa::listing(decoded).into_iter().map(|(_, text)| text).collect()
}
