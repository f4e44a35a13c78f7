// The triangle covers the first row.
// flags: -T gs_6_6 -E gs_triangle
// stage: -T vs_6_6 -E vs_points
// stage: -T ps_6_6 -E ps_color
// target: 1x2
// expect color: f32 10 11 12 0  0 0 0 0
#include "geometry.h"
