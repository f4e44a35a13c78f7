//! Runs what Intel's compiler makes of `tests/kernels/reference.cl`, to show that the simulator models the hardware
//! and not merely our encoder.

use super::surfaces::{Surfaces, address_of};
use super::thread::Program;
use super::{Descriptor, Format, Image, Numbers, Sampler, Shape, run_groups};
use object::{Object, ObjectSection, ObjectSymbol};
use std::process::Command;
use std::sync::LazyLock;
use std::{env, fs};
use yaml_rust2::{Yaml, YamlLoader};

const GROUP: u32 = 64;
const GROUPS: u32 = 2;
const COUNT: usize = (GROUP * GROUPS) as usize;

static ZEBIN: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let folder = env::temp_dir().join(format!("hlspv-kernels-{}", std::process::id()));
    let done = Command::new("ocloc")
        .args("compile -q -device adl-p --format zebin -options -cl-std=CL2.0 -output_no_suffix -file".split(' '))
        .args([concat!(env!("CARGO_MANIFEST_DIR"), "/tests/kernels/reference.cl"), "-out_dir"])
        .arg(&folder)
        .env("IGC_ForceOCLSIMDWidth", "16")
        .output()
        .expect("`tests/run` installs ocloc");
    assert!(done.status.success(), "{done:?}");
    let zebin = fs::read(folder.join("reference")).unwrap();
    fs::remove_dir_all(folder).unwrap();
    zebin
});

fn buffer(words: &[u32]) -> Descriptor {
    Descriptor::buffer(words.iter().flat_map(|word| word.to_le_bytes()).collect())
}

fn zeros(count: usize) -> Descriptor {
    buffer(&vec![0; count])
}

fn inputs(seed: u64, below: u32) -> Vec<u32> {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..COUNT).map(|_| random.u32(1..below)).collect()
}

fn bits(floats: impl IntoIterator<Item = f32>) -> Vec<u32> {
    floats.into_iter().map(f32::to_bits).collect()
}

/// Sets a kernel up as its `.ze_info` asks, runs it, and returns what each argument then holds.
fn run<const N: usize>(name: &str, mut arguments: [Descriptor; N]) -> [Vec<u32>; N] {
    let file = object::File::parse(&ZEBIN[..]).unwrap();
    let section = |name: &str| file.section_by_name(name).unwrap().data().unwrap();
    let description = YamlLoader::load_from_str(str::from_utf8(section(".ze_info")).unwrap()).unwrap().remove(0);
    let rows = |list: &Yaml| list.as_vec().cloned().unwrap_or_default();
    let number = |value: &Yaml| value.as_i64().unwrap_or(0) as usize;
    let kernel = rows(&description["kernels"]).into_iter().find(|it| it["name"].as_str() == Some(name)).unwrap();

    let (mut surfaces, mut pushed) = (Surfaces::default(), [0; 128]);
    for entry in rows(&kernel["binding_table_indices"]) {
        surfaces.table.insert(number(&entry["bti_value"]) as u32, number(&entry["arg_index"]));
    }
    surfaces.samplers.extend(arguments.iter().find_map(|argument| Some((0, argument.sampler?))));
    for argument in rows(&kernel["payload_arguments"]) {
        let index = number(&argument["arg_index"]);
        let bytes = match argument["arg_type"].as_str().unwrap() {
            "local_size" | "enqueued_local_size" => buffer(&[GROUP, 1, 1]).bytes,
            "arg_byvalue" => arguments[index].bytes.clone(),
            "arg_bypointer" | "buffer_address" => address_of(index).to_le_bytes().into(),
            _ => continue,
        };
        let size = number(&argument["size"]);
        pushed[number(&argument["offset"])..][..size].copy_from_slice(&bytes[..size]);
    }

    let code = &section(&format!(".text.{name}"))[..file.symbol_by_name(name).unwrap().size() as usize];
    let scratch_bytes = number(&kernel["per_thread_memory_buffers"][0]["size"]) as u32;
    let mut program = Program::new(code, 16, scratch_bytes, 100_000).unwrap();
    program.is_foreign = true;
    let dispatch = ([GROUPS, 1, 1], [GROUP, 1, 1], number(&kernel["execution_env"]["slm_size"]) as u32);
    run_groups(&program, &mut surfaces, &mut arguments, dispatch, &pushed).unwrap();
    arguments.map(|argument| argument.bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
}

#[test]
fn saxpy() {
    let (x, y) = (bits((0..COUNT).map(|i| i as f32)), bits([0.5; COUNT]));
    let [_, y, ..] = run("saxpy", [buffer(&x), buffer(&y), buffer(&bits([3.0])), buffer(&[100])]);
    assert_eq!(y, bits((0..COUNT).map(|i| if i < 100 { 3.0 * i as f32 + 0.5 } else { 0.5 })));
}

#[test]
fn divergent_loop() {
    let seeds = inputs(1, 10_000);
    let walk = |&seed: &u32| {
        let (mut value, mut count, mut peak) = (seed, 0, 0);
        while value > 1 {
            count += 1;
            if count == 200 {
                break;
            } else if value % 2 == 0 {
                value /= 2;
                continue;
            }
            value = 3 * value + 1;
            count += if value > peak { 0 } else { seeds[value as usize & 15] & 1 };
            peak = peak.max(value);
        }
        (count, peak)
    };
    let [_, steps, peaks] = run("divergent_loop", [buffer(&seeds), zeros(COUNT), zeros(COUNT)]);
    assert_eq!((steps, peaks), seeds.iter().map(walk).unzip());
}

#[test]
fn slm_reduce() {
    let values = inputs(2, 1 << 20);
    let [_, sums] = run("slm_reduce", [buffer(&values), zeros(GROUPS as usize)]);
    assert_eq!(sums, values.chunks(GROUP as usize).map(|group| group.iter().sum()).collect::<Vec<u32>>());
}

#[test]
fn histogram() {
    let bytes: Vec<u8> = inputs(3, 256).into_iter().map(|value| value as u8).collect();
    let tally = |bytes: &[u8]| -> Vec<u32> {
        (0..64).map(|bin| bytes.iter().filter(|&&byte| byte >> 2 == bin).count() as u32).collect()
    };
    let [_, bins, previous] = run("histogram", [Descriptor::buffer(bytes.clone()), zeros(64), zeros(COUNT)]);
    assert_eq!((bins, previous), (tally(&bytes), [tally(&[]), tally(&bytes[..64])].concat()));
}

#[test]
fn int_divide() {
    let (a, b) = (inputs(4, u32::MAX), inputs(5, u32::MAX));
    let b: Vec<u32> = b.iter().map(|&b| (b as i32 >> (b % 24)) as u32 | 1).collect();
    let results = |(&x, &y): (&u32, &u32)| {
        [(x as i32 / y as i32) as u32, x % y, x.wrapping_mul(y), ((u64::from(x) * u64::from(y)) >> 32) as u32]
    };
    let [.., found] = run("int_divide", [buffer(&a), buffer(&b), zeros(4 * COUNT)]);
    assert_eq!(found, a.iter().zip(&b).flat_map(results).collect::<Vec<_>>());
}

#[test]
fn transcendental() {
    let input = (0..COUNT).map(|i| i as f32 / 16.0 - 4.0);
    let results = |x: f32| {
        let m = x.abs() + 1.0;
        [x.sin() + x.cos(), x.exp2() * m.log2(), m.sqrt() + m.sqrt().recip(), x.floor() / m + m.powf(x)]
    };
    let [_, found] = run("transcendental", [buffer(&bits(input.clone())), zeros(4 * COUNT)]);
    for (found, wanted) in found.into_iter().map(f32::from_bits).zip(input.flat_map(results)) {
        assert!((found - wanted).abs() <= 1e-5 * wanted.abs().max(1.0), "{found} for {wanted}");
    }
}

#[test]
fn subgroup_reduce() {
    let values = inputs(6, 1 << 20);
    let results = |i: usize| {
        let lanes = &values[i & !15..][..16];
        [lanes.iter().sum(), lanes[..=i & 15].iter().sum(), lanes[3], lanes[values[i] as usize & 15]]
    };
    let [_, found] = run("subgroup_reduce", [buffer(&values), zeros(4 * COUNT)]);
    assert_eq!(found, (0..COUNT).flat_map(results).collect::<Vec<_>>());
}

#[test]
fn private_arrays() {
    let keys = [inputs(7, 1 << 20)[1..].to_vec(), vec![0x0505]].concat();
    for (name, length) in [("private_array_small", 8), ("private_array_large", 256)] {
        let result = |&key: &u32| if (key >> 8) % length == key % length { 7 } else { key + (key >> 8) % length };
        let [_, found] = run(name, [buffer(&keys), zeros(COUNT)]);
        assert_eq!(found, keys.iter().map(result).collect::<Vec<_>>(), "{name}");
    }
}

#[test]
fn image_copy() {
    let image = Some(Image::new(Format::new(Numbers::Float, 4), Shape::Plane, [COUNT as u32, 1, 1]));
    let source = Descriptor { image, ..buffer(&bits((0..4 * COUNT).map(|i| i as f32))) };
    let sampler = Descriptor { sampler: Some(Sampler::default()), ..Descriptor::default() };
    let [.., found] = run("image_copy", [source, sampler, Descriptor { image, ..buffer(&bits([0.5; 4 * COUNT])) }]);
    let sampled = |i: usize| 4 * (i / 4 * COUNT / 8).min(COUNT - 1) + i % 4;
    assert_eq!(found, bits((0..4 * COUNT).map(|i| (i + sampled(i)) as f32 + 0.5)));
}
