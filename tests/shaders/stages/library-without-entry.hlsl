// flags: -T lib_6_3
// fails
float twice(float x) { return 2 * x; }

//! error[E0501]: Vulkan cannot load a module in which no function has a `shader` attribute
//!   help: for a module to link later, pass `-fspv-target-env=universal1.5`
