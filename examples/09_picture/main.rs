//! Compiles HLSL at run time, binds it by reflection, draws with `ash`, and saves a PNG.
//!
//! `cargo run --example 09_picture [FILE.png]`
//!
//! The application never writes down a binding or an offset. It asks the compiler's **reflection** which buffers
//! the two stages use and where each member lies, so `Scene` can move to another register or gain a member, and the
//! picture still comes out right. Reflection also tells if the pixel shader reads something that the vertex shader
//! does not write.
//!
//! Needs a driver for Vulkan 1.3. Without a GPU, lavapipe will do: `apt install libvulkan1 mesa-vulkan-drivers`.

mod gpu;

use ash::vk;
use hlspv::reflect::{DataShape, PipelineLayout};
use hlspv::{Options, Source};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SIZE: u32 = 256;

const SHADER: &str = "
cbuffer Scene : register(b3) {
    float radius;
    float3 light;
    float3 color;
};

// One triangle that covers the picture.
float4 vertex(uint id : SV_VertexID, out float2 at : POSITION) : SV_Position {
    float2 corner = float2(id & 1, id >> 1) * 4 - 1;
    at = corner / radius;
    return float4(corner, 0, 1);
}

// The ball is where `across` is shorter than 1.
float4 pixel(float2 across : POSITION) : SV_Target {
    if (dot(across, across) > 1) return float4(0.1, 0.1, 0.2, 1);
    float3 normal = float3(across, sqrt(1 - dot(across, across)));
    return float4(color * (0.2 + saturate(dot(normal, normalize(light)))), 1);
}";

/// The application knows its settings only by name.
const SETTINGS: [(&str, &[f32]); 3] = [("radius", &[0.8]), ("light", &[-1.0, -1.0, 1.0]), ("color", &[1.0, 0.5, 0.2])];

fn compile(profile: &str, entry: &str) -> Result<hlspv::Module> {
    let mut options = Options::from_args(["-T", profile, "-E", entry, "-fspv-entrypoint-name=main"])?;
    options.reflection = true;
    Ok(hlspv::compile(&Source::new("ball.hlsl", SHADER), &options).into_result()?)
}

fn main() -> Result<()> {
    let (vertex, pixel) = (compile("vs_6_0", "vertex")?, compile("ps_6_0", "pixel")?);
    let stages = [vertex.reflection().ok_or("no reflection")?, pixel.reflection().ok_or("no reflection")?];

    // One call merges the stages into a layout, and says where they disagree.
    let layout = PipelineLayout::merge(stages);
    if let Some(disagreement) = layout.disagreements.first() {
        return Err(disagreement.clone().into());
    }
    let [set] = &layout.sets[..] else { return Err("this tutorial binds one set".into()) };
    for entry in stages.iter().flat_map(|stage| &stage.entry_points) {
        for used in &entry.used_members {
            println!("The {} shader uses {} of {}", entry.stage.name(), used.members.join(" and "), used.block);
        }
    }

    let mut buffers = Vec::new();
    for merged in &set.bindings {
        let binding = vk::DescriptorSetLayoutBinding::default()
            .binding(merged.binding)
            .descriptor_count(merged.count.unwrap_or(1))
            .stage_flags(vk::ShaderStageFlags::from_raw(merged.stage_flags))
            .descriptor_type(vk::DescriptorType::from_raw(merged.kind.vulkan_type().ok_or("an unknown kind")?));
        println!("{} is a {:?} at binding {} for {:?}", merged.name, merged.kind, merged.binding, binding.stage_flags);

        // Any stage that has the buffer can say where in it each setting goes.
        let mut descriptors = stages.iter().flat_map(|stage| &stage.descriptors);
        let descriptor = descriptors.find(|it| it.binding == merged.binding).ok_or("no stage has this binding")?;
        let contents = descriptor.contents.as_ref().ok_or("a buffer has contents")?;
        let DataShape::Struct { members, .. } = &contents.shape else { return Err("a cbuffer is a struct".into()) };
        let mut bytes = vec![0; contents.size as usize];
        for member in members {
            println!("  {} {} at offset {}", member.data.hlsl_type, member.name, member.offset);
            let (_, floats) = SETTINGS.iter().find(|(name, _)| *name == member.name).ok_or("an unknown setting")?;
            let value: Vec<u8> = floats.iter().flat_map(|float| float.to_le_bytes()).collect();
            bytes[member.offset as usize..][..value.len()].copy_from_slice(&value);
        }
        buffers.push((binding, bytes));
    }

    // The rest is plain Vulkan.
    let pixels = gpu::Gpu::new()?.draw([vertex.words(), pixel.words()], &buffers, SIZE)?;

    let path = std::env::args().nth(1).unwrap_or("ball.png".into());
    let mut png = png::Encoder::new(std::fs::File::create(&path)?, SIZE, SIZE);
    png.set_color(png::ColorType::Rgba);
    png.write_header()?.write_image_data(&pixels)?;

    // A coarse copy for the terminal, by the red of each pixel.
    for row in pixels.chunks(4 * SIZE as usize).skip(32).step_by(24).take(9) {
        let shade = |pixel: &[u8]| b".:-=+*#%"[usize::from(pixel[0]) / 32] as char;
        println!("{}", row.chunks(4).step_by(10).map(shade).collect::<String>());
    }
    println!("Saved {path}.");
    Ok(())
}

// It prints:
// The vertex shader uses radius of Scene
// The pixel shader uses light and color of Scene
// Scene is a UniformBuffer at binding 3 for VERTEX | FRAGMENT
//   float radius at offset 0
//   float3 light at offset 4
//   float3 color at offset 16
// ..........%%%%##*.........
// ......%%%%%%%%%##*+=-.....
// ....%%%%%%%%%%%##*+=-:....
// ...%%%%%%%%%%%##*++=-::...
// ...%%%%%%%%###**+==-:::...
// ...*#######**++==-:::::...
// ....++***+++==--::::::....
// ......------::::::::......
// ..........:::::::.........
// Saved ball.png.
