//! The sampler, which follows Vulkan's rules for filtering with exact arithmetic.

use super::{Descriptor, Format};
use crate::gen12::isa::message::{GATHER_CHANNEL_SHIFT, Sampling};

/// How an image is addressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Shape {
    /// One dimension.
    Line,
    /// Two dimensions.
    Plane,
    /// Three dimensions.
    Volume,
    /// Six layers for each cube.
    Cube,
}

/// The layout of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Image {
    /// The format.
    pub format: Format,
    /// The dimensions.
    pub shape: Shape,
    /// The size of the first level.
    pub size: [u32; 3],
    /// The layers.
    pub layers: u32,
    /// The levels.
    pub levels: u32,
    /// The samples of each texel.
    pub samples: u32,
}

/// A sampler. By default it takes the nearest texel and level, and clamps to the edge.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sampler {
    /// Filters between texels and between levels.
    pub is_linear: bool,
    /// Wraps coordinates round.
    pub repeats: bool,
}

/// One lane's part of a message. A comparison passes where the reference is less than the texel.
pub(super) struct Request<'a> {
    pub kind: Sampling,
    /// Dword 2 of the header.
    pub control: u32,
    pub state: Sampler,
    pub lane: usize,
    /// Whether the image is bound with a layer for each sample.
    pub is_layered: bool,
    /// A parameter's bits in any lane.
    pub parameter: &'a dyn Fn(&str, usize) -> u32,
}

/// For each face of a cube: the axis that it lies across, those along it, and the signs of the three.
const FACES: [([usize; 3], [f32; 3]); 6] = [
    ([0, 2, 1], [1.0, -1.0, -1.0]),
    ([0, 2, 1], [-1.0, 1.0, -1.0]),
    ([1, 0, 2], [1.0, 1.0, 1.0]),
    ([1, 0, 2], [-1.0, 1.0, -1.0]),
    ([2, 0, 1], [1.0, 1.0, -1.0]),
    ([2, 0, 1], [-1.0, -1.0, -1.0]),
];

fn face_of(direction: [f32; 3]) -> usize {
    let reach = |face: usize| direction[FACES[face].0[0]] * FACES[face].1[0];
    (0..6).max_by(|&a, &b| reach(a).total_cmp(&reach(b))).unwrap_or(0)
}

fn on_face(face: usize, direction: [f32; 3]) -> [f32; 3] {
    let [major, s, t] = [0, 1, 2].map(|index| direction[FACES[face].0[index]] * FACES[face].1[index]);
    [0.5 * s / major + 0.5, 0.5 * t / major + 0.5, 0.0]
}

impl Image {
    /// An image of one level, layer and sample.
    pub fn new(format: Format, shape: Shape, size: [u32; 3]) -> Self {
        Self { format, shape, size, layers: if shape == Shape::Cube { 6 } else { 1 }, levels: 1, samples: 1 }
    }

    /// The size of all its texels.
    pub fn bytes(&self) -> usize {
        self.level_start(self.levels)
    }

    fn dimensions(&self) -> usize {
        match self.shape {
            Shape::Line => 1,
            Shape::Plane | Shape::Cube => 2,
            Shape::Volume => 3,
        }
    }

    /// The size of a level, with the layers as the axis after the last.
    fn extent(&self, level: u32) -> [u32; 3] {
        std::array::from_fn(|axis| {
            if axis == self.dimensions() { self.layers.max(1) } else { self.size[axis].unbounded_shr(level).max(1) }
        })
    }

    fn level_start(&self, level: u32) -> usize {
        let texels = (0..level.min(32))
            .map(|level| self.extent(level).map(|length| length as usize).into_iter().fold(1, usize::saturating_mul));
        texels.fold(0, usize::saturating_add).saturating_mul(self.samples as usize * self.format.bytes())
    }

    pub(super) fn offset(&self, coordinates: [i32; 3], level: u32, sample: u32) -> Option<usize> {
        let within = |index: usize, (coordinate, length): (i32, u32)| {
            ((coordinate as u32) < length)
                .then(|| index.checked_mul(length as usize)?.checked_add(coordinate as usize))?
        };
        let texel = coordinates
            .into_iter()
            .zip(self.extent(level))
            .rev()
            .chain([(sample as i32, self.samples)])
            .try_fold(0, within)?;
        texel
            .checked_mul(self.format.bytes())?
            .checked_add(self.level_start(level))
            .filter(|&offset| level < self.levels && offset < isize::MAX as usize)
    }
}

pub(super) fn answer(surface: &Descriptor, request: &Request) -> [u32; 4] {
    let Some(image) = &surface.image else { return [surface.bytes.len() as u32, 0, 0, 0] };
    let (lookup, integer) =
        (Lookup { image, bytes: &surface.bytes, request }, |name| (request.parameter)(name, request.lane));
    match request.kind {
        Sampling::Size => {
            let mut size = image.extent(integer("lod"));
            size[2] = size[2].saturating_mul(if request.is_layered { image.samples } else { 1 });
            // A surface of one layer is no array (Wa_1806565034).
            size.iter_mut().skip(image.dimensions()).filter(|layers| **layers == 1).for_each(|layers| *layers = 0);
            let [x, y, z] = size;
            [x, y, if image.shape == Shape::Cube { z / 6 } else { z }, image.levels]
        }
        Sampling::SampleCount => [image.samples, 0, 0, 0],
        // The samples are not compressed.
        Sampling::LoadSampleMap => [0; 4],
        kind if !kind.filters() => {
            lookup.texel(["u", "v", "r"].map(|name| integer(name) as i32), integer("lod"), integer("si"))
        }
        _ => lookup.filtered(),
    }
}

struct Lookup<'a> {
    image: &'a Image,
    bytes: &'a [u8],
    request: &'a Request<'a>,
}

impl Lookup<'_> {
    fn float(&self, name: &str) -> f32 {
        f32::from_bits((self.request.parameter)(name, self.request.lane))
    }

    fn has(&self, name: &str) -> bool {
        self.request.kind.parameters().any(|found| found == name)
    }

    fn texel(&self, coordinates: [i32; 3], level: u32, sample: u32) -> [u32; 4] {
        let format = self.image.format;
        format.read(
            self.image
                .offset(coordinates, level, sample)
                .and_then(|start| self.bytes.get(start..start + format.bytes())),
        )
    }

    /// The level of detail before it is clamped. Derivatives come from the first three lanes of the quad.
    fn detail(&self, project: impl Fn([f32; 3]) -> [f32; 3]) -> f32 {
        let (request, kind) = (self.request, self.request.kind);
        let in_lane = |lane| ["u", "v", "r"].map(|name| f32::from_bits((request.parameter)(name, lane)));
        let (origin, steps) = match kind {
            _ if self.has("lod") || matches!(kind, Sampling::LodZero | Sampling::LodZeroCompare) => {
                return self.float("lod");
            }
            _ if kind.has_gradients() => {
                let origin = in_lane(request.lane);
                (
                    origin,
                    [["dudx", "dvdx", "drdx"], ["dudy", "dvdy", "drdy"]]
                        .map(|names| [0, 1, 2].map(|axis| origin[axis] + self.float(names[axis]))),
                )
            }
            _ => (in_lane(request.lane & !3), [1, 2].map(|corner| in_lane((request.lane & !3) + corner))),
        };
        let [x, y] = steps.map(|step| {
            (0..self.image.dimensions())
                .map(|axis| ((project(step)[axis] - project(origin)[axis]) * self.image.size[axis] as f32).powi(2))
                .sum::<f32>()
        });
        let level = 0.5 * libm::log2f(x.max(y)) + self.float("bias");
        if self.float("mlod") > 0.0 { level.max(self.float("mlod")) } else { level }
    }

    fn filtered(&self) -> [u32; 4] {
        let (image, request, is_cube) = (self.image, self.request, self.image.shape == Shape::Cube);
        let coordinates = ["u", "v", "r"].map(|name| self.float(name));
        let face = if is_cube { face_of(coordinates) } else { 0 };
        let project = |point| if is_cube { on_face(face, point) } else { point };
        let (layer, faces) = if is_cube {
            (self.float("ai"), 6)
        } else {
            (coordinates.get(image.dimensions()).copied().unwrap_or(0.0), 1)
        };
        let layer =
            (layer.round_ties_even() as u32).min((image.layers / faces).saturating_sub(1)) * faces + face as u32;
        if request.kind.gathers() {
            let (corner, channel) = (
                self.footprint(project(coordinates), 0, true).0,
                (request.control >> GATHER_CHANNEL_SHIFT & 3) as usize,
            );
            return [[0, 1], [1, 1], [1, 0], [0, 0]]
                .map(|[x, y]| self.tap([corner[0] + x, corner[1] + y, 0], layer, 0)[channel]);
        }
        let detail = self.detail(project);
        let level = detail.max(0.0).min(image.levels.saturating_sub(1) as f32);
        let level = if request.state.is_linear { level } else { (level + 0.5).ceil() - 1.0 };
        if request.kind == Sampling::QueryLod {
            return [level, detail, 0.0, 0.0].map(f32::to_bits);
        }
        if !request.state.is_linear || image.format.is_integer() {
            return self.tap(self.footprint(project(coordinates), level as u32, false).0, layer, level as u32);
        }
        let mut sum = [0.0; 4];
        for (level, share) in [(level as u32, 1.0 - level.fract()), (level as u32 + 1, level.fract())] {
            let (corner, fractions) = self.footprint(project(coordinates), level, true);
            for tap in 0..1 << image.dimensions() {
                let weight: f32 = (0..image.dimensions())
                    .map(|axis| if tap >> axis & 1 == 1 { fractions[axis] } else { 1.0 - fractions[axis] })
                    .product();
                let texel = self.tap([0, 1, 2].map(|axis| corner[axis] + (tap >> axis & 1)), layer, level);
                sum.iter_mut()
                    .zip(texel)
                    .filter(|_| weight * share > 0.0)
                    .for_each(|(sum, channel)| *sum += weight * share * f32::from_bits(channel));
            }
        }
        sum.map(f32::to_bits)
    }

    /// The nearest texel, or the first of those that are filtered and the weights of the others.
    fn footprint(&self, point: [f32; 3], level: u32, is_linear: bool) -> ([i32; 3], [f32; 3]) {
        let scaled = [0, 1, 2].map(|axis| {
            (point[axis] * self.image.extent(level)[axis] as f32 - if is_linear { 0.5 } else { 0.0 }).clamp(-1e9, 1e9)
        });
        let own = ["offu", "offv", ""].map(|name| (self.float(name).to_bits() as i32) << 26 >> 26);
        let offset = |axis: usize| own[axis] + ((self.request.control as i32) << (20 + 4 * axis) >> 28);
        ([0, 1, 2].map(|axis| scaled[axis].floor() as i32 + offset(axis)), scaled.map(|place| place - place.floor()))
    }

    /// A texel after wrapping and comparing. Past the edge of a cube's face lies the next face.
    fn tap(&self, mut place: [i32; 3], mut layer: u32, level: u32) -> [u32; 4] {
        let (image, extent) = (self.image, self.image.extent(level).map(|length| length as i32));
        let is_cube = image.shape == Shape::Cube;
        if is_cube
            && (self.request.state.is_linear || self.request.kind.gathers())
            && place[..2].iter().any(|coordinate| !(0..extent[0]).contains(coordinate))
        {
            // Three faces meet at a corner, where the missing texel is the mean of theirs.
            let [x, y] = [0, 1].map(|axis| place[axis].clamp(0, extent[0] - 1));
            if x != place[0] && y != place[1] && !image.format.is_integer() {
                let texels = [[x, y, 0], [x, place[1], 0], [place[0], y, 0]].map(|near| self.tap(near, layer, level));
                let mean =
                    |channel: usize| texels.iter().map(|texel| f32::from_bits(texel[channel])).sum::<f32>() / 3.0;
                return [0, 1, 2, 3].map(|channel| mean(channel).to_bits());
            }
            let ((axes, signs), mut direction) = (FACES[layer as usize % 6], [0.0; 3]);
            let along = |axis: usize| (2 * i64::from(place[axis]) + 1) as f32 / extent[0] as f32 - 1.0;
            (0..3).for_each(|index| direction[axes[index]] = signs[index] * [1.0, along(0), along(1)][index]);
            let face = face_of(direction);
            (place, layer) = (
                on_face(face, direction).map(|coordinate| (coordinate * extent[0] as f32) as i32),
                layer / 6 * 6 + face as u32,
            );
        }
        let wrapped = |axis: usize| match axis.cmp(&image.dimensions()) {
            std::cmp::Ordering::Less if self.request.state.repeats && !is_cube => {
                place[axis].rem_euclid(extent[axis].max(1))
            }
            std::cmp::Ordering::Less => place[axis].min(extent[axis] - 1).max(0),
            std::cmp::Ordering::Equal => layer as i32,
            std::cmp::Ordering::Greater => 0,
        };
        let texel = self.texel([0, 1, 2].map(wrapped), level, 0);
        if self.has("ref") { [f32::from(self.float("ref") < f32::from_bits(texel[0])).to_bits(); 4] } else { texel }
    }
}
