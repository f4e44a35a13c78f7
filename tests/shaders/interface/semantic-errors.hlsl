// flags: -T vs_6_0
// fails
struct Output { float4 position : SV_Position; float depth : SV_Depth; float a : A; float again : A; };
Output main(float bare, uint id : SV_Unknown) { return (Output)0; }
