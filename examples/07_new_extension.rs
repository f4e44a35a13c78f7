//! Wraps an extension that the compiler has never heard of in a template. Needs no Vulkan driver.
//!
//! `cargo run --example 07_new_extension`
//!
//! What is newer than the compiler's grammar has no name in `<vk/spv.h>`, but it can be written in numbers: a type by
//! its opcode, and an instruction as a function with `vk::ext_instruction`. This is also the form that DXC takes.
//!
//! The header hides the numbers in a class, so that the shader is plain HLSL.

use hlspv::{Options, Source};

/// What a vendor would ship as a header. This extension and its numbers are made up.
const HEADER: &str = r#"
#define NEEDS_QUEUES [[vk::ext_extension("SPV_EXAMPLE_queue")]] [[vk::ext_capability(61000)]]

namespace detail {
template <typename Q> NEEDS_QUEUES [[vk::ext_instruction(/* OpQueueOpen */ 61002)]]
Q open([[vk::ext_literal]] uint slot);

template <typename Q, typename T> [[vk::ext_instruction(/* OpQueuePush */ 61003)]]
void push(Q queue, T item);
}

template <typename T, uint Capacity>
struct Queue {
    // Operands may depend on the template's parameters.
    using Length = vk::Literal<vk::integral_constant<uint, Capacity> >;
    using Handle = vk::SpirvOpaqueType</* OpTypeQueue */ 61001, T, Length>;
    Handle handle;

    template <uint Slot> static Queue open() {
        Queue queue;
        queue.handle = detail::open<Handle>(Slot);
        return queue;
    }
    void push(T item) { detail::push(handle, item); }
};"#;

/// Its users see plain HLSL.
const SHADER: &str = r#"
#include "queue.hlsli"
[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    Queue<uint2, 256> tiles = Queue<uint2, 256>::open<3>();
    tiles.push(id.xy);
}"#;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let source = Source::new("tiles.hlsl", SHADER).with_includes(&|_: &str| Ok(HEADER.into()));
    let module = hlspv::compile(&source, &Options::new("cs_6_0".parse()?)).into_result()?;

    // The wrapper is gone. What is left is the extension, its capability, the type and the two instructions.
    // What the disassembler does not know it shows as raw words.
    let matters = |line: &&str| line.contains("6100") || line.contains("OpExtension");
    module.disassemble().lines().filter(matters).for_each(|line| println!("{line}"));
    Ok(())
}

// It prints:
// OpCapability !61000
// OpExtension "SPV_EXAMPLE_queue"
// OpUnknown(61001, 4) !11 !10 !256
// OpUnknown(61002, 4) !11 !12 !3
// OpUnknown(61003, 3) !12 !13
