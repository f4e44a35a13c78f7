// The triangle covers the second row.
// flags: -T vs_6_6 -E vs_half -fvk-invert-y
// stage: -T ps_6_6 -E ps_color
// target: 1x2
// expect color: f32 0 0 0 0  1 2 3 4
#include "half.h"
