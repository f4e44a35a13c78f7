// The ids count from the first vertex and instance of the draw.
// flags: -T vs_6_6 -E vs_ids
// stage: -T ps_6_6 -E ps_color
// target: 1x2
// draw: 3 1 6 5
// expect color: f32 6 5 0 0
#include "half.h"

Vertex vs_ids(uint id : SV_VertexID, uint instance : SV_InstanceID) {
    Vertex vertex = { corner(id % 3), id, instance, 0, 0 };
    return vertex;
}
