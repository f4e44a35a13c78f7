// flags: -T vs_6_0
// fails
struct Output { float4 position : SV_Position; float depth : SV_Depth; float a : A; float again : A; };
Output main(float bare, uint id : SV_VertxId) { return (Output)0; }

//! semantic-errors.hlsl:4:19: error[E0502]: the input `bare` needs a semantic
//!    ,-[semantic-errors.hlsl:4:19]
//!  4 | Output main(float bare, uint id : SV_VertxId) { return (Output)0; }
//!    :                   ^^^^
//!    `----
//! semantic-errors.hlsl:4:35: error[E0502]: `SV_VertxId` is not a system value
//!    ,-[semantic-errors.hlsl:4:35]
//!  4 | Output main(float bare, uint id : SV_VertxId) { return (Output)0; }
//!    :                                   ^^^^^^^^^^
//!    `----
//!   help: did you mean `SV_VertexID`?
//! semantic-errors.hlsl:3:54: error[E0502]: `SV_Depth` cannot be this output of a vertex shader
//!    ,-[semantic-errors.hlsl:3:54]
//!  3 | struct Output { float4 position : SV_Position; float depth : SV_Depth; float a : A; float again : A; };
//!    :                                                      ^^^^^
//!    `----
//! semantic-errors.hlsl:3:99: error[E0502]: the semantic `A` is used more than once
//!    ,-[semantic-errors.hlsl:3:99]
//!  3 | struct Output { float4 position : SV_Position; float depth : SV_Depth; float a : A; float again : A; };
//!    :                                                                                  |                ^
//!    :                                                                                  `-- first used here
//!    `----
