// The triangle covers the second row.
// flags: -T hs_6_6 -E hs_double
// stage: -T vs_6_6 -E vs_points
// stage: -T ds_6_6 -E ds_place -fvk-invert-y
// stage: -T ps_6_6 -E ps_color
// target: 1x2
// expect color: f32 0 0 0 0  66 33 22 1
#include "tessellation.h"
