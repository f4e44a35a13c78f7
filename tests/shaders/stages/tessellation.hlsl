// The triangle covers the first row.
// flags: -T hs_6_6 -E hs_double
// stage: -T vs_6_6 -E vs_points
// stage: -T ds_6_6 -E ds_place
// stage: -T ps_6_6 -E ps_color
// target: 1x2
// expect color: f32 66 33 22 1  0 0 0 0
#include "tessellation.h"
