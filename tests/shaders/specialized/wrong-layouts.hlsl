// flags: -T cs_6_2
// fails
[[vk::constant_id(0)]] const uint count = 2;
struct Open { float items[count]; };

cbuffer Middle {
    float4 early[count];
    float late;
};
cbuffer Nested { Open repeated[2]; };
StructuredBuffer<Open> records;
RWByteAddressBuffer bytes;
Texture2D textures[count];

[numthreads(1, 1, 1)]
void main() {
    float sum = late;
    sum += repeated[1].items[0];
    sum += records[1].items[0];
    sum += bytes.Load<Open>(0).items[0];
    sum += vk::RawBufferLoad<Open>(0).items[0];
    Texture2D copies[count] = textures;
    copies[0] = textures[1];
    float fixed[2] = { 1, 2 };
    sum += ((float[])fixed)[1];
    bytes.Store(0, sum);
}

//! wrong-layouts.hlsl:7:12: error[E0504]: the size of this member depends on a specialization constant, so it must lie last in its buffer
//!    ,-[wrong-layouts.hlsl:7:12]
//!  7 |     float4 early[count];
//!    :            ^^^^^
//!    `----
//! wrong-layouts.hlsl:18:12: error[E0504]: the size of `Open` depends on a specialization constant, so a buffer cannot repeat it
//!     ,-[wrong-layouts.hlsl:18:12]
//!  18 |     sum += repeated[1].items[0];
//!     :            ^^^^^^^^
//!     `----
//! wrong-layouts.hlsl:11:24: error[E0504]: the size of `Open` depends on a specialization constant, so a buffer cannot repeat it
//!     ,-[wrong-layouts.hlsl:11:24]
//!  11 | StructuredBuffer<Open> records;
//!     :                        ^^^^^^^
//!     `----
//! wrong-layouts.hlsl:20:12: error[E0309]: an array in a byte-address buffer needs a fixed length
//!     ,-[wrong-layouts.hlsl:20:12]
//!  20 |     sum += bytes.Load<Open>(0).items[0];
//!     :            ^^^^^^^^^^^^^^^^^^^
//!     `----
//! wrong-layouts.hlsl:21:12: error[E0601]: a specialization constant is the length of this array, so it cannot be copied here as a whole
//!     ,-[wrong-layouts.hlsl:21:12]
//!  21 |     sum += vk::RawBufferLoad<Open>(0).items[0];
//!     :            ^^^^^^^^^^^^^^^^^^^^^^^^^^
//!     `----
//! wrong-layouts.hlsl:22:15: error[E0601]: a specialization constant is the length of this array, so it cannot be copied here as a whole
//!     ,-[wrong-layouts.hlsl:22:15]
//!  22 |     Texture2D copies[count] = textures;
//!     :               ^^^^^^
//!     `----
//! wrong-layouts.hlsl:23:5: error[E0601]: only a global array of resources can have a specialization constant as its length
//!     ,-[wrong-layouts.hlsl:23:5]
//!  23 |     copies[0] = textures[1];
//!     :     ^^^^^^^^^
//!     `----
//! wrong-layouts.hlsl:25:13: error[E0601]: an array can lose its length only as an argument
//!     ,-[wrong-layouts.hlsl:25:13]
//!  25 |     sum += ((float[])fixed)[1];
//!     :             ^^^^^^^^^^^^^^
//!     `----
