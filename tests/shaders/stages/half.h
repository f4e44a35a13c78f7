// A triangle that covers the half of the target where y is negative, with w = 4.
float4 corner(uint index) {
    const float2 corners[3] = { float2(-4, 0), float2(4, 0), float2(0, -4) };
    return 4 * float4(corners[index], 0.25, 1);
}

struct Vertex {
    float4 position : SV_Position;
    nointerpolation float4 color : COLOR;
};

Vertex vs_half(uint id : SV_VertexID) {
    Vertex vertex = { corner(id), 1, 2, 3, 4 };
    return vertex;
}

float4 ps_color(Vertex vertex) : SV_Target { return vertex.color; }
