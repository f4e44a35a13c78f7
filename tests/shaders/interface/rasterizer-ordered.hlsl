// flags: -T ps_6_0
// check: PixelInterlockOrderedEXT
// then: OpBeginInvocationInterlockEXT
// then: OpImageRead
// then: OpImageWrite
// then: OpEndInvocationInterlockEXT
RasterizerOrderedTexture2D<uint> counts;
void main(float4 position : SV_Position) { counts[position.xy] += 1; }
