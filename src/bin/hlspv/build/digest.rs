//! 128 bits that stand for some bytes.
//!
//! Among 2²⁴ modules, two that differ have the same digest with a chance of 2⁻⁸¹. A collision can be crafted, but only
//! by one who may edit the shaders anyway.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_128};

pub fn digest(bytes: &[u8]) -> u128 {
    xxh3_128(bytes)
}

pub fn of_file(path: &Path) -> io::Result<u128> {
    let mut sink = Digesting::new(io::sink());
    io::copy(&mut File::open(path)?, &mut sink)?;
    Ok(sink.digest())
}

/// Passes bytes on, and keeps their digest.
pub struct Digesting<W>(W, Xxh3Default);

impl<W> Digesting<W> {
    pub fn new(inner: W) -> Self {
        Digesting(inner, Xxh3Default::new())
    }

    pub fn digest(&self) -> u128 {
        self.1.digest128()
    }
}

impl<W: Write> Write for Digesting<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes).inspect(|&count| self.1.update(&bytes[..count]))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
