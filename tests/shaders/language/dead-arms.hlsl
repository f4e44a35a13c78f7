// What a constant condition rules out gives no code, so it may hold what this stage or target lacks.
// unfit-rewrite: conditions through memory
// flags: -T cs_6_0 -fspv-target-env=vulkan1.0
// buffer 0: 0*7
// expect 0: i32 1 2 3 4 2 5 6
RWStructuredBuffer<int> results;
static const bool HAS_WAVES = false;

int absent();
int viaAbsent() { return absent(); }
template <bool IS_PIXEL> int shade() {
    if (IS_PIXEL) discard;
    return 2;
}

[numthreads(1, 1, 1)]
void main() {
    if (HAS_WAVES) results[0] = WaveActiveSum(7);
    else results[0] = 1;
    results[1] = shade<false>();
    if (results[0] == 0) results[2] = 9;
    else if (!HAS_WAVES) results[2] = 3;
    else results[2] = viaAbsent();
    results[3] = (HAS_WAVES && absent()) || !(true || absent()) ? 0 : 4;
    // These conditions are decided too, but still run.
    if (++results[4] > 0 && HAS_WAVES) absent();
    if (!(++results[4] > 0 || !HAS_WAVES) || HAS_WAVES) absent();
    else results[5] = 5;
    if (results[5] == 5 && !HAS_WAVES) results[6] = 6;
    if (results[5] == 4 || HAS_WAVES) results[6] = 0;
}
