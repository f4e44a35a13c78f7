// Explicit bindings come first, then shifted registers, then the lowest free numbers.
// flags: -T cs_6_6 -fvk-t-shift 10 0 -fspv-preserve-bindings
// check: %automatic Binding 1$
// check: %_Globals Binding 2$
// check: %explicit_ Binding 0$
// check: %shifted Binding 13$
// check: %other_space Binding 3$
// check: %other_space DescriptorSet 2$
// check: %appended Binding 3$
// check: %counter_var_appended Binding 4$
// check: %counted Binding 5$
// check: %counter_var_counted Binding 6$
// check: %ResourceDescriptorHeap Binding 7$
Texture2D automatic;
uint loose;
[[vk::binding(0)]] Texture2D explicit_ : register(t9);
Texture2D shifted : register(t3);
Texture2D other_space : register(t3, space2);
AppendStructuredBuffer<uint> appended;
RWStructuredBuffer<uint> counted;

[numthreads(1, 1, 1)]
void main() {
    RWBuffer<uint> target = ResourceDescriptorHeap[loose];
    target[0] = counted.IncrementCounter();
}
