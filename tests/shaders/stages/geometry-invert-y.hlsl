// The triangle covers the second row.
// flags: -T gs_6_6 -E gs_triangle -fvk-invert-y
// stage: -T vs_6_6 -E vs_points
// stage: -T ps_6_6 -E ps_color
// target: 1x2
// expect color: f32 0 0 0 0  10 11 12 0
#include "geometry.h"
