// flags: -T lib_6_3
// fails
export float twice(float x) { return 2 * x; }

//! export-for-vulkan.hlsl:3:14: error[E0501]: Vulkan cannot load a module that exports a function
//!    ,-[export-for-vulkan.hlsl:3:14]
//!  3 | export float twice(float x) { return 2 * x; }
//!    :              ^^^^^
//!    `----
//!   help: for a module to link later, pass `-fspv-target-env=universal1.5`
