// flags: -T cs_6_6 -fspv-target-env=vulkan1.2
// buffer 0[0]: 0
// buffer 0[1]: f32 2.5
// expect 0[0]: 5
// check: Coherent
[numthreads(1, 1, 1)]
void main() {
    globallycoherent RWByteAddressBuffer target = ResourceDescriptorHeap[0];
    StructuredBuffer<float> source = ResourceDescriptorHeap[1];
    target.Store(0, uint(source[0] * 2));
}
