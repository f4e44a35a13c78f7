//! Goes from HLSL to machine code for Intel Gen12LP, and runs that on the simulator. Needs no Vulkan driver or GPU.
//!
//! `cargo run --example 11_gen_kernel`
//!
//! A driver turns SPIR-V into the machine code of its GPU. hlspv can do that too, for Intel's Gen12LP graphics, and it
//! has a simulator that runs the result.
//!
//! A GPU runs several invocations in step, as the lanes of one hardware thread. This group of eight is a single
//! thread, so one `math.sqt` instruction takes all eight roots. Memory is read and written by `send` instructions,
//! which ask another unit to do it.

use hlspv::gen12::{self, sim};
use hlspv::{Options, Source};

const SHADER: &str = "
RWStructuredBuffer<float> data;

[numthreads(8, 1, 1)]
void main(uint i : SV_GroupIndex) {
    data[i] = sqrt(data[i]) + 100;
}";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // This goes by way of SPIR-V. `gen12::compile` takes the words of any compiler.
    let (source, options) = (Source::new("roots.hlsl", SHADER), Options::new("cs_6_0".parse()?));
    let kernel = gen12::compile_hlsl(&source, &options, &gen12::Options::default())?;

    // One hardware thread runs eight invocations, as the lanes of `(8|M0)`. A `send` asks another unit for memory.
    // Hardware does not wait for results by itself: `{$0.dst}` waits for the instruction that took token `$0`, as does
    // taking that token again. `{@1}` waits for the previous instruction.
    println!("{}", kernel.assembly());

    // The simulator decodes the bytes of `kernel.code()`. It would report a missing wait.
    let mut device = sim::Device::default();
    let squares = (0..8).flat_map(|n| ((n * n) as f32).to_le_bytes()).collect();
    device.bind(0, 0, 0, sim::Descriptor::buffer(squares));
    device.dispatch(&kernel, [1, 1, 1])?;

    let bytes = device.bytes(0, 0, 0).ok_or("nothing is bound")?;
    println!("{:?}", bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes).collect::<Vec<_>>());
    Ok(())
}

// It prints:
//          shl        (8|M0)  r2.0<1>:d r1.0<8;8,1>:uw 2:d
// (W)      mov        (8|M0)  r127.0<1>:ud r0.0<8;8,1>:ud
//          send.dc1   (8|M0)  r3 r2 null 0x0 0x02106E00 {@2,$0}
//          math.sqt   (8|M0)  r4.0<1>:f r3.0<8;8,1>:f {$0}
//          add        (8|M0)  r5.0<1>:f r4.0<8;8,1>:f 100.0:f {$0.dst}
//          send.dc1   (8|M0)  null r2 r5 0x40 0x02026E00 {@1,$1}
// (W)      send.ts    (8|M0)  null r127 null 0x0 0x02000010 {EOT,@1}
//
// [100.0, 101.0, 102.0, 103.0, 104.0, 105.0, 106.0, 107.0]
