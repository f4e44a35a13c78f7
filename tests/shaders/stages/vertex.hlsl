// The triangle covers the first row.
// flags: -T vs_6_6 -E vs_half
// stage: -T ps_6_6 -E ps_color
// target: 1x2
// expect color: f32 1 2 3 4  0 0 0 0
#include "half.h"
