// Without the header, `spv` is free.
// flags: -T cs_6_0
// fails
static const uint early = spv::ScopeDevice;
namespace spv { static const uint Own = 1; }
[numthreads(1, 1, 1)] void main() { spv::IAdd(spv::Own, 1); }

//! without-the-include.hlsl:4:27: error[E0301]: unknown type `spv`
//!    ,-[without-the-include.hlsl:4:27]
//!  4 | static const uint early = spv::ScopeDevice;
//!    :                           ^^^
//!    `----
//!   help: `#include <vk/spv.h>` declares it
//! without-the-include.hlsl:6:42: error[E0306]: namespace `spv` has no member `IAdd`
//!    ,-[without-the-include.hlsl:6:42]
//!  6 | [numthreads(1, 1, 1)] void main() { spv::IAdd(spv::Own, 1); }
//!    :                                          ^^^^
//!    `----
