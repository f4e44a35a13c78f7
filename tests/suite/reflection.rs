//! Reflection, and host structs as `rustc` and the C compiler see them.

mod pipeline;

use std::path::Path;
use std::process::Command;

use hlspv::reflect::{DataShape, DataType, DescriptorKind as Kind, ImageDimension, Reflection, ScalarType};
use hlspv::{Options, Source, Stage};

fn reflect(flags: &str, text: &str) -> Reflection {
    let mut options = Options::from_args(flags.split_whitespace()).unwrap();
    options.reflection = true;
    let module = hlspv::compile(&Source::new("test.hlsl", text), &options).into_result().unwrap();
    module.reflection().unwrap().clone()
}

fn offsets(data: &DataType) -> Vec<(&str, u32)> {
    let DataShape::Struct { members, .. } = &data.shape else { panic!("{data:?} is no struct") };
    members.iter().map(|member| (member.name.as_str(), member.offset)).collect()
}

#[test]
fn descriptors_have_vulkans_kinds() {
    let reflection = reflect(
        "-T ps_6_5 -fspv-target-env=vulkan1.2 -fspv-preserve-bindings",
        "float loose;
        SamplerState samplers[3];
        Texture2D textures[] : register(t0, space1);
        RWTexture2D<uint> image;
        Buffer<float4> texels;
        RWBuffer<float> writable_texels;
        StructuredBuffer<float> inputs;
        AppendStructuredBuffer<float> outputs;
        vk::SampledTexture2D<float4> combined;
        [[vk::input_attachment_index(2)]] SubpassInput previous;
        RaytracingAccelerationStructure scene;
        void main() {}",
    );
    let found: Vec<_> = reflection
        .descriptors
        .iter()
        .map(|it| (it.set, it.binding, &*it.name, it.kind, it.count, it.writable))
        .collect();
    assert_eq!(
        found,
        [
            (0, 0, "$Globals", Kind::UniformBuffer, Some(1), false),
            (0, 1, "samplers", Kind::Sampler, Some(3), false),
            (0, 2, "image", Kind::StorageImage, Some(1), true),
            (0, 3, "texels", Kind::UniformTexelBuffer, Some(1), false),
            (0, 4, "writable_texels", Kind::StorageTexelBuffer, Some(1), true),
            (0, 5, "inputs", Kind::StorageBuffer, Some(1), false),
            (0, 6, "outputs", Kind::StorageBuffer, Some(1), true),
            (0, 7, "counter.var.outputs", Kind::StorageBuffer, Some(1), true),
            (0, 8, "combined", Kind::CombinedImageSampler, Some(1), false),
            (0, 9, "previous", Kind::InputAttachment, Some(1), false),
            (0, 10, "scene", Kind::AccelerationStructure, Some(1), false),
            (1, 0, "textures", Kind::SampledImage, None, false),
        ]
    );
    assert_eq!(reflection.descriptors[2].hlsl_type, "RWTexture2D<uint>");
    assert_eq!(reflection.descriptors[2].format.as_deref(), Some("R32ui"));
    assert_eq!(reflection.descriptors[9].input_attachment_index, Some(2));
}

#[test]
fn each_entry_point_lists_what_it_still_uses() {
    let reflection = reflect(
        "-T lib_6_6",
        r#"RWBuffer<uint> dead, first, second;
        struct Push { float scale; float3 shift; };
        [[vk::push_constant]] Push push;
        [[vk::constant_id(7)]] const uint width = 16;
        [[vk::constant_id(8)]] const bool unused = true;
        [shader("compute")] [numthreads(width, 2, 1)]
        void count() { if (false) dead[0] = 1; second[0] = 1; }
        [shader("vertex")]
        float4 place(float3 ignored : NORMAL, float3 at : POSITION1) : SV_Position { return float4(at + push.shift, first[0]); }"#,
    );
    let [count, place] = &reflection.entry_points[..] else { panic!("{reflection:?}") };
    assert_eq!(
        reflection.descriptors.iter().map(|it| (&*it.name, it.binding)).collect::<Vec<_>>(),
        [("first", 1), ("second", 2)]
    );
    assert_eq!(
        (count.stage, count.workgroup_size, &count.descriptors[..]),
        (Stage::Compute, Some([None, Some(2), Some(1)]), &[1][..])
    );
    assert_eq!((place.stage, place.workgroup_size, &place.descriptors[..]), (Stage::Vertex, None, &[0][..]));
    let inputs: Vec<_> =
        place.inputs.iter().map(|it| (&*it.name, &*it.semantic, &*it.hlsl_type, it.location)).collect();
    assert_eq!(inputs, [("at", "POSITION1", "float3", Some(1))]);
    assert_eq!([count.uses_push_constants, place.uses_push_constants], [false, true]);
    assert_eq!(place.outputs[0].builtin.as_deref(), Some("Position"));
    assert_eq!(offsets(&reflection.push_constants.as_ref().unwrap().contents), [("scale", 0), ("shift", 4)]);
    let constants: Vec<_> =
        reflection.specialization_constants.iter().map(|it| (&*it.name, it.id, it.scalar, it.default_bits)).collect();
    assert_eq!(constants, [("width", 7, ScalarType::U32, 16)]);
}

#[test]
fn specialized_sizes_name_their_constants() {
    let text = "[[vk::constant_id(4)]] const int lights = 3; [[vk::constant_id(7)]] const uint maps = 2;
        [[vk::constant_id(8)]] const uint cells = 5; [[vk::constant_id(9)]] const uint unused = 1;
        cbuffer Scene { float4 colors[lights * 2 + 1]; };
        RWTexture2D<float4> images[maps];
        groupshared float4 tile[cells];
        [numthreads(lights, 2, 1)] void main() { tile[0] += colors[0]; images[0][uint2(0, 0)] = tile[1]; }";
    let reflection = reflect("-T cs_6_0", text);
    let ids: Vec<_> = reflection.specialization_constants.iter().map(|constant| constant.id).collect();
    assert_eq!(ids, [4, 7, 8]);

    let size = |expression, id, default| serde_json::json!({ "expression": expression, "constant_ids": [id], "default": default });
    let json = serde_json::to_value(&reflection).unwrap();
    let sizes = serde_json::json!([size("lights", 4, 3), null, null]);
    assert_eq!(json["entry_points"][0]["specialized_workgroup_size"], sizes);
    let (colors, images) = (&json["descriptors"][0]["contents"]["members"][0], &json["descriptors"][1]);
    assert_eq!((&colors["specialized_length"], &colors["length"]), (&size("(lights * 2) + 1", 4, 7), &7.into()));
    assert_eq!((&images["specialized_count"], &images["count"]), (&size("maps", 7, 2), &2.into()));
    assert_eq!(serde_json::from_value::<Reflection>(json).unwrap(), reflection);
}

#[test]
fn offsets_follow_the_layout_flag() {
    let text = "cbuffer Scene { float a; float3 b; float c[2]; float d; }; float main() : SV_Target { return d; }";
    for (flag, [b, c, d]) in [
        ("", [4, 16, 48]),
        ("-fvk-use-gl-layout", [16, 32, 64]),
        ("-fvk-use-dx-layout", [4, 16, 36]),
        ("-fvk-use-scalar-layout", [4, 16, 24]),
    ] {
        let reflection = reflect(&format!("-T ps_6_0 {flag}"), text);
        let contents = reflection.descriptors[0].contents.as_ref().unwrap();
        assert_eq!(offsets(contents), [("a", 0), ("b", b), ("c", c), ("d", d)], "{flag}");
    }
}

#[cfg(feature = "cli")]
#[test]
fn the_json_keeps_its_form() {
    let reflection = reflect(
        "-T cs_6_0",
        "struct Cell { uint low : 4; row_major float2x3 turn; };
        [[vk::binding(3, 1)]] RWStructuredBuffer<Cell> cells;
        [numthreads(4, 1, 1)] void main() { cells[0].low = 1; }",
    );
    let members = serde_json::json!([
        { "name": "low", "offset": 0, "bits": [0, 4], "hlsl_type": "uint", "size": 4, "shape": "scalar", "scalar": "u32" },
        { "name": "turn", "offset": 16, "hlsl_type": "float2x3", "size": 32, "shape": "matrix", "scalar": "f32",
          "rows": 2, "columns": 3, "row_major": true, "stride": 16 },
    ]);
    let expected = serde_json::json!({
        "version": 1,
        "entry_points": [
            { "name": "main", "stage": "compute", "workgroup_size": [4, 1, 1], "inputs": [], "outputs": [], "descriptors": [0],
              "uses_push_constants": false },
        ],
        "descriptors": [{
            "name": "cells", "set": 1, "binding": 3, "kind": "storage_buffer", "count": 1, "writable": true,
            "hlsl_type": "RWStructuredBuffer<Cell>", "format": null, "input_attachment_index": null,
            "contents": {
                "hlsl_type": "Cell[]", "size": 0, "shape": "array", "length": null, "stride": 48,
                "element": { "hlsl_type": "Cell", "size": 48, "shape": "struct", "members": members },
            },
        }],
        "push_constants": null, "shader_records": [], "specialization_constants": [],
    });
    // That is what the first release wrote, and later fields come on top of it.
    let (mut json, old) = (expected.clone(), serde_json::from_value::<Reflection>(expected).unwrap());
    assert_eq!(old.descriptors, reflection.descriptors);
    for (place, key, value) in [
        ("", "pointees", serde_json::json!([])),
        ("", "capabilities", serde_json::json!(["Shader"])),
        ("", "extensions", serde_json::json!([])),
        ("", "requirements", serde_json::json!([])),
        (
            "/entry_points/0",
            "used_members",
            serde_json::json!([{ "block": "cells", "descriptor": 0, "members": ["low"] }]),
        ),
        ("/descriptors/0", "image", serde_json::Value::Null),
        ("/descriptors/0", "register", serde_json::Value::Null),
        ("/descriptors/0", "space", serde_json::Value::Null),
    ] {
        json.pointer_mut(place).unwrap()[key] = value;
    }
    assert_eq!(serde_json::to_value(reflection).unwrap(), json);
}

#[test]
fn images_have_their_shapes_and_registers() {
    let reflection = reflect(
        "-T ps_6_0 -fvk-t-shift 100 all -fspv-flatten-resource-arrays",
        "Texture2DArray<float> shadows : register(t3, space2);
        TextureCube<float4> sky : register(space1);
        Texture2DMS<uint> samples;
        Texture1D<int> ramps[2] : register(t7);
        RWStructuredBuffer<float> counted : register(u5);
        SamplerState plain : register(s1);
        SamplerComparisonState less : register(s2);
        float4 main(float3 at : AT) : SV_Target {
            return shadows.SampleCmp(less, at, 0.5) + sky.Sample(plain, at) + samples.Load(0, 0) + ramps[1][0]
                + counted.IncrementCounter() + counted[0];
        }",
    );
    let named = |name: &str| reflection.descriptors.iter().find(|it| it.name == name).unwrap();
    let image =
        |name| named(name).image.map(|it| (it.dimension, it.arrayed, it.multisampled, it.depth, it.scalar.unwrap()));
    assert_eq!(image("shadows"), Some((ImageDimension::D2, true, false, true, ScalarType::F32)));
    assert_eq!(image("sky"), Some((ImageDimension::Cube, false, false, false, ScalarType::F32)));
    assert_eq!(image("samples"), Some((ImageDimension::D2, false, true, false, ScalarType::U32)));
    assert_eq!(image("less"), None);
    let registers = ["shadows", "sky", "samples", "ramps[1]", "counted", "counter.var.counted"]
        .map(|name| (named(name).register.as_deref(), named(name).space));
    assert_eq!(
        registers,
        [
            (Some("t3"), Some(2)),
            (None, Some(1)),
            (None, None),
            (Some("t8"), Some(0)),
            (Some("u5"), Some(0)),
            (None, None)
        ]
    );
    assert_eq!(named("shadows").binding, 103);
}

#[test]
fn used_members_are_the_innermost_ones_that_the_code_touches() {
    let text = r#"struct Base { float inherited, ignored; };
        struct Light : Base { float3 color; float3x3 turn; float range; };
        cbuffer Scene { Light lights[4]; float exposure; float unused; }
        cbuffer Placed { float late : packoffset(c2); float early : packoffset(c0); }
        struct Pair { float a, b; };
        RWStructuredBuffer<Pair> pairs;
        ConstantBuffer<Pair> many[3];
        RWByteAddressBuffer raw;
        [[vk::push_constant]] Pair push;
        [noinline] float called() { return exposure; }
        [shader("compute")] [numthreads(1, 1, 1)] void first(uint i : SV_GroupIndex) {
            Light light = lights[i];
            uint count, stride;
            pairs.GetDimensions(count, stride);
            pairs[count].b = light.color.x + light.inherited + lights[0].turn[1][i] + called() + many[i].b + late;
        }
        [shader("compute")] [numthreads(1, 1, 1)] void second() { pairs[0] = pairs[1]; raw.Store(0, push.a); }"#;
    let reflection = reflect("-T lib_6_6", text);
    let used = |entry: usize| {
        let blocks = reflection.entry_points[entry].used_members.iter();
        Vec::from_iter(blocks.map(|it| format!("{} {:?}: {}", it.block, it.descriptor, it.members.join(" "))))
    };
    let scene = "Scene Some(0): lights.inherited lights.color lights.turn exposure";
    assert_eq!(used(0), [scene, "Placed Some(1): late", "pairs Some(2): b", "many Some(3): b"]);
    assert_eq!(used(1), ["pairs Some(2): a b", "push None: a"]);
}

const LINKED_LIST: &str = "struct Node;
    struct Payload { float3 at; double weight; };
    struct Node { vk::BufferPointer<Node> next; vk::BufferPointer<Payload> payload; };
    struct Push { vk::BufferPointer<Node> head; };
    [[vk::push_constant]] Push push;
    float main(uint2 i : I) : SV_Target { return WaveActiveSum(push.head.Get().next.Get().payload.Get().weight + i.x); }";

#[test]
fn pointers_lead_to_their_structs() {
    let reflection = reflect("-T ps_6_0 -fspv-target-env=vulkan1.1", LINKED_LIST);
    let pointees = |data: &DataType| match &data.shape {
        DataShape::Struct { members, .. } => Vec::from_iter(members.iter().map(|member| member.data.pointee)),
        other => panic!("{other:?}"),
    };
    let [node, payload] = &reflection.pointees[..] else { panic!("{reflection:?}") };
    assert_eq!(pointees(&reflection.push_constants.as_ref().unwrap().contents), [Some(0)]);
    assert_eq!((pointees(node), offsets(payload)), (vec![Some(0), Some(1)], vec![("at", 0), ("weight", 16)]));
    assert!(reflection.rust_structs().contains("pub struct Payload"));
}

#[cfg(feature = "cli")]
#[test]
fn capabilities_come_with_what_vulkan_needs_and_all_reads_back() {
    let reflection = reflect("-T ps_6_0 -fspv-target-env=vulkan1.1", LINKED_LIST);
    assert!(["Shader", "Float64"].iter().all(|name| reflection.capabilities.iter().any(|it| it == name)));
    assert_eq!(reflection.extensions, ["SPV_KHR_physical_storage_buffer"]);
    let ways = |name: &str| {
        let found = reflection.requirements.iter().find(|it| it.name == name);
        serde_json::to_value(found.map(|it| &it.any_of)).unwrap()
    };
    assert_eq!(ways("Shader"), serde_json::Value::Null);
    assert_eq!(ways("Float64"), serde_json::json!([{ "version": [1, 0], "feature": "shaderFloat64" }]));
    let property = ["subgroupSupportedOperations", "VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"];
    assert_eq!(ways("GroupNonUniformArithmetic"), serde_json::json!([{ "version": [1, 1], "property": property }]));
    let either = serde_json::json!([{ "version": [1, 2] }, { "extension": "VK_KHR_buffer_device_address" }]);
    assert_eq!(ways("SPV_KHR_physical_storage_buffer"), either);

    for reflection in [reflection, reflect("-T ps_6_2 -enable-16bit-types -fspv-preserve-bindings", AWKWARD_BUFFERS)] {
        assert_eq!(
            serde_json::from_str::<Reflection>(&serde_json::to_string(&reflection).unwrap()).unwrap(),
            reflection
        );
    }
}

const AWKWARD_BUFFERS: &str = "
    struct Empty {};
    struct Base { double wide; float narrow; };
    namespace n { struct Light : Base { half3 type; uint a : 3; uint b : 5; Empty nothing; bool restrict; }; }
    template <typename T> struct Pair { T first, second; };
    float3 loose;
    cbuffer Scene {
        float weights[3]; float after_weights;
        float3x2 turn; float after_turn;
        float2x2 turns[2]; float after_turns;
        Base Base_; float after_base;
        n::Light lights[2][2];
        Pair<float> floats; Pair<int2> ints;
        float1x3 row; int2x3 cells; uint _pad4; uint self;
    };
    cbuffer Placed { float late : packoffset(c2.y); float early : packoffset(c0.y); };
    StructuredBuffer<n::Light> lights_again;
    StructuredBuffer<float3> points;
    void main() {}";

fn run(command: &mut Command) {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
}

/// The generated assertions make each compiler check the layout.
#[test]
fn host_structs_compile_under_every_layout() {
    for layout in ["relaxed", "gl", "dx", "scalar"] {
        let flag = if layout == "relaxed" { String::new() } else { format!("-fvk-use-{layout}-layout") };
        let reflection =
            reflect(&format!("-T ps_6_2 -enable-16bit-types -fspv-preserve-bindings {flag}"), AWKWARD_BUFFERS);
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("host-{layout}"));
        std::fs::create_dir_all(&folder).unwrap();
        let scene = reflection.descriptors[1].contents.as_ref().unwrap();
        let after = offsets(scene)[1].1;
        let rust = format!(
            "{}const _: () = assert!(core::mem::offset_of!(Scene, after_weights) == {after});",
            reflection.rust_structs()
        );
        std::fs::write(folder.join("host.rs"), rust).unwrap();
        std::fs::write(folder.join("host.h"), reflection.c_structs()).unwrap();
        std::fs::write(folder.join("use.c"), "#include \"host.h\"\nScene scene; n_Light light; Globals globals;\n")
            .unwrap();
        run(Command::new("rustc")
            .current_dir(&folder)
            .args("--edition 2024 --crate-type lib --emit metadata -Dwarnings host.rs".split(' ')));
        for language in ["-xc -std=c11", "-xc++ -std=c++11"] {
            let flags = format!("{language} -Wall -Wextra -pedantic -Werror -fsyntax-only use.c");
            run(Command::new("cc").current_dir(&folder).args(flags.split(' ')));
        }
    }
}
