//! The fixed stages around pixel threads: they fill each thread's payload and take its outputs.

use super::draw::{Draw, Frame};
use super::raster::{Triangle, sample_positions};
use super::surfaces::Counts;
use super::thread::{self, Output, Thread};
use super::vertices::Vertex;
use super::{Device, Result};
use crate::gen12::isa::REG;
use crate::gen12::payload::{CLIP_LOCATION, PRIMITIVE_ID_LOCATION, Section, Site};
use crate::gen12::{Kernel, Stage};

/// One lane of a pixel thread.
#[derive(Clone, Copy)]
struct Pixel {
    place: [u32; 2],
    /// The samples that the triangle covers, and those of them that this lane shades.
    coverage: u32,
    shaded: u32,
    sample: usize,
}

fn dword(bytes: &[u8], index: usize) -> u32 {
    bytes.as_chunks().0.get(index).copied().map_or(0, u32::from_le_bytes)
}

fn point(place: [u32; 2], sixteenths: [u8; 2]) -> [f64; 2] {
    [0, 1].map(|axis| f64::from(place[axis]) + f64::from(sixteenths[axis]) / 16.0)
}

impl Device {
    pub(super) fn shade_pixels(&mut self, kernel: &Kernel, primitive: &Primitive, frame: &mut Frame) -> Result<()> {
        let (program, mut surfaces, pushed) = self.prepare(kernel, Stage::Pixel, Counts::of(primitive.draw, 0))?;
        for pixels in primitive.quads(kernel.needs.per_sample).as_flattened().chunks(kernel.width.into()) {
            let mut thread = primitive.start_thread(kernel, pixels);
            thread.write(kernel.payload.first_pushed * REG, &pushed);
            thread::run(&program, std::slice::from_mut(&mut thread), &mut surfaces, &mut self.descriptors)?;
            thread.outputs.iter().for_each(|output| primitive.write(kernel, pixels, output, frame));
        }
        Ok(())
    }
}

pub(super) struct Primitive<'a> {
    pub triangle: Triangle,
    pub corners: [&'a Vertex; 3],
    /// The last stage that the corners went through.
    pub vertex: &'a Kernel,
    pub id: u32,
    pub draw: &'a Draw,
}

impl Primitive<'_> {
    /// The bits of one component of an output at each corner.
    fn output(&self, location: u8, component: usize) -> [u32; 3] {
        let slot = self.vertex.needs.outputs.iter().position(|&found| found == location);
        let missing = if location == PRIMITIVE_ID_LOCATION { self.id } else { 0 };
        self.corners.each_ref().map(|corner| slot.map_or(missing, |slot| corner[2 + slot][component]))
    }

    /// The quads that have anything to shade.
    fn quads(&self, per_sample: bool) -> Vec<[Pixel; 4]> {
        let distances = |range: std::ops::Range<u8>| {
            range.map(|index| {
                self.output(CLIP_LOCATION + index / 4, usize::from(index % 4))
                    .map(|bits| f64::from(f32::from_bits(bits)))
            })
        };
        let ([clips, culls], width, rows) = (self.vertex.needs.distances, self.draw.size[0], self.draw.drawn_rows());
        if distances(clips..clips + culls).any(|corners| corners.iter().all(|&distance| distance < 0.0)) {
            return Vec::new();
        }
        let coverage = |place: [u32; 2]| {
            let is_lit = |point| {
                self.triangle.covers(point)
                    && distances(0..clips).all(|corners| self.triangle.blend(corners, point, false) >= 0.0)
            };
            let lit = (0..).zip(sample_positions(self.draw.samples)).filter(|(_, position)| {
                place[0] < width && rows.contains(&place[1]) && is_lit(point(place, **position))
            });
            lit.fold(0, |mask, (sample, _)| mask | 1 << sample)
        };
        let quad_rows = rows.start / 2..rows.end.div_ceil(2);
        let quad = |[sample, x, y]: [u32; 3]| {
            [[0, 0], [1, 0], [0, 1], [1, 1]].map(|[right, down]| {
                let place = [2 * x + right, 2 * (quad_rows.start + y) + down];
                Pixel {
                    place,
                    coverage: coverage(place),
                    shaded: coverage(place) & if per_sample { 1 << sample } else { u32::MAX },
                    sample: sample as usize,
                }
            })
        };
        let quads =
            super::grid([if per_sample { self.draw.samples } else { 1 }, width.div_ceil(2), quad_rows.len() as u32])
                .map(quad);
        quads.filter(|quad| quad.iter().any(|pixel| pixel.shaded != 0)).collect()
    }

    fn site(&self, pixel: &Pixel, site: Site) -> [f64; 2] {
        let positions = sample_positions(self.draw.samples);
        let is_partial = pixel.coverage != 0 && pixel.coverage.count_ones() < self.draw.samples;
        point(
            pixel.place,
            match site {
                Site::Sample => positions[pixel.sample],
                Site::Centroid if is_partial => positions[pixel.coverage.trailing_zeros() as usize],
                _ => [8, 8],
            },
        )
    }

    fn start_thread(&self, kernel: &Kernel, pixels: &[Pixel]) -> Thread {
        let mut thread = Thread::new(((1u32 << pixels.len()) - 1) as u16);
        let pack = |step: usize, value: fn(&Pixel) -> u32| {
            pixels.iter().enumerate().step_by(step).fold(0, |bits, (lane, pixel)| bits | value(pixel) << lane)
        };
        thread.write(
            REG,
            [pack(4, |pixel| pixel.sample as u32), u32::from(!self.triangle.is_front()) << 15]
                .map(u32::to_le_bytes)
                .as_flattened(),
        );
        thread.write(REG + 28, &pack(1, |pixel| (pixel.shaded != 0).into()).to_le_bytes());
        for (lane, pixel) in pixels.iter().enumerate() {
            if lane % 4 == 0 {
                thread.write(REG + 8 + lane, &(pixel.place[0] | pixel.place[1] << 16).to_le_bytes());
            }
            let own = self.site(pixel, if kernel.needs.per_sample { Site::Sample } else { Site::Centre });
            for &(section, register) in &kernel.payload.sections {
                let mut put =
                    |offset: usize, value: f64| thread.write(register * REG + offset, &(value as f32).to_le_bytes());
                match section {
                    Section::Barycentrics { is_linear, site } => {
                        let weights = self.triangle.weights(self.site(pixel, site), is_linear);
                        (0..2)
                            .for_each(|weight| put((lane / 8 * 2 + weight) * REG + lane % 8 * 4, weights[1 + weight]));
                    }
                    Section::Depth => put(4 * lane, self.triangle.depth(own)),
                    Section::W => put(4 * lane, self.triangle.w(own)),
                    Section::SampleOffset => {
                        thread.write(register * REG + 2 * lane, &sample_positions(self.draw.samples)[pixel.sample])
                    }
                    Section::Coverage => thread.write(register * REG + 4 * lane, &pixel.coverage.to_le_bytes()),
                }
            }
        }
        for (&(location, register), component) in
            kernel.payload.attributes.iter().flat_map(|entry| (0..4).map(move |component| (entry, component)))
        {
            let [first, second, third] = self.output(location, component).map(f32::from_bits);
            thread.write(
                register * REG + 16 * component,
                [second - first, third - first, 0.0, first].map(f32::to_le_bytes).as_flattened(),
            );
        }
        thread
    }

    fn write(&self, kernel: &Kernel, pixels: &[Pixel], output: &Output, frame: &mut Frame) {
        let (masks, rows) = output.payload.split_at(if kernel.needs.writes_sample_mask { REG } else { 0 });
        for (lane, pixel) in
            pixels.iter().skip(output.group).enumerate().filter(|(lane, _)| output.lanes >> lane & 1 != 0)
        {
            let allowed = masks.get(2 * (output.group + lane)).map_or(u32::MAX, |&mask| mask.into());
            for (sample, &position) in sample_positions(self.draw.samples)
                .iter()
                .enumerate()
                .filter(|(sample, _)| (pixel.shaded & allowed) >> sample & 1 != 0)
            {
                let row = pixel.place[1] - self.draw.rows.start;
                let index = ((row * self.draw.size[0] + pixel.place[0]) * self.draw.samples) as usize + sample;
                if let Some(colors) = output.target.and_then(|target| frame.colors.get_mut(&target.into())) {
                    colors[index] = [0, 1, 2, 3].map(|row| dword(rows, row * output.width + lane));
                }
                frame.depth[index] = match kernel.needs.writes_depth {
                    true => f32::from_bits(dword(rows, rows.len() / 4 - output.width + lane)).clamp(0.0, 1.0),
                    false => self.triangle.depth(point(pixel.place, position)) as f32,
                };
            }
        }
    }
}
