// Kernels for Intel's compiler, whose code the simulator must run too: see src/gen12/sim/foreign_kernels.rs.

// Straight-line float math on two buffers, behind a bounds check.
kernel void saxpy(global const float *x, global float *y, float a, uint n) {
    uint i = get_global_id(0);
    if (i < n)
        y[i] = a * x[i] + y[i];
}

// Per-lane trip counts, with a break, a continue and a two-armed branch.
kernel void divergent_loop(global const uint *seeds, global uint *steps, global uint *peaks) {
    uint i = get_global_id(0);
    uint v = seeds[i], count = 0, peak = 0;
    while (v > 1) {
        if (++count == 200)
            break;
        if ((v & 1) == 0) {
            v >>= 1;
            continue;
        }
        v = 3 * v + 1;
        if (v > peak) {
            peak = v;
            peaks[i] = v;
        } else {
            count += seeds[v & 15] & 1;
        }
    }
    steps[i] = count;
}

// Tree sum in shared local memory: several hardware threads meet at barriers.
__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void slm_reduce(global const uint *values, global uint *sums) {
    local uint tile[64];
    uint lane = get_local_id(0);
    tile[lane] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint stride = 32; stride > 0; stride >>= 1) {
        if (lane < stride)
            tile[lane] += tile[lane + stride];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (lane == 0)
        sums[get_group_id(0)] = tile[0];
}

// Local and global atomics, with and without a returned value, and byte loads.
__attribute__((reqd_work_group_size(64, 1, 1)))
kernel void histogram(global const uchar *bytes, global uint *bins, global uint *previous) {
    local uint partial[64];
    uint lane = get_local_id(0);
    partial[lane] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_inc(&partial[bytes[get_global_id(0)] >> 2]);
    barrier(CLK_LOCAL_MEM_FENCE);
    previous[get_global_id(0)] = atomic_add(&bins[lane], partial[lane]);
}

// 32-bit divide, remainder, low and high multiply. No divisor may be zero.
kernel void int_divide(global const int *a, global const int *b, global int4 *result) {
    uint i = get_global_id(0);
    int x = a[i], y = b[i];
    result[i] = (int4)(x / y, (uint)x % (uint)y, x * y, mul_hi((uint)x, (uint)y));
}

// The native_* functions are the ones a shader's precision rules allow.
kernel void transcendental(global const float *input, global float4 *result) {
    uint i = get_global_id(0);
    float x = input[i];
    float m = fabs(x) + 1.0f;
    result[i] = (float4)(native_sin(x) + native_cos(x),
                         native_exp2(x) * native_log2(m),
                         native_sqrt(m) + native_rsqrt(m),
                         native_divide(floor(x), m) + native_powr(m, x));
}

// Cross-lane work: reduction, prefix sum, broadcast and a per-lane shuffle. Needs SIMD16.
__attribute__((intel_reqd_sub_group_size(16)))
kernel void subgroup_reduce(global const uint *values, global uint4 *result) {
    uint i = get_global_id(0);
    uint v = values[i];
    result[i] = (uint4)(sub_group_reduce_add(v), sub_group_scan_inclusive_add(v),
                        sub_group_broadcast(v, 3), intel_sub_group_shuffle(v, v & 15));
}

// Dynamic indexing. The small array stays in registers, the large one goes to memory.
#define PRIVATE_ARRAY(name, N)                                     \
    kernel void name(global const uint *keys, global uint *result) { \
        uint i = get_global_id(0);                                 \
        uint key = keys[i];                                        \
        uint table[N];                                             \
        for (uint k = 0; k < N; k++)                               \
            table[k] = key + k;                                    \
        table[key % N] = 7;                                        \
        result[i] = table[(key >> 8) % N];                         \
    }
PRIVATE_ARRAY(private_array_small, 8)
PRIVATE_ARRAY(private_array_large, 256)

// A texel fetch, a filtered sample, and a read and a write of a storage image.
kernel void image_copy(read_only image2d_t source, sampler_t filter, read_write image2d_t target) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    float4 fetched = read_imagef(source, p);
    float4 sampled = read_imagef(source, filter, convert_float2(p) * 0.125f);
    write_imagef(target, p, fetched + sampled + read_imagef(target, p));
}
