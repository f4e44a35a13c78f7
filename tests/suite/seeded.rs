//! Runs any compute shader on lavapipe and on the Gen simulator, with seeded inputs that follow its reflection.
//!
//! `HLSPV_JOB` holds the absolute path of an HLSL file and its flags, one argument a line. A shader with a race, or
//! one that indexes past a resource, may fail here and still be compiled right.

use crate::harness::case::{Case, Kind, Target};
use crate::harness::{Scratch, simulator, vulkan, words};
use hlspv::reflect::{DataShape, DataType, Descriptor, DescriptorKind, ScalarType};
use hlspv::{CommandLine, Source};
use std::cell::Cell;
use std::collections::HashSet;
use std::{env, fs};

const OWN_JOB: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shaders/gen/private-arrays.hlsl\n-Tcs_6_0\n-fspv-target-env=vulkan1.2");
/// The length of unbounded arrays of descriptors. Integers stay below it, since they may be indices.
const DESCRIPTORS: u32 = 8;
const BUFFER_BYTES: u32 = 1 << 16;

struct Seeder(fastrand::Rng);

impl Seeder {
    fn scalar(&mut self, scalar: ScalarType, place: &mut [u8]) {
        let (float, size) = (0.125 + self.0.f32(), scalar.size() as usize);
        let bits = match scalar {
            ScalarType::F32 => float.to_bits().into(),
            ScalarType::F16 => half::f16::from_f32(float).to_bits().into(),
            _ => self.0.u64(1..DESCRIPTORS.into()),
        };
        place[..size].copy_from_slice(&bits.to_le_bytes()[..size]);
    }

    fn fill(&mut self, data: &DataType, bytes: &mut [u8]) {
        match &data.shape {
            DataShape::Scalar { scalar, .. } | DataShape::Vector { scalar, .. } | DataShape::Matrix { scalar, .. } => {
                let places = bytes[..data.size as usize].chunks_exact_mut(scalar.size() as usize);
                places.for_each(|place| self.scalar(*scalar, place));
            }
            DataShape::Array { element, length, stride, .. } => {
                let count = length.unwrap_or(bytes.len() as u32 / stride);
                (0..count).for_each(|index| self.fill(element, &mut bytes[(index * stride) as usize..]));
            }
            DataShape::Struct { members, .. } => {
                members.iter().for_each(|member| self.fill(&member.data, &mut bytes[member.offset as usize..]));
            }
            _ => {}
        }
    }

    fn contents(&mut self, data: &DataType) -> String {
        let mut bytes = vec![0; if data.size == 0 { BUFFER_BYTES } else { data.size.next_multiple_of(16) } as usize];
        self.fill(data, &mut bytes);
        words(&bytes).iter().map(|word| format!(" {word}")).collect()
    }

    /// A directive of a shader test without its slot, and the type in which results are compared.
    fn resource(&mut self, descriptor: &Descriptor) -> (&'static str, String, &'static str) {
        let kind = match descriptor.kind {
            DescriptorKind::Sampler if descriptor.hlsl_type.contains("Comparison") => {
                return ("sampler", "less:".into(), "");
            }
            DescriptorKind::Sampler => return ("sampler", "linear:".into(), ""),
            DescriptorKind::UniformBuffer => "uniform",
            DescriptorKind::StorageBuffer => "buffer",
            DescriptorKind::SampledImage => "texture",
            DescriptorKind::StorageImage => "rwtexture",
            DescriptorKind::UniformTexelBuffer => "texels",
            DescriptorKind::StorageTexelBuffer => "rwtexels",
            other => panic!("cannot seed a descriptor of kind {other:?}"),
        };
        if let Some(contents) = &descriptor.contents {
            return (kind, format!(":{}", self.contents(contents)), "f32");
        }
        let (name, element) = descriptor.hlsl_type.split_once('<').unwrap_or((&descriptor.hlsl_type, "float4>"));
        let pick = |rows: &[(&str, &'static str)]| rows.iter().find(|row| element.contains(row.0)).unwrap().1;
        // A channel that a shader does not write is undefined, so three get a format of two.
        let channels =
            if descriptor.writable { pick(&[("4>", "rgba"), ("2>", "rg"), ("3>", "rg"), ("", "r")]) } else { "rgba" };
        let natural = format!("{channels}32{}", pick(&[("uint", "u"), ("int", "i"), ("", "f")]));
        let format = descriptor
            .format
            .as_ref()
            .filter(|_| !element.contains("3>"))
            .map_or(natural, |fixed| fixed.to_lowercase().replace("ui", "u"));
        let shapes = [
            ("CubeArray", "8x8 cube layers=1", 384),
            ("Cube", "8x8 cube", 384),
            ("2DArray", "16x16 layers=2", 512),
            ("2D", "32x32", 1024),
            ("3D", "8x8x8", 512),
            ("1D", "256", 256),
            ("", "", 1024),
        ];
        let (_, size, texels) = shapes.into_iter().find(|(ending, ..)| name.ends_with(ending)).unwrap();
        let count = texels * format.find(char::is_numeric).unwrap();
        let (scalar, bound) = match &format[..] {
            "rgba16f" => ("f16", 1),
            "rgba8" => ("u8", 256),
            _ if format.ends_with('f') => ("f32", 1),
            _ => ("u32", DESCRIPTORS),
        };
        // The length of a run of seeded values is its seed, so this makes each image differ.
        let first = self.0.usize(1..count);
        (kind, format!("{format} {size}: {scalar} ~{first}<{bound} ~{}<{bound}", count - first), scalar)
    }
}

#[test]
fn lavapipe_and_the_simulator_agree() {
    let mut line = CommandLine::parse(env::var("HLSPV_JOB").unwrap_or(OWN_JOB.into()).lines()).unwrap();
    let path = line.input.unwrap();
    let text = fs::read(&path).unwrap();
    line.options.reflection = true;
    let source = Source::new(&path, &text).with_includes(&|path: &str| fs::read(path));
    let module = hlspv::compile(&source, &line.options).into_result().unwrap();

    let (reflection, mut seeder) = (module.reflection().unwrap(), Seeder(fastrand::Rng::with_seed(1)));
    let mut test = String::from("// flags: -\n");
    if module.disassemble().contains("GroupNonUniform") {
        test += "// wave: 8\n";
    }
    if let Some(block) = &reflection.push_constants {
        test += &format!("// push:{}\n", seeder.contents(&block.contents));
    }
    let mut taken = HashSet::new();
    for descriptor in reflection.descriptors.iter().filter(|it| taken.insert((it.set, it.binding))) {
        for element in 0..descriptor.count.unwrap_or(DESCRIPTORS) {
            let (kind, values, scalar) = seeder.resource(descriptor);
            let slot = format!("{}.{}[{element}]", descriptor.set, descriptor.binding);
            test += &format!("// {kind} {slot} {values}\n");
            if descriptor.writable {
                test += &format!("// agree {slot}: {scalar}\n");
            }
        }
    }
    let scratch = Scratch::new();
    scratch.write("seeded.hlsl", &test);
    let mut case = Case::read(&scratch.0.join("seeded.hlsl")).unwrap();

    let shaders = [(line.options, module.words().to_vec())];
    let reference = vulkan::execute(&case, &shaders).unwrap();
    let mut written: HashSet<u32> = HashSet::new();
    for resource in case.resources.iter().filter(|resource| resource.kind != Kind::Sampler) {
        let after = words(&reference[&Target::Descriptor(resource.slot)]);
        let changed = words(&resource.values.bytes(u64::from)).into_iter().zip(after).filter(|(old, new)| old != new);
        written.extend(changed.map(|(_, new)| new));
    }
    assert!(written.len() >= 8, "the output is trivial: {written:?}");

    let (agreements, runs) = (std::mem::take(&mut case.agreements), Cell::new(0));
    simulator::check(&case, &shaders, |results| {
        runs.set(runs.get() + 1);
        agreements.iter().try_for_each(|(target, model)| model.agree(&results[target], &reference[target]))
    })
    .unwrap();
    assert!(runs.get() > 0, "the backend lacks what this shader needs");
}
