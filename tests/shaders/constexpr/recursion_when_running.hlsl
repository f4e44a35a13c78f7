// flags: -T cs_6_0 --diagnostics-format short
// fails
constexpr uint factorial(uint n) { return n == 0 ? 1 : n * factorial(n - 1); }
RWStructuredBuffer<uint> data;
[numthreads(1, 1, 1)] void main() { data[0] = factorial(3) + factorial(data[0]); }

//! recursion_when_running.hlsl:3:60: error: `factorial` is recursive, which a shader cannot be [E0505]
