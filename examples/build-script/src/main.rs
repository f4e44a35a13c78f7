//! The module and the struct that `build.rs` made.

include!(concat!(env!("OUT_DIR"), "/particles.rs"));

const MODULE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/particles.spv"));

fn main() {
    assert_eq!(MODULE[..4], 0x0723_0203_u32.to_le_bytes());
    println!("The module has {} bytes, and a particle {}.", MODULE.len(), size_of::<Particle>());
}
