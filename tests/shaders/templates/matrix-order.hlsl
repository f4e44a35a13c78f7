// A matrix keeps its order through `decltype` and through a template's argument. DXC loses it in the second case.
// flags: -T cs_6_0 -WX --diagnostics-format short
// buffer 0: 0*4
// buffer 1: f32 1 2 3 4 1 2 3 4 1 2 3 4 1 2 3 4
// expect 0: f32 2 2 3 2
RWStructuredBuffer<float> results;

static row_major float2x2 byRows;
static float2x2 plain;
template <class T> struct Box { T inside; };
template <class T> struct Fixed { row_major float2x2 inside; };
struct Record {
    __decltype(byRows) copied;
    Box<row_major float2x2> boxed;
    Box<__decltype(plain)> usual;
    Fixed<int> fixed;
};
StructuredBuffer<Record> records;

[numthreads(1, 1, 1)]
void main() {
    Box<float2x2> usual = records[0].usual;
    results[0] = records[0].copied._m01;
    results[1] = records[0].boxed.inside._m01;
    results[2] = usual.inside._m01;
    results[3] = records[0].fixed.inside._m01;
}

//! matrix-order.hlsl:10:35: warning: `inside` is `row_major` in a buffer, but DXC ignores that in a template [W0808]
