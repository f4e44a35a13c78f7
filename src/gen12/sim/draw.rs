//! Draws: primitives go through the stages of vertices, and then become triangles of pixels.

use std::collections::BTreeMap;

use super::pixels;
use super::raster::Triangle;
use super::vertices::Primitive;
use super::{Device, Result, failure};
use crate::gen12::{Error, Kernel, Stage};

/// A list of primitives, drawn without culling, blending or tests. The viewport is the whole frame.
///
/// They are patches for a hull shader, what a geometry shader takes, or else triangles. Points and lines are one pixel wide.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Draw {
    /// The width and height of the frame.
    pub size: [u32; 2],
    /// The rows of the frame that are drawn, as far as it has them. The [`Frame`] holds no others.
    pub rows: std::ops::Range<u32>,
    /// The samples of a pixel: 1 or 4.
    pub samples: u32,
    /// The indices of the vertices.
    pub vertices: std::ops::Range<u32>,
    /// The indices of the instances.
    pub instances: std::ops::Range<u32>,
    /// The vertices of a patch.
    pub patch_points: u32,
    /// For each location, the bits of each vertex's four components.
    pub attributes: BTreeMap<u32, Vec<[u32; 4]>>,
}

impl Draw {
    /// One triangle with one sample a pixel.
    pub fn new(size: [u32; 2]) -> Self {
        let (rows, attributes) = (0..u32::MAX, BTreeMap::new());
        Self { size, rows, samples: 1, vertices: 0..3, instances: 0..1, patch_points: 3, attributes }
    }

    pub(super) fn drawn_rows(&self) -> std::ops::Range<u32> {
        self.rows.start..self.rows.end.min(self.size[1])
    }
}

/// What a draw leaves in targets that start as zeros, by row, column and sample.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Frame {
    /// The bits of each render target that the pixel shader writes.
    pub colors: BTreeMap<u32, Vec<[u32; 4]>>,
    /// The depth.
    pub depth: Vec<f32>,
}

impl Device {
    /// Runs a vertex and a pixel kernel. A triangle must lie in front of the eye.
    pub fn draw(&mut self, vertex: &Kernel, pixel: &Kernel, draw: &Draw) -> std::result::Result<Frame, Error> {
        self.draw_stages(&[vertex, pixel], draw)
    }

    /// As [`Self::draw`], with the kernels of all stages in their order. One before a hull or a geometry shader needs
    /// [`crate::gen12::Options::fixed_outputs`].
    pub fn draw_stages(&mut self, kernels: &[&Kernel], draw: &Draw) -> std::result::Result<Frame, Error> {
        check(kernels, draw).map_err(failure)?;
        let (last, pixel) = (kernels[kernels.len() - 2], kernels[kernels.len() - 1]);
        let count = (draw.size[0] * draw.samples) as usize * draw.drawn_rows().len();
        let colors = pixel.needs.outputs.iter().map(|&target| (target.into(), vec![[0; 4]; count])).collect();
        let mut frame = Frame { colors, depth: vec![0.0; count] };
        for instance in draw.instances.clone() {
            for primitive in self.shade_primitives(kernels, draw, instance).map_err(failure)? {
                for (triangle, corners) in triangles(&primitive, draw.size).map_err(failure)? {
                    let corners = corners.map(|corner| &primitive.vertices[corner]);
                    let primitive = pixels::Primitive { triangle, corners, vertex: last, id: primitive.id, draw };
                    self.shade_pixels(pixel, &primitive, &mut frame).map_err(failure)?;
                }
            }
        }
        Ok(frame)
    }

    fn shade_primitives(&mut self, kernels: &[&Kernel], draw: &Draw, instance: u32) -> Result<Vec<Primitive>> {
        let stage = |stage| kernels.iter().copied().find(|kernel| kernel.stage == stage);
        let corners = match kernels[1].stage {
            Stage::Hull => draw.patch_points,
            Stage::Geometry => kernels[1].needs.primitives.input_points.max(1),
            _ => 3,
        };
        let vertices = self.shade_vertices(kernels[0], draw, instance)?;
        let assembled = (0..).zip(vertices.chunks_exact(corners as usize));
        let mut primitives: Vec<_> =
            assembled.map(|(id, vertices)| Primitive { vertices: vertices.into(), id }).collect();
        if let (Some(hull), Some(domain)) = (stage(Stage::Hull), stage(Stage::Domain)) {
            primitives = self.tessellate(hull, domain, &primitives, draw)?;
        }
        match stage(Stage::Geometry) {
            Some(geometry) => self.shade_geometry(geometry, &primitives, draw),
            None => Ok(primitives),
        }
    }
}

fn check(kernels: &[&Kernel], draw: &Draw) -> Result<()> {
    use Stage::*;
    if !matches!(draw.samples, 1 | 4) || draw.size.iter().any(|&length| length > 4096) {
        return Err("a frame has 1 or 4 samples, and at most 4096 pixels each way".into());
    }
    let stages: Vec<_> = kernels.iter().map(|kernel| kernel.stage).collect();
    let [Vertex, ref between @ .., Pixel] = stages[..] else {
        return Err("a draw starts with a vertex shader and ends with a pixel shader".into());
    };
    if !matches!(between, [] | [Geometry] | [Hull, Domain] | [Hull, Domain, Geometry])
        || !(1..=32).contains(&draw.patch_points)
    {
        return Err("a hull shader of 1 to 32 points, a domain shader and a geometry shader go in this order".into());
    }
    let fits = |pair: &&[&Kernel]| pair[0].needs.has_fixed_outputs == matches!(pair[1].stage, Hull | Geometry);
    match kernels.windows(2).find(|pair| !fits(pair)) {
        Some(pair) => {
            Err(format!("`{}` must have fixed outputs just if a hull or geometry shader follows", pair[0].name))
        }
        None => Ok(()),
    }
}

/// The triangles that cover a primitive, each with the vertex at each corner.
fn triangles(primitive: &Primitive, size: [u32; 2]) -> Result<Vec<(Triangle, [usize; 3])>> {
    let positions: Vec<_> = primitive.vertices.iter().map(|vertex| vertex[1].map(f32::from_bits)).collect();
    if !positions.iter().all(|position| position[3] > 0.0) {
        return Err("the simulator does not clip a primitive that reaches behind the eye".into());
    }
    // The corners of a parallelogram: a vertex, and half pixels to move it by.
    let outline = match positions[..] {
        [a, b, c] => return Ok(vec![(Triangle::new([a, b, c], size), [0, 1, 2])]),
        [a, b] => {
            let [x, y] = [0, 1].map(|axis| (b[axis] / b[3] - a[axis] / a[3]) * size[axis] as f32);
            let [x, y] = if x.abs() >= y.abs() { [0.0, x.signum()] } else { [-y.signum(), 0.0] };
            [(0, [-x, -y]), (0, [x, y]), (1, [x, y]), (1, [-x, -y])]
        }
        _ => [[-1.0, -1.0], [-1.0, 1.0], [1.0, 1.0], [1.0, -1.0]].map(|step| (0, step)),
    };
    let moved = |(vertex, step): (usize, [f32; 2])| {
        let [x, y, z, w] = positions[vertex];
        [x + step[0] * w / size[0] as f32, y + step[1] * w / size[1] as f32, z, w]
    };
    let halves = [[0, 1, 2], [0, 2, 3]].map(|half| half.map(|corner| outline[corner]));
    Ok(halves.map(|half| (Triangle::new(half.map(moved), size), half.map(|corner| corner.0))).into())
}
