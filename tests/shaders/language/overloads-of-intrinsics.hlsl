// A function with an intrinsic's name gets the calls that DXC's intrinsic refuses, though hlspv's could take them.
// flags: -T cs_6_6 -fspv-target-env=vulkan1.1 -Wno-hidden-by-intrinsic
// buffer 0: i32 3 0*7
// expect 0: i32 3 71 72 73 74 75 3 1
RWStructuredBuffer<int> results;

int transpose(float3) { return 71; }
int WaveActiveBitOr(int) { return 72; }
int WaveActiveAnyTrue(bool2) { return 73; }
int asuint(min16float) { return 74; }
int cross(float1, float1) { return 75; }

[numthreads(1, 1, 1)]
void main() {
    int three = results[0];
    results[1] = transpose((float3)three);
    results[2] = WaveActiveBitOr(three);
    results[3] = WaveActiveAnyTrue((bool2)three);
    results[4] = asuint((min16float)three);
    results[5] = cross((float1)three, (float1)three);
    results[6] = WaveActiveBitOr((uint)three);
    results[7] = WaveActiveAnyTrue(three > 0);
}
