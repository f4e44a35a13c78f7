//! Texels to and from the four dwords that a shader sees.

use half::f16;

/// What the channels of a texel hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Numbers {
    /// 32-bit floats.
    Float,
    /// 16-bit floats.
    Half,
    /// 32-bit integers, signed or not.
    Integer,
    /// Bytes that stand for 0 to 1.
    Unorm8,
}

/// The format of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Format {
    numbers: Numbers,
    channels: usize,
}

impl Format {
    /// A format of one to four channels.
    pub fn new(numbers: Numbers, channels: usize) -> Self {
        Self { numbers, channels: channels.clamp(1, 4) }
    }

    /// The size of a texel.
    pub fn bytes(self) -> usize {
        self.channels
            * match self.numbers {
                Numbers::Unorm8 => 1,
                Numbers::Half => 2,
                Numbers::Float | Numbers::Integer => 4,
            }
    }

    pub(super) fn is_integer(self) -> bool {
        self.numbers == Numbers::Integer
    }

    /// A texel outside the image has zeros in the channels that the format has.
    pub(super) fn read(self, texel: Option<&[u8]>) -> [u32; 4] {
        let mut dwords = [0, 0, 0, if self.is_integer() { 1 } else { 1f32.to_bits() }];
        for (dword, bytes) in
            dwords.iter_mut().zip(texel.unwrap_or(&[0; 16][..self.bytes()]).chunks(self.bytes() / self.channels))
        {
            let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u32::from(byte));
            *dword = match self.numbers {
                Numbers::Float | Numbers::Integer => bits,
                Numbers::Half => f16::from_bits(bits as u16).to_f32().to_bits(),
                Numbers::Unorm8 => (bits as f32 / 255.0).to_bits(),
            };
        }
        dwords
    }

    pub(super) fn write(self, texel: &mut [u8], dwords: &[u32]) {
        for (bytes, &dword) in texel.chunks_mut(self.bytes() / self.channels).zip(dwords) {
            let bits = match self.numbers {
                Numbers::Float | Numbers::Integer => dword,
                Numbers::Half => f16::from_f32(f32::from_bits(dword)).to_bits().into(),
                Numbers::Unorm8 => (f32::from_bits(dword).clamp(0.0, 1.0) * 255.0).round_ties_even() as u32,
            };
            bytes.copy_from_slice(&bits.to_le_bytes()[..bytes.len()]);
        }
    }
}
