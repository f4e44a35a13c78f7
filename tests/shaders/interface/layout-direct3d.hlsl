// Members begin in the padding of arrays, matrices and structs.
// flags: -T cs_6_0 -fvk-use-dx-layout
// uniform 0: f32 0 1 2 3  4 5 6 7  8 9 10 11  12 13 14 15  16 17 18 19  20 21 22 23  24 25 26 27
// uniform 0: 0 2 0 0
// buffer 1: 0*8
// expect 1: f32 4 5 13 14 17 24 25 1
struct Small { float x; };
cbuffer Constants {
    float list[2]; float after_list;
    float2x2 turn; float after_turn;
    Small small; float after_small;
    float1x2 row; float after_row;
    bool2 flags[1];
};
RWStructuredBuffer<float> results;

[numthreads(1, 1, 1)]
void main() {
    float values[] = { list[1], after_list, turn._22, after_turn, after_small, row._12, after_row, flags[0].y };
    for (int i = 0; i < 8; i++) results[i] = values[i];
}
