// A counter or a heap in an arm that never runs takes no binding, and a derivative there asks nothing of the device.
// unfit-rewrite: conditions through memory
// flags: -T cs_6_6
// flags: -T cs_6_6 -fspv-preserve-bindings
// check: OpDecorate %counter_var_results Binding 2
// check-not: counter_var_trace
// check-not: ResourceDescriptorHeap
// check-not: DerivativeGroup
RWStructuredBuffer<float> trace;
RWStructuredBuffer<float> results;
static const bool TRACES = false;

[numthreads(2, 2, 1)]
void main(uint index : SV_GroupIndex) {
    if (index == 0 && TRACES) {
        Buffer<float> extra = ResourceDescriptorHeap[0];
        trace[trace.IncrementCounter()] = ddx(extra[index]);
    }
    results[results.IncrementCounter()] = index;
}
