// Direct3D's w is the vertex's.
// flags: -T ps_6_6 -E ps_position -fvk-use-dx-position-w
// stage: -T vs_6_6 -E vs_half
// target: 1x2
// expect color: f32 0.5 0.5 0.25 4
#include "half.h"

float4 ps_position(float4 position : SV_Position) : SV_Target { return position; }
