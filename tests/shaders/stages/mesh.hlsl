// The triangle covers the first row.
// flags: -T ms_6_6 -E ms_half -fspv-target-env=vulkan1.3
// stage: -T as_6_6 -E as_fill -fspv-target-env=vulkan1.3
// stage: -T ps_6_6 -E ps_primitive -fspv-target-env=vulkan1.3
// target: 1x2
// expect color: f32 5 6 7 42  0 0 0 0
#include "mesh.h"
