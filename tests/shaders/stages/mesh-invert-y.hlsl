// The triangle covers the second row.
// flags: -T ms_6_6 -E ms_half -fspv-target-env=vulkan1.3 -fvk-invert-y
// stage: -T as_6_6 -E as_fill -fspv-target-env=vulkan1.3
// stage: -T ps_6_6 -E ps_primitive -fspv-target-env=vulkan1.3
// target: 1x2
// expect color: f32 0 0 0 0  5 6 7 42
#include "mesh.h"
