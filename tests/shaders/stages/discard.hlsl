// A discarded pixel keeps its color.
// flags: -T ps_6_6 -E ps_discard
// stage: -T vs_6_6 -E vs_half
// target: 2x2
// expect color: f32 0 0 0 0  1 1 1 1
#include "half.h"

float4 ps_discard(float4 position : SV_Position) : SV_Target {
    if (position.x < 1) discard;
    return 1;
}
