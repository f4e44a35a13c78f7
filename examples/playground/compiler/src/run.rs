//! Runs a compute or a pixel shader on the Gen simulator.
//!
//! A picture takes far longer than a compile, and a worker hears nothing while it computes. So a picture is drawn one
//! band of rows for each question, and the page stops asking when the shader has changed.

use crate::project::Project;
use hlspv::gen12::sim::{Descriptor, Device, Draw, Format, Image, Numbers, Sampler, Shape};
use hlspv::gen12::{self, Kernel};
use hlspv::{Options, Source};
use serde::Deserialize;
use serde_json::{Value, json};
use std::cell::Cell;
use std::collections::BTreeMap;

/// A thread that runs more instructions is taken to be in an endless loop. This many take well under a second.
const INSTRUCTION_LIMIT: u64 = 1_000_000;
/// About this many pixels are a band, which takes a simple shader a few milliseconds.
const BAND_PIXELS: u32 = 512;

thread_local! {
    static UNFINISHED: Cell<Option<Drawing>> = const { Cell::new(None) };
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Work {
    launch: Launch,
    resources: Vec<Resource>,
    push_constants: Vec<u32>,
    /// Each id with the low and the high word of its value.
    specialization: Vec<[u32; 3]>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Launch {
    Groups([u32; 3]),
    /// A square picture, with the HLSL of the vertex shader that covers it.
    Picture {
        size: u32,
        vertex: String,
    },
}

/// What the first `count` elements of a binding each hold.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Resource {
    set: u32,
    binding: u32,
    count: u32,
    words: Vec<u32>,
    texels: Option<Texels>,
    is_read_back: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Texels {
    #[serde(with = "ShapeName")]
    shape: Shape,
    size: [u32; 3],
    channels: usize,
    is_integer: bool,
}

#[derive(Deserialize)]
#[serde(remote = "Shape")]
enum ShapeName {
    Line,
    Plane,
    Volume,
    Cube,
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

impl Resource {
    /// Each has a sampler too, since a texture and a sampler may share a binding.
    fn descriptor(&self) -> Descriptor {
        let (mut descriptor, mut sampler) = (Descriptor::buffer(bytes(&self.words)), Sampler::default());
        (sampler.is_linear, sampler.repeats) = (true, true);
        descriptor.sampler = Some(sampler);
        descriptor.image = self.texels.as_ref().map(|texels| {
            let numbers = if texels.is_integer { Numbers::Integer } else { Numbers::Float };
            Image::new(Format::new(numbers, texels.channels), texels.shape, texels.size)
        });
        descriptor
    }
}

pub fn run(project: &Project, work: Work) -> Result<Value, String> {
    let mut options = gen12::Options::default();
    let value = |&[id, low, high]: &[u32; 3]| (id, u64::from(low) | u64::from(high) << 32);
    options.specialization = work.specialization.iter().map(value).collect::<BTreeMap<_, _>>();
    let kernel = project.kernel(&options)?;

    let mut device = Device::default();
    (device.push_constants, device.instruction_limit) = (bytes(&work.push_constants), INSTRUCTION_LIMIT);
    for resource in &work.resources {
        for element in 0..resource.count {
            device.bind(resource.set, resource.binding, element, resource.descriptor());
        }
    }
    match work.launch {
        Launch::Groups(groups) => {
            device.dispatch(&kernel, groups).map_err(|error| error.to_string())?;
            Ok(results(&device, &work.resources, None))
        }
        Launch::Picture { size, vertex } => {
            let options = Options::new("vs_6_0".parse().expect("this is a profile"));
            let vertex = gen12::compile_hlsl(&Source::new("cover.hlsl", &vertex), &options, &gen12::Options::default())
                .map_err(|error| error.to_string())?;
            let resources = work.resources;
            Drawing { device, resources, vertex, pixel: kernel, size, next_row: 0, picture: None }.draw_band()
        }
    }
}

/// Goes on with the picture that the last question has left unfinished.
pub fn resume() -> Result<Value, String> {
    UNFINISHED.take().ok_or("no picture is being drawn")?.draw_band()
}

fn results(device: &Device, resources: &[Resource], picture: Option<Vec<u32>>) -> Value {
    let read_back = |resource: &Resource| -> Option<Vec<u32>> {
        let bytes = device.bytes(resource.set, resource.binding, 0).filter(|_| resource.is_read_back)?;
        Some(bytes.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect())
    };
    json!({ "picture": picture, "resources": Vec::from_iter(resources.iter().map(read_back)) })
}

struct Drawing {
    device: Device,
    resources: Vec<Resource>,
    vertex: Kernel,
    pixel: Kernel,
    size: u32,
    next_row: u32,
    /// The rows so far of the first render target, if there is one. Each pixel is four bytes in a word.
    picture: Option<Vec<u32>>,
}

impl Drawing {
    /// Gives the results after the last band, and `"unfinished"` after any other.
    fn draw_band(mut self) -> Result<Value, String> {
        let mut draw = Draw::new([self.size; 2]);
        // Pixels are shaded in squares of four, which a band must not cut.
        draw.rows = self.next_row..self.next_row + BAND_PIXELS.div_ceil(self.size).next_multiple_of(2);
        self.next_row = draw.rows.end;
        let frame = self.device.draw(&self.vertex, &self.pixel, &draw).map_err(|error| error.to_string())?;
        if let Some(colors) = frame.colors.values().next() {
            let byte = |bits| (f32::from_bits(bits) * 255.0).round() as u8;
            self.picture.get_or_insert_default().extend(colors.iter().map(|color| u32::from_le_bytes(color.map(byte))));
        }
        if self.next_row >= self.size {
            return Ok(results(&self.device, &self.resources, self.picture));
        }
        UNFINISHED.set(Some(self));
        Ok("unfinished".into())
    }
}
