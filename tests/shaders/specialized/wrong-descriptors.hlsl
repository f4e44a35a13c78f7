// flags: -T ps_6_0
// fails
[[vk::constant_id(0)]] const uint count = 2;
struct Material { Texture2D layers[count]; };

Texture2D grid[count][2];
Material material;

float4 main() : SV_Target { return 0; }

//! wrong-descriptors.hlsl:6:11: error[E0503]: a specialization constant can count the descriptors of `grid` only if that is an array of resources with one dimension
//!    ,-[wrong-descriptors.hlsl:6:11]
//!  6 | Texture2D grid[count][2];
//!    :           ^^^^
//!    `----
//! wrong-descriptors.hlsl:7:10: error[E0503]: a specialization constant can count the descriptors of `material` only if that is an array of resources with one dimension
//!    ,-[wrong-descriptors.hlsl:7:10]
//!  7 | Material material;
//!    :          ^^^^^^^^
//!    `----
