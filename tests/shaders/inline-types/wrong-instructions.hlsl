// A call is held against the grammar if an entry point reaches it.
// flags: -T cs_6_2
// fails
[[vk::ext_instruction(128)]] uint add(uint a);
[[vk::ext_instruction(81)]] float extract(float4 whole, uint index);
[[vk::ext_instruction(81)]] float component(float4 whole, [[vk::ext_literal]] uint index);
[[vk::ext_instruction(62)]] uint store([[vk::ext_reference]] uint place, uint value);
[[vk::ext_instruction(31, "GLSL.std.450")]] float root(float a, float b);
void unreached() { add(1); }

[numthreads(1, 1, 1)]
void main(uint i : SV_GroupIndex) {
    add(i);
    extract(0, 1);
    component(0, i);
    store(i, 1);
    root(1, 2);
}

//! wrong-instructions.hlsl:13:5: error[E0402]: `OpIAdd` needs an id as operand 2
//!     ,-[wrong-instructions.hlsl:13:5]
//!  13 |     add(i);
//!     :     ^^^^^^
//!     `----
//!    ,-[wrong-instructions.hlsl:4:35]
//!  4 | [[vk::ext_instruction(128)]] uint add(uint a);
//!    :                                   ^|^
//!    :                                    `-- the instruction is declared here
//!    `----
//! wrong-instructions.hlsl:14:16: error[E0402]: `OpCompositeExtract` takes a literal as its index (operand 2), not the id of a value
//!     ,-[wrong-instructions.hlsl:14:16]
//!  14 |     extract(0, 1);
//!     :                ^
//!     `----
//!    ,-[wrong-instructions.hlsl:5:35]
//!  5 | [[vk::ext_instruction(81)]] float extract(float4 whole, uint index);
//!    :                                   ^^^|^^^
//!    :                                      `-- the instruction is declared here
//!    `----
//!   help: mark the parameter `[[vk::ext_literal]]`
//! wrong-instructions.hlsl:15:18: error[E0307]: this operand must be a scalar constant, known when compiling
//!     ,-[wrong-instructions.hlsl:15:18]
//!  15 |     component(0, i);
//!     :                  ^
//!     `----
//!    ,-[wrong-instructions.hlsl:6:35]
//!  6 | [[vk::ext_instruction(81)]] float component(float4 whole, [[vk::ext_literal]] uint index);
//!    :                                   ^^^^|^^^^
//!    :                                       `-- the instruction is declared here
//!    `----
//! wrong-instructions.hlsl:16:5: error[E0402]: `OpStore` has no result, so its function must return `void`
//!     ,-[wrong-instructions.hlsl:16:5]
//!  16 |     store(i, 1);
//!     :     ^^^^^^^^^^^
//!     `----
//!    ,-[wrong-instructions.hlsl:7:34]
//!  7 | [[vk::ext_instruction(62)]] uint store([[vk::ext_reference]] uint place, uint value);
//!    :                                  ^^|^^
//!    :                                    `-- the instruction is declared here
//!    `----
//! wrong-instructions.hlsl:17:13: error[E0402]: `Sqrt` takes no more than 1 operand
//!     ,-[wrong-instructions.hlsl:17:13]
//!  17 |     root(1, 2);
//!     :             ^
//!     `----
//!    ,-[wrong-instructions.hlsl:8:51]
//!  8 | [[vk::ext_instruction(31, "GLSL.std.450")]] float root(float a, float b);
//!    :                                                   ^^|^
//!    :                                                     `-- the instruction is declared here
//!    `----
