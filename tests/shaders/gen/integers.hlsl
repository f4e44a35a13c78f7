// flags: -T cs_6_6 -enable-16bit-types
// buffer 0: ~192
// uniform 1: ~4
// buffer 2: 0*2048
// agree 2: u32
StructuredBuffer<uint3> inputs : register(t0);
cbuffer Shared : register(b1) { uint4 u; };
RWStructuredBuffer<uint4> results : register(u2);

[numthreads(64, 1, 1)]
void main(uint id : SV_GroupIndex) {
    uint a = inputs[id].x, b = inputs[id].y >> (id & 31) | 1, c = inputs[id].z;
    int x = a, y = int(inputs[id].y) >> (id & 31) | 1;
    int16_t s = int16_t(a), t = int16_t(b);
    uint16_t v = uint16_t(c);
    results[8 * id + 0] = uint4(a * b, a * 70001 + c, a * 12 - c, id * b + u.x * u.y);
    results[8 * id + 1] = uint4(a / b, a % b, x / y, abs(x) % abs(y));
    results[8 * id + 2] = uint4(a / 7, x / 8, x / -3, u.z / (u.w >> 20 | 1));
    results[8 * id + 3] = uint4(a << c, a >> c, x >> c, (a & 0xFFFF) << 20);
    results[8 * id + 4] = uint4(countbits(a), firstbitlow(b << 3), firstbithigh(y), reversebits(c));
    results[8 * id + 5] = uint4(min(x, y), max(a, c), clamp(y, -9, 9), sign(y) + (~a & c) + (x < -y));
    results[8 * id + 6] = uint4(s * t, s / t, s >> int16_t(3), uint16_t(v + uint16_t(s)) / uint16_t(3));
    results[8 * id + 7] = uint4(dot4add_u8packed(a, b, c), dot4add_i8packed(a, c, y), pack_clamp_s8(int4(x, y, s, 5)), s < t ? u.x : -5);
}
