//! `hlspv gen`, and its output in Intel's tools. The shader tests check what the code computes.

mod doubles;
mod report;

use crate::harness::{Scratch, case::Case, hlspv, succeed, tool, words};
use std::fs;
use std::process::Command;

fn run(scratch: &Scratch, args: &str) -> (i32, String) {
    scratch.run(&args.split(' ').collect::<Vec<_>>())
}

#[track_caller]
fn printed(scratch: &Scratch, args: &str) -> String {
    succeed(hlspv(&scratch.0).args(args.split(' ')))
}

fn write_words(scratch: &Scratch, name: &str, words: &[u32]) {
    fs::write(scratch.0.join(name), words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>()).unwrap();
}

#[test]
fn intels_tools_accept_the_code() {
    let (scratch, mut count) = (Scratch::new(), 0);
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/shaders/gen")).unwrap() {
        let Ok(case) = Case::read(&entry.unwrap().path()) else { continue };
        for flags in case.flags.iter().chain(&case.stages) {
            let is_compute = flags.iter().any(|flag| flag.starts_with("cs_"));
            let mut command = hlspv(&scratch.0);
            command.args("gen compile --asm --code ours.bin".split(' ')).args(flags).arg(&case.path);
            scratch.write("ours.asm", &succeed(command.args(["-o", "ours.zebin"].iter().filter(|_| is_compute))));
            let assemble = "-p=12p1 -a -Wregions ours.asm -o theirs.bin".split(' ');
            let done = Command::new("iga64").args(assemble).current_dir(&scratch.0).output().expect("iga64 is missing");
            assert!(done.status.success() && done.stderr.is_empty(), "{}: {done:?}", case.path.display());
            assert!(scratch.read("ours.bin") == scratch.read("theirs.bin"), "{}", case.path.display());
            if is_compute {
                succeed(Command::new("ocloc").args(["validate", "-file", "ours.zebin"]).current_dir(&scratch.0));
            }
            count += 1;
        }
    }
    assert!(count >= 20, "{count}");
}

#[test]
fn glslangs_modules_run() {
    let scratch = Scratch::new();
    scratch.write(
        "scan.comp",
        "#version 450
        layout(local_size_x = 32) in;
        layout(constant_id = 4) const uint BIAS = 0;
        layout(push_constant) uniform Pushed { uint scale; };
        layout(set = 1, binding = 2) buffer Data { uint total; uint values[]; };
        shared uint partial[32];
        uint steps(uint n) {
            for (uint count = 0;; count++) {
                switch (n % 4) {
                    case 0: n /= 2;
                    case 2: n /= 2; continue;
                    default: if (n == 1) return count;
                }
                n = 3 * n + 1;
            }
        }
        void main() {
            uint i = gl_LocalInvocationIndex;
            partial[i] = steps(values[gl_GlobalInvocationID.x]);
            for (uint reach = 1; reach < 32; reach *= 2) {
                barrier();
                uint left = i >= reach ? partial[i - reach] : 0;
                barrier();
                partial[i] += left;
            }
            values[gl_GlobalInvocationID.x] = partial[i] * scale + BIAS;
            atomicAdd(total, uint(values.length()));
        }",
    );
    let steps = |n: u32| {
        let next = |&n: &u32| (n != 1).then_some([n / 4, 3 * n + 1, n / 2, 3 * n + 1][n as usize % 4]);
        std::iter::successors(Some(n), next).count() as u32 - 1
    };
    let prefix = |i: u32| (i & !31..=i).map(|j| steps(j + 1)).sum::<u32>() * 3 + 7;
    let wanted: Vec<u32> = [64 * 64].into_iter().chain((0..64).map(prefix)).collect();
    write_words(&scratch, "scale", &[3]);
    write_words(&scratch, "bias", &[7]);
    for version in 0..=6 {
        for (debug, simd) in [("-g0", 8), ("-gV", 16)] {
            let flags = format!("-V {debug} --target-env spirv1.{version} scan.comp -o scan.spv");
            succeed(Command::new(tool("bin", "glslang")).args(flags.split(' ')).current_dir(&scratch.0));
            write_words(&scratch, "data", &(0..=64).collect::<Vec<_>>());
            let bindings = "--buffer 1:2=data --push scale --spec 4=bias";
            printed(&scratch, &format!("gen run scan.spv --groups 2,1,1 --simd {simd} --verify {bindings}"));
            assert_eq!(words(&scratch.read("data")), wanted, "{flags}");
        }
    }
}

/// Lavapipe has no barycentrics, so the values are those that the vertex shader gives.
#[test]
fn a_pixel_reads_each_corner() {
    use hlspv::gen12::{self, sim};
    let text = "void vertex(uint i : SV_VertexID, out float4 position : SV_Position, out float2 value : VALUE) {
            position = float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1);
            value = float2(10 + i, 1 << i);
        }
        float4 pixel(float4 position : SV_Position, nointerpolation T value : VALUE, float3 weights : SV_Barycentrics) : SV_Target {
            return float4(GetAttributeAtVertex(value, 1).x, GetAttributeAtVertex(value, 2).y, weights.xy);
        }";
    let compile = |flags: &str| {
        let hlsl = hlspv::Options::from_args(flags.split(' ')).unwrap();
        gen12::compile_hlsl(&hlspv::Source::new("a.hlsl", text), &hlsl, &gen12::Options::default())
    };
    let [vertex, pixel] =
        ["-Tvs_6_1 -Evertex -DT=float2", "-Tps_6_1 -Epixel -DT=float2"].map(|flags| compile(flags).unwrap());
    let frame = sim::Device::default().draw(&vertex, &pixel, &sim::Draw::new([2, 1])).unwrap();
    let colors: Vec<_> = frame.colors[&0].iter().map(|color| color.map(f32::from_bits)).collect();
    assert_eq!(colors, [[11.0, 4.0, 0.625, 0.125], [11.0, 4.0, 0.375, 0.375]]);
    let refusal = compile("-Tps_6_1 -Epixel -DT=uint2").unwrap_err();
    assert!(refusal.location.is_some() && refusal.message.contains("for each vertex"), "{refusal}");
}

#[test]
fn some_rows_of_a_frame_are_as_in_the_whole() {
    use hlspv::gen12::{self, sim};
    let text =
        "float4 vertex(uint i : SV_VertexID) : SV_Position { return float4(i == 1 ? 3 : -1, i == 2 ? 3 : -1, 0, 1); }
        float4 pixel(float4 at : SV_Position) : SV_Target { return float4(at.xy, ddy(at.y * at.y), 1); }";
    let [vertex, pixel] = [["-Tvs_6_0", "-Evertex"], ["-Tps_6_0", "-Epixel"]].map(|flags| {
        let hlsl = hlspv::Options::from_args(flags).unwrap();
        gen12::compile_hlsl(&hlspv::Source::new("a.hlsl", text), &hlsl, &gen12::Options::default()).unwrap()
    });
    let colors = |rows| {
        let mut draw = sim::Draw::new([3, 7]);
        draw.rows = rows;
        sim::Device::default().draw(&vertex, &pixel, &draw).unwrap().colors[&0].clone()
    };
    assert_eq!([0..2, 2..5, 5..9, 9..12].map(colors).concat(), colors(0..7));
    assert_eq!(colors(5..6)[0].map(f32::from_bits), [0.5, 5.5, 10.0, 1.0]);
}

#[test]
fn failures_say_where_they_are() {
    let scratch = Scratch::new();
    let kernel = "RWStructuredBuffer<T> b; groupshared T sum;\n[numthreads(1, 1, 1)] void main() {
        while (b[0] * b[0] != 2) InterlockedAdd(sum, 1, b[1]);\n}";
    scratch.write("a.hlsl", kernel);
    let (status, messages) = run(&scratch, "gen compile -T cs_6_6 -DT=uint64_t a.hlsl");
    assert!(status == 1 && messages.starts_with("a.hlsl:3: error") && messages.contains("64-bit atomic"), "{messages}");

    write_words(&scratch, "data", &[0, 0]);
    let (status, messages) = run(&scratch, "gen run -T cs_6_0 -DT=uint a.hlsl --buffer 0:0=data --limit 1000");
    assert!(status == 1 && messages.contains("endless loop"), "{messages}");
    assert_eq!(scratch.read("data"), [0; 8]);

    printed(&scratch, "-T cs_6_0 -DT=uint a.hlsl -Fo a.spv");
    let mut module = words(&scratch.read("a.spv"));
    let op_return = module.iter().rposition(|&word| word == 1 << 16 | 253).unwrap();
    let named = [&module[..op_return], &[3 << 16 | 5, 1, 0], &module[op_return..]].concat();
    write_words(&scratch, "a.spv", &named);
    let (status, messages) = run(&scratch, "gen compile a.spv");
    assert!(status == 1 && messages.contains(&format!("word {op_return}")), "{messages}");

    module[7] &= 0xFFFF;
    write_words(&scratch, "a.spv", &module);
    let (status, messages) = run(&scratch, "gen compile a.spv");
    assert!(status == 1 && messages.contains("word 7"), "{messages}");
}
