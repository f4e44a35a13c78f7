//! Which samples a triangle covers, and with what weights.

/// Corners are snapped to this fraction of a pixel.
const SUBPIXELS: f64 = 256.0;

/// Vulkan's standard places, in sixteenths of a pixel.
pub(super) fn sample_positions(samples: u32) -> &'static [[u8; 2]] {
    if samples == 4 { &[[6, 2], [14, 6], [2, 10], [10, 14]] } else { &[[8, 8]] }
}

pub(super) struct Triangle {
    corners: [[f64; 2]; 3],
    depths: [f64; 3],
    inverse_w: [f64; 3],
    /// Twice the area; negative for the front, which is counter-clockwise.
    area: f64,
}

fn cross(from: [f64; 2], to: [f64; 2], point: [f64; 2]) -> f64 {
    (to[0] - from[0]) * (point[1] - from[1]) - (to[1] - from[1]) * (point[0] - from[0])
}

impl Triangle {
    /// Takes clip coordinates whose W is positive.
    pub(super) fn new(positions: [[f32; 4]; 3], size: [u32; 2]) -> Self {
        let positions = positions.map(|position| position.map(f64::from));
        let corners = positions.map(|position| {
            [0, 1].map(|axis| {
                ((position[axis] / position[3] + 1.0) * 0.5 * f64::from(size[axis]) * SUBPIXELS).round() / SUBPIXELS
            })
        });
        let (depths, inverse_w) =
            (positions.map(|position| position[2] / position[3]), positions.map(|position| position[3].recip()));
        Self { corners, depths, inverse_w, area: cross(corners[0], corners[1], corners[2]) }
    }

    pub(super) fn is_front(&self) -> bool {
        self.area < 0.0
    }

    fn edge(&self, opposite: usize) -> ([f64; 2], [f64; 2]) {
        (self.corners[(opposite + 1) % 3], self.corners[(opposite + 2) % 3])
    }

    /// The weight of each corner at a point, on the screen or in perspective.
    pub(super) fn weights(&self, point: [f64; 2], is_linear: bool) -> [f64; 3] {
        let linear = [0, 1, 2].map(|corner| cross(self.edge(corner).0, self.edge(corner).1, point) / self.area);
        if is_linear { linear } else { [0, 1, 2].map(|corner| linear[corner] * self.inverse_w[corner] * self.w(point)) }
    }

    pub(super) fn blend(&self, values: [f64; 3], point: [f64; 2], is_linear: bool) -> f64 {
        self.weights(point, is_linear).iter().zip(values).map(|(weight, value)| weight * value).sum()
    }

    pub(super) fn depth(&self, point: [f64; 2]) -> f64 {
        self.blend(self.depths, point, true)
    }

    pub(super) fn w(&self, point: [f64; 2]) -> f64 {
        self.blend(self.inverse_w, point, true).recip()
    }

    /// A point on an edge belongs to the triangle that has it at its top or its left.
    pub(super) fn covers(&self, point: [f64; 2]) -> bool {
        let is_inside = |(corner, weight): (usize, f64)| {
            let (from, to) = self.edge(corner);
            let inwards = [(from[1] - to[1]) / self.area, (to[0] - from[0]) / self.area];
            weight > 0.0 || weight == 0.0 && (inwards[0] > 0.0 || inwards[0] == 0.0 && inwards[1] > 0.0)
        };
        self.area != 0.0
            && self.weights(point, true).into_iter().enumerate().all(is_inside)
            && (0.0..=1.0).contains(&self.depth(point))
    }
}
