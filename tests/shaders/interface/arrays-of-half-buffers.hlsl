// An array of typed buffers may hold 16-bit floats, which are read and written as 32-bit ones.
// flags: -T ps_6_2 -enable-16bit-types
// check: OpTypeFloat 32
// check: OpImageFetch
// check: OpFConvert
// check: OpImageWrite
Buffer<half> unused[];
Buffer<half4> colors[];
RWBuffer<half2> pairs[2];

float4 main() : SV_Target {
    half4 color = colors[1][0];
    pairs[1][0] = color.xy * color.zw;
    return color;
}
