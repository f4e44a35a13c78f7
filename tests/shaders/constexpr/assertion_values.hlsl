// flags: -T cs_6_0 --diagnostics-format short
// fails
struct Light { float3 color; float range; uint kind; };
enum class Mode { Fast, Exact };
constexpr float third(float x) { return x / 3; }
template <class T> struct Slot { static_assert(sizeof(T) > 0 && sizeof(T) <= 16, "a slot has four words"); };

static Slot<Light> slot;
static_assert(Mode::Fast == Mode::Exact);
static_assert(third(1) > 0.5 || !(-1 < 0));
static_assert(false, "nothing is compared");
[numthreads(1, 1, 1)] void main() {}

//! assertion_values.hlsl:6:48: error: static assertion failed: a slot has four words (`20 <= 16` is false) [E0315]
//! assertion_values.hlsl:9:15: error: static assertion failed (`Fast == Exact` is false) [E0315]
//! assertion_values.hlsl:10:15: error: static assertion failed (`0.33333334 > 0.5 || !(-1 < 0)` is false) [E0315]
//! assertion_values.hlsl:11:15: error: static assertion failed: nothing is compared [E0315]
