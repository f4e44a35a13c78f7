#include "points.h"

void emit(inout TriangleStream<Vertex> stream, float4 position, float4 color) {
    Vertex vertex = { position, color };
    stream.Append(vertex);
}

[maxvertexcount(3)]
void gs_triangle(triangle Point points[3], uint primitive : SV_PrimitiveID, inout TriangleStream<Vertex> stream) {
    for (int i = 0; i < 3; i++)
        emit(stream, points[i].place, float4(points[0].weight, points[1].weight, points[2].weight, primitive));
    stream.RestartStrip();
}
