// Two triangles in perspective, one of each facing, whose edges cross pixels.
float4 corner(uint vertex) {
    const float4 corners[6] = {
        float4(-0.875, -0.75, 0.25, 1), float4(1.75, -1.25, 1, 2), float4(-1.5, 3.5, 3, 4),
        float4(0.9375, 0.875, 0.5, 1), float4(1.875, -1, 0.25, 2), float4(-0.375, 1.40625, 0.75, 1.5),
    };
    return corners[vertex % 6];
}
