//! The SPIR-V reader and the Gen backend behind it, with its checks of registers and hardware rules on.
#![no_main]

use fastrand::Rng;
use hlspv::gen12::{self, ErrorKind};
use hlspv_fuzz::{Failure, check};

const HEADER_WORDS: usize = 5;

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    match mutated(&words(&data[..size]), &mut Rng::with_seed(seed.into())) {
        Some(words) if 4 * words.len() <= most => {
            data.as_chunks_mut().0.iter_mut().zip(&words).for_each(|(bytes, word)| *bytes = word.to_le_bytes());
            4 * words.len()
        }
        _ => libfuzzer_sys::fuzzer_mutate(data, size, most),
    }
});
libfuzzer_sys::fuzz_target!(|input: &[u8]| check(input, || compile(&words(input))));

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
}

fn compile(words: &[u32]) -> Result<(), Failure> {
    let mut options = gen12::Options::default();
    // The generator's number, which means nothing to the reader, chooses the options.
    let choice = words.get(2).copied().unwrap_or(0);
    (options.verify, options.force_spills, options.simd) = (true, choice & 3 == 3, (choice & 4 != 0).then_some(8));
    match gen12::compile(words, &options) {
        Ok(kernel) => _ = (kernel.assembly(), kernel.statistics(), kernel.zebin()),
        Err(error) if error.kind == ErrorKind::Internal => return Err(error.into()),
        Err(_) => {}
    }
    Ok(())
}

/// The module with one instruction changed, moved, repeated or removed. `None` leaves the change to libFuzzer.
fn mutated(words: &[u32], random: &mut Rng) -> Option<Vec<u32>> {
    let (header, mut rest) = words.split_at_checked(HEADER_WORDS)?;
    let (mut header, mut instructions) = (header.to_vec(), Vec::new());
    while let Some(first) = rest.first() {
        instructions.push(rest.split_off(..(first >> 16).max(1) as usize)?.to_vec());
    }
    let (at, other) = (random.choice(0..instructions.len())?, random.choice(0..instructions.len())?);
    let (donor, operand) = (instructions[other].clone(), random.usize(1..instructions[at].len().max(2)));
    let instruction = &mut instructions[at];
    match random.u8(..16) {
        0..4 => *instruction.get_mut(operand)? = *donor.get(operand)?,
        4..7 => *instruction.get_mut(operand)? = instruction.get(operand)?.wrapping_add_signed(random.i32(-4..5)),
        7 => *instruction.get_mut(operand)? = random.choice([0, 1, 2, 3, 8, 16, 32, 64, 1 << 16, 1 << 31, u32::MAX])?,
        8 | 9 => instruction[0] = instruction[0].wrapping_add_signed(random.i32(-8..9)),
        10 => instruction[0] = instruction[0] & !0xFFFF | donor[0] & 0xFFFF,
        11 => {
            instruction.resize(operand + random.usize(..3), *donor.last()?);
            instruction[0] = instruction[0] & 0xFFFF | (instruction.len() as u32) << 16;
        }
        12 => drop(instructions.remove(at)),
        13 if random.bool() => instructions.swap(at, other),
        13 => instructions.insert(at, donor),
        14 => header[2] = random.u32(..8),
        _ => return None,
    }
    Some([header, instructions.concat()].concat())
}
