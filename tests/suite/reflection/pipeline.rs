//! Stages merged into a pipeline's layout.

use super::reflect;
use hlspv::reflect::{DescriptorKind as Kind, DisagreementKind as About, PipelineLayout};

/// The layout of a vertex and a pixel shader, which are given in the wrong order.
fn merged(vertex: &str, pixel: &str) -> PipelineLayout {
    PipelineLayout::merge([&reflect("-T ps_6_6", pixel), &reflect("-T vs_6_6", vertex)])
}

#[test]
fn sets_and_ranges_hold_what_every_stage_has() {
    let scene = "cbuffer Scene : register(b1) { float4 tint; }";
    let layout = merged(
        &format!(
            "{scene} struct Push {{ float4 shift; }}; [[vk::push_constant]] Push push;
            float4 main(out float3 uv : UV) : SV_Position {{ uv = 0; return tint + push.shift; }}"
        ),
        &format!(
            "{scene} struct Push {{ [[vk::offset(16)]] uint index; }}; [[vk::push_constant]] Push push;
            Texture2D color : register(t0, space2); SamplerState filter : register(s0, space2);
            Texture2D flat[] : register(t0, space3); RWBuffer<float4> texels[] : register(u0, space3);
            float4 main(float2 uv : uv0) : SV_Target {{
                return tint * color.Sample(filter, uv) + flat[push.index][uv] + texels[push.index][0];
            }}"
        ),
    );
    assert_eq!(layout.disagreements, []);
    let bindings = layout.sets.iter().flat_map(|set| set.bindings.iter().map(|it| (set.set, it)));
    assert_eq!(
        Vec::from_iter(bindings.map(|(set, it)| (
            set,
            it.binding,
            it.kind,
            &it.other_kinds[..],
            it.count,
            it.stage_flags
        ))),
        [
            (0, 1, Kind::UniformBuffer, &[][..], Some(1), 0x11),
            (2, 0, Kind::CombinedImageSampler, &[], Some(1), 0x10),
            (3, 0, Kind::SampledImage, &[Kind::StorageTexelBuffer], None, 0x10),
        ]
    );
    let ranges = Vec::from_iter(layout.push_constant_ranges.iter().map(|it| (it.stage_flags, it.offset, it.size)));
    assert_eq!(ranges, [(0x1, 0, 16), (0x10, 16, 4)]);
}

#[test]
fn vulkans_numbers_are_right() {
    use ash::vk::{DescriptorType as Type, ShaderStageFlags as Flags};
    for (kind, wanted) in [
        (Kind::Sampler, Type::SAMPLER),
        (Kind::CombinedImageSampler, Type::COMBINED_IMAGE_SAMPLER),
        (Kind::SampledImage, Type::SAMPLED_IMAGE),
        (Kind::StorageImage, Type::STORAGE_IMAGE),
        (Kind::UniformTexelBuffer, Type::UNIFORM_TEXEL_BUFFER),
        (Kind::StorageTexelBuffer, Type::STORAGE_TEXEL_BUFFER),
        (Kind::UniformBuffer, Type::UNIFORM_BUFFER),
        (Kind::StorageBuffer, Type::STORAGE_BUFFER),
        (Kind::InputAttachment, Type::INPUT_ATTACHMENT),
        (Kind::AccelerationStructure, Type::ACCELERATION_STRUCTURE_KHR),
    ] {
        assert_eq!(kind.vulkan_type(), Some(wanted.as_raw()));
    }
    let mut reflection = reflect("-T ps_6_0", "float f; float main() : SV_Target { return f; }");
    use hlspv::Stage::*;
    for (stage, wanted) in [
        (Hull, Flags::TESSELLATION_CONTROL),
        (Domain, Flags::TESSELLATION_EVALUATION),
        (Geometry, Flags::GEOMETRY),
        (Compute, Flags::COMPUTE),
        (Amplification, Flags::TASK_EXT),
        (Mesh, Flags::MESH_EXT),
        (RayGeneration, Flags::RAYGEN_KHR),
        (AnyHit, Flags::ANY_HIT_KHR),
        (ClosestHit, Flags::CLOSEST_HIT_KHR),
        (Miss, Flags::MISS_KHR),
        (Intersection, Flags::INTERSECTION_KHR),
        (Callable, Flags::CALLABLE_KHR),
    ] {
        reflection.entry_points[0].stage = stage;
        assert_eq!(PipelineLayout::merge([&reflection]).sets[0].bindings[0].stage_flags, wanted.as_raw());
    }
}

#[track_caller]
fn assert_disagrees(layout: &PipelineLayout, about: About, message: &str) {
    assert_eq!(
        Vec::from_iter(layout.disagreements.iter().map(|it| (it.kind, it.to_string()))),
        [(about, message.into())]
    );
}

#[test]
fn bindings_that_differ_are_reported() {
    let shader = |(declaration, value): (&str, &str), semantic| {
        format!("{declaration} float4 main() : {semantic} {{ return {value}; }}")
    };
    let push = |members| format!("struct P {{ {members} }}; [[vk::push_constant]] P p;");
    let (narrow, wide) = (push("float a, b;"), push("float2 z; float a;"));
    for (vertex, pixel, about, message) in [
        (
            ("Buffer<float4> a;", "a[0]"),
            ("Texture1D a;", "a[0]"),
            About::DescriptorType,
            "has `Buffer<float4> a`, but the pixel stage has `Texture1D<float4> a`",
        ),
        (
            ("Texture2D a;", "a[(int2)0]"),
            ("Texture1D a;", "a[0]"),
            About::DescriptorType,
            "has `Texture2D<float4> a`, but the pixel stage has `Texture1D<float4> a`",
        ),
        (
            ("Buffer<float> a[2];", "a[1][0]"),
            ("Buffer<float> a[3];", "a[1][0]"),
            About::DescriptorCount,
            "has `Buffer<float> a[2]`, but the pixel stage has `Buffer<float> a[3]`",
        ),
        (
            ("cbuffer A { float a; }", "a"),
            ("cbuffer B { float b; }", "b"),
            About::DescriptorName,
            "has `cbuffer A`, but the pixel stage has `cbuffer B`",
        ),
        (
            ("cbuffer A { float a; }", "a"),
            ("cbuffer A { int a; }", "a"),
            About::Contents,
            "has `float a` at offset 0, but the pixel stage has `int a` at offset 0",
        ),
        (
            (&*narrow, "p.a"),
            (&*wide, "p.a"),
            About::Contents,
            "has `float a` at offset 0, but the pixel stage has `float a` at offset 8",
        ),
    ] {
        let place = if vertex.1 == "p.a" { "the push constants" } else { "set 0, binding 0" };
        let layout = merged(&shader(vertex, "SV_Position"), &shader(pixel, "SV_Target"));
        assert_disagrees(&layout, about, &format!("{place}: the vertex stage {message}"));
    }
}

#[test]
fn inputs_that_are_not_written_so_are_reported() {
    let vertex = "float4 main(out float3 n : NORMAL, out float2 uv : UV) : SV_Position { n = 0; uv = 0; return 0; }";
    for (inputs, about, message) in [
        (
            "float2 it : UV",
            About::InputLocation,
            "UV: the pixel stage reads `float2 it` at location 0, but the vertex stage writes `float2 uv` at location 1",
        ),
        (
            "float4 it : NORMAL",
            About::InputType,
            "NORMAL: the pixel stage reads `float4 it` at location 0, but the vertex stage writes `float3 n` at location 0",
        ),
        (
            "uint3 it : NORMAL",
            About::InputType,
            "NORMAL: the pixel stage reads `uint3 it` at location 0, but the vertex stage writes `float3 n` at location 0",
        ),
        (
            "[[vk::location(5)]] float2 it : FOG",
            About::UnwrittenInput,
            "FOG: the pixel stage reads `float2 it` at location 5, but the vertex stage writes nothing there",
        ),
    ] {
        assert_disagrees(
            &merged(vertex, &format!("float main({inputs}) : SV_Target {{ return it.x; }}")),
            about,
            message,
        );
    }
}

#[test]
fn a_geometry_stage_comes_between() {
    let vertex = reflect("-T vs_6_0", "float3x2 main() : TURN { return 0; }");
    let geometry = reflect(
        "-T gs_6_0",
        "struct In { float3x2 turn : TURN; }; struct Out { uint id : ID; };
        [maxvertexcount(1)] void main(triangle In from[3], inout PointStream<Out> to) { Out o = { from[1].turn._11 }; to.Append(o); }",
    );
    let pixel = reflect("-T ps_6_0", "float main(uint id : ID) : SV_Target { return id; }");
    let form = geometry.entry_points[0].inputs[0].form.unwrap();
    assert_eq!((form.components, form.locations), (2, 3));
    assert_eq!(PipelineLayout::merge([&pixel, &vertex, &geometry]).disagreements, []);
    assert_eq!(PipelineLayout::merge([&pixel, &vertex]).disagreements.len(), 1);
}
