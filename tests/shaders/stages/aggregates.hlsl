// Structs, matrices, arrays and bools cross from one stage to the next.
// flags: -T vs_6_6 -E vs_mixed
// stage: -T ps_6_6 -E ps_mixed
// target: 1x2
// check: %out_var_TURN Location 0
// check: %out_var_LIST Location 2
// check: %out_var_INNER1 Location 5
// expect color: f32 6 8 1 -9
#include "half.h"

struct Inner { bool flag; int number; };
struct Mixed {
    float2x3 turn : TURN;
    float list[2] : LIST;
    Inner inner : INNER;
};

float4 vs_mixed(uint id : SV_VertexID, out Mixed mixed) : SV_Position {
    Mixed values = { 1, 2, 3, 4, 5, 6, 7, 8, true, -9 };
    mixed = values;
    return corner(id);
}

float4 ps_mixed(Mixed mixed) : SV_Target {
    return float4(mixed.turn._23, mixed.list[1], mixed.inner.flag, mixed.inner.number);
}
